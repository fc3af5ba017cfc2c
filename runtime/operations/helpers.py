"""What vpl shares with Python. Each is Python's own, behind a guard where its result could be huge or missing."""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

from vpl import limits
from vpl.runtime.budget import require_integer_bits, require_size
from vpl.runtime.values import Failure, NotFound


def _extreme(pick: Callable[..., int], *values: Any, key: list[Any] | None = None, **default: Any) -> Any:
    items = values[0] if len(values) == 1 else values
    if items:
        return items[pick(range(len(items)), key=(key or items).__getitem__)]
    if default:
        return default["default"]
    raise NotFound(f"`{pick.__name__}` has nothing to choose from")


def _sorted(items: list[Any], key: list[Any] | None = None, reverse: bool = False) -> list[Any]:
    return [items[index] for index in sorted(range(len(items)), key=(key or items).__getitem__, reverse=reverse)]


def _item(items: list[Any] | str, index: int) -> Any:
    if -len(items) <= index < len(items):
        return items[index]
    what = "text" if isinstance(items, str) else "list"
    raise NotFound(f"there is no item {index} in a {what} of length {len(items)}" if items else f"the {what} is empty")


def _index(items: list[Any], item: Any) -> int:
    if item not in items:
        raise NotFound("the item is not in the list")
    return items.index(item)


def _missing(reason: str) -> None:
    raise NotFound(reason[:200])


def _number(kind: Callable[[Any], float], value: Any) -> float:
    try:
        return kind(value)
    except ValueError:
        raise Failure(f"`{kind.__name__}` cannot read {str(value)[:60]!r} as a number") from None


def _round(number: float, ndigits: int | None = None) -> float:
    # Python would work out 10 ** -ndigits. Past this, every number that vpl allows rounds to 0.
    return round(number, ndigits and max(ndigits, -limits.INTEGER_BITS))


def _range(*bounds: int) -> list[int]:
    return list(range(*bounds)[: limits.VALUE_SIZE + 1])


def _multiply(a: Any, b: Any) -> Any:
    for sequence, times in ((a, b), (b, a)):
        if isinstance(sequence, str | list):
            require_size(len(sequence) * times)
    return a * b


def _power(base: float, exponent: float) -> float:
    if isinstance(base, int) and isinstance(exponent, int) and abs(base) > 1:
        require_integer_bits((base.bit_length() - 1) * exponent)
    result: float | complex = base**exponent
    if isinstance(result, complex):
        raise Failure("a negative number has no fractional power")
    return result


def _replace(text: str, old: str, new: str, count: int = -1) -> str:
    places = text.count(old) if count < 0 else min(count, text.count(old))
    require_size(len(text) + places * (len(new) - len(old)))
    return text.replace(old, new, count)


def _join(separator: str, parts: list[str]) -> str:
    require_size(len(separator) * (len(parts) - 1))
    return separator.join(parts)


def _affix(test: Callable[[str, Any], bool], text: str, affix: str | list[str]) -> bool:
    return test(text, tuple(affix) if isinstance(affix, list) else affix)


def _format(value: Any, conversion: str, specification: str) -> str:
    return format(repr(value) if conversion == "r" else str(value) if conversion else value, specification)


_PLAIN_STR_METHODS = (
    "lower upper title capitalize strip lstrip rstrip removeprefix removesuffix isdigit isalpha count find split"
)

OPERATIONS: dict[str, Callable[..., Any]] = {
    **{function.__name__: function for function in (len, sum, any, all, abs, str, bool, list)},
    **{f"str.{name}": getattr(str, name) for name in _PLAIN_STR_METHODS.split()},
    "min": partial(_extreme, min),
    "max": partial(_extreme, max),
    "sorted": _sorted,
    "missing": _missing,
    "reversed": lambda items: items[::-1],
    "round": _round,
    "range": _range,
    "int": partial(_number, int),
    "float": partial(_number, float),
    "list.count": list.count,
    "list.index": _index,
    "str.startswith": partial(_affix, str.startswith),
    "str.endswith": partial(_affix, str.endswith),
    "str.replace": _replace,
    "str.join": _join,
}

TOTAL_OPERATORS: dict[str, Callable[..., Any]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "in": lambda item, items: item in items,
    "not in": lambda item, items: item not in items,
    "not": operator.not_,
    "sign -": operator.neg,
    "sign +": operator.pos,
    "field": operator.getitem,
}

OPERATORS: dict[str, Callable[..., Any]] = {
    **TOTAL_OPERATORS,
    "+": operator.add,
    "-": operator.sub,
    "*": _multiply,
    "/": operator.truediv,
    "//": operator.floordiv,
    "%": operator.mod,
    "**": _power,
    "item": _item,
    "slice": lambda items, *bounds: items[slice(*bounds)],
    "format": _format,
    "flatten": lambda lists: [item for items in lists for item in items],
    "make text": lambda *parts: "".join(parts),
    "make list": lambda *items: list(items),
    "make record": dict,
}
