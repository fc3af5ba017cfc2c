# How object names map to the detector's labels. Model-written.

# Other words for a label.
synonyms:
  person: [human, human being, individual, pedestrian, someone, somebody, anyone]
  bicycle: [bike, cycle]
  car: [automobile]
  motorcycle: [motorbike, motor bike]
  airplane: [plane, aeroplane, aircraft, jet, airliner]
  truck: [lorry]
  boat: [ship]
  traffic light: [traffic signal, stoplight, stop light]
  fire hydrant: [hydrant]
  cat: [kitten, kitty]
  dog: [puppy]
  horse: [pony]
  sheep: [lamb]
  cow: [cattle]
  backpack: [rucksack, back pack]
  umbrella: [parasol]
  handbag: [purse, hand bag]
  tie: [necktie]
  suitcase: [luggage]
  skis: [ski]
  sports ball: [ball]
  baseball bat: [bat]
  baseball glove: [mitt]
  tennis racket: [racket, racquet]
  wine glass: [wineglass]
  cup: [mug, coffee cup, teacup]
  hot dog: [hotdog]
  donut: [doughnut]
  couch: [sofa, settee]
  potted plant: [plant, houseplant, house plant, pot plant]
  dining table: [table]
  tv: [television, tv set, monitor, tv monitor, computer monitor]
  laptop: [laptop computer, notebook computer]
  mouse: [computer mouse]
  remote: [remote control]
  keyboard: [computer keyboard]
  cell phone: [phone, cellphone, mobile phone, smartphone]
  microwave: [microwave oven]
  oven: [stove, cooker]
  refrigerator: [fridge]
  teddy bear: [teddy, stuffed animal, stuffed toy, plush toy]
  hair drier: [hair dryer, hairdryer]

# Words that cover several labels.
groups:
  animal: [bird, cat, dog, horse, sheep, cow, elephant, bear, zebra, giraffe]
  pet: [bird, cat, dog]
  vehicle: [bicycle, car, motorcycle, airplane, bus, train, truck, boat]
  bag: [backpack, handbag, suitcase]
  fruit: [banana, apple, orange]
  vegetable: [broccoli, carrot]
  food: [banana, apple, orange, broccoli, carrot, sandwich, hot dog, pizza, donut, cake]
  utensil: [fork, knife, spoon]
  cutlery: [fork, knife, spoon]
  furniture: [chair, couch, bed, dining table, bench]
  appliance: [microwave, oven, toaster, refrigerator]

# Words that cover every label.
everything: [object, thing]

# A label's kinds: the question by which the answerer tells them apart, and the words for each.
kinds:
  person:
    question: who is this?
    words:
      man: [man, guy, gentleman, adult, male]
      woman: [woman, lady, adult, female]
      boy: [boy, child, kid, male]
      girl: [girl, child, kid, female]

# Plurals that dropping -s, -es or -ies does not undo.
plurals:
  {people: person, men: man, women: woman, gentlemen: gentleman, calories: calorie, children: child, mice: mouse, knives: knife,
   leaves: leaf, shelves: shelf, bookshelves: bookshelf, loaves: loaf, wolves: wolf, calves: calf, scarves: scarf,
   feet: foot, teeth: tooth, geese: goose, cacti: cactus, buses: bus, tomatoes: tomato, potatoes: potato,
   mangoes: mango, cookies: cookie, brownies: brownie, hoodies: hoodie, smoothies: smoothie, pies: pie, ties: tie,
   policemen: policeman, firemen: fireman, snowmen: snowman, lenses: lens}
always_plural:
  [species, glasses, sunglasses, eyeglasses, goggles, pants, trousers, jeans, shorts, pajamas, clothes, headphones, binoculars,
   stairs, fries, pliers, tongs, lens, canvas, christmas]

# Names of which one word alone would be taken for grammar, or for an adjective.
compounds:
  [picture frame, photo frame, door frame, window frame, trash can, garbage can, tin can, soda can, watering can,
   tank top, counter top, table top, stove top, top hat, front door, side table, side walk, back pack, name tag,
   traffic light, street light, stop light, tail light, ceiling light, security camera, video camera]
nouns_in_ing:
  [building, ceiling, painting, clothing, railing, awning, icing, frosting, topping, dressing, pudding, stocking,
   earring, thing, string, swing, spring, something, anything, nothing, everything, morning, evening, wedding, bedding,
   duckling, dumpling, drawing, curling]
# Nouns that questions use of a picture, but that name nothing with a box.
not_objects:
  [color, colour, number, name, kind, type, breed, species, brand, model, make, size, shape, age, time, date, year, mood,
   price, cost, dollar, calorie, word, language, text, title, subject, topic, meaning, purpose, problem, occasion, weather,
   season, temperature, speed, distance, area, height, width, weight, total, dozen, background, foreground, difference]
also_nouns: [orange, light, stone, brick, adult, pet, male, female, cream, square]

articles: [a, an, the, any, some, all, every, each, both, this, that, these, those, my, your, his, her, its, our, their]

# Before a noun, these say how it looks, and so do words that end in -ed, -ful, -ish, -less, -looking or -ous. Any
# other word there is part of the noun: a coffee table is not a table that looks like coffee.
adjectives:
  [red, orange, yellow, green, blue, purple, violet, pink, brown, black, white, gray, grey, beige, tan, cream, gold,
   golden, silver, maroon, navy, teal, turquoise, khaki, blond, blonde, brunette, dark, light, bright, pale, clear,
   big, large, huge, giant, small, little, tiny, tall, short, long, wide, narrow, thin, thick, fat, slim, round, square,
   rectangular, flat, old, young, new, modern, antique, vintage, elderly, adult, male, female, pet, wild, bald,
   wooden, wood, metal, metallic, steel, plastic, leather, stone, brick, concrete, ceramic, porcelain, wicker, wool,
   open, empty, full, clean, dirty, wet, dry, broken, shiny, rusty, furry, fluffy, hairy, soft, ripe, fresh, raw, plaid,
   happy, sad, angry, asleep, awake, smiling, sleeping, sitting, standing, lying, running, flying, moving, laughing,
   very]

# After a noun, these begin a description of it: "man on a horse".
prepositions:
  ["on", in, at, with, without, by, near, next, beside, under, underneath, beneath, over, above, below, behind, between,
   inside, outside, against, to, from, who, which, that]

# Before a noun, these single out one object.
extremes:
  left: &left {measure: x, greatest: false}
  leftmost: *left
  right: &right {measure: x, greatest: true}
  rightmost: *right
  top: &top {measure: "y", greatest: false}
  topmost: *top
  highest: *top
  bottom: &bottom {measure: "y", greatest: true}
  lowest: *bottom
  largest: &largest {measure: area, greatest: true}
  biggest: *largest
  smallest: {measure: area, greatest: false}
  tallest: {measure: height, greatest: true}
  widest: {measure: width, greatest: true}

# In a description for `best`, these too say which of several objects is meant.
places:
  middle: &middle {measure: offset, greatest: false}
  center: *middle
  centre: *middle
  upper: *top
  lower: *bottom
  front: &front {measure: nearness, greatest: true}
  foreground: *front
  closest: *front
  nearest: *front
  closer: *front
  back: &back {measure: nearness, greatest: false}
  background: *back
  rear: *back
  furthest: *back
  farthest: *back

# Before a noun, these count, rank or deny it. A locator would ignore them, and find the bare noun.
not_names:
  ["no", not, non, other, another, first, second, third, fourth, last, middle, closest, nearest, farthest, furthest,
   one, two, three, four, five, six, seven, eight, nine, ten, many, several, few, more, most, is, are, what, how]
