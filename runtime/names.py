"""What a noun phrase asks of the models: "Dogs", "a sofa", "red car", "woman on a bike", "the leftmost lantern"."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from vpl import specs
from vpl.runtime.values import Failure
from vpl.specs import Role
from vpl.words import content, is_adjective, singular, spellings, split

MAX_NAME_CHARACTERS = 200
_JOINERS = ("and", "or", ",", "&", "+", "/")


@dataclass(frozen=True)
class Meaning:
    """One kind of object. With no labels, it is the locator's to find."""

    labels: frozenset[str]
    noun: str = ""
    kinds: frozenset[str] = frozenset()
    """If any, the kinds of the label that count: a child is a person who looks like a boy or a girl."""
    looks: tuple[str, ...] = ()
    extreme: specs.Extreme | None = None

    @property
    def roles(self) -> set[Role]:
        if not self.labels:
            return {"locate", "answer"}
        return {"detect", "answer"} if self.kinds or self.looks else {"detect"}


class BadName(Failure):
    def __init__(self, name: str, fault: str, hint: str) -> None:
        super().__init__(f"{name[:60]!r} is not the name of an object: {fault}")
        self.hint = hint


@lru_cache(maxsize=8)
def vocabulary(labels: frozenset[str]) -> dict[str, Meaning]:
    """Every noun that a detector with these labels can serve, in the singular."""
    names = specs.names()
    nouns = {word: Meaning(frozenset(members)) for word, members in names.groups.items() if labels >= set(members)}
    nouns |= dict.fromkeys(names.everything, Meaning(labels))
    for label in sorted(labels):
        only = frozenset([label])
        kinds = names.kinds[label].words if label in names.kinds else {}
        for word in {word for words in kinds.values() for word in words}:
            nouns[word] = Meaning(only, kinds=frozenset(kind for kind, words in kinds.items() if word in words))
        nouns |= dict.fromkeys(names.synonyms.get(label, ()), Meaning(only))
    return nouns | {" ".join(split(label)): Meaning(frozenset([label])) for label in sorted(labels)}


@lru_cache(maxsize=1024)
def resolve(name: str, labels: frozenset[str]) -> tuple[Meaning, ...]:
    """A meaning for each kind of object that the name joins with "and" or "or"."""
    if len(name) > MAX_NAME_CHARACTERS:
        raise BadName(name, f"it is longer than {MAX_NAME_CHARACTERS} characters", "use a few words")
    words, nouns = split(name), vocabulary(labels)
    if whole := _known(words, nouns):
        return (whole,)
    end = next((index for index in range(1, len(words)) if _starts_description(words, index, nouns)), len(words))
    description = re.sub(r"^(who|which|that) (is|are) ", "", " ".join(words[end:]))
    parts: list[list[str]] = [[]]
    for word in words[:end]:
        if word not in _JOINERS or (parts[-1] and is_adjective(parts[-1][-1]) and not _is_list(words, parts[-1])):
            parts[-1].append(word)
        elif parts[-1]:
            parts.append([])
    meanings = [_phrase(name, part, nouns) for part in [part for part in parts if part] or [[]]]
    return tuple(replace(one, looks=(*one.looks, description)) if description else one for one in meanings)


def _is_list(words: list[str], before: list[str]) -> bool:
    """True for "orange and apple", where no adjective follows the joiner as in "orange and white cat"."""
    following = words[words.index(before[-1]) + 2 :]
    return not following or not is_adjective(following[0])


def _starts_description(words: list[str], index: int, nouns: dict[str, Meaning]) -> bool:
    names, word, before = specs.names(), words[index], words[index - 1]
    if not words[index + 1 :] or before in names.articles or before in _JOINERS:
        return word.endswith("ing") and len(word) > 5 and _known([before], nouns) is not None
    if word in names.prepositions or (word in names.extremes and words[index + 1] == "of"):
        return True
    is_verb = word.endswith(("ing", "ed")) and len(word) > 5 and not is_adjective(before)
    return (
        is_verb
        and before not in names.extremes
        and before not in names.not_names
        and not _known(words[index : index + 2], nouns)
    )


def _is_second_half(word: str) -> bool:
    """As "haired" is of "curly-haired"."""
    return is_adjective(word) and word not in specs.names().adjectives


def _is_plain(words: list[str], nouns: dict[str, Meaning]) -> bool:
    """Whether the words are a noun phrase by themselves."""
    is_plural = singular(words[-1]) != words[-1]
    return (
        is_plural
        or is_adjective(words[0])
        or not all(content(words)[1:])
        or words[0] in ("there", "the")
        or _known(words, nouns) is not None
    )


def _phrase(name: str, words: list[str], nouns: dict[str, Meaning]) -> Meaning:
    names, extreme, owner = specs.names(), None, ""
    adjectives: list[str] = []
    while words[1:] and not _known(words, nouns):
        word = words[0]
        if f"{word} {singular(words[1])}" in names.compounds:
            break
        # In "first aid kit" and "no parking sign", such a word is part of the noun.
        if word in names.not_names and words[2:] and not _is_plain(words[1:], nouns):
            break
        if word in names.not_names or word.isdigit():
            hint = "name the object alone, and count, sort or negate in the program"
            raise BadName(name, f"`{word}` does not say how it looks", hint)
        if word in names.extremes and not extreme:
            extreme = names.extremes[word]
        elif word.endswith("'s"):
            owner, adjectives = " ".join(["the", *adjectives, word]), []
        elif is_adjective(word) or word in _JOINERS or (words[2:] and _is_second_half(words[1])):
            adjectives.append(word)
        elif word not in names.articles:
            break
        words = words[1:]
    if not any(char.isalpha() for word in words for char in word):
        raise BadName(name, "it has no noun", 'name a kind of object, such as "lamp"')
    meaning = _known(words, nouns) or Meaning(frozenset(), " ".join([*words[:-1], singular(words[-1])]))
    return replace(meaning, looks=tuple(filter(None, (" ".join(adjectives), owner))), extreme=extreme)


def is_noun(words: list[str], labels: frozenset[str]) -> bool:
    """Whether the words are, exactly, a noun that the detector serves."""
    return _known(words, vocabulary(labels)) is not None


def _known(words: list[str], nouns: dict[str, Meaning]) -> Meaning | None:
    if not words:
        return None
    return next((nouns[noun] for noun in spellings(words) if noun in nouns), None)
