"""The Geometry group."""

import math
from collections.abc import Callable
from operator import attrgetter
from typing import Any

from vpl.runtime.values import Failure, NotFound, Region


def crop(region: Region, left: float, top: float, right: float, bottom: float) -> Region:
    if any(map(math.isnan, (left, top, right, bottom))):
        raise Failure("an edge of the box is not a number")
    left, top = float(max(left, region.left)), float(max(top, region.top))
    right, bottom = float(min(right, region.right)), float(min(bottom, region.bottom))
    part = Region(region.picture, left, top, right, bottom)
    if part.width < 1 or part.height < 1:
        raise NotFound("that part of the picture is empty")
    return part


def side(region: Region, direction: str) -> Region:
    whole = region.picture.whole()
    boxes = {
        "left": (0, 0, region.x, whole.bottom),
        "right": (region.x, 0, whole.right, whole.bottom),
        "above": (0, 0, whole.right, region.y),
        "below": (0, region.y, whole.right, whole.bottom),
    }
    if direction not in boxes:
        raise Failure(f"{direction!r} is not a direction: use one of {', '.join(boxes)}")
    return crop(whole, *boxes[direction])


_PROPERTIES = ("left", "top", "right", "bottom", "x", "y", "width", "height", "area", "label", "score")

OPERATIONS: dict[str, Callable[..., Any]] = {
    **{f"Region.{name}": attrgetter(name) for name in _PROPERTIES},
    "Region.crop": crop,
    "Region.side": side,
}
