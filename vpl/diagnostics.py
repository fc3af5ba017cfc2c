"""The one record of a mistake, which feeds the terminal, JSON and the LLM."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import pairwise
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from vpl.errors import VplError

_EXCERPT = 100


class Span(NamedTuple):
    """Offsets into the source text. The end is exclusive."""

    start: int
    end: int

    def to(self, other: "Span") -> "Span":
        return Span(self.start, other.end)


class Edit(NamedTuple):
    span: Span
    text: str


class Diagnostic(Struct, frozen=True):
    code: str
    span: Span
    message: str
    hint: str = ""
    severity: Literal["error", "warning"] = "error"
    fix: tuple[Edit, ...] = ()
    """Edits that mend it, if there is no doubt about what was meant."""


class Source:
    def __init__(self, text: str, name: str = "<program>") -> None:
        self.text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        self.name = name

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    def position(self, offset: int) -> tuple[int, int]:
        """The line and column, both from 1."""
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1

    def line_span(self, line: int) -> Span:
        """The line without its indentation. Beyond either end of the text, it is the nearest line."""
        start = self._line_starts[min(max(line, 1), len(self._line_starts)) - 1]
        end = self.text.find("\n", start)
        row = self.text[start : None if end < 0 else end]
        return Span(start + len(row) - len(row.lstrip()), start + len(row))

    def quote(self, span: Span) -> str:
        """The span's text on one line, cut short if it is long."""
        text = " ".join(self.text[span.start : span.end].split())
        return text if len(text) <= 48 else text[:45] + "..."

    def locate(self, span: Span) -> dict[str, int]:
        places = (*self.position(span.start), *self.position(span.end))
        return dict(zip(("line", "column", "end_line", "end_column"), places, strict=True))

    def to_json(self, found: Diagnostic) -> dict[str, Any]:
        said = {"code": found.code, "severity": found.severity, "message": found.message, "hint": found.hint}
        return {"file": self.name, **self.locate(found.span), **said}

    def render(self, found: Diagnostic) -> str:
        line, column = self.position(found.span.start)
        start = found.span.start - min(column - 1, _EXCERPT)
        text = self.text[start : found.span.start + _EXCERPT].partition("\n")[0].replace("\t", " ")
        before, marked = text[: found.span.start - start], text[found.span.start - start : found.span.end - start]
        gutter = " " * len(str(line))
        lines = [
            f"{found.severity}[{found.code}]: {found.message}",
            f"{gutter}--> {self.name}:{line}:{column}",
            f"{gutter} |",
            f"{line} | {text}",
            f"{gutter} | {' ' * _width(before)}{'^' * max(_width(marked), 1)}",
            *([f"{gutter} = hint: {found.hint}"] if found.hint else []),
        ]
        return "\n".join(map(printable, lines))


class CompileError(VplError):
    """A program has errors. The message shows them all."""

    def __init__(self, source: Source, diagnostics: list[Diagnostic]) -> None:
        super().__init__("\n\n".join(map(source.render, diagnostics)))
        self.source, self.diagnostics = source, diagnostics


def printable(text: str) -> str:
    """The text with control characters spelled out, so that it cannot steer a terminal."""
    # Inside other scripts and emoji, these are ordinary spelling.
    return "".join(
        char
        if char.isprintable() or (char in "\u200c\u200d\u3000" and not before.isascii())
        else char.encode("unicode_escape").decode()
        for before, char in pairwise(f" {text}")
    )


def printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))


def _width(text: str) -> int:
    return sum(
        1 + (unicodedata.east_asian_width(char) in "WF") - bool(unicodedata.combining(char)) for char in printable(text)
    )


def did_you_mean(
    name: str, names: Iterable[str], other_names: Mapping[str, str] | None = None, cutoff: float = 0.7
) -> str:
    """A hint that gives the closest of `names`. `other_names` leads from what other systems say to one of them."""
    from difflib import get_close_matches

    meanings = {known.lower(): meant for known, meant in (other_names or {}).items()} | {
        known.lower(): known for known in names
    }
    closest = get_close_matches(name.lower()[:60], meanings, n=1, cutoff=cutoff)
    return f"did you mean `{meanings[closest[0]]}`?" if closest else ""


def respelling(span: Span, name: str, names: Iterable[str], other_names: Mapping[str, str]) -> tuple[Edit, ...]:
    """The fix for a wrong name, if it is another system's word, or a slip of the pen for exactly one of `names`."""
    from difflib import get_close_matches

    # "weight" is no slip for "height", nor "not_overlaps" for "overlaps".
    alike = [
        known
        for known in names
        if known[:1] == name[:1] and abs(len(known) - len(name)) <= 1 and not hasattr(str, name)
    ]
    meant = [other_names[name]] if name in other_names else get_close_matches(name[:60], alike, n=2, cutoff=0.8)
    return (Edit(span, meant[0]),) if len(meant) == 1 and span.end - span.start == len(name) else ()
