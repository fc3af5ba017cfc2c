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
  teddy bear: [teddy]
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
plurals: {people: person, men: man, women: woman, gentlemen: gentleman, children: child, mice: mouse, knives: knife}

articles: [a, an, the, any, some, all, every, each]

# Nouns above that also describe.
also_adjectives: [orange, adult, male, female, pet]

# Before a noun, these say where it is, how many there are or what it is not: never how it looks.
not_adjectives:
  [a, an, the, "on", in, at, of, with, without, by, near, next, beside, under, over, above, below, behind, between,
   inside, to, from, or, "no", not, non, left, right, top, bottom, middle, front, back, leftmost, rightmost, first,
   second, third, last, other, largest, biggest, smallest, tallest, closest, nearest, one, two, three, four, five,
   six, seven, eight, nine, ten, many, several, both, my, your, his, her, its, our, their, s]
