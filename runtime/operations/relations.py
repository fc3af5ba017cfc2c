"""The Relations group, as specs/relations.yaml defines it."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from vpl.runtime.values import Failure, Region

_RELATIONS: dict[str, Callable[[Region, Region], bool]] = {
    "left_of": lambda a, b: a.x < b.x,
    "right_of": lambda a, b: a.x > b.x,
    "above": lambda a, b: a.y < b.y,
    "below": lambda a, b: a.y > b.y,
    "on": lambda a, b: b.left <= a.x <= b.right and b.top - a.height / 10 <= a.bottom <= b.bottom,
    "inside": lambda a, b: a.shared_area(b) >= 0.8 * a.area,
    "near": lambda a, b: a.gap(b) <= math.hypot(a.picture.width, a.picture.height) / 10,
    "overlaps": lambda a, b: a.shared_area(b) > 0,
}


def require_one_picture(region: Region, *others: Region) -> None:
    if any(other.picture is not region.picture for other in others):
        raise Failure("these regions are in different pictures, so they have no place relative to each other")


def holds(relation: str, region: Region, /, other: Region) -> bool:
    require_one_picture(region, other)
    return region != other and _RELATIONS[relation](region, other)


def distance(a: Region, b: Region) -> float:
    require_one_picture(a, b)
    return math.hypot(a.x - b.x, a.y - b.y)


def gap(a: Region, b: Region) -> float:
    require_one_picture(a, b)
    return a.gap(b) or -a.iou(b)


OPERATIONS: dict[str, Callable[..., Any]] = {
    **{f"Region.{relation}": partial(holds, relation) for relation in _RELATIONS},
    "distance": distance,
    "gap": gap,
}
