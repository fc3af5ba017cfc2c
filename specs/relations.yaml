title: Relations
about: >-
  Directions compare centres, so `left_of(image)` means in the left half. A region is never in a relation with itself,
  and relating regions of two pictures is an error.
operations:
  Region.left_of:
    signatures: ["left_of(other: Region) -> bool"]
    short: further left
    long: >-
      `x < other.x`
    examples: ['return image.the("cup").left_of(image.the("laptop"))']
    question_types: [rel, grounding]
    known_as: [is_left_of, to_the_left_of]
  Region.right_of:
    signatures: ["right_of(other: Region) -> bool"]
    short: further right
    long: >-
      `x > other.x`
    examples: ['return image.the("cup").right_of(image.the("laptop"))']
    question_types: [rel, grounding]
    known_as: [is_right_of, to_the_right_of]
  Region.above:
    signatures: ["above(other: Region) -> bool"]
    short: higher up
    long: >-
      `y < other.y`
    examples: ['return image.the("clock").above(image.the("bed"))']
    question_types: [rel, grounding]
    known_as: [over, higher_than]
  Region.below:
    signatures: ["below(other: Region) -> bool"]
    short: lower down
    long: >-
      `y > other.y`
    examples: ['return image.the("dog").below(image.the("table"))']
    question_types: [rel, grounding]
    known_as: [under, beneath, lower_than]
  Region.on:
    signatures: ["on(other: Region) -> bool"]
    short: resting on it
    long: >-
      Its centre is between the other's left and right edges, and its bottom edge is no lower than the other's bottom,
      and no higher than a tenth of its own height above the other's top.
    examples: ['return image.the("cat").on(image.the("couch"))']
    question_types: [counting, grounding]
    known_as: [on_top_of]
  Region.inside:
    signatures: ["inside(other: Region) -> bool"]
    short: within it
    long: >-
      At least 80% of its box is within the other's.
    examples: ['return image.the("person").inside(image.the("bus"))']
    question_types: [counting, grounding]
    known_as: [within]
  Region.near:
    signatures: ["near(other: Region) -> bool"]
    short: close to it
    long: >-
      The gap between the two boxes is at most a tenth of the picture's diagonal.
    examples: ['return image.the("dog").near(image.the("person"))']
    question_types: [counting, grounding]
    known_as: [next_to, beside, close_to]
  Region.overlaps:
    signatures: ["overlaps(other: Region) -> bool"]
    short: partly in the same place
    long: >-
      The two boxes share some area.
    examples: ['return image.the("person").overlaps(image.the("bicycle"))']
    question_types: [counting, grounding]
    known_as: [overlaps_with, touches]
  Region.behind:
    signatures: ["behind(other: Region) -> bool"]
    short: further from the camera
    long: >-
      `depth() > other.depth()`
    examples: ['return image.the("bus").behind(image.the("car"))']
    question_types: [depth]
    known_as: [is_behind]
    role: depth
  Region.in_front_of:
    signatures: ["in_front_of(other: Region) -> bool"]
    short: nearer to the camera
    long: >-
      `depth() < other.depth()`
    examples: ['return image.the("person").in_front_of(image.the("bus"))']
    question_types: [depth]
    known_as: [front_of, closer_than]
    role: depth
  distance:
    signatures: ["distance(a: Region, b: Region) -> float"]
    short: pixels between their centres
    examples: ['return min(image.find("chair"), key=lambda chair: distance(chair, image.the("tv")))']
    question_types: [rel, grounding]
  gap:
    signatures: ["gap(a: Region, b: Region) -> float"]
    short: pixels between their edges
    long: >-
      The distance between the nearest edges, or if the boxes overlap, minus their intersection over union. It is what
      ViperGPT calls `distance`.
    examples: ['return gap(image.the("cup"), image.the("laptop")) < 20']
