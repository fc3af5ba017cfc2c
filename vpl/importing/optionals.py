"""vpl has no `None`. A name that may be `None` becomes a list of no item or one, and returning it is `not_found`."""

import ast

from vpl.importing.trees import Block, assigned, build, is_constant, same


def _may_be_none(value: ast.expr, optional: set[str]) -> bool:
    match value:
        case ast.IfExp():
            return _may_be_none(value.body, optional) or _may_be_none(value.orelse, optional)
        case ast.Call(func=ast.Name(id="min" | "max")):
            return any(keyword.arg == "default" and is_constant(keyword.value, None) for keyword in value.keywords)
        case ast.Name():
            return value.id in optional
    return is_constant(value, None)


def _tested(block: Block) -> set[str]:
    """The names that the program itself suspects of being `None`."""
    found = set()
    for node in (node for one in block for node in ast.walk(one)):
        match node:
            case ast.Compare(left=ast.Name(id=tested), comparators=[ast.Constant(value=None)]):
                found.add(tested)
            case (
                ast.If(test=ast.Name(id=tested))
                | ast.IfExp(test=ast.Name(id=tested))
                | ast.UnaryOp(operand=ast.Name(id=tested))
            ):
                found.add(tested)
    return found


def _is_best(value: ast.expr) -> bool:
    """ViperGPT's `best_image_match` gives `None` for no regions."""
    return isinstance(value, ast.Call) and getattr(value.func, "id", "") == "best"


class Optionals(ast.NodeTransformer):
    def __init__(self, block: Block) -> None:
        bindings = [
            (assigned(node) or "", node.value)
            for one in block
            for node in ast.walk(one)
            if isinstance(node, ast.Assign)
        ]
        tested = _tested(block)
        self._optional = {target for target, value in bindings if target in tested and _is_best(value)}
        while more := {target for target, value in bindings if _may_be_none(value, self._optional)} - self._optional:
            self._optional |= more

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
                return build("_0[:1]", self.visit(items))
            case ast.IfExp():
                return ast.IfExp(self._test(value.test), self._listed(value.body), self._listed(value.orelse))
            case ast.Call(args=[items, *_]) if _is_best(value) or _may_be_none(value, set()):
                sure = ast.Call(
                    value.func, value.args, [keyword for keyword in value.keywords if keyword.arg != "default"]
                )
                sure = self.visit(sure)
                return build("[_0] if _1 else []", sure, sure.args[0])
        return build("[_0]", self.visit(value))

    def _test(self, test: ast.expr) -> ast.expr:
        match test:
            case ast.Name() if test.id in self._optional:
                return build("_0 and _0[0]", test)
            case ast.UnaryOp(op=ast.Not()):
                return ast.UnaryOp(test.op, self._test(test.operand))
            case ast.BoolOp():
                return ast.BoolOp(test.op, list(map(self._test, test.values)))
        result: ast.expr = self.visit(test)
        return result

    def _answer(self, value: ast.expr) -> ast.expr:
        if isinstance(value, ast.IfExp):
            return ast.IfExp(self._test(value.test), self._answer(value.body), self._answer(value.orelse))
        return build('missing("the program gives None")') if is_constant(value, None) else self.visit(value)

    def visit_Return(self, node: ast.Return) -> ast.AST:
        return ast.Return(self._answer(node.value or ast.Constant(None)), lineno=node.lineno)

    def visit_Assign(self, node: ast.Assign) -> ast.AST:
        value = self._listed(node.value) if assigned(node) in self._optional else self.visit(node.value)
        return ast.Assign(node.targets, value, lineno=node.lineno)

    def visit_If(self, node: ast.If) -> ast.AST:
        return ast.If(
            self._test(node.test),
            list(map(self.visit, node.body)),
            list(map(self.visit, node.orelse)),
            lineno=node.lineno,
        )

    def visit_IfExp(self, node: ast.IfExp) -> ast.AST:
        return ast.IfExp(self._test(node.test), self.visit(node.body), self.visit(node.orelse))

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.AST:
        return self._test(node) if isinstance(node.op, ast.Not) else ast.UnaryOp(node.op, self.visit(node.operand))

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        left, [operator, *more], [right, *_] = node.left, node.ops, node.comparators
        is_optional, is_equal = getattr(left, "id", "") in self._optional, isinstance(operator, ast.Is | ast.Eq)
        if not more and is_constant(right, None):
            return build("not _0" if is_equal else "bool(_0)", left) if is_optional else ast.Constant(not is_equal)
        if (
            not more
            and isinstance(operator, ast.Eq | ast.NotEq)
            and (is_optional or getattr(right, "id", "") in self._optional)
        ):
            return ast.Compare(self._listed(left), [operator], [self._listed(right)])
        return ast.Compare(self.visit(left), node.ops, list(map(self.visit, node.comparators)))

    def visit_Name(self, node: ast.Name) -> ast.AST:
        return build("_0[0]", node) if node.id in self._optional and isinstance(node.ctx, ast.Load) else node
