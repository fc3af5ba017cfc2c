"""What operations need of models. Adapters provide these, and so do the tests' scripted scenes."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from vpl.runtime.values import Outline, Picture, Region
from vpl.specs import Role


class Detector(Protocol):
    def detect(self, picture: Picture) -> list[Region]:
        """Every object of every label, the surest first."""


class Locator(Protocol):
    def locate(self, picture: Picture, noun: str) -> list[Region]:
        """The likeliest places for a noun, the surest first. A score of 0.5 is the edge of doubt."""


class Matcher(Protocol):
    def match(self, region: Region, texts: Sequence[str]) -> list[float]:
        """How well each text describes the region. Higher is better."""


class Answerer(Protocol):
    def answer(self, region: Region, question: str) -> str: ...

    def rate(self, region: Region, question: str, options: Sequence[str]) -> list[float]:
        """The logarithm of how likely each option is as the answer."""


class Ranger(Protocol):
    def depths(self, picture: Picture) -> NDArray[np.float32]:
        """A map of the whole picture, at any resolution. Higher is further away."""


class Reader(Protocol):
    def read(self, region: Region) -> str: ...


class Segmenter(Protocol):
    def outline(self, region: Region) -> Outline: ...


class Inpainter(Protocol):
    def inpaint(self, pixels: Image.Image, mask: Image.Image, description: str) -> Image.Image:
        """The pixels, at any size, with the description painted where the mask is white."""


class Knower(Protocol):
    def know(self, instructions: str, question: str) -> str: ...


class Models(Protocol):
    """A model is fetched when it is first asked for, and `SetupError` says why one cannot be had."""

    def name(self, role: Role) -> str: ...

    def offers(self, role: Role) -> bool:
        """Whether the role's model can be had, found out without fetching it."""

    @property
    def labels(self) -> frozenset[str]:
        """The detector's classes."""

    @property
    def detector(self) -> Detector: ...

    @property
    def locator(self) -> Locator: ...

    @property
    def matcher(self) -> Matcher: ...

    @property
    def answerer(self) -> Answerer: ...

    @property
    def ranger(self) -> Ranger: ...

    @property
    def reader(self) -> Reader: ...

    @property
    def segmenter(self) -> Segmenter: ...

    @property
    def inpainter(self) -> Inpainter: ...

    @property
    def knower(self) -> Knower: ...


# The roles that programs use, from the cheapest to the dearest, and where `Models` has each.
PLAYERS: dict[Role, str] = {
    "detect": "detector",
    "locate": "locator",
    "match": "matcher",
    "answer": "answerer",
    "depth": "ranger",
    "read": "reader",
    "write": "knower",
    "segment": "segmenter",
    "inpaint": "inpainter",
}
