"""What kind of answer a question asks for, as far as its form tells.

A wrong expectation refuses the right program, so wherever the form leaves doubt, anything is allowed.
"""

import re
from typing import Literal

from msgspec import Struct

from vpl import specs
from vpl import words as english
from vpl.alternatives import named_options
from vpl.clauses import TELL, WH, from_request
from vpl.types import BOOL, FLOAT, IMAGE, INT, REGION, STR, ListOf, Type

Kind = Literal["yes or no", "option", "number", "region", "picture", "text", "anything"]

_SO_MANY = r"an?|any|both|either|at|more|fewer|exactly|\d+|two|three|four|five|six|seven|eight|nine|ten"
_POLITE = re.compile(
    rf"^(please |(can|could|would|will) you (please )?(?!(find|count) ({_SO_MANY})\b|see |spot )"
    rf"|kindly |((can|do) you )?{TELL}"
    r"|i (want|need|would like|d like) to know |i wonder |true or false ,?|yes or no ,?)+"
)
# Wordings that say the same as a plainer one.
_PLAINER = {
    r"^would you (say|agree)( that)? |^((can|could) you )?(please )?(confirm|verify|check) that ": "whether ",
    r"\bf[au]rther (?=(left|right) or)": "",
    r"^((can|could) you |please )*(do|make|take) an? (\w+ )?count of ": "count ",
    r"^total (?=(\w+ ){0,2}?(people|\w+[^s\W]s)\b)(?!number|count)": "number of ",
    r"\bhow much (?=(people|\w+[^s\W]s) (is|are)\b)": "how many ",
    r"\bleft / right\b": "left or right",
    r"\b(quantity|amount) of (?=(\w+ ){0,2}?(people|\w+[^s\W]s)\b)": "number of ",
}
_NUMBER = re.compile(
    r"\bhow many\b|^(count|tally)\b|^(?!is|are)(\w+ ){0,3}(the|a) (total )?(number|count) of\b|^(what )?number of\b"
    r"|^((what is|give( me)?) the )?(\w+ ){1,2}count$"
)
_SIDES = re.compile(r"\b(left|right) or (?:(?:on|to|the) )*(left|right)\b")
_BOUNDS = english.UPWARD + english.DOWNWARD
_SEVERAL = re.compile(rf"\b(for each|of each|each of|if so|and ({WH}|is|are))\b|^(list|name all|do not)\b")
_EXISTENCE = re.compile(
    r"\b(there|either|any|any(one|body|thing)|some(one|body)|you (see|spot|find)|visible|present)\b"
)
_SHOWING = re.compile(r"\b(contains?|shows?|includes?|ha(ve|s)|in (the|this) (image|picture|photo))\b")
_MEASURE = re.compile(
    r"^how (much|\w+ (is|are))|\b(fraction|percent\w*|ratio|share|average|total|sum|number|"
    r"area|width|height|size|distance|coordinates?|price|score)\b"
)
_PLACE = re.compile(r"^(which|where)\b|\b(box|coordinates|location|position|region)\b")
_EDIT_SIGNS = re.compile(r"\b(blur\w*|colou?r|gr[ae]y(scale)?|black|emoji|box(es)?|background|smiley|sticker)\b")


class Expectation(Struct, frozen=True):
    kind: Kind
    types: tuple[Type, ...] = ()
    """The answer has one of these, or if there are none, any."""
    options: tuple[str, ...] = ()


ANYTHING = Expectation("anything")
_YES_OR_NO = Expectation("yes or no", (BOOL,))
_REGION = Expectation("region", (REGION,))


def expect(question: str, together: bool = False) -> Expectation:
    request = from_request(question)
    return ANYTHING if request is None else _requested(request, together)


def _requested(question: str, together: bool) -> Expectation:
    known = specs.words()
    whole = " ".join(english.split(question.replace(":", ",")))
    for wording, plainer in _PLAINER.items():
        whole = re.sub(wording, plainer, whole)
    text = _POLITE.sub("", whole).strip()
    words = text.split()
    if not words or (not question.isascii() and english.function_words().isdisjoint(words)):
        return ANYTHING
    has_mark = question.rstrip().endswith("?") and text == whole
    if _is_edit(words) and not has_mark:
        return Expectation("picture", (IMAGE, ListOf(IMAGE)) if together else (IMAGE,))
    if _SEVERAL.search(text) or question.count("?") > 1:
        return ANYTHING
    if (sides := _SIDES.search(text)) and not together and _offers_a_choice(words):
        return Expectation("option", (STR,), sides.groups())
    # A question may open with a phrase of its own: "In this photo, is it raining?"
    if "," in words and words[0] not in known.auxiliaries | (known.interrogatives - {"when"}):
        before, rest = words[: words.index(",")], words[words.index(",") + 1 :]
        is_question = bool(rest) and rest[0] in known.auxiliaries | known.interrogatives
        words = rest if is_question and known.interrogatives.isdisjoint(before[1:]) else words
    if words[0] in known.auxiliaries or words[0] in ("if", "whether") or " or false" in whole:
        return ANYTHING if re.search(r", (what|how)\b", text) else _closed(words)
    if _is_count(text):
        return Expectation("number", (INT, FLOAT))
    return _open(words, together, question.rstrip().endswith("?"))


def _offers_a_choice(words: list[str]) -> bool:
    """False for "Is there a cat left or right of the chair?", and for "How many are left or right of it?"."""
    is_open = words[0] in specs.words().interrogatives - {"where"} and "side" not in words and "," not in words
    is_search = any(re.fullmatch(r"there|an?|any\w*|some\w*", word) for word in words[:4])
    return not (is_open or is_search or _is_count(" ".join(words)) or words[0] in specs.words().locating)


