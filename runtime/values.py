"""The values that are particular to vpl, and the two ways in which an evaluation ends without one."""

import math
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from vpl.diagnostics import Span

if TYPE_CHECKING:
    from PIL import Image


class Failure(Exception):
    """The answer needs a value that cannot be had."""

    span: Span | None = None


class NotFound(Failure):
    """The answer needs something that is not in the picture."""


@dataclass(eq=False)
class Picture:
    """An upright picture. The regions in a result keep it, but not its pixels."""

    name: str
    width: int
    height: int
    digest: str = ""
    pixels: "Callable[[], Image.Image] | None" = field(default=None, repr=False)
    memo: dict[Hashable, Any] = field(default_factory=dict, repr=False)
    """What models have said of it during this run."""

    def whole(self) -> "Region":
        return Region(self, 0.0, 0.0, float(self.width), float(self.height))

    def release(self) -> None:
        self.pixels = None
        self.memo.clear()


@dataclass(frozen=True, eq=False)
class Outline:
    """A coarse map from the picture's top left corner, in which levels above 128 are the object."""

    levels: "Image.Image"
    scale: float
    """Cells of the map to one pixel of the picture."""
    box: tuple[int, int, int, int]
    """The pixels for which the map counts."""


@dataclass(frozen=True, slots=True)
class Region:
    """A box in the pixels of its upright picture, origin top left. Two regions are equal if their boxes are."""

    picture: Picture = field(repr=False)
    left: float
    top: float
    right: float
    bottom: float
    label: str = field(default="", compare=False)
    score: float = field(default=1.0, compare=False)
    outline: Outline | None = field(default=None, compare=False, repr=False)

    def pixels(self) -> "Image.Image":
        """A copy of the region in RGB, for a user's own operation. After the run, its picture has no pixels."""
        if self.picture.pixels is None:
            raise ValueError("a region has pixels only while its program runs")
        box = math.floor(self.left), math.floor(self.top), math.ceil(self.right), math.ceil(self.bottom)
        return self.picture.pixels().crop(box)

    @property
    def box(self) -> tuple[float, float, float, float]:
        return self.left, self.top, self.right, self.bottom

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def y(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def area(self) -> float:
        return self.width * self.height

    def shared_area(self, other: "Region") -> float:
        across, down = self._shared_extent(other)
        return max(across, 0) * max(down, 0)

    def gap(self, other: "Region") -> float:
        across, down = self._shared_extent(other)
        return math.hypot(min(across, 0), min(down, 0))

    def iou(self, other: "Region") -> float:
        shared = self.shared_area(other)
        return shared / (self.area + other.area - shared)

    def _shared_extent(self, other: "Region") -> tuple[float, float]:
        return (
            min(self.right, other.right) - max(self.left, other.left),
            min(self.bottom, other.bottom) - max(self.top, other.top),
        )


@dataclass(eq=False)
class Edited:
    """The value of the type Image. In an answer, it has `pixels`."""

    picture: Picture
    strokes: "tuple[Callable[[Image.Image], None], ...]" = field(repr=False)
    work: float = field(repr=False)
    """The pixels that are copied and painted to make it."""
    pixels: "Image.Image" = field(init=False, repr=False)
    file: str | None = None
    """Where it has been saved."""


def edited_pictures(answer: Any) -> Iterator[Edited]:
    if isinstance(answer, Edited):
        yield answer
    elif isinstance(answer, list | dict):
        for item in answer.values() if isinstance(answer, dict) else answer:
            yield from edited_pictures(item)


def to_json(value: Any) -> Any:
    if isinstance(value, Edited):
        return {"file": value.file, "width": value.picture.width, "height": value.picture.height}
    if isinstance(value, Region):
        return {"box": [round(edge, 1) for edge in value.box], "label": value.label, "score": round(value.score, 3)}
    if isinstance(value, list):
        return [to_json(item) for item in value]
    if isinstance(value, dict):
        return {key: to_json(item) for key, item in value.items()}
    return value
