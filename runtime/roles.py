"""What operations need of models. Adapters provide these, and so do the tests' scripted scenes."""

from collections.abc import Sequence
from typing import Protocol

from vpl.runtime.values import Picture, Region


class Detector(Protocol):
    def detect(self, picture: Picture) -> list[Region]:
        """Every object of every label, the surest first."""


class Matcher(Protocol):
    def match(self, region: Region, texts: Sequence[str]) -> list[float]:
        """How well each text describes the region. Higher is better."""


class Answerer(Protocol):
    def answer(self, region: Region, question: str) -> str: ...

    def rate(self, region: Region, question: str, options: Sequence[str]) -> list[float]:
        """How likely each option is as the answer. Higher is better."""


class Models(Protocol):
    @property
    def labels(self) -> frozenset[str]:
        """The detector's classes, which are known without fetching it."""

    @property
    def detector(self) -> Detector: ...

    @property
    def matcher(self) -> Matcher: ...

    @property
    def answerer(self) -> Answerer: ...
