"""Starts a library off with the question types' examples."""

from collections.abc import Mapping

from vpl.generate.compress import specs_mark
from vpl.generate.library import Entry, Library
from vpl.generate.question import Question
from vpl.generate.shorthand import spell_out
from vpl.specs import QuestionType


def seeded(library: Library, types: Mapping[str, QuestionType]) -> Library:
    mark = specs_mark(types)

    def seeds() -> list[Entry]:
        return [
            Entry(
                text, f"# {text}\n{spell_out(program, question).strip()}\n", question.together, name, "", mark, "seed"
            )
            for name, spec in types.items()
            for text, program in spec.examples.items()
            for question in [Question(text, 2 * spec.together)]
        ]

    library.seed(mark, seeds)
    return library
