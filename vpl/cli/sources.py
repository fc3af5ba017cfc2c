"""The programs that a command's paths name: files, folders, standard input, and a column of a table."""

import sys
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from vpl.cli import console
from vpl.diagnostics import Source
from vpl.errors import SetupError
from vpl.folders import decode_text, find_files, read_text, write_text
from vpl.tables import csv_rows, json_lines

STDIN = Path("-")
_PROGRAM_COLUMNS = ("program", "code")
JSON_TABLES = (".jsonl", ".ndjson", ".json")


class Listed(NamedTuple):
    source: Source
    question: str = ""
    row: int | None = None


def files_named(paths: Sequence[str]) -> list[Path]:
    files = [file for path in paths for file in ([STDIN] if path == "-" else find_files([path], {".vpl"}))]
    if not files:
        raise SetupError(f"there are no .vpl files in {', '.join(paths)}")
    return files


def name_of(file: Path) -> str:
    return "<stdin>" if file is STDIN else str(file)


def text_of(file: Path) -> str:
    return decode_text(sys.stdin.buffer.read(), "standard input") if file is STDIN else read_text(file)


def rewrite(file: Path, text: str) -> None:
    """A file keeps its byte order mark and its kind of line ending."""
    if file is STDIN:
        console.put(text)
        return
    old = file.read_bytes()
    write_text(
        file, "\ufeff" * old.startswith(b"\xef\xbb\xbf") + (text.replace("\n", "\r\n") if b"\r\n" in old else text)
    )


def is_table(file: Path, column: str | None) -> bool:
    return file.suffix.lower() in (*JSON_TABLES, ".csv", ".tsv") or (file is STDIN and column is not None)


def table_programs(file: Path, column: str | None, question_column: str | None) -> Iterator[Listed]:
    text, name = text_of(file), name_of(file)
    is_json = file.suffix.lower() in JSON_TABLES or (file is STDIN and text.lstrip().startswith("{"))
    number = 0
    for number, row in (json_lines if is_json else csv_rows)(text, name):
        program = _cell(row, column, _PROGRAM_COLUMNS, f"{name}, row {number}", "--column")
        question = (
            _cell(row, question_column, (), f"{name}, row {number}", "--question-column") if question_column else ""
        )
        yield Listed(Source(program, f"{name}[{number}]"), question, number)
    if not number:
        raise SetupError(f"{name} has no rows")


def _cell(row: dict[str, Any], chosen: str | None, usual: Sequence[str], place: str, flag: str) -> str:
    wanted = [chosen] if chosen else usual
    cells = {_folded(name): cell for name, cell in row.items()} | row
    column = next((name for one in wanted for name in (one, _folded(one)) if name in cells), None)
    if column is None or not isinstance(cells[column], str | None):
        raise SetupError(f"{place} has no text under `{column or wanted[0]}`. {flag} chooses among {', '.join(row)}")
    return cells[column] or ""


def _folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())
