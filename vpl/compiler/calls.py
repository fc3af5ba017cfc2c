"""Checks calls, methods and properties against the signatures in the specs."""

from typing import TYPE_CHECKING

from vpl import specs, types
from vpl.compiler import core
from vpl.compiler import syntax as s
from vpl.compiler.context import conversion, faulty, is_faulty, renaming
from vpl.compiler.signatures import (
    FLIPPED,
    KEY,
    Parameter,
    Signature,
    Solution,
    members,
    other_names,
    owner_name,
    signatures,
    substitute,
)
from vpl.diagnostics import Diagnostic, Edit, Span, did_you_mean, respelling
from vpl.types import ERROR, FLOAT, NOTHING, REGION, ListOf, Record, Type, describe

if TYPE_CHECKING:
    from vpl.compiler.expressions import Expressions

_MUTATORS = {
    **dict.fromkeys(
        ("append", "extend", "insert"), "build the list in one go: `[item for item in items if ...]`, or `a + [item]`"
    ),
    **dict.fromkeys(("pop", "remove", "clear"), "take a part with `items[1:]`, or filter with a comprehension"),
    "sort": "bind the sorted list: `items = sorted(items, key=...)`",
    "reverse": "bind the reversed list: `items = items[::-1]`",
}
_BY_POSITION = "write `for i in range(len(items))` and use `items[i]`"
_PYTHON_FUNCTIONS = {
    "print": "`return` the answer",
    "enumerate": _BY_POSITION,
    "zip": _BY_POSITION,
    "map": "use a comprehension: `[... for item in items]`",
    "filter": "use a comprehension: `[item for item in items if ...]`",
    "ImagePatch": "`image` is already a Region, and `image.crop(...)` gives a part of it",
    "bool_to_yesno": "return the bool itself",
}

Arguments = tuple[s.Expression | s.Keyword, ...]
Pairing = list[tuple[Parameter, s.Expression | s.Keyword]]


def call(context: "Expressions", written: s.Call) -> core.Node:
    callee, node = written.callee, None
    if isinstance(callee, s.Attribute):
        node = member(context, callee, written)
    elif isinstance(callee, s.Name) and callee.text in members(""):
        node = _apply(context, callee.text, (), written.arguments, written.span)
    elif isinstance(callee, s.Name) and callee.text not in context.scope and callee.text not in ("image", "images"):
        context.fail(
            "unknown-function",
            callee.span,
            f"there is no function `{callee.text}`",
            _function_hint(callee.text),
            respelling(callee.span, callee.text, members(""), other_names("")),
        )
    elif not is_faulty(value := context.infer(callee)):
        context.mismatch(value, callee.span, "only an operation can be called", hint="remove the brackets")
    if node is None:
        for argument in written.arguments:
            context.infer_unplaced(_value(argument))
    return node or faulty(written.span)


def _function_hint(name: str) -> str:
    hint = _PYTHON_FUNCTIONS.get(name) or did_you_mean(name, members(""), other_names(""))
    if not hint and (method := did_you_mean(name, members("Region"), other_names("Region"))):
        return f"{method} It is a method: call it on `image` or another Region"
    return hint or f"the functions are {', '.join(members(''))}"


def member(context: "Expressions", written: s.Attribute, called: s.Call | None) -> core.Node | None:
    """A property or a method call. None if the arguments have been left unchecked."""
    owner, name = context.infer(written.owner), written.name
    if is_faulty(owner):
        return None
    if owner.type == NOTHING:
        # An item of `[]`: there is never one to ask.
        for argument in called.arguments if called else ():
            context.infer_unplaced(_value(argument))
        return owner
    operation = members(owner_name(owner.type)).get(name.text)
    if operation is None:
        _no_such_member(context, written, owner, "method" if called else "attribute")
        return None
    first = signatures(operation)[0]
    if first.is_property and called:
        is_bare = context.source.text[name.span.end : called.span.end] == "()"
        fix = (Edit(Span(name.span.end, called.span.end), ""),) if is_bare else ()
        context.fail(
            "not-callable", called.span, f"`{name.text}` is a property, not a method", "remove the brackets", fix
        )
        return None
    if not first.is_property and not called:
        fix = () if any(given.required for given in first.positional) else (Edit(name.span, f"{name.text}()"),)
        message = f"`{name.text}` is a method, but it is not called"
        return context.fail("missing-call", name.span, message, f"call it: `{first.text}`", fix)
    return _apply(context, operation, (owner,), called.arguments if called else (), (called or written).span)


