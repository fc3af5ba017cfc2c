"""From text to a syntax tree. A line that does not parse becomes `Broken`, and parsing goes on with the next."""

from collections.abc import Iterator
from functools import cache

from lark import Lark, Token, UnexpectedToken
from msgspec import structs

from vpl import grammar, limits
from vpl.compiler import layout, mistakes
from vpl.compiler import syntax as s
from vpl.compiler.builder import Builder
from vpl.compiler.layout import Line
from vpl.compiler.literals import Malformed
from vpl.diagnostics import Diagnostic, Span


class _Builder(Builder):
    def parse_inside(self, token: Token, span: Span) -> s.Expression:
        offset = span.start - layout.span_of(token).start
        text = token.value[offset : offset + span.end - span.start]
        line = Line(0, [Token(part.type, part.value, (part.start_pos or 0) + span.start) for part in _lex(text)])
        match _parse_line(line) if line.tokens else None:
            case (s.Discard(value=value),):
                return value
        raise Malformed(Diagnostic("syntax", span, "only a value can stand between these braces", "write `{value}`"))


@cache
def _lark() -> Lark:
    return Lark(grammar.text(), parser="lalr", lexer="basic", transformer=_Builder())


def _lex(text: str) -> Iterator[Token]:
    """With the parser's own lexer, since `Lark.lex` builds a new one each time."""
    tokens: Iterator[Token] = _lark().parse_interactive(text).lexer_thread.lex(None)
    return tokens


def parse(text: str) -> tuple[s.Module, list[Diagnostic]]:
    if len(text) > limits.SOURCE_CHARACTERS:
        message = f"the program is {limits.past('source_characters', 'characters')}"
        return s.Module((s.Broken(Span(0, 1)),), ()), [
            Diagnostic("limit", Span(0, 1), message, "split it into several")
        ]
    lines, comments = layout.split(text, _lex(text))
    blocks = _Blocks(lines)
    return s.Module(blocks.top(), tuple(comments)), blocks.diagnostics


def _parse_line(line: Line) -> tuple[s.Node | None, ...]:
    """A statement alone, or a header and the statement, if any, that follows its colon."""
    tokens = line.tokens
    if fault := mistakes.foreign(line) or line.fault:
        raise Malformed(fault)
    if tokens[0] == "param" and tokens[1:] and tokens[1].type == "NAME":
        tokens[0].type = "PARAM"
    parser = _lark().parse_interactive()
    try:
        for token in tokens:
            if token.type in ("STRAY", "COMMENT", "NEWLINE"):
                raise UnexpectedToken(token, set())
            parser.feed_token(token)
        parts: tuple[s.Node | None, ...] = parser.feed_eof(tokens[-1])
    except UnexpectedToken as error:
        refused = None if error.token.type == "$END" else error.token
        raise Malformed(mistakes.unexpected(line, refused, _accepted(tokens, refused))) from None
    if len(tokens) > limits.EXPRESSION_DEPTH // 2 and _is_too_deep([part for part in parts if part is not None]):
        message = f"this line nests {limits.past('expression_depth', 'levels')}"
        raise Malformed(Diagnostic("limit", line.span, message, "bind its parts to names"))
    return parts


def _accepted(tokens: list[Token], refused: Token | None) -> set[str]:
    """The kinds of token that could have stood in the place of the refused one."""
    parser = _lark().parse_interactive()
    for token in tokens:
        if token is refused:
            break
        parser.feed_token(token)
    # Only the states matter, and Lark's own `accepts` copies the nodes built so far, recursively.
    parser.parser_state.value_stack[:] = [None] * len(parser.parser_state.value_stack)
    return set(parser.accepts())


def _is_too_deep(nodes: list[s.Node]) -> bool:
    waiting = [(node, 0) for node in nodes]
    while waiting:
        node, depth = waiting.pop()
        if depth >= limits.EXPRESSION_DEPTH:
            return True
        # Each `for` of a comprehension lies inside the one before.
        depth += len(node.clauses) if isinstance(node, s.Comprehension) else 1
        waiting += ((child, depth) for child in s.children(node))
    return False


class _Blocks:
    """Nests lines by their indentation."""

    def __init__(self, lines: list[Line]) -> None:
        self._lines = lines[::-1]
        self.diagnostics: list[Diagnostic] = []

    def top(self) -> s.Block:
        return self._block(-1, 0)

    def _is_deeper(self, indent: int) -> bool:
        return bool(self._lines) and self._lines[-1].indent > indent

    def _block(self, outer: int, depth: int) -> s.Block:
        body: list[s.Statement] = []
        indents = {self._lines[-1].indent} if self._lines else set()
        while self._is_deeper(outer):
            line = self._lines.pop()
            if line.indent not in indents:
                indents.add(line.indent)
                hint = "line it up with the statement above, or with the `if` or `for` that it follows"
                self._report("indentation", line.span, "this line's indentation matches no block", hint)
                body.append(s.Broken(line.span))
            self._add(body, line, depth)
        return tuple(body)

    def _add(self, body: list[s.Statement], line: Line, depth: int) -> None:
        word = line.tokens[0].value
        follows_broken = bool(body) and isinstance(body[-1], s.Broken)
        try:
            first, *rest = _parse_line(line)
        except Malformed as error:
            if not (follows_broken and word in ("except", "finally")):
                self.diagnostics.append(error.diagnostic)
            body.append(s.Broken(line.span, _names_bound(line), self._under(line, depth)))
            return
        if not isinstance(first, s.Branch | s.For):
            assert isinstance(first, s.Statement)
            body.append(first)
            return
        inner = (rest[0],) if isinstance(rest[0], s.Statement) else self._under(line, depth)
        if not inner:
            self._report(
                "indentation", line.span, f"this `{word}` has no lines under it", "indent the lines that belong to it"
            )
        header = structs.replace(first, body=inner or (s.Broken(line.span),))
        if isinstance(header, s.For):
            body.append(header)
        elif word == "if":
            body.append(s.If(header.span, (header,)))
        elif body and isinstance(last := body[-1], s.If) and last.branches[-1].condition is not None:
            body[-1] = s.If(last.span, (*last.branches, header))
        else:
            if not follows_broken:
                self._report(
                    "syntax",
                    header.span,
                    f"this `{word}` follows no `if`",
                    "line it up with its `if`. What comes after a `for` needs no `else`",
                )
            body.append(s.Broken(line.span, (), inner))

    def _under(self, line: Line, depth: int) -> s.Block:
        if depth < limits.BLOCK_DEPTH or not self._is_deeper(line.indent):
            return self._block(line.indent, depth + 1)
        self._report(
            "limit",
            line.span,
            f"blocks nest {limits.past('block_depth', 'levels')}",
            "join conditions with `and`",
        )
        while self._is_deeper(line.indent):
            self._lines.pop()
        return (s.Broken(line.span),)

    def _report(self, code: str, span: Span, message: str, hint: str) -> None:
        self.diagnostics.append(Diagnostic(code, span, message, hint))


def _names_bound(line: Line) -> tuple[str, ...]:
    """The names that a broken line may have meant to bind. Later uses of them are not further mistakes."""
    binds_all = line.tokens[0] in ("def", "import", "from", "with", "except", "class")
    ends = (index for index, token in enumerate(line.tokens) if token.type in ("EQUAL", "UPDATE", "IN"))
    return tuple(token.value for token in line.tokens[: None if binds_all else next(ends, 0)] if token.type == "NAME")
