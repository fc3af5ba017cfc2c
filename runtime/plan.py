"""Works out, before any picture is read, which models a program needs and what may be reordered or overlapped."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from vpl import specs, types
from vpl.compiler import core
from vpl.diagnostics import Diagnostic
from vpl.runtime.names import BadName, resolve
from vpl.runtime.operations.helpers import TOTAL_OPERATORS
from vpl.runtime.roles import PLAYERS, Models
from vpl.specs import Role

_COSTS = {role: cost for cost, role in enumerate(PLAYERS, 1)}
# A text this short is within every model's limit, so a question made of it cannot fail.
_SAFE_TEXT = 150


@dataclass
class Plan:
    """With only its first two fields, it evaluates the program plainly, from left to right."""

    program: core.Program
    params: Mapping[str, Any]
    roles: dict[core.Apply, set[Role]] = field(default_factory=dict)
    """The models that each operation is known to need."""
    own: list[core.Apply] = field(default_factory=list)
    """The calls of users' own operations."""
    costs: dict[core.Node, int] = field(default_factory=dict)
    """For the nodes that need a model, the cost of the dearest."""
    orders: dict[core.Logic, list[list[core.Node]]] = field(default_factory=dict)
    """The operands of `and` and `or` in runs, each cheapest first. Only the last of a run as written can fail."""
    obstacles: list[Diagnostic] = field(default_factory=list)
    """Why these models cannot serve the program."""

    @property
    def needed(self) -> list[Role]:
        return [role for role in _COSTS if any(role in roles for roles in self.roles.values())]


def plan(program: core.Program, params: Mapping[str, Any], models: Models) -> Plan:
    return _Planner(Plan(program, params), models).finish()


def argument(node: core.Apply, name: str, position: int) -> core.Node:
    unnamed = len(node.arguments) - len(node.keywords)
    return node.arguments[unnamed + node.keywords.index(name) if name in node.keywords else position]


class _Planner:
    def __init__(self, result: Plan, models: Models) -> None:
        self._plan, self._models = result, models
        self._nodes = list(core.walk(result.program.root))
        self._sources = {node.variable: node.items for node in self._nodes if isinstance(node, core.Loop)}
        self._total: set[core.Node] = set()
        self._values: dict[core.Node, list[Any]] = {}

    def finish(self) -> Plan:
        costs = self._plan.costs
        for node in self._nodes:
            self._values[node] = self._known_values(node)
            roles = self._roles(node) if isinstance(node, core.Apply) else set()
            prices = [*(_COSTS[role] for role in roles), *(costs.get(part, 0) for part in node.parts())]
            if isinstance(node, core.Apply) and (spec := specs.operations().get(node.operation)) and spec.function:
                self._plan.own.append(node)
                prices.append(_COSTS["answer"])
            if any(prices):
                costs[node] = max(prices)
            if self._is_total(node) and self._total.issuperset(node.parts()):
                self._total.add(node)
            if isinstance(node, core.Logic) and node.type == types.BOOL:
                self._plan.orders[node] = [sorted(run, key=lambda part: costs.get(part, 0)) for run in self._runs(node)]
        return self._plan

    def _known_values(self, node: core.Node) -> list[Any]:
        """Every value that the node can take, if they can be read off the program. Otherwise none."""
        match node:
            case core.Constant():
                return [node.value]
            case core.Input() if node.name in self._plan.params:
                return [self._plan.params[node.name]]
            case core.Binding():
                return self._values[node.value]
            case core.Variable() if node in self._sources:
                return [item for items in self._values.get(self._sources[node], ()) for item in items]
        return []

    def _roles(self, node: core.Apply) -> set[Role]:
        spec = specs.operations().get(node.operation)
        if spec is None or spec.role is None:
            return set()
        roles = self._plan.roles[node] = self._finders(node) if spec.role == "detect" else {spec.role}
        roles |= {"detect"} if node.operation == "Region.who" else set()
        return roles

    def _finders(self, node: core.Apply) -> set[Role]:
        """For a name that is worked out during the run, only the detector is fetched ahead."""
        roles: set[Role] = set()
        for name in dict.fromkeys(self._values[argument(node, "name", 1)]):
            try:
                roles.update(*(meaning.roles for meaning in resolve(name, self._models.labels)))
            except BadName as error:
                self._plan.obstacles.append(Diagnostic("bad-name", node.span, str(error), error.hint))
        relations = (specs.operations().get(f"Region.{keyword}") for keyword in node.keywords)
        return (roles or {"detect"}) | {relation.role for relation in relations if relation and relation.role}

    def _is_total(self, node: core.Node) -> bool:
        """Whether the node gives a value whenever its parts do."""
        if not isinstance(node, core.Apply):
            return True
        if node.operation in (
            "Region.find",
            "Region.exists",
            "Region.count",
            "Region.ask",
            "Region.check",
            "Region.looks",
        ):
            texts = self._values[node.arguments[1]]
            return len(node.arguments) == 2 and bool(texts) and all(len(text) <= _SAFE_TEXT for text in texts)
        spec = specs.operations().get(node.operation)
        return spec.total if spec else node.operation in TOTAL_OPERATORS

    def _runs(self, node: core.Logic) -> list[list[core.Node]]:
        runs: list[list[core.Node]] = [[]]
        for operand in node.operands:
            runs[-1].append(operand)
            if operand not in self._total:
                runs.append([])
        return runs
