"""The small interface behind which every LLM sits."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple, Protocol, runtime_checkable


class Message(NamedTuple):
    role: Literal["system", "user", "assistant"]
    content: str
    fixed: bool = False
    """Whether the chat up to here is the same for many questions, and so worth keeping in its computed form."""

    def to_json(self) -> dict[str, str]:
        return {"role": self.role, "content": self.content}


def as_text(messages: Iterable[Message]) -> str:
    return "\n".join(message.content for message in messages)


class Reply(NamedTuple):
    text: str
    prompt_tokens: int = 0
    completion_tokens: int = 0
    ending: Literal["done", "cut off", "refused"] = "done"

    @property
    def answer(self) -> str:
        """The text after any reasoning."""
        return self.text.rpartition("</think>")[2]


class LLM(Protocol):
    @property
    def name(self) -> str: ...

    def reply(self, messages: Sequence[Message]) -> Reply: ...


@runtime_checkable
class Guided(Protocol):
    """An LLM on this machine, whose decoding vpl controls."""

    def reply_under(self, messages: Sequence[Message], grammar: str) -> Reply:
        """A reply that the grammar, in llguidance's dialect of Lark, accepts."""
