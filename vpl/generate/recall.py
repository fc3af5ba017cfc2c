"""What the library has to say about a question: a program that fits it as it is, or examples like it."""

from collections.abc import Iterator
from functools import lru_cache

from vpl.generate.library import Entry
from vpl.generate.question import Question
from vpl.generate.shapes import fill, shape_of
from vpl.generate.similarity import WordSpace, features

_CANDIDATES = 8
_TYPE_WEIGHT = 0.25
_STEP_WEIGHT = 0.15


@lru_cache(maxsize=8192)
def question_of(entry: Entry) -> Question:
    return Question(entry.question, entry.together)


@lru_cache(maxsize=8192)
def _features(question: Question) -> frozenset[str]:
    return frozenset(features(question))


def body_of(program: str) -> str:
    """Without the comments at its head, which hold its question and steps."""
    lines = program.split("\n")
    return "\n".join(lines[next((at for at, line in enumerate(lines) if not line.startswith("#")), 0) :])


def is_same(entry: Entry, question: Question) -> bool:
    return question_of(entry).identity == question.identity


def reusable(entries: list[Entry], question: Question) -> Iterator[tuple[Entry, str]]:
    """Programs for the question, the most trusted first. They have yet to be checked."""
    trust = {"corrected": 0, "seed": 1, "learned": 2}
    alike = [
        entry
        for entry in entries
        if entry.together == question.together and question_of(entry).expected.kind == question.expected.kind
    ]
    alike.sort(key=lambda entry: (trust[entry.origin], entry.doubt, -entry.id))
    yield from ((entry, body_of(entry.program)) for entry in alike if is_same(entry, question))
    for entry in alike:
        # A correction may rest on what the user knows of those very objects.
        is_near = entry.origin != "corrected" and abs(len(question_of(entry).words) - len(question.words)) < 8
        if is_near and (
            program := fill(shape_of(question_of(entry), body_of(entry.program), entry.origin == "seed"), question)
        ):
            yield entry, program


def nearest(entries: list[Entry], question: Question, question_type: str) -> list[Entry]:
    """Retrieved by the likeness of the questions, and then ranked with that of their steps. The closest is first."""
    kind = question.expected.kind
    entries = [entry for entry in entries if bool(entry.together) == bool(question.together)]
    entries = [entry for entry in entries if kind in ("anything", question_of(entry).expected.kind)] or entries
    if not entries:
        return []
    space = WordSpace(_features(question_of(entry)) for entry in entries)
    cosines = (space.vectors @ space.vector(_features(question))).tolist()
    likeness = {
        entry: cosine + _TYPE_WEIGHT * (entry.type == question_type)
        for entry, cosine in zip(entries, cosines, strict=True)
    }
    retrieved = sorted(entries, key=lambda entry: -likeness[entry])[:_CANDIDATES]
    return sorted(
        retrieved, key=lambda entry: -likeness[entry] - _STEP_WEIGHT * _step_likeness(question_of(entry), question)
    )


def _step_likeness(a: Question, b: Question) -> float:
    """The share of steps that match in order, whichever objects they are about."""
    from difflib import SequenceMatcher

    first, second = (["Find" if step.startswith("Find") else step for step in one.steps] for one in (a, b))
    return SequenceMatcher(None, first, second).ratio()
