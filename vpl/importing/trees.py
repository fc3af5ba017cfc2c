"""Building and reading Python syntax trees. vpl is written as Python is, so the importers build those."""

import ast
import copy
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from itertools import islice
from typing import TypeVar

Node = TypeVar("Node", bound=ast.AST)
Block = list[ast.stmt]

MOST_NODES = 5000
# Each comparison with its sides swapped.
MIRRORED: dict[type, type[ast.cmpop]] = {
    ast.Lt: ast.Gt,
    ast.Gt: ast.Lt,
    ast.LtE: ast.GtE,
    ast.GtE: ast.LtE,
    ast.Eq: ast.Eq,
    ast.NotEq: ast.NotEq,
}


class Refusal(Exception):
    """The program cannot be converted faithfully."""

    def __init__(self, node: ast.AST | int, message: str, hint: str = "", code: str = "unsupported") -> None:
        self.line = node if isinstance(node, int) else getattr(node, "lineno", 0)
        self.message, self.hint, self.code = message, hint or "rewrite this part by hand", code


@contextmanager
def placed_at(statement: ast.stmt) -> Iterator[None]:
    """A node that was built here has no line, so its refusal gets that of the statement."""
    try:
        yield
    except Refusal as refusal:
        refusal.line = max(statement.lineno, refusal.line)
        raise


class _Substitution(ast.NodeTransformer):
    def __init__(self, values: Mapping[str, ast.expr]) -> None:
        self._values = values

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return self._values.get(node.id, node) if isinstance(node.ctx, ast.Load) else node

    def generic_visit(self, node: ast.AST) -> ast.AST:
        """Copies only the path to what changes, and leaves alone the names that the node binds for itself."""
        own = bound_by(node)
        if own & self._values.keys():
            inner = _Substitution({name: value for name, value in self._values.items() if name not in own})
            changed = inner.generic_visit(node)
            if isinstance(changed, ast.ListComp | ast.GeneratorExp) and isinstance(
                node, ast.ListComp | ast.GeneratorExp
            ):
                changed.generators[0].iter = self.visit(node.generators[0].iter)
            return changed
        for name, value in self._values.items() if own else ():
            if own & loads(value) and name in loads(node):
                raise Refusal(node, f"`{min(own & loads(value))}` names two things here", "rename one of them")
        changed = copy.copy(node)
        for field, value in ast.iter_fields(node):
            if isinstance(value, list):
                setattr(changed, field, [self.visit(item) if isinstance(item, ast.AST) else item for item in value])
            elif isinstance(value, ast.AST):
                setattr(changed, field, self.visit(value))
        return changed


def bound_by(node: ast.AST) -> set[str]:
    if isinstance(node, ast.Lambda):
        return {argument.arg for argument in node.args.args}
    if isinstance(node, ast.ListComp | ast.GeneratorExp):
        return {name.id for clause in node.generators for name in ast.walk(clause.target) if isinstance(name, ast.Name)}
    return set()


def substitute(node: Node, values: Mapping[str, ast.expr]) -> Node:
    """A copy with the values in place of the names."""
    result: Node = _Substitution(values).visit(node)
    return bounded(result) if any(not isinstance(value, ast.Name) for value in values.values()) else result


def bounded(node: Node) -> Node:
    """Writing a value out at each use can double a tree at every step."""
    if next(islice(ast.walk(node), MOST_NODES, None), None):
        raise Refusal(node, f"this is too long: written as one expression, it has over {MOST_NODES:,} parts")
    return node


@lru_cache(maxsize=512)
def _template(text: str) -> ast.expr:
    return ast.parse(text, mode="eval").body


def build(template: str, *parts: ast.expr | str) -> ast.expr:
    """The expression with the parts in place of `_0`, `_1` and so on. A part given as text is a name."""
    values = {f"_{position}": name(part) if isinstance(part, str) else part for position, part in enumerate(parts)}
    tree = substitute(_template(template), {})
    for node in ast.walk(tree):
        for field, value in ast.iter_fields(node):
            if isinstance(value, list):
                value[:] = [values.get(item.id, item) if isinstance(item, ast.Name) else item for item in value]
            elif isinstance(value, ast.Name):
                setattr(node, field, values.get(value.id, value))
    if isinstance(tree, ast.Name):
        return values.get(tree.id, tree)
    return bounded(tree) if any(template.count(mark) > 1 for mark in values) else tree


