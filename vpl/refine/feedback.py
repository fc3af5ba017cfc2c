"""Compile, visual and textual feedback on one run, each note tied to a span through the trace.

It is gathered while the run still has its pictures, so what the models have already seen costs nothing again.
"""

import json
from collections.abc import Collection, Iterator
from typing import Any

from vpl import words
from vpl.diagnostics import Span
from vpl.generate.draft import Note
from vpl.generate.question import Question
from vpl.refine.direct import confirmed_absence
from vpl.runtime.evaluator import Step
from vpl.runtime.operations import look
from vpl.runtime.roles import Models
from vpl.runtime.runner import Result
from vpl.runtime.values import Edited, Picture, Region

_SURE_SCORE = 0.9
# Log odds within this of even are a toss-up.
_LEAST_MARGIN = 0.2
_REGIONS_SHOWN = 3
_VALUES_SHOWN = 8
_VALUE_CHARACTERS = 80


def review(
    models: Models, pictures: list[Picture], result: Result, question: Question, kinds: Collection[str], always: bool
) -> list[Note]:
    """The evidence against the run. If there is any, or with `always`, also what describes it."""
    notes = list(_failure(models, result))
    if "visual" in kinds:
        notes += _region_checks(models, result.trace)
    if "textual" in kinds:
        notes += _support(models, result, question)
    if always or any(note.doubt for note in notes):
        notes += _captions(models, pictures, result.trace) if "visual" in kinds else ()
        notes += _values(result) if "textual" in kinds else ()
    return notes


def _failure(models: Models, result: Result) -> Iterator[Note]:
    if result.status == "ok":
        return
    span = result.failed_at
    if result.status == "error":
        yield Note("compile", f"the run failed: {result.message}", span, 1.5, "the run failed here")
    elif absent := confirmed_absence(models, result):
        yield Note("visual", f"there is no {absent} in the picture, and the answerer agrees", span, 0.0, "")
    else:
        yield Note("compile", f"the run has no answer: {result.message}", span, 1.0, "this gave nothing to go on with")


def _regions(trace: list[Step]) -> Iterator[tuple[Step, Region]]:
    """The regions that single steps settled on, and the first of each list."""
    seen: set[Region] = set()
    for step in trace:
        region = step.value[0] if isinstance(step.value, list) and step.value else step.value
        if step.models and isinstance(region, Region) and region not in seen and len(seen) < _REGIONS_SHOWN:
            seen.add(region)
            yield step, region


def _region_checks(models: Models, trace: list[Step]) -> Iterator[Note]:
    for step, region in _regions(trace):
        is_unsure = step.name in ("the", "find") and region.score < _SURE_SCORE
        if is_unsure and not look.check(models, region, f"is this a {region.label}?"):
            yield Note("visual", f"the region found does not look like a {region.label}", step.span, 0.4, "")


def _captions(models: Models, pictures: list[Picture], trace: list[Step]) -> Iterator[Note]:
    for picture in pictures[:2]:
        yield Note("visual", f"the picture shows: {look.caption(models, picture.whole())}", None, 0.0, "")
    for step, region in _regions(trace):
        yield Note("visual", f"the region found shows: {look.caption(models, region)}", step.span, 0.0, "")


def _support(models: Models, result: Result, question: Question) -> Iterator[Note]:
    """Whether the values bear the answer out."""
    checks = [step for step in result.trace if step.name == "check" and len(step.arguments) > 1]
    for step in checks if len(checks) <= 2 else ():
        if abs(look.belief(models, *step.arguments, **step.keywords)) < _LEAST_MARGIN:
            yield Note("textual", "the answerer could not decide this", step.span, 0.2, "")
    if isinstance(answer := result.answer, str) and not question.expected.options:
        said = words.split(answer)
        if not said:
            yield Note("textual", "the answer is empty", None, 0.5, "")
        elif question.expected.kind == "text" and (said in (["yes"], ["no"]) or set(said) <= set(question.words)):
            yield Note("textual", f"the answer {answer!r} tells nothing that the question does not", None, 0.3, "")


def _values(result: Result) -> Iterator[Note]:
    """One note for each place in the program, however often a loop came by it."""
    places: dict[Span, list[Any]] = {}
    for step in result.trace:
        if step.models:
            places.setdefault(step.span, []).append(step.value)
    for span, values in list(places.items())[:_VALUES_SHOWN]:
        yield Note("textual", f"this gave {summary(values[0] if len(values) == 1 else values)}", span, 0.0, "")
    if result.status == "ok":
        yield Note("textual", f"the answer was {summary(result.answer)}. Do the values support it?", None, 0.0, "")


def summary(value: Any) -> str:
    if value is None:
        return "nothing"
    if isinstance(value, Region):
        return f"{value.label or 'a region'} at ({value.x:.0f}, {value.y:.0f})"
    if isinstance(value, Edited):
        return "an edited picture"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{name}: {summary(item)}" for name, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join([*map(summary, value[:5]), *([f"and {len(value) - 5} more"] if value[5:] else [])]) + "]"
    if isinstance(value, str):
        return json.dumps(value[:_VALUE_CHARACTERS] + "..." * (len(value) > _VALUE_CHARACTERS), ensure_ascii=False)
    return f"{value:.4g}" if isinstance(value, float) else str(value)
