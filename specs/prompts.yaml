# Every fixed text that is sent to an LLM. Model-written.
instructions: |
  Answer with a short Python program over `image`, a Region. Code only, ending in `return`; no def, import or mutation. `question` is the question's text, `options` its choices.
together: |
  Use the list `images` in place of `image`.
relations: |
  a.REL(b) -> bool, or find(name, REL=b), for REL in {relations}
masked: |
  Fill each <pad> from the question.
repair: |
  {report}

  Write the corrected program for: {question}
refine: |
  Feedback on that program:
  {feedback}

  Keep every object that the question names. Write a better program for: {question}
classify: |
  Name the type of the user's question about a picture. Reply with the name alone. The types:
  {types}
decompose: |
  Split the user's question about a picture into at most four short steps, one on each line. Reply with the steps alone.
# The step that ends a question's steps, for each kind of answer.
last_steps:
  yes or no: Decide yes or no
  option: Choose one of the options
  number: Work out the number
  region: Pick the region
  picture: Edit the picture
  text: Answer in words
  anything: Give the answer
shorten: |
  Shorten the reference above. For each operation, copy its line up to the `#` exactly, and after the `#` say in at most six words what it gives. Write nothing else.
write_snippets: |
  Invent three different questions that ask {definition}, such as "{like}". Write each as `Question: ...` on a line, and under it a program over {inputs} that answers it with the operations above.
know: |
  You answer quiz questions. Give the answer alone, in one to three words, with no sentence around it.
know_list: |
  List what the user asks for, at most ten items, one on each line. Give the bare names, with no numbers and no comments.
