"""The Find group: what the detector or the locator sees, narrowed by place, relations, kind and look."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from operator import attrgetter
from typing import Any

from vpl import specs
from vpl.runtime.names import Meaning, resolve
from vpl.runtime.operations import depth
from vpl.runtime.operations.look import belief, looks, pick
from vpl.runtime.operations.relations import holds, require_one_picture
from vpl.runtime.roles import Models
from vpl.runtime.scheduler import gather
from vpl.runtime.values import NotFound, Picture, Region
from vpl.words import singular

# How much the answerer's word on whether a thing is there counts, beside the locator's score.
_ANSWERER_WEIGHT = 0.5
# A further instance needs these odds, and the first share of the best one's. With the second share it needs no more.
_LEAST_ODDS, _LEAST_SHARE, _EQUAL_SHARE = 1.5, 0.55, 0.85


def _odds(region: Region) -> float:
    return region.score / max(1 - region.score, 1e-9)


def presence(models: Models, picture: Picture, name: str) -> float:
    """The answerer's log odds that the picture has such a thing."""
    is_plural = name.rpartition(" ")[2] in specs.names().always_plural or singular(name) != name
    return belief(
        models,
        picture.whole(),
        f"are there any {name}?" if is_plural else f"is there {'an' if name[0] in 'aeiou' else 'a'} {name}?",
    )


def _located(models: Models, picture: Picture, noun: str) -> list[Region]:
    """The locator always proposes something. It is believed if the answerer, asked separately, leans the same way."""
    works: list[Callable[[], Any]] = [
        partial(models.locator.locate, picture, noun),
        partial(presence, models, picture, noun),
    ]
    proposed, believed = gather(works)
    if not proposed or math.log(_odds(proposed[0])) + _ANSWERER_WEIGHT * believed <= 0:
        return []
    best = _odds(proposed[0])
    least = min(max(_LEAST_ODDS, _LEAST_SHARE * best), _EQUAL_SHARE * best)
    return [proposed[0], *(other for other in proposed[1:] if _odds(other) >= least)]


def _candidates(models: Models, region: Region, meaning: Meaning, relations: dict[str, Region]) -> list[Region]:
    """What geometry alone lets through."""
    if meaning.labels:
        seen = [found for found in models.detector.detect(region.picture) if found.label in meaning.labels]
    else:
        seen = _located(models, region.picture, meaning.noun)
    return [
        candidate
        for candidate in seen
        if candidate.shared_area(region) >= candidate.area / 2
        and all(_relates(models, relation, candidate, other) for relation, other in relations.items())
    ]


def _relates(models: Models, relation: str, region: Region, other: Region) -> bool:
    if relation in depth.RELATIONS:
        return depth.holds(relation, models, region, other)
    return holds(relation, region, other)


def _qualifies(models: Models, meaning: Meaning, candidate: Region) -> bool:
    if meaning.kinds:
        # The matcher would be quicker, but it takes most adults for boys and girls.
        kinds = specs.names().kinds[candidate.label]
        if pick(models, candidate, kinds.question, list(kinds.words)) not in meaning.kinds:
            return False
    return all(looks(models, candidate, look) for look in meaning.looks)


def _matches(
    models: Models, region: Region, name: str, relations: dict[str, Region], wanted_all: bool
) -> Iterator[Region]:
    """For each of the name's meanings, its objects or only the first. Those after it are then never looked at."""
    require_one_picture(region, *relations.values())
    for meaning in resolve(name, models.labels):
        found, qualifies = _candidates(models, region, meaning, relations), partial(_qualifies, models, meaning)
        if meaning.extreme:
            found.sort(key=attrgetter(meaning.extreme.measure), reverse=meaning.extreme.greatest)
        if wanted_all and not meaning.extreme:
            verdicts = gather(partial(qualifies, candidate) for candidate in found)
            yield from (candidate for candidate, verdict in zip(found, verdicts, strict=True) if verdict)
        elif first := next(filter(qualifies, found), None):
            yield first


def find(models: Models, region: Region, name: str, **relations: Region) -> list[Region]:
    return sorted(dict.fromkeys(_matches(models, region, name, relations, True)), key=lambda found: -found.score)


def the(models: Models, region: Region, name: str, **relations: Region) -> Region:
    if best := max(_matches(models, region, name, relations, False), key=attrgetter("score"), default=None):
        return best
    where = " and".join(
        f" {relation.replace('_', ' ')} the {other.label or 'region'}" for relation, other in relations.items()
    )
    raise NotFound(f"found no {name!r}{where}")


def exists(models: Models, region: Region, name: str, **relations: Region) -> bool:
    return any(_matches(models, region, name, relations, False))


def count(models: Models, region: Region, name: str, **relations: Region) -> int:
    return len(find(models, region, name, **relations))


OPERATIONS: dict[str, Callable[..., Any]] = {
    f"Region.{method.__name__}": method for method in (find, the, exists, count)
}
