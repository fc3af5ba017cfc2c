"""The signatures in the specs, read into patterns that types are matched against.

An operation is named `find` if it is a function and `Region.find` if it is a method. A signature is written as in
Python, without `def` or `self`; that of a property has no brackets. These words stand for more than one type:
`T` (any), `Ordered`, `Number` and `Printable` each mean one type throughout a call, and `Key` is a `lambda`.
"""

import ast
from collections.abc import Callable
from functools import cache

from msgspec import Struct

from vpl import specs, types
from vpl.diagnostics import did_you_mean
from vpl.errors import SetupError
from vpl.types import ListOf, Named, Record, Type

KEY = Named("Key")
# ViperGPT's y axis points up, so for these a change of name alone would reverse the meaning.
FLIPPED = ("upper", "lower", "vertical_center")
_VARIABLES: dict[Type, tuple[Callable[[Type], bool], str, str]] = {
    Named("T"): (lambda _: True, "a value", ""),
    Named("Ordered"): (types.is_ordered, "a number or a str", " of numbers or of strs"),
    Named("Number"): (lambda kind: types.fits(kind, types.FLOAT), "a number", " of numbers"),
    Named("Printable"): (types.is_printable, "a value with no Region or Image in it", " with no Region or Image in it"),
}

Solution = dict[Type, Type]


class Parameter(Struct, frozen=True):
    name: str
    options: tuple[Type, ...]
    required: bool = False

    def accepts(self, found: Type, solution: Solution) -> bool:
        return any(_match(option, found, solution) for option in self.options)

    def describe(self, solution: Solution) -> str:
        return " or ".join(_describe(substitute(option, solution, keep=True)) for option in self.options)


class Signature(Struct, frozen=True):
    text: str
    positional: tuple[Parameter, ...]
    rest: Parameter | None
    keywords: dict[str, Parameter]
    result: Type
    is_property: bool


def parse_type(text: str) -> Type:
    """A type as a user writes it: `bool`, `list[Region]`."""
    name = text.strip()
    if name.startswith("list[") and name.endswith("]") and name.count("[") <= 10:
        return ListOf(parse_type(name[5:-1]))
    if name not in types.NAMED:
        hint = did_you_mean(name, types.NAMED) or f"use {', '.join(types.NAMED)} or list[...]"
        raise SetupError(f"unknown type {name!r}: {hint}")
    return types.NAMED[name]


def relations() -> list[str]:
    """The relations that `find` and its kin take as keywords."""
    return [name.removeprefix("Region.") for name in specs.groups()["relations"].operations if "." in name]


@cache
def signatures(operation: str) -> list[Signature]:
    return [_read(text) for text in specs.operations()[operation].signatures]


def owner_name(kind: Type) -> str:
    return "list" if isinstance(kind, ListOf) else "record" if isinstance(kind, Record) else str(kind)


@cache
def members(owner: str) -> dict[str, str]:
    """The operation behind each method and property of a type, or with "" each function. A Region can be edited."""
    owners = (owner, "Image") if owner == "Region" else (owner,)
    return {name.rpartition(".")[2]: name for name in specs.operations() if name.rpartition(".")[0] in owners}


@cache
def other_names(owner: str) -> dict[str, str]:
    """From what other systems call the members of a type, to what vpl does."""
    return {
        other: name for name, operation in members(owner).items() for other in specs.operations()[operation].known_as
    }


def forget_signatures() -> None:
    for table in (signatures, members, other_names):
        table.cache_clear()


def _read(text: str) -> Signature:
    is_property = "(" not in text
    try:
        function = ast.parse(f"def {text.replace(' ->', '() ->') if is_property else text}: ...").body[0]
    except SyntaxError:
        raise SetupError(f"`{text}` is not a signature like `name(size: int) -> bool`") from None
    assert isinstance(function, ast.FunctionDef)
    given = function.args
    unnamed = [*given.posonlyargs, *given.args]
    positional = tuple(_parameter(arg, index < len(unnamed) - len(given.defaults)) for index, arg in enumerate(unnamed))
    named = [
        *positional[len(given.posonlyargs) :],
        *(_parameter(arg, default is None) for arg, default in zip(given.kwonlyargs, given.kw_defaults, strict=True)),
        *(Parameter(name, (types.REGION,)) for name in (relations() if given.kwarg else ())),
    ]
    rest = _parameter(given.vararg, required=False) if given.vararg else None
    return Signature(text, positional, rest, {p.name: p for p in named}, _options(function.returns)[0], is_property)


def _parameter(argument: ast.arg, required: bool) -> Parameter:
    return Parameter(argument.arg, _options(argument.annotation), required)


def _options(annotation: ast.expr | None) -> tuple[Type, ...]:
    match annotation:
        case ast.BinOp(left=left, right=right):
            return _options(left) + _options(right)
        case ast.Subscript(value=ast.Name(id="list"), slice=item):
            return tuple(map(ListOf, _options(item)))
        case ast.Name(id="Nothing"):
            return (types.NOTHING,)
        case ast.Name(id=name) if name in types.NAMED or Named(name) in (KEY, *_VARIABLES):
            return (Named(name),)
    raise SetupError(
        f"a signature has the unknown type {ast.unparse(annotation)}" if annotation else "a signature lacks a type"
    )


def _match(pattern: Type, found: Type, solution: Solution) -> bool:
    if isinstance(pattern, ListOf) and isinstance(found, ListOf):
        return _match(pattern.item, found.item, solution)
    if pattern not in _VARIABLES:
        return types.fits(found, pattern) if not isinstance(pattern, ListOf) else found in (types.ERROR, types.NOTHING)
    both = types.join(solution.get(pattern, types.NOTHING), found)
    if both is None or not _VARIABLES[pattern][0](both):
        return False
    solution[pattern] = both
    return True


def substitute(pattern: Type, solution: Solution, keep: bool = False) -> Type:
    if isinstance(pattern, ListOf):
        return ListOf(substitute(pattern.item, solution, keep))
    return solution.get(pattern, types.NOTHING if pattern in _VARIABLES and not keep else pattern)


def _describe(pattern: Type) -> str:
    if isinstance(pattern, ListOf) and pattern.item in _VARIABLES:
        return "a list" + _VARIABLES[pattern.item][2]
    return _VARIABLES[pattern][1] if pattern in _VARIABLES else types.describe(pattern)
