"""Writes a program with no LLM, for a question that differs from a known one only in the words that fill its holes.

A hole is a stretch of the known question that stands in its program as a literal. Every other word must be the same
in the new question. A hole takes only plain names, adjectives or a number, as it held before, so a negation, a
direction or a further clause can never vanish into one. Where the program passes the question on whole, its other
content words may differ too, since none of them is lost.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, pairwise
from typing import Literal, NamedTuple

from vpl import specs, words
from vpl.compiler import syntax as s
from vpl.compiler.fixes import apply_edits
from vpl.compiler.parser import parse
from vpl.diagnostics import Edit, Span
from vpl.generate.question import Question
from vpl.generate.shorthand import abbreviations, quoted

Kind = Literal["name", "subject", "adjective", "number", "free"]

_KINDS: dict[str, Kind] = {
    "find": "name",
    "the": "name",
    "exists": "name",
    "count": "name",
    "about": "subject",
    "looks": "adjective",
}
_LONGEST_FILLER = 3
_TENSES = {"are": "is", "do": "does", "an": "a"}


class Slot(NamedTuple):
    kind: Kind
    spans: tuple[Span, ...] = ()
    is_single: bool = False
    """Whether the program takes one object, so that a plural would be lost."""


class Shape(NamedTuple):
    parts: tuple[str | Slot, ...]
    program: str
    shorthands: tuple[Edit, ...]
    quotations: tuple[str, ...]


def _literals(tree: s.Module, covered: list[Span]) -> Iterator[tuple[s.Literal, str]]:
    """Each literal outside the covered spans, with the method whose first argument it is."""
    nodes = list(s.walk(tree))
    methods = {
        id(node.arguments[0]): node.callee.name.text
        for node in nodes
        if isinstance(node, s.Call) and isinstance(node.callee, s.Attribute) and node.arguments
    }
    for node in nodes:
        match node:
            case s.Keyword(name=s.Name(text="about"), value=s.Call(arguments=(name,))) if covered:
                methods[id(name)] = "about"
    methods |= {id(side): "compared" for node in nodes if isinstance(node, s.Comparison) for side in node.operands}
    methods |= {id(node.index): "item" for node in nodes if isinstance(node, s.Index)}
    for node in nodes:
        if isinstance(node, s.Literal) and not any(span.start <= node.span.start < span.end for span in covered):
            yield node, methods.get(id(node), "")


def _slot(literal: s.Literal, method: str, said: list[str]) -> tuple[Slot, range] | None:
    """The hole for a literal that the question says exactly once."""
    singulars, text = list(map(words.singular, said)), list(map(words.singular, words.split(str(literal.value))))
    if type(literal.value) is int and method == "compared":
        places = [range(at, at + 1) for at, word in enumerate(said) if words.number(word) == literal.value]
        return (Slot("number", (literal.span,)), places[0]) if len(places) == 1 else None
    places = [range(at, at + len(text)) for at in range(len(said)) if singulars[at : at + len(text)] == text]
    if method not in _KINDS or not text or len(places) != 1 or not all(words.content(said)[at] for at in places[0]):
        return None
    is_single = method == "the" and singulars[places[0][-1]] == said[places[0][-1]]
    return Slot(_KINDS[method], (literal.span,), is_single), places[0]


@lru_cache(maxsize=4096)
def shape_of(question: Question, program: str, is_trusted: bool = False) -> Shape:
    """Unless the program is trusted, a text that the question does not say may be a fact about its very objects."""
    tree, said = parse(program)[0], question.words
    shorthands, singulars = tuple(abbreviations(tree, question)), list(map(words.singular, said))
    slots: dict[range, Slot] = {}
    pinned: set[str] = set()
    knows_more = False
    for literal, method in _literals(tree, [edit.span for edit in shorthands]):
        if found := _slot(literal, method, said):
            slot, place = found
            old = slots.get(place, Slot(slot.kind))
            slots[place] = Slot(slot.kind, old.spans + slot.spans, old.is_single or slot.is_single)
        else:
            text = words.split(str(literal.value))
            pinned.update(map(words.singular, text))
            is_new = (
                words.singular(word) not in singulars
                for word, own in zip(text, words.content(text), strict=True)
                if own
            )
            knows_more |= not is_trusted and isinstance(literal.value, str) and any(is_new)
    taken = [at for place in slots for at in place]
    # A word that also stands in another literal, or in two holes, cannot be changed in one place alone.
    slots = {
        place: slot
        for place, slot in slots.items()
        if all(singulars[at] not in pinned and taken.count(at) == 1 for at in place)
        and (slot.kind != "number" or len(slot.spans) == 1)
        and not knows_more
    }
    for run in words.runs(said) if any(edit.text == "question" for edit in shorthands) and not pinned else ():
        rest = [at for at in run if at not in taken]
        is_telling = any(singulars[at] in specs.words().telling_words for at in rest)
        if rest and rest[-1] - rest[0] == len(rest) - 1 and not is_telling:
            slots[range(rest[0], rest[-1] + 1)] = Slot("free")
    starts, inside = {place.start: slot for place, slot in slots.items()}, {at for place in slots for at in place[1:]}
    parts = tuple(starts.get(at, _TENSES.get(word, word)) for at, word in enumerate(said) if at not in inside)
    return Shape(parts, program, shorthands, tuple(words.quotations(question.text)))


def _is_name(filler: list[str]) -> bool:
    """Adjectives, and then one noun or a compound that is on record. "dog outdoors" and "cups remain" are neither."""
    names = specs.names()
    for length in (2, 1):
        noun, adjectives = filler[-length:], filler[:-length]
        if len(noun) == length and all(map(words.is_adjective, adjectives)):
            if length == 2 and words.on_record(noun):
                return True
            if length == 1 and noun[0] not in names.extremes and not noun[0].endswith(("est", "'s")):
                return noun[0] in names.also_nouns or not (words.is_adjective(noun[0]) or words.is_participle(noun[0]))
    return False


def _fits(slot: Slot, filler: list[str], is_content: list[bool]) -> bool:
    if slot.kind == "number":
        return len(filler) == 1 and words.number(filler[0]) is not None
    if not all(is_content) or any(word in specs.words().editing for word in filler[:1] if slot.kind == "free"):
        return False
    last = words.singular(filler[-1])
    if (slot.is_single and last != filler[-1]) or (slot.kind != "free" and last in specs.names().not_objects):
        return False
    if slot.kind == "adjective":
        return all(map(words.is_adjective, filler))
    return (
        _is_name(filler)
        if slot.kind != "free"
        else not specs.words().telling_words.keys() & set(map(words.singular, filler))
    )


def _matches(parts: tuple[str | Slot, ...], said: list[str], is_content: list[bool]) -> Iterator[list[list[str]]]:
    """Each way to give the slots their words."""
    if not parts or not said:
        yield from [] if parts or said else [[]]
    elif isinstance(part := parts[0], str):
        yield from _matches(parts[1:], said[1:], is_content[1:]) if part == _TENSES.get(said[0], said[0]) else ()
    else:
        for length in range(1, min(_LONGEST_FILLER, len(said)) + 1):
            if _fits(part, said[:length], is_content[:length]):
                yield from ([said[:length], *rest] for rest in _matches(parts[1:], said[length:], is_content[length:]))


def _splits_a_noun(shape: Shape, fillers: list[list[str]]) -> bool:
    """As taking "soup" for the name would, in "Is the soup bowl half empty?"."""
    given = iter(fillers)
    filled = [(part, next(given)) if isinstance(part, Slot) else (None, [part]) for part in shape.parts]
    return any(
        slot and following and slot.kind != "free" and after[1:] and not words.is_adjective(after[0])
        for (slot, _), (following, after) in pairwise(filled)
    )


def fill(shape: Shape, question: Question) -> str | None:
    """The program for the question, if it has the shape in exactly one way."""
    ways = list(islice(_matches(shape.parts, question.words, words.content(question.words)), 2))
    if len(ways) != 1 or tuple(words.quotations(question.text)) != shape.quotations or _splits_a_noun(shape, ways[0]):
        return None
    meanings = {"question": question.text, "options": list(question.expected.options)}
    edits = [Edit(edit.span, quoted(meanings[edit.text])) for edit in shape.shorthands]
    for slot, filler in zip((part for part in shape.parts if isinstance(part, Slot)), ways[0], strict=True):
        compound = words.on_record(filler[-2:]) if filler[1:] else None
        last = (
            filler[-1] if slot.kind not in ("name", "subject") else (compound or words.singular(filler[-1])).split()[-1]
        )
        # Where the question is passed on whole, it says itself how the object looks.
        before = filler[:-1] if slot.kind != "subject" else filler[-2:-1] if compound else []
        value = words.number(last) if slot.kind == "number" else " ".join([*before, last])
        edits += [Edit(span, quoted(value)) for span in slot.spans]
    return apply_edits(shape.program, edits)
