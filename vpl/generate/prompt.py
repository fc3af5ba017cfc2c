"""Assembles a prompt. What is the same for many questions comes first, so that it can be kept in computed form."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass

from vpl import specs
from vpl.chat import Message
from vpl.compiler.signatures import relations
from vpl.generate.compress import call_text, full_reference, prompted_operations
from vpl.generate.masking import PAD
from vpl.specs import Compressed, Example, Role

_FULL_SNIPPETS_A_TYPE = 2
_MEASURES = "r.x, r.y, r.width, r.height, r.area, r.label"


@dataclass(frozen=True)
class Preprompt:
    """The part that does not depend on the question."""

    system: str
    snippets: list[Example]
    operations: list[str]

    def messages(self) -> list[Message]:
        *earlier, last = [Message("system", self.system), *turns(self.snippets)]
        return [*earlier, last._replace(fixed=True)]


def turns(examples: Iterable[Example]) -> list[Message]:
    return [
        message for one in examples for message in (Message("user", one.question), Message("assistant", one.program))
    ]


def _head(together: bool) -> str:
    return specs.prompts().instructions + (specs.prompts().together if together else "")


def compressed_preprompt(
    definitions: Mapping[str, str], operations: Collection[str], snippets: list[Example], together: bool
) -> Preprompt:
    """An operation that a snippet shows in use needs no description."""
    shown = " ".join(snippet.program for snippet in snippets)
    related = [name for name in relations() if f"Region.{name}" in operations]
    lines = []
    for name in operations:
        short = name.rpartition(".")[2]
        if name in definitions and short not in related:
            lines.append(call_text(name) + ("" if f"{short}(" in shown else f" # {definitions[name]}"))
    if related:
        lines.append(specs.prompts().relations.format(relations=", ".join(related)).strip())
    return Preprompt(_head(together) + "\n".join([*lines, _MEASURES]), snippets, list(operations))


def preprompt(style: str, compressed: Compressed, question_type: str, together: bool, usable: "Usable") -> Preprompt:
    if style == "adaptive":
        own = compressed.types[question_type]
        operations = [name for name in own.operations if usable.operation(name)]
        return compressed_preprompt(
            compressed.definitions, operations, list(filter(usable.example, own.snippets)), together
        )
    operations = list(filter(usable.operation, prompted_operations()))
    fitting = [
        [one for one in own.snippets if usable.example(one) and ("images" in one.program) == together]
        for own in compressed.types.values()
    ]
    if style == "simple":
        snippets = [one for own in fitting for one in own[: len(own) if together else 1]]
        return compressed_preprompt(compressed.definitions, operations, snippets, together)
    snippets = [one for own in fitting for one in own[: len(own) if together else _FULL_SNIPPETS_A_TYPE]]
    return Preprompt(_head(together) + full_reference(operations), snippets, operations)


class Usable:
    """Tells the operations, and the examples, that need no model which cannot be had."""

    def __init__(self, offers: Callable[[Role], bool]) -> None:
        self._offers = offers

    def operation(self, name: str) -> bool:
        role = specs.operations()[name].role
        return role is None or self._offers(role)

    def example(self, example: Example) -> bool:
        called = set(re.findall(r"(\w+)[(=]", example.program))
        return all(
            self.operation(name)
            for name in specs.operations()
            if name.rpartition(".")[2] in called and not name.startswith("str.")
        )


def question_turn(text: str, steps: list[str], examples: list[Example]) -> Message:
    """The steps stand under the question as comments, as they will in the program."""
    note = [specs.prompts().masked.strip()] if any(PAD in example.program for example in examples) else []
    return Message("user", "\n".join([*note, text, *step_comments(steps)]))


def step_comments(steps: list[str]) -> list[str]:
    return [f"# {number}. {step}" for number, step in enumerate(steps, 1)]
