"""Runs a program over the pictures of `vpl run` or `vpl ask`, and sends each result wherever it is wanted."""

import json
import os
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Generator
from contextlib import closing, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tqdm import tqdm

from vpl.cli import console
from vpl.compiler.core import Program
from vpl.diagnostics import printable, printable_lines
from vpl.edits import PictureFiles
from vpl.folders import write_text
from vpl.generate.draft import Draft
from vpl.output import Row, RowFile, json_line
from vpl.runtime.runner import Result
from vpl.session import Session

if TYPE_CHECKING:
    from vpl.report.page import Report


class Delivery:
    def __init__(
        self, options: Namespace, session: Session, program: Program, params: dict[str, Any], draft: Draft | None
    ) -> None:
        self._options, self._session, self._program, self._params, self._draft = (
            options,
            session,
            program,
            params,
            draft,
        )
        self._edits: PictureFiles | None = None
        self._report: Report | None = None

    def deliver(self, pictures: list[Path]) -> int:
        """Gives the exit code."""
        options, program = self._options, self._program
        total = 1 if program.together else len(pictures)
        output, finished = self._open(pictures)
        if program.together:
            pictures = [] if finished else pictures
        else:
            pictures = [path for path in pictures if os.path.abspath(path) not in finished]  # noqa: PTH100
        statuses = Counter(finished.values())
        is_named = total > 1 or any(Path(given).is_dir() for given in options.pictures if not program.together)
        rows, done = self._rows(pictures), total - min(total, len(pictures))
        progress = tqdm(total=total, initial=done, unit="picture", leave=False, disable=True if total == 1 else None)
        with closing(rows), progress, output.writing() if output else nullcontext():
            for row in rows:
                statuses[row["status"]] += 1
                if output:
                    output.write(row)
                with progress.external_write_mode():
                    if options.json:
                        sys.stdout.write(json_line(row))
                    else:
                        _show(row, is_named, errors_only=output is not None)
                    sys.stdout.flush()
                progress.update()
        if self._report:
            write_text(options.report, self._report.html())
        if output or total > 1:
            summary = ", ".join(f"{count} {status.replace('_', ' ')}" for status, count in statuses.items())
            console.say(f"{summary}{f' in {options.output}' if options.output else ''}")
        return 1 if statuses["error"] else 0

    def _open(self, pictures: list[Path]) -> tuple[RowFile | None, dict[str, str]]:
        """The file for rows, and the status of each picture that an earlier run has finished."""
        options, program = self._options, self._program
        if options.report:
            from vpl.report.page import Report

            self._report = Report(program, self._draft, is_gallery=len(pictures) > 1)
        if not options.output:
            if program.gives_pictures and not options.report:
                console.say("warning: this program gives an edited picture, which is not kept without --output")
            return None, {}
        if program.gives_pictures:
            edits = self._edits = PictureFiles(options.output, program, pictures, options.overwrite, options.resume)
            return None, {os.path.abspath(path): "ok" for path in pictures if edits.has(path)}  # noqa: PTH100
        output = RowFile(options.output, resume=options.resume, overwrite=options.overwrite)
        return output, output.begin(program, self._params, pictures)

    def _rows(self, pictures: list[Path]) -> Generator[Row, None, None]:
        options, session, draft = self._options, self._session, self._draft
        if options.ray and pictures:
            from vpl.cluster import run_on_ray

            choices = {
                "cache": not options.no_cache,
                "settings": options.settings,
                "llm": options.llm,
                "base_url": options.base_url,
            }
            rows = run_on_ray(self._program, pictures, options.ray, self._params, device=options.device, **choices)
            return (draft.row(row, False) if draft else row for row in rows)
        if not pictures:
            return (row for row in list[Row]())
        if draft:
            return (self._row(result) for result in session.asker.answers(draft, pictures, self._params))
        return (self._row(result) for result in session.run(self._program, pictures, self._params))

    def _row(self, result: Result) -> Row:
        if self._edits:
            self._edits.save(result)
        if self._report:
            self._report.add(result)
        return self._draft.row(result.to_json(), result.is_direct) if self._draft else result.to_json()


def _show(row: Row, is_named: bool, errors_only: bool) -> None:
    name = printable(", ".join(row["images"]))
    if row["status"] == "error":
        console.say(f"error: {name}: {printable(row['message'])}")
    elif not errors_only:
        if row["status"] == "ok" and row["message"]:
            console.say(f"{name}: {printable(row['message'])}")
        print(f"{name}\t{printable(_words(row))}" if is_named else printable_lines(_words(row)))


def _words(row: Row) -> str:
    answer = row["answer"]
    if row["status"] == "not_found":
        return f"not found: {row['message']}"
    if isinstance(answer, bool):
        return "yes" if answer else "no"
    if isinstance(answer, dict) and list(answer) == ["file", "width", "height"]:
        return str(answer["file"] or f"a picture of {answer['width']} by {answer['height']} pixels")
    return answer if isinstance(answer, str) else json.dumps(answer, ensure_ascii=False)
