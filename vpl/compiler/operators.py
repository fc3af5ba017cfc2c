"""The types of arithmetic, comparisons, indexing and formatting."""

import re

from vpl import types
from vpl.compiler import core
from vpl.compiler import syntax as s
from vpl.compiler.context import Context, conversion, faulty, is_faulty
from vpl.diagnostics import did_you_mean
from vpl.types import BOOL, FLOAT, INT, NOTHING, REGION, STR, ListOf, Record, Type, describe

_WHOLE = (BOOL, INT, NOTHING)
_NUMERIC = (*_WHOLE, FLOAT)
_SAMPLES: dict[Type, object] = {BOOL: True, INT: 1, FLOAT: 1.0, STR: ""}


def sign(context: Context, written: s.Unary, operand: core.Node) -> core.Node:
    if is_faulty(operand):
        return faulty(written.span)
    if operand.type not in _NUMERIC:
        return context.mismatch(operand, written.operand.span, f"`{written.operator}` needs a number", FLOAT)
    kind = FLOAT if operand.type == FLOAT else INT
    if isinstance(operand, core.Constant):
        return core.Constant(written.span, kind, -operand.value if written.operator == "-" else +operand.value)
    return core.Apply(written.span, kind, f"sign {written.operator}", (operand,))


def arithmetic(context: Context, written: s.Binary, left: core.Node, right: core.Node) -> core.Node:
    if is_faulty(left, right):
        return faulty(written.span)
    kind = _arithmetic_type(written.operator, left.type, right)
    if kind is None:
        message = f"`{written.operator}` cannot combine {describe(left.type)} with {describe(right.type)}"
        hint = conversion(right.type, left.type) or conversion(left.type, right.type) or conversion(left.type, FLOAT)
        return context.fail("type-mismatch", written.span, message, hint or "use numbers on both sides")
    return core.Apply(written.span, kind, written.operator, (left, right))


def _arithmetic_type(operator: str, a: Type, right: core.Node) -> Type | None:
    b = right.type
    if a in _NUMERIC and b in _NUMERIC:
        may_be_fraction = operator == "/" or (
            operator == "**" and not (isinstance(right, core.Constant) and right.value >= 0)
        )
        return FLOAT if may_be_fraction or FLOAT in (a, b) else INT
    if operator == "+" and _is_sequence(both := types.join(a, b)):
        return both
    if operator == "*":
        return a if _is_sequence(a) and b in _WHOLE else b if _is_sequence(b) and a in _WHOLE else None
    return None


def _is_sequence(kind: Type | None) -> bool:
    return kind == STR or isinstance(kind, ListOf)


def compare(
    context: Context, operator: str, left: core.Node, right: core.Node, written: tuple[s.Expression, ...]
) -> core.Node:
    span = written[0].span.to(written[1].span)
    node = core.Apply(span, BOOL, operator, (left, right))
    if is_faulty(left, right):
        return node
    other = right.type
    if operator.endswith("in"):
        if not _is_sequence(other) and other != NOTHING:
            return context.mismatch(
                right, written[1].span, "`in` needs a list or a str", hint='test for an object with `exists("name")`'
            )
        other = other.item if isinstance(other, ListOf) else other
    both = types.join(left.type, other)
    if both is None:
        hint = conversion(left.type, other) or conversion(other, left.type) or "compare values of one type"
        return context.fail(
            "type-mismatch", span, f"`{operator}` cannot compare {describe(left.type)} with {describe(other)}", hint
        )
    if types.IMAGE in types.leaves(both):
        return context.fail("type-mismatch", span, "edited pictures cannot be compared", "compare their regions")
    if operator[0] in "<>" and not types.is_ordered(both):
        hints: dict[Type, str] = {
            BOOL: "compare counts, or combine bools with `and`, `or` and `not`",
            REGION: conversion(REGION, FLOAT),
        }
        return context.fail(
            "unordered",
            span,
            f"{describe(both)} has no order, which `{operator}` needs",
            hints.get(both, "compare numbers"),
        )
    return node


def index(context: Context, written: s.Index, owner: core.Node, key: core.Node) -> core.Node:
    if is_faulty(owner, key):
        return faulty(written.span)
    if isinstance(owner.type, Record):
        fields = dict(owner.type.fields)
        name = key.value if isinstance(key, core.Constant) and key.type == STR else None
        if name is None or name not in fields:
            message = (
                "a record's field is named by text in quotes" if name is None else f"this record has no field `{name}`"
            )
            return context.fail(
                "unknown-field",
                written.index.span,
                message,
                did_you_mean(name or "", fields) or f"it has {', '.join(fields)}",
            )
        return core.Apply(written.span, fields[name], "field", (owner, key))
    if not _is_indexable(context, owner, written.owner) or not _is_position(context, key, written.index):
        return faulty(written.span)
    return core.Apply(
        written.span, owner.type.item if isinstance(owner.type, ListOf) else owner.type, "item", (owner, key)
    )


def slice_(context: Context, written: s.Slice, owner: core.Node, bounds: list[core.Node]) -> core.Node:
    given = [(bound, place) for bound, place in zip(bounds, written.bounds, strict=True) if place is not None]
    if is_faulty(owner) or not _is_indexable(context, owner, written.owner):
        return faulty(written.span)
    for bound, place in given:
        _is_position(context, bound, place)
    return core.Apply(written.span, owner.type, "slice", (owner, *bounds))


def _is_indexable(context: Context, owner: core.Node, written: s.Node) -> bool:
    if _is_sequence(owner.type) or owner.type == NOTHING:
        return True
    context.mismatch(
        owner, written.span, "`[...]` needs a list or a str", hint="use the value as it is, without `[...]`"
    )
    return False


def _is_position(context: Context, node: core.Node, written: s.Node) -> bool:
    if types.fits(node.type, INT):
        return True
    context.mismatch(node, written.span, "a position is an int", INT)
    return False


def placeholder(context: Context, written: s.Placeholder, value: core.Node) -> core.Node:
    if not types.is_printable(value.type):
        context.mismatch(
            value, written.value.span, "an f-string needs text or numbers", STR, "use each region's `.label`"
        )
    elif (
        written.format
        and not is_faulty(value)
        and not _is_format(written.format, STR if written.conversion else value.type)
    ):
        message = f"`{written.format}` is not a format for {describe(value.type)}"
        context.fail("bad-format", written.span, message, "use one like `.1f` for a number, with widths below 1000")
    settings = (core.Constant(written.span, STR, text) for text in (written.conversion, written.format))
    return core.Apply(written.span, STR, "format", (value, *settings))


def _is_format(text: str, kind: Type) -> bool:
    if re.search(r"\d{4}|c$", text):
        return False
    try:
        # A value of type float may be an int, so the format has to suit both.
        for sample in (_SAMPLES.get(kind, []), *([1] if kind == FLOAT else [])):
            format(sample, text)
    except (ValueError, TypeError):
        return False
    return True
