"""What every model adapter has: an export, and memory of its results."""

import json
from collections.abc import Callable, Hashable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from numpy.typing import NDArray

from vpl.runtime.cache import ResultCache
from vpl.runtime.models.device import Device, Graph
from vpl.runtime.models.store import fetch
from vpl.runtime.pictures import render
from vpl.runtime.scheduler import once
from vpl.runtime.values import Region
from vpl.specs import Model

if TYPE_CHECKING:
    from tokenizers import Tokenizer

T = TypeVar("T")

# A tight crop cuts off what the object holds or touches.
_MARGIN = 0.1


def load_tokenizer(folder: Path) -> "Tokenizer":
    from tokenizers import Tokenizer

    tokenizer: Tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    # "[SEP]" in a user's question is text like any other.
    tokenizer.encode_special_tokens = True
    return tokenizer


class Adapter:
    def __init__(self, model: Model, device: Device, results: ResultCache) -> None:
        self.model, self.device, self.results = model, device, results
        self.folder = fetch(model, device.precision)
        self.config = json.loads((self.folder / "config.json").read_bytes())
        self.preprocessor = json.loads((self.folder / "preprocessor_config.json").read_bytes())

    def graph(self, name: str) -> Graph:
        return Graph(self.folder / f"{name}.onnx", self.device)

    @cached_property
    def tokenizer(self) -> "Tokenizer":
        return load_tokenizer(self.folder)

    def pixels(self, region: Region) -> NDArray[Any]:
        size = self.preprocessor["size"]
        return render(region, (size["width"], size["height"]), self.preprocessor["resample"], _MARGIN)

    def key(self, region: Region, request: Hashable) -> Hashable:
        return self.folder.name, region.picture.digest, region.box, request

    def remember(self, region: Region, request: Hashable, kind: type[T], work: Callable[[], T]) -> T:
        """Do the work once for this region and request: once in this run, and not at all if it is on disk."""
        key = self.key(region, request)
        return once(region.picture.memo, key, lambda: self.results.value(key, kind, work))
