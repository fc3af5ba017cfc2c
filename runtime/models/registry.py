"""The real models behind the roles. Each is fetched when first asked for."""

from functools import cached_property

from vpl import specs
from vpl.runtime.cache import ResultCache
from vpl.runtime.models.blip import Blip
from vpl.runtime.models.detr import Detr
from vpl.runtime.models.device import Device
from vpl.runtime.models.siglip import Siglip


class OnnxModels:
    def __init__(self, device: Device, results: ResultCache) -> None:
        self._device, self._results = device, results
        self.labels = frozenset(specs.models()["detect"].labels)

    @cached_property
    def detector(self) -> Detr:
        return Detr(specs.models()["detect"], self._device, self._results)

    @cached_property
    def matcher(self) -> Siglip:
        return Siglip(specs.models()["match"], self._device, self._results)

    @cached_property
    def answerer(self) -> Blip:
        return Blip(specs.models()["answer"], self._device, self._results)
