"""The closed form of a loop that keeps the best item so far: `min` or `max` with a key."""

import ast

from vpl.importing import trees
from vpl.importing.trees import Block, Names, Refusal, assign, build, is_constant, loads, name, same, substitute
from vpl.importing.updates import Known, Update, listing, under, with_tests

_ORDERS: dict[type, tuple[str, bool]] = {
    ast.Lt: ("min", True),
    ast.LtE: ("min", False),
    ast.Gt: ("max", True),
    ast.GtE: ("max", False),
}
_NO_CLOSED_FORM = "this loop decides by what earlier turns have done, in a way that has no closed form"


def running_best(updates: list[Update], carried: set[str], known: Known, loop: ast.For, names: Names) -> Block:
    clauses = updates[0].clauses
    values = {one.name: one.value for one in updates}
    contests = [test for test in clauses[-1].ifs if not loads(test).isdisjoint(carried)]
    plain = with_tests(clauses, [test for test in clauses[-1].ifs if test not in contests])
    is_simple = len(contests) == 1 and all(one.clauses is clauses for one in updates) and len(values) == len(updates)
    if not is_simple or not loads(ast.ListComp(ast.List(list(values.values())), plain)).isdisjoint(carried):
        raise Refusal(loop, _NO_CLOSED_FORM)
    key, operator, rival, starts_empty = _contest(contests[0], values, known, loop)
    pick, is_strict = _ORDERS[type(operator)]
    start = known.get(rival.id) if isinstance(rival, ast.Name) else None
    unbeaten = ["float('inf')"] if pick == "min" else ["float('-inf')", "-float('inf')"]
    if not starts_empty and (start is None or ast.unparse(start) not in unbeaten):
        plain = under(plain, ast.Compare(key, [operator], [rival]))
    variables = [ast.unparse(one.target) for one in plain]
    item = names.fresh("one") if plain[1:] else variables[0]
    listed, winner = names.fresh("candidates"), names.fresh("winner")
    record = ast.Dict([ast.Constant(one) for one in variables], [name(one) for one in variables])

    def seen_as(whole: str, value: ast.expr) -> ast.expr:
        parts = {one: build("_0[_1]", whole, ast.Constant(one)) if plain[1:] else name(whole) for one in variables}
        return substitute(value, parts)

    chosen = build(
        f"{pick}(_0{'' if is_strict else '[::-1]'}, key=_1)", listed, trees.function(item, seen_as(item, key))
    )
    return [
        assign(listed, listing(record if plain[1:] else name(item), plain), loop),
        assign(winner, chosen, loop),
        *(
            assign(one, build("_0 if _1 else _2" if one in known else "_0", seen_as(winner, value), listed, one), loop)
            for one, value in values.items()
        ),
    ]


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
        for key, order, rival in ((left, operator, right), (right, trees.MIRRORED[type(operator)](), left)):
            if loads(key).isdisjoint(values) and same(substitute(rival, values), key):
                return key, order, rival, starts_empty
    raise Refusal(loop, _NO_CLOSED_FORM)
