"""Formats programs. vpl is written as Python is, so Ruff does the layout, and vpl checks what comes back."""

import re
import subprocess
from typing import Any

from msgspec import structs

from vpl.compiler import syntax as s
from vpl.compiler.fixes import apply_edits
from vpl.compiler.parser import parse
from vpl.diagnostics import CompileError, Edit, Source, Span
from vpl.errors import VplError

LINE_LENGTH = 100
# As long as "param ", so that lines break where they would with it.
_PARAM = "\u1d56aram_"


def format_program(text: str, name: str = "<program>") -> str:
    """Raises `CompileError` for syntax errors. A program with other errors is formatted all the same."""
    from ruff import find_ruff_bin

    source = Source(text, name)
    tree, faults = parse(source.text)
    if faults:
        raise CompileError(source, faults)
    command = [
        find_ruff_bin(),
        "format",
        "--isolated",
        "--no-cache",
        f"--line-length={LINE_LENGTH}",
        "--target-version=py312",
        "-",
    ]
    done = subprocess.run(command, input=_as_python(source, tree).encode(), capture_output=True)
    formatted = re.sub(rf"(?m)^(\s*){_PARAM}", r"\1param ", done.stdout.decode())
    again, faults = parse(formatted)
    if (
        done.returncode
        or faults
        or _meaning(again.body) != _meaning(tree.body)
        or len(again.comments) != len(tree.comments)
    ):
        raise VplError(
            f"{name} cannot be formatted without a change of meaning. Does it use a word of Python's as a name?"
        )
    return formatted


def _as_python(source: Source, tree: s.Module) -> str:
    """With `param` joined to its name, and with tabs in indentation as the spaces that vpl takes them for."""
    statements = list(s.statements(tree.body))
    edits = [Edit(Span(one.span.start, one.name.span.start), _PARAM) for one in statements if isinstance(one, s.Param)]
    heads = [*statements, *(branch for one in statements if isinstance(one, s.If) for branch in one.branches)]
    margin = source.position(tree.body[0].span.start)[1] > 1 if tree.body else False
    first = len(source.text[: tree.body[0].span.start].rpartition("\n")[2].expandtabs(4)) if margin else 0
    for head in heads:
        start = source.text.rfind("\n", 0, head.span.start) + 1
        if (indent := source.text[start : head.span.start]).isspace():
            edits.append(Edit(Span(start, head.span.start), indent.expandtabs(4)[first:]))
    return apply_edits(source.text, edits)


def _meaning(node: Any) -> Any:
    """The tree without its spans, and with texts that stand side by side in an f-string joined."""
    if isinstance(node, s.Literal):
        return repr(node.value)
    if isinstance(node, s.Template):
        return "".join(str(part.value) if isinstance(part, s.Literal) else repr(_meaning(part)) for part in node.parts)
    if isinstance(node, s.Node):
        return type(node).__name__, _meaning(structs.astuple(node)[1:])
    return tuple(map(_meaning, node)) if isinstance(node, tuple) else node
