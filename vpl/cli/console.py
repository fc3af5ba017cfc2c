"""Messages on stderr."""

import io
import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from vpl.diagnostics import CompileError, printable


def printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))


def say(text: str) -> None:
    print(printable_lines(text), file=sys.stderr)


def complain(error: Exception) -> None:
    say(str(error) if isinstance(error, CompileError) else f"error: {error}")


class _Handler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(("warning: " if record.levelno >= logging.WARNING else "") + record.getMessage())


@contextmanager
def attached() -> Iterator[None]:
    """Show vpl's log, and let no character that the terminal lacks end the run."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    log, handler = logging.getLogger("vpl"), _Handler()
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    try:
        yield
    finally:
        log.removeHandler(handler)
