"""A sentence encoder as the embedder of questions. It is small, so it always runs on the CPU in fp32."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from vpl.runtime.cache import ResultCache
from vpl.runtime.models import store
from vpl.runtime.models.adapter import load_tokenizer
from vpl.runtime.models.device import CPU, Graph
from vpl.specs import Model

if TYPE_CHECKING:
    from tokenizers import Tokenizer


class Sentences:
    def __init__(self, model: Model, results: ResultCache) -> None:
        self._folder, self._results = store.fetch(model, "fp32"), results
        self._graph = Graph(self._folder / "text.onnx", CPU)
        self.name = self._folder.name

    @cached_property
    def _tokenizer(self) -> "Tokenizer":
        return load_tokenizer(self._folder)

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """A unit vector for each text. A long list is kept on disk, whole."""
        if len(texts) < 32:
            return self._embed(texts)
        return self._results.encoding((self.name, *texts), lambda: self._embed(texts))

    def _embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        spellings = self._tokenizer.encode_batch(list(texts))
        return np.concatenate([self._graph.run({"ids": np.array([text.ids], np.int64)})[0] for text in spellings])
