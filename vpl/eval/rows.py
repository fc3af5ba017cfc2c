"""Runs a question set, writing each scored row as it is finished, and picks up where a killed run stopped."""

import json
import logging
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import msgspec

from vpl.errors import SetupError
from vpl.eval.answering import Row, ask_directly
from vpl.eval.datasets import Case, Task
from vpl.eval.scoring import score
from vpl.folders import read_text
from vpl.generate.library import Entry
from vpl.generate.question import Question
from vpl.output import json_line
from vpl.session import Session
from vpl.tables import json_lines

log = logging.getLogger(__name__)


class _Stored(msgspec.Struct):
    """What running a row's program again needs of it."""

    id: str | int
    program: str | None


class _Finished(_Stored):
    """What the summary needs of a row."""

    question: str
    images: list[str]
    status: str
    span: dict[str, int] | None
    type: str
    given_type: str | None
    source: str
    compiled: bool
    usage: dict[str, int]
    seconds: float
    score: float
    direct_score: float | None
    run: str


def read_rows(path: Path, record: type[_Stored] = _Stored) -> dict[str | int, Row]:
    """By id. A last line that a kill cut short is left out."""
    text = read_text(path)
    whole, _, tail = text.rpartition("\n")
    if tail.startswith('{"id": ') and not _is_json(tail):
        text = whole
    rows = {}
    for number, row in json_lines(text, path):
        try:
            rows[msgspec.convert(row, record).id] = row
        except msgspec.ValidationError as error:
            raise SetupError(f"{path}, line {number}, is not a row of `vpl eval`: {error}") from error
    return rows


def _is_json(text: str) -> bool:
    try:
        json.loads(text)
    except ValueError:
        return False
    return True


def resumed(path: Path, cases: Sequence[Case], mark: str) -> dict[str | int, Row]:
    """The finished rows. The file is left ready for more."""
    rows = read_rows(path, _Finished) if path.exists() else {}
    asked = {case.id: Question.asked(case.task.question).typed for case in cases}
    if any(row["run"] != mark or asked.get(key, row["question"]) != row["question"] for key, row in rows.items()):
        raise SetupError(f"cannot resume {path}: it is from other questions or other settings")
    if path.exists() and not (content := path.read_bytes()).endswith(b"\n") and content:
        with path.open("r+b") as file:
            tail = content.rpartition(b"\n")[2]
            file.seek(len(content) if _is_json(tail.decode(errors="replace")) else len(content) - len(tail))
            file.truncate()
            file.write(b"\n" * (file.tell() == len(content)))
    return rows


def relearn(session: Session, rows: Sequence[Row]) -> None:
    """Give the library what it had learned when the run stopped."""
    for row in (row for row in rows if row.get("learned")):
        writer = session.asker.writer
        together = len(row["images"]) if row["images"][1:] else 0
        writer.library.offer(
            [
                Entry(
                    Question.asked(row["question"], together).text,
                    row["program"],
                    together,
                    row["type"],
                    writer.llm.name,
                    writer.mark,
                )
            ]
        )


def scored(
    session: Session, cases: Sequence[Case], answer: Callable[[str | int, Task], Row], mark: str, output: Path | None
) -> Iterator[Row]:
    for case in cases:
        for path in (path for path in case.task.images if not path.exists()):
            log.warning("id %r: there is no file %r", case.id, str(path))
        row = {"id": case.id, **answer(case.id, case.task)}
        direct = None if case.box else ask_directly(session, case.task)
        row |= {
            "score": score(row["answer"], case),
            "given_type": case.type,
            "direct_answer": direct,
            "direct_score": None if case.box else score(direct, case),
            "run": mark,
        }
        if output:
            with output.open("a", encoding="utf-8") as file:
                file.write(json_line(row))
        yield row
