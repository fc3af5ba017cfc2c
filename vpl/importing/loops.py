"""Turns loops that carry something from turn to turn into comprehensions.

The body is walked with its local names written out, which gives for each carried name its updates: a value, and the
loops and conditions under which it is made. A sum, a list, a flag, a last match and a running best each have a closed
form. Operations have no effects, so a loop that also returns can be split into that search and then the updates.
"""

import ast
from dataclasses import dataclass

from vpl.importing import trees
from vpl.importing.jumps import without_jumps
from vpl.importing.trees import (
    Block,
    Names,
    Refusal,
    assign,
    assigned,
    build,
    clause,
    is_constant,
    loads,
    name,
    same,
    substitute,
)

_ORDERS: dict[type, tuple[str, bool]] = {
    ast.Lt: ("min", True),
    ast.LtE: ("min", False),
    ast.Gt: ("max", True),
    ast.GtE: ("max", False),
}
_MIRRORED: dict[type, type[ast.cmpop]] = {ast.Lt: ast.Gt, ast.Gt: ast.Lt, ast.LtE: ast.GtE, ast.GtE: ast.LtE}

Clauses = list[ast.comprehension]
Known = dict[str, ast.expr]


@dataclass
class _Update:
    name: str
    value: ast.expr
    clauses: Clauses


def _bound(block: Block) -> list[str]:
    found = (assigned(node) for one in block for node in ast.walk(one) if isinstance(node, ast.stmt))
    return list(dict.fromkeys(filter(None, found)))


def _under(clauses: Clauses, test: ast.expr) -> Clauses:
    last = clauses[-1]
    tests = test.values if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And) else [test]
    return [*clauses[:-1], ast.comprehension(last.target, last.iter, [*last.ifs, *tests], 0)]


def _joined(clauses: Clauses) -> Clauses:
    return [
        ast.comprehension(one.target, one.iter, [trees.conjunction(one.ifs)] if one.ifs else [], 0) for one in clauses
    ]


def _listing(value: ast.expr, clauses: Clauses) -> ast.expr:
    [only, *more] = clauses
    if not more and not only.ifs and ast.unparse(value) == ast.unparse(only.target):
        return only.iter
    return ast.ListComp(value, _joined(clauses))


