"""Reads rows from JSON Lines and CSV files."""

import csv
import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from vpl.errors import SetupError

Rows = Iterator[tuple[int, dict[str, Any]]]


def json_lines(text: str, path: Path | str) -> Rows:
    """Each object, with its line."""
    for number, line in enumerate(text.split("\n"), 1):
        try:
            if line.strip():
                yield number, msgspec.json.decode(line, type=dict[str, Any])
        except msgspec.MsgspecError as error:
            raise SetupError(f"{path}, line {number}, is not a JSON object: {error}") from error


def csv_rows(text: str, path: Path | str) -> Rows:
    """Each row, with its number as a spreadsheet shows it."""
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    header = text.partition("\n")[0]
    try:
        # Where the comma is the decimal mark, spreadsheets put semicolons between cells.
        reader = csv.DictReader(io.StringIO(text), delimiter=max(",;\t", key=header.count), strict=True)
        yield from enumerate(reader, 2)
    except csv.Error as error:
        raise SetupError(f"{path} is not valid CSV: {error}") from error
