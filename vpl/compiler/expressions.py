"""Resolves the names in expressions and infers their types."""

from collections.abc import Callable

from msgspec import structs

from vpl import specs, types
from vpl.compiler import calls, core, operators
from vpl.compiler import syntax as s
from vpl.compiler.context import Context, Unusable, faulty, is_faulty, is_usable, renaming
from vpl.diagnostics import Edit, Span, did_you_mean, respelling
from vpl.expectation import expect
from vpl.types import BOOL, ERROR, FLOAT, INT, NOTHING, REGION, STR, ListOf, Record, Type

INPUTS: dict[str, Type] = {"image": REGION, "images": ListOf(REGION)}
_LITERALS: dict[type, Type] = {bool: BOOL, int: INT, float: FLOAT, str: STR}
_OTHER_NAMES = {
    **dict.fromkeys(("image_patch", "img", "picture", "photo", "frame"), "image"),
    **{"true": "True", "false": "False", "yes": "True", "no": "False"},
}
# Looking for a similar name is slow, so only this many mistakes are compared with only this many names.
_MOST_HINTS = 200


class Expressions(Context):
    def infer(self, written: s.Expression) -> core.Node:
        span = written.span
        match written:
            case s.Name():
                return self._name(written)
            case s.Literal(value=value):
                return core.Constant(span, _LITERALS[type(value)], value)
            case s.Call():
                return calls.call(self, written)
            case s.Attribute():
                return calls.member(self, written, None) or faulty(span)
            case s.Comparison():
                return self._comparison(written)
            case s.Logical():
                return self._logical(written)
            case s.Unary(operator="not"):
                return core.Apply(span, BOOL, "not", (self.condition(written.operand),))
            case s.Unary():
                return operators.sign(self, written, self.infer(written.operand))
            case s.Binary():
                return operators.arithmetic(self, written, self.infer(written.left), self.infer(written.right))
            case s.Index():
                return operators.index(self, written, self.infer(written.owner), self.infer(written.index))
            case s.Slice():
                bounds = [
                    core.Constant(span, NOTHING, None) if bound is None else self.infer(bound)
                    for bound in written.bounds
                ]
                return operators.slice_(self, written, self.infer(written.owner), bounds)
            case s.Conditional():
                return self._conditional(written)
            case s.Comprehension():
                return self.bounded(self._clauses(written.clauses, core.Each, lambda: self.infer(written.item)))
            case s.List():
                return self._list(written)
            case s.Record():
                return self._record(written)
            case s.Template():
                return core.Apply(span, STR, "make text", tuple(map(self.infer, written.parts)))
            case s.Placeholder():
                return operators.placeholder(self, written, self.infer(written.value))
            case s.Tuple():
                self.infer_unplaced(written)
                return self.fail(
                    "unsupported", span, "vpl has no tuples", 'use a list `[a, b]`, or a record `{"a": a, "b": b}`'
                )
        self.infer_unplaced(written)
        return self.fail(
            "unsupported",
            span,
            "a lambda can only be the `key` of min, max or sorted",
            "write its body where it is needed",
        )

    def infer_items(self, written: s.Expression, operation: str = "") -> core.Node:
        """Where items are only read, a tuple means the same as a list."""
        if isinstance(written, s.Tuple) and operation != "str":
            return self._list(written)
        return self.infer(written)

    def infer_unplaced(self, written: s.Expression) -> None:
        """Report the mistakes inside an expression whose place is itself a mistake."""
        if isinstance(written, s.Lambda):
            with self.looping(written.parameter, ERROR):
                self.infer_unplaced(written.body)
        elif isinstance(written, s.Tuple):
            for item in written.items:
                self.infer_unplaced(item)
        else:
            self.infer(written)

    def condition(self, written: s.Expression) -> core.Node:
        if isinstance(written, s.Logical):
            return core.Logic(
                written.span, BOOL, written.operator == "or", tuple(map(self.condition, written.operands))
            )
        return self._truth(self.infer(written), written)

    def _truth(self, node: core.Node, written: s.Expression) -> core.Node:
        span = written.span
        if isinstance(node.type, ListOf):
            return core.Apply(span, BOOL, "bool", (node,))
        if types.fits(node.type, BOOL):
            return node
        asked = node.arguments[1] if isinstance(node, core.Apply) and node.operation == "Region.ask" else None
        is_closed = isinstance(asked, core.Constant) and expect(asked.value).kind == "yes or no"
        fix = renaming(written, "ask", "check") if is_closed else renaming(written, "the", "exists")
        if node.type == INT and isinstance(written, s.Name | s.Call):
            fix = (Edit(Span(span.end, span.end), " != 0"),)
        return self.mismatch(node, span, "a condition is a bool or a list", BOOL, fix=fix)

    def iterable(self, written: s.Expression) -> tuple[core.Node, Type]:
        """The list to loop over, and the type of its items."""
        items = self.infer_items(written)
        if isinstance(items.type, ListOf):
            return items, items.type.item
        if items.type in (ERROR, NOTHING, STR):
            return items, items.type
        hint = "count with `range(...)`" if items.type == INT else "loop over a list"
        return self.mismatch(items, written.span, "`for` needs a list", ListOf(items.type), hint), ERROR

    def quantify(self, written: s.Comprehension, wanted: bool, span: Span) -> core.Node:
        """`any(... for ...)` or `all(... for ...)`, as a search for the first item that settles it."""

        def settle() -> core.Node:
            test = self.condition(written.item)
            test = test if wanted else core.Apply(span, BOOL, "not", (test,))
            return core.Choice(span, BOOL, ((test, core.Constant(span, BOOL, wanted)),), core.Skip(span, NOTHING))

        return core.First(
            span, BOOL, (self._clauses(written.clauses, core.Search, settle), core.Constant(span, BOOL, not wanted))
        )

    def _clauses(
        self, clauses: tuple[s.Clause, ...], kind: type[core.Loop], item: Callable[[], core.Node]
    ) -> core.Node:
        clause, span = clauses[0], clauses[0].span
        items, item_type = self.iterable(clause.items)
        with self.looping(clause.target, item_type) as variable:
            tests = tuple(map(self.condition, clause.conditions))
            body = self._clauses(clauses[1:], kind, item) if clauses[1:] else item()
        if tests:
            test = tests[0] if len(tests) == 1 else core.Logic(span, BOOL, False, tests)
            body = core.Choice(span, body.type, ((test, body),), core.Skip(span, NOTHING))
        if kind is core.Search:
            return kind(span, body.type, variable, items, body)
        each = kind(span, ListOf(body.type), variable, items, body)
        return core.Apply(span, body.type, "flatten", (each,)) if clauses[1:] else each

    def _name(self, written: s.Name) -> core.Node:
        name, span = written.text, written.span
        meaning = self.scope.get(name)
        if isinstance(meaning, core.Node):
            return meaning
        if meaning is None and name in INPUTS:
            self.inputs.setdefault(name, span)
            return core.Input(span, INPUTS[name], name)
        if meaning is None:
            meaning = self._unknown(name, span)
        self.scope[name] = self.fail(meaning.code, span, meaning.message, meaning.hint, meaning.fix)
        return faulty(span)

    def _unknown(self, name: str, span: Span) -> Unusable:
        if name == "None":
            return Unusable(
                "unsupported",
                "vpl has no `None`",
                'give a value of the same type as the others, or test with `exists("name")`',
            )
        if name in specs.operations():
            return Unusable("missing-call", f"`{name}` is a function, but it is not called", f"call it: `{name}(...)`")
        is_hinted = len(self.diagnostics) < _MOST_HINTS
        known = [one for one in self.scope if is_usable(self.scope[one])][-_MOST_HINTS:] if is_hinted else []
        hint = did_you_mean(name, [*known, *INPUTS], _OTHER_NAMES)
        return Unusable(
            "unknown-name",
            f"`{name}` is not defined",
            hint or f'bind it first with `{name} = ...`, or write "{name}" for text',
            respelling(span, name, known, _OTHER_NAMES) if name.isalpha() or name in _OTHER_NAMES else (),
        )

    def _comparison(self, written: s.Comparison) -> core.Node:
        left, links = self.infer(written.operands[0]), []
        for position, operator in enumerate(written.operators, 1):
            operand = written.operands[position]
            right = self.infer_items(operand) if operator.endswith("in") else self.infer(operand)
            if position < len(written.operators):
                right = self.bind("", right, operand.span)
            links.append(operators.compare(self, operator, left, right, written.operands[position - 1 : position + 1]))
            left = right
        return links[0] if len(links) == 1 else core.Logic(written.span, BOOL, False, tuple(links))

    def _logical(self, written: s.Logical) -> core.Node:
        operands = tuple(map(self.infer, written.operands))
        known = len(self.diagnostics)
        if all(isinstance(operand.type, ListOf) for operand in operands):
            kind = self.common_type(operands, written.operands, "an earlier list")
            return core.Logic(written.span, kind, written.operator == "or", operands)
        tests = tuple(self._truth(operand, place) for operand, place in zip(operands, written.operands, strict=True))
        # As a value, `a or b` may have been meant to give one of the two, so it is not safe to make them bools.
        self.diagnostics[known:] = [structs.replace(found, fix=()) for found in self.diagnostics[known:]]
        return core.Logic(written.span, ERROR if is_faulty(*tests) else BOOL, written.operator == "or", tests)

    def _conditional(self, written: s.Conditional) -> core.Node:
        then, test, otherwise = (
            self.infer(written.then),
            self.condition(written.condition),
            self.infer(written.otherwise),
        )
        kind = self.common_type((then, otherwise), (written.then, written.otherwise), "the value before `if`")
        return core.Choice(written.span, kind, ((test, then),), otherwise)

    def _list(self, written: s.List | s.Tuple) -> core.Node:
        items = tuple(map(self.infer, written.items))
        kind = ListOf(self.common_type(items, written.items, "an earlier item of the list"))
        constants = [item.value for item in items if isinstance(item, core.Constant)]
        if len(constants) == len(items):
            return self.bounded(core.Constant(written.span, kind, constants))
        return self.bounded(core.Apply(written.span, kind, "make list", items))

    def _record(self, written: s.Record) -> core.Node:
        fields: dict[str, core.Node] = {}
        for field in written.fields:
            value, key = self.infer(field.value), field.key
            if not (isinstance(key, s.Literal) and isinstance(key.value, str)):
                self.fail("record-key", key.span, "a record's key is text in quotes", 'write it like `{"name": value}`')
            elif key.value in fields:
                self.fail("record-key", key.span, f"the record already has a field `{key.value}`", "rename one of them")
            else:
                fields[key.value] = value
        if len(fields) < len(written.fields):
            return faulty(written.span)
        kind = Record(tuple((name, value.type) for name, value in fields.items()))
        return self.bounded(core.Apply(written.span, kind, "make record", tuple(fields.values()), tuple(fields)))
