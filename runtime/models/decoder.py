"""One sequence of a causal model, as ONNX Runtime GenAI's builder exports it, with a key-value cache that vpl owns.

GenAI's own generator cannot save its cache, and reading a prompt is most of the cost of a short reply.
"""

import json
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
        self._session = open_session(folder / shape["filename"], device.at_once())
        inputs = {given.name: given.type for given in self._session.get_inputs()}
        self._pasts = [name for name in inputs if name.startswith("past_key_values.")]
        self._needs_positions = "position_ids" in inputs
        self._kind = np.float16 if "float16" in inputs[self._pasts[0]] else np.float32
        self._host = np.zeros((len(self._pasts), 1, shape["num_key_value_heads"], 0, shape["head_size"]), self._kind)
        self._binding = self._session.io_binding()

    def reserve(self, length: int) -> None:
        """Have room for that many tokens, which may empty the cache. Each takes about 0.4 MB."""
        layers, _, heads, room, size = self._host.shape
        if length > room:
            self._host, self.tokens = np.zeros((layers, 1, heads, -(-length // _STEP) * _STEP, size), self._kind), []
            self._bind()

    def _bind(self) -> None:
        from onnxruntime import OrtValue

        self._buffers = [OrtValue.ortvalue_from_numpy(part, self._place) for part in self._host]
        self._binding.clear_binding_outputs()
        self._binding.bind_output("logits")
        for name, buffer in zip(self._pasts, self._buffers, strict=True):
            self._binding.bind_ortvalue_input(name, buffer)
            self._binding.bind_ortvalue_output(name.replace("past_key_values", "present"), buffer)

    def feed(self, tokens: list[int]) -> NDArray[Any]:
        """Read further tokens, and give the scores for the one after them."""
        start, end = len(self.tokens), len(self.tokens) + len(tokens)
        feeds = {"input_ids": np.array([tokens], np.int64), "attention_mask": np.ones((1, end), np.int64)}
        if self._needs_positions:
            feeds["position_ids"] = np.arange(start, end, dtype=np.int64)[None]
        for name, value in feeds.items():
            self._binding.bind_cpu_input(name, value)
        self._binding.bind_output("logits")
        self._session.run_with_iobinding(self._binding)
        self.tokens += tokens
        return np.array(self._binding.get_outputs()[0].numpy()[0, -1], np.float32)

    def rewind(self, length: int) -> None:
        del self.tokens[length:]

    def state(self) -> NDArray[np.float16]:
        return np.stack([buffer.numpy()[:, :, : len(self.tokens)].astype(np.float16) for buffer in self._buffers])

    def restore(self, tokens: list[int], state: NDArray[np.float16]) -> None:
        self._host[:, :, :, : len(tokens)] = state
        self.tokens = list(tokens)
        if self._place != "cpu":
            self._bind()
