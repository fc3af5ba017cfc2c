"""Reads numbers and strings as Python does, f-strings included."""

import ast
import math
import re
from collections.abc import Callable, Iterator

from vpl import limits
from vpl.compiler import syntax
from vpl.diagnostics import Diagnostic, Span

_ESCAPE = re.compile(r"\\(N\{[^}\\]*\}|x[^\\]{0,2}|u[^\\]{0,4}|U[^\\]{0,8}|[0-3][0-7]{2}|[0-7]{1,2}|[\\'\"abfnrtv\n])")
_PIECE = re.compile(
    r"""(?P<text>(?:[^{}\\]|\\N\{[^}\\]*+\}|\\[^{}]?|\{\{|\}\})++)
      | \{ (?P<value>(?:"[^"]*+"|'[^']*+'|\[[^][]*+\]|lambda\ \w+:|!=|[^{}"':!])++)
           (?:!(?P<conversion>[rs]))? (?::(?P<format>(?:[^{}]|\{[^{}]*+\})*+))? \}
      | .""",
    re.VERBOSE | re.DOTALL,
)


class Malformed(Exception):
    """Stops the parsing of a line."""

    def __init__(self, diagnostic: Diagnostic) -> None:
        self.diagnostic = diagnostic


def number(text: str, span: Span) -> syntax.Literal:
    digits = text.replace("_", "")
    try:
        # Python refuses to read thousands of digits, so they are counted first.
        is_long = digits.isdigit() and len(digits) > limits.INTEGER_BITS * math.log10(2) + 1
        value = 1 << limits.INTEGER_BITS if is_long else int(text, 0) if digits.isdigit() else float(text)
    except ValueError:
        raise Malformed(
            Diagnostic("syntax", span, "this is not a valid number", "write it like `12` or `0.5`")
        ) from None
    if value >= 1 << limits.INTEGER_BITS:
        excess = "too large for a float" if value == math.inf else limits.past("integer_bits", "bits")
        raise Malformed(Diagnostic("limit", span, f"this number is {excess}", "use a smaller one"))
    return syntax.Literal(span, value)


def string(text: str, span: Span, parse: Callable[[Span], syntax.Expression]) -> Iterator[syntax.Expression]:
    """The pieces of one string token. `parse` reads the expression at a span."""
    prefix = text[0].lower() if text[0].isalpha() else ""
    quotes = 3 if text.startswith(text[-1] * 3, len(prefix)) else 1
    opening = len(prefix) + quotes
    if prefix != "f":
        body = text[opening:-quotes]
        yield syntax.Literal(span, body if prefix else _unescape(body, span))
        return
    for piece in _PIECE.finditer(text, opening, len(text) - quotes):
        place = Span(span.start + piece.start(), span.start + piece.end())
        if piece["text"]:
            yield syntax.Literal(place, _unescape(piece["text"].replace("{{", "{").replace("}}", "}"), place))
        elif "{" in (piece["format"] or ""):
            hint = "write a fixed format, as in `{value:.2f}`, or `{round(value, digits)}`"
            raise Malformed(Diagnostic("unsupported", place, "a format cannot have a value inside it", hint))
        elif piece["value"] and piece["value"].strip():
            value = parse(Span(span.start + piece.start("value"), span.start + piece.end("value")))
            yield syntax.Placeholder(place, value, piece["conversion"] or "", piece["format"] or "")
        else:
            hint = "write `{value}` or `{value:.1f}` with a fixed format, and `{{` or `}}` for a brace itself"
            raise Malformed(Diagnostic("syntax", place, "this brace does not enclose a value", hint))


def _unescape(body: str, span: Span) -> str:
    try:
        text = _ESCAPE.sub(lambda escape: str(ast.literal_eval(f'"{escape[0]}"')), body)
        text.encode()
    except (SyntaxError, ValueError):
        raise Malformed(
            Diagnostic("syntax", span, "this text has an invalid escape", "write `\\\\` for a backslash")
        ) from None
    return text
