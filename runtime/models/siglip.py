"""SigLIP as the matcher. A region and a text are each embedded once, however often they are compared."""

from collections.abc import Hashable, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vpl.runtime.cache import ResultCache
from vpl.runtime.models.adapter import Adapter
from vpl.runtime.models.device import Device, Graph
from vpl.runtime.scheduler import Kernel, call, gather, once
from vpl.runtime.values import Region
from vpl.specs import Model

_TEXTS_KEPT = 2048


def _embed(graph: Graph, inputs: list[NDArray[Any]]) -> list[bytes]:
    return [row.tobytes() for row in graph.run({"inputs": np.stack(inputs)})[0]]


class Siglip(Adapter):
    def __init__(self, model: Model, device: Device, results: ResultCache) -> None:
        super().__init__(model, device, results)
        self._picture_kernel = Kernel(partial(_embed, self.graph("picture")), device.batch)
        self._text_kernel = Kernel(partial(_embed, self.graph("text")), device.batch)
        self._texts: dict[Hashable, bytes] = {}

    def match(self, region: Region, texts: Sequence[str]) -> list[float]:
        works = [partial(self._region, region), *(partial(self._text, text) for text in texts)]
        seen, *described = (np.frombuffer(vector, np.float32) for vector in gather(works))
        return [float(seen @ text) for text in described]

    def _region(self, region: Region) -> bytes:
        return self.remember(region, "embed", bytes, lambda: call(self._picture_kernel, self.pixels(region)))

    def _text(self, text: str) -> bytes:
        def embed() -> bytes:
            return call(self._text_kernel, np.array(self.tokenizer.encode(text).ids, np.int64))

        if len(self._texts) > _TEXTS_KEPT:
            self._texts.clear()
        return once(self._texts, text, lambda: self.results.value((self.folder.name, text), bytes, embed))
