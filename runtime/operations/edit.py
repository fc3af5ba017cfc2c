"""The Edit group. An edit only notes what is to be painted, so a chain of them makes one copy of the picture."""

from collections.abc import Callable
from dataclasses import replace as amend
from functools import partial
from typing import Any

from PIL import Image

from vpl.runtime import painting
from vpl.runtime.roles import Models
from vpl.runtime.scheduler import gather, on_host
from vpl.runtime.values import Edited, Failure, Region

Canvas = Region | Edited
Regions = Region | list[Region]


def _listed(canvas: Canvas, regions: Regions) -> list[Region]:
    listed = regions if isinstance(regions, list) else [regions]
    if any(region.picture is not canvas.picture for region in listed):
        raise Failure("a region of one picture cannot be edited in another")
    return listed


def _edited(canvas: Canvas, *strokes: Callable[[Image.Image], None]) -> Edited:
    return Edited(canvas.picture, (*(canvas.strokes if isinstance(canvas, Edited) else ()), *strokes))


def _stroke(paint: Callable[..., None], *arguments: Any) -> Callable[[Image.Image], None]:
    return lambda pixels: on_host(partial(paint, pixels, *arguments))


def segment(models: Models, region: Region) -> Region:
    return region if region.outline else amend(region, outline=models.segmenter.outline(region))


def blur(canvas: Canvas, regions: Regions) -> Edited:
    return _edited(canvas, *(_stroke(painting.blur, region) for region in _listed(canvas, regions)))


def _set_off(change: Callable[[Image.Image], Image.Image], models: Models, canvas: Canvas, regions: Regions) -> Edited:
    outlined = gather(partial(segment, models, region) for region in _listed(canvas, regions))
    return _edited(canvas, *([_stroke(painting.change_background, outlined, change)] if outlined else []))


def cover(canvas: Canvas, regions: Regions, fill: str = "black") -> Edited:
    paint, material = painting.read_fill(fill)
    return _edited(canvas, *(_stroke(paint, region, material) for region in _listed(canvas, regions)))


def tag(canvas: Canvas, regions: Regions, labels: str | list[str] | None = None) -> Edited:
    listed = _listed(canvas, regions)
    texts = labels if isinstance(labels, list) else [region.label if labels is None else labels for region in listed]
    if len(texts) != len(listed):
        raise Failure(f"there are {len(listed)} regions to tag, but {len(texts)} labels")
    return _edited(canvas, _stroke(painting.tag, listed, texts))


def replace(models: Models, canvas: Canvas, regions: Regions, description: str) -> Edited:
    inpaint = partial(models.inpainter.inpaint, description=description)
    return _edited(
        canvas, *(partial(painting.repaint, region=region, inpaint=inpaint) for region in _listed(canvas, regions))
    )


def develop(value: Any) -> None:
    """Paint the edited pictures in an answer, while their originals are still at hand."""
    if isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            develop(item)
    elif isinstance(value, Edited) and value.picture.pixels and not hasattr(value, "pixels"):
        original = value.picture.pixels
        value.pixels = on_host(lambda: original().copy())
        for stroke in value.strokes:
            stroke(value.pixels)


OPERATIONS: dict[str, Callable[..., Any]] = {
    "Region.segment": segment,
    **{f"Image.{edit.__name__}": edit for edit in (blur, cover, tag, replace)},
    "Image.blur_background": partial(_set_off, painting.soften),
    "Image.color_pop": partial(_set_off, painting.drain),
}
