"""When no program can answer, the question may go to the answerer whole, but never against a confirmed absence."""

import re

from vpl import specs, words
from vpl.compiler.api import compile
from vpl.compiler.core import Program
from vpl.generate.question import Question
from vpl.generate.shorthand import quoted
from vpl.runtime.evaluator import Step
from vpl.runtime.names import BadName, resolve, vocabulary
from vpl.runtime.operations import find, knowledge, look
from vpl.runtime.roles import Models
from vpl.runtime.runner import Result
from vpl.runtime.values import Failure, Picture

# An absence is confirmed when the answerer's log odds for "is there one?" are below this. The locator misses more than
# the detector does, so for its names the answerer has to be surer.
_DENIAL = {"detect": -1.0, "locate": -2.2}


def direct_program(question: Question) -> Program | None:
    """The question as one call of the answerer, if it has the kind of answer that the answerer can give."""
    text, expected = quoted(question.text), question.expected
    calls = {
        "yes or no": f"image.check({text})",
        "option": f"image.pick({text}, {quoted(list(expected.options))})",
        "number": f"round(number(image.ask({text})))",
    }
    if question.together or expected.kind in ("region", "picture"):
        return None
    return compile(f"# {question.text}\nreturn {calls.get(expected.kind, f'image.ask({text})')}\n")


def _answer(models: Models, picture: Picture, question: Question) -> bool | int | str:
    whole, text = picture.whole(), question.text
    match question.expected.kind:
        case "yes or no":
            return look.check(models, whole, text)
        case "option":
            return look.pick(models, whole, text, list(question.expected.options))
        case "number":
            return round(knowledge.number(look.ask(models, whole, text)))
    return look.ask(models, whole, text)


def fruitless_searches(trace: list[Step]) -> list[Step]:
    return [step for step in trace if step.name in ("find", "the") and step.arguments and not step.value]


def is_absent(models: Models, picture: Picture, name: str) -> bool:
    """Whether the answerer, too, denies that there is such a thing."""
    try:
        is_known = all(meaning.labels for meaning in resolve(name, models.labels))
    except BadName:
        return False
    return find.presence(models, picture, name) < _DENIAL["detect" if is_known else "locate"]


def confirmed_absence(models: Models, result: Result) -> str | None:
    """The name of something that the program looked for, and that is not in the picture."""
    for step in fruitless_searches(result.trace):
        region, name = step.arguments[0], step.keywords.get("name") or step.arguments[1]
        places = [
            f"{key.replace('_', ' ')} the {other.label or 'picture'}"
            for key, other in step.keywords.items()
            if key != "name"
        ]
        if is_absent(models, region.picture, name) or (
            places and is_absent(models, region.picture, " ".join([name, *places]))
        ):
            return str(name)
    return None


def _missing_subject(models: Models, picture: Picture, question: Question) -> str | None:
    """What the question takes for granted, as in "What is the dog eating?", if neither model sees it.

    Only the detector's nouns are judged: of other words it is not known whether they name an object at all.
    """
    said, nouns = question.words, vocabulary(models.labels)
    taken = (
        ["person"] if said[:1] == ["who"] and not any(found.label for found in models.detector.detect(picture)) else []
    )
    for phrase in words.noun_phrases(said):
        before = " ".join(said[max(phrase.start - 2, 0) : phrase.start])
        noun = [word for word in said[phrase.start : phrase.stop] if not words.is_adjective(word)]
        if noun and re.search(r"\b(the|this|that|these|those|my|our|his|her|their|(kind|type|breed) of)$", before):
            taken += [form for form in words.spellings(noun) if form in nouns][:1]
    for name in taken:
        # Whether a person is a man or a boy is a guess, and no ground for saying that nobody is there.
        if is_absent(models, picture, name) and not any(
            found.label in nouns[name].labels for found in models.detector.detect(picture)
        ):
            return name
    return None


def _is_supposed(name: str, question: Question) -> bool:
    """Whether the question only supposes the thing, as "Is the cat under a car?" does the car, and denies nothing."""
    is_plain = (specs.words().negations | {"or"}).isdisjoint(question.words)
    return is_plain and bool(re.search(rf"\b(a|an|any) {re.escape(name)}", " ".join(question.words)))


def _asks_whole_picture(result: Result, question: Question) -> bool:
    return any(
        step.name in ("ask", "pick", "check", "who") and step.arguments[1:2] == (question.text,) and not step.keywords
        for step in result.trace
    )


def settle(models: Models, pictures: list[Picture], result: Result, question: Question, may_ask: bool) -> None:
    """Turn a failure into the answerer's own answer, or an answer about nothing into `not_found`."""
    if question.together or question.expected.kind in ("region", "picture"):
        return
    [picture] = pictures
    if result.status != "ok":
        # With no fruitless search, as for the third of two cars, the program itself has shown the absence.
        is_shown = result.status == "not_found" and not fruitless_searches(result.trace)
        absent = confirmed_absence(models, result)
        if absent and question.expected.kind == "yes or no" and _is_supposed(absent, question):
            result.status, result.answer, result.span = "ok", False, None
            result.message = f"the answer is no, because there is no {absent}"
        if not may_ask or is_shown or absent:
            return
        try:
            answer = _answer(models, picture, question)
        except Failure:
            return
    elif not _asks_whole_picture(result, question):
        return
    is_unchecked = result.status == "ok" or not fruitless_searches(result.trace)
    if is_unchecked and (missing := _missing_subject(models, picture, question)):
        result.status, result.answer, result.message = "not_found", None, f"found no {missing!r}"
        return
    if result.status != "ok":
        result.status, result.answer, result.span, result.is_direct = "ok", answer, None, True
        result.message = f"the question went to the answerer whole, because the program had no answer: {result.message}"
