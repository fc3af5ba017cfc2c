"""The answering side of an evaluation. It is given tasks, which hold no label and no type."""

import time
from typing import Any

from PIL import Image

from vpl.asking import settler
from vpl.chat import as_text
from vpl.compiler.api import compile
from vpl.diagnostics import CompileError
from vpl.eval.datasets import Task
from vpl.generate.draft import Draft, WritingError
from vpl.generate.question import Question
from vpl.runtime.pictures import read_picture
from vpl.runtime.runner import Result
from vpl.runtime.values import Failure
from vpl.session import Session

Row = dict[str, Any]

_DIRECT = 'param question = ""\nreturn image.ask(question)'


def _question(task: Task) -> Question:
    return Question.asked(task.question, len(task.images) if task.images[1:] else 0)


def _failed(task: Task, error: Exception) -> Result:
    return Result(list(map(str, task.images)), "error", message=str(error).partition("\n")[0])


def answer(session: Session, task: Task, question_type: str | None = None) -> Row:
    """The row that `vpl ask --json` would print, and how its program came about."""
    started, draft = time.perf_counter(), Draft(_question(task), "")
    try:
        draft = session.asker.draft(draft.question, task.images, question_type=question_type)
        [result] = session.asker.answers(draft, task.images)
    except WritingError as error:
        draft, result = error.draft or draft, _failed(task, error)
    return {
        **draft.row(result.to_json(), result.is_direct),
        "compiled": bool(draft.rounds and draft.rounds[0].program),
        "learned": draft.is_learned,
        "prompt_characters": len(as_text(draft.prompt)),
        "seconds": round(time.perf_counter() - started, 3),
    }


def rerun(session: Session, task: Task, stored: Row, may_ask: bool) -> Row:
    """Run the program of an earlier row again, with no LLM to write it."""
    started, question, is_compiled = time.perf_counter(), _question(task), True
    try:
        program = compile(str(stored.get("program") or ""))
        [result] = session.run(
            program, task.images if program.together else task.images[:1], None, settler(question, program, may_ask)
        )
    except CompileError as error:
        result, is_compiled = _failed(task, error), False
    made = Draft(question, stored.get("type") or "").row(result.to_json(), result.is_direct)
    source = "direct" if result.is_direct else stored.get("source", "llm")
    return made | {
        "program": stored.get("program"),
        "source": source,
        "compiled": is_compiled,
        "seconds": round(time.perf_counter() - started, 3),
    }


def ask_directly(session: Session, task: Task) -> Any:
    """The answerer's own answer. It takes one picture, so several are put side by side."""
    try:
        picture = _side_by_side(task) if task.images[1:] else task.images[0]
    except Failure:
        return None
    return session.run_one(compile(_DIRECT), picture, {"question": _question(task).text}).answer


def _side_by_side(task: Task) -> Image.Image:
    side = 512
    sheet = Image.new("RGB", (side * len(task.images), side))
    for position, path in enumerate(task.images):
        sheet.paste(read_picture(path).resize((side, side)), (side * position, 0))
    return sheet
