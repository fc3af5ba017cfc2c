"""Prints lowered statements one to a line, noting the line of the original that each comes from."""

import ast
from collections.abc import Iterator, Mapping

from vpl.importing.liveness import with_needs
from vpl.importing.trees import Block, Refusal, assigned, loads, negated


def _text(node: ast.expr, line: int) -> str:
    try:
        return ast.unparse(node).replace("\n", "\\n")
    except ValueError:
        raise Refusal(line, "this f-string nests too deeply to be written") from None


def lines(block: Block, after: set[str], indent: str = "") -> Iterator[tuple[str, int]]:
    for one, rest in with_needs(block, after):
        line = one.lineno
        match one:
            # A plain starting value that nothing reads is left out.
            case ast.Assign() if assigned(one) in rest or loads(one.value):
                yield f"{indent}{assigned(one)} = {_text(one.value, line)}", line
            case ast.Return(value=ast.expr() as value):
                yield f"{indent}return {_text(value, line)}", line
            case ast.Expr():
                yield f"{indent}{_text(one.value, line)}", line
            case ast.For():
                if inner := list(lines(one.body, set(), indent + "    ")):
                    yield from [(f"{indent}for {ast.unparse(one.target)} in {_text(one.iter, line)}:", line), *inner]
            case ast.If(test=ast.Constant(value=bool(holds))):
                yield from lines(one.body if holds else one.orelse, rest, indent)
            case ast.If():
                yield from _choice(one, rest, indent)
            case ast.Break() | ast.Continue():
                raise Refusal(one, "this is outside a loop", code="syntax")


def _choice(choice: ast.If, after: set[str], indent: str) -> Iterator[tuple[str, int]]:
    test, body = choice.test, list(lines(choice.body, after, indent + "    "))
    is_chain = (
        bool(body)
        and len(choice.orelse) == 1
        and isinstance(inner := choice.orelse[0], ast.If)
        and not isinstance(inner.test, ast.Constant)
    )
    orelse = list(lines(choice.orelse, after, indent + ("" if is_chain else "    ")))
    if not body:
        test, body, orelse = negated(test), orelse, []
    if body:
        yield from [(f"{indent}if {_text(test, choice.lineno)}:", choice.lineno), *body]
    if orelse and is_chain:
        yield from [(f"{indent}el{orelse[0][0].lstrip()}", orelse[0][1]), *orelse[1:]]
    elif orelse:
        yield from [(f"{indent}else:", choice.lineno), *orelse]


def with_comments(printed: list[tuple[str, int]], comments: Mapping[int, str]) -> list[tuple[str, int]]:
    """Each comment goes above the first statement that comes from its own line or a later one."""
    waiting, result = sorted(comments.items(), reverse=True), []
    for text, line in printed:
        while waiting and waiting[-1][0] <= line and not text.lstrip().startswith(("else", "elif")):
            result.append((text[: len(text) - len(text.lstrip())] + waiting.pop()[1], line))
        result.append((text, line))
    return result
