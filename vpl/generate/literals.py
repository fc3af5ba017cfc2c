"""The texts that a program for a question may hold, each made of the question's own words."""

import re
from collections.abc import Iterator

from vpl import specs, words
from vpl.generate.question import Question

_LONGEST_PHRASE = 4


def phrases(question: Question) -> Iterator[str]:
    """Each stretch of content words and each part of one, also in the singular."""
    said = question.vocabulary
    for run in words.runs(said):
        for start in run:
            for end in range(start + 1, min(start + _LONGEST_PHRASE, run.stop) + 1):
                yield " ".join(said[start:end])
                yield words.on_record(said[start:end]) or words.spellings(said[start:end])[0]


def _nouns(question: Question) -> list[str]:
    """The phrases that may name an object. "baseball" alone is not one in "the baseball jersey"."""
    said, names = question.vocabulary, specs.names()
    heads = {said[phrase.stop - 1] for phrase in words.noun_phrases(said)}
    # In "is the lake calm or rough?" nothing marks where the noun ends.
    for place in words.noun_phrases(said) if said[:1] in (["is"], ["are"]) else ():
        if len(place) > 1 and said[place.stop : place.stop + 1] in ([], ["or"], ["and"]):
            heads.add(said[place.stop - 2])
    # After "does", a verb looks like the rest of a noun.
    is_loose = bool({"do", "does", "did", "can"} & set(said)) or question.expected.kind in ("region", "anything")
    nouns = []
    for phrase in phrases(question):
        last = phrase.split()[-1]
        is_noun = (
            not (words.is_adjective(last) or words.is_participle(last) or last.endswith("'s"))
            or last in names.also_nouns
        )
        is_head = any(last in (head, words.singular(head)) for head in heads) or last in words.nouns_on_record()
        if (
            is_noun and (is_head or is_loose) and not words.is_participle(phrase.split()[0])
        ) or phrase in words.nouns_on_record():
            nouns.append(phrase)
    nouns = [noun for noun in nouns if words.singular(noun.split()[-1]) not in names.not_objects]
    if question.expected.kind in ("picture", "region"):
        return [*nouns, "person", "face", "object"]
    if not nouns and not {"anything", "something"}.isdisjoint(said):
        return ["object"]
    return (
        [*nouns, "person"]
        if not nouns or any(re.fullmatch(r"s?he|who|(any|some|every)(one|body)", word) for word in said)
        else nouns
    )


def subjects(question: Question) -> list[str]:
    """The bare nouns of the first phrase that has any."""
    said, nouns = question.vocabulary, _nouns(question)
    bare = [
        noun
        for noun in nouns
        if not words.is_adjective(noun.split()[0]) or noun in words.nouns_on_record() or " " not in noun
    ]
    for run in words.runs(said) if not question.remarks else ():
        own = {*said[run.start : run.stop], *map(words.singular, said[run.start : run.stop])}
        if first := [noun for noun in bare if noun.split()[-1] in own]:
            # Only the boxes can tell which is "the leftmost car". A description is weighed whole by `best`.
            before = said[max(run.start - 1, 0) : run.start + 1] if question.expected.kind != "region" else []
            extremes = [word for word in before if word.endswith(("most", "est"))]
            return [f"{word} {noun}" for word in extremes if word in specs.names().extremes for noun in first] or first
    return bare


def heads(question: Question) -> list[str]:
    """What a description is of: its first noun, or else a person, as in "striped scarf"."""
    nouns = subjects(question)
    known = [noun for noun in nouns if noun in words.nouns_on_record()]
    return [*known, "person"] if known else [*nouns, "person", "object"]


def _afterthought(said: list[str]) -> str:
    """The look in a closing clause such as "that is dark red" or "who is sleeping"."""
    last = words.runs(said)[-1:]
    if not last or not re.search(r"\b(that|which|who) (is|are|looks?)$", " ".join(said[: last[0].start])):
        return ""
    look = said[last[0].start : last[0].stop]
    return " ".join(look) if len(look) == 1 or all(map(words.is_adjective, look)) else ""


def object_names(question: Question) -> list[str]:
    nouns, said = _nouns(question), question.vocabulary
    text, look = " ".join(said), _afterthought(said)
    later = re.findall(r"\b(?:that|which|who) (?:is|are|looks?) (\w+)", text)
    qualifiers = [word for word in later if words.content([word])[0]] + list(filter(words.is_participle, said))
    qualifiers += [word for word in said if word in specs.names().extremes and question.expected.kind == "picture"]
    # In "Is there a kite that is red?", a search for any kite would answer another question.
    if look and "there" in said and {"and", "than"}.isdisjoint(said) and not words.relations_named(said) - {"inside"}:
        return [f"{look} {noun}" for noun in nouns if noun != look] or nouns
    extremes = [word for word in said if word in specs.names().extremes and word.endswith(("most", "est"))]
    things = [run for run in words.runs(said) if run.start and said[run.stop - 1] != "box"]
    is_about_one = len(things) <= 1 and (specs.words().negations | {"but"}).isdisjoint(said)
    if extremes and is_about_one and question.expected.kind == "picture":
        return [f"{word} {noun}" for word in extremes for noun in nouns]
    described = [
        f"{word} {noun}"
        for word in [*qualifiers, *filter(None, [look])]
        for noun in nouns
        if word == look or not words.is_participle(word) or f"{word} {noun}" in text
    ]
    return [*nouns, *described]


def whole_names(question: Question) -> list[str]:
    """The names that leave out no adjective. To count every car would not answer "How many red cars?"."""
    said, names = list(map(words.singular, question.words)), object_names(question)

    def is_cut(name: str) -> bool:
        own = list(map(words.singular, name.split()))
        before = [question.words[at - 1] for at in range(1, len(said)) if said[at : at + len(own)] == own]
        return bool(before) and all(words.is_adjective(word) and f"{word} {name}" in names for word in before)

    return names if question.remarks else [name for name in names if not is_cut(name)]


def lookups(question: Question) -> Iterator[str]:
    """The question with a thing that it points at named by the answerer: "What does a {...} eat?"."""
    text = question.text
    pointers = list(re.finditer(r"(?i)\b(?:this|these|that|those|the) (\w+)", text))
    for found in pointers if not question.together and not re.search(r'["\\{}]', text) else ():
        noun = found[1].lower()
        if words.content([noun])[0] and (
            not found[0].lower().startswith("the ") or noun in specs.words().telling_words
        ):
            for article in ("a ", "the ", ""):
                name = f'{{image.ask("What {noun} is this?")}}'
                yield f'f"{text[: found.start()]}{article}{name}{text[found.end() :]}"'