def name(text: str) -> ast.Name:
    return ast.Name(text, ast.Load())


def assign(target: str, value: ast.expr, place: ast.AST) -> ast.Assign:
    return ast.Assign([ast.Name(target, ast.Store())], value, lineno=getattr(place, "lineno", 0))


def assigned(statement: ast.stmt) -> str | None:
    match statement:
        case ast.Assign(targets=[ast.Name(id=target)]):
            return target
    return None


def statements(block: Block) -> Iterator[ast.stmt]:
    """Those of the block and of all blocks inside it."""
    for one in block:
        yield one
        if isinstance(one, ast.If | ast.For):
            yield from statements(one.body + one.orelse)


def bound_in(block: Block) -> set[str]:
    return set(filter(None, map(assigned, statements(block))))


def clause(target: str, items: ast.expr, tests: Iterable[ast.expr] = ()) -> ast.comprehension:
    return ast.comprehension(ast.Name(target, ast.Store()), items, list(tests), 0)


def function(parameter: str, body: ast.expr) -> ast.Lambda:
    return ast.Lambda(ast.arguments([], [ast.arg(parameter)], None, [], [], None, []), body)


def loads(node: ast.AST) -> set[str]:
    """The names that the node reads from outside itself, the names of functions aside."""
    if isinstance(node, ast.Name):
        return {node.id} if isinstance(node.ctx, ast.Load) else set()
    parts = list(ast.iter_child_nodes(node))
    outside: set[str] = set()
    match node:
        case ast.Call(func=ast.Name()):
            del parts[0]
        case ast.ListComp() | ast.GeneratorExp():
            first, *later = node.generators
            outside, parts = loads(first.iter), [node.elt, *first.ifs, *later]
    return outside | (set[str]().union(*map(loads, parts)) - bound_by(node))


def same(a: ast.AST, b: ast.AST) -> bool:
    return ast.dump(a) == ast.dump(b)


def is_constant(node: ast.AST | None, value: object) -> bool:
    return isinstance(node, ast.Constant) and type(node.value) is type(value) and node.value == value


def negated(test: ast.expr) -> ast.expr:
    opposites: dict[type, type[ast.cmpop]] = {
        ast.Eq: ast.NotEq,
        ast.NotEq: ast.Eq,
        ast.In: ast.NotIn,
        ast.NotIn: ast.In,
    }
    match test:
        case ast.UnaryOp(op=ast.Not(), operand=inner):
            return inner
        case ast.Compare(ops=[operator]) if type(operator) in opposites:
            return ast.Compare(test.left, [opposites[type(operator)]()], test.comparators)
    return ast.UnaryOp(ast.Not(), test)


def conjunction(tests: list[ast.expr]) -> ast.expr:
    return ast.BoolOp(ast.And(), tests) if tests[1:] else tests[0] if tests else ast.Constant(True)


def may_return(statement: ast.stmt) -> bool:
    return any(isinstance(node, ast.Return) for node in statements([statement]))


class Names:
    """Gives names that the program does not use."""

    def __init__(self, block: Block) -> None:
        nodes = [node for statement in block for node in ast.walk(statement)]
        self._taken = {node.id for node in nodes if isinstance(node, ast.Name)}
        self._tries = Counter[str]()
        self.stores = Counter(
            node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
        )
        """How often each name is bound."""
        self.stores.update(node.name for node in nodes if isinstance(node, ast.FunctionDef))

    def fresh(self, wanted: str) -> str:
        found = wanted
        while found in self._taken:
            self._tries[wanted] += 1
            found = f"{wanted}{self._tries[wanted] + 1}"
        self._taken.add(found)
        return found


def distinct(items: ast.expr, names: Names) -> ast.expr:
    """The first of each set of equal items."""
    index = names.fresh("i")
    first = build("_0.index(_0[_1]) == _1", items, index)
    return bounded(
        ast.ListComp(build("_0[_1]", items, index), [clause(index, build("range(len(_0))", items), [first])])
    )
