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
from vpl.errors import SetupError
from vpl.folders import find_files, read_text
from vpl.output import Row, RowFile, json_line, require_writable
from vpl.runtime.pictures import SUFFIXES
from vpl.session import Session


def run(options: Namespace) -> int:
    program = load(options.program)
    pictures, output = _pictures(options), _output(options)
    with _session(options) as session:
        return _report(options, session, program, pictures, output, {})


def ask(options: Namespace) -> int:
    pictures, output = _pictures(options), _output(options)
    if options.save:
        if options.save.suffix.lower() != ".vpl":
            raise SetupError(f"{options.save}: --save needs a .vpl file")
        require_writable(options.save, options.overwrite or options.resume)
    with _session(options, llm=options.llm, base_url=options.base_url) as session:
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
        return _report(options, session, draft.program, pictures, output, draft.to_json())


def explain(options: Namespace) -> int:
    program = load(options.program)
    with Session(cache=False) as session:
        print(console.printable_lines(str(session.explain(program, parse_settings(program, options.set)))))
    return 0


def _session(options: Namespace, **llm: Any) -> Session:
    # With --ray, the device is the workers' to find.
    return Session(device="auto" if options.ray else options.device, cache=not options.no_cache, **llm)


def _params(options: Namespace, session: Session, program: Program) -> dict[str, Any]:
    """The params' values, once it is settled that the models can run the program with them."""
    return dict(session.plan(program, parse_settings(program, options.set)).params)


def _pictures(options: Namespace) -> list[Path]:
    if pictures := find_files(options.pictures, SUFFIXES):
        return pictures
    raise SetupError(f"there are no pictures in {', '.join(options.pictures)}")


def _output(options: Namespace) -> RowFile | None:
    if options.resume and not options.output:
        raise SetupError("--resume needs --output, the file to go on with")
    return RowFile(options.output, resume=options.resume, overwrite=options.overwrite) if options.output else None


def _report(
    options: Namespace, session: Session, program: Program, pictures: list[Path], output: RowFile | None, extra: Row
) -> int:
    params = _params(options, session, program)
    finished = output.begin(program, params, pictures) if output else {}
    total = 1 if program.together else len(pictures)
    if program.together:
        pictures = [] if finished else pictures
    else:
        pictures = [path for path in pictures if os.path.abspath(path) not in finished]  # noqa: PTH100
    statuses = Counter(finished.values())
    is_named = total > 1 or any(Path(given).is_dir() for given in options.pictures if not program.together)
    rows = _rows(options, session, program, pictures, params)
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
    options: Namespace, session: Session, program: Program, pictures: list[Path], params: dict[str, Any]
) -> Generator[Row, None, None]:
    if options.ray and pictures:
        from vpl.cluster import run_on_ray

        return run_on_ray(program, pictures, options.ray, params, device=options.device, cache=not options.no_cache)
    return (result.to_json() for result in (session.run(program, pictures, params) if pictures else ()))


def _show(row: Row, is_named: bool, errors_only: bool) -> None:
    name = printable(", ".join(row["images"]))
    if row["status"] == "error":
        console.say(f"error: {name}: {printable(row['message'])}")
    elif not errors_only:
        print(*([name] if is_named else []), printable(_words(row)), sep="\t")


def _words(row: Row) -> str:
    answer = row["answer"]
    if row["status"] == "not_found":
        return f"not found: {row['message']}"
    if isinstance(answer, bool):
        return "yes" if answer else "no"
    return answer if isinstance(answer, str) else json.dumps(answer, ensure_ascii=False)
