"""The embedded LLM, on ONNX Runtime GenAI."""

import json
import operator
from collections.abc import Sequence
from functools import cached_property
from itertools import takewhile
from typing import Any

from vpl import specs
from vpl.chat import Message, Reply
from vpl.errors import SetupError
from vpl.runtime.models.device import Device
from vpl.runtime.models.store import fetch
from vpl.runtime.scheduler import CORES

MAX_REPLY_TOKENS = 200
MAX_CONTEXT_TOKENS = 2048


class LocalLLM:
    """Decodes greedily. Reading a prompt is most of the cost, so what it shares with the last one is not read again."""

    def __init__(self, model: specs.Model, device: Device) -> None:
        self.name = f"local:{model.name}"
        self._record, self._device = model, device
        self._read: list[int] = []

    @cached_property
    def _engine(self) -> tuple[Any, Any, Any, int]:
        folder = fetch(self._record, f"int4-{self._device.name}")
        import onnxruntime_genai as genai

        context = min(
            MAX_CONTEXT_TOKENS, json.loads((folder / "genai_config.json").read_bytes())["model"]["context_length"]
        )
        config = genai.Config(str(folder))
        # Its own default is half of the cores.
        config.overlay(json.dumps({"model": {"decoder": {"session_options": {"intra_op_num_threads": CORES}}}}))
        model = genai.Model(config)
        settings = genai.GeneratorParams(model)
        settings.set_search_options(max_length=context, do_sample=False)
        return model, genai.Tokenizer(model), genai.Generator(model, settings), context

    def reply(self, messages: Sequence[Message]) -> Reply:
        try:
            return self._reply(messages)
        except RuntimeError as error:
            raise SetupError(f"{self.name} failed: {error}") from error

    def _reply(self, messages: Sequence[Message]) -> Reply:
        _, tokenizer, generator, context = self._engine
        chat = json.dumps([message._asdict() for message in messages])
        prompt: list[int] = tokenizer.encode(tokenizer.apply_chat_template(chat, add_generation_prompt=True)).tolist()
        if len(prompt) + MAX_REPLY_TOKENS > context:
            raise SetupError(
                f"the prompt is {len(prompt)} tokens long, and {self.name} has room for {context - MAX_REPLY_TOKENS}"
            )
        shared = len(list(takewhile(bool, map(operator.eq, self._read, prompt[:-1]))))
        self._read = []
        generator.rewind_to(shared)
        generator.append_tokens(prompt[shared:])
        self._read = prompt
        for _ in range(MAX_REPLY_TOKENS):
            generator.generate_next_token()
            if generator.is_done():
                break
        written = generator.get_sequence(0)[len(prompt) :]
        return Reply(tokenizer.decode(written), len(prompt), len(written), "done" if generator.is_done() else "cut off")