def _no_such_member(context: "Expressions", written: s.Attribute, owner: core.Node, what: str) -> None:
    kind, name = owner.type, written.name.text
    if isinstance(kind, ListOf) and name in _MUTATORS:
        context.fail("mutation", written.name.span, f"a list never changes, so it has no `{name}`", _MUTATORS[name])
    elif kind in (ListOf(REGION), types.STR, types.IMAGE) and (
        name in members("Region") or name in other_names("Region")
    ):
        # A test may have been meant for any or all of them.
        is_test = signatures(members("Region")[other_names("Region").get(name, name)])[0].result == types.BOOL
        context.mismatch(
            owner,
            written.owner.span,
            f"`{name}` needs one Region",
            REGION,
            fix=() if is_test else renaming(written.owner, "find", "the"),
        )
    else:
        names, others = members(owner_name(kind)), other_names(owner_name(kind))
        hint = did_you_mean(name, names, others) or (
            f"it has {', '.join(names)}" if names else "use the value as it is"
        )
        if isinstance(kind, Record):
            hint = f'read a field with `["{name if name in dict(kind.fields) else kind.fields[0][0]}"]`'
        elif name in members("") or name in other_names(""):
            hint = f"use the function `{signatures(other_names('').get(name, name))[0].text}`"
        fix = () if name in FLIPPED else respelling(written.name.span, name, names, others)
        context.fail(f"unknown-{what}", written.name.span, f"{describe(kind)} has no {what} `{name}`", hint, fix)


def _value(argument: s.Expression | s.Keyword) -> s.Expression:
    return argument.value if isinstance(argument, s.Keyword) else argument


def _apply(
    context: "Expressions", operation: str, owner: tuple[core.Node, ...], written: Arguments, span: Span
) -> core.Node:
    if (
        operation in ("any", "all")
        and len(written) == 1
        and isinstance(written[0], s.Comprehension)
        and written[0].lazy
    ):
        return context.quantify(written[0], operation == "any", span)
    pairings = [(signature, _pair(signature, written, span)) for signature in signatures(operation)]
    candidates = [(signature, pairing) for signature, pairing in pairings if isinstance(pairing, list)]
    if not candidates:
        context.diagnostics += [fault for _, fault in pairings if isinstance(fault, Diagnostic)][-1:]
        for argument in written:
            context.infer_unplaced(_value(argument))
        return faulty(span)

    first = candidates[0][1]
    values = [
        None if KEY in parameter.options else context.infer_items(_value(argument), operation)
        for parameter, argument in first
    ]
    attempts = [(signature, pairing, *_solve(pairing, values)) for signature, pairing in candidates]
    signature, pairing, solution, misfits = min(reversed(attempts), key=lambda attempt: len(attempt[3]))
    if not misfits:
        signature, pairing, solution, misfits = next(attempt for attempt in attempts if not attempt[3])
    name = operation.rpartition(".")[2]
    for position, value in misfits.items():
        _misfit(context, name, signature, *pairing[position], value, solution)
    _check_choices(context, operation, pairing, values)
    is_sound = not misfits and not is_faulty(*filter(None, values))
    result = substitute(
        signature.result, solution if is_sound else dict.fromkeys(types.leaves(signature.result), ERROR)
    )
    keywords = tuple(argument.name.text for argument in written if isinstance(argument, s.Keyword))
    if None in values:
        return _keyed(context, operation, written, values, keywords, span, result if is_sound else ERROR)
    return core.Apply(span, result, operation, (*owner, *filter(None, values)), keywords)


