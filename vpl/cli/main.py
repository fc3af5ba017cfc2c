"""The arguments of each command. A command's code is imported only when it runs, which keeps `lint` quick."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from vpl.errors import SetupError, VplError


def _add_run_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("pictures", nargs="+", metavar="PICTURE", help="picture files, or folders to search for them")
    parser.add_argument("--json", action="store_true", help="print one JSON object a line")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="write rows to a .jsonl or .csv file")
    existing = parser.add_mutually_exclusive_group()
    existing.add_argument("--resume", action="store_true", help="keep the rows in --output, and add the missing ones")
    existing.add_argument("--overwrite", action="store_true", help="replace files that exist")
    _add_set(parser)
    _add_device(parser)
    parser.add_argument("--no-cache", action="store_true", help="neither read nor keep model results on disk")
    parser.add_argument(
        "--ray", metavar="ADDRESS", help="run on a Ray cluster: HOST:PORT, auto, or local for a new one"
    )


def _add_set(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--set", action="append", default=[], metavar="NAME=VALUE", help="override a param")


def _add_device(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--device", choices=("auto", "cpu", "cuda"), default="auto", help="where models run (default: auto)"
    )


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="vpl", description="Answer questions about pictures with short typed programs."
    )
    parser.add_argument("--version", action="store_true", help="print the version")
    commands = parser.add_subparsers(metavar="COMMAND")

    def command(name: str, module: str, about: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=about, description=about)
        added.set_defaults(module=module, command=name)
        return added

    run = command("run", "run", "Run a program on pictures.")
    run.add_argument("program", type=Path, metavar="PROGRAM", help="a .vpl file")
    _add_run_options(run)

    ask = command("ask", "run", "Have an LLM write a program for a question, and run it.")
    ask.add_argument("question", metavar="QUESTION")
    _add_run_options(ask)
    ask.add_argument("--together", action="store_true", help="the question is about all the pictures at once")
    ask.add_argument(
        "--llm", help="local[:HUB_NAME_OR_FOLDER], openai:MODEL or anthropic:MODEL (default: VPL_LLM, or local)"
    )
    ask.add_argument("--base-url", metavar="URL", help="the server for openai: or anthropic:, such as Ollama's")
    ask.add_argument("--save", type=Path, metavar="FILE.vpl", help="keep the program")

    lint = command("lint", "lint", "Check programs, with no model loaded.")
    lint.add_argument("paths", nargs="+", metavar="PATH", help="program files, or folders to search for .vpl files")
    lint.add_argument("--json", action="store_true", help="print one JSON object a line")
    lint.add_argument(
        "--expect", metavar="TYPE", help="the type that the answer must have, such as bool or list[Region]"
    )

    explain = command("explain", "run", "Show a program's answer type, models and model calls.")
    explain.add_argument("program", type=Path, metavar="PROGRAM", help="a .vpl file")
    _add_set(explain)

    models = command("models", "models", "List, fetch or remove models.")
    models.add_argument("action", nargs="?", choices=("list", "pull", "remove"), default="list")
    models.add_argument(
        "roles", nargs="*", metavar="ROLE", help="detect, match, answer or write (default for pull: all)"
    )
    models.add_argument("--names", action="store_true", help="list the object names that `find` knows")
    _add_device(models)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    parser = _parser()
    options = parser.parse_args(arguments)
    if options.version:
        print("vpl", import_module("importlib.metadata").version("vpl"))
        return 0
    if "command" not in options:
        parser.print_help(sys.stderr)
        return SetupError.exit_code
    from vpl.cli import console

    try:
        with console.attached():
            code: int = getattr(import_module(f"vpl.cli.{options.module}"), options.command)(options)
            sys.stdout.flush()
            return code
    except VplError as error:
        console.complain(error)
        return error.exit_code
    except BrokenPipeError:
        # Python would fail again on flushing stdout at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except OSError as error:
        console.complain(error)
        return SetupError.exit_code
    except KeyboardInterrupt:
        console.say("interrupted")
        return 130
