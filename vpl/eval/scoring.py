"""Scores an answer as its benchmark does: exact match, VQA's soft accuracy, or the overlap of boxes."""

import math
import re
import unicodedata
from collections.abc import Sequence
from typing import Any

from vpl import words
from vpl.eval.datasets import Case
from vpl.runtime.values import Picture, Region

_SOFT_FROM = 10
_LEAST_OVERLAP = 0.5
_Z = 1.96


def normalise(answer: Any) -> str:
    """Lower case, with no articles or punctuation, and with numbers up to ten in digits."""
    if isinstance(answer, bool):
        return "yes" if answer else "no"
    text = str(int(answer) if isinstance(answer, float) and answer.is_integer() else answer).lower()
    text = unicodedata.normalize("NFC", text)
    pieces = re.findall(r"\d+\.\d+|[^\W_]+", re.sub(r"(?<=\d),(?=\d)|'|\u2019", "", text))
    if pieces[:1] in (["yes"], ["no"]) and re.match(r"\w+[,.!]", text):
        return str(pieces[0])
    digits = (
        "0" if piece == "none" else piece if words.number(piece) is None else str(words.number(piece))
        for piece in pieces
    )
    kept = " ".join(piece for piece in digits if piece not in ("a", "an", "the"))
    return {"true": "yes", "false": "no"}.get(kept, kept)


def score(answer: Any, case: Case) -> float:
    """`answer` is in its JSON form, and None if there is none."""
    if answer is None:
        return 0.0
    if case.box:
        first = answer[0] if isinstance(answer, list) and len(answer) == 1 else answer
        if not (isinstance(first, dict) and "box" in first):
            return 0.0
        nowhere = Picture("", 0, 0)
        return float(Region(nowhere, *first["box"]).iou(Region(nowhere, *case.box)) >= _LEAST_OVERLAP)
    matches = [normalise(answer) == normalise(label) for label in case.answers]
    if len(matches) < _SOFT_FROM:
        return float(any(matches))
    # Right in full if three people said so, averaged over leaving out each one of them.
    return sum(min((sum(matches) - left_out) / 3, 1) for left_out in matches) / len(matches)


def interval(scores: Sequence[float]) -> tuple[float, float]:
    """Wilson's 95% interval for the mean."""
    count, mean = len(scores), sum(scores) / len(scores)
    spread = _Z * math.sqrt(mean * (1 - mean) / count + _Z**2 / (4 * count**2))
    low, high = ((mean + _Z**2 / (2 * count) + side) / (1 + _Z**2 / count) for side in (-spread, spread))
    return max(low, 0.0), min(high, 1.0)


def difference(scores: Sequence[float], others: Sequence[float]) -> tuple[float, float]:
    """The mean of the paired differences, and half the width of its 95% interval."""
    gaps = [a - b for a, b in zip(scores, others, strict=True)]
    mean = sum(gaps) / len(gaps)
    return mean, _Z * math.sqrt(sum((gap - mean) ** 2 for gap in gaps) / max(len(gaps) - 1, 1) / len(gaps))
