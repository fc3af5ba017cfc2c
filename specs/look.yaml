title: Look
about: >-
  These show a model the region, with a tenth of its size added on each side as context. With `about`, the answerer also
  looks closely at that object, and the two views count equally: `image.ask("What color is the hat?",
  about=image.the("hat"))`.
operations:
  Region.ask:
    signatures: ["ask(question: str, about: Region = ...) -> str"]
    short: a short answer to any question
    long: >-
      The answer is a word or a few, in lower case.
    examples: ['return image.the("person").ask("What is the person holding?")']
    question_types: [attr, cat, rel, global]
    known_as: [simple_query, VQA, query]
    role: answer
  Region.check:
    signatures: ["check(question: str, about: Region = ...) -> bool"]
    short: answers a yes-or-no question
    long: >-
      Whether "yes" is a likelier answer than "no".
    examples: ['return image.check("Is it raining?")']
    question_types: [attr, obj, rel, global, knowledge]
    known_as: [verify]
    role: answer
  Region.looks:
    signatures: ["looks(property: str) -> bool"]
    short: whether it has a color, material or state
    long: >-
      For a region labelled "car", `looks("red")` is `check("is the car red?")`.
    examples: ['return image.the("car").looks("red")']
    question_types: [attr, obj]
    known_as: [verify_property, has_property]
    role: answer
  Region.choose:
    signatures: ["choose(options: list[str]) -> str"]
    short: the option that describes it best
    long: >-
      The option whose text the matcher finds closest to the region. Of equals, the first.
    examples: ['return image.choose(["kitchen", "garden", "office"])']
    question_types: [cat, global]
    known_as: [best_text_match, CLASSIFY]
    role: match
  Region.pick:
    signatures: ["pick(question: str, options: list[str], about: Region = ...) -> str"]
    short: answers a question with one of the options
    long: >-
      The option that is likeliest as the answer to the question.
    examples: ['return image.pick("Is the door open or closed?", ["open", "closed"])']
    question_types: [attr, cat, global]
    role: answer
  Region.who:
    signatures: ["who(question: str) -> str"]
    short: answers with man, woman, boy or girl
    long: >-
      The likeliest of those four, which is a guess from appearance. If the picture has no person, or the answerer
      names an animal or a thing, it gives what `ask` does.
    examples: ['return image.who("Who is holding the umbrella?")']
    question_types: [rel, cat]
    role: answer
  Region.caption:
    signatures: ["caption() -> str"]
    short: a few words on what it shows
    long: >-
      A short phrase, not a sentence: the answerer's word for the main thing shown, after its word for that thing's
      color.
    examples: ['return image.caption()']
    question_types: [global]
    known_as: [describe]
    role: answer
  Region.read:
    signatures: ["read() -> str"]
    short: the text written on it
    long: >-
      Its lines of text from top to bottom, joined by line breaks, or "" if it has none. No context is added.
    examples: ['return "STOP" in image.the("sign").read()']
    question_types: [text]
    known_as: [ocr, read_text, OCR]
    role: read
  Region.depth:
    signatures: ["depth() -> float"]
    short: how far away it is
    long: >-
      The median over the middle half of its width and height, from 0 for the picture's nearest point to 1 for the
      horizon. It orders the regions of one picture, and is no measure of distance, unless the model is a metric one.
    examples: ['return min(image.find("chair"), key=lambda chair: chair.depth())']
    question_types: [depth]
    known_as: [compute_depth]
    role: depth
  best:
    signatures: ["best(regions: list[Region], description: str) -> Region"]
    short: the region that fits the description best
    long: >-
      The matcher judges each by its looks. Words of place such as "left", "middle" and "front" are judged by the boxes,
      and of near equals the larger wins. It always picks one, however poor the fit. With no regions, the run ends as `not_found`.
    examples: ['return best(image.find("person"), "a person in a blue coat")']
    question_types: [grounding]
    known_as: [best_image_match, SELECT]
    role: match
