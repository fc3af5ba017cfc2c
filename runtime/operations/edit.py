"""The Edit group. An edit only notes what is to be painted, so a chain of them makes one copy of the picture."""

from collections.abc import Callable
from dataclasses import replace as amend
from functools import partial
from typing import Any

from PIL import Image

from vpl import limits
from vpl.runtime import painting
from vpl.runtime.roles import Models
from vpl.runtime.scheduler import gather, on_host
from vpl.runtime.values import Edited, Failure, Region, edited_pictures

Canvas = Region | Edited
Regions = Region | list[Region]

# However small a region is, painting it takes as long as this many pixels.
_LEAST_PIXELS = 100_000


def _listed(canvas: Canvas, regions: Regions) -> list[Region]:
    listed = regions if isinstance(regions, list) else [regions]
    if any(region.picture is not canvas.picture for region in listed):
        raise Failure("a region of one picture cannot be edited in another")
    return listed


def _edited(canvas: Canvas, touched: list[Region], paint: Callable[[Image.Image], None]) -> Edited:
    earlier = canvas if isinstance(canvas, Edited) else Edited(canvas.picture, (), canvas.picture.whole().area)
    work = sum(max(region.area, _LEAST_PIXELS) for region in touched)
    return Edited(canvas.picture, (*earlier.strokes, paint), earlier.work + work)


def _each(canvas: Canvas, regions: Regions, paint: Callable[..., None], *arguments: Any) -> Edited:
    listed = _listed(canvas, regions)

    def paint_all(pixels: Image.Image) -> None:
        for region in listed:
            paint(pixels, region, *arguments)

    return _edited(canvas, listed, paint_all)


def _hosted(paint: Callable[..., None]) -> Callable[..., None]:
    return lambda *arguments: on_host(partial(paint, *arguments))


def segment(models: Models, region: Region) -> Region:
    return region if region.outline else amend(region, outline=models.segmenter.outline(region))


def blur(canvas: Canvas, regions: Regions) -> Edited:
    return _each(canvas, regions, _hosted(painting.blur))


def _set_off(change: Callable[[Image.Image], Image.Image], models: Models, canvas: Canvas, regions: Regions) -> Edited:
    outlined = gather(partial(segment, models, region) for region in _listed(canvas, regions))
    paint = _hosted(painting.change_background)
    touched = [canvas.picture.whole(), *outlined]
    return _edited(canvas, touched, lambda pixels: paint(pixels, outlined, change) if outlined else None)


def cover(canvas: Canvas, regions: Regions, fill: str = "black") -> Edited:
    paint, material = painting.read_fill(fill)
    return _each(canvas, regions, _hosted(paint), material)


def tag(canvas: Canvas, regions: Regions, labels: str | list[str] | None = None) -> Edited:
    listed = _listed(canvas, regions)
    texts = labels if isinstance(labels, list) else [region.label if labels is None else labels for region in listed]
    if len(texts) != len(listed):
        raise Failure(f"there are {len(listed)} regions to tag, but {len(texts)} labels")
    return _edited(canvas, listed, lambda pixels: _hosted(painting.tag)(pixels, listed, texts))


def replace(models: Models, canvas: Canvas, regions: Regions, description: str) -> Edited:
    return _each(canvas, regions, painting.repaint, partial(models.inpainter.inpaint, description=description))


def develop(answer: Any) -> None:
    """Paint the edited pictures in an answer, while their originals are still at hand."""
    waiting = list(dict.fromkeys(edited_pictures(answer)))
    if sum(edited.work for edited in waiting) > limits.EDITED_MEGAPIXELS * 1e6:
        raise Failure(f"the edits are {limits.past('edited_megapixels', 'megapixels')}")
    for edited in waiting:
        assert edited.picture.pixels
        edited.pixels = on_host(on_host(edited.picture.pixels).copy)
        for stroke in edited.strokes:
            stroke(edited.pixels)


OPERATIONS: dict[str, Callable[..., Any]] = {
    "Region.segment": segment,
    **{f"Image.{edit.__name__}": edit for edit in (blur, cover, tag, replace)},
    "Image.blur_background": partial(_set_off, painting.soften),
    "Image.color_pop": partial(_set_off, painting.drain),
}
