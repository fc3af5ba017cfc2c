"""Writes result rows to JSON Lines or CSV as they come, and picks up where a killed run stopped."""

import csv
import hashlib
import io
import json
import os
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from vpl.compiler.core import Program
from vpl.errors import SetupError
from vpl.types import Record

Row = dict[str, Any]

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")
_OWN_COLUMNS = ("image", "status", "message", "run")
_JSON_ROW_START = b'{"images": ['
_MARK_AT_END = re.compile(rb'(?:,|"run": ")(r[0-9a-f]{8})(?:"}|\r|\n|$)')
_NOT_A_ROW = "is not a row as vpl writes them"


class _Unfit(ValueError):
    """Why a line of the output file stops a run from resuming."""


def json_line(row: Row) -> str:
    return json.dumps(row) + "\n"


def job_mark(*settings: object) -> str:
    return "r" + hashlib.sha256(repr(settings).encode()).hexdigest()[:8]


def require_writable(path: Path, may_exist: bool, remedy: str = "--overwrite") -> None:
    if path.is_dir():
        raise SetupError(f"{path} is a folder")
    if not path.parent.is_dir():
        raise SetupError(f"{path.parent}: no such folder")
    if path.exists() and not may_exist:
        raise SetupError(f"{path} already exists. Choose another name, or add {remedy}")


@contextmanager
def claimed(path: Path, mode: str) -> Iterator[IO[bytes]]:
    """The file, opened for this process alone wherever the system has such locks. A kill lets go of it."""
    with path.open(mode) as file:
        if sys.platform != "win32":
            import fcntl

            with suppress(OSError):
                try:
                    fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                except BlockingIOError:
                    raise SetupError(f"another vpl process is writing {path}") from None
        yield file


class RowFile:
    """Each row is handed to the system whole and at once, so a kill loses none that was finished.

    Rows carry a `run` mark, so that those of two jobs are never mixed. It is made from the program and its params,
    and for a relative path from the folder that the path starts in.
    """

    def __init__(self, path: Path, *, resume: bool = False, overwrite: bool = False) -> None:
        if path.suffix.lower() not in (".jsonl", ".csv"):
            raise SetupError(f"{path}: the output must be a .jsonl or a .csv file")
        require_writable(path, resume or overwrite, "--resume or --overwrite")
        self._path, self._resume, self._overwrite = path, resume, overwrite
        self._is_csv = path.suffix.lower() == ".csv"
        self._kept_bytes = self._size_seen = 0
        self._fields: list[str] = []
        self._header: list[str] = []
        self._marks: dict[bool, str] = {}

    def begin(self, program: Program, params: Mapping[str, Any], pictures: Sequence[Path]) -> dict[str, str]:
        """The status of each picture that already has a row, by its absolute path."""
        job = program.source.text, sorted(params.items()), list(map(str, pictures)) if program.together else []
        for is_absolute, start in ((True, ""), (False, _working_folder(self._path))):
            self._marks[is_absolute] = job_mark(job, start)
        self._fields = (
            [name for name, _ in program.answer_type.fields] if isinstance(program.answer_type, Record) else []
        )
        answers = [f"answer.{name}" if name in _OWN_COLUMNS else name for name in self._fields] or ["answer"]
        self._header = [_cell(name) for name in (*_OWN_COLUMNS[:2], *answers, *_OWN_COLUMNS[2:])]
        if not (self._resume and self._path.exists()):
            return {}
        try:
            with self._path.open("rb") as file:
                self._size_seen = os.fstat(file.fileno()).st_size
                return {os.path.abspath(image): status for image, status in self._finished(file)}  # noqa: PTH100
        except (ValueError, LookupError, TypeError, csv.Error) as error:
            line = self._path.read_bytes().count(b"\n", 0, self._kept_bytes) + 1
            cause = error if isinstance(error, _Unfit) else _NOT_A_ROW
            raise SetupError(f"cannot resume {self._path}: line {line} {cause}") from None

    @contextmanager
    def writing(self) -> Iterator["RowFile"]:
        with claimed(self._path, "ab" if self._resume or self._overwrite else "xb") as self._file:
            if self._resume and os.fstat(self._file.fileno()).st_size != self._size_seen:
                raise SetupError(f"another vpl process has written to {self._path} meanwhile. Resume again")
            self._file.truncate(self._kept_bytes)
            if self._is_csv and not self._kept_bytes:
                self._put(_csv_line(self._header))
            yield self

    def write(self, row: Row) -> None:
        mark = self._mark(row["images"][0])
        if not self._is_csv:
            self._put(json_line(row | {"run": mark}))
            return
        answer = row["answer"]
        answers = [answer and answer[name] for name in self._fields] or [answer]
        self._put(
            _csv_line(
                [_cell(value) for value in ("; ".join(row["images"]), row["status"], *answers, row["message"], mark)]
            )
        )

    def _mark(self, image: str) -> str:
        return self._marks[Path(image).is_absolute()]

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
                self._require_header(next(csv.reader([text])) == self._header)
            elif text.strip():
                yield self._read_row(text)
            self._kept_bytes, pending = self._kept_bytes + len(pending), b""
        if self._is_csv and not self._kept_bytes:
            self._require_header(_csv_line(self._header).encode().startswith(pending))
        _require(self._is_cut_off_row(pending))

    def _require_header(self, is_there: bool) -> None:
        cause = "The file is another program's, or was saved with other columns, separators or encoding"
        _require(is_there, f"is not the header `{','.join(self._header)}`. {cause}")

    def _is_cut_off_row(self, tail: bytes) -> bool:
        marks = [mark.decode() for mark in _MARK_AT_END.findall(tail)]
        if marks and (marks[1:] or marks[0] not in self._marks.values() or tail.endswith(b"\n")):
            return False
        return self._is_csv or _JSON_ROW_START.startswith(tail[: len(_JSON_ROW_START)])

    def _read_row(self, text: str) -> tuple[str, str]:
        if self._is_csv:
            csv.field_size_limit(max(csv.field_size_limit(), len(text)))
            image, status, *_, mark = next(csv.reader([text]))
            image = image[1:] if _cell(image[1:]) == image else image
        else:
            row = json.loads(text)
            image, status, mark = "; ".join(row["images"]), row["status"], row["run"]
        _require(status in ("ok", "not_found", "error"))
        _require(mark == self._mark(image), "is from another program, other params or another working folder")
        # Such bytes are right only if they are a file's own name.
        is_garbled = any("\udc80" <= char <= "\udcff" for char in image) and not Path(image.split("; ")[0]).exists()
        _require(not is_garbled, "is not UTF-8 text. Save the file with the encoding UTF-8")
        return image, status


def _working_folder(output: Path) -> str:
    """As seen from the output, so that the two can be moved together."""
    here = Path.cwd()
    return os.path.relpath(here, output.absolute().parent) if here.drive == output.absolute().drive else str(here)


def _require(condition: bool, cause: str = _NOT_A_ROW) -> None:
    if not condition:
        raise _Unfit(cause)


def _cell(value: Any) -> str:
    if isinstance(value, str):
        # A spreadsheet would run this as a formula.
        return f"'{value}" if value.lstrip(" ").startswith(_FORMULA_STARTS) else value
    return "" if value is None else json.dumps(value, ensure_ascii=False)


def _csv_line(cells: list[str]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(cells)
    return line.getvalue()
