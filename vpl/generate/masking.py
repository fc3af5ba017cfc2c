"""De-fine's abstract code: a program with what is particular to its question cut out of the syntax tree."""

from collections.abc import Iterator

from vpl.compiler import syntax as s
from vpl.compiler.fixes import apply_edits
from vpl.compiler.parser import parse
from vpl.diagnostics import Edit, Span
from vpl.generate.question import Question
from vpl.generate.shorthand import abbreviations

PAD = "<pad>"


def holes(tree: s.Module) -> Iterator[Span]:
    """The literals, the names that the program binds, and the conditions of its `if` statements."""
    nodes = list(s.walk(tree))
    bound = {node.name.text for node in nodes if isinstance(node, s.Bind | s.Param)}
    kept: set[int] = set()
    for node in nodes:
        match node:
            case s.Keyword(name=part) | s.Attribute(name=part) | s.Index(index=s.Literal() as part) | s.Field(key=part):
                kept.add(id(part))
            case s.Branch(condition=s.Expression() as condition):
                yield condition.span
            case s.Name() if node.text in bound and id(node) not in kept:
                yield node.span
            case s.Literal() if type(node.value) in (str, int, float) and id(node) not in kept:
                yield node.span


def as_example(program: str, question: Question, masked: bool) -> str:
    """The program as a prompt shows it, without its comments."""
    tree = parse(program)[0]
    edits = {edit.span: edit.text for edit in abbreviations(tree, question)}
    if masked:
        edits = dict.fromkeys(holes(tree), PAD) | edits
    edits |= {comment.span: "" for comment in tree.comments}
    text = apply_edits(program, (Edit(*edit) for edit in edits.items()))
    return "\n".join(line.rstrip() for line in text.split("\n") if line.strip())
