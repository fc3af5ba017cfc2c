"""The compiler's part of the Python API."""

import os
from pathlib import Path

from vpl.compiler.check import check
from vpl.compiler.core import Program
from vpl.compiler.signatures import parse_type
from vpl.diagnostics import CompileError, Source
from vpl.folders import read_text


def compile(text: str, *, name: str = "<program>", expect: str | None = None) -> Program:
    """Check a program, whose answer must have the type `expect` if that is given. Raises `CompileError`."""
    source = Source(text, name)
    checked = check(source, parse_type(expect) if expect else None)
    if isinstance(checked, list):
        raise CompileError(source, checked)
    return checked


def load(path: str | os.PathLike[str], *, expect: str | None = None) -> Program:
    """Check the program in a file."""
    return compile(read_text(Path(path)), name=os.fspath(path), expect=expect)
