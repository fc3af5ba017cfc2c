"""Formats programs. vpl is written as Python is, so Ruff does the layout, and vpl checks what comes back."""

import re
import subprocess
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from msgspec import structs

from vpl import limits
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
    [formatted] = format_sources([Source(text, name)])
    if isinstance(formatted, VplError):
        raise formatted
    return formatted


def format_programs(texts: Iterable[str]) -> list[str | VplError]:
    """For each, its text or why it has none."""
    return format_sources([Source(text) for text in texts])


def format_sources(sources: Sequence[Source]) -> list[str | VplError]:
    """Starting Ruff takes longer than the work, so it is started once."""
    parsed = [(source, *parse(source.text)) for source in sources]
    laid_out = iter(_ruff([_as_python(source, tree) for source, tree, faults in parsed if not faults]))
    return [
        CompileError(source, faults) if faults else _verified(source, tree, next(laid_out))
        for source, tree, faults in parsed
    ]


def _ruff(texts: list[str]) -> list[str | None]:
    """None stands for a text that Ruff refuses."""
    from ruff import find_ruff_bin

    options = ["--isolated", "--no-cache", f"--line-length={LINE_LENGTH}", "--target-version=py312"]
    command = [find_ruff_bin(), "format", *options]
    if len(texts) > 1:
        with tempfile.TemporaryDirectory() as folder:
            files = [Path(folder, f"{number}.py") for number in range(len(texts))]
            for file, text in zip(files, texts, strict=True):
                file.write_bytes(text.encode())
            # Git's ignore rules may cover the temporary folder.
            if not subprocess.run([*command, "--no-respect-gitignore"], cwd=folder, capture_output=True).returncode:
                return [file.read_bytes().decode() for file in files]
        return _ruff(texts[: len(texts) // 2]) + _ruff(texts[len(texts) // 2 :])
    runs = (subprocess.run([*command, "-"], input=text.encode(), capture_output=True) for text in texts)
    return [None if done.returncode else done.stdout.decode() for done in runs]


def _verified(source: Source, tree: s.Module, python: str | None) -> str | VplError:
    if python is None:
        return VplError(f"{source.name} cannot be formatted. Does it use a word of Python's as a name?")
    formatted = re.sub(rf"(?m)^( *){_PARAM}", r"\1param ", python)
    if formatted == source.text:
        return formatted
    if len(formatted) > limits.SOURCE_CHARACTERS:
        return VplError(f"formatted, {source.name} would be {limits.past('source_characters', 'characters')}")
    again, faults = parse(formatted)
    if faults or _meaning(again.body) != _meaning(tree.body) or len(again.comments) != len(tree.comments):
        return VplError(f"{source.name} cannot be formatted without a change of meaning")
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
