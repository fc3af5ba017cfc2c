"""Python's everyday habits, said with what vpl has: `=`, `if`, `for` over one name, and `return`."""

import ast
import re
from string import Formatter

from vpl.importing.trees import (
    Block,
    Names,
    Refusal,
    assign,
    build,
    clause,
    function,
    is_constant,
    loads,
    name,
    substitute,
)
from vpl.importing.viper import formatted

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
_LIBRARY = {
    ("sqrt", 1): "_0 ** 0.5",
    ("hypot", 2): "(_0 ** 2 + _1 ** 2) ** 0.5",
    ("pow", 2): "_0 ** _1",
    ("fabs", 1): "abs(_0)",
    ("abs", 1): "abs(_0)",
    ("floor", 1): "int(_0 // 1)",
    ("ceil", 1): "-int(-_0 // 1)",
    ("mean", 1): "sum(_0) / len(_0)",
    ("sum", 1): "sum(_0)",
    ("argmax", 1): "_0.index(max(_0))",
    ("argmin", 1): "_0.index(min(_0))",
}
_MODULES = ("math", "np", "numpy", "statistics")
_CONSTANTS = {"inf": 'float("inf")', "pi": "3.141592653589793"}
_STATEMENT_NAMES = {"FunctionDef": "def", "AsyncFunctionDef": "def", "ClassDef": "class", "Delete": "del"}


