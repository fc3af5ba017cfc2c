"""The embedded LLM. It decodes greedily, so a reply depends on nothing but the prompt and the grammar."""

import json
import operator
from collections.abc import Sequence
from datetime import datetime
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vpl.chat import Message, Reply
from vpl.errors import SetupError, VplError
from vpl.runtime.cache import ResultCache
from vpl.runtime.models import store
from vpl.runtime.models.decoder import Decoder
from vpl.runtime.models.device import Device
from vpl.runtime.models.hub import first_line
from vpl.specs import Model

MAX_REPLY_TOKENS = 200
_STATES_IN_MEMORY_BYTES = 400 << 20


def _shared(a: list[int], b: list[int]) -> int:
    return len(list(takewhile(bool, map(operator.eq, a, b))))


class _Speller:
    """Turns a chat into tokens, and guides the way back."""

    def __init__(self, folder: Path) -> None:
        from jinja2.sandbox import ImmutableSandboxedEnvironment
        from tokenizers import Tokenizer

        self._file = folder / "tokenizer.json"
        self.tokenizer = Tokenizer.from_file(str(self._file))
        self._special = [token.content for token in self.tokenizer.get_added_tokens_decoder().values() if token.special]
        self._settings = json.loads((folder / "tokenizer_config.json").read_bytes())
        file = folder / "chat_template.jinja"
        text = file.read_text(encoding="utf-8") if file.exists() else self._settings.get("chat_template")
        if not text:
            raise ValueError("it has no chat template, so it is not a chat model")
        self._template = ImmutableSandboxedEnvironment(
            trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols"]
        ).from_string(text)
        ends = json.loads((folder / "genai_config.json").read_bytes())["model"]["eos_token_id"]
        self.ends: list[int] = ends if isinstance(ends, list) else [ends]

    def spell(self, messages: Sequence[Message], answering: bool) -> list[int]:
        turns = [message._replace(content=self._disarmed(message.content)).to_json() for message in messages]
        marks = {name: value for name, value in self._settings.items() if name.endswith("_token")}
        text = self._template.render(
            messages=turns,
            add_generation_prompt=answering,
            enable_thinking=False,
            strftime_now=datetime(2025, 1, 1).strftime,
            **marks,
        )
        return list(self.tokenizer.encode(text, add_special_tokens=False).ids)

    def _disarmed(self, text: str) -> str:
        """A user's text cannot end its turn."""
        for token in self._special:
            text = text.replace(token, f"{token[0]} {token[1:]}")
        return text

    @cached_property
    def _guide(self) -> Any:
        from llguidance import LLTokenizer

        return LLTokenizer(self._file.read_text(encoding="utf-8"), eos_token=self.ends[0], slices=[])

    def matcher(self, grammar: str) -> Any:
        from llguidance import LLMatcher

        matcher = LLMatcher(self._guide, LLMatcher.grammar_from_lark(grammar), log_level=0)
        if matcher.is_error():
            raise ValueError(matcher.get_error())
        return matcher


class LocalLLM:
    def __init__(self, model: Model, device: Device, results: ResultCache) -> None:
        self.name = f"local:{model.name}"
        self._record, self._device, self._results = model, device, results
        self._precision = store.precision_of(model, device) or ""
        self.identity = store.export_folder(model, self._precision).name
        self._states: dict[tuple[int, ...], NDArray[np.float16]] = {}
        self._prefix: list[int] = []

    @cached_property
    def _folder(self) -> Path:
        return store.fetch(self._record, self._precision)

    @cached_property
    def _speller(self) -> _Speller:
        return _Speller(self._folder)

    @cached_property
    def _decoder(self) -> Decoder:
        return Decoder(self._folder, self._device)

    def reply(self, messages: Sequence[Message]) -> Reply:
        return self.reply_under(messages, "")

    def reply_under(self, messages: Sequence[Message], grammar: str) -> Reply:
        def write() -> Reply:
            try:
                return self._write(messages, grammar)
            except VplError:
                raise
            except Exception as error:  # ONNX Runtime's errors and Jinja's have no common base.
                raise SetupError(f"{self.name} failed: {first_line(error)}") from error

        return self._results.value((self.identity, *messages, grammar), Reply, write)

    def _write(self, messages: Sequence[Message], grammar: str) -> Reply:
        decoder, speller = self._decoder, self._speller
        prompt = speller.spell(messages, answering=True)
        if len(prompt) > (room := decoder.context - MAX_REPLY_TOKENS):
            raise SetupError(f"the prompt is {len(prompt)} tokens long, and {self.name} has room for {room}")
        decoder.reserve(len(prompt) + MAX_REPLY_TOKENS)
        fixed = max((count for count, message in enumerate(messages, 1) if message.fixed), default=0)
        self._recall(prompt[: _shared(speller.spell(messages[:fixed], answering=False), prompt[:-1])] if fixed else [])
        decoder.rewind(_shared(decoder.tokens, prompt[:-1]))
        matcher = speller.matcher(grammar) if grammar else None
        written: list[int] = []
        while True:
            if matcher:
                # What the grammar leaves no choice about is read along with the last token, in one step.
                forced = matcher.compute_ff_tokens()
                matcher.consume_tokens(forced)
                written += forced
            if len(written) >= MAX_REPLY_TOKENS or (matcher and matcher.is_stopped()):
                break
            scores = decoder.feed((prompt + written)[len(decoder.tokens) :])
            if matcher:
                allowed = np.frombuffer(matcher.compute_logit_bias(), np.uint8)[: len(scores)]
                scores = np.where(allowed, scores[: len(allowed)], -np.inf)
            if (token := int(scores.argmax())) in speller.ends:
                break
            written.append(token)
            if matcher:
                matcher.consume_token(token)
        text = speller.tokenizer.decode(written)
        return Reply(text, len(prompt), len(written), "cut off" if len(written) >= MAX_REPLY_TOKENS else "done")

    def _recall(self, prefix: list[int]) -> None:
        """Have the decoder hold the prefix, always rounded as it is when kept, so that keeping changes nothing."""
        decoder, key = self._decoder, tuple(prefix)
        if prefix == self._prefix == decoder.tokens[: len(prefix)]:
            return
        self._prefix = []
        decoder.rewind(0)

        def compute() -> NDArray[np.float16]:
            decoder.feed(prefix)
            return decoder.state()

        if prefix:
            state = (
                self._states.pop(key) if key in self._states else self._results.prefix((self.identity, key), compute)
            )
            decoder.restore(prefix, state)
            self._states[key] = state
            while sum(kept.nbytes for kept in self._states.values()) > _STATES_IN_MEMORY_BYTES:
                del self._states[next(iter(self._states))]
        self._prefix = prefix
