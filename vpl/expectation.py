"""What kind of answer a question asks for, as far as its form tells. Where the form leaves doubt, more is allowed."""

import re
from typing import Literal

from msgspec import Struct

from vpl import specs
from vpl import words as english
from vpl.types import BOOL, FLOAT, IMAGE, INT, REGION, STR, ListOf, Type

Kind = Literal["yes or no", "option", "number", "region", "picture", "text", "anything"]

_POLITE = re.compile(
    r"^(please |(can|could|would|will) you (please )?(?=tell|say|check|count|give|list|read|describe|show me|point"
    r"|(find|locate) the|{edits})|(do you know|tell me|say|i (want|need|would like) to know|i wonder|let me know) "
    r"|(check|determine|decide|verify|find out|confirm) (?=if|whether|that|how)|true or false ,?|yes or no ,?)+"
)
_NUMBER = re.compile(r"\bhow many\b|^(count|tally|number of)\b|^(what|give|state|report)\b.*\b(number|count) of\b")
_SEVERAL = re.compile(
    r"\b(for each|of each|each of|and (how|what|which|who|where|whether|is|are))\b|^(list|name all)\b"
)
_EXISTENCE = re.compile(r"\b(there|either|any|anyone|anybody|anything|someone|somebody|you (see|spot|find)|visible|present)\b")
_SHOWING = re.compile(r"\b(contains?|shows?|includes?|ha(ve|s)|in (the|this) (image|picture|photo))\b")
_ARTICLES = ("a", "an", "the")
_FILLERS = (
    *_ARTICLES,
    "to",
    "on",
    "in",
    "at",
    "of",
    "made",
    "is",
    "are",
    "it",
    "they",
    "its",
    "maybe",
    "perhaps",
    "rather",
    ",",
)
_PLACES = ("side", "part", "half", "one", "of", ",")


class Expectation(Struct, frozen=True):
    kind: Kind
    types: tuple[Type, ...] = ()
    """The answer has one of these, or if there are none, any."""
    options: tuple[str, ...] = ()


ANYTHING = Expectation("anything")
_YES_OR_NO = Expectation("yes or no", (BOOL,))
_REGION = Expectation("region", (REGION,))


def expect(question: str, together: bool = False) -> Expectation:
    known = specs.words()
    whole = " ".join(english.split(question.replace(":", ",")))
    text = re.sub(_POLITE.pattern.format(edits="|".join(sorted(known.editing))), "", whole).strip()
    words = text.split()
    if not words or (not question.isascii() and english.function_words().isdisjoint(words)):
        return ANYTHING
    first = words[0]
    if first in known.editing and (words[1:2] == ["out"] or first != "black") and _is_request(words):
        return Expectation("picture", (IMAGE, ListOf(IMAGE)) if together else (IMAGE,))
    if _SEVERAL.search(text) or question.count("?") > 1:
        return ANYTHING
    # A question may open with a phrase of its own: "In this photo, is it raining?"
    if "," in words and first not in known.auxiliaries and known.interrogatives.isdisjoint(words[: words.index(",")]):
        rest = words[words.index(",") + 1 :]
        words = rest if rest and rest[0] in known.auxiliaries | known.interrogatives else words
    is_closed = words[0] in known.auxiliaries or words[0] in ("if", "whether") or " or false" in whole
    if is_closed:
        return _closed(words)
    if _NUMBER.search(text):
        return Expectation("number", (INT, FLOAT))
    return _open(words, together, question.rstrip().endswith("?"))


def _is_request(words: list[str]) -> bool:
    """False for "mask on the wall", in which the first word is a noun."""
    return len(words) > 1 and (words[1] not in specs.words().prepositions or words[1] in ("out", "up"))


def _closed(words: list[str]) -> Expectation:
    text = " ".join(words)
    if "or" not in words[2:-1] or re.search(r"\bor (not|no)\b|\w or (more|fewer|less)\b(?! than)|or equal", text):
        return _YES_OR_NO
    compares = bool({"more", "fewer", "less"} & set(words))
    if _EXISTENCE.search(text) and not compares:
        return _YES_OR_NO
    options = _options(words, first_counts=True)
    is_about_things = not english.function_words() & set(options)
    if not options or (_SHOWING.search(text) and is_about_things and not any(map(english.is_adjective, options))):
        return Expectation("anything", (BOOL, STR), options)
    return Expectation("option", (STR,), options)


