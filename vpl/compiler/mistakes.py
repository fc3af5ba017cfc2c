"""Words for syntax errors, and the vpl way to say what Python has and vpl has not."""

import unicodedata
from collections.abc import Collection

from lark import Token

from vpl.compiler.layout import Line, span_of
from vpl.diagnostics import Diagnostic, Edit, Span

_SEARCH = "loop over a list with `for item in items:` and `return` on a hit, or use a comprehension"
_GUARD = 'test first, as in `if image.exists("dog"):`. When nothing is found, the run ends with the status `not_found`'
_STATEMENTS = {
    "while": f"every program ends: {_SEARCH}",
    "def": "write the statements at the top level, where `image` is the picture, and `return` the answer",
    "class": 'group values in a record: `{"name": value}`',
    "import": "every operation is there without an import",
    "from": "every operation is there without an import",
    "try": _GUARD,
    "except": _GUARD,
    "finally": _GUARD,
    "raise": "`return` an answer on every path",
    "assert": "use `if`, and `return` an answer on every path",
    "with": "bind the value to a name: `name = value`",
    "break": "`return` ends a search, and `items[:n]` takes the first few of a list",
    "continue": "put the rest of the body under an `if`",
    "pass": "leave out a branch that does nothing",
    "yield": "`return` a list",
    "del": "values never change: build a new list with a comprehension or a slice",
    "global": "values never change: bind a new name",
    "async": "vpl already runs independent model calls side by side",
}
_SYMBOLS = {
    "&": "write `and`",
    "|": "write `or`",
    "!": "write `not`",
    ";": "put each statement on its own line",
    "`": "a program has no Markdown fences",
    "?": "write `a if condition else b`",
    "is": 'compare with `==`. There is no `None`: test for an object with `exists("name")`',
    "=": "compare with `==`. Only a plain name can be bound with `=`",
    "\u00a0": "replace this non-breaking space with a plain one",
}
_ACCUMULATE = "add up with `sum(...)`, count with `len([item for item in items if ...])`, or bind a new name"


def foreign(line: Line) -> Diagnostic | None:
    """The diagnostic for a line that is Python but not vpl."""
    tokens, first = line.tokens, line.tokens[0]
    if first.type == "NAME" and first in _STATEMENTS:
        return Diagnostic("unsupported", span_of(first), f"vpl has no `{first}`", _STATEMENTS[first])
    for token in tokens:
        if token.type == "UPDATE":
            return Diagnostic("mutation", span_of(token), f"values never change, so vpl has no `{token}`", _ACCUMULATE)
    return None


def unexpected(line: Line, token: Token | None, expected: Collection[str]) -> Diagnostic:
    """The diagnostic for a line that the grammar refused at `token`, or at its end."""
    tokens = line.tokens
    if token is None:
        return _cut_short(tokens, expected)
    place = next(index for index, other in enumerate(tokens) if other is token)
    before = tokens[place - 1] if place else None
    span = span_of(token)
    if token == "=" and before and tokens[0].type == "NAME" and (before == "]" or tokens[place - 2] == "."):
        hint = "build a new list with a comprehension, or a new record with `{...}`"
        return Diagnostic("mutation", span_of(tokens[0]).to(span), "a list, record or region never changes", hint)
    if token == "," and place > 1 and tokens[place - 2] in ("for", "lambda"):
        hint = "for positions, write `for i in range(len(items))` and use `items[i]`"
        return Diagnostic("unsupported", span, f"`{tokens[place - 2]}` takes one name", hint)
    if token in (",", "}", "for") and "COLON" in expected and "RSQB" not in expected and "{" in tokens[:place]:
        return Diagnostic("unsupported", span, "vpl has no sets", 'use a list `[a, b]`, or a record `{"name": value}`')
    if token == ",":
        hint = 'bind one name at a time, and give several values as a list or a record: `{"a": a, "b": b}`'
        return Diagnostic("syntax", span, "a `,` cannot stand here", hint)
    if token == "if" and before == "else":
        return Diagnostic(
            "syntax",
            span_of(before).to(span),
            "`else if` is one word",
            "write `elif`",
            fix=(Edit(span_of(before).to(span), "elif"),),
        )
    if unicodedata.category(token[0]).startswith("M"):
        message = f"a name cannot hold a combining mark, as U+{ord(token[0]):04X} is"
        return Diagnostic("syntax", span, message, "write the name without it. Text in quotes can hold any character")
    needed = _needed(tokens[:place], expected)
    hint = _SYMBOLS.get(token) or _hint(tokens[:place], token, expected)
    fix: tuple[Edit, ...] = ()
    if token in ("&", "|") and tokens[place + 1 : place + 2] == [token] and before and tokens[place + 2 :]:
        both = span.to(span_of(tokens[place + 1]))
        lead, trail = " " * (span_of(before).end == both.start), " " * (span_of(tokens[place + 2]).start == both.end)
        fix = (Edit(both, lead + ("and" if token == "&" else "or") + trail),)
    elif token == ";" and token is tokens[-1]:
        fix = (Edit(span, ""),)
    return Diagnostic("syntax", span, f"found `{token[:30]}` where {needed} is needed", hint, fix=fix)


def _cut_short(tokens: list[Token], expected: Collection[str]) -> Diagnostic:
    last = span_of(tokens[-1])
    needed = _needed(tokens, expected)
    span = Span(last.end, last.end) if needed == "`:`" else last
    return Diagnostic(
        "syntax",
        span,
        f"the line ends where {needed} is needed",
        _hint(tokens, None, expected),
        fix=(Edit(span, ":"),) if needed == "`:`" and tokens[0] in ("if", "elif", "else", "for") else (),
    )


def _needed(before: list[Token], expected: Collection[str]) -> str:
    if "NUMBER" in expected:
        return "a value" if before else "a statement"
    if "NAME" in expected:
        return "a name"
    if set(expected) == {"IN"}:
        return "`in`"
    if "ELSE" in expected and "COLON" not in expected:
        return "`else`"
    if _is_inside_brackets(before):
        return "`:`" if "COLON" in expected and "RSQB" not in expected else "`,` or a closing bracket"
    return "`:`" if "COLON" in expected else "the end of the line"


def _hint(before: list[Token], token: Token | None, expected: Collection[str]) -> str:
    needed = _needed(before, expected)
    if needed == "`else`":
        return "a conditional value is `a if condition else b`"
    if needed == "`:`":
        return (
            'a record is `{"name": value}`'
            if _is_inside_brackets(before)
            else "end the line with `:`, and indent the lines under it"
        )
    if token is not None and token.type == "NAME" and before[-1].type == "NAME":
        return "put text in quotes, and start a comment with `#`"
    if needed == "a value":
        return f"put a value after `{before[-1]}`"
    return "a line is `name = value`, `return value`, `if condition:` or `for item in items:`"


def _is_inside_brackets(before: list[Token]) -> bool:
    return sum((token in ("(", "[", "{")) - (token in (")", "]", "}")) for token in before) > 0
