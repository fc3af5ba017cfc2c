"""What a rule sees of a program, worked out once for all rules, and what it reports."""

from collections.abc import Callable, Hashable, Iterable, Iterator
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


def needing(nodes: Iterable[core.Node], is_sought: Callable[[core.Node], bool]) -> set[core.Node]:
    """The nodes that are sought or need one that is. Each must come after its parts."""
    found: set[core.Node] = set()
    for node in nodes:
        if is_sought(node) or not found.isdisjoint(node.parts()):
            found.add(node)
    return found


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
    def loops(self) -> dict[core.Variable, core.Loop]:
        return {node.variable: node for node in self.nodes if isinstance(node, core.Loop)}

    @cached_property
    def sources(self) -> dict[core.Node, frozenset[core.Variable | str]]:
        """What each node's value depends on: "image", "images", "param" for any `param`, and loop variables."""
        loops = self.loops
        found: dict[core.Node, frozenset[core.Variable | str]] = {}
        for node in self.nodes:
            if isinstance(node, core.Input):
                found[node] = frozenset(["param" if node.name in self.program.params else node.name])
            elif isinstance(node, core.Variable):
                found[node] = found.get(loops[node].items, frozenset()) | {node} if node in loops else frozenset([node])
            else:
                found[node] = frozenset().union(*(found[part] for part in node.parts()))
                if isinstance(node, core.Loop):
                    found[node] -= {node.variable}
        return found

    @cached_property
    def values(self) -> dict[core.Node, core.Node]:
        """For each node, the first that plainly has the same value."""
        firsts: dict[Hashable, core.Node] = {}
        found: dict[core.Node, core.Node] = {}
        for node in self.nodes:
            key: Hashable = node
            if isinstance(node, core.Apply):
                key = node.operation, node.keywords, tuple(found[part] for part in node.arguments)
            elif isinstance(node, core.Input):
                key = "input", node.name
            elif isinstance(node, core.Constant):
                key = repr(node.value)
            found[node] = found[node.value] if isinstance(node, core.Binding) else firsts.setdefault(key, node)
        return found

    def same(self, a: core.Node, b: core.Node) -> bool:
        return self.values[a] is self.values[b]
