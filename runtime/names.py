"""What an object name asks of the detector: "Dogs", "a sofa", "woman", "red car", "animal"."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from vpl import specs
from vpl.diagnostics import did_you_mean
from vpl.runtime.values import Failure
from vpl.specs import Role


@dataclass(frozen=True)
class Meaning:
    labels: frozenset[str]
    kinds: frozenset[str] = frozenset()
    """If any, the kinds of the label that count: a child is a person who looks like a boy or a girl."""
    look: str = ""

    @property
    def roles(self) -> set[Role]:
        return {"detect", "answer"} if self.kinds or self.look else {"detect"}


class UnknownName(Failure):
    def __init__(self, name: str, labels: Collection[str]) -> None:
        super().__init__(f"the detector cannot find {name[:60]!r}")
        self.hint = did_you_mean(name, labels, cutoff=0.85) or (
            "it knows only the objects that `vpl models --names` lists. "
            'For others, put the question to the picture with `image.ask("...")` or `image.check("...")`'
        )


@lru_cache(maxsize=8)
def vocabulary(labels: frozenset[str]) -> dict[str, Meaning]:
    """Every noun that a detector with these labels can serve, in the singular."""
    names = specs.names()
    nouns = {word: Meaning(frozenset(members) & labels) for word, members in names.groups.items()}
    for label in labels:
        only = frozenset([label])
        kinds = names.kinds[label].words if label in names.kinds else {}
        for word in {word for words in kinds.values() for word in words}:
            nouns[word] = Meaning(only, frozenset(kind for kind, words in kinds.items() if word in words))
        nouns |= dict.fromkeys([label.lower(), *names.synonyms.get(label, ())], Meaning(only))
    return {noun: meaning for noun, meaning in nouns.items() if meaning.labels}


@lru_cache(maxsize=1024)
def resolve(name: str, labels: frozenset[str]) -> Meaning:
    names, nouns = specs.names(), vocabulary(labels)
    words = re.findall(r"[^\W_]+|[,&+/]", name.lower()) if len(name) <= 200 else []
    if words[1:] and words[0] in names.articles:
        del words[0]
    for start in range(len(words)):
        if meaning := _noun(words[start:], nouns):
            if not _are_adjectives(words[:start], nouns):
                break
            return replace(meaning, look=" ".join(words[:start]))
    raise UnknownName(name, nouns)


def is_noun(words: list[str], labels: frozenset[str]) -> bool:
    return _noun(words, vocabulary(labels)) is not None


def _noun(words: list[str], nouns: dict[str, Meaning]) -> Meaning | None:
    spellings = (" ".join([*words[:-1], last]) for last in _singulars(words[-1]))
    return next((nouns[noun] for noun in spellings if noun in nouns), None)


def _singulars(word: str) -> Iterator[str]:
    yield specs.names().plurals.get(word, word)
    for ending, singular in (("s", ""), ("es", ""), ("ies", "y")):
        if word.endswith(ending):
            yield word.removesuffix(ending) + singular


def _are_adjectives(words: list[str], nouns: dict[str, Meaning]) -> bool:
    """False for the start of "man on a horse", "player riding horse" or "cats and horses": none is a kind of horse."""
    names = specs.names()
    if any(word in names.not_adjectives or word.isdigit() for word in words):
        return False
    if words and (words[-1] == "and" or not words[-1].isalpha() or (words[1:] and words[-1].endswith("ing"))):
        return False
    return not any(word not in names.also_adjectives and _noun([word], nouns) for word in words[:-1])
