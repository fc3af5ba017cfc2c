"""Python's everyday expressions, said with what vpl has."""

import ast
import re
from string import Formatter

from vpl.importing.trees import Names, Refusal, build, clause, distinct, function, is_constant, name, substitute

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
_OVER_KEYS = ("min", "max", "sorted", "list", "len")

Table = tuple[ast.List, ast.List]
"""The keys and the values of a dictionary that is written out."""


class Idioms(ast.NodeTransformer):
    def __init__(self, names: Names) -> None:
        self.names = names
        self.tables: dict[str, Table] = {}
        self.helpers: dict[str, tuple[list[str], ast.expr]] = {}

    def parts(self, target: ast.expr, value: ast.expr) -> dict[str, ast.expr]:
        """What each name in a target is bound to."""
        if isinstance(target, ast.Name):
            return {target.id: value}
        if not isinstance(target, ast.Tuple | ast.List):
            raise Refusal(target, "only names can be bound")
        items = [self.parts(part, build("_0[_1]", value, ast.Constant(at))) for at, part in enumerate(target.elts)]
        return {part: item for own in items for part, item in own.items()}

    def iteration(self, target: ast.expr, items: ast.expr) -> tuple[str, ast.expr, dict[str, ast.expr]]:
        """One variable, its items, and what the target's names are in terms of it."""
        if isinstance(target, ast.Name):
            return target.id, (self._table(items) or [items])[0], {}
        match target, items:
            case ast.Tuple(elts=[ast.Name(id=counter), item]), ast.Call(
                func=ast.Name(id="enumerate"), args=[listed, *start]
            ):
                assert isinstance(items, ast.Call)
                start += [keyword.value for keyword in items.keywords]
                index = self.names.fresh("i") if start or self.names.stores[counter] > 1 else counter
                counted = (
                    {} if index == counter else {counter: build("_0 + _1", index, *start) if start else name(index)}
                )
                return (
                    index,
                    build("range(len(_0))", listed),
                    counted | self.parts(item, build("_0[_1]", listed, index)),
                )
            case ast.Tuple(elts=parts), ast.Call(func=ast.Name(id="zip"), args=lists) if len(parts) == len(lists) > 1:
                index, lengths = self.names.fresh("i"), [build("len(_0)", listed) for listed in lists]
                found = [
                    self.parts(part, build("_0[_1]", listed, index)) for part, listed in zip(parts, lists, strict=True)
                ]
                meanings = {part: value for own in found for part, value in own.items()}
                return index, build("range(_0)", ast.Call(name("min"), lengths, [])), meanings
        whole = self.names.fresh("pair")
        return whole, items, self.parts(target, name(whole))

    def _comprehension(self, node: ast.ListComp | ast.GeneratorExp | ast.SetComp) -> ast.expr:
        clauses, known = [], dict[str, ast.expr]()
        for written in node.generators:
            variable, items, parts = self.iteration(written.target, substitute(self.visit(written.iter), known))
            known = {other: value for other, value in known.items() if other != variable} | parts
            clauses.append(clause(variable, items, (substitute(self.visit(test), known) for test in written.ifs)))
        item = substitute(self.visit(node.elt), known)
        # A set has no order, so any order is a faithful one.
        return (
            distinct(ast.ListComp(item, clauses), self.names)
            if isinstance(node, ast.SetComp)
            else type(node)(item, clauses)
        )

    visit_ListComp = visit_GeneratorExp = visit_SetComp = _comprehension

    def visit_Set(self, node: ast.Set) -> ast.expr:
        if not all(isinstance(item, ast.Constant) for item in node.elts):
            raise Refusal(node, "vpl has no sets")
        return ast.List(list({ast.dump(item): item for item in node.elts}.values()), ast.Load())

    def visit_List(self, node: ast.List) -> ast.expr:
        self.generic_visit(node)
        if not any(isinstance(item, ast.Starred) for item in node.elts):
            return node
        whole, *more = (
            item.value if isinstance(item, ast.Starred) else ast.List([item], ast.Load()) for item in node.elts
        )
        for piece in more:
            whole = ast.BinOp(whole, ast.Add(), piece)
        return whole

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        if getattr(node.value, "id", "") in _MODULES and node.attr in _CONSTANTS:
            return build(_CONSTANTS[node.attr])
        return self.generic_visit(node)

    def _table(self, node: ast.expr) -> Table | None:
        if isinstance(node, ast.Dict) and all(node.keys):
            return ast.List([key for key in node.keys if key], ast.Load()), ast.List(node.values, ast.Load())
        return self.tables.get(node.id) if isinstance(node, ast.Name) else None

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
                fields = {"%s": "{}", "%d": "{}", "%%": "%", "{": "{{", "}": "}}"}
                marks = [mark for mark in re.findall(r"%(?:[sd%]|\.\d+f)?", text) if mark != "%%"]
                given = values.elts if isinstance(values, ast.Tuple) else [values]
                if len(marks) == len(given) and "%" not in marks:
                    text = re.sub(
                        r"%[sd%]|%\.\d+f|[{}]", lambda found: fields.get(found[0], f"{{:{found[0][1:]}}}"), text
                    )
                    given = [
                        build("int(_0)", value) if mark == "%d" else value
                        for mark, value in zip(marks, given, strict=True)
                    ]
                    return _format(text, given, [], node)
            case ast.BinOp(op=ast.BitXor(), left=ast.Compare()):
                return build("_0 != _1", node.left, node.right)
        return node

    def visit_keyword(self, node: ast.keyword) -> ast.AST:
        value = node.value
        if node.arg == "key" and (isinstance(value, ast.Attribute) or getattr(value, "id", "") in self.helpers):
            item = self.names.fresh("item")
            is_lookup = isinstance(value, ast.Attribute) and value.attr == "get"
            node.value = function(
                item,
                build("_0[_1]", getattr(value, "value", value), item)
                if is_lookup
                else ast.Call(value, [name(item)], []),
            )
        return self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        match node.func, node.args:
            case ast.Name(id=helper), given if helper in self.helpers and len(self.helpers[helper][0]) == len(given):
                parameters, body = self.helpers[helper]
                return substitute(body, dict(zip(parameters, given, strict=True)))
            case ast.Name(id=short), [items] if short in _OVER_KEYS and (table := self._table(items)):
                return ast.Call(node.func, [table[0]], node.keywords)
            case ast.Name(id="set" | "list"), []:
                return build("[]")
            case ast.Name(id="set"), [items]:
                return distinct(items, self.names)
            case ast.Name(id="tuple"), [items]:
                return build("list(_0)", items)
            case ast.Name(id="next"), [ast.GeneratorExp() as items, *default]:
                listed = ast.ListComp(items.elt, items.generators)
                return build("_0[0] if _0 else _1", listed, *default) if default else build("_0[0]", listed)
            case ast.Name(id="map"), [ast.Lambda(args=ast.arguments(args=[parameter])) as work, items]:
                return ast.ListComp(work.body, [clause(parameter.arg, items)])
            case ast.Name(id="filter"), [ast.Lambda(args=ast.arguments(args=[parameter])) as work, items]:
                return ast.ListComp(name(parameter.arg), [clause(parameter.arg, items, [work.body])])
            case ast.Name(id="map"), [ast.Name() as work, items]:
                item = self.names.fresh("item")
                return ast.ListComp(self.visit_Call(ast.Call(work, [name(item)], [])), [clause(item, items)])  # type: ignore[arg-type]
            case ast.Attribute(value=owner, attr=short), given:
                return self._method(owner, short, given, node) or node
        return node

    def _method(self, owner: ast.expr, short: str, given: list[ast.expr], call: ast.Call) -> ast.expr | None:
        if getattr(owner, "id", "") in _MODULES and (short, len(given)) in _LIBRARY:
            return build(_LIBRARY[short, len(given)], *given)
        if short == "format" and isinstance(owner, ast.Constant) and isinstance(owner.value, str):
            return _format(owner.value, given, call.keywords, call)
        if table := self._table(owner):
            keys, values = table
            if short == "get" and given:
                return build(
                    "_1[_0.index(_2)] if _2 in _0 else _3", keys, values, given[0], [*given, ast.Constant(None)][1]
                )
            pairs = ast.List(
                [ast.Tuple(list(pair), ast.Load()) for pair in zip(keys.elts, values.elts, strict=True)], ast.Load()
            )
            return {"keys": keys, "values": values, "items": pairs}.get(short)
        return build("list(_0)", owner) if short == "copy" and not given else None


def _format(text: str, given: list[ast.expr], keywords: list[ast.keyword], place: ast.AST) -> ast.expr:
    values = {str(at): value for at, value in enumerate(given)} | {str(one.arg): one.value for one in keywords}
    parts: list[ast.expr] = []
    try:
        for literal, field, layout, conversion in Formatter().parse(text):
            parts.append(ast.Constant(literal))
            if field is not None:
                value = values[field or str(sum(isinstance(part, ast.FormattedValue) for part in parts))]
                spec = ast.JoinedStr([ast.Constant(layout)]) if layout else None
                parts.append(ast.FormattedValue(value, ord(conversion) if conversion else -1, spec))
    except (KeyError, ValueError):
        raise Refusal(place, "this format does not match its arguments") from None
    return ast.JoinedStr(parts)
