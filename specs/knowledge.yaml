title: Knowledge
about: >-
  `know` and `know_list` put their text to the configured LLM, which never sees the picture.
operations:
  know:
    signatures: ["know(question: str) -> str"]
    short: a fact that is not in the picture
    long: >-
      The LLM's short answer, in lower case like those of `ask`.
    examples: ['return know(f"What does a {image.ask(''What animal is this?'')} eat?")']
    question_types: [knowledge]
    known_as: [llm_query, query_llm]
    role: write
  know_list:
    signatures: ["know_list(query: str) -> list[str]"]
    short: the members of a category
    long: >-
      Up to 20 different items that the LLM lists.
    examples: ['return image.choose(know_list("breeds of cat"))']
    question_types: [knowledge, tagging]
    known_as: [LIST]
    role: write
  number:
    signatures: ["number(text: str) -> float"]
    short: the number in a text
    long: >-
      The first number in the text, in digits or English words, or the middle of a range such as "10 to 15". "none" is
      0. With no number, the run ends as `not_found`.
    examples: ['return number(image.ask("How many floors does the building have?")) > 3']
    question_types: [knowledge, text]
    known_as: [coerce_to_numeric, to_number]
