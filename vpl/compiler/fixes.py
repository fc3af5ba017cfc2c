"""Applies the safe edits that diagnostics carry, until none is left."""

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
            if diagnostic.fix and not any(_overlap(new, old) for new in diagnostic.fix for old in edits):
                edits += diagnostic.fix
        if not edits:
            break
        source = Source(apply_edits(source.text, edits))
    return source.text


def _overlap(a: Edit, b: Edit) -> bool:
    return a.span.start <= b.span.end and b.span.start <= a.span.end
