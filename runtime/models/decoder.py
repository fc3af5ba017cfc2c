"""One sequence of a causal model, as ONNX Runtime GenAI's builder exports it, with a key-value cache that vpl owns.

GenAI's own generator cannot save its cache, and reading a prompt is most of the cost of a short reply.
"""

import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vpl.runtime.models.device import Device, open_session

MAX_CONTEXT_TOKENS = 4096
_STEP = 512


class Decoder:
    def __init__(self, folder: Path, device: Device) -> None:
        model = json.loads((folder / "genai_config.json").read_bytes())["model"]
        shape, self._place = model["decoder"], device.name
        self.context: int = min(MAX_CONTEXT_TOKENS, model["context_length"])
        self.tokens: list[int] = []
        """What the cache holds."""
        # Opening takes seconds, in which a kept state can be restored.
        opener = ThreadPoolExecutor(1)
        self._opening = opener.submit(open_session, folder / shape["filename"], device.at_once())
        opener.shutdown(wait=False)
        sizes = 2 * shape["num_hidden_layers"], 1, shape["num_key_value_heads"], 0, shape["head_size"]
        self._host: NDArray[Any] = np.zeros(sizes, np.float32 if device.name == "cpu" else np.float16)
        self._binding: Any = None

    def reserve(self, length: int) -> None:
        """Have room for that many tokens, which may empty the cache. Each takes about 0.4 MB."""
        layers, _, heads, room, size = self._host.shape
        if length > room:
            self._host = np.zeros((layers, 1, heads, -(-length // _STEP) * _STEP, size), self._host.dtype)
            self.tokens, self._binding = [], None

    def _bind(self, session: Any) -> Any:
        from onnxruntime import OrtValue

        self._buffers = [OrtValue.ortvalue_from_numpy(part, self._place) for part in self._host]
        pasts = [given.name for given in session.get_inputs() if given.name.startswith("past_key_values.")]
        binding = session.io_binding()
        binding.bind_output("logits")
        for name, buffer in zip(pasts, self._buffers, strict=True):
            binding.bind_ortvalue_input(name, buffer)
            binding.bind_ortvalue_output(name.replace("past_key_values", "present"), buffer)
        return binding

    def feed(self, tokens: list[int]) -> NDArray[Any]:
        """Read further tokens, and give the scores for the one after them."""
        session = self._opening.result()
        binding = self._binding = self._binding or self._bind(session)
        start, end = len(self.tokens), len(self.tokens) + len(tokens)
        feeds = {"input_ids": np.array([tokens], np.int64), "attention_mask": np.ones((1, end), np.int64)}
        if any(given.name == "position_ids" for given in session.get_inputs()):
            feeds["position_ids"] = np.arange(start, end, dtype=np.int64)[None]
        for name, value in feeds.items():
            binding.bind_cpu_input(name, value)
        binding.bind_output("logits")
        session.run_with_iobinding(binding)
        self.tokens += tokens
        return np.array(binding.get_outputs()[0].numpy()[0, -1], np.float32)

    def rewind(self, length: int) -> None:
        del self.tokens[length:]

    def state(self) -> NDArray[np.float16]:
        return np.stack([buffer.numpy()[:, :, : len(self.tokens)].astype(np.float16) for buffer in self._buffers])

    def restore(self, tokens: list[int], state: NDArray[np.float16]) -> None:
        self._host[:, :, :, : len(tokens)] = state
        self.tokens, self._binding = list(tokens), None
