"""`vpl eval`"""

import json
from argparse import Namespace
from contextlib import ExitStack
from dataclasses import astuple

from tqdm import tqdm

from vpl.cli.sessions import open_session
from vpl.errors import SetupError
from vpl.eval import answering, rows
from vpl.eval.datasets import Task, load_cases
from vpl.eval.summary import as_table, summarise
from vpl.output import claimed, job_mark, require_writable


def eval(options: Namespace) -> int:
    cases, output = load_cases(options.questions, options.images)[: options.limit], options.output
    stored = rows.read_rows(options.programs) if options.programs else {}
    if options.programs and not (cases := [case for case in cases if case.id in stored]):
        raise SetupError(f"{options.programs} has no program for any of these questions")
    if not any(path.exists() for case in cases for path in case.task.images):
        raise SetupError(f"{cases[0].task.images[0]}: no such file, nor any other picture. --images names their folder")
    if options.resume and not output:
        raise SetupError("--resume needs --output, the file to go on with")
    if output:
        require_writable(output, options.resume or options.overwrite, "--resume or --overwrite")
        if output.exists() and any(given and output.samefile(given) for given in (options.questions, options.programs)):
            raise SetupError(f"{output} is an input of this run. Choose another name for the output")
    with open_session(options, library=False) as session, ExitStack() as held:
        method = [sorted(value) if isinstance(value, frozenset) else value for value in astuple(session.method)]
        mark = job_mark(session.llm.name, session.settings, method, bool(stored))
        if output:
            held.enter_context(claimed(output, "ab"))
        done = rows.resumed(output, cases, mark) if options.resume else {}
        rows.relearn(session, list(done.values()))
        if output and not options.resume:
            output.write_bytes(b"")

        def answer(key: str | int, task: Task) -> answering.Row:
            if stored:
                return answering.rerun(session, task, stored[key], session.method.direct)
            return answering.answer(session, task)

        waiting = [case for case in cases if case.id not in done]
        scored = rows.scored(session, waiting, answer, mark, output)
        progress = tqdm(
            scored, total=len(cases), initial=len(cases) - len(waiting), unit="question", leave=False, disable=None
        )
        done |= {row["id"]: row for row in progress}
        summary = summarise([done[case.id] for case in cases], list(session.settings.question_types()))
    print(json.dumps(summary) if options.json else as_table(summary))
    return 0
