"""`vpl prompt` and `vpl compress`"""

from argparse import Namespace

from vpl.cli import console
from vpl.cli.sessions import open_session
from vpl.folders import write_text
from vpl.generate.compress import to_yaml
from vpl.output import require_writable


def prompt(options: Namespace) -> int:
    with open_session(options) as session:
        console.put(session.prompt(options.question, together=options.together) + "\n")
    return 0


def compress(options: Namespace) -> int:
    if options.output:
        require_writable(options.output, options.overwrite)
    with open_session(options, library=False) as session:
        text = to_yaml(session.compress(use_llm=not options.no_llm))
    if options.output:
        write_text(options.output, text)
    else:
        console.put(text)
    return 0
