"""Python's everyday statements, said with what vpl has: `=`, `if`, `for` over one name, and `return`."""

import ast
from collections.abc import Iterator

from vpl.importing.idioms import Idioms
from vpl.importing.trees import (
    Block,
    Names,
    Refusal,
    assign,
    assigned,
    build,
    loads,
    name,
    negated,
    placed_at,
    statements,
    substitute,
)

# What a list is after each method that changes it.
_MUTATIONS = {
    ("append", 1): "_0 + [_1]",
    ("extend", 1): "_0 + _1",
    ("insert", 2): "_0[:_1] + [_2] + _0[_1:]",
    ("reverse", 0): "_0[::-1]",
    ("remove", 1): "_0[:_0.index(_1)] + _0[_0.index(_1) + 1:]",
    ("pop", 0): "_0[:-1]",
    ("pop", 1): "_0[:_1] + _0[_1:][1:]",
}
_STATEMENT_NAMES = {"FunctionDef": "def", "AsyncFunctionDef": "def", "ClassDef": "class", "Delete": "del"}
_LONGEST_HELPER = 12


def _held(value: ast.expr) -> Iterator[str]:
    """The names whose very objects the value may be, or hold."""
    match value:
        case ast.Name():
            yield value.id
        case ast.IfExp():
            yield from (*_held(value.body), *_held(value.orelse))
        case ast.BoolOp(values=parts) | ast.List(elts=parts) | ast.Tuple(elts=parts) | ast.Dict(values=parts):
            yield from (one for part in parts for one in _held(part))


def _is_new(value: ast.expr) -> bool:
    """Whether no other name can reach the object, as one could an item of a list or what `max` picks."""
    if isinstance(value, ast.IfExp):
        return _is_new(value.body) and _is_new(value.orelse)
    if isinstance(value, ast.Subscript):
        return isinstance(value.slice, ast.Slice)
    is_pick = isinstance(value, ast.Call) and getattr(value.func, "id", "") in ("min", "max")
    return not (is_pick or isinstance(value, ast.Name | ast.BoolOp))


def _called(value: ast.expr) -> set[str]:
    return {getattr(node.func, "id", "") for node in ast.walk(value) if isinstance(node, ast.Call)}


