"""The Knowledge group."""

import re
from collections.abc import Callable
from typing import Any

from text_to_num import alpha2digit

from vpl import specs
from vpl.runtime.roles import Models
from vpl.runtime.values import Failure, NotFound

_LIST_ITEMS = 20
_LONGEST_TEXT = 10_000
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12}
_SCALE = "|".join(_SCALES)
_DIGITS = r"(?:\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)?|\.\d+)"
_AMOUNT = rf"((?<!\w)-|minus )?({_DIGITS})(?:/([1-9]\d*))?( and a half)?(?: ({_SCALE}))?"
_RANGE = re.compile(rf"(between )?{_AMOUNT}(?:(?(1) and |(?: ?[-\u2013] ?| to | or )){_AMOUNT})?")
_IDIOMS = {
    r"\bhalf a dozen\b": "6",
    rf"\b(an? )(?={_SCALE})|^(?=dozen)": "1 ",
    r"\b(none|nothing|nobody)\b": "0",
    r"\ba (couple|pair)\b": "2",
    r"^(a )?half\b": "0.5",
}


def _bare(text: str) -> str:
    return text.strip(" \t.*\"'`")


def know(models: Models, question: str) -> str:
    return _bare(models.knower.know(specs.prompts().know, question).partition("\n")[0]).lower()


def know_list(models: Models, query: str) -> list[str]:
    lines = [line for line in models.knower.know(specs.prompts().know_list, query).split("\n") if _bare(line)]
    lines = [line for line in lines if not line.rstrip().endswith(":")]
    pieces = re.split(r", (?:and )?", lines[0]) if len(lines) == 1 else lines
    items = (_bare(re.sub(r"^\s*(\d+[.)]|[-*\u2022])\s+", "", piece)) for piece in pieces)
    return list(dict.fromkeys(filter(None, items)))[:_LIST_ITEMS]


def number(text: str) -> float:
    if len(text) > _LONGEST_TEXT:
        raise Failure(f"the text for `number` is longer than the limit of {_LONGEST_TEXT:,} characters")
    words = text.lower().replace("\u2212", "-")
    for idiom, digits in _IDIOMS.items():
        words = re.sub(idiom, digits, words)
    # A scale after digits is kept from the converter, which would make two numbers of "2.5 million".
    pieces = re.split(rf"((?<=\d) (?:{_SCALE})\b)", words)
    words = "".join(piece if index % 2 else alpha2digit(piece, "en", threshold=0) for index, piece in enumerate(pieces))
    found = _RANGE.search(words)
    if not found:
        raise NotFound(f"there is no number in {text[:60]!r}")
    first, second = found.groups()[1:6], found.groups()[6:]
    if not second[1]:
        return _amount(*first)
    return (_amount(*first[:4], first[4] or second[4]) + _amount(*second)) / 2


def _amount(*parts: str | None) -> float:
    sign, digits, divisor, half, scale = parts
    value = float((digits or "").replace(",", "")) / float(divisor or 1) + (0.5 if half else 0)
    return (-value if sign else value) * _SCALES.get(scale or "", 1)


OPERATIONS: dict[str, Callable[..., Any]] = {function.__name__: function for function in (know, know_list, number)}
