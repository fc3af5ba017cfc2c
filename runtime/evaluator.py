"""Evaluates a checked program on demand, inside a fiber of the scheduler.

Parts that all have to be evaluated, and that need models, run side by side so that their calls can share batches.
Their results are still taken from left to right, so the answer, or the failure, is that of plain evaluation.
"""

import json
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from vpl import specs
from vpl.compiler import core
from vpl.diagnostics import Span
from vpl.runtime.budget import Budget, require_size
from vpl.runtime.operations import IMPLEMENTATIONS, own
from vpl.runtime.operations.edit import develop
from vpl.runtime.plan import Plan
from vpl.runtime.roles import PLAYERS, Models
from vpl.runtime.scheduler import Task, gather, settle, spawn
from vpl.runtime.values import Failure, Picture, to_json
from vpl.specs import Role

_SKIP = object()
_FIBERS_AT_ONCE = 64
# These do not go through their arguments, and make nothing new.
_LOOKUPS = frozenset(("item", "field", "len", "bool"))


@dataclass(frozen=True)
class Step:
    """One entry of the trace: a model operation, or a name that was bound. The value is None if it failed."""

    span: Span
    name: str
    value: Any
    models: tuple[str, ...]
    seconds: float
    """From demand to value, the wait for other pictures' calls included."""
    arguments: tuple[Any, ...] = ()
    keywords: Mapping[str, Any] = field(default_factory=dict)


@dataclass
class _Frame:
    """One turn of a loop, or the whole run."""

    item: Any = None
    bindings: dict[core.Binding, Task[Any]] = field(default_factory=dict)


_Frames = dict[core.Variable | None, _Frame]


class Watched:
    """The models, noting which of them one operation turns to."""

    def __init__(self, models: Models) -> None:
        self._models = models
        self.used: set[Role] = set()

    def __getattr__(self, name: str) -> Any:
        self.used.update(role for role, player in PLAYERS.items() if player == name)
        return getattr(self._models, name)


