"""Checks statements, and folds each block into one expression.

After an `if`, a name that the branches bind differently becomes a choice between their values. Like any binding it is
lazy, so a condition is evaluated only if the answer depends on it.
"""

from collections.abc import Sequence
from typing import NamedTuple

from vpl import types
from vpl.compiler import core
from vpl.compiler import syntax as s
from vpl.compiler.context import Scope, Unusable, faulty, is_faulty, is_usable
from vpl.compiler.expressions import INPUTS, Expressions
from vpl.diagnostics import Edit, Source, Span
from vpl.types import BOOL, INT, NOTHING, ListOf, Type, describe

Meanings = dict[int, core.Node | Unusable | None]
# Past this many branches, a name is chosen by the number of the branch taken, and lists only those that bind it.
# Otherwise the program would grow with its names times its branches.
_LONG_CHAIN = 32


class Outcome(NamedTuple):
    value: core.Node | None = None
    """What the statements return, if they ever do."""
    returns: bool = False
    """Whether they return on every path."""


class Statements(Expressions):
    def __init__(self, source: Source, expected: Type | None) -> None:
        super().__init__(source)
        self.params: dict[str, core.Constant] = {}
        self.bindings: list[core.Binding] = []
        self._last: s.Statement | None = None
        self.answer: Type = NOTHING
        self._expected = expected
        self._around_loop: tuple[str, Scope] | None = None
        """The variable of the innermost `for`, and the names outside it."""
        self._answer_in_doubt = False

    def program(self, tree: s.Module) -> core.Node:
        self._last = tree.body[-1] if tree.body else None
        value, returns = self._block(tree.body, top=True)
        if not returns and not self._answer_in_doubt:
            span = tree.body[-1].span if tree.body else Span(0, 0)
            message = "the program can end without an answer" if value else "the program gives no answer"
            self.fail("missing-return", span, message, "end it with `return ...`, outside any `if` or `for`")
        if len(self.inputs) == len(INPUTS):
            hint = "use `image` to run once for each picture, or `images[0]`, `images[1]` to run once over all of them"
            self.fail("mixed-inputs", max(self.inputs.values()), "a program uses `image` or `images`, not both", hint)
        return core.First(value.span, self.answer, (value,)) if value else faulty(Span(0, 0))

    def _block(self, body: s.Block, top: bool = False) -> Outcome:
        steps, returns = [], False
        for statement in body:
            outcome = self._statement(statement, top)
            if outcome.value and not returns:
                steps.append(outcome.value)
            returns |= outcome.returns
        if len(steps) > 1:
            return Outcome(core.First(steps[0].span, self.answer, tuple(steps)), returns)
        return Outcome(steps[0] if steps else None, returns)

    def _apart(self, body: s.Block) -> tuple[Outcome, Scope]:
        """Checks the block in a scope of its own."""
        outer = self.scope
        self.scope = inner = outer.new_child()
        outcome = self._block(body)
        self.scope = outer
        return outcome, inner

    def _statement(self, statement: s.Statement, top: bool) -> Outcome:
        match statement:
            case s.Return():
                return Outcome(self._return(statement.value), True)
            case s.If():
                return self._if(statement)
            case s.For():
                return self._for(statement)
            case s.Bind():
                self._bind(statement)
            case s.Param():
                self._param(statement, top)
            case s.Discard():
                self._discard(statement)
            case s.Broken():
                self._broken(statement)
        return Outcome()

    def _return(self, written: s.Expression) -> core.Node:
        value = self.infer(written)
        if is_faulty(value):
            return value
        if self._expected and not types.fits(value.type, self._expected):
            needs, hint = f"the answer must be {describe(self._expected)}", f"return {describe(self._expected)}"
            return self.mismatch(value, written.span, needs, self._expected, hint, code="answer-type")
        joined = types.join(self.answer, value.type)
        if joined is None:
            message = f"this returns {describe(value.type)}, but an earlier `return` gives {describe(self.answer)}"
            hint = "give one type on every path. A missing object needs no case: `the` ends the run as `not_found`"
            return self.fail("answer-type", written.span, message, hint)
        self.answer = joined
        return value

    def _bind(self, statement: s.Bind) -> None:
        name, value = statement.name.text, self.infer(statement.value)
        if self._is_outside_loop(name):
            message = f"`{name}` is bound outside this `for`, and nothing carries from one turn to the next"
            hint = "use `len([item for item in items if ...])`, `sum(...)` or `max(items, key=...)`, or `return` here"
            value = self.fail("rebinding-in-loop", statement.name.span, message, hint)
        self.bindings.append(self.bind(name, value, statement.span))
        self.scope[name] = self.bindings[-1]

    def _is_outside_loop(self, name: str) -> bool:
        if self._around_loop is None:
            return False
        variable, outside = self._around_loop
        return name != variable and (name in INPUTS or is_usable(outside.get(name)))

    def _param(self, statement: s.Param, top: bool) -> None:
        name, value = statement.name, self.infer(statement.value)
        self.scope[name.text] = faulty(name.span)
        if not top:
            self.fail(
                "bad-param",
                statement.span,
                "a `param` cannot be inside `if` or `for`",
                "move it to the top of the program",
            )
        elif name.text in self.params or name.text in INPUTS:
            self.fail(
                "bad-param", name.span, f"`{name.text}` is already an input of the program", "choose another name"
            )
        elif is_faulty(value):
            pass
        elif not isinstance(value, core.Constant) or value.type == ListOf(NOTHING):
            hint = "give a number, a text, True or False, or a list of at least one of these"
            self.fail("bad-param", statement.value.span, "a `param` needs a literal, which shows its type", hint)
        else:
            self.params[name.text] = value
            self.scope[name.text] = core.Input(name.span, value.type, name.text)

    def _discard(self, statement: s.Discard) -> None:
        self._answer_in_doubt = True
        written = statement.value
        if not is_faulty(self.infer(written)):
            hint = "write `return` before it, bind it with `name = ...`, or start a comment with `#`"
            start = Span(statement.span.start, statement.span.start)
            fix = (Edit(start, "return "),) if statement is self._last else ()
            self.fail(
                "unused-value", statement.span, "this value is never used, and operations have no effects", hint, fix
            )
        match written:
            case s.Call(callee=s.Attribute(owner=s.Name(text=name))) if name in self.scope:
                # Meant to change the list, so what is known of it no longer holds.
                self.scope[name] = faulty(statement.span)

    def _broken(self, statement: s.Broken) -> None:
        self._answer_in_doubt = True
        self.scope |= {name: faulty(statement.span) for name in statement.names}
        answer = self.answer
        inside = self._apart(statement.body)[1]
        self.scope |= {name: faulty(statement.span) for name in inside.maps[0]}
        self.answer = answer

    def _for(self, statement: s.For) -> Outcome:
        items, item_type = self.iterable(statement.items)
        around, self._around_loop = self._around_loop, (statement.target.text, self.scope)
        with self.looping(statement.target, item_type) as variable:
            body = self._block(statement.body).value
            inside = self.scope
        self._around_loop = around
        for name, meaning in inside.maps[0].items():
            if isinstance(meaning, core.Node) and is_faulty(meaning):
                self.scope[name] = faulty(statement.span)
            else:
                hint = "`return` inside the loop, or pick an item with a comprehension, `min` or `max`"
                self.scope[name] = Unusable(
                    "loop-name", f"`{name}` is bound inside a `for`, and has no value after it", hint
                )
        return Outcome(body and core.Search(statement.span, body.type, variable, items, body))

    def _if(self, statement: s.If) -> Outcome:
        span = statement.span
        branches = (
            statement.branches
            if statement.branches[-1].condition is None
            else (*statement.branches, s.Branch(span, None))
        )
        tests = [
            self.bind("", self.condition(branch.condition), span) for branch in branches if branch.condition is not None
        ]
        outcomes, insides = zip(*(self._apart(branch.body) for branch in branches), strict=True)
        scopes = {position: inside for position, inside in enumerate(insides) if not outcomes[position].returns}
        self._join(scopes, tests, span)
        if not any(outcome.value for outcome in outcomes):
            return Outcome()
        *values, otherwise = (outcome.value or core.Skip(span, NOTHING) for outcome in outcomes)
        return Outcome(core.Choice(span, self.answer, tuple(zip(tests, values, strict=True)), otherwise), not scopes)

    def _join(self, scopes: dict[int, Scope], tests: Sequence[core.Node], span: Span) -> None:
        """Gives the names their meanings after an `if`, from the scopes of the branches that go on."""
        changed: dict[str, Meanings] = {}
        for position, scope in scopes.items():
            for name, meaning in scope.maps[0].items():
                changed.setdefault(name, {})[position] = meaning
        if is_long := len(scopes) > _LONG_CHAIN:
            *numbers, last = (core.Constant(span, INT, position) for position in range(len(tests) + 1))
            taken = self.bind("", core.Choice(span, INT, tuple(zip(tests, numbers, strict=True)), last), span)
            tests = [core.Apply(span, BOOL, "==", (taken, number)) for number in (*numbers, last)]
        for name, meanings in changed.items():
            if not is_long:
                meanings = {position: scope.get(name) for position, scope in scopes.items()}
            elif len(meanings) < len(scopes):
                meanings[len(tests)] = self.scope.get(name)
            self.scope[name] = self._merge(name, meanings, tests, span)

    def _merge(self, name: str, meanings: Meanings, tests: Sequence[core.Node], span: Span) -> core.Node | Unusable:
        """What a name means after an `if`, given its meaning in each branch that goes on."""
        if name in INPUTS and None in meanings.values():
            self.inputs.setdefault(name, span)
            meanings = {
                position: meaning or core.Input(span, INPUTS[name], name) for position, meaning in meanings.items()
            }
        values = {position: meaning for position, meaning in meanings.items() if isinstance(meaning, core.Node)}
        if is_faulty(*values.values()):
            return faulty(span)
        where = f"the `if` on line {self.source.position(span.start)[0]}"
        if len(values) < len(meanings):
            hint = "bind it before the `if`, or in every branch, `else` included"
            return Unusable("maybe-unbound", f"`{name}` has no value on some paths through {where}", hint)
        kind: Type = NOTHING
        for value in values.values():
            joined = types.join(kind, value.type)
            if joined is None:
                message = (
                    f"`{name}` is {describe(kind)} on one path through {where}, and {describe(value.type)} on another"
                )
                return Unusable("branch-types", message, "give it one type in every branch")
            kind = joined
        *earlier, (_, last) = values.items()
        if not earlier:
            return last
        return self.bind(
            name, core.Choice(span, kind, tuple((tests[position], value) for position, value in earlier), last), span
        )
