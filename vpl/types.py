"""The types of vpl, and how they combine."""

from functools import cached_property

from msgspec import Struct


class Named(Struct, frozen=True):
    name: str

    def __str__(self) -> str:
        return self.name


class ListOf(Struct, frozen=True):
    item: "Type"

    def __str__(self) -> str:
        return "list" if self.item == NOTHING else f"list[{self.item}]"


class Record(Struct, frozen=True, dict=True):
    fields: tuple[tuple[str, "Type"], ...]

    @cached_property
    def leaves(self) -> tuple["Type", ...]:
        return tuple(leaf for _, field in self.fields for leaf in leaves(field))

    @cached_property
    def depth(self) -> int:
        return 1 + max(depth(field) for _, field in self.fields)

    def __str__(self) -> str:
        return "{" + ", ".join(f'"{name}": {kind}' for name, kind in self.fields) + "}"


Type = Named | ListOf | Record

BOOL, INT, FLOAT, STR, REGION, IMAGE = map(Named, ("bool", "int", "float", "str", "Region", "Image"))
# The type of a faulty expression. It fits anywhere, so that one mistake gives one message.
ERROR = Named("?")
# The items of `[]`.
NOTHING = Named("nothing")

NAMED = {kind.name: kind for kind in (BOOL, INT, FLOAT, STR, REGION, IMAGE)}


def join(a: Type, b: Type) -> Type | None:
    """The one type that holds the values of both, if there is one."""
    if ERROR in (a, b):
        return ERROR
    if a == b or b == NOTHING:
        return a
    if a == NOTHING:
        return b
    if a in (INT, FLOAT) and b in (INT, FLOAT):
        return FLOAT
    if isinstance(a, ListOf) and isinstance(b, ListOf):
        item = join(a.item, b.item)
        return None if item is None else ListOf(item)
    if isinstance(a, Record) and isinstance(b, Record) and dict(a.fields).keys() == (others := dict(b.fields)).keys():
        fields = tuple((name, both) for name, kind in a.fields if (both := join(kind, others[name])) is not None)
        return Record(fields) if len(fields) == len(others) else None
    return None


def fits(found: Type, needed: Type) -> bool:
    return ERROR in leaves(found) or join(needed, found) in (needed, ERROR)


def leaves(kind: Type) -> tuple[Type, ...]:
    if isinstance(kind, Record):
        return kind.leaves
    return leaves(kind.item) if isinstance(kind, ListOf) else (kind,)


def depth(kind: Type) -> int:
    if isinstance(kind, Record):
        return kind.depth
    return 1 + depth(kind.item) if isinstance(kind, ListOf) else 0


def is_ordered(kind: Type) -> bool:
    return is_ordered(kind.item) if isinstance(kind, ListOf) else kind in (INT, FLOAT, STR, ERROR, NOTHING)


def is_printable(kind: Type) -> bool:
    return not {REGION, IMAGE} & set(leaves(kind))


def describe(kind: Type) -> str:
    """The type as it stands in a sentence."""
    if isinstance(kind, Record):
        return f"a record {kind}"
    return f"an {kind}" if kind in (INT, IMAGE) else f"a {kind}"
