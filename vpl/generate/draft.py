"""A question's program, with the rounds that led to it and what they cost."""

from dataclasses import dataclass, field
from typing import Any, Literal

from vpl.chat import Message, Reply
from vpl.compiler.core import Program
from vpl.diagnostics import Span
from vpl.errors import VplError
from vpl.generate.library import Entry
from vpl.generate.question import Question


class WritingError(VplError):
    """The LLM gave no program that can run."""

    draft: "Draft | None" = None


@dataclass(frozen=True)
class Note:
    """One piece of feedback."""

    kind: Literal["compile", "visual", "textual", "human"]
    text: str
    span: Span | None = None
    doubt: float = 0.0
    """Above 0, it is evidence against the program. At 1 or more, the program has no answer."""
    neutral: str | None = None
    """If the text says what is in a picture: what may be said in its place, or nothing."""


@dataclass
class Round:
    text: str
    """The program, with its question and steps as comments."""
    program: Program | None
    notes: list[Note] = field(default_factory=list)
    outcome: str = ""
    """What it answered on the pictures that it was tried on."""
    answered: bool = False

    def code_of(self, note: Note) -> str:
        return " ".join(self.text[slice(*note.span)].split())[:80] if note.span else ""

    @property
    def doubt(self) -> float:
        return sum(note.doubt for note in self.notes)


@dataclass
class Draft:
    question: Question
    type: str
    source: Literal["llm", "library", "direct"] = "llm"
    rounds: list[Round] = field(default_factory=list)
    chosen: int = -1
    """The position of the best round."""
    replies: list[Reply] = field(default_factory=list, repr=False)
    prompt: list[Message] = field(default_factory=list, repr=False)
    """What was sent first, or would have been."""
    operations: list[str] = field(default_factory=list, repr=False)
    steps: list[str] = field(default_factory=list)
    entry: Entry | None = field(default=None, repr=False)
    """The library's entry that gave the first program."""
    is_learned: bool = field(default=False, repr=False)

    @property
    def program(self) -> Program:
        program = self.rounds[self.chosen].program
        assert program is not None
        return program

    def to_json(self) -> dict[str, Any]:
        usage = {
            "llm_calls": len(self.replies),
            "prompt_tokens": sum(reply.prompt_tokens for reply in self.replies),
            "completion_tokens": sum(reply.completion_tokens for reply in self.replies),
        }
        text = self.rounds[self.chosen].text if self.rounds else None
        written = {"program": text, "rounds": len(self.rounds), "source": self.source, "usage": usage}
        return {"question": self.question.typed or self.question.text, "type": self.type, **written}

    def row(self, result: dict[str, Any], is_direct: bool) -> dict[str, Any]:
        """A result's row with the draft's keys."""
        return result | self.to_json() | ({"source": "direct"} if is_direct else {})
