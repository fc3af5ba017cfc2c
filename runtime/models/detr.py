"""DETR as the detector. One pass over a picture serves every `find`."""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from vpl import specs
from vpl.runtime.cache import ResultCache
from vpl.runtime.models.adapter import Adapter
from vpl.runtime.models.device import Device
from vpl.runtime.pictures import render
from vpl.runtime.scheduler import Kernel, call, once
from vpl.runtime.values import Picture, Region
from vpl.specs import Model

Guess = tuple[int, float, float, float, float, float]
"""A class, its score, and a box's centre, width and height as fractions of the picture."""

_LEAST_KEPT_SCORE = 0.3


def labels_of(model: Model, config: dict[str, Any]) -> dict[int, str]:
    labels = {int(key): label for key, label in config["id2label"].items() if label != "N/A"}
    coco = specs.lineups().default["detect"].labels
    # Checkpoints trained on COCO list 91 classes, but were shown only these 80.
    taught = model.labels or (coco if len(config["id2label"]) == 91 and set(coco) <= set(labels.values()) else None)
    return {index: label for index, label in labels.items() if taught is None or label in taught}


def _repeats(found: Region, surer: Region) -> bool:
    # A sure box inside another is a real object, such as a child in someone's arms. An unsure one is mostly a part.
    is_part = found.score < 0.9 and found.shared_area(surer) >= 0.9 * min(found.area, surer.area)
    return found.label == surer.label and (is_part or found.iou(surer) >= 0.5)


def distinct_objects(picture: Picture, guesses: list[Guess], labels: dict[int, str], threshold: float) -> list[Region]:
    """The guesses that are sure enough, less those that repeat a surer one."""
    kept: list[Region] = []
    for index, score, x, y, width, height in sorted(guesses, key=lambda guess: -guess[1]):
        if score < threshold or index not in labels:
            continue
        left, right = (min(max(edge, 0.0), 1.0) * picture.width for edge in (x - width / 2, x + width / 2))
        top, bottom = (min(max(edge, 0.0), 1.0) * picture.height for edge in (y - height / 2, y + height / 2))
        found = Region(picture, left, top, right, bottom, labels[index], score)
        if found.area and not any(_repeats(found, other) for other in kept):
            kept.append(found)
    return kept


class Detr(Adapter):
    def __init__(self, model: Model, device: Device, results: ResultCache) -> None:
        super().__init__(model, device, results)
        self._labels = labels_of(model, self.config)
        self._backbone, self._transformer = self.graph("backbone"), self.graph("transformer")
        self._kernel = Kernel(self._run, device.batch)

    def detect(self, picture: Picture) -> list[Region]:
        return once(
            picture.memo,
            self,
            lambda: distinct_objects(picture, self.guess(picture), self._labels, self.model.threshold),
        )

    def guess(self, picture: Picture) -> list[Guess]:
        sides = picture.width, picture.height
        # DETR's own rule is 800 pixels on the short side, and at most 1333 on the long. Time goes with the area.
        scale = min(800 / min(sides), 1333 / max(sides), (self.model.pixels / picture.whole().area) ** 0.5)
        width, height = (max(32, int(side * scale + 1e-6)) for side in sides)
        pixels = partial(render, picture.whole(), (width, height), Image.Resampling.BILINEAR)
        return self.remember(
            picture.whole(), (width, height), list[Guess], lambda: call(self._kernel, pixels(), (width, height))
        )

    def _run(self, pixels: list[NDArray[np.uint8]]) -> list[list[Guess]]:
        [features] = self._backbone.run({"pixels": np.stack(pixels)}, stay=True)
        scores, boxes = self._transformer.run({"features": features})
        scores = scores[..., :-1]  # The last class is "no object".
        return [
            [
                (int(row.argmax()), float(row.max()), x, y, width, height)
                for row, (x, y, width, height) in zip(rows, places.tolist(), strict=True)
                if row.max() >= _LEAST_KEPT_SCORE
            ]
            for rows, places in zip(scores, boxes, strict=True)
        ]
