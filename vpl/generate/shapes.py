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

_FINDERS = ("find", "the", "exists", "count")
_LONGEST_FILLER = 3
_TENSES = {"are": "is", "do": "does", "an": "a"}


class Slot(NamedTuple):
    kind: Literal["name", "subject", "adjective", "number", "free"]
    spans: tuple[Span, ...] = ()


class Shape(NamedTuple):
    parts: tuple[str | Slot, ...]
    program: str
    shorthands: tuple[Edit, ...]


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
    methods |= {id(node.index): "item" for node in nodes if isinstance(node, s.Index)}
    for node in nodes:
        if isinstance(node, s.Literal) and not any(span.start <= node.span.start < span.end for span in covered):
            yield node, methods.get(id(node), "")


@lru_cache(maxsize=4096)
def shape_of(question: Question, program: str) -> Shape:
    tree, said = parse(program)[0], question.words
    shorthands = tuple(abbreviations(tree, question))
    singulars, is_content = list(map(words.singular, said)), words.content(said)
    slots: dict[range, Slot] = {}
    pinned: set[str] = set()
    for literal, method in _literals(tree, [edit.span for edit in shorthands]):
        text = list(map(words.singular, words.split(str(literal.value))))
        places = [range(at, at + len(text)) for at in range(len(said)) if singulars[at : at + len(text)] == text]
        slot: Slot | None = None
        if type(literal.value) is int and method != "item":
            places = [range(at, at + 1) for at, word in enumerate(said) if words.number(word) == literal.value]
            slot = Slot("number")
        elif (
            method in (*_FINDERS, "looks", "about") and text and all(is_content[at] for place in places for at in place)
        ):
            slot = Slot("adjective" if method == "looks" else "subject" if method == "about" else "name")
        if slot and len(places) == 1:
            slots[places[0]] = slot._replace(spans=(*slots.get(places[0], slot).spans, literal.span))
        else:
            pinned.update(text)
    taken = [at for place in slots for at in place]
    # A word that also stands in another literal, or in two holes, cannot be changed in one place alone.
    slots = {
        place: slot
        for place, slot in slots.items()
        if all(singulars[at] not in pinned and taken.count(at) == 1 for at in place)
        and (slot.kind != "number" or len(slot.spans) == 1)
    }
    passes_question = any(edit.text == "question" for edit in shorthands) and not pinned
    for run in words.runs(said) if passes_question else ():
        rest = [at for at in run if at not in taken]
        if (
            rest
            and rest[-1] - rest[0] == len(rest) - 1
            and specs.words().telling_words.keys().isdisjoint(singulars[at] for at in rest)
        ):
            slots[range(rest[0], rest[-1] + 1)] = Slot("free")
    starts, inside = {place.start: slot for place, slot in slots.items()}, {at for place in slots for at in place[1:]}
    parts = tuple(starts.get(at, _TENSES.get(word, word)) for at, word in enumerate(said) if at not in inside)
    return Shape(parts, program, shorthands)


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
    if len(ways) != 1 or _splits_a_noun(shape, ways[0]):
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
