"""BLIP as the answerer. A region is encoded once, and each question then costs only the small text graphs."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vpl.runtime.cache import ResultCache
from vpl.runtime.models.adapter import Adapter
from vpl.runtime.models.device import Device
from vpl.runtime.scheduler import Kernel, call, once
from vpl.runtime.values import Failure, Region
from vpl.specs import Model

MAX_ANSWER_TOKENS = 20
_OPTIONS_AT_ONCE = 16


class _Encoding(NamedTuple):
    """One row of a batch of encoded pictures, which may be on the GPU."""

    batch: Any
    row: int


class Blip(Adapter):
    def __init__(self, model: Model, device: Device, results: ResultCache) -> None:
        super().__init__(model, device, results)
        self._picture, self._question, self._answer = map(self.graph, ("picture", "question", "answer"))
        self._encoder, self._reader = Kernel(self._encode, device.batch), Kernel(self._read, device.batch)
        self._writer, self._rater = Kernel(self._write, device.batch), Kernel(self._rate, device.batch)
        text = self.config["text_config"]
        self._start, self._end, self._longest = (
            text["bos_token_id"],
            text["sep_token_id"],
            text["max_position_embeddings"],
        )

    def answer(self, region: Region, question: str) -> str:
        def write() -> str:
            states = self._understand(region, question)
            return str(self.tokenizer.decode(call(self._writer, states, len(states))))

        return self.remember(region, question, str, write)

    def rate(self, region: Region, question: str, options: Sequence[str]) -> list[float]:
        def rate() -> list[float]:
            spellings = tuple(tuple(self._tokens(option, MAX_ANSWER_TOKENS)[1:]) for option in options)
            states = self._understand(region, question)
            return call(self._rater, (states, spellings), (len(states), spellings))

        return self.remember(region, (question, *options), list[float], rate)

    def _tokens(self, text: str, most: int) -> list[int]:
        ids: list[int] = self.tokenizer.encode(text).ids
        if len(ids) > most:
            raise Failure(f"the text {text[:30]!r}... is {len(ids)} tokens long, and the limit is {most}")
        return ids

    def _understand(self, region: Region, question: str) -> NDArray[Any]:
        ids = self._tokens(question, self._longest)
        encoding = once(region.picture.memo, self.key(region, None), lambda: self._encoding(region))
        return call(self._reader, (encoding, ids), (id(encoding.batch), len(ids)))

    def _encoding(self, region: Region) -> _Encoding:
        def encode() -> _Encoding:
            return call(self._encoder, self.pixels(region))

        # A GPU encodes a picture again faster than a disk could give it back.
        if self.device.batch > 1:
            return encode()
        return _Encoding(self.results.encoding(self.key(region, None), lambda: encode().batch), 0)

    def _encode(self, pixels: list[NDArray[np.uint8]]) -> list[_Encoding]:
        [batch] = self._picture.run({"pixels": np.stack(pixels)}, stay=True)
        return [_Encoding(batch, row) for row in range(len(pixels))]

    def _read(self, asked: list[tuple[_Encoding, list[int]]]) -> list[NDArray[Any]]:
        feeds = {
            "ids": np.array([ids for _, ids in asked], np.int64),
            "pictures": asked[0][0].batch,
            "rows": np.array([encoding.row for encoding, _ in asked], np.int64),
        }
        return list(self._question.run(feeds)[0])

    def _write(self, questions: list[NDArray[Any]]) -> list[list[int]]:
        """Greedy decoding. Answers are a word or two, so rereading them costs less than a key-value cache."""
        ids, states = np.full((len(questions), 1), self._start, np.int64), np.stack(questions)
        while ids.shape[1] <= MAX_ANSWER_TOKENS and not (ids == self._end).any(axis=1).all():
            [chances] = self._answer.run({"ids": ids, "question": states})
            ids = np.column_stack([ids, chances[:, -1].argmax(-1)])
        return [row[1 : [*row, self._end].index(self._end)] for row in ids.tolist()]

    def _rate(self, asked: list[tuple[NDArray[Any], tuple[tuple[int, ...], ...]]]) -> list[list[float]]:
        """The log-probability of each option as the whole answer. Every item of the batch has the same options."""
        states, options = np.stack([states for states, _ in asked]), asked[0][1]
        if all(len(option) == 2 for option in options):
            # One-word options, yes and no among them, are all ranked by the first step of decoding.
            [chances] = self._answer.run({"ids": np.full((len(asked), 1), self._start, np.int64), "question": states})
            return list(chances[:, 0, [option[0] for option in options]].tolist())
        parts = [options[start : start + _OPTIONS_AT_ONCE] for start in range(0, len(options), _OPTIONS_AT_ONCE)]
        return [[rating for part in parts for rating in self._rate_phrases(question, part)] for question in states]

    def _rate_phrases(self, question: NDArray[Any], options: Sequence[tuple[int, ...]]) -> list[float]:
        width = max(map(len, options))
        ids = np.array([[self._start, *option, *[self._end] * width][:width] for option in options], np.int64)
        [chances] = self._answer.run({"ids": ids, "question": np.repeat(question[None], len(options), axis=0)})
        return [float(row[range(len(option)), option].sum()) for row, option in zip(chances, options, strict=True)]
