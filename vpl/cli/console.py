"""Messages on stderr, and text on stdout that cannot steer a terminal."""

import io
import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from vpl.diagnostics import CompileError, printable_lines


def put(text: str) -> None:
    """A file or a pipe gets the exact text."""
    sys.stdout.write("\t".join(map(printable_lines, text.split("\t"))) if sys.stdout.isatty() else text)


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
        # What is redirected to a file must be UTF-8 for vpl to read it back, whatever the locale.
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="backslashreplace")
    log, handler = logging.getLogger("vpl"), _Handler()
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    try:
        yield
    finally:
        log.removeHandler(handler)
