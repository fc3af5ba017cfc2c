"""Splits tokens into logical lines, and finds the brackets that do not pair up."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from lark import Token
from msgspec import structs

from vpl.compiler.syntax import Comment
from vpl.diagnostics import Diagnostic, Edit, Span

CLOSERS = {"(": ")", "[": "]", "{": "}"}
_QUOTES = "\"'\u201c\u201d\u2018\u2019"


def span_of(token: Token) -> Span:
    start = token.start_pos or 0
    return Span(start, start + len(token))


@dataclass
class Line:
    indent: int
    tokens: list[Token] = field(default_factory=list)
    fault: Diagnostic | None = None

    @property
    def span(self) -> Span:
        return span_of(self.tokens[0]).to(span_of(self.tokens[-1]))


def split(text: str, tokens: Iterator[Token]) -> tuple[list[Line], list[Comment]]:
    comments, rows = [], [Line(0)]
    start = 0
    for token in tokens:
        if token.type == "COMMENT":
            comments.append(Comment(span_of(token), token.value))
        elif token.type == "NEWLINE":
            start = span_of(token).end
            rows.append(Line(0))
        else:
            if not rows[-1].tokens:
                rows[-1].indent = len(text[start : token.start_pos].expandtabs(4))
            rows[-1].tokens.append(token)
    return list(_join([row for row in rows if row.tokens])), comments


def _join(rows: list[Line]) -> Iterator[Line]:
    position = 0
    while position < len(rows):
        line = Line(rows[position].indent)
        opened: list[Token] = []
        while True:
            line.tokens += rows[position].tokens
            line.fault = line.fault or _pair(rows[position].tokens, opened)
            position += 1
            if not opened or position == len(rows) or _starts_anew(rows[position], line):
                break
        if opened and not line.fault:
            last, end = line.tokens[-1], line.span.end
            # Where several brackets are open, or a value could go on, it is not certain where one closes.
            is_plain = len(opened) == 1 and line.tokens[-2:-1] == opened and last.type in ("STRING", "NAME")
            fix = (Edit(Span(end, end), CLOSERS[opened[-1]]),) if is_plain else ()
            line.fault = structs.replace(_unclosed(opened[-1]), fix=fix)
        yield line


def _starts_anew(row: Line, line: Line) -> bool:
    """Whether a row inside an open bracket is plainly the next statement, so that the bracket was never closed."""
    kinds = [token.type for token in row.tokens]
    if line.fault:
        return row.indent <= line.indent or line.tokens[-1] == ":"
    if kinds[0] == "RETURN" or (
        kinds[0] in ("IF", "ELIF", "ELSE", "FOR") and kinds[-1] == "COLON" and "LAMBDA" not in kinds
    ):
        return True
    return kinds[:2] == ["NAME", "EQUAL"] and line.tokens[-1] not in ("(", ",")


def _pair(tokens: list[Token], opened: list[Token]) -> Diagnostic | None:
    for token in tokens:
        if token.type == "STRAY" and token in _QUOTES:
            if token.isascii():
                span = span_of(token).to(span_of(tokens[-1]))
                return Diagnostic("unclosed-string", span, "this text has no closing quote", f"end it with {token}")
            return Diagnostic(
                "syntax",
                span_of(token),
                f"{token} is a typographic quote",
                'write text between straight quotes: "cat"',
                fix=tuple(Edit(span_of(quote), '"') for quote in tokens if quote in tuple(_QUOTES[2:4])),
            )
        if token in CLOSERS:
            opened.append(token)
        elif token in CLOSERS.values():
            if not opened:
                return Diagnostic("unmatched-bracket", span_of(token), f"this `{token}` closes nothing", "remove it")
            if CLOSERS[opened[-1]] != token:
                return _unclosed(opened[-1])
            opened.pop()
    return None


def _unclosed(bracket: Token) -> Diagnostic:
    return Diagnostic(
        "unclosed-bracket",
        span_of(bracket),
        f"this `{bracket}` is never closed",
        f"add the missing `{CLOSERS[bracket]}`",
    )
