"""OWLv2 or OWL-ViT as the locator. A picture is encoded once, and each name then costs one small product."""

import math
from collections.abc import Hashable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from vpl.runtime.cache import ResultCache
from vpl.runtime.models.adapter import Adapter
from vpl.runtime.models.detr import Guess, distinct_objects
from vpl.runtime.models.device import Device
from vpl.runtime.pictures import render, render_padded
from vpl.runtime.scheduler import Kernel, call, once
from vpl.runtime.values import Picture, Region
from vpl.specs import Model

_GUESSES_KEPT = 200
_NAMES_KEPT = 2048


def _logit(chance: float) -> float:
    return math.log(chance / (1 - chance))


class Owl(Adapter):
    def __init__(self, model: Model, device: Device, results: ResultCache) -> None:
        super().__init__(model, device, results)
        self._picture, self._name = self.graph("picture"), self.graph("name")
        self._encoder, self._namer = Kernel(self._encode, min(device.batch, 4)), Kernel(self._embed, device.batch)
        self._names: dict[Hashable, bytes] = {}
        # OWLv2 pads a picture to a square, whereas OWL-ViT stretches it.
        self._pads = self.config["model_type"] == "owlv2"

    def locate(self, picture: Picture, noun: str) -> list[Region]:
        def objects() -> list[Region]:
            # The model's scores are moved so that its threshold lies at one half.
            edge = _logit(min(max(self.model.threshold, 1e-6), 1 - 1e-6))
            guesses = [(0, 1 / (1 + math.exp(edge - guess[1])), *guess[2:]) for guess in self.guess(picture, noun)]
            return distinct_objects(picture, guesses, {0: noun}, 0.01)

        return once(picture.memo, (self, noun), objects)

    def guess(self, picture: Picture, noun: str) -> list[Guess]:
        """The best boxes, with logits for scores."""

        def score() -> list[Guess]:
            key = self.key(picture.whole(), None)
            rows = once(picture.memo, key, lambda: self.results.encoding(key, lambda: self._encoding(picture)))
            logits = (rows[:, :-6] @ self._vector(noun) + rows[:, -6]) * rows[:, -5]
            side = max(picture.width, picture.height)
            boxes = rows[:, -4:] * ([side / picture.width, side / picture.height] * 2 if self._pads else 1)
            best = np.argsort(-logits, kind="stable")[:_GUESSES_KEPT]
            return [
                (0, logit, x, y, width, height)
                for logit, (x, y, width, height) in zip(logits[best].tolist(), boxes[best].tolist(), strict=True)
            ]

        return self.remember(picture.whole(), noun, list[Guess], score)

    def _encoding(self, picture: Picture) -> NDArray[np.float32]:
        side = self.config["vision_config"].get("image_size", 768)
        if self._pads:
            return call(self._encoder, render_padded(picture, side, (0, 0, 0)))
        return call(self._encoder, render(picture.whole(), (side, side), Image.Resampling.BICUBIC))

    def _encode(self, pixels: list[NDArray[np.uint8]]) -> list[NDArray[np.float32]]:
        return list(np.concatenate(self._picture.run({"pixels": np.stack(pixels)}), axis=-1))

    def _vector(self, noun: str) -> NDArray[np.float32]:
        def embed() -> bytes:
            ids = self.tokenizer.encode(f"a photo of a {noun}").ids
            return call(self._namer, ids, len(ids))

        if len(self._names) > _NAMES_KEPT:
            self._names.clear()
        stored = once(self._names, noun, lambda: self.results.value((self.folder.name, noun), bytes, embed))
        return np.frombuffer(stored, np.float32)

    def _embed(self, spellings: list[Any]) -> list[bytes]:
        return [row.tobytes() for row in self._name.run({"ids": np.array(spellings, np.int64)})[0]]
