"""Turns loops that carry something from turn to turn into comprehensions.

The body is walked with its local names written out, which gives the updates of each carried name, and those have a
closed form. Operations have no effects, so a loop that also returns can be split into that search and then the updates.
"""

import ast
from dataclasses import dataclass, field

from vpl.importing import trees
from vpl.importing.closed_forms import ClosedForms
from vpl.importing.jumps import without_jumps
from vpl.importing.liveness import needs, step_back, with_needs
from vpl.importing.trees import (
    Block,
    Names,
    Refusal,
    assign,
    assigned,
    bound_in,
    build,
    clause,
    loads,
    name,
    substitute,
)
from vpl.importing.updates import Clauses, Known, Update, under


class Loops:
    def __init__(self, names: Names) -> None:
        self.names = names

    def block(self, body: Block, after: set[str], known: Known) -> Block:
        """`after` are read after the block. `known` has the bound names, each with the value that it was last given."""
        lowered: Block = []
        for one, rest in with_needs(body, after):
            if isinstance(one, ast.For) and not getattr(one, "is_plain", False):
                plain = without_jumps(one, self.names, rest)
                for part in plain:
                    part.is_plain = isinstance(part, ast.For) and part.target is one.target  # type: ignore[attr-defined]
                lowered += self.block(plain, rest, known)
                continue
            made: Block = [one]
            if isinstance(one, ast.For):
                with trees.placed_at(one):
                    made = self.loop(one, rest, known)
            elif isinstance(one, ast.If):
                branches = [self.block(branch, rest, dict(known)) for branch in (one.body, one.orelse)]
                made = [ast.If(one.test, branches[0], branches[1], lineno=one.lineno)]
            known |= {target: name(target) for target in bound_in(made)}
            if isinstance(one, ast.Assign):
                known[assigned(one) or ""] = one.value
            lowered += made
        return lowered

    def loop(self, loop: ast.For, after: set[str], known: Known) -> Block:
        assert isinstance(loop.target, ast.Name)
        variable, bound = loop.target.id, bound_in(loop.body)
        carried = (needs(loop.body) & bound) - {variable}
        kept = carried | (after & bound)
        made: Block = []
        if trees.may_return(loop):
            search = _search(loop.body, carried, loop)
            # In vpl, a name that is bound outside a loop cannot be bound inside it.
            search = _renamed(
                search,
                {
                    one: self.names.fresh(f"this_{one}")
                    for one in sorted(bound_in(search))
                    if one in known or one in kept
                },
            )
            inner = self.block(search, set(), known | {variable: name(variable)})
            made.append(ast.For(loop.target, loop.iter, inner, [], lineno=loop.lineno))
        turn = _Turn(self, kept, carried)
        turn.walk(loop.body, set(), {}, [clause(variable, loop.iter)])
        closed = ClosedForms(loop, carried, known, self.names).of(turn.updates)
        idle = bound - after
        wanted = [one for one in closed if assigned(one) not in idle]
        if variable not in bound and variable in after:
            made.append(
                assign(
                    variable,
                    build("_0[-1] if _0 else _1" if variable in known else "_0[-1]", loop.iter, variable),
                    loop,
                )
            )
        return made + wanted


@dataclass
class _Turn:
    """Gathers the updates that one turn of a loop makes to the names in `kept`."""

    loops: Loops
    kept: set[str]
    carried: set[str]
    updates: list[Update] = field(default_factory=list)

    def walk(self, block: Block, after: set[str], local: Known, clauses: Clauses) -> None:
        for one, rest in with_needs(block, after):
            if isinstance(one, ast.Assign) and (target := assigned(one)):
                value = substitute(one.value, local)
                self.updates += [Update(target, value, clauses)] if target in self.kept else []
                local |= {} if target in self.carried else {target: value}
            elif isinstance(one, ast.If):
                test, then, otherwise = substitute(one.test, local), dict(local), dict(local)
                self.walk(one.body, rest, then, under(clauses, test))
                self.walk(one.orelse, rest, otherwise, under(clauses, trees.negated(test)))
                for target in then.keys() | otherwise.keys():
                    a, b = then.get(target), otherwise.get(target)
                    local[target] = ast.IfExp(test, a, b) if a and b and a is not b else a or b or name(target)
            elif isinstance(one, ast.For):
                for part, later in with_needs(without_jumps(one, self.loops.names, rest), rest):
                    if isinstance(part, ast.For) and part.target is one.target:
                        self._inner(part, later, local, clauses)
                    else:
                        self.walk([part], later, local, clauses)

    def _inner(self, loop: ast.For, after: set[str], local: Known, clauses: Clauses) -> None:
        variable = ast.unparse(loop.target)
        if (needs(loop.body) | after) & (bound_in(loop.body) - self.carried):
            # It gathers something for this one turn of the outer loop, so it has a closed form of its own.
            known = {one: local.get(one, name(one)) for one in (*local, *self.carried)}
            closed = self.loops.loop(loop, self.kept | after, known)
            self.walk([one for one in closed if not isinstance(one, ast.For)], after, local, clauses)
            return
        if any(
            variable in loads(one) | {ast.unparse(getattr(one, "target", one))} for one in (*local.values(), *clauses)
        ):
            raise Refusal(loop, f"`{variable}` names two things here", "rename one of them")
        inner = {one: value for one, value in local.items() if one != variable}
        self.walk(loop.body, after, inner, [*clauses, clause(variable, substitute(loop.iter, local))])


def _search(block: Block, carried: set[str], loop: ast.For) -> Block:
    """The block with only what leads to a `return`."""
    kept: Block = []
    needed: set[str] = set()
    for one in reversed(block):
        if isinstance(one, ast.Expr) or trees.may_return(one) or not needed.isdisjoint(bound_in([one])):
            kept.append(_without(one, carried))
            step_back(needed, kept[-1])
    if carried & {*needed, *bound_in(kept)}:
        raise Refusal(loop, "this loop returns on what earlier turns have gathered", "work that out before the loop")
    return kept[::-1]


def _without(statement: ast.stmt, dropped: set[str]) -> ast.stmt:
    """The statement less the assignments to those names inside it."""
    if not isinstance(statement, ast.If | ast.For):
        return statement
    body, orelse = (
        [_without(one, dropped) for one in block if assigned(one) not in dropped]
        for block in (statement.body, statement.orelse)
    )
    if isinstance(statement, ast.If):
        return ast.If(statement.test, body, orelse, lineno=statement.lineno)
    return ast.For(statement.target, statement.iter, body, orelse, lineno=statement.lineno)


def _renamed(block: Block, names: dict[str, str]) -> Block:
    copied = [substitute(one, {old: name(new) for old, new in names.items()}) for one in block]
    for node in (node for one in copied for node in ast.walk(one)):
        if isinstance(node, ast.Assign) and (target := assigned(node)) in names:
            node.targets = [ast.Name(names[target], ast.Store())]
    return copied
