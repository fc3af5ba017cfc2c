"""Reads rows from JSON Lines and CSV files."""

import csv
import io
from collections.abc import Iterator
from itertools import zip_longest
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
            hint = "The file needs one whole object on each line"
            raise SetupError(f"{path}, line {number}, is not a JSON object: {error}. {hint}") from error


def csv_rows(text: str, path: Path | str) -> Rows:
    """Each row that is not blank, with its number as a spreadsheet shows it."""
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    # Where the comma is the decimal mark, spreadsheets put semicolons between cells.
    delimiter = max(",;\t", key=text.lstrip().partition("\n")[0].count)
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    header: list[str] = []
    try:
        for number, cells in enumerate(reader, 1):
            if not "".join(cells).strip():
                continue
            if not header:
                header = [name.strip() for name in cells]
                if repeated := [name for name in header if name and header.count(name) > 1]:
                    raise SetupError(f"{path} has more than one column `{repeated[0]}`")
            elif "".join(cells[len(header) :]).strip():
                hint = f"The first row must name the columns, and a cell with a {delimiter!r} needs quotes"
                raise SetupError(f"{path}, row {number}, has more cells than the header. {hint}")
            else:
                yield number, dict(zip_longest(header, cells[: len(header)], fillvalue=""))
    except csv.Error as error:
        raise SetupError(f"{path}, line {reader.line_num}, is not valid CSV: {error}") from error
