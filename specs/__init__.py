"""The YAML specs, each validated against its record type as it loads."""

from functools import cache
from pathlib import Path
from typing import Literal, TypeVar

import msgspec

from vpl.errors import SetupError

T = TypeVar("T")
Role = Literal["detect", "match", "answer", "write"]

OPERATION_GROUPS = ("find", "look", "relations", "geometry", "helpers")


class Spec(msgspec.Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    pass


class Operation(Spec, frozen=True, kw_only=True):
    signatures: list[str]
    short: str
    long: str = ""
    examples: list[str]
    question_types: list[str] = []
    known_as: list[str] = []
    """What ViperGPT, VisProg and hurried programmers call it."""
    role: Role | None = None
    choices: dict[str, list[str]] = {}
    """The texts that a parameter accepts, where there are only a few."""
    total: bool = False
    """Whether it gives a value for all arguments of the right types."""


class Group(Spec, frozen=True):
    title: str
    about: str
    operations: dict[str, Operation]


class Model(Spec, frozen=True):
    name: str
    revision: str
    architecture: str
    licence: str
    megabytes: int
    pixels: int = 0
    """The largest area at which the detector sees a picture."""
    threshold: float = 0.0
    labels: list[str] = []


class Kinds(Spec, frozen=True):
    question: str
    words: dict[str, list[str]]


class Names(Spec, frozen=True):
    synonyms: dict[str, list[str]]
    groups: dict[str, list[str]]
    kinds: dict[str, Kinds]
    plurals: dict[str, str]
    articles: list[str]
    also_adjectives: list[str]
    not_adjectives: list[str]


class Example(Spec, frozen=True):
    question: str
    program: str


class Prompts(Spec, frozen=True):
    instructions: str
    together: str
    repair: str
    repair_object: str
    function_words: frozenset[str]
    examples: list[Example]


def load(path: Path, record: type[T]) -> T:
    try:
        return msgspec.yaml.decode(path.read_bytes(), type=record)
    except msgspec.MsgspecError as error:
        raise SetupError(f"{path} is not a valid spec: {error}") from error


def _bundled(name: str, record: type[T]) -> T:
    return load(Path(__file__).with_name(f"{name}.yaml"), record)


@cache
def groups() -> dict[str, Group]:
    return {name: _bundled(name, Group) for name in OPERATION_GROUPS}


@cache
def operations() -> dict[str, Operation]:
    return {name: operation for group in groups().values() for name, operation in group.operations.items()}


@cache
def models() -> dict[Role, Model]:
    return _bundled("models", dict[Role, Model])


@cache
def names() -> Names:
    return _bundled("names", Names)


@cache
def prompts() -> Prompts:
    return _bundled("prompts", Prompts)