class Habits:
    def __init__(self, names: Names) -> None:
        self._names, self._idioms = names, Idioms(names)
        self._shared: set[str] = set()
        """The names whose objects can be reached in another way too."""

    def _value(self, node: ast.expr) -> ast.expr:
        value: ast.expr = self._idioms.visit(node)
        return value

    def block(self, body: Block) -> Block:
        lowered: Block = []
        for statement in body:
            with placed_at(statement):
                lowered += self._statement(statement)
        return lowered

    def _statement(self, node: ast.stmt) -> Block:
        match node:
            case (
                ast.Pass()
                | ast.Import()
                | ast.ImportFrom()
                | ast.Expr(value=ast.Constant() | ast.Call(func=ast.Name(id="print")))
            ):
                return []
            case ast.Expr(value=ast.Call(func=ast.Attribute(value=ast.Name(id=items))) as call):
                return self._mutation(items, call, node) or [ast.Expr(self._value(call), lineno=node.lineno)]
            case ast.Assign(targets=[ast.Name(id=helper)], value=ast.Lambda() as work):
                return self._helper(helper, work.args, [ast.Return(work.body, lineno=node.lineno)], node)
            case ast.FunctionDef():
                return self._helper(node.name, node.args, node.body, node)
            case ast.Assign():
                return self._assignment(node)
            case ast.AnnAssign(value=ast.expr() as value):
                return self._binding(node.target, self._value(value), node)
            case ast.AugAssign(target=ast.Name(id=target)):
                if isinstance(node.op, ast.Add) and not isinstance(
                    node.value, ast.Constant | ast.JoinedStr | ast.Attribute
                ):
                    self._require_unshared(target, node)
                return [assign(target, self._value(ast.BinOp(name(target), node.op, node.value)), node)]
            case ast.If():
                return self._if(node)
            case ast.For():
                self._shared |= {part.id for part in ast.walk(node.target) if isinstance(part, ast.Name)}
                variable, listed, parts = self._idioms.iteration(node.target, self._value(node.iter))
                body = [*(assign(part, value, node) for part, value in parts.items()), *self.block(node.body)]
                return [
                    ast.For(ast.Name(variable, ast.Store()), listed, body, self.block(node.orelse), lineno=node.lineno)
                ]
            case ast.Return():
                return [ast.Return(self._value(node.value or ast.Constant(None)), lineno=node.lineno)]
            case ast.Raise():
                reason = node.exc.args[:1] if isinstance(node.exc, ast.Call) else []
                return [
                    ast.Return(
                        build("missing(_0)", *reason or [ast.Constant("the program gives up")]), lineno=node.lineno
                    )
                ]
            case ast.Assert():
                failure = ast.Return(
                    build("missing(_0)", node.msg or ast.Constant("an assertion fails")), lineno=node.lineno
                )
                return [ast.If(negated(self._value(node.test)), [failure], [], lineno=node.lineno)]
            case ast.Break() | ast.Continue():
                return [node]
            case ast.Expr():
                return [ast.Expr(self._value(node.value), lineno=node.lineno)]
        word = _STATEMENT_NAMES.get(type(node).__name__, type(node).__name__.lower())
        raise Refusal(node, "this changes a value in place" if word == "augassign" else f"vpl has no `{word}`")

    def _if(self, node: ast.If) -> Block:
        test, before = self._value(node.test), set(self._shared)
        body, after = self.block(node.body), self._shared
        self._shared = before
        orelse = self.block(node.orelse)
        self._shared |= after
        return [ast.If(test, body, orelse, lineno=node.lineno)]

    def _helper(self, helper: str, given: ast.arguments, body: Block, place: ast.stmt) -> Block:
        """A function that only works out a value is written out at each call."""
        parameters = [argument.arg for argument in given.args]
        inner = Habits(self._names)
        inner._idioms, inner._shared = self._idioms, set(parameters)
        # What follows an `if` is written out in both of its branches.
        choices = sum(isinstance(one, ast.If) for one in statements(body))
        value = _as_value(inner.block(body)) if max(len(body), choices) <= _LONGEST_HELPER else None
        if value is None or given.defaults or self._names.stores[helper] > 1 or helper in _called(value):
            raise Refusal(place, "vpl has no `def`, and this function cannot be written out at its calls")
        if any(self._names.stores[free] > 1 for free in loads(value) - set(parameters)):
            raise Refusal(place, "this function reads a name that is bound more than once", "pass it as an argument")
        self._idioms.helpers[helper] = parameters, value
        return []

    def _require_unshared(self, items: str, place: ast.AST) -> None:
        if items in self._shared:
            raise Refusal(place, f"`{items}` may have two names, and changing one would change the other")

    def _mutation(self, items: str, call: ast.Call, place: ast.stmt) -> Block:
        method = getattr(call.func, "attr", "")
        is_set = (method, len(call.args)) == ("add", 1)
        if method != "sort" and not is_set and (method, len(call.args)) not in _MUTATIONS:
            return []
        self._require_unshared(items, place)
        given = list(map(self._value, call.args))
        self._shared.update(*map(_held, given if method != "extend" else []))
        if method == "sort":
            return [assign(items, self._value(ast.Call(name("sorted"), [name(items)], call.keywords)), place)]
        changed = assign(items, build(_MUTATIONS["append" if is_set else method, len(given)], items, *given), place)
        return [ast.If(build("_0 not in _1", *given, items), [changed], [], lineno=place.lineno) if is_set else changed]

    def _assignment(self, node: ast.Assign) -> Block:
        match node:
            case ast.Assign(
                targets=[target], value=ast.Call(func=ast.Attribute(value=ast.Name(id=items), attr="pop")) as call
            ):
                position = self._value(call.args[0]) if call.args else ast.Constant(-1)
                return self._binding(target, build("_0[_1]", items, position), node) + self._mutation(items, call, node)
        first, *others = node.targets
        lines = self._binding(first, self._value(node.value), node)
        if others and not isinstance(first, ast.Name):
            raise Refusal(node, "only names can be bound in a chain")
        return lines + [line for other in others for line in self._binding(other, name(getattr(first, "id", "")), node)]

    def _binding(self, target: ast.expr, value: ast.expr, place: ast.stmt) -> Block:
        if isinstance(target, ast.Name):
            self._shared = (self._shared - {target.id}) | set(_held(value)) | (set() if _is_new(value) else {target.id})
            return (
                self._table(target.id, value, place)
                if isinstance(value, ast.Dict)
                else [assign(target.id, value, place)]
            )
        if not isinstance(target, ast.Tuple | ast.List):
            raise Refusal(place, "this changes a value in place", "build a new list or record", "mutation")
        is_independent = loads(value).isdisjoint(part.id for part in ast.walk(target) if isinstance(part, ast.Name))
        if isinstance(value, ast.Tuple) and len(value.elts) == len(target.elts) and is_independent:
            pairs = zip(target.elts, value.elts, strict=True)
            return [line for part, item in pairs for line in self._binding(part, item, place)]
        whole = self._names.fresh("parts")
        parts = self._idioms.parts(target, name(whole))
        self._shared |= {*parts, *_held(value)}
        return [assign(whole, value, place), *(assign(part, item, place) for part, item in parts.items())]

    def _table(self, target: str, value: ast.Dict, place: ast.stmt) -> Block:
        """A dictionary with literal keys, under a name that is bound once, can be searched as two lists."""
        keys: list[ast.expr] = [key for key in value.keys if isinstance(key, ast.Constant)]
        is_record = all(isinstance(getattr(key, "value", None), str) for key in keys)
        if len(keys) == len(value.keys) > 0 and self._names.stores[target] == 1 and (is_record or not loads(value)):
            values = [build("_0[_1]", target, key) for key in keys] if loads(value) else value.values
            self._idioms.tables[target] = ast.List(keys, ast.Load()), ast.List(values, ast.Load())
        return [assign(target, value, place)] if is_record or target not in self._idioms.tables else []


def _as_value(block: Block) -> ast.expr | None:
    """What a block of bindings, `if` and `return` gives."""
    if not block:
        return ast.Constant(None)
    first, *rest = block
    if isinstance(first, ast.Return):
        return first.value
    if isinstance(first, ast.If):
        then, otherwise = (_as_value([*branch, *rest]) for branch in (first.body, first.orelse))
        return ast.IfExp(first.test, then, otherwise) if then and otherwise else None
    later = _as_value(rest) if isinstance(first, ast.Assign) else None
    return substitute(later, {assigned(first) or "": first.value}) if later and isinstance(first, ast.Assign) else None
