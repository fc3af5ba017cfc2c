"""The small interface behind which every LLM sits."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, Protocol


class Message(NamedTuple):
    role: Literal["system", "user", "assistant"]
    content: str


class Reply(NamedTuple):
    text: str
    prompt_tokens: int = 0
    completion_tokens: int = 0
    ending: Literal["done", "cut off", "refused"] = "done"


class LLM(Protocol):
    @property
    def name(self) -> str: ...

    def reply(self, messages: Sequence[Message]) -> Reply: ...
