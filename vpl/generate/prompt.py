"""Builds the prompt from the specs: the operations, the examples most like the question, and the question."""

import math
import re
from collections import Counter
from collections.abc import Callable
from itertools import pairwise

from vpl import specs
from vpl.chat import Message
from vpl.compiler.signatures import relations, signatures

EXAMPLES_SHOWN = 5

IsObject = Callable[[list[str]], bool]
"""Whether the words are a noun that `find` knows."""


def build_prompt(question: str, together: int, is_object: IsObject) -> list[Message]:
    """`together` is the number of pictures, if the question is about all of them at once."""
    texts = specs.prompts()
    system = texts.instructions.format(operations=_operations(), relations=", ".join(relations()))
    if together:
        system += texts.together.format(count=together)
    messages = [Message("system", system.strip())]
    fitting = [example for example in texts.examples if ("images" in example.program) == bool(together)]
    for example in _nearest(question, fitting, is_object):
        messages += [Message("user", example.question), Message("assistant", example.program.strip())]
    return [*messages, Message("user", question)]


def _operations() -> str:
    lines, properties = [], []
    for name, spec in specs.operations().items():
        signature = signatures(name)[0]
        if signature.is_property:
            properties.append(name.removeprefix("Region."))
        elif spec.question_types and name.removeprefix("Region.") not in relations():
            call = re.sub(r": [\w\[\]]+|, \*\*relations: Region", "", signature.text)
            lines.append(f"{'r.' if '.' in name else ''}{call}")
    return "\n".join([*lines, "r." + ", r.".join(properties)])


def _shape(question: str, is_object: IsObject) -> list[str]:
    """The question's function words, with a mark for each object that `find` knows and for each run of other words."""
    words, shape = re.findall(r"\w+", question.lower()), ["<start>"]
    while words:
        length = next((length for length in (2, 1) if is_object(words[:length])), 0)
        mark = "<object>" if length else words[0] if words[0] in specs.prompts().function_words else "<other>"
        mark = "the" if mark in ("a", "an", "this", "that", "these", "any") else mark
        if mark != shape[-1]:
            shape.append(mark)
        del words[: length or 1]
    return shape


def _nearest(question: str, examples: list[specs.Example], is_object: IsObject) -> list[specs.Example]:
    """The examples whose shapes share the most words and word pairs with the question's, the closest last."""

    def features(text: str) -> set[object]:
        shape = _shape(text, is_object)
        return {*shape, *pairwise(shape)}

    asked, known = features(question), {example: features(example.question) for example in examples}
    counts = Counter(feature for own in known.values() for feature in own)

    def weight(shared: set[object]) -> float:
        return math.fsum(math.log(1 + len(examples) / counts[feature]) for feature in shared)

    return sorted(examples, key=lambda one: weight(known[one] & asked) / math.sqrt(weight(known[one])))[
        -EXAMPLES_SHOWN:
    ]
