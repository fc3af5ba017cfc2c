"""The Find group: the picture's detections, narrowed by place, relations, kind and look."""

from collections.abc import Callable
from functools import partial
from typing import Any

from vpl import specs
from vpl.runtime.names import Meaning, resolve
from vpl.runtime.operations.look import looks, pick
from vpl.runtime.operations.relations import holds, require_one_picture
from vpl.runtime.roles import Models
from vpl.runtime.scheduler import gather
from vpl.runtime.values import NotFound, Region


def _candidates(
    models: Models, region: Region, name: str, relations: dict[str, Region]
) -> tuple[list[Region], Callable[[Region], bool]]:
    """What geometry alone lets through, and the dearer test that each has still to pass."""
    meaning = resolve(name, models.labels)
    require_one_picture(region, *relations.values())
    found = [
        candidate
        for candidate in models.detector.detect(region.picture)
        if candidate.label in meaning.labels
        and candidate.shared_area(region) >= candidate.area / 2
        and all(holds(relation, candidate, other) for relation, other in relations.items())
    ]
    return found, partial(_qualifies, models, meaning)


def _qualifies(models: Models, meaning: Meaning, candidate: Region) -> bool:
    if meaning.kinds:
        # The matcher would be quicker, but it takes most adults for boys and girls.
        kinds = specs.names().kinds[candidate.label]
        if pick(models, candidate, kinds.question, list(kinds.words)) not in meaning.kinds:
            return False
    return not meaning.look or looks(models, candidate, meaning.look)


def find(models: Models, region: Region, name: str, **relations: Region) -> list[Region]:
    found, qualifies = _candidates(models, region, name, relations)
    verdicts = gather(partial(qualifies, candidate) for candidate in found)
    return [candidate for candidate, verdict in zip(found, verdicts, strict=True) if verdict]


def the(models: Models, region: Region, name: str, **relations: Region) -> Region:
    found, qualifies = _candidates(models, region, name, relations)
    for candidate in filter(qualifies, found):
        return candidate
    where = " and".join(
        f" {relation.replace('_', ' ')} the {other.label or 'region'}" for relation, other in relations.items()
    )
    raise NotFound(f"found no {name!r}{where}")


def exists(models: Models, region: Region, name: str, **relations: Region) -> bool:
    found, qualifies = _candidates(models, region, name, relations)
    return any(map(qualifies, found))


def count(models: Models, region: Region, name: str, **relations: Region) -> int:
    return len(find(models, region, name, **relations))


OPERATIONS: dict[str, Callable[..., Any]] = {
    f"Region.{method.__name__}": method for method in (find, the, exists, count)
}
