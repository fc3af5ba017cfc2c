"""With `--question`: an object, direction, number or negation in the question that the program leaves out."""

from collections.abc import Iterator
from functools import cache

from vpl import specs, words
from vpl.compiler import core
from vpl.compiler import syntax as s
from vpl.compiler.rules.view import Finding, View

CODE = "dropped-word"
QUESTION = "Is there a cat to the left of the chair?"
BAD = 'return image.exists("cat")'
GOOD = 'return image.exists("cat", left_of=image.the("chair"))'

# What else, beside the relation and its opposite, can say a direction.
_AXES = {
    "left_of": ("x", "left", "right"),
    "above": ("y", "top", "bottom", "on"),
    "behind": ("depth",),
}
# Things that an operation deals with by itself.
_UNSEARCHED = ("background", "text", "page", "word", "emoji", "box", "viewer")
_COUNTING = ("many", "more", "fewer", "than", "no", "of")


@cache
def _usual_names() -> dict[str, str]:
    names = specs.names()
    kinds = {word: label for label, own in names.kinds.items() for members in own.words.values() for word in members}
    return {word: label for label, synonyms in names.synonyms.items() for word in synonyms} | kinds


def _senses(said: list[str]) -> set[str]:
    """The words in the singular, and the detector's own word for each that has one."""
    singulars = list(map(words.singular, said))
    phrases = [*singulars, *(" ".join(singulars[index : index + 2]) for index in range(len(said) - 1))]
    singulars += [word.removesuffix("es") for word in said]
    return {*singulars, *(_usual_names()[phrase] for phrase in phrases if phrase in _usual_names()), *phrases}


def objects_named(question: list[str]) -> list[list[str]]:
    """The noun phrases that plainly are such: after an article, a number or a word of counting."""
    openers = specs.words().determiners | set(_COUNTING)
    return [
        question[phrase.start : phrase.stop]
        for phrase in words.noun_phrases(question)
        if phrase.start
        and (question[phrase.start - 1] in openers or words.number(question[phrase.start - 1]) is not None)
    ]


def _values(view: View) -> list[object]:
    constants = [node for node in (*view.nodes, *view.program.params.values()) if isinstance(node, core.Constant)]
    return [item for node in constants for item in (node.value if isinstance(node.value, list) else [node.value])]


def _said(view: View) -> list[str]:
    return [word for value in _values(view) if isinstance(value, str) for word in words.split(value)]


def _objects_left_out(view: View) -> Iterator[str]:
    senses = _senses(_said(view))
    for phrase in objects_named(view.question):
        nouns = [word for word in phrase if not words.is_adjective(word)] or phrase
        if senses.isdisjoint(_senses(nouns)) and words.singular(nouns[-1]) not in _UNSEARCHED:
            yield " ".join(phrase)


def objects_left_out(program: core.Program, question: str) -> set[str]:
    return set(_objects_left_out(View(program, question)))


def _forms_left_out(view: View) -> Iterator[str]:
    values, said, question = _values(view), _said(view), view.question
    used = {name.removeprefix("Region.") for node in view.applied for name in (node.operation, *node.keywords)}
    known = specs.words()
    # With several pictures, "left" may be one of them.
    for name, others in _AXES.items():
        pair = (name, known.relations[name].opposite)
        cues = known.relations[pair[0]].words | known.relations[pair[1]].words
        if (
            not view.program.together
            and used.isdisjoint((*pair, *others, "side", "Image.blur_background"))
            and cues.isdisjoint(said)
        ):
            yield from [word for word in question if word in cues][:1]
    numbers = {value for value in values if type(value) in (int, float)} | set(map(words.number, said))
    for word in question:
        if (number := words.number(word)) and number > 1 and numbers.isdisjoint((number - 1, number, number + 1)):
            yield from (
                [word]
                if question[question.index(word) + 1 :][:1] not in (["images"], ["pictures"], ["photos"], [])
                else []
            )
    denies = (
        not used.isdisjoint(("not", "!=", "not in", "<", "<=", ">=", "-", "Image.blur_background", "Image.color_pop"))
        or 0 in numbers
        or not known.negations.isdisjoint(said)
    )
    if not denies and not (any(value is False for value in values) and view.tests):
        yield from [word for word in question if word in known.negations][:1]


def check(view: View) -> Iterator[Finding]:
    for word in [*_objects_left_out(view), *_forms_left_out(view)] if view.question else ():
        last = [statement for statement in view.statements if isinstance(statement, s.Return)][-1]
        yield Finding(last.span, f'the question says "{word}", but the program does not', "take it into account")
