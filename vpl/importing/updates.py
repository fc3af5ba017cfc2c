"""What a loop does to a name: a value, and the loops and conditions under which it is given."""

import ast
from dataclasses import dataclass

from vpl.importing.trees import conjunction

Clauses = list[ast.comprehension]
Known = dict[str, ast.expr]


@dataclass
class Update:
    name: str
    value: ast.expr
    clauses: Clauses


def with_tests(clauses: Clauses, tests: list[ast.expr]) -> Clauses:
    """With these in place of the innermost loop's conditions."""
    return [*clauses[:-1], ast.comprehension(clauses[-1].target, clauses[-1].iter, tests, 0)]


def under(clauses: Clauses, test: ast.expr) -> Clauses:
    tests = test.values if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And) else [test]
    return with_tests(clauses, [*clauses[-1].ifs, *tests])


def joined(clauses: Clauses) -> Clauses:
    return [ast.comprehension(one.target, one.iter, [conjunction(one.ifs)] if one.ifs else [], 0) for one in clauses]


def listing(value: ast.expr, clauses: Clauses) -> ast.expr:
    [only, *more] = clauses
    if not more and not only.ifs and ast.unparse(value) == ast.unparse(only.target):
        return only.iter
    return ast.ListComp(value, joined(clauses))
