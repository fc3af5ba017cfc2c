"""The choices that AdaCoder and De-fine leave open."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

Feedback = Literal["compile", "visual", "textual"]
ALL_FEEDBACK: frozenset[Feedback] = frozenset(("compile", "visual", "textual"))


@dataclass(frozen=True)
class Method:
    """None stands for what suits the LLM: see `for_llm`."""

    prompt: Literal["full", "simple", "adaptive"] = "adaptive"
    classifier: Literal["local", "llm"] = "local"
    type: str | None = None
    """A question type to use, in place of classifying."""
    compressed: Path | None = None
    grammar: bool = True
    examples: int = 2
    """Programs retrieved from the library for the prompt."""
    mask: bool | None = None
    steps: Literal["none", "rules", "llm"] | None = None
    reuse: bool = True
    """Whether the library may spare the LLM call."""
    learn: bool = True
    refine: Literal["never", "evidence", "always"] = "evidence"
    rounds: int = 3
    signals: frozenset[Feedback] | None = None
    """The kinds of feedback that refinement draws on."""
    direct: bool = True
    """Whether a question that no program can answer may go to the answerer whole."""
    share_text: bool = False
    """Whether text read from the pictures may be sent to an LLM that is not the embedded one."""

    def for_llm(self, is_embedded: bool) -> "Method":
        """Larger models get the papers' methods. The embedded one gets those that have been measured to help it."""
        return replace(
            self,
            mask=not is_embedded if self.mask is None else self.mask,
            steps=self.steps or ("none" if is_embedded else "rules"),
            signals=(frozenset[Feedback](["compile"]) if is_embedded else ALL_FEEDBACK)
            if self.signals is None
            else self.signals,
            share_text=self.share_text or is_embedded,
        )
