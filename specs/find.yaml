title: Find
about: >-
  Each takes any relation as a keyword, as in `left_of=other`, and keeps the objects that stand in all of those given.
  An object lies in a region when at least half of its box does.
operations:
  Region.find:
    signatures: ["find(name: str, **relations: Region) -> list[Region]"]
    short: every object of that name
    long: >-
      The picture's detections of that name that lie in the region, the surest first.
    examples:
      - 'return image.find("person")'
      - 'return image.find("cup", on=image.the("table"))'
    question_types: [obj, counting, grounding, pairs]
    known_as: [detect, locate, find_all, find_objects]
    role: detect
  Region.the:
    signatures: ["the(name: str, **relations: Region) -> Region"]
    short: the best match
    long: >-
      The first that `find` would give. If there is none, the run ends as `not_found`.
    examples: ['return image.the("woman", left_of=image.the("car"))']
    question_types: [rel, attr, cat, grounding]
    known_as: [LOC, find_one, first, get]
    role: detect
  Region.exists:
    signatures: ["exists(name: str, **relations: Region) -> bool"]
    short: whether there is one
    long: >-
      Whether `find` would give anything.
    examples: ['return image.exists("dog") and not image.exists("cat")']
    question_types: [obj, rel, pairs]
    known_as: [contains, has]
    role: detect
  Region.count:
    signatures: ["count(name: str, **relations: Region) -> int"]
    short: how many there are
    long: >-
      How many objects `find` would give.
    examples: ['return image.count("red car")']
    question_types: [counting, pairs]
    known_as: [COUNT, how_many]
    role: detect