class Habits(ast.NodeTransformer):
    def __init__(self, names: Names) -> None:
        self._names = names
        self._tables: dict[str, ast.Dict] = {}
        self._helpers: dict[str, tuple[list[str], ast.expr]] = {}
        self._aliased: set[str] = set()

    def block(self, body: Block) -> Block:
        lowered: Block = []
        for statement in body:
            try:
                lowered += self._statement(statement)
            except Refusal as refusal:
                refusal.line = statement.lineno if refusal.line < statement.lineno else refusal.line
                raise
        return lowered

    def _statement(self, node: ast.stmt) -> Block:
        match node:
            case ast.Pass() | ast.Import() | ast.ImportFrom() | ast.Expr(value=ast.Constant()):
                return []
            case ast.Expr(value=ast.Call(func=ast.Name(id="print"))):
                return []
            case ast.Expr(value=ast.Call(func=ast.Attribute(value=ast.Name(id=items))) as call) if (
                changed := self._mutation(items, call)
            ):
                return [assign(items, changed, node)]
            case ast.Assign(
                targets=[target], value=ast.Call(func=ast.Attribute(value=ast.Name(id=items), attr="pop")) as call
            ):
                taken = self._binding(
                    target, build("_0[_1]", items, self.visit(call.args[0]) if call.args else ast.Constant(-1)), node
                )
                return [*taken, assign(items, self._mutation(items, call) or call, node)]
            case ast.Assign():
                value = self.visit(node.value)
                return [line for target in node.targets for line in self._binding(target, value, node)]
            case ast.AnnAssign(value=ast.expr() as value):
                return self._binding(node.target, self.visit(value), node)
            case ast.AugAssign(target=ast.Name(id=target)):
                if isinstance(node.value, ast.List):
                    self._require_unshared(target, node)
                return [assign(target, self.visit(ast.BinOp(name(target), node.op, node.value)), node)]
            case ast.If():
                return [
                    ast.If(self.visit(node.test), self.block(node.body), self.block(node.orelse), lineno=node.lineno)
                ]
            case ast.For():
                variable, listed, parts = self._iteration(node.target, self.visit(node.iter))
                body = [*(assign(part, value, node) for part, value in parts.items()), *self.block(node.body)]
                return [
                    ast.For(ast.Name(variable, ast.Store()), listed, body, self.block(node.orelse), lineno=node.lineno)
                ]
            case ast.Return():
                return [ast.Return(self.visit(node.value or ast.Constant(None)), lineno=node.lineno)]
            case ast.FunctionDef(body=[*before, ast.Return(value=ast.expr() as value)]) if (
                not self.block(before) and not node.args.defaults
            ):
                self._helpers[node.name] = [argument.arg for argument in node.args.args], self.visit(value)
                return []
            case ast.Break() | ast.Continue():
                return [node]
            case ast.Expr():
                return [ast.Expr(self.visit(node.value), lineno=node.lineno)]
        word = _STATEMENT_NAMES.get(type(node).__name__, type(node).__name__.lower())
        raise Refusal(node, "this changes a value in place" if word == "augassign" else f"vpl has no `{word}`")

    def _require_unshared(self, items: str, place: ast.AST) -> None:
        if items in self._aliased:
            raise Refusal(place, f"the list `{items}` has two names, and changing one would change the other")

    def _mutation(self, items: str, call: ast.Call) -> ast.expr | None:
        method = getattr(call.func, "attr", "")
        if method != "sort" and (method, len(call.args)) not in _MUTATIONS:
            return None
        self._require_unshared(items, call)
        if method == "sort":
            sorting: ast.expr = self.visit(ast.Call(name("sorted"), [name(items)], call.keywords))
            return sorting
        return build(_MUTATIONS[method, len(call.args)], items, *map(self.visit, call.args))

    def _binding(self, target: ast.expr, value: ast.expr, place: ast.stmt) -> Block:
        if isinstance(target, ast.Name):
            self._tables.pop(target.id, None)
            self._aliased |= {target.id, value.id} if isinstance(value, ast.Name) else set()
            if (
                isinstance(value, ast.Dict)
                and value.keys
                and all(isinstance(part, ast.Constant) for part in value.keys)
            ):
                self._tables[target.id] = value
                if not all(isinstance(getattr(key, "value", None), str) for key in value.keys):
                    return []
            return [assign(target.id, value, place)]
        if not isinstance(target, ast.Tuple | ast.List):
            raise Refusal(place, "this changes a value in place", "build a new list or record", "mutation")
        is_independent = loads(value).isdisjoint(part.id for part in ast.walk(target) if isinstance(part, ast.Name))
        if isinstance(value, ast.Tuple) and len(value.elts) == len(target.elts) and is_independent:
            pairs = zip(target.elts, value.elts, strict=True)
            return [line for part, item in pairs for line in self._binding(part, item, place)]
        whole = self._names.fresh("parts")
        parts = self._parts(target, name(whole))
        return [assign(whole, value, place), *(assign(part, item, place) for part, item in parts.items())]

    def _parts(self, target: ast.expr, value: ast.expr) -> dict[str, ast.expr]:
        if isinstance(target, ast.Name):
            return {target.id: value}
        if not isinstance(target, ast.Tuple | ast.List):
            raise Refusal(target, "only names can be bound")
        items = [self._parts(part, build("_0[_1]", value, ast.Constant(at))) for at, part in enumerate(target.elts)]
        return {part: item for own in items for part, item in own.items()}

    def _iteration(self, target: ast.expr, items: ast.expr) -> tuple[str, ast.expr, dict[str, ast.expr]]:
        """One variable, its items, and what the target's names are in terms of it."""
        if isinstance(target, ast.Name):
            return target.id, items, {}
        match target, items:
            case ast.Tuple(elts=[ast.Name(id=index), item]), ast.Call(
                func=ast.Name(id="enumerate"), args=[listed], keywords=[]
            ):
                return index, build("range(len(_0))", listed), self._parts(item, build("_0[_1]", listed, index))
            case ast.Tuple(elts=parts), ast.Call(func=ast.Name(id="zip"), args=lists) if len(parts) == len(lists) > 1:
                index, lengths = self._names.fresh("i"), [build("len(_0)", listed) for listed in lists]
                found = [
                    self._parts(part, build("_0[_1]", listed, index)) for part, listed in zip(parts, lists, strict=True)
                ]
                return (
                    index,
                    build("range(_0)", ast.Call(name("min"), lengths, [])),
                    {k: v for own in found for k, v in own.items()},
                )
        whole = self._names.fresh("pair")
        return whole, items, self._parts(target, name(whole))

    def _comprehension(self, node: ast.ListComp | ast.GeneratorExp | ast.SetComp) -> ast.expr:
        clauses, known = [], dict[str, ast.expr]()
        for written in node.generators:
            variable, items, parts = self._iteration(written.target, substitute(self.visit(written.iter), known))
            known |= parts
            clauses.append(clause(variable, items, (substitute(self.visit(test), known) for test in written.ifs)))
        item = substitute(self.visit(node.elt), known)
        if isinstance(node, ast.SetComp):
            return self._distinct(ast.ListComp(item, clauses))
        return type(node)(item, clauses)

    visit_ListComp = visit_GeneratorExp = visit_SetComp = _comprehension

    def _distinct(self, items: ast.expr) -> ast.expr:
        """A set has no order, so any order is a faithful one."""
        index = self._names.fresh("i")
        first = build("_0.index(_0[_1]) == _1", items, index)
        return ast.ListComp(build("_0[_1]", items, index), [clause(index, build("range(len(_0))", items), [first])])

    def visit_Set(self, node: ast.Set) -> ast.expr:
        if not all(isinstance(item, ast.Constant) for item in node.elts):
            raise Refusal(node, "vpl has no sets")
        return ast.List(list({ast.dump(item): item for item in node.elts}.values()), ast.Load())

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        if getattr(node.value, "id", "") in _MODULES and node.attr in _CONSTANTS:
            return build(_CONSTANTS[node.attr])
        return self.generic_visit(node)

    def _table(self, node: ast.expr) -> tuple[ast.expr, ast.expr] | None:
        """The keys and the values of a dictionary that is written out."""
        table = self._tables.get(node.id) if isinstance(node, ast.Name) else node
        if not isinstance(table, ast.Dict) or (isinstance(node, ast.Name) and loads(table)):
            return None
        return ast.List([key for key in table.keys if key], ast.Load()), ast.List(table.values, ast.Load())

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        self.generic_visit(node)
        is_field = isinstance(node.slice, ast.Constant) and isinstance(node.slice.value, str)
        table = None if is_field else self._table(node.value)
        return build("_1[_0.index(_2)]", *table, node.slice) if table else node

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.ops[-1], ast.In | ast.NotIn) and (table := self._table(node.comparators[-1])):
            node.comparators[-1] = table[0]
        for at, (operator, right) in enumerate(zip(node.ops, node.comparators, strict=True)):
            if isinstance(operator, ast.Is | ast.IsNot) and not is_constant(right, None):
                node.ops[at] = ast.Eq() if isinstance(operator, ast.Is) else ast.NotEq()
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        match node:
            case ast.BinOp(left=ast.Constant(value=str(text)), op=ast.Mod(), right=values):
                pieces, given = re.split(r"%s", text), values.elts if isinstance(values, ast.Tuple) else [values]
                if len(pieces) == len(given) + 1 and "%" not in "".join(pieces):
                    parts = (
                        part
                        for piece, value in zip(pieces, given, strict=False)
                        for part in (ast.Constant(piece), value)
                    )
                    return formatted(*parts, pieces[-1])
            case ast.BinOp(op=ast.BitXor()):
                return (
                    build("bool(_0) != bool(_1)", node.left, node.right)
                    if isinstance(node.left, ast.Compare | ast.Call)
                    else node
                )
        return node

    def visit_keyword(self, node: ast.keyword) -> ast.AST:
        value, item = node.value, "item"
        if node.arg == "key" and (isinstance(value, ast.Attribute) or getattr(value, "id", "") in self._helpers):
            item = self._names.fresh(item)
            node.value = function(item, ast.Call(value, [name(item)], []))
        return self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        match node.func, node.args:
            case ast.Name(id=helper), given if len(self._helpers.get(helper, ([None] * 99,))[0]) == len(given):
                parameters, body = self._helpers[helper]
                return substitute(body, dict(zip(parameters, given, strict=True)))
            case ast.Name(id="set"), [items]:
                return self._distinct(items)
            case ast.Name(id="tuple"), [items]:
                return build("list(_0)", items)
            case ast.Name(id="next"), [ast.GeneratorExp() as items, *default]:
                listed = ast.ListComp(items.elt, items.generators)
                return build("_0[0] if _0 else _1", listed, *default) if default else build("_0[0]", listed)
            case ast.Name(id="map" | "filter" as kind), [ast.Lambda(args=ast.arguments(args=[given])) as work, items]:
                if kind == "map":
                    return ast.ListComp(work.body, [clause(given.arg, items)])
                return ast.ListComp(name(given.arg), [clause(given.arg, items, [work.body])])
            case ast.Name(id="map"), [ast.Name() as work, items]:
                item = self._names.fresh("item")
                return ast.ListComp(ast.Call(work, [name(item)], []), [clause(item, items)])
            case ast.Attribute(value=ast.Name(id=module), attr=short), given if (
                module in _MODULES and (short, len(given)) in _LIBRARY
            ):
                return build(_LIBRARY[short, len(given)], *given)
            case ast.Attribute(value=ast.Constant(value=str(text)), attr="format"), given:
                return self._format(text, given, node)
            case ast.Attribute(value=owner, attr="get" | "keys" | "values" as method), given if table := self._table(
                owner
            ):
                if method != "get":
                    return table[method == "values"]
                return build(
                    "_1[_0.index(_2)] if _2 in _0 else _3",
                    *table,
                    given[0],
                    given[1] if given[1:] else ast.Constant(None),
                )
            case ast.Attribute(value=owner, attr="copy"), []:
                return build("list(_0)", owner)
        return node

    def _format(self, text: str, given: list[ast.expr], call: ast.Call) -> ast.expr:
        values = {str(at): value for at, value in enumerate(given)} | {
            keyword.arg: keyword.value for keyword in call.keywords
        }
        parts: list[ast.expr] = []
        try:
            for at, (literal, field, layout, conversion) in enumerate(Formatter().parse(text)):
                parts.append(ast.Constant(literal))
                if field is not None:
                    spec = ast.JoinedStr([ast.Constant(layout)]) if layout else None
                    parts.append(
                        ast.FormattedValue(values[field or str(at)], ord(conversion) if conversion else -1, spec)
                    )
        except (KeyError, ValueError):
            raise Refusal(call, "this format does not match its arguments") from None
        return ast.JoinedStr(parts)
