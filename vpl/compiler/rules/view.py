"""What a rule sees of a program, worked out once for all rules, and what it reports."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from vpl import specs, words
from vpl.compiler import core
from vpl.compiler import syntax as s
from vpl.diagnostics import Edit, Span

FINDERS = ("Region.find", "Region.the", "Region.exists", "Region.count")


class Finding(NamedTuple):
    span: Span
    message: str
    hint: str
    fix: tuple[Edit, ...] = ()


def unwrapped(node: core.Node) -> core.Node:
    while isinstance(node, core.Binding):
        node = node.value
    return node


def text_of(node: core.Node) -> str | None:
    node = unwrapped(node)
    return node.value if isinstance(node, core.Constant) and isinstance(node.value, str) else None


def applied(node: core.Node, *operations: str) -> core.Apply | None:
    node = unwrapped(node)
    return node if isinstance(node, core.Apply) and node.operation in operations else None


def uses_model(node: core.Node) -> bool:
    spec = specs.operations().get(node.operation) if isinstance(node, core.Apply) else None
    return bool(spec and (spec.role or spec.function))


class View:
    def __init__(self, program: core.Program, question: str = "") -> None:
        self.program, self.source = program, program.source
        self.question = words.split(question) if question else []
        self.nodes = list(core.walk(program.root))
        """Those that the answer needs, each after its parts."""
        self.applied = [node for node in self.nodes if isinstance(node, core.Apply)]

    def calls(self, *operations: str) -> Iterator[core.Apply]:
        return (node for node in self.applied if node.operation in operations)

    def text(self, span: Span) -> str:
        return self.source.text[span.start : span.end]

    @cached_property
    def statements(self) -> list[s.Statement]:
        return list(s.statements(self.program.tree.body))

    @cached_property
    def tests(self) -> list[core.Node]:
        return [test for node in self.nodes if isinstance(node, core.Choice) for test, _ in node.arms]

    @cached_property
    def sources(self) -> dict[core.Node, frozenset[core.Variable | str]]:
        """The inputs, by name, and the loop variables that each node's value depends on."""
        loops = {node.variable: node for node in self.nodes if isinstance(node, core.Loop)}
        found: dict[core.Node, frozenset[core.Variable | str]] = {}
        for node in self.nodes:
            if isinstance(node, core.Input):
                found[node] = frozenset([node.name])
            elif isinstance(node, core.Variable):
                found[node] = found.get(loops[node].items, frozenset()) | {node} if node in loops else frozenset([node])
            else:
                found[node] = frozenset().union(*(found[part] for part in node.parts()))
                if isinstance(node, core.Loop):
                    found[node] -= {node.variable}
        return found

    def same(self, a: core.Node, b: core.Node, depth: int = 8) -> bool:
        """Whether the two are plainly one value."""
        a, b = unwrapped(a), unwrapped(b)
        if a is b or type(a) is not type(b) or not depth:
            return a is b
        if isinstance(a, core.Apply) and isinstance(b, core.Apply):
            heads = {(node.operation, node.keywords, len(node.arguments)) for node in (a, b)}
            return len(heads) == 1 and all(
                self.same(x, y, depth - 1) for x, y in zip(a.arguments, b.arguments, strict=True)
            )
        if isinstance(a, core.Input) and isinstance(b, core.Input):
            return a.name == b.name
        return isinstance(a, core.Constant) and isinstance(b, core.Constant) and a.value == b.value
