"""`best`: which region a description refers to. The matcher judges looks, and geometry what a crop cannot show."""

import math
from collections.abc import Callable
from functools import partial
from statistics import median
from typing import Any

from vpl import specs, words
from vpl.runtime.operations.look import as_caption, winner
from vpl.runtime.roles import Models
from vpl.runtime.scheduler import gather
from vpl.runtime.values import Region

# Weights on the scale of the matcher's cosines: of a place that the description names, and of a doubling in size.
_PLACE_WEIGHT = 0.12
_SIZE_WEIGHT = 0.01


def _nearness(region: Region) -> float:
    """What is near the camera is large, and stands low in the picture."""
    return math.sqrt(region.area) + region.bottom


def _places(regions: list[Region], description: str) -> list[float]:
    """How well each region fits the description's words of place and size, each counting from 0 to 1."""
    middle = median(region.x for region in regions)
    measures: dict[str, Callable[[Region], float]] = {
        "nearness": _nearness,
        "offset": lambda region: abs(region.x - middle),
    }
    said, names = words.split(description), specs.names()
    # After one of these, the description has turned to some other object.
    end = next(
        (at for at, word in enumerate(said) if at and word in ("behind", "next", "beside", "near", "holding")),
        len(said),
    )
    fits = [0.0] * len(regions)
    for extreme in {extreme for word in said[:end] if (extreme := (names.extremes | names.places).get(word))}:
        values = [
            measures[extreme.measure](one) if extreme.measure in measures else getattr(one, extreme.measure)
            for one in regions
        ]
        low, span = min(values), max(values) - min(values) or 1
        fits = [
            fit + (1 if extreme.greatest else -1) * (value - low) / span
            for fit, value in zip(fits, values, strict=True)
        ]
    return fits


def best(models: Models, regions: list[Region], description: str) -> Region:
    def rate() -> list[float]:
        matches = gather(partial(models.matcher.match, region, [as_caption(description)]) for region in regions)
        if any(region.picture is not regions[0].picture for region in regions):
            return [match for [match] in matches]
        # Other things being equal, people mean the more prominent object.
        return [
            match + _PLACE_WEIGHT * place + _SIZE_WEIGHT * math.log2(region.area)
            for region, [match], place in zip(regions, matches, _places(regions, description), strict=True)
        ]

    return winner(regions, rate, "regions")


OPERATIONS: dict[str, Callable[..., Any]] = {"best": best}
