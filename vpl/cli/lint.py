"""`vpl lint`"""

import json
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from vpl.cli import console, sources
from vpl.cli.sources import Listed
from vpl.compiler.fixes import fix
from vpl.diagnostics import Diagnostic, Source, printable
from vpl.errors import SetupError
from vpl.importing.formats import format_of
from vpl.linting import Linter


def lint(options: Namespace) -> int:
    linter = Linter.of(options.expect, options.select, options.ignore)
    files, style = sources.files_named(options.paths), "json" if options.json else options.format
    # With `--fix -`, stdout is for the mended program.
    show = console.say if options.fix and sources.STDIN in files else print
    counts: Counter[tuple[str, str]] = Counter()
    code = programs = faulty = 0
    for file in files:
        try:
            for listed in _programs(file, linter, options):
                found = linter.lint(
                    listed.source, listed.question or options.question, is_vpl=file.suffix.lower() == ".vpl"
                )
                counts.update((one.severity, one.code) for one in found)
                programs, faulty = programs + 1, faulty + any(one.severity == "error" for one in found)
                for one in found if style != "summary" else ():
                    show(_line(style, file, listed, one))
        except SetupError as error:
            code = error.exit_code
            # On one line, since in a workflow a line of a file's name could pass for an annotation.
            console.say(printable(f"error: {error}"))
    if code and not programs:
        return code
    if style == "summary" or (programs > 1 and counts):
        for (severity, rule), count in counts.most_common():
            (show if style == "summary" else console.say)(f"{count:7} {severity:7} {rule}")
    errors, warnings = (
        sum(count for (severity, _), count in counts.items() if severity == kind) for kind in ("error", "warning")
    )
    console.say(
        f"{_many(errors, 'error')} and {_many(warnings, 'warning')} in {_many(programs, 'program')}"
        + (f", of which {faulty} cannot run" if programs > 1 and faulty else "")
    )
    return max(code, int(bool(errors or (options.strict and warnings))))


def _many(count: int, noun: str) -> str:
    return f"{count or 'no'} {noun}{'s' * (count != 1)}"


def _programs(file: Path, linter: Linter, options: Namespace) -> Iterator[Listed]:
    if sources.is_table(file, options.column):
        if options.fix:
            raise SetupError(f"{sources.name_of(file)}: --fix changes only vpl programs, and not tables of them")
        yield from sources.table_programs(file, options.column, options.question_column)
        return
    source = Source(sources.text_of(file), sources.name_of(file))
    if options.fix:
        is_vpl = file.suffix.lower() == ".vpl" or (file is sources.STDIN and format_of(source.text) == "vpl")
        if not is_vpl:
            raise SetupError(f"{source.name}: --fix changes only vpl programs. `vpl import` makes one")
        mended = fix(source.text, linter.silenced, options.question)
        if mended != source.text or file is sources.STDIN:
            sources.rewrite(file, mended)
        if mended != source.text:
            console.say(printable(f"fixed {source.name}"))
        source = Source(mended, source.name)
    yield Listed(source)


def _line(style: str, file: Path, listed: Listed, found: Diagnostic) -> str:
    source = listed.source
    if style == "text":
        return source.render(found) + "\n"
    row = source.to_json(found) | {"file": sources.name_of(file)} | ({"row": listed.row} if listed.row else {})
    if style == "json":
        return json.dumps(row)
    place = {"line": row["line"], "col": row["column"], "endLine": row["end_line"], "endColumn": row["end_column"]}
    title = f"vpl {found.code}"
    if listed.row:
        # A row of a CSV file may take many lines.
        place = {"line": listed.row} if file.suffix.lower() in sources.JSON_TABLES else {}
        title += f" in row {listed.row}"
    properties = {"file": row["file"], **place, "title": title}
    fields = ",".join(f"{key}={_escaped(str(value), '%:,')}" for key, value in properties.items())
    return f"::{found.severity} {fields}::{_escaped(f'{found.message}. Hint: {found.hint}', '%')}"


def _escaped(text: str, marks: str) -> str:
    """As GitHub's workflow commands need it. GitHub decodes no control character but these two."""
    return "".join(f"%{ord(char):02X}" if char in marks + "\r\n" else printable(char) for char in text)