def _pair(signature: Signature, written: Arguments, span: Span) -> Pairing | Diagnostic:
    """Which parameter each argument is for."""
    name, usage = signature.text.partition("(")[0], f"it is `{signature.text}`"
    pairing: Pairing = []
    for position, argument in enumerate(written):
        if isinstance(argument, s.Keyword):
            word = argument.name
            parameter = signature.keywords.get(word.text)
            if parameter is None:
                others = {other: known for other, known in other_names("Region").items() if known in signature.keywords}
                hint = did_you_mean(word.text, signature.keywords, others) or usage
                return Diagnostic(
                    "unknown-keyword",
                    word.span,
                    f"`{name}` has no keyword `{word.text}`",
                    hint,
                    fix=respelling(word.span, word.text, signature.keywords, others),
                )
            if any(parameter is earlier for earlier, _ in pairing):
                return Diagnostic("arguments", word.span, f"`{word.text}` is given twice", usage)
        elif position and isinstance(written[position - 1], s.Keyword):
            return Diagnostic(
                "arguments", argument.span, "an argument without a name follows a keyword", "move it to the front"
            )
        else:
            parameter = signature.positional[position] if position < len(signature.positional) else signature.rest
            if parameter is None:
                return Diagnostic("arguments", argument.span, f"this is one argument too many for `{name}`", usage)
        pairing.append((parameter, argument))
    for parameter in (*signature.positional, *signature.keywords.values()):
        if parameter.required and all(parameter is not given for given, _ in pairing):
            return Diagnostic("arguments", span, f"`{name}` needs the argument `{parameter.name}`", usage)
    return pairing


def _solve(pairing: Pairing, values: list[core.Node | None]) -> tuple[Solution, dict[int, core.Node]]:
    solution: Solution = {}
    given = [(position, value) for position, value in enumerate(values) if value is not None]
    return solution, {
        position: value for position, value in given if not pairing[position][0].accepts(value.type, solution)
    }


def _misfit(
    context: "Expressions",
    name: str,
    signature: Signature,
    parameter: Parameter,
    written: s.Expression | s.Keyword,
    value: core.Node,
    solution: Solution,
) -> None:
    hint = f"it is `{signature.text}`"
    if name in ("min", "max", "sorted") and REGION in types.leaves(value.type):
        hint = "say what to order by, as in `key=lambda r: r.area`"
    needed = substitute(parameter.options[0], solution)
    context.mismatch(
        value,
        _value(written).span,
        f"`{name}` needs {parameter.describe(solution)}",
        needed,
        hint,
        fix=renaming(_value(written), "find", "the") if needed == REGION else (),
    )


def _check_choices(context: "Expressions", operation: str, pairing: Pairing, values: list[core.Node | None]) -> None:
    for (parameter, written), value in zip(pairing, values, strict=True):
        choices = specs.operations()[operation].choices.get(parameter.name)
        if choices and isinstance(value, core.Constant) and value.type == types.STR and value.value not in choices:
            hint = did_you_mean(value.value, choices) or f"use one of {', '.join(choices)}"
            context.fail("bad-choice", _value(written).span, f"{value.value!r} is not a {parameter.name}", hint)


def _keyed(
    context: "Expressions",
    operation: str,
    written: Arguments,
    values: list[core.Node | None],
    keywords: tuple[str, ...],
    span: Span,
    result: Type,
) -> core.Node:
    """`max(items, key=f)` is given the list of keys, `[f(item) for item in items]`, so no function is ever a value."""
    key = _value(written[values.index(None)])
    unnamed = [value for value in values[: len(values) - len(keywords)] if value is not None]
    item = result.item if operation == "sorted" and isinstance(result, ListOf) else result
    items = unnamed[0] if len(unnamed) == 1 else core.Apply(span, ListOf(item), "make list", tuple(unnamed))
    items = context.bind("", items, span)
    if isinstance(key, s.Name) and key.text in members(""):
        each = s.Name(key.span, "<item>")
        key = s.Lambda(key.span, each, s.Call(key.span, key, (each,)))
    if not isinstance(key, s.Lambda):
        if result == ERROR:
            return faulty(span)
        return context.fail("type-mismatch", key.span, "`key` needs a lambda", "write it like `key=lambda r: r.area`")
    with context.looping(key.parameter, item) as variable:
        # A tuple is compared item by item, so as a key its items need not have one type.
        written_parts = key.body.items if isinstance(key.body, s.Tuple) else (key.body,)
        parts = tuple(map(context.infer, written_parts))
    for part, place in zip(parts, written_parts, strict=True):
        if not types.is_ordered(part.type):
            hint = conversion(part.type, FLOAT) or "give a number, as `int(...)` does for a bool"
            context.fail("unordered", place.span, f"{describe(part.type)} has no order, which `key` needs", hint)
    fields = tuple((str(position), part.type) for position, part in enumerate(parts))
    body = core.Apply(key.span, Record(fields), "make list", parts) if parts[1:] else parts[0]
    keys = core.Each(key.span, ListOf(body.type), variable, items, body)
    return core.Apply(span, result, operation, (items, *(value or keys for value in values[len(unnamed) :])), keywords)