def _is_count(text: str) -> bool:
    """False for "the number of the bus"."""
    found = _NUMBER.search(text)
    owner = found and found[0].endswith(" of") and re.match(r" (?:the|this|that) (\w+)", text[found.end() :])
    return found is not None and not (owner and english.singular(owner[1]) == owner[1])


def _is_edit(words: list[str]) -> bool:
    known, first, rest = specs.words(), words[0], " ".join(words[1:])
    if first in known.maybe_editing:
        return bool(_EDIT_SIGNS.search(rest)) and (first != "black" or rest.startswith("out "))
    # In "mask on the wall", the first word is a noun.
    is_verb = bool(rest) and (words[1] not in known.prepositions or words[1] in ("out", "up"))
    return first in known.editing and is_verb and (first != "outline" or " of th" not in rest)


def _closed(words: list[str]) -> Expectation:
    text = " ".join(words)
    if "or" not in words[2:-1] or re.search(r"\bor (not|no)\b|\w or (more|fewer|less)\b(?! than)|or equal", text):
        return _YES_OR_NO
    if english.number(words[words.index("or") - 1]) is not None and words[words.index("or") + 1] in _BOUNDS:
        return _YES_OR_NO
    if english.number(words[words.index("or") + 1]) is not None:
        return Expectation("anything", (BOOL, STR, INT))
    if _EXISTENCE.search(text) and {"more", "fewer", "less"}.isdisjoint(words):
        return _YES_OR_NO
    options = named_options(words, first_counts=True)
    is_about_things = not english.function_words() & set(options) and not any(map(english.is_adjective, options))
    if not options or (_SHOWING.search(text) and is_about_things):
        return Expectation("anything", (BOOL, STR), options)
    return Expectation("option", (STR,), options)


def _open(words: list[str], together: bool, has_mark: bool) -> Expectation:
    known, first = specs.words(), words[0]
    if not together and re.search(r"\b(with a bounding box$|bounding box (of|for) (the|whichever)\b)", " ".join(words)):
        return _REGION
    if first in known.interrogatives or (has_mark and not known.interrogatives.isdisjoint(words)):
        return _asked(words, together)
    if first in ("describe", "caption", "read", "transcribe", "name", "explain", "translate"):
        return Expectation("text", (STR, ListOf(STR)))
    if not together and " ".join(words).startswith("i m looking for the "):
        return _REGION
    if first in known.locating and words[1:] and (words[1] not in known.prepositions or first == "point"):
        return _located(words)
    if together:
        return ANYTHING if first in known.commands or first in known.maybe_editing else _YES_OR_NO
    return _unmarked(words, has_mark)


def _asked(words: list[str], together: bool) -> Expectation:
    text = " ".join(words)
    names_options = "or" in words[2:-1] and ("," in words[: words.index("or") - 1] or words[:2] == ["which", "is"])
    if names_options and (options := named_options(words, first_counts="," not in words)):
        return Expectation("option", (STR,), options)
    is_about_doing = words[-1] in specs.words().prepositions or english.is_participle(words[-1]) or words[-1] == "taken"
    if words[0] == "where" and is_about_doing:
        return Expectation("text", (STR,))
    if words[0] == "where" or (words[0] == "which" and together):
        return Expectation("anything", (STR, REGION, INT) if together else (STR, REGION, ListOf(REGION)))
    others = (
        [FLOAT] * bool(_MEASURE.search(text))
        + [REGION] * bool(_PLACE.search(text))
        + [ListOf(STR)] * bool(re.search(r"^\w+ \w+s (are|do|can|appear)\b", text))
    )
    return Expectation("text", (STR, *others))


def _is_abstract(words: list[str]) -> bool:
    """Whether what the words speak of first is no object, as in "the color of the car"."""
    things = specs.names().not_objects
    first = next((word for word in words if word not in specs.words().determiners and word != "me"), "")
    phrases = english.noun_phrases(words)
    return english.singular(first) in things or bool(phrases and english.singular(words[phrases[0].stop - 1]) in things)


def _located(words: list[str]) -> Expectation:
    if _is_abstract(words[1:]) or words[1] in specs.words().interrogatives:
        return ANYTHING
    last = [words[phrase.stop - 1] for phrase in english.noun_phrases(words)][:1]
    is_plural = bool(last) and english.singular(last[0]) != last[0] and "of" not in words
    wants_all = is_plural or not {"all", "every", "each"}.isdisjoint(words[:4])
    return Expectation("region", (ListOf(REGION),)) if wants_all else _REGION


def _unmarked(words: list[str], has_mark: bool) -> Expectation:
    """A statement is to be judged, and a bare description is to be found."""
    known = specs.words()
    if words[0] in known.commands | known.maybe_editing - {"black"} or _is_abstract(words) or words[-1] == "count":
        return ANYTHING
    main = words[: next((index for index, word in enumerate(words) if word in ("that", "who", "which")), len(words))]
    if not known.auxiliaries.isdisjoint(main) or not {"contains", "shows", "outnumber"}.isdisjoint(main):
        return _YES_OR_NO if has_mark or "there" in main or "than" in main else Expectation("anything", (BOOL, REGION))
    if has_mark and (("than" in main and "or" not in main) or re.match(r"\w+ or (more|fewer) ", " ".join(main))):
        return _YES_OR_NO
    is_order = words[0] in known.others and words[0] not in ("middle", "center", "far", "closest", "second", "first")
    is_order |= bool(words[1:]) and words[1] in known.determiners and english.content(words)[0]
    return ANYTHING if has_mark or is_order else _REGION
