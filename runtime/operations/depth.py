"""How far away regions are."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from vpl.runtime.operations.relations import require_one_picture
from vpl.runtime.roles import Models
from vpl.runtime.values import Region

RELATIONS: dict[str, Callable[[float, float], bool]] = {"behind": lambda a, b: a > b, "in_front_of": lambda a, b: a < b}


def depth(models: Models, region: Region) -> float:
    """The median over the middle of the box, since its corners mostly show what is behind the object."""
    depths, picture = models.ranger.depths(region.picture), region.picture

    def middle(centre: float, extent: float, scale: float) -> slice:
        start = math.floor((centre - extent / 4) * scale)
        return slice(start, max(math.ceil((centre + extent / 4) * scale), start + 1))

    rows = middle(region.y, region.height, depths.shape[0] / picture.height)
    return float(np.median(depths[rows, middle(region.x, region.width, depths.shape[1] / picture.width)]))


def holds(relation: str, models: Models, region: Region, /, other: Region) -> bool:
    require_one_picture(region, other)
    return region != other and RELATIONS[relation](depth(models, region), depth(models, other))


OPERATIONS: dict[str, Callable[..., Any]] = {
    "Region.depth": depth,
    **{f"Region.{relation}": partial(holds, relation) for relation in RELATIONS},
}
