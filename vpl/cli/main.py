"""The arguments of each command. A command's code is imported only when it runs, which keeps `lint` quick."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from vpl.errors import SetupError, VplError

if TYPE_CHECKING:
    from vpl.settings import Settings


def _add_run_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("pictures", nargs="+", metavar="PICTURE", help="picture files, or folders to search for them")
    parser.add_argument("--json", action="store_true", help="print one JSON object a line")
    parser.add_argument(
        "-o", "--output", type=Path, metavar="PATH", help="a .jsonl or .csv file, or for edits a picture or a folder"
    )
    existing = parser.add_mutually_exclusive_group()
    existing.add_argument("--resume", action="store_true", help="keep the rows in --output, and add the missing ones")
    existing.add_argument("--overwrite", action="store_true", help="replace files that exist")
    _add_set(parser)
    _add_llm(parser)
    _add_device(parser)
    parser.add_argument("--no-cache", action="store_true", help="neither read nor keep model results on disk")
    parser.add_argument(
        "--ray", metavar="ADDRESS", help="run on a Ray cluster: HOST:PORT, auto, or local for a new one"
    )


def _add_llm(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--llm", help="local[:HUB_NAME_OR_FOLDER], openai:MODEL or anthropic:MODEL (default: VPL_LLM, or local)"
    )
    parser.add_argument("--base-url", metavar="URL", help="the server for openai: or anthropic:, such as Ollama's")


def _add_set(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--set", action="append", default=[], metavar="NAME=VALUE", help="override a param")


def _add_device(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--device", choices=("auto", "cpu", "cuda"), default="auto", help="where models run (default: auto)"
    )


def _add_settings(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("settings")
    group.add_argument("--settings", metavar="FILE", help="a settings file (default: VPL_SETTINGS, or your own)")
    group.add_argument("--preset", metavar="NAME", help="a set of models: large")
    group.add_argument("--model", action="append", default=[], metavar="ROLE=NAME", help="a hub name or a folder")
    group.add_argument("--operations", action="append", default=[], metavar="FILE.yaml", help="add your own operations")


def _settings(options: argparse.Namespace) -> "Settings":
    from vpl.settings import Settings

    if not all("=" in choice for choice in options.model):
        raise SetupError("--model needs ROLE=NAME, as in detect=facebook/detr-resnet-101")
    models: Any = dict(choice.split("=", 1) for choice in options.model)
    flags = Settings(preset=options.preset or "", models=models, operations=options.operations)
    settings = Settings.load(options.settings).overlaid(flags.seen_from(Path.cwd()))
    settings.apply()
    return settings


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="vpl", description="Answer questions about pictures with short typed programs."
    )
    parser.add_argument("--version", action="store_true", help="print the version")
    commands = parser.add_subparsers(metavar="COMMAND")

    def command(name: str, module: str, about: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=about, description=about)
        added.set_defaults(module=module, command=name)
        _add_settings(added)
        return added

    run = command("run", "run", "Run a program on pictures.")
    run.add_argument("program", type=Path, metavar="PROGRAM", help="a .vpl file")
    _add_run_options(run)

    ask = command("ask", "run", "Have an LLM write a program for a question, and run it.")
    ask.add_argument("question", metavar="QUESTION")
    _add_run_options(ask)
    ask.add_argument("--together", action="store_true", help="the question is about all the pictures at once")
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
        "roles", nargs="*", metavar="ROLE", help="such as detect or answer (default for pull: all but inpaint)"
    )
    models.add_argument("--names", action="store_true", help="list the nouns that the detector serves")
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
            options.settings = _settings(options)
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
