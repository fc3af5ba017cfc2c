"""SAM as the segmenter. A picture is encoded once, and each outline then costs only the small decoder."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from vpl.runtime.cache import ResultCache
from vpl.runtime.models.adapter import Adapter
from vpl.runtime.models.device import Device
from vpl.runtime.pictures import render_padded
from vpl.runtime.scheduler import Kernel, call, once
from vpl.runtime.values import Outline, Picture, Region
from vpl.specs import Model

# A detector's box may clip its object by this much. What SAM sees further out is something else.
_SLACK = 0.05


class Sam(Adapter):
    def __init__(self, model: Model, device: Device, results: ResultCache) -> None:
        super().__init__(model, device, results)
        picture, mask = self.graph("picture"), self.graph("mask")
        self._encoder: Kernel[NDArray[Any], Any] = Kernel(lambda one: picture.run({"pixels": one[0][None]}))
        self._decoder: Kernel[dict[str, Any], Any] = Kernel(lambda one: mask.run(one[0]))
        self._side: int = self.preprocessor["size"]["longest_edge"]

    def outline(self, region: Region) -> Outline:
        picture = region.picture
        longest = max(picture.width, picture.height)

        def decode() -> NDArray[Any]:
            box = np.array([[region.box]], np.float32) * (self._side / longest)
            logits: NDArray[Any] = call(self._decoder, {"picture": self._encoding(picture), "box": box})
            return np.asarray((128 + 16 * logits).clip(0, 255).round(), np.uint8)

        key = self.key(region, "outline")
        levels = once(picture.memo, key, lambda: self.results.encoding(key, decode))
        across, down = _SLACK * region.width, _SLACK * region.height
        left, top = math.floor(max(region.left - across, 0)), math.floor(max(region.top - down, 0))
        right = math.ceil(min(region.right + across, picture.width))
        bottom = math.ceil(min(region.bottom + down, picture.height))
        return Outline(Image.fromarray(levels), len(levels) / longest, (left, top, right, bottom))

    def _encoding(self, picture: Picture) -> NDArray[Any]:
        def encode() -> NDArray[Any]:
            # The processor pads with zeros after normalising, which is the mean color before.
            red, green, blue = (round(255 * mean) for mean in self.preprocessor["image_mean"])
            encoding: NDArray[Any] = call(self._encoder, render_padded(picture, self._side, (red, green, blue)))
            return encoding

        key = self.key(picture.whole(), None)
        return once(picture.memo, key, lambda: self.results.encoding(key, encode))
