"""Says what a loop's updates come to, without the loop: a sum, a list, a flag, a last match or a running best."""

import ast
from dataclasses import dataclass

from vpl.importing import trees
from vpl.importing.running_best import running_best
from vpl.importing.trees import Block, Names, Refusal, assign, build, clause, is_constant, loads, name, same
from vpl.importing.updates import Known, Update, joined, listing, with_tests


@dataclass
class ClosedForms:
    loop: ast.For
    carried: set[str]
    """The names that a turn reads from the turn before."""
    known: Known
    names: Names

    def of(self, updates: list[Update]) -> Block:
        contested = [
            one
            for one in updates
            if any(not loads(test).isdisjoint(self.carried) for part in one.clauses for test in (*part.ifs, part.iter))
        ]
        if len(contested) == 1 and (gathered := self._gathered_once(contested[0])):
            return [
                assign(contested[0].name, gathered, self.loop),
                *self.of([one for one in updates if one not in contested]),
            ]
        made = running_best(contested, self.carried, self.known, self.loop, self.names) if contested else []
        for target in dict.fromkeys(one.name for one in updates if one not in contested):
            own = [one for one in updates if one.name == target]
            if any(one in contested for one in own):
                raise Refusal(self.loop, f"`{target}` is changed in two ways in this loop")
            made.append(assign(target, self._folded(target, own), self.loop))
        return made

    def _gathered_once(self, update: Update) -> ast.expr | None:
        """The closed form of `if item not in seen: seen.append(item)`."""
        (kind, term), last = _step(update.name, update.value), update.clauses[-1]
        if kind != "+" or not isinstance(term, ast.List) or len(term.elts) != 1:
            return None
        tests = [test for test in last.ifs if not same(test, build("_0 not in _1", term.elts[0], update.name))]
        values = listing(term.elts[0], with_tests(update.clauses, tests))
        if not loads(values).isdisjoint(self.carried):
            return None
        item = self.names.fresh("item")
        new = ast.ListComp(
            name(item), [clause(item, trees.distinct(values, self.names), [build("_0 not in _1", item, update.name)])]
        )
        return build("_0 + _1", update.name, new)

    def _folded(self, target: str, updates: list[Update]) -> ast.expr:
        start = self.known.get(target)
        if target not in self.carried:
            if all(loads(one.value).isdisjoint(self.carried) for one in updates):
                return self._last(target, updates, start)
        else:
            steps = [_step(target, one.value) for one in updates]
            kinds = {kind for kind, _ in steps}
            if len(kinds) == 1 and "" not in kinds and all(loads(term).isdisjoint(self.carried) for _, term in steps):
                terms = [Update(target, term, one.clauses) for one, (_, term) in zip(updates, steps, strict=True)]
                return self._accumulated(target, kinds.pop(), terms, start)
        raise Refusal(self.loop, f"`{target}` depends on its own earlier values in a way that has no closed form")

    def _values(self, updates: list[Update], flatten: bool = False) -> ast.expr:
        """The values in the order in which they are made. With `flatten`, each is a list of them."""
        first, item = updates[0], self.names.fresh("item") if flatten or updates[1:] else ""
        if not updates[1:]:
            if flatten and isinstance(first.value, ast.List) and len(first.value.elts) == 1:
                return listing(first.value.elts[0], first.clauses)
            return (
                listing(name(item), [*first.clauses, clause(item, first.value)])
                if flatten
                else listing(first.value, first.clauses)
            )
        pieces = []
        for one in updates:
            outer, *inner = one.clauses
            listed = one.value if flatten else ast.List([one.value], ast.Load())
            listed = listing(name(item), [*inner, clause(item, listed)]) if inner else listed
            pieces.append(build("_0 if _1 else []", listed, trees.conjunction(outer.ifs)) if outer.ifs else listed)
        whole = pieces[0]
        for piece in pieces[1:]:
            whole = ast.BinOp(whole, ast.Add(), piece)
        return ast.ListComp(
            name(item), [ast.comprehension(self.loop.target, self.loop.iter, [], 0), clause(item, whole)]
        )

    def _last(self, target: str, updates: list[Update], start: ast.expr | None) -> ast.expr:
        first = updates[0]
        if start and not updates[1:] and isinstance(first.value, ast.Constant):
            test = trees.conjunction(first.clauses[-1].ifs)
            happens = build("any(_0)", ast.GeneratorExp(test, joined(with_tests(first.clauses, []))))
            if isinstance(first.value.value, bool) and is_constant(start, not first.value.value):
                return happens if first.value.value else trees.negated(happens)
            return build("_0 if _1 else _2", first.value, happens, target)
        values = self._values(updates)
        return build("_0[-1] if _0 else _1", values, target) if start else build("_0[-1]", values)

    def _accumulated(self, target: str, kind: str, terms: list[Update], start: ast.expr | None) -> ast.expr:
        if kind in ("min", "max"):
            return build(f"{kind}([_0] + _1)", target, self._values(terms))
        if kind in ("or", "and"):
            return build(f"_0 {kind} {'any' if kind == 'or' else 'all'}(_1)", target, self._values(terms))
        shapes = (start, *(term.value for term in terms))
        if any(isinstance(shape, ast.List | ast.ListComp) for shape in shapes):
            total, is_empty = self._values(terms, flatten=True), isinstance(start, ast.List) and not start.elts
        elif any(
            isinstance(shape, ast.JoinedStr) or isinstance(getattr(shape, "value", None), str) for shape in shapes
        ):
            total, is_empty = build('"".join(_0)', self._values(terms)), is_constant(start, "")
        elif not terms[1:] and is_constant(terms[0].value, 1):
            counted = listing(name(ast.unparse(terms[0].clauses[-1].target)), terms[0].clauses)
            total, is_empty = build("len(_0)", counted), is_constant(start, 0)
        else:
            total, is_empty = build("sum(_0)", self._values(terms)), is_constant(start, 0)
        return total if is_empty and kind == "+" else build(f"_0 {kind} _1", target, total)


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
