# The English that vpl reads in questions. Model-written.

# Words that give a question its form. They are never part of an object's name.
auxiliaries: [is, are, was, were, am, do, does, did, can, could, would, will, should, might, has, have, had]
interrogatives: [what, which, who, whom, whose, where, when, why, how]
determiners: [the, a, an, this, that, these, those, any, some, every, each, all, both, either, his, her, its, their, my, your]
negations: ["no", not, none, never, neither, nor, without, non, nobody, nothing, except, excluding, lack, lacks, lacking,
  missing, absent, absence, zero]
connectives: [and, or, but, yet, while, though, although, if, whether, than, as, so, because, unless, plus, versus]
prepositions: [of, in, "on", at, to, with, by, for, from, into, onto, about, around, through, across, along, against,
  between, among, "off", out, up, down, like, per, next, toward, towards, outside, away, past, facing, touching]
others: [there, here, it, they, them, he, she, him, you, i, we, me, us, one, ones, be, been, being, please, see, seen,
  look, looks, seem, seems, appear, appears, think, tell, show, shows, shown, visible, pictured, present, contain,
  contains, include, includes, called, made, located, situated, positioned, placed, sit, sits, find, locate, point, count, tally, give,
  spot, other, another, same, different, common, more, fewer, less, least, most, many, much, several, few, only, just,
  also, too, exactly, total, altogether, number, outnumber, outnumbers, equal, first, second, third, last, very, kind,
  type, sort, name, color, colour, colors, material, shape, size, side, part, half, piece, pieces, item, items, article,
  image, images, picture, pictures, photo, photos, pic, pics, snapshot, photograph, scene, shot, frame, camera, something, anything,
  someone, somebody, anyone, anybody, everyone, everybody, middle,
  center, centre, far, further, farther, furthest, farthest, closest, nearest, bigger, larger, smaller, taller, shorter,
  wider, biggest, largest, smallest, tallest, widest, relative, compared, respect, numerous, maybe, perhaps, today, now, again, anywhere, somewhere,
  minimum, maximum, quantity, amount, greater, idea, kindly, provide, then, whichever]

numbers: [zero, one, two, three, four, five, six, seven, eight, nine, ten, eleven, twelve]

# These compare sizes or distances.
comparatives: [bigger, larger, smaller, taller, shorter, wider, closer, nearer, further, farther]

# A clause of these alone, with any padding, is a greeting or a note on the answer's format, and asks nothing.
asides: [hi, hey, hello, morning, ok, okay, so, um, sorry, excuse, thanks, thank, cheers, please, question, curious,
  curiosity, answer, reply, respond, briefly, image, images, picture, pictures, photo, photos, photograph, pic, pics]
padding: [there, good, me, you, quick, just, out, of, give, write, down, with, in, as, a, an, the, only, single, take, look,
  at, over, here, is, are, this, these, my, two, carefully, closely]

# The words that speak of each relation, and the relation that says the opposite.
relations:
  left_of: {words: [left, leftmost], opposite: right_of}
  right_of: {words: [right, rightmost], opposite: left_of}
  above: {words: [above, over, higher, upper, top, topmost, highest], opposite: below}
  below: {words: [below, under, underneath, beneath, lower, bottom, lowest], opposite: above}
  behind: {words: [behind, back], opposite: in_front_of}
  in_front_of: {words: [front, closer, nearer], opposite: behind}
  "on": {words: ["on", atop, upon]}
  inside: {words: [inside, within, in, contain, contains]}
  near: {words: [near, nearby, beside, next, close, adjacent, alongside, by, far, away]}
  overlaps: {words: [overlap, overlaps, overlapping, touch, touches, touching]}

# A request that starts with one of these wants an edited picture; may want one; wants a place in the picture; or is
# an order of some other kind, and no description of a thing.
editing: [blur, pixelate, hide, cover, mask, censor, redact, anonymize, anonymise, obscure, replace, swap, paint,
  recolor, desaturate, tag, label, annotate, mark, outline, highlight]
maybe_editing: [draw, put, turn, keep, make, create, black]
locating: [find, locate, point, show, select, pick, spot, detect, box]
commands: [tell, say, check, identify, guess, estimate, sort, rank, order, compare, return, give, add, write, summarize,
  summarise, classify, measure, calculate, compute, extract, get, rate]

# Content words that tell what type a question is of, under the word that stands for them all.
telling:
  animal: [animal, vehicle, furniture, food, clothing, clothes, device, appliance, fruit, vegetable, toy, utensil, tool,
    instrument, drink, dessert, meat, aircraft, watercraft, breed, species]
  weather: [weather, season, sunny, cloudy, overcast, rainy, foggy, stormy, indoors, outdoors, indoor, outdoor, night, day]
  place: [place, room, location, taken]
  pattern: [pattern, height, length, width, gender, age, texture]
  doing: [doing]
  written: [written, say, read, text, word, printed, title, spell, transcribe]
  invented: [invented, country, continent, century, purpose, used, known, usually, typically, probably, likely, origin]
  viewer: [viewer, distant]
  background: [background, emoji]
