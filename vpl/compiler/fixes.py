"""Applies the safe edits that diagnostics carry, until none is left."""

from bisect import bisect_left, insort
from collections.abc import Iterable

from vpl.compiler.check import check
from vpl.compiler.rules import warnings
from vpl.diagnostics import Edit, Source

_MOST_PASSES = 50


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """Of edits that overlap, the one that starts first, or else the longer, is made."""
    pieces, done = [], 0
    for (start, end), replacement in sorted(set(edits), key=lambda edit: (edit.span.start, -edit.span.end)):
        if start >= done:
            pieces += [text[done:start], replacement]
            done = end
    return "".join([*pieces, text[done:]])


def fix(text: str, silenced: frozenset[str] = frozenset(), question: str = "") -> str:
    """The text with its safe fixes made. A fix for a warning is kept only if the program still checks."""
    source, sound = Source(text), None
    for _ in range(_MOST_PASSES):
        checked = check(source)
        if isinstance(checked, list):
            if sound is not None:
                return sound
            found = checked
        else:
            sound, found = (
                source.text,
                [warning for warning in warnings(checked, question) if warning.code not in silenced],
            )
        edits: list[Edit] = []
        for diagnostic in found:
            # A fix is made whole or not at all.
            if diagnostic.fix and not any(_touches(new, edits) for new in diagnostic.fix):
                for new in diagnostic.fix:
                    insort(edits, new)
        if not edits:
            break
        source = Source(apply_edits(source.text, edits))
    return source.text


def _touches(new: Edit, ordered: list[Edit]) -> bool:
    at = bisect_left(ordered, new.span.start, key=lambda edit: edit.span.end)
    return at < len(ordered) and ordered[at].span.start <= new.span.end
