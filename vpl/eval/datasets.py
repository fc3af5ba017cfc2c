"""Reads question sets: vpl's own JSON Lines, and GQA, VQAv2 and NLVR2 as their makers publish them."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from vpl.errors import SetupError
from vpl.folders import read_text
from vpl.generate.question import Question
from vpl.tables import json_lines


@dataclass(frozen=True)
class Task:
    """All that the answering side is given."""

    question: str
    images: tuple[Path, ...]


@dataclass(frozen=True)
class Case:
    id: str | int
    task: Task
    answers: tuple[str, ...] = ()
    box: tuple[float, float, float, float] | None = None
    type: str | None = None


class _Row(msgspec.Struct):
    id: str | int
    images: list[str]
    question: str
    answers: list[str | int | float | bool] = []
    box: tuple[float, float, float, float] | None = None
    type: str | None = None


def load_cases(path: Path, images: Path | None = None) -> list[Case]:
    """`images` is the folder of the pictures, if it is not where the layout usually has it."""
    text = read_text(path)
    try:
        whole = json.loads(text)
    except ValueError:
        whole = None
    try:
        if isinstance(whole, dict) and "questions" in whole:
            cases = list(_vqa(whole, path, images))
        elif isinstance(whole, dict) and whole and all(isinstance(value, dict) for value in whole.values()):
            cases = list(_gqa(whole, images or path.parent / "images"))
        else:
            cases = list(_lines(text, path, images))
    except (KeyError, TypeError, AttributeError) as error:
        raise SetupError(f"{path} has a question without the field {error}, so it cannot be scored") from error
    if not cases:
        raise SetupError(f"{path} has no questions")
    for case in cases:
        try:
            if not all(isinstance(text, str) for text in (case.task.question, *case.answers)):
                raise SetupError("its question and answers must be texts")
            Question.asked(case.task.question)
        except SetupError as error:
            raise SetupError(f"{path}, id {case.id!r}: {error}") from error
    if (repeated := Counter(case.id for case in cases).most_common(1)[0])[1] > 1:
        raise SetupError(f"{path} has the id {repeated[0]!r} more than once")
    return cases


def _lines(text: str, path: Path, images: Path | None) -> Iterator[Case]:
    for number, fields in json_lines(text, path):
        if "identifier" in fields:
            yield _nlvr(fields, path, images)
            continue
        try:
            row = msgspec.convert(fields, _Row)
        except msgspec.ValidationError as error:
            raise SetupError(f"{path}, line {number}: {error}") from error
        if not row.images or not (row.answers or row.box):
            raise SetupError(f"{path}, line {number}: a question needs `images`, and `answers` or a `box`")
        if row.box and not (row.box[0] < row.box[2] and row.box[1] < row.box[3]):
            raise SetupError(f"{path}, line {number}: a `box` is [left, top, right, bottom], but this one is empty")
        task = Task(row.question, tuple((images or path.parent) / image for image in row.images))
        answers = tuple(("yes" if one else "no") if isinstance(one, bool) else str(one) for one in row.answers)
        yield Case(row.id, task, answers, row.box, row.type)


def _gqa(questions: dict[str, Any], images: Path) -> Iterator[Case]:
    for key, row in questions.items():
        task = Task(row["question"], (images / f"{row['imageId']}.jpg",))
        yield Case(key, task, (row["answer"],), type=(row.get("types") or {}).get("semantic"))


def _vqa(whole: dict[str, Any], path: Path, images: Path | None) -> Iterator[Case]:
    labels = path.with_name(path.name.replace("OpenEnded_", "").replace("questions", "annotations"))
    if labels == path or not labels.exists():
        raise SetupError(f"{path} has no answers: its annotations file must lie beside it, under its published name")
    try:
        annotations = {row["question_id"]: row for row in json.loads(read_text(labels))["annotations"]}
    except ValueError as error:
        raise SetupError(f"{labels} is not JSON: {error}") from error
    split = whole["data_subtype"]
    for row in whole["questions"]:
        label = annotations[row["question_id"]]
        picture = (images or path.parent / split) / f"COCO_{split}_{row['image_id']:012}.jpg"
        answers = tuple(one["answer"] for one in label["answers"])
        yield Case(row["question_id"], Task(row["question"], (picture,)), answers, type=label.get("answer_type"))


def _nlvr(row: dict[str, Any], path: Path, images: Path | None) -> Case:
    """The last part of an identifier numbers the sentence, and the rest names the pair."""
    pair = row["identifier"].rpartition("-")[0]
    folder = (images or path.parent / pair.partition("-")[0]) / str(row.get("directory", ""))
    task = Task(row["sentence"], (folder / f"{pair}-img0.png", folder / f"{pair}-img1.png"))
    return Case(row["identifier"], task, ("yes" if str(row["label"]).lower() == "true" else "no",))