class Loops:
    def __init__(self, names: Names) -> None:
        self._names = names

    def block(self, body: Block, after: Block, known: Known) -> Block:
        """`after` may run after the block. `known` has the bound names, each with the value that it was last given."""
        lowered: Block = []
        for at, one in enumerate(body):
            rest = [*body[at + 1 :], *after]
            if isinstance(one, ast.For) and not getattr(one, "is_plain", False):
                plain = without_jumps(one, self._names, rest)
                for part in plain:
                    part.is_plain = isinstance(part, ast.For) and part.target is one.target  # type: ignore[attr-defined]
                lowered += self.block(plain, rest, known)
                continue
            made: Block = [one]
            if isinstance(one, ast.For):
                made = self._loop(one, rest, known)
            elif isinstance(one, ast.If):
                branches = [self.block(branch, rest, dict(known)) for branch in (one.body, one.orelse)]
                made = [ast.If(one.test, branches[0], branches[1], lineno=one.lineno)]
            known |= {target: name(target) for target in _bound(made)}
            if isinstance(one, ast.Assign):
                known[assigned(one) or ""] = one.value
            lowered += made
        return lowered

    def _loop(self, loop: ast.For, after: Block, known: Known) -> Block:
        assert isinstance(loop.target, ast.Name)
        variable, bound = loop.target.id, _bound(loop.body)
        carried = {one for one in bound if one != variable and trees.reads_first(loop.body, one)}
        kept = [one for one in bound if one in carried or trees.reads_first(after, one)]
        made: Block = []
        if any(isinstance(node, ast.Return) for node in ast.walk(loop)):
            search = self._search(loop.body, carried, loop)
            # In vpl, a name that is bound outside a loop cannot be bound inside it.
            search = _renamed(
                search, {one: self._names.fresh(f"this_{one}") for one in _bound(search) if one in known or one in kept}
            )
            inner = self.block(search, [], known | {variable: name(variable)})
            made.append(ast.For(loop.target, loop.iter, inner, [], lineno=loop.lineno))
        updates: list[_Update] = []
        self._collect(loop.body, {}, [clause(variable, loop.iter)], set(kept), carried, updates)
        closed = self._closed(updates, carried, known, loop)
        wanted = [one for one in closed if assigned(one) not in bound or trees.reads_first(after, assigned(one) or "")]
        if variable not in bound and trees.reads_first(after, variable):
            made.append(
                assign(
                    variable,
                    build("_0[-1] if _0 else _1" if variable in known else "_0[-1]", loop.iter, variable),
                    loop,
                )
            )
        return made + wanted

    def _search(self, block: Block, carried: set[str], loop: ast.For) -> Block:
        """The block with only what leads to a `return`."""
        kept: Block = []
        for one in reversed(block):
            if isinstance(one, ast.If | ast.For) and any(isinstance(node, ast.Return) for node in ast.walk(one)):
                needed = True
            else:
                needed = isinstance(one, ast.Return | ast.Expr) or any(
                    trees.reads_first(kept, target) for target in _bound([one])
                )
            if needed:
                kept.insert(0, _without(one, carried))
        if any(trees.reads_first(kept, one) for one in carried) or carried & set(_bound(kept)):
            raise Refusal(
                loop, "this loop returns on what earlier turns have gathered", "work that out before the loop"
            )
        return kept

    def _collect(
        self, block: Block, local: Known, clauses: Clauses, kept: set[str], carried: set[str], updates: list[_Update]
    ) -> None:
        for at, one in enumerate(block):
            if isinstance(one, ast.Assign) and (target := assigned(one)):
                value = substitute(one.value, local)
                updates += [_Update(target, value, clauses)] if target in kept else []
                local |= {} if target in carried else {target: value}
            elif isinstance(one, ast.If):
                test, then, otherwise = substitute(one.test, local), dict(local), dict(local)
                self._collect(one.body, then, _under(clauses, test), kept, carried, updates)
                self._collect(one.orelse, otherwise, _under(clauses, trees.negated(test)), kept, carried, updates)
                for target in then.keys() | otherwise.keys():
                    a, b = then.get(target), otherwise.get(target)
                    local[target] = ast.IfExp(test, a, b) if a and b and a is not b else a or b or name(target)
            elif isinstance(one, ast.For):
                self._collect_inner(one, block[at + 1 :], local, clauses, kept, carried, updates)

    def _collect_inner(
        self,
        loop: ast.For,
        after: Block,
        local: Known,
        clauses: Clauses,
        kept: set[str],
        carried: set[str],
        updates: list[_Update],
    ) -> None:
        parts = without_jumps(loop, self._names, after)
        for at, part in enumerate(parts):
            if not (isinstance(part, ast.For) and part.target is loop.target):
                self._collect([part], local, clauses, kept, carried, updates)
                continue
            assert isinstance(part.target, ast.Name)
            rest = [*parts[at + 1 :], *after]
            own = [
                one
                for one in _bound(part.body)
                if one not in carried and (trees.reads_first(part.body, one) or trees.reads_first(rest, one))
            ]
            if own:
                # It gathers something for this one turn of the outer loop, so it has a closed form of its own.
                readers: Block = [ast.Expr(name(one)) for one in kept]
                closed = self._loop(
                    part, [*readers, *rest], {one: local.get(one, name(one)) for one in (*local, *carried)}
                )
                self._collect(
                    [one for one in closed if not isinstance(one, ast.For)], local, clauses, kept, carried, updates
                )
            else:
                if any(
                    part.target.id in loads(one) | {ast.unparse(getattr(one, "target", one))}
                    for one in (*local.values(), *clauses)
                ):
                    raise Refusal(part, f"`{part.target.id}` names two things here", "rename one of them")
                inner = {one: value for one, value in local.items() if one != part.target.id}
                self._collect(
                    part.body,
                    inner,
                    [*clauses, clause(part.target.id, substitute(part.iter, local))],
                    kept,
                    carried,
                    updates,
                )

    def _closed(self, updates: list[_Update], carried: set[str], known: Known, loop: ast.For) -> Block:
        contested = [
            one
            for one in updates
            if any(not loads(test).isdisjoint(carried) for part in one.clauses for test in (*part.ifs, part.iter))
        ]
        if len(contested) == 1 and (gathered := self._gathered_once(contested[0], carried)):
            return [
                assign(contested[0].name, gathered, loop),
                *self._closed([one for one in updates if one not in contested], carried, known, loop),
            ]
        made = self._running_best(contested, carried, known, loop) if contested else []
        for target in dict.fromkeys(one.name for one in updates if one not in contested):
            own = [one for one in updates if one.name == target]
            if any(one in contested for one in own):
                raise Refusal(loop, f"`{target}` is changed in two ways in this loop")
            made.append(assign(target, self._folded(target, own, carried, known, loop), loop))
        return made

    def _gathered_once(self, update: _Update, carried: set[str]) -> ast.expr | None:
        """The closed form of `if item not in seen: seen.append(item)`."""
        (kind, term), (*outer, last) = _step(update.name, update.value), update.clauses
        if kind != "+" or not isinstance(term, ast.List) or len(term.elts) != 1:
            return None
        tests = [test for test in last.ifs if not same(test, build("_0 not in _1", term.elts[0], update.name))]
        values = _listing(term.elts[0], [*outer, ast.comprehension(last.target, last.iter, tests, 0)])
        if not loads(values).isdisjoint(carried):
            return None
        item = self._names.fresh("item")
        new = ast.ListComp(
            name(item), [clause(item, trees.distinct(values, self._names), [build("_0 not in _1", item, update.name)])]
        )
        return build("_0 + _1", update.name, new)

    def _folded(self, target: str, updates: list[_Update], carried: set[str], known: Known, loop: ast.For) -> ast.expr:
        start = known.get(target)
        if target not in carried:
            if all(loads(one.value).isdisjoint(carried) for one in updates):
                return self._last(target, updates, start, loop)
        else:
            steps = [_step(target, one.value) for one in updates]
            kinds = {kind for kind, _ in steps}
            if len(kinds) == 1 and "" not in kinds and all(loads(term).isdisjoint(carried) for _, term in steps):
                terms = [_Update(target, term, one.clauses) for one, (_, term) in zip(updates, steps, strict=True)]
                return self._accumulated(target, kinds.pop(), terms, start, loop)
        raise Refusal(loop, f"`{target}` depends on its own earlier values in a way that has no closed form")

    def _values(self, updates: list[_Update], loop: ast.For, flatten: bool = False) -> ast.expr:
        """The values in the order in which they are made. With `flatten`, each is a list of them."""
        first, item = updates[0], self._names.fresh("item") if flatten or updates[1:] else ""
        if not updates[1:]:
            if flatten and isinstance(first.value, ast.List) and len(first.value.elts) == 1:
                return _listing(first.value.elts[0], first.clauses)
            return (
                _listing(name(item), [*first.clauses, clause(item, first.value)])
                if flatten
                else _listing(first.value, first.clauses)
            )
        pieces = []
        for one in updates:
            outer, *inner = one.clauses
            listed = one.value if flatten else ast.List([one.value], ast.Load())
            listed = _listing(name(item), [*inner, clause(item, listed)]) if inner else listed
            pieces.append(build("_0 if _1 else []", listed, trees.conjunction(outer.ifs)) if outer.ifs else listed)
        whole = pieces[0]
        for piece in pieces[1:]:
            whole = ast.BinOp(whole, ast.Add(), piece)
        return ast.ListComp(name(item), [ast.comprehension(loop.target, loop.iter, [], 0), clause(item, whole)])

    def _last(self, target: str, updates: list[_Update], start: ast.expr | None, loop: ast.For) -> ast.expr:
        first = updates[0]
        if start and not updates[1:] and isinstance(first.value, ast.Constant):
            *outer, last = first.clauses
            happens = build(
                "any(_0)",
                ast.GeneratorExp(
                    trees.conjunction(last.ifs), _joined([*outer, ast.comprehension(last.target, last.iter, [], 0)])
                ),
            )
            if isinstance(first.value.value, bool) and is_constant(start, not first.value.value):
                return happens if first.value.value else trees.negated(happens)
            return build("_0 if _1 else _2", first.value, happens, target)
        values = self._values(updates, loop)
        return build("_0[-1] if _0 else _1", values, target) if start else build("_0[-1]", values)

    def _accumulated(
        self, target: str, kind: str, terms: list[_Update], start: ast.expr | None, loop: ast.For
    ) -> ast.expr:
        if kind in ("min", "max"):
            return build(f"{kind}([_0] + _1)", target, self._values(terms, loop))
        if kind in ("or", "and"):
            return build(f"_0 {kind} {'any' if kind == 'or' else 'all'}(_1)", target, self._values(terms, loop))
        shapes = (start, *(term.value for term in terms))
        if any(isinstance(shape, ast.List | ast.ListComp) for shape in shapes):
            total, is_empty = self._values(terms, loop, flatten=True), isinstance(start, ast.List) and not start.elts
        elif any(
            isinstance(shape, ast.JoinedStr) or isinstance(getattr(shape, "value", None), str) for shape in shapes
        ):
            total, is_empty = build('"".join(_0)', self._values(terms, loop)), is_constant(start, "")
        elif not terms[1:] and is_constant(terms[0].value, 1):
            counted = _listing(name(ast.unparse(terms[0].clauses[-1].target)), terms[0].clauses)
            total, is_empty = build("len(_0)", counted), is_constant(start, 0)
        else:
            total, is_empty = build("sum(_0)", self._values(terms, loop)), is_constant(start, 0)
        return total if is_empty and kind == "+" else build(f"_0 {kind} _1", target, total)

    def _running_best(self, updates: list[_Update], carried: set[str], known: Known, loop: ast.For) -> Block:
        clauses = updates[0].clauses
        values = {one.name: one.value for one in updates}
        contests = [test for test in clauses[-1].ifs if not loads(test).isdisjoint(carried)]
        plain = [
            *clauses[:-1],
            ast.comprehension(
                clauses[-1].target, clauses[-1].iter, [test for test in clauses[-1].ifs if test not in contests], 0
            ),
        ]
        is_simple = (
            len(contests) == 1 and all(one.clauses is clauses for one in updates) and len(values) == len(updates)
        )
        if not is_simple or not loads(ast.ListComp(ast.List(list(values.values())), plain)).isdisjoint(carried):
            raise Refusal(loop, "this loop decides by what earlier turns have done, in a way that has no closed form")
        key, operator, rival, starts_empty = _contest(contests[0], values, known, loop)
        pick, is_strict = _ORDERS[type(operator)]
        start = known.get(rival.id) if isinstance(rival, ast.Name) else None
        is_open = start is not None and ast.unparse(start) in (
            ["float('inf')"] if pick == "min" else ["float('-inf')", "-float('inf')"]
        )
        plain = plain if starts_empty or is_open else _under(plain, ast.Compare(key, [operator], [rival]))
        variables = [ast.unparse(one.target) for one in plain]
        item, listed, winner = (
            variables[0] if len(plain) == 1 else self._names.fresh("one"),
            self._names.fresh("candidates"),
            self._names.fresh("winner"),
        )
        record = ast.Dict([ast.Constant(one) for one in variables], [name(one) for one in variables])

        def seen_as(whole: str) -> Known:
            return {one: build("_0[_1]", whole, ast.Constant(one)) if plain[1:] else name(whole) for one in variables}

        chosen = build(
            f"{pick}(_0{'' if is_strict else '[::-1]'}, key=_1)",
            listed,
            trees.function(item, substitute(key, seen_as(item))),
        )
        return [
            assign(listed, _listing(record if plain[1:] else name(item), plain), loop),
            assign(winner, chosen, loop),
            *(
                assign(
                    one,
                    build(
                        "_0 if _1 else _2" if one in known else "_0", substitute(value, seen_as(winner)), listed, one
                    ),
                    loop,
                )
                for one, value in values.items()
            ),
        ]


