"""Describes a plan: its answer type, its models and the model passes that each picture costs."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any, Literal

from vpl import specs
from vpl.compiler import core
from vpl.runtime.plan import Plan, argument
from vpl.runtime.roles import Models
from vpl.specs import Role

_WHOLE_PASSES: dict[Role, str] = {
    "detect": "detect all objects",
    "locate": "encode the picture for all names",
    "depth": "map the depth",
    "segment": "encode the picture for all outlines",
}


@dataclass(frozen=True)
class Call:
    role: Role | Literal["own"]
    work: str
    times: str
    """"1", or "1 for each p in people"."""
    lines: tuple[int, ...]


@dataclass(frozen=True)
class Explanation:
    answer_type: str
    together: bool
    params: dict[str, Any]
    models: dict[Role, str]
    calls: list[Call]

    def __str__(self) -> str:
        lines = [
            f"Answer: {self.answer_type}",
            "Runs:   " + ("once over all the pictures" if self.together else "once for each picture"),
        ]
        lines += [f"Param:  {name} = {value!r}" for name, value in self.params.items()]
        lines += [
            "Models:" if self.models else "Models: none",
            *(f"  {role:7} {name}" for role, name in self.models.items()),
        ]
        if self.calls:
            lines.append(f"Calls {'per run' if self.together else 'per picture'}, at most:")
        for call in self.calls:
            lines.append(f"  {call.role:7} {call.work}: {call.times} (line {', '.join(map(str, call.lines))})")
        return "\n".join(lines)


def explain(plan: Plan, models: Models) -> Explanation:
    program = plan.program
    found: dict[tuple[Role | Literal["own"], str, str, object], set[int]] = defaultdict(set)
    shapes = _Shapes(program)
    for node, roles in plan.roles.items():
        for role in sorted(roles, key=plan.needed.index):
            for work, times, identity in shapes.passes(node, role):
                found[role, work, times, identity].add(program.source.position(node.span.start)[0])
    for node in plan.own:
        found[("own", *shapes.single(node, "call"))].add(program.source.position(node.span.start)[0])
    calls = [Call(role, work, times, tuple(sorted(lines))) for (role, work, times, _), lines in found.items()]
    names = {role: models.name(role) for role in plan.needed}
    return Explanation(str(program.answer_type), program.together, dict(plan.params), names, calls)


class _Shapes:
    """Numbers nodes so that equal expressions, which share their model calls, have one number."""

    def __init__(self, program: core.Program) -> None:
        self._program = program
        self._numbers: dict[core.Node, int] = {}
        self._variables: dict[core.Node, frozenset[core.Variable]] = {}
        nodes = list(core.walk(program.root))
        self._loops = {node.variable: node for node in nodes if isinstance(node, core.Loop)}
        shapes: dict[object, int] = {}
        for node in nodes:
            self._numbers[node] = shapes.setdefault(self._shape(node, shapes), len(shapes))
            inner = frozenset[core.Variable]().union(*(self._variables[part] for part in node.parts()))
            if isinstance(node, core.Variable):
                inner = self._variables.get(self._loops[node].items, inner) | {node}
            self._variables[node] = inner - {node.variable} if isinstance(node, core.Loop) else inner

    def _shape(self, node: core.Node, shapes: dict[object, int]) -> object:
        match node:
            case core.Constant():
                return repr(node.value)
            case core.Input():
                return "input", node.name
            case core.Binding():
                return self._shape(node.value, shapes) if not isinstance(node.value, core.Binding) else node
            case core.Apply():
                return node.operation, node.keywords, tuple(self._numbers[part] for part in node.arguments)
        return node

    def single(self, node: core.Apply, verb: str) -> tuple[str, str, object]:
        return f"{verb} {self._program.source.quote(node.span)}", self._times(node), self._numbers[node]

    def passes(self, node: core.Apply, role: Role) -> list[tuple[str, str, object]]:
        quoted = self._program.source.quote(node.span)
        if role in _WHOLE_PASSES:
            return [(_WHOLE_PASSES[role], "1 for each picture used" if self._program.together else "1", None)]
        if role not in ("match", "answer"):
            return [self.single(node, "run")]
        subject = argument(node, "regions", 0)
        if specs.operations()[node.operation].role == "detect" or node.operation == "best":
            return [
                (f"look at the candidates of {quoted}", f"{self._times(node)} for each candidate", self._numbers[node])
            ]
        what = (
            subject.name
            if isinstance(subject, core.Input | core.Variable | core.Binding)
            else self._program.source.quote(subject.span)
        )
        encode = (f"encode {what}", self._times(subject), self._numbers[subject])
        if role == "match":
            return [encode]
        return [
            encode,
            (
                f"answer {quoted}",
                self._times(node, 2 if node.operation == "Region.caption" else 1),
                self._numbers[node],
            ),
        ]

    def _times(self, node: core.Node, count: int = 1) -> str:
        variables = sorted(self._variables[node], key=lambda variable: variable.span)
        return " ".join([str(count), *(f"for each {variable.name}" for variable in variables)])
