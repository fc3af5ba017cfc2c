"""Reads off the possible answers that a question names with "or"."""

import re

from vpl import specs
from vpl import words as english

_ARTICLES = ("a", "an", "the")
_FILLERS = (
    *_ARTICLES,
    "to",
    "on",
    "in",
    "at",
    "of",
    "made",
    "is",
    "are",
    "it",
    "they",
    "its",
    "maybe",
    "perhaps",
    "rather",
    ",",
)
_PLACES = ("side", "part", "half", "one", "of", ",")
_PICTURES = ("image", "picture", "photo")
_SHADES = ("light", "dark", "pale", "bright")


def named_options(words: list[str], first_counts: bool) -> tuple[str, ...]:
    """The words on both sides of the last "or", and before commas, or nothing if they cannot be told for sure.

    `first_counts` says that the clause before the first comma ends in an option too.
    """
    pivot = len(words) - 1 - words[::-1].index("or")
    start = next((index for index in range(pivot + 1, len(words)) if words[index] not in _FILLERS), None)
    if start is None or words[start] in specs.words().auxiliaries:
        return ()
    run = next((run for run in english.runs(words) if start in run), range(start, start + 1))
    last, rest, has_article = words[start : run.stop], words[run.stop :], words[start - 1] in _ARTICLES
    if rest[:1] == ["and"] and english.is_adjective(last[-1]) and len(rest) == 2:
        last = [*last, *rest]
    elif english.content(last)[0] and (
        (rest[:1] == ["to"] and rest[1:2] != ["the"]) or rest[:2] in (["of", "a"], ["of", "an"])
    ):
        return ()
    clauses = [clause.split() for clause in re.split(r" , | or ", " ".join(words[:pivot]).removesuffix(" ,"))]
    earlier = [_option(clause, last, has_article) for clause in clauses[0 if first_counts or not clauses[1:] else 1 :]]
    # In "a red or a blue car", the noun belongs to both.
    if len(earlier[-1]) == 1 and english.is_adjective(earlier[-1][0]) and english.is_adjective(last[0]):
        last = last if english.is_adjective(last[-1]) else last[:1]
    options = tuple(dict.fromkeys(" ".join(option) for option in [*earlier, last] if option))
    return options if len(options) > 1 else ()


def _opposed(clause: list[str], word: str) -> list[str]:
    """The clause's own word of place, if the other option is one."""
    relations = specs.words().relations
    own = [relation for relation in relations.values() if word in relation.words]
    opposites = {cue for relation in own if relation.opposite for cue in relations[relation.opposite].words}
    any_place = {cue for relation in relations.values() for cue in relation.words} if own else set()
    return ([one for one in clause if one in opposites] or [one for one in clause if one in any_place])[-1:]


def _option(clause: list[str], last: list[str], has_article: bool) -> list[str]:
    """The option that ends the clause, which is taken to be built like the last one."""
    if place := _opposed(clause, last[0]):
        return place
    while clause[1:] and (clause[-1] in _PLACES or (clause[-1] in _PICTURES and clause[-2] not in _ARTICLES)):
        clause = clause[:-1]
    if clause[-2:-1] == ["and"] and len(clause) > 2 and all(map(english.is_adjective, clause[-3::2])):
        return clause[-3:]
    runs = english.runs(clause)
    if not runs or runs[-1].stop < len(clause):
        return clause[-1:]
    run, before = clause[runs[-1].start :], " ".join(clause[: runs[-1].start][-1:])
    if before not in ("the", "this", "that", "these", "those") or (has_article and len(clause) > len(run) + 2):
        return run if before not in ("is", "are") or has_article or run[-1] == last[-1] else run[-1:]
    if run[-1] == last[-1] or (len(last) > 1 and last[0] == run[-2:][0]):
        return run[-len(last) :]
    if has_article and len(clause) == len(run) + 1:
        return run
    return run[-2:] if run[-2:][0] in _SHADES and run[2:] else run[-1:]
