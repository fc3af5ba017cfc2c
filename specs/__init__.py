"""The YAML specs, each validated against its record type as it loads."""

from functools import cache, cached_property
from pathlib import Path
from typing import Literal, TypeVar

import msgspec

from vpl.errors import SetupError
from vpl.folders import read_text

T = TypeVar("T")
Role = Literal["detect", "locate", "match", "answer", "depth", "read", "segment", "inpaint", "write", "embed"]

OPERATION_GROUPS = ("find", "look", "relations", "geometry", "knowledge", "edit", "helpers")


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
    function: str = ""
    """For a user's own operation: `FILE.py:NAME`."""
    batch: int = 0
    """If not 0, the function takes a list for each parameter, with at most this many items, and gives a list."""


class Group(Spec, frozen=True, kw_only=True):
    format: Literal[1] = 1
    title: str = ""
    about: str = ""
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
    fallback: "Model | None" = None
    """What takes its place if the hub refuses it."""


class Lineups(Spec, frozen=True):
    default: dict[Role, Model]
    presets: dict[str, dict[Role, dict[str, object]]]


class Kinds(Spec, frozen=True):
    question: str
    words: dict[str, list[str]]


class Extreme(Spec, frozen=True):
    measure: str
    greatest: bool


class Names(Spec, frozen=True):
    synonyms: dict[str, list[str]]
    groups: dict[str, list[str]]
    kinds: dict[str, Kinds]
    plurals: dict[str, str]
    always_plural: frozenset[str]
    everything: list[str]
    compounds: frozenset[str]
    nouns_in_ing: frozenset[str]
    not_objects: frozenset[str]
    also_nouns: frozenset[str]
    articles: frozenset[str]
    adjectives: frozenset[str]
    prepositions: frozenset[str]
    extremes: dict[str, Extreme]
    places: dict[str, Extreme]
    not_names: frozenset[str]


class Relation(Spec, frozen=True):
    words: frozenset[str]
    opposite: str = ""


class Words(Spec, frozen=True, dict=True):
    auxiliaries: frozenset[str]
    interrogatives: frozenset[str]
    determiners: frozenset[str]
    negations: frozenset[str]
    connectives: frozenset[str]
    prepositions: frozenset[str]
    others: frozenset[str]
    numbers: list[str]
    relations: dict[str, Relation]
    editing: frozenset[str]
    maybe_editing: frozenset[str]
    locating: frozenset[str]
    commands: frozenset[str]
    telling: dict[str, list[str]]

    @cached_property
    def telling_words(self) -> dict[str, str]:
        return {word: usual for usual, words in self.telling.items() for word in words}


class Example(Spec, frozen=True):
    question: str
    program: str


class QuestionType(Spec, frozen=True, kw_only=True):
    definition: str
    answers: list[str] = []
    """The kinds of answer that its questions have, if not all."""
    together: bool = False
    examples: dict[str, str]
    """From a question to its program."""
    questions: list[str] = []

    @property
    def asked(self) -> list[str]:
        return [*self.examples, *self.questions]


class QuestionTypes(Spec, frozen=True, kw_only=True):
    format: Literal[1] = 1
    types: dict[str, QuestionType]


class TypePrompt(Spec, frozen=True):
    operations: list[str]
    snippets: list[Example]


class Compressed(Spec, frozen=True, kw_only=True):
    format: Literal[1] = 1
    specs: str
    """The mark of the specs that it was made from."""
    llm: str
    definitions: dict[str, str]
    types: dict[str, TypePrompt]


class Prompts(Spec, frozen=True):
    instructions: str
    together: str
    relations: str
    masked: str
    repair: str
    refine: str
    classify: str
    decompose: str
    last_steps: dict[str, str]
    shorten: str
    write_snippets: str
    know: str
    know_list: str


def load(path: Path, record: type[T]) -> T:
    try:
        return msgspec.yaml.decode(read_text(path), type=record)
    except msgspec.MsgspecError as error:
        raise SetupError(f"{path} is not valid: {error}") from error


def _bundled(name: str, record: type[T]) -> T:
    return load(Path(__file__).with_name(f"{name}.yaml"), record)


@cache
def groups() -> dict[str, Group]:
    return {name: _bundled(name, Group) for name in OPERATION_GROUPS}


@cache
def operations() -> dict[str, Operation]:
    """Every operation by name. `vpl.add_operations` adds the user's own to this table."""
    return {name: operation for group in groups().values() for name, operation in group.operations.items()}


@cache
def lineups() -> Lineups:
    return _bundled("models", Lineups)


@cache
def names() -> Names:
    return _bundled("names", Names)


@cache
def words() -> Words:
    return _bundled("words", Words)


@cache
def question_types() -> dict[str, QuestionType]:
    return _bundled("types", QuestionTypes).types


@cache
def prompts() -> Prompts:
    return _bundled("prompts", Prompts)
