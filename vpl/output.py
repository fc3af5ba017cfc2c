"""Writes result rows to JSON Lines or CSV as they come, and picks up where a killed run stopped."""

import csv
import hashlib
import io
import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from vpl.compiler.core import Program
from vpl.errors import SetupError
from vpl.types import Record

Row = dict[str, Any]

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")
_OWN_COLUMNS = ("image", "status", "message", "run")


def json_line(row: Row) -> str:
    return json.dumps(row) + "\n"


def require_writable(path: Path, may_exist: bool, remedy: str = "--overwrite") -> None:
    if path.is_dir():
        raise SetupError(f"{path} is a folder")
    if not path.parent.is_dir():
        raise SetupError(f"{path.parent}: no such folder")
    if path.exists() and not may_exist:
        raise SetupError(f"{path} already exists. Choose another name, or add {remedy}")


class RowFile:
    """Each row is handed to the system whole and at once, so a kill loses none that was finished.

    Rows carry a `run` mark made from the program and its params, so that rows of two programs are never mixed.
    """

    def __init__(self, path: Path, *, resume: bool = False, overwrite: bool = False) -> None:
        if path.suffix.lower() not in (".jsonl", ".csv"):
            raise SetupError(f"{path}: the output must be a .jsonl or a .csv file")
        require_writable(path, resume or overwrite, "--resume or --overwrite")
        self._path, self._resume, self._overwrite = path, resume, overwrite
        self._is_csv = path.suffix.lower() == ".csv"
        self._kept_bytes = 0
        self._fields: list[str] = []
        self._header: list[str] = []
        self._mark = ""

    def begin(self, program: Program, params: Mapping[str, Any]) -> dict[str, str]:
        """The status of each picture that already has a row, by its absolute path."""
        self._mark = "r" + hashlib.sha256(repr((program.source.text, sorted(params.items()))).encode()).hexdigest()[:8]
        self._fields = (
            [name for name, _ in program.answer_type.fields] if isinstance(program.answer_type, Record) else []
        )
        answers = [f"answer.{name}" if name in _OWN_COLUMNS else name for name in self._fields] or ["answer"]
        self._header = [_cell(name) for name in (*_OWN_COLUMNS[:2], *answers, *_OWN_COLUMNS[2:])]
        if not (self._resume and self._path.exists()):
            return {}
        try:
            with self._path.open("rb") as file:
                return {os.path.abspath(image): status for image, status in self._finished(file)}  # noqa: PTH100
        except (ValueError, LookupError, TypeError, csv.Error):
            raise SetupError(
                f"cannot resume {self._path}: it holds something other than rows of this program with these params"
            ) from None

    @contextmanager
    def writing(self) -> Iterator["RowFile"]:
        with self._path.open("ab" if self._resume or self._overwrite else "xb") as self._file:
            self._file.truncate(self._kept_bytes)
            if self._is_csv and not self._kept_bytes:
                self._put(_csv_line(self._header))
            yield self

    def write(self, row: Row) -> None:
        if not self._is_csv:
            self._put(json_line(row | {"run": self._mark}))
            return
        answer = row["answer"]
        answers = [answer and answer[name] for name in self._fields] or [answer]
        self._put(
            _csv_line(
                [
                    _cell(value)
                    for value in ("; ".join(row["images"]), row["status"], *answers, row["message"], self._mark)
                ]
            )
        )

    def _put(self, text: str) -> None:
        self._file.write(text.encode(errors="surrogateescape"))
        self._file.flush()

    def _finished(self, file: io.BufferedReader) -> Iterator[tuple[str, str]]:
        """The picture and status of each whole row. What follows the last must be the start of another."""
        pending = b""
        for line in file:
            pending += line
            if not pending.endswith(b"\n") or (self._is_csv and pending.count(b'"') % 2):
                continue
            text = pending.decode("utf-8-sig", "surrogateescape")
            if self._is_csv and not self._kept_bytes:
                _require(next(csv.reader([text])) == self._header)
            elif text.strip():
                yield self._read_row(text)
            self._kept_bytes, pending = self._kept_bytes + len(pending), b""
        if not self._kept_bytes:
            start = (_csv_line(self._header) if self._is_csv else '{"images": [').encode()
            _require(start.startswith(pending) or (not self._is_csv and pending.startswith(start)))

    def _read_row(self, text: str) -> tuple[str, str]:
        if not self._is_csv:
            row = json.loads(text)
            _require(row["run"] == self._mark)
            return "; ".join(row["images"]), row["status"]
        csv.field_size_limit(max(csv.field_size_limit(), len(text)))
        image, status, *_, mark = next(csv.reader([text]))
        _require(mark == self._mark)
        return image[1:] if _cell(image[1:]) == image else image, status


def _require(condition: bool) -> None:
    if not condition:
        raise ValueError


def _cell(value: Any) -> str:
    if isinstance(value, str):
        # A spreadsheet would run this as a formula.
        return f"'{value}" if value.lstrip(" ").startswith(_FORMULA_STARTS) else value
    return "" if value is None else json.dumps(value, ensure_ascii=False)


def _csv_line(cells: list[str]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(cells)
    return line.getvalue()