class Evaluation:
    """One run of a plan. A search tries `lookahead` items at a time."""

    def __init__(self, plan: Plan, models: Models, pictures: Sequence[Picture], lookahead: int = 1) -> None:
        self._plan, self._models, self._lookahead = plan, models, lookahead
        regions = [picture.whole() for picture in pictures]
        self._inputs = {**plan.params, "images": regions, "image": regions[0]}
        self._budget = Budget()
        self.trace: list[Step] = []
        self.roles: set[Role] = set()

    def answer(self) -> Any:
        answer = self._value(self._plan.program.root, {None: _Frame()})
        try:
            json.dumps(to_json(answer), allow_nan=False)
        except ValueError:
            raise Failure("the answer holds a number that is not finite") from None
        if self._plan.program.gives_pictures:
            develop(answer)
        return answer

    def _value(self, node: core.Node, frames: _Frames) -> Any:
        try:
            self._budget.step()
            return _RULES[type(node)](self, node, frames)
        except Failure as failure:
            failure.span = failure.span or node.span
            raise

    def _input(self, node: core.Input, frames: _Frames) -> Any:
        return self._inputs[node.name]

    def _binding(self, node: core.Binding, frames: _Frames) -> Any:
        def evaluate() -> Any:
            started = time.perf_counter()
            value = self._value(node.value, frames)
            if node.name:
                self.trace.append(Step(node.span, node.name, value, (), time.perf_counter() - started))
            return value

        # In a fiber of its own, others can wait for it, and a long chain of bindings cannot overflow the stack.
        bindings = frames[node.loop].bindings
        if node not in bindings:
            bindings[node] = spawn(evaluate)
        return bindings[node].result()

    def _apply(self, node: core.Apply, frames: _Frames) -> Any:
        costs = self._plan.costs
        if node in costs and sum(argument in costs for argument in node.arguments) > 1:
            values = gather(partial(self._value, argument, frames) for argument in node.arguments)
        else:
            values = [self._value(argument, frames) for argument in node.arguments]
        unnamed = len(values) - len(node.keywords)
        arguments, keywords = values[:unnamed], dict(zip(node.keywords, values[unnamed:], strict=True))
        if node.operation in _LOOKUPS:
            return IMPLEMENTATIONS[node.operation](*arguments)
        for value in values:
            self._budget.handle(value)
        spec = specs.operations().get(node.operation)
        if spec and spec.role == "write":
            self._budget.llm_call((node.operation, *values))
        if spec and (spec.role or spec.function):
            return self._consult(node, arguments, keywords)
        try:
            result = IMPLEMENTATIONS[node.operation](*arguments, **keywords)
        except ZeroDivisionError:
            raise Failure("division by zero") from None
        except OverflowError:
            raise Failure("the number is too large") from None
        except ValueError as error:
            raise Failure(str(error)) from None
        self._budget.handle(result)
        return result

    def _consult(self, node: core.Apply, arguments: list[Any], keywords: dict[str, Any]) -> Any:
        self._budget.model_call()
        models, started, value = Watched(self._models), time.perf_counter(), None
        try:
            if node.operation in IMPLEMENTATIONS:
                value = IMPLEMENTATIONS[node.operation](models, *arguments, **keywords)
            else:
                value = own.implementation(node.operation)(*arguments, **keywords)
        finally:
            self.roles |= models.used
            name, names = node.operation.rpartition(".")[2], tuple(map(self._models.name, sorted(models.used)))
            self.trace.append(
                Step(node.span, name, value, names, time.perf_counter() - started, tuple(arguments), keywords)
            )
        self._budget.handle(value)
        return value

    def _logic(self, node: core.Logic, frames: _Frames) -> Any:
        value = None
        for run in self._plan.orders.get(node) or [[operand] for operand in node.operands]:
            held: Failure | None = None
            for operand in run:
                try:
                    value = self._value(operand, frames)
                except Failure as failure:
                    # It was written last in its run, so it counts only if none of the others settles the matter.
                    held = failure
                    continue
                if bool(value) == node.stop_at:
                    return value
            if held:
                raise held
        return value

    def _choice(self, node: core.Choice, frames: _Frames) -> Any:
        chosen = next((value for condition, value in node.arms if self._value(condition, frames)), node.otherwise)
        return self._value(chosen, frames)

    def _first(self, node: core.First, frames: _Frames) -> Any:
        for step in node.steps:
            if (value := self._value(step, frames)) is not _SKIP:
                return value
        return _SKIP

    def _search(self, node: core.Search, frames: _Frames) -> Any:
        return next(self._turns(node, frames, self._lookahead), _SKIP)

    def _each(self, node: core.Each, frames: _Frames) -> list[Any]:
        values, size = [], 0
        for value in self._turns(node, frames, _FIBERS_AT_ONCE):
            size += 1 + self._budget.handle(value)
            require_size(size)
            values.append(value)
        return values

    def _turns(self, node: core.Loop, frames: _Frames, at_once: int) -> Iterator[Any]:
        """The body's values, in order and without the skips. A failure in work done ahead counts only once reached."""
        items = self._value(node.items, frames)
        at_once = at_once if node.body in self._plan.costs else 1
        for start in range(0, len(items), at_once):
            turns: list[Callable[[], Any]] = [
                partial(self._value, node.body, frames | {node.variable: _Frame(item)})
                for item in items[start : start + at_once]
            ]
            values = (task.result() for task in settle(turns)) if len(turns) > 1 else [turns[0]()]
            yield from (value for value in values if value is not _SKIP)


_RULES: dict[type, Callable[[Evaluation, Any, _Frames], Any]] = {
    core.Constant: lambda _, node, frames: node.value,
    core.Variable: lambda _, node, frames: frames[node].item,
    core.Skip: lambda _, node, frames: _SKIP,
    core.Input: Evaluation._input,
    core.Binding: Evaluation._binding,
    core.Apply: Evaluation._apply,
    core.Logic: Evaluation._logic,
    core.Choice: Evaluation._choice,
    core.First: Evaluation._first,
    core.Search: Evaluation._search,
    core.Each: Evaluation._each,
}
