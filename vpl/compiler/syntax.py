"""The syntax tree: a program as it was written, with spans and comments."""

from collections.abc import Iterator

from msgspec import Struct, structs

from vpl.diagnostics import Span


class Node(Struct, frozen=True):
    span: Span


class Expression(Node, frozen=True):
    pass


class Name(Expression, frozen=True):
    text: str


class Literal(Expression, frozen=True):
    value: bool | int | float | str


class Placeholder(Expression, frozen=True):
    value: Expression
    conversion: str
    format: str


class Template(Expression, frozen=True):
    """An f-string."""

    parts: tuple[Expression, ...]


class List(Expression, frozen=True):
    items: tuple[Expression, ...]


class Tuple(Expression, frozen=True):
    items: tuple[Expression, ...]


class Field(Node, frozen=True):
    key: Expression
    value: Expression


class Record(Expression, frozen=True):
    fields: tuple[Field, ...]


class Clause(Node, frozen=True):
    target: Name
    items: Expression
    conditions: tuple[Expression, ...]


class Comprehension(Expression, frozen=True):
    item: Expression
    clauses: tuple[Clause, ...]
    lazy: bool
    """Written without square brackets, as in `any(... for ...)`."""


class Lambda(Expression, frozen=True):
    parameter: Name
    body: Expression


class Conditional(Expression, frozen=True):
    condition: Expression
    then: Expression
    otherwise: Expression


class Logical(Expression, frozen=True):
    operator: str
    operands: tuple[Expression, ...]


class Unary(Expression, frozen=True):
    operator: str
    operand: Expression


class Binary(Expression, frozen=True):
    operator: str
    left: Expression
    right: Expression


class Comparison(Expression, frozen=True):
    operators: tuple[str, ...]
    operands: tuple[Expression, ...]


class Attribute(Expression, frozen=True):
    owner: Expression
    name: Name


class Keyword(Node, frozen=True):
    name: Name
    value: Expression


class Call(Expression, frozen=True):
    callee: Expression
    arguments: tuple[Expression | Keyword, ...]


class Index(Expression, frozen=True):
    owner: Expression
    index: Expression


class Slice(Expression, frozen=True):
    owner: Expression
    bounds: tuple[Expression | None, Expression | None, Expression | None]


class Statement(Node, frozen=True):
    """A compound statement's span is that of its first line."""


Block = tuple[Statement, ...]


class Bind(Statement, frozen=True):
    name: Name
    value: Expression


class Param(Statement, frozen=True):
    name: Name
    value: Expression


class Return(Statement, frozen=True):
    value: Expression


class Discard(Statement, frozen=True):
    """An expression on a line by itself."""

    value: Expression


class Branch(Node, frozen=True):
    condition: Expression | None
    body: Block = ()


class If(Statement, frozen=True):
    branches: tuple[Branch, ...]


class For(Statement, frozen=True):
    target: Name
    items: Expression
    body: Block = ()


class Broken(Statement, frozen=True):
    """A line with a syntax error, the names that it may have meant to bind, and the lines under it."""

    names: tuple[str, ...] = ()
    body: Block = ()


class Comment(Node, frozen=True):
    text: str


class Module(Struct, frozen=True):
    body: Block
    comments: tuple[Comment, ...]


def blocks(statement: Statement) -> tuple[Block, ...]:
    if isinstance(statement, If):
        return tuple(branch.body for branch in statement.branches)
    return (statement.body,) if isinstance(statement, For | Broken) else ()


def statements(block: Block) -> Iterator[Statement]:
    """Those of the block and of all blocks inside it, in source order."""
    for statement in block:
        yield statement
        for inner in blocks(statement):
            yield from statements(inner)


def walk(root: Module | Node) -> Iterator[Node]:
    """Every node, each before its parts."""
    waiting: list[Node] = list(reversed(root.body)) if isinstance(root, Module) else [root]
    while waiting:
        yield (node := waiting.pop())
        waiting += reversed(list(children(node)))


def children(node: Node) -> Iterator[Node]:
    for value in structs.astuple(node)[1:]:
        yield from (part for part in (value if isinstance(value, tuple) else (value,)) if isinstance(part, Node))
