"""De-fine's abstract code: a program with what is particular to its question cut out of the syntax tree."""

from collections.abc import Iterator
from typing import NamedTuple

from vpl.compiler import syntax as s
from vpl.compiler.fixes import apply_edits
from vpl.compiler.parser import parse
from vpl.diagnostics import Edit, Span
from vpl.generate.question import Question
from vpl.generate.shorthand import abbreviations

PAD = "<pad>"
_KINDS = {str: "str", int: "int", float: "float"}


class Hole(NamedTuple):
    span: Span
    type: str
    """That of what it stood for: str, int, float, bool for a condition, or name."""


def holes(tree: s.Module) -> Iterator[Hole]:
    """The literals, the names that the program binds, and the conditions of its `if` statements."""
    nodes = list(s.walk(tree))
    bound = {node.name.text for node in nodes if isinstance(node, s.Bind | s.Param)}
    kept: set[int] = set()
    for node in nodes:
        match node:
            case s.Keyword(name=part) | s.Attribute(name=part) | s.Index(index=s.Literal() as part) | s.Field(key=part):
                kept.add(id(part))
            case s.Branch(condition=s.Expression() as condition):
                yield Hole(condition.span, "bool")
            case s.Name() if node.text in bound and id(node) not in kept:
                yield Hole(node.span, "name")
            case s.Literal() if type(node.value) in _KINDS and id(node) not in kept:
                yield Hole(node.span, _KINDS[type(node.value)])


def as_example(program: str, question: Question, masked: bool) -> str:
    """The program as a prompt shows it, without its comments."""
    tree = parse(program)[0]
    edits = {edit.span: edit.text for edit in abbreviations(tree, question)}
    if masked:
        edits = {hole.span: PAD for hole in holes(tree)} | edits
    edits |= {comment.span: "" for comment in tree.comments}
    text = apply_edits(program, (Edit(*edit) for edit in edits.items()))
    return "\n".join(line.rstrip() for line in text.split("\n") if line.strip())
