"""The one way from source text to a checked program, for the CLI, the API and the repair loop alike."""

from vpl.compiler.core import Constant, Program
from vpl.compiler.parser import parse
from vpl.compiler.statements import Statements
from vpl.compiler.syntax import Discard
from vpl.diagnostics import Diagnostic, Source
from vpl.types import Type


def check(source: Source, expect: Type | None = None) -> Program | list[Diagnostic]:
    """The checked program, or all of its independent errors in source order."""
    tree, diagnostics = parse(source.text)
    checker = Statements(source, expect)
    root = checker.program(tree)
    if diagnostics := diagnostics + checker.diagnostics:
        return sorted(diagnostics, key=lambda found: found.span)
    return Program(source, tree, root, checker.params, "images" in checker.inputs, checker.bindings)


def literal(text: str) -> Constant | None:
    """The value that the text spells, if it is one literal of vpl."""
    tree, diagnostics = parse(text)
    checker = Statements(Source(text), None)
    match tree.body:
        case (Discard(value=written),) if isinstance(value := checker.infer(written), Constant):
            return None if diagnostics or checker.diagnostics else value
    return None
