"""`vpl run`, `vpl ask` and `vpl explain`"""

import json
import os
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Generator
from contextlib import closing, nullcontext
from pathlib import Path
from typing import Any

from tqdm import tqdm

from vpl.cli import console
from vpl.compiler.api import load
from vpl.compiler.core import Program
from vpl.compiler.params import parse_settings
from vpl.diagnostics import printable
from vpl.edits import PictureFiles, gives_pictures
from vpl.errors import SetupError
from vpl.folders import find_files, read_text
from vpl.output import Row, RowFile, json_line, require_writable
from vpl.runtime.pictures import SUFFIXES
from vpl.runtime.runner import Result
from vpl.session import Session


def run(options: Namespace) -> int:
    program, pictures = load(options.program), _pictures(options)
    with _session(options) as session:
        return _report(options, session, program, pictures, {})


def ask(options: Namespace) -> int:
    pictures = _pictures(options)
    if options.output and options.output.suffix.lower() in (".jsonl", ".csv"):
        RowFile(options.output, resume=options.resume, overwrite=options.overwrite)
    if options.save:
        if options.save.suffix.lower() != ".vpl":
            raise SetupError(f"{options.save}: --save needs a .vpl file")
        require_writable(options.save, options.overwrite or options.resume)
    with _session(options) as session:
        console.say(f"writing a program with {session.llm.name}")
        draft = session.write(options.question, together=len(pictures) if options.together else 0)
        text = draft.program.source.text
        console.say("\n" + text)
        if options.save:
            # A wrong --set is to be found before a file is replaced.
            _params(options, session, draft.program)
            if options.resume and options.save.exists() and read_text(options.save) != text:
                raise SetupError(f"{options.save} holds another program. To go on with that one, use `vpl run`")
            options.save.write_text(text, encoding="utf-8")
        return _report(options, session, draft.program, pictures, draft.to_json())


def explain(options: Namespace) -> int:
    program = load(options.program)
    with Session(cache=False, settings=options.settings) as session:
        print(console.printable_lines(str(session.explain(program, parse_settings(program, options.set)))))
    return 0


def _session(options: Namespace) -> Session:
    # With --ray, the device is the workers' to find.
    device = "auto" if options.ray else options.device
    return Session(
        device=device, cache=not options.no_cache, llm=options.llm, base_url=options.base_url, settings=options.settings
    )


def _params(options: Namespace, session: Session, program: Program) -> dict[str, Any]:
    """The params' values, once it is settled that the models can run the program with them."""
    return dict(session.plan(program, parse_settings(program, options.set)).params)


def _pictures(options: Namespace) -> list[Path]:
    if options.resume and not options.output:
        raise SetupError("--resume needs --output, the file to go on with")
    pictures = find_files(options.pictures, SUFFIXES)
    if options.output and options.output.is_dir():
        # What an earlier run saved under an input folder is not to be edited again.
        saved = options.output.resolve()
        if not any(Path(given).resolve().is_relative_to(saved) for given in options.pictures):
            pictures = [path for path in pictures if not path.resolve().is_relative_to(saved)]
    if not pictures:
        raise SetupError(f"there are no pictures in {', '.join(options.pictures)}")
    return pictures


def _outputs(options: Namespace, program: Program, pictures: list[Path]) -> tuple[RowFile | None, PictureFiles | None]:
    if not gives_pictures(program):
        return options.output and RowFile(options.output, resume=options.resume, overwrite=options.overwrite), None
    if not options.output:
        console.say("warning: this program gives an edited picture, which is not kept without --output")
    return None, options.output and PictureFiles(options.output, program, pictures, options.overwrite, options.resume)


def _report(options: Namespace, session: Session, program: Program, pictures: list[Path], extra: Row) -> int:
    params = _params(options, session, program)
    output, edits = _outputs(options, program, pictures)
    finished = output.begin(program, params, pictures) if output else {}
    finished |= {os.path.abspath(path): "ok" for path in pictures if edits and edits.has(path)}  # noqa: PTH100
    total = 1 if program.together else len(pictures)
    if program.together:
        pictures = [] if finished else pictures
    else:
        pictures = [path for path in pictures if os.path.abspath(path) not in finished]  # noqa: PTH100
    statuses = Counter(finished.values())
    is_named = total > 1 or any(Path(given).is_dir() for given in options.pictures if not program.together)
    rows = _rows(options, session, program, pictures, params, edits)
    progress = tqdm(
        total=total,
        initial=total - min(total, len(pictures)),
        unit="picture",
        leave=False,
        disable=True if total == 1 else None,
    )
    with closing(rows), progress, output.writing() if output else nullcontext():
        for row in rows:
            statuses[row["status"]] += 1
            if output:
                output.write(row | extra)
            with progress.external_write_mode():
                if options.json:
                    sys.stdout.write(json_line(row | extra))
                else:
                    _show(row, is_named, errors_only=output is not None)
                sys.stdout.flush()
            progress.update()
    if output or total > 1:
        summary = ", ".join(f"{count} {status.replace('_', ' ')}" for status, count in statuses.items())
        console.say(f"{summary}{f' in {options.output}' if output else ''}")
    return 1 if statuses["error"] else 0


def _rows(
    options: Namespace,
    session: Session,
    program: Program,
    pictures: list[Path],
    params: dict[str, Any],
    edits: PictureFiles | None,
) -> Generator[Row, None, None]:
    if options.ray and pictures:
        from vpl.cluster import run_on_ray

        settings = {
            "cache": not options.no_cache,
            "settings": options.settings,
            "llm": options.llm,
            "base_url": options.base_url,
        }
        return run_on_ray(program, pictures, options.ray, params, device=options.device, **settings)

    def row(result: Result) -> Row:
        if edits:
            edits.save(result)
        return result.to_json()

    return (row(result) for result in (session.run(program, pictures, params) if pictures else ()))


def _show(row: Row, is_named: bool, errors_only: bool) -> None:
    name = printable(", ".join(row["images"]))
    if row["status"] == "error":
        console.say(f"error: {name}: {printable(row['message'])}")
    elif not errors_only:
        print(f"{name}\t{printable(_words(row))}" if is_named else console.printable_lines(_words(row)))


def _words(row: Row) -> str:
    answer = row["answer"]
    if row["status"] == "not_found":
        return f"not found: {row['message']}"
    if isinstance(answer, bool):
        return "yes" if answer else "no"
    if isinstance(answer, dict) and list(answer) == ["file", "width", "height"]:
        return str(answer["file"] or f"a picture of {answer['width']} by {answer['height']} pixels")
    return answer if isinstance(answer, str) else json.dumps(answer, ensure_ascii=False)
