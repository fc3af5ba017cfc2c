"""Depth Anything as the ranger. One pass over a picture serves every region."""

import numpy as np
from numpy.typing import NDArray

from vpl.runtime.cache import ResultCache
from vpl.runtime.models.adapter import Adapter
from vpl.runtime.models.device import Device
from vpl.runtime.pictures import render
from vpl.runtime.scheduler import Kernel, call, once
from vpl.runtime.values import Picture
from vpl.specs import Model

# Time goes with the square of the area, so a panorama is seen smaller than the model's own rule says.
_LONGEST_SIDE = 1400


class DepthAnything(Adapter):
    def __init__(self, model: Model, device: Device, results: ResultCache) -> None:
        super().__init__(model, device, results)
        self._graph, self._kernel = self.graph("depth"), Kernel(self._run, device.batch)

    def depths(self, picture: Picture) -> NDArray[np.float32]:
        def measure() -> NDArray[np.float32]:
            size = self.input_size(picture.width, picture.height)
            return call(self._kernel, render(picture.whole(), size, self.preprocessor["resample"]), size)

        key = self.key(picture.whole(), None)
        return once(picture.memo, key, lambda: self.results.encoding(key, measure))

    def input_size(self, width: int, height: int) -> tuple[int, int]:
        """The processor brings one side to its size, whichever needs the less change, and rounds to whole patches."""
        size, patch = self.preprocessor["size"], self.config["patch_size"]
        scale = min(size["height"] / height, size["width"] / width, key=lambda scale: abs(1 - scale))
        scale = min(scale, _LONGEST_SIDE / max(width, height))
        return max(round(scale * width / patch), 2) * patch, max(round(scale * height / patch), 2) * patch

    def _run(self, pixels: list[NDArray[np.uint8]]) -> list[NDArray[np.float32]]:
        [maps] = self._graph.run({"pixels": np.stack(pixels)})
        if self.config.get("depth_estimation_type") == "metric":
            return list(maps)
        # A relative model predicts inverse depth, at a scale of its own for each picture.
        return [1 - nearness / max(nearness.max(), 1e-30) for nearness in maps]