def _step(target: str, value: ast.expr) -> tuple[str, ast.expr]:
    """How the value is made from the name's own last one, and with what."""
    own = name(target)
    match value:
        case ast.BinOp(op=ast.Add() | ast.Sub()) if same(value.left, own):
            return "+" if isinstance(value.op, ast.Add) else "-", value.right
        case ast.BinOp(op=ast.Add()) if (inner := _step(target, value.left))[0] == "+":
            return "+", ast.BinOp(inner[1], ast.Add(), value.right)
        case ast.BoolOp(values=[first, other]) if same(first, own):
            return "or" if isinstance(value.op, ast.Or) else "and", other
        case ast.Call(func=ast.Name(id="min" | "max" as pick), args=[a, b], keywords=[]) if same(a, own) or same(
            b, own
        ):
            return pick, b if same(a, own) else a
    return "", value


def _contest(test: ast.expr, values: Known, known: Known, loop: ast.For) -> tuple[ast.expr, ast.cmpop, ast.expr, bool]:
    """An item's key, how it must compare with the best so far, that best, and whether the first item always wins."""
    starts_empty = False
    if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.Or) and len(test.values) == 2:
        guarded = [one for one in values if is_constant(known.get(one), None)]
        if ast.unparse(test.values[0]) in [
            text.format(one) for one in guarded for text in ("{} is None", "not {}", "{} == None")
        ]:
            test, starts_empty = test.values[1], True
    if isinstance(test, ast.Compare) and len(test.ops) == 1 and type(test.ops[0]) in _ORDERS:
        left, operator, right = test.left, test.ops[0], test.comparators[0]
        for key, order, rival in ((left, operator, right), (right, _MIRRORED[type(operator)](), left)):
            if loads(key).isdisjoint(values) and same(substitute(rival, values), key):
                return key, order, rival, starts_empty
    raise Refusal(loop, "this loop decides by what earlier turns have done, in a way that has no closed form")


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
