"""Builds the prompt from the specs: the operations, the examples most like the question, and the question."""

import math
import re
from collections import Counter
from itertools import pairwise

from vpl import specs
from vpl.chat import Message
from vpl.compiler.signatures import relations, signatures

EXAMPLES_SHOWN = 5


def build_prompt(question: str, together: int = 0) -> list[Message]:
    """`together` is the number of pictures, if the question is about all of them at once."""
    texts = specs.prompts()
    system = texts.instructions.format(operations=_operations(), relations=", ".join(relations()))
    if together:
        system += texts.together.format(count=together)
    messages = [Message("system", system.strip())]
    for example in _nearest(
        question, [example for example in texts.examples if ("images" in example.program) == bool(together)]
    ):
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


def _features(question: str) -> set[str]:
    words = ["<start>", *re.findall(r"\w+", question.lower())]
    return {*words[1:], *map(" ".join, pairwise(words))}


def _nearest(question: str, examples: list[specs.Example]) -> list[specs.Example]:
    """The examples that share the most words and word pairs with the question, the closest last.

    A word counts for more the fewer examples have it, unless it stands in the program's quotes: then it is the
    example's subject, and says nothing of its shape.
    """
    asked = _features(question)
    rarity = Counter(feature for example in examples for feature in _features(example.question))

    def closeness(example: specs.Example) -> float:
        subjects = set(" ".join(re.findall(r'"([\w ]+)"', example.program)).split()) - {"left", "right"}
        own = {feature for feature in _features(example.question) if subjects.isdisjoint(feature.split())}
        return sum(math.log(1 + len(examples) / rarity[feature]) for feature in own & asked) / math.sqrt(len(own) + 4)

    return sorted(examples, key=closeness)[-EXAMPLES_SHOWN:]
