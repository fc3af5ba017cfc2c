"""A typed language and compiler for visual programs.

Names are imported on first use, so that checking a program loads no model code.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from vpl.compiler.api import compile, load
    from vpl.compiler.core import Program
    from vpl.compiler.extension import add_operations
    from vpl.compiler.fixes import fix
    from vpl.compiler.formatting import format_program, format_programs
    from vpl.diagnostics import CompileError, Diagnostic
    from vpl.errors import SetupError, VplError
    from vpl.generate.draft import Draft, WritingError
    from vpl.generate.method import Method
    from vpl.linting import import_program, lint
    from vpl.runtime.runner import Result
    from vpl.runtime.values import Edited, Region
    from vpl.session import Session
    from vpl.settings import Settings

__all__ = [
    "CompileError",
    "Diagnostic",
    "Draft",
    "Edited",
    "Method",
    "Program",
    "Region",
    "Result",
    "Session",
    "Settings",
    "SetupError",
    "VplError",
    "WritingError",
    "add_operations",
    "compile",
    "fix",
    "format_program",
    "format_programs",
    "import_program",
    "lint",
    "load",
]

# From the lightest to the heaviest: the first that has a name gives it.
_HOMES = (
    "errors",
    "diagnostics",
    "compiler.api",
    "compiler.fixes",
    "compiler.formatting",
    "linting",
    "settings",
    "generate.method",
    "generate.draft",
    "runtime.values",
    "session",
)

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for home in _HOMES if name in __all__ else ():
            if hasattr(module := import_module(f"vpl.{home}"), name):
                return getattr(module, name)
        raise AttributeError(f"module 'vpl' has no attribute {name!r}")
