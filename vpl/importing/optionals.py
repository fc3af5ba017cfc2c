"""vpl has no `None`. A value that may be `None` becomes a list of no item or one, and returning it is `not_found`."""

import ast

from vpl.importing.trees import Block, assigned, bound_by, bounded, build, is_constant, placed_at, same


def _tested(block: Block) -> set[str]:
    """The names that the program itself suspects of being `None`."""
    found = set()
    for node in (node for one in block for node in ast.walk(one)):
        match node:
            case ast.Compare(left=ast.Name(id=tested), comparators=[ast.Constant(value=None)]):
                found.add(tested)
            case ast.If(test=test) | ast.IfExp(test=test) | ast.UnaryOp(operand=test) | ast.BoolOp(values=[test, *_]):
                found.add(getattr(test, "id", ""))
    return found


def _is_best(value: ast.expr) -> bool:
    """ViperGPT's `best_image_match` gives `None` for no regions."""
    return isinstance(value, ast.Call) and getattr(value.func, "id", "") == "best" and bool(value.args)


class Optionals(ast.NodeTransformer):
    def __init__(self, block: Block) -> None:
        nodes = (node for one in block for node in ast.walk(one))
        bindings = [(assigned(node) or "", node.value) for node in nodes if isinstance(node, ast.Assign)]
        tested = _tested(block)
        self._optional = {target for target, value in bindings if target in tested and _is_best(value)}
        known = -1
        while known < (known := len(self._optional)):
            for target, value in bindings:
                if self._may_be_none(value):
                    self._optional.add(target)

    def block(self, body: Block) -> Block:
        converted: Block = []
        for statement in body:
            with placed_at(statement):
                converted.append(super().visit(statement))
        return converted

    def _may_be_none(self, value: ast.expr) -> bool:
        match value:
            case ast.IfExp():
                return self._may_be_none(value.body) or self._may_be_none(value.orelse)
            case ast.BoolOp(op=ast.Or()):
                return self._may_be_none(value.values[-1])
            case ast.Call(func=ast.Name(id="min" | "max"), args=[_]):
                return any(keyword.arg == "default" and is_constant(keyword.value, None) for keyword in value.keywords)
            case ast.Name():
                return value.id in self._optional
        return is_constant(value, None)

    def _value(self, node: ast.expr) -> ast.expr:
        """Where Python would fail on `None`, this ends as `not_found`."""
        return (
            build("_0[0]", self._listed(node))
            if self._may_be_none(node) and not is_constant(node, None)
            else self._plain(node)
        )

    def _plain(self, node: ast.expr) -> ast.expr:
        value: ast.expr = super().visit(node)
        return value

    def visit(self, node: ast.AST) -> ast.AST:
        if isinstance(node, ast.expr) and not isinstance(getattr(node, "ctx", None), ast.Store):
            return self._value(node)
        result: ast.AST = super().visit(node)
        return result

    def _listed(self, value: ast.expr) -> ast.expr:
        """The value as a list of no item or one."""
        match value:
            case ast.Constant(value=None):
                return build("[]")
            case ast.Name() if value.id in self._optional:
                return value
            case ast.IfExp(
                body=ast.Subscript(value=items, slice=ast.Constant(value=0)), orelse=ast.Constant(value=None)
            ) if same(items, value.test):
                return build("_0[:1]", self._value(items))
            case ast.IfExp():
                return ast.IfExp(self._test(value.test), self._listed(value.body), self._listed(value.orelse))
            case ast.BoolOp(op=ast.Or()) if self._may_be_none(value):
                return self._listed(_as_choice(value))
            case ast.Call() if _is_best(value) or self._may_be_none(value):
                keywords = [keyword for keyword in value.keywords if keyword.arg != "default"]
                sure = self._plain(ast.Call(value.func, list(value.args), keywords))
                form = (
                    "[_0] if list(_1) else []" if isinstance(value.args[0], ast.GeneratorExp) else "[_0] if _1 else []"
                )
                return bounded(build(form, sure, getattr(sure, "args", [sure])[0]))
        return build("[_0]", self._value(value))

    def _test(self, test: ast.expr) -> ast.expr:
        match test:
            case ast.UnaryOp(op=ast.Not()):
                return ast.UnaryOp(test.op, self._test(test.operand))
            case ast.BoolOp():
                return ast.BoolOp(test.op, list(map(self._test, test.values)))
            case _ if self._may_be_none(test) or _is_best(test):
                return build("_0 and _0[0]", self._listed(test))
        return self._value(test)

    def _answer(self, value: ast.expr) -> ast.expr:
        if isinstance(value, ast.IfExp):
            return ast.IfExp(self._test(value.test), self._answer(value.body), self._answer(value.orelse))
        return build('missing("the program gives None")') if is_constant(value, None) else self._value(value)

    def visit_Return(self, node: ast.Return) -> ast.AST:
        return ast.Return(self._answer(node.value or ast.Constant(None)), lineno=node.lineno)

    def visit_Assign(self, node: ast.Assign) -> ast.AST:
        value = self._listed(node.value) if assigned(node) in self._optional else self._value(node.value)
        return ast.Assign(node.targets, value, lineno=node.lineno)

    def visit_If(self, node: ast.If) -> ast.AST:
        body, orelse = self.block(node.body), self.block(node.orelse)
        return ast.If(self._test(node.test), body, orelse, lineno=node.lineno)

    def visit_For(self, node: ast.For) -> ast.AST:
        items, outer = self._value(node.iter), self._optional
        self._optional = outer - {getattr(node.target, "id", "")}
        body = self.block(node.body)
        self._optional = outer
        return ast.For(node.target, items, body, [], lineno=node.lineno)

    def _scope(self, node: ast.ListComp | ast.GeneratorExp | ast.Lambda) -> ast.AST:
        outer = self._optional
        first = None if isinstance(node, ast.Lambda) else self._value(node.generators[0].iter)
        self._optional = outer - bound_by(node)
        if isinstance(node, ast.Lambda):
            made: ast.expr = ast.Lambda(node.args, self._value(node.body))
        else:
            clauses = [
                ast.comprehension(
                    one.target, first if first and not at else self._value(one.iter), list(map(self._test, one.ifs)), 0
                )
                for at, one in enumerate(node.generators)
            ]
            made = type(node)(self._value(node.elt), clauses)
        self._optional = outer
        return made

    visit_ListComp = visit_GeneratorExp = visit_Lambda = _scope

    def visit_IfExp(self, node: ast.IfExp) -> ast.AST:
        return ast.IfExp(self._test(node.test), self._value(node.body), self._value(node.orelse))

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.AST:
        return self._test(node) if isinstance(node.op, ast.Not) else ast.UnaryOp(node.op, self._value(node.operand))

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.AST:
        if not any(map(self._may_be_none, node.values)):
            return ast.BoolOp(node.op, list(map(self._value, node.values)))
        if isinstance(node.op, ast.Or):
            return self._value(_as_choice(node))
        return ast.BoolOp(node.op, [*map(self._test, node.values[:-1]), self._value(node.values[-1])])

    def visit_FormattedValue(self, node: ast.FormattedValue) -> ast.AST:
        if self._may_be_none(node.value) and not node.format_spec:
            return ast.FormattedValue(build('str(_0[0]) if _0 else "None"', self._listed(node.value)), -1, None)
        return ast.FormattedValue(self._value(node.value), node.conversion, node.format_spec)

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        left, [operator, *more], [right, *_] = node.left, node.ops, node.comparators
        is_optional, is_equal = (
            self._may_be_none(left) or _is_best(left),
            isinstance(operator, ast.Is | ast.Eq | ast.In),
        )
        if not more and is_constant(right, None):
            return (
                build("not _0" if is_equal else "bool(_0)", self._listed(left))
                if is_optional
                else ast.Constant(not is_equal)
            )
        if (
            not more
            and isinstance(operator, ast.Eq | ast.NotEq)
            and (self._may_be_none(left) or self._may_be_none(right))
        ):
            return ast.Compare(self._listed(left), [operator], [self._listed(right)])
        if not more and isinstance(operator, ast.In | ast.NotIn) and self._may_be_none(left):
            return build(
                "bool(_0) and _0[0] in _1" if is_equal else "not _0 or _0[0] not in _1",
                self._listed(left),
                self._value(right),
            )
        return ast.Compare(self._value(left), node.ops, list(map(self._value, node.comparators)))

    def generic_visit(self, node: ast.AST) -> ast.AST:
        """A copy, since lowering shares subtrees, and some are converted in two ways."""
        fields = {
            field: [self.visit(item) if isinstance(item, ast.AST) else item for item in value]
            if isinstance(value, list)
            else self.visit(value)
            if isinstance(value, ast.AST)
            else value
            for field, value in ast.iter_fields(node)
        }
        return ast.copy_location(type(node)(**fields), node)


def _as_choice(node: ast.BoolOp) -> ast.expr:
    first, *rest = node.values
    return build("_0 if _0 else _1", first, ast.BoolOp(node.op, rest) if rest[1:] else rest[0])
