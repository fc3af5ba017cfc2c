"""`vpl run`, `vpl ask` and `vpl explain`"""

import sys
from argparse import Namespace
from pathlib import Path

from vpl.cli import console
from vpl.cli.results import Delivery
from vpl.cli.sessions import open_session
from vpl.compiler.api import load
from vpl.compiler.core import Program
from vpl.compiler.params import parse_settings
from vpl.diagnostics import CompileError, printable_lines
from vpl.edits import saved_earlier
from vpl.errors import SetupError
from vpl.folders import find_files, read_text, write_text
from vpl.generate.draft import Draft
from vpl.generate.question import Question
from vpl.importing.formats import format_of
from vpl.output import RowFile, require_writable
from vpl.runtime.pictures import SUFFIXES
from vpl.session import Session


def run(options: Namespace) -> int:
    program, pictures = _load(options.program), _prepare(options)
    with open_session(options) as session:
        if not (options.feedback or options.interactive):
            if options.save:
                raise SetupError(
                    "--save keeps a corrected program, so `vpl run` needs --feedback or --interactive with it"
                )
            return _finish(options, session, program, pictures, None)
        draft = session.asker.adopt(program, len(pictures))
        session.asker.refine(draft, pictures, options.feedback)
        return _finish(options, session, _converse(options, session, draft, pictures), pictures, draft)


def ask(options: Namespace) -> int:
    pictures = _prepare(options)
    question = Question.asked(options.question, len(pictures) * options.together)
    with open_session(options) as session:
        console.say(f"writing a program with {session.llm.name}")
        draft = session.asker.draft(question, pictures, options.feedback)
        return _finish(options, session, _converse(options, session, draft, pictures), pictures, draft)


def explain(options: Namespace) -> int:
    program = _load(options.program)
    with open_session(options) as session:
        print(printable_lines(str(session.explain(program, parse_settings(program, options.set)))))
    return 0


def _load(path: Path) -> Program:
    if path.suffix.lower() in SUFFIXES or path.is_dir():
        raise SetupError(f"{path} is not a program, which comes first: vpl run PROGRAM PICTURE...")
    try:
        return load(path)
    except CompileError as error:
        if format_of(error.source.text) != "vpl":
            console.say(f"{path} looks like a ViperGPT or VisProg program, which `vpl import` converts")
        raise


def _prepare(options: Namespace) -> list[Path]:
    """The pictures, once all that can be wrong with the files to write has been ruled out."""
    if options.resume and not options.output:
        raise SetupError("--resume needs --output, the file to go on with")
    if options.report and options.ray:
        raise SetupError("only paths and rows travel on a cluster, so it cannot give a --report")
    pictures = find_files(options.pictures, SUFFIXES)
    if options.output and options.output.suffix.lower() in (".jsonl", ".csv"):
        RowFile(options.output, resume=options.resume, overwrite=options.overwrite)
    elif options.output and options.output.is_dir():
        # What an earlier run saved under an input folder is not to be edited again.
        saved = saved_earlier(options.output)
        if not any(Path(given).resolve().is_relative_to(options.output.resolve()) for given in options.pictures):
            pictures = [path for path in pictures if path.resolve() not in saved]
    for flag, path, suffixes in (("--save", options.save, (".vpl",)), ("--report", options.report, (".html", ".htm"))):
        if path:
            if path.suffix.lower() not in suffixes:
                raise SetupError(f"{path}: {flag} needs a {suffixes[0]} file")
            require_writable(path, options.overwrite or (options.resume and flag == "--save"))
    if not pictures:
        raise SetupError(f"there are no pictures in {', '.join(options.pictures)}")
    return pictures


def _converse(options: Namespace, session: Session, draft: Draft, pictures: list[Path]) -> Program:
    """Show the program, and with --interactive correct it until the user has nothing more to say."""
    while True:
        console.say(f"{'from the library:' if draft.source == 'library' else ''}\n{draft.program.source.text}")
        if not options.interactive:
            return draft.program
        console.say(f"it gives: {draft.rounds[draft.chosen].outcome}\nWhat should change? Enter alone accepts it.")
        if not (feedback := sys.stdin.readline().strip()):
            return draft.program
        session.asker.refine(draft, pictures, feedback)


def _finish(options: Namespace, session: Session, program: Program, pictures: list[Path], draft: Draft | None) -> int:
    # A wrong --set is to be found before a file is replaced.
    params = dict(session.plan(program, parse_settings(program, options.set)).params)
    if options.save:
        if options.resume and options.save.exists() and read_text(options.save) != program.source.text:
            raise SetupError(f"{options.save} holds another program. To go on with that one, use `vpl run`")
        write_text(options.save, program.source.text)
    return Delivery(options, session, program, params, draft).deliver(pictures)
