"""The YAML specs, each validated against its record type as it loads."""

import re
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Literal, TypeVar

import msgspec
import yaml

from vpl.errors import SetupError
from vpl.folders import read_text

T = TypeVar("T")
Role = Literal["detect", "locate", "match", "answer", "depth", "read", "segment", "inpaint", "write", "embed"]

OPERATION_GROUPS = ("find", "look", "relations", "geometry", "knowledge", "edit", "helpers")

_PASTING_SLIPS = {
    r"^ *\t": "is indented with a tab: use spaces",
    r"(^ *|[:-])\xa0|\xa0:": "has a non-breaking space: use a plain one",
    r"^```": "is a Markdown fence: remove it",
}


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
    comparatives: frozenset[str]
    asides: frozenset[str]
    padding: frozenset[str]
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


class _Loader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):  # type: ignore[misc]
    """PyYAML alone would let a repeated key replace the first without a word."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        seen = set()
        for key in (key for key, _ in node.value if isinstance(key, yaml.ScalarNode)):
            if key.value in seen:
                raise yaml.MarkedYAMLError(problem=f"`{key.value}` is given twice", problem_mark=key.start_mark)
            seen.add(key.value)
        return super().construct_mapping(node, deep)


def load(path: Path, record: type[T]) -> T:
    """A section with nothing under it, as when its lines are commented out, counts as absent."""
    text = read_text(path)
    try:
        fields = yaml.load(text, _Loader) or {}
        if isinstance(fields, dict):
            fields = {name: value for name, value in fields.items() if value is not None}
        return msgspec.convert(fields, record)
    except yaml.MarkedYAMLError as error:
        place = f", line {error.problem_mark.line + 1}," if error.problem_mark else ""
        raise SetupError(f"{path}{place} is not valid YAML: {error.problem}{_likely_cause(text)}") from error
    # PyYAML lets the last three through for a value that does not suit its tag, such as the date 2024-13-45.
    except (yaml.YAMLError, msgspec.ValidationError, ValueError, LookupError, AttributeError) as error:
        cause = str(error).partition("\n")[0]
        raise SetupError(f"{path} is not valid: {cause}{_likely_cause(text)}") from error


def _likely_cause(text: str) -> str:
    for pattern, cause in _PASTING_SLIPS.items():
        if found := re.search(pattern, text, re.MULTILINE):
            line = text.count("\n", 0, found.start()) + 1
            return f". Line {line} {cause}"
    return ""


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
