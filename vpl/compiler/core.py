"""The typed tree that the checker produces and the runtime executes.

Names are resolved and statements are gone: a program is one pure expression. A name refers straight to its `Binding`,
so what the answer does not need is simply not reachable from it. A block that may end without returning gives `Skip`.
"""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from vpl.compiler.syntax import Module
from vpl.diagnostics import Source, Span
from vpl.types import IMAGE, Type, leaves


class Node(Struct, eq=False):
    span: Span
    type: Type

    def parts(self) -> tuple["Node", ...]:
        return ()


class Constant(Node, eq=False):
    value: Any


class Input(Node, eq=False):
    """`image`, `images` or a `param`."""

    name: str


class Variable(Node, eq=False):
    """The current item of a loop, comprehension or lambda."""

    name: str
    shadows: bool = False


class Binding(Node, eq=False):
    """A value worked out at most once: once a turn of `loop`, or once a run if that is None."""

    name: str
    value: Node
    loop: Variable | None

    def parts(self) -> tuple[Node, ...]:
        return (self.value,)


class Apply(Node, eq=False):
    """An operation of the specs, or an operator. The last arguments are passed under the names in `keywords`."""

    operation: str
    arguments: tuple[Node, ...]
    keywords: tuple[str, ...] = ()

    def parts(self) -> tuple[Node, ...]:
        return self.arguments


class Logic(Node, eq=False):
    """Python's `or`, which stops at the first true operand, or `and`, which stops at the first false one."""

    stop_at: bool
    operands: tuple[Node, ...]

    def parts(self) -> tuple[Node, ...]:
        return self.operands


class Choice(Node, eq=False):
    """The value of the first arm whose condition holds."""

    arms: tuple[tuple[Node, Node], ...]
    otherwise: Node

    def parts(self) -> tuple[Node, ...]:
        return (*(part for arm in self.arms for part in arm), self.otherwise)


class Skip(Node, eq=False):
    pass


class First(Node, eq=False):
    """The first step that does not skip."""

    steps: tuple[Node, ...]

    def parts(self) -> tuple[Node, ...]:
        return self.steps


class Loop(Node, eq=False):
    variable: Variable
    items: Node
    body: Node

    def parts(self) -> tuple[Node, ...]:
        return self.items, self.body


class Search(Loop, eq=False):
    """The body's value for the first item at which it does not skip."""


class Each(Loop, eq=False):
    """The body's values for all the items at which it does not skip."""


class Program(Struct):
    """A program that has passed the checker."""

    source: Source
    tree: Module
    root: Node
    params: dict[str, Constant]
    together: bool
    """Whether it uses `images`, and so runs once over all the pictures."""
    bindings: list[Binding]
    """Every `name = value`, needed or not."""

    @property
    def answer_type(self) -> Type:
        return self.root.type

    @property
    def gives_pictures(self) -> bool:
        return IMAGE in leaves(self.answer_type)


def walk(root: Node, seen: set[Node] | None = None) -> Iterator[Node]:
    """Each node that the root needs and `seen` lacks, once, after its parts.

    It does not recurse, as chains of bindings can be long.
    """
    seen = set() if seen is None else seen
    stack = [] if root in seen else [(root, iter(root.parts()))]
    seen.add(root)
    while stack:
        node, parts = stack[-1]
        part = next((part for part in parts if part not in seen), None)
        if part is None:
            stack.pop()
            yield node
        else:
            seen.add(part)
            stack.append((part, iter(part.parts())))
