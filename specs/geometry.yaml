title: Geometry
about: >-
  Coordinates are pixels of the upright original picture, with the origin at the top left, also for regions found
  inside regions.
operations:
  Region.left:
    signatures: ["left -> float"]
    short: its left edge
    examples: ['return image.the("dog").left']
    total: true
  Region.top:
    signatures: ["top -> float"]
    short: its top edge
    examples: ['return image.the("dog").top']
    total: true
    known_as: [upper]
  Region.right:
    signatures: ["right -> float"]
    short: its right edge
    examples: ['return image.the("dog").right']
    total: true
  Region.bottom:
    signatures: ["bottom -> float"]
    short: its bottom edge
    examples: ['return image.the("dog").bottom']
    total: true
    known_as: [lower]
  Region.x:
    signatures: ["x -> float"]
    short: its centre, from the left
    examples: ['return image.the("dog").x']
    total: true
    known_as: [horizontal_center, center_x]
  Region.y:
    signatures: ["y -> float"]
    short: its centre, from the top
    examples: ['return image.the("dog").y']
    total: true
    known_as: [vertical_center, center_y]
  Region.width:
    signatures: ["width -> float"]
    short: right minus left
    examples: ['return image.the("dog").width']
    total: true
  Region.height:
    signatures: ["height -> float"]
    short: bottom minus top
    examples: ['return image.the("dog").height']
    total: true
  Region.area:
    signatures: ["area -> float"]
    short: width times height
    examples: ['return image.the("dog").area']
    total: true
    known_as: [size]
  Region.label:
    signatures: ["label -> str"]
    short: the detector's name for it, or empty for a picture or a crop
    examples: ['return image.the("dog").label']
    total: true
    known_as: [name, category]
  Region.score:
    signatures: ["score -> float"]
    short: the detector's confidence from 0 to 1, or 1 for a picture or a crop
    examples: ['return image.the("dog").score']
    total: true
    known_as: [confidence]
  Region.crop:
    signatures: ["crop(left: float, top: float, right: float, bottom: float) -> Region"]
    short: the part of it within a box
    long: >-
      The box is in the picture's coordinates. If nothing of the region is in it, the run ends as `not_found`.
    examples: ['return image.crop(0, 0, image.width / 2, image.height).count("person")']
    known_as: [CROP]
  Region.side:
    signatures: ["side(direction: str) -> Region"]
    short: the part of the picture to one side of it
    long: >-
      Everything beyond its centre in that direction, so `image.side("left")` is the left half.
    examples: ['return image.the("person").side("left").ask("What is this?")']
    question_types: [grounding]
    known_as: [CROP_LEFTOF, CROP_RIGHTOF, CROP_ABOVE, CROP_BELOW, crop_left_of_bbox, crop_right_of_bbox, left_side, right_side]
    choices: {direction: [left, right, above, below]}