def _open(words: list[str], together: bool, has_mark: bool) -> Expectation:
    known, first = specs.words(), words[0]
    asks = first in known.interrogatives or (has_mark and not known.interrogatives.isdisjoint(words))
    if asks:
        names_options = "or" in words[2:-1] and ("," in words[: words.index("or") - 1] or words[:2] == ["which", "is"])
        if names_options and (options := _options(words, first_counts="," not in words)):
            return Expectation("option", (STR,), options)
        if first == "where" or (first == "which" and together):
            return Expectation("anything", (STR, REGION, INT) if together else (STR, REGION))
        if re.match(
            r"how (much|\w+ (is|are))|what .*\b(fraction|percent|ratio|share|average|total|sum)", " ".join(words)
        ):
            return Expectation("text", (STR, FLOAT))
        return Expectation("text", (STR,)) if first != "which" else Expectation("text", (STR, REGION))
    if (first in known.locating and _is_request(words)) or words[:2] in (["point", "to"], ["point", "at"]):
        last = [words[run.stop - 1] for run in english.noun_phrases(words)][:1]
        wants_all = {"all", "every", "each"} & set(words[:4]) or (
            last and english.singular(last[0]) != last[0] and "of" not in words
        )
        return Expectation("region", (ListOf(REGION),)) if wants_all else _REGION
    if first in ("describe", "caption", "read", "transcribe", "name", "explain"):
        return Expectation("text", (STR, ListOf(STR)))
    if together:
        return ANYTHING if first in ("sort", "rank", "order", "compare", "return", "give", "add") else _YES_OR_NO
    return _unmarked(words, has_mark)


def _unmarked(words: list[str], has_mark: bool) -> Expectation:
    """A statement is to be judged, and a bare description is to be found."""
    known = specs.words()
    main = words[: next((index for index, word in enumerate(words) if word in ("that", "who", "which")), len(words))]
    if not known.auxiliaries.isdisjoint(main) or not {"contains", "shows", "outnumber"}.isdisjoint(main):
        return _YES_OR_NO if has_mark or "there" in main or "than" in main else Expectation("anything", (BOOL, REGION))
    is_order = words[0] in known.others and words[0] not in ("middle", "center", "far", "closest", "second", "first")
    is_order |= bool(words[1:]) and words[1] in known.determiners and english.content(words)[0]
    return ANYTHING if has_mark or is_order else _REGION


def _options(words: list[str], first_counts: bool) -> tuple[str, ...]:
    """The words on both sides of the last "or", and before commas. The clause before the first comma may end in one."""
    pivot = len(words) - 1 - words[::-1].index("or")
    start = next((index for index in range(pivot + 1, len(words)) if words[index] not in _FILLERS), None)
    if start is None:
        return ()
    run = next((run for run in english.runs(words) if start in run), range(start, start + 1))
    last, has_article = words[start : run.stop], words[start - 1] in _ARTICLES
    clauses = [clause.split() for clause in re.split(r" , | or ", " ".join(words[:pivot]).removesuffix(" ,"))]
    earlier = [_option(clause, last, has_article) for clause in clauses[0 if first_counts or not clauses[1:] else 1 :]]
    if earlier and len(earlier[-1]) == 1 and english.is_adjective(earlier[-1][0]) and english.is_adjective(last[0]):
        last = last if english.is_adjective(last[-1]) else last[:1]
    options = tuple(dict.fromkeys(" ".join(option) for option in [*earlier, last] if option))
    return options if len(options) > 1 else ()


def _option(clause: list[str], last: list[str], has_article: bool) -> list[str]:
    """The option that ends the clause, which is taken to be built like the last one."""
    relations = specs.words().relations
    for relation in relations.values():
        if relation.opposite and last[0] in relation.words:
            opposed = [word for word in clause if word in relations[relation.opposite].words]
            if opposed:
                return opposed[-1:]
    while clause[1:] and (
        clause[-1] in _PLACES or (clause[-1] in ("image", "picture", "photo") and clause[-2] not in _ARTICLES)
    ):
        clause = clause[:-1]
    runs = english.runs(clause)
    if not runs or runs[-1].stop < len(clause):
        return clause[-1:]
    run, before = clause[runs[-1].start :], clause[: runs[-1].start][-1:]
    if before not in (["the"], ["this"], ["that"], ["these"], ["those"]) or (
        has_article and len(clause) > len(run) + 2
    ):
        return run if (before != ["is"] and before != ["are"]) or has_article or run[-1] == last[-1] else run[-1:]
    if run[-1] == last[-1] or (len(last) > 1 and last[0] == run[-2:][0]):
        return run[-len(last) :]
    if has_article and len(clause) == len(run) + 1:
        return run
    return run[-2:] if run[-2:][0] in ("light", "dark", "pale", "bright") and run[2:] else run[-1:]
