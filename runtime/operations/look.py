"""The Look group: questions to the answerer, and comparisons with text by the matcher."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from vpl import specs
from vpl.runtime.names import vocabulary
from vpl.runtime.roles import Models
from vpl.runtime.scheduler import gather
from vpl.runtime.values import NotFound, Region
from vpl.words import singular

T = TypeVar("T")


def winner(options: list[T], rate: Callable[[], list[float]], what: str) -> T:
    if not options:
        raise NotFound(f"there are no {what} to choose from")
    if len(options) == 1:
        return options[0]
    ratings = rate()
    return options[ratings.index(max(ratings))]


def as_caption(text: str) -> str:
    return f"a photo of {text}"


def _ratings(models: Models, views: list[Region], question: str, options: list[str]) -> list[float]:
    """The mean over the views of each option's log-probability."""
    rated = gather(partial(models.answerer.rate, view, question, options) for view in views)
    return [sum(ratings) / len(views) for ratings in zip(*rated, strict=True)]


def _views(region: Region, about: Region | None) -> list[Region]:
    return [region] if about is None or about == region else [region, about]


def ask(models: Models, region: Region, question: str, about: Region | None = None) -> str:
    answers = gather(partial(models.answerer.answer, view, question) for view in _views(region, about))
    return pick(models, region, question, list(dict.fromkeys(answers)), about)


def pick(models: Models, region: Region, question: str, options: list[str], about: Region | None = None) -> str:
    return winner(options, lambda: _ratings(models, _views(region, about), question, options), "options")


def belief(models: Models, region: Region, question: str, about: Region | None = None) -> float:
    """The logarithm of the odds of "yes" against "no"."""
    no, yes = _ratings(models, _views(region, about), question, ["no", "yes"])
    return yes - no


def check(models: Models, region: Region, question: str, about: Region | None = None) -> bool:
    return belief(models, region, question, about) > 0


def who(models: Models, region: Region, question: str) -> str:
    """The answerer's own word for a person varies with the scene: "batter", "goalie", "family"."""
    answer, kinds = ask(models, region, question), specs.names().kinds["person"].words
    if not any(found.label == "person" for found in models.detector.detect(region.picture)):
        return answer
    meaning = vocabulary(models.labels).get(singular(answer.rpartition(" ")[2]))
    return answer if meaning and "person" not in meaning.labels else pick(models, region, question, list(kinds))


def looks(models: Models, region: Region, property: str) -> bool:
    return check(models, region, f"is the {region.label} {property}?" if region.label else f"is this {property}?")


def caption(models: Models, region: Region) -> str:
    thing = ask(models, region, "what is this a picture of?")
    color = ask(models, region, f"what color is the {thing}?")
    return thing if color in thing else f"{color} {thing}"


def read(models: Models, region: Region) -> str:
    return models.reader.read(region)


def choose(models: Models, region: Region, options: list[str]) -> str:
    return winner(options, lambda: models.matcher.match(region, list(map(as_caption, options))), "options")


OPERATIONS: dict[str, Callable[..., Any]] = {
    **{f"Region.{method.__name__}": method for method in (ask, pick, check, who, looks, caption, read, choose)},
}
