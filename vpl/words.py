"""The little English that vpl reads for itself: words, their classes, and the phrases that may name objects."""

import re
from functools import cache
from itertools import pairwise

from vpl import specs

# What may follow "3 or" to make it a bound.
UPWARD, DOWNWARD = ("higher", "greater", "larger", "above", "over"), ("lower", "smaller", "below", "under")

_ADJECTIVE = re.compile(r"[^\W\d_]{3,}(ed|ful|ish|less|ous)|looking")
_OF_THE_PICTURE = r"(?: edge| side)?(?: of th\w+ (?:picture|pic|photo|photograph|image|frame|shot))?(?! of| edge| side)"
_PLAIN_FORMS = {
    r"\bcan't\b": "can not",
    r"n't\b": " not",
    r"\b(what|who|where|how|there|it|that|he|she)'s\b": r"\1 is",
    r"'re\b": " are",
    r"\bright (now|here|there|away)\b": r"\1",
    r"\b(not a|no) single\b": "no",
    rf"\b((further|farther|higher) up|(closer|nearer)( to)? the top{_OF_THE_PICTURE})\b": "higher",
    rf"\b((further|farther|lower) down|(closer|nearer)( to)? the bottom{_OF_THE_PICTURE})\b": "lower",
    rf"\b(?:f[au]rthest|closest|nearest|most(?= to))(?: to| on)?(?: the)? (left|right){_OF_THE_PICTURE}\b": r"\1most",
    r"\bfirst ((?:\w+ ){1,3}?)from the (left|right)\b": r"\2most \1",
    r"\bf[au]rther (?:to the )?(left|right) than\b": r"\1 of",
    r"\b(am i (right|correct)|is it the case) that\b": "is it true that",
    rf"(?<=\d or )({'|'.join(UPWARD)})\b(?=[.?!]|$)": "more",
    rf"(?<=\d or )({'|'.join(DOWNWARD)})\b(?=[.?!]|$)": "fewer",
    r"\b(above|below) the (level|height) of\b": r"\1",
    r"\bwhereabouts\b": "where",
}


def split(text: str) -> list[str]:
    """The words in lower case, with contractions and roundabout directions made plain, commas, and symbols."""
    text = text.lower().replace("\u2019", "'")
    for wording, plain in _PLAIN_FORMS.items():
        text = re.sub(wording, plain, text)
    return re.findall(r"\d+\.\d+|[^\W_]+(?:'s\b)?|!=|-(?=\d)|[^\w\s.?!;:'\"()\u201c\u201d\u2018_-]", text)


def singular(word: str) -> str:
    names = specs.names()
    if word in names.plurals:
        return names.plurals[word]
    if word in names.always_plural or word.endswith(("ss", "us", "is", "'s")) or len(word) < 3 + word.endswith("as"):
        return word
    return re.sub(r"(?<=ss|sh|ch)es$|(?<=x)es$|s$", "", re.sub(r"ies$", "y", word))


def spellings(noun: list[str]) -> list[str]:
    """The noun as it stands, and each way in which it may be a plural: "wine glasses", "mousses"."""
    last = noun[-1]
    return [
        " ".join([*noun[:-1], form]) for form in (singular(last), last, last.removesuffix("s"), last.removesuffix("es"))
    ]


def on_record(noun: list[str]) -> str | None:
    return next((form for form in spellings(noun) if form in nouns_on_record()), None)


def is_adjective(word: str) -> bool:
    return word in specs.names().adjectives or bool(_ADJECTIVE.fullmatch(word))


def is_participle(word: str) -> bool:
    return len(word) > 4 and word.endswith("ing") and word not in specs.names().nouns_in_ing


def number(word: str) -> int | None:
    numbers = specs.words().numbers
    return int(word) if word.isdecimal() and len(word) < 10 else numbers.index(word) if word in numbers else None


@cache
def function_words() -> frozenset[str]:
    words = specs.words()
    classes = (words.auxiliaries, words.interrogatives, words.determiners, words.negations, words.connectives)
    cues = (word for relation in words.relations.values() for word in relation.words)
    return frozenset().union(*classes, words.prepositions, words.others, words.numbers, cues)


@cache
def nouns_on_record() -> frozenset[str]:
    names = specs.names()
    others = (*names.synonyms.values(), *(words for kinds in names.kinds.values() for words in kinds.words.values()))
    labels = specs.lineups().default["detect"].labels
    return frozenset([*names.compounds, *labels, *names.groups, *(word for words in others for word in words)])


def _is_object_after_all(words: list[str], at: int) -> bool:
    """As in "a man with a camera" and "any pictures on the wall", where such a word is not about the photo itself."""
    word = words[at].removesuffix("s")
    if word not in ("camera", "frame", "picture", "photo", "photograph"):
        return False
    if not re.search(
        r"(?<!is this )\b(a|an|any|many|there)$|^(where is|find|locate|count|blur|hide|cover)( all)? the$",
        " ".join(words[:at]),
    ):
        return False
    return word in ("camera", "frame") or bool(
        re.match(r"(is |are )?(on|hang\w*|above|there)\b", " ".join(words[at + 1 :]))
    )


def content(words: list[str]) -> list[bool]:
    """For each word, whether it says something of its own, as opposed to giving the sentence its form."""
    marks = [word[0].isalpha() and word not in function_words() for word in words]
    for index, (first, second) in enumerate(pairwise(words)):
        if second == "can" and (first in specs.words().determiners or is_adjective(first)):
            marks[index + 1] = True
        if _is_object_after_all(words, index + 1):
            marks[index + 1] = True
        if on_record([first, second]):
            marks[index] = marks[index + 1] = True
    return marks


def runs(words: list[str]) -> list[range]:
    """The stretches of content words."""
    marks = "".join("x" if mark else " " for mark in content(words))
    return [range(*found.span()) for found in re.finditer("x+", marks)]


def noun_phrases(words: list[str]) -> list[range]:
    """In each stretch, the adjectives and nouns up to a plural, a verb or a further adjective. It is a guess."""
    phrases = []
    for run in runs(words):
        follows_determiner = run.start > 0 and words[run.start - 1] in specs.words().determiners
        start = run.start + (is_participle(words[run.start]) and not follows_determiner)
        end = start
        while end < run.stop and (is_adjective(words[end]) or is_participle(words[end]) or words[end].endswith("'s")):
            end += 1
        if end == run.stop:
            if follows_determiner and words[start] in specs.names().also_nouns:
                phrases.append(range(start, start + 1))
            continue
        end += 1
        while end < run.stop and _continues(words[end - 1], words[end]):
            end += 1
        phrases.append(range(start, end))
    return phrases


def _continues(noun: str, following: str) -> bool:
    return bool(on_record([noun, following])) or (
        singular(noun) == noun and not (is_adjective(following) or is_participle(following))
    )


def relations_named(words: list[str]) -> set[str]:
    return {name for name, relation in specs.words().relations.items() if not relation.words.isdisjoint(words)}


def quotations(text: str) -> list[str]:
    """What stands in quotes, in which case and punctuation matter."""
    return re.findall(r"[\"\u201c][^\"\u201d]*[\"\u201d]|(?<!\w)'[^']+'(?!\w)", text)


def identity(text: str) -> str:
    """The same for two wordings only if they say the same."""
    return " ".join([*split(text), *quotations(text)]) or text
