"""Has an LLM write a program for a question, and repair it from the compiler's diagnostics."""

import json
import logging
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from vpl import specs
from vpl.chat import LLM, Message, Reply
from vpl.compiler.api import compile
from vpl.compiler.check import check
from vpl.compiler.core import Program
from vpl.diagnostics import Diagnostic, Source, Span
from vpl.errors import SetupError, VplError
from vpl.generate.extract import extract_program
from vpl.generate.prompt import IsObject, build_prompt

MAX_REPAIRS = 2
MAX_QUESTION_CHARACTERS = 1000
_DIAGNOSTICS_SHOWN = 3

log = logging.getLogger("vpl")


class WritingError(VplError):
    """The LLM gave no program that can run."""


@dataclass(frozen=True)
class Draft:
    """A checked program, with its question as a comment on the first line, and what it took."""

    question: str
    program: Program
    replies: list[Reply]

    def to_json(self) -> dict[str, Any]:
        usage = {
            "llm_calls": len(self.replies),
            "prompt_tokens": sum(reply.prompt_tokens for reply in self.replies),
            "completion_tokens": sum(reply.completion_tokens for reply in self.replies),
        }
        written = {"program": self.program.source.text, "rounds": len(self.replies), "source": "llm", "usage": usage}
        return {"question": self.question, "type": None, **written}


def _require_askable(question: str) -> None:
    if not question.strip():
        raise SetupError("the question is empty")
    if len(question) > MAX_QUESTION_CHARACTERS:
        raise SetupError(f"the question is longer than the limit of {MAX_QUESTION_CHARACTERS:,} characters")
    if any("\ud800" <= char <= "\udfff" for char in question):
        raise SetupError("the question is not valid Unicode text. Check the terminal's encoding")


def write_program(
    question: str, llm: LLM, together: int, is_object: IsObject, obstacles: Callable[[Program], list[Diagnostic]]
) -> Draft:
    """`obstacles` says why the models could not run a program that checks."""
    _require_askable(question)
    messages = build_prompt(question.strip(), together, is_object)
    replies: list[Reply] = []
    while True:
        replies.append(llm.reply(messages))
        source = Source(extract_program(_text_of(replies[-1], llm)))
        checked = check(source)
        faults = checked if isinstance(checked, list) else _misuse_of_inputs(checked, together) or obstacles(checked)
        if not faults and isinstance(checked, Program):
            return Draft(question, compile(f"# {' '.join(question.split())}\n{source.text}"), replies)
        report = "\n\n".join(map(source.render, faults[:_DIAGNOSTICS_SHOWN]))
        answer = Message("assistant", source.text.strip())
        if len(replies) > MAX_REPAIRS or (len(replies) > 1 and answer == messages[-2]):
            raise WritingError(
                f"{llm.name} wrote no working program in {len(replies)} tries. The last one:\n\n{source.text}\n{report}"
            )
        log.info("asking for a repair: %s", faults[0].message)
        texts = specs.prompts()
        repair = texts.repair_object if faults[0].code == "bad-name" and not together else texts.repair
        quoted = json.dumps(question, ensure_ascii=False)
        messages += [answer, Message("user", repair.format(report=report, question=quoted).strip())]


def _text_of(reply: Reply, llm: LLM) -> str:
    if reply.ending == "refused":
        raise WritingError(f"{llm.name} refused to write a program for this question")
    if reply.ending == "cut off":
        raise WritingError(
            f"the reply of {llm.name} was cut off at its token limit. Try a simpler question, or another model"
        )
    if not reply.text.strip():
        raise WritingError(f"{llm.name} gave an empty reply")
    return reply.text


def _misuse_of_inputs(program: Program, together: int) -> list[Diagnostic]:
    if program.together == bool(together):
        return []
    message = "the question is about all the pictures together" if together else "the question is about one picture"
    return [
        Diagnostic(
            "wrong-input", Span(0, len(program.source.text)), message, f"use `{'images' if together else 'image'}`"
        )
    ]
