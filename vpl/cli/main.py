"""The arguments of each command. A command's code is imported only when it runs, which keeps `lint` quick."""

import argparse
import os
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from vpl.cli import options as shared
from vpl.errors import SetupError, VplError

if TYPE_CHECKING:
    from vpl.settings import Settings

AddCommand = Callable[[str, str, str], argparse.ArgumentParser]


def _add_answering(command: AddCommand) -> None:
    run = command("run", "run", "Run a program on pictures.")
    run.add_argument("program", type=Path, metavar="PROGRAM", help="a .vpl file")
    shared.add_run(run)
    run.add_argument("--share-text", action="store_true", help="let a remote LLM be told what is read from pictures")

    ask = command("ask", "run", "Have a program written for a question, and run it.")
    ask.add_argument("question", metavar="QUESTION")
    shared.add_run(ask)
    ask.add_argument("--together", action="store_true", help="the question is about all the pictures at once")
    shared.add_method(ask)

    explain = command("explain", "run", "Show a program's answer type, models and model calls.")
    explain.add_argument("program", type=Path, metavar="PROGRAM", help="a .vpl file")
    shared.add_set(explain)

    scoring = command("eval", "evaluate", "Score a question set, beside the VQA model asked directly.")
    scoring.add_argument("questions", type=Path, metavar="QUESTIONS", help="JSON Lines, or a GQA, VQAv2 or NLVR2 file")
    scoring.add_argument("--images", type=Path, metavar="FOLDER", help="where the pictures are")
    scoring.add_argument("--limit", type=shared.positive, metavar="N", help="only the first N questions")
    scoring.add_argument("-o", "--output", type=Path, metavar="ROWS.jsonl", help="write a row for each question")
    scoring.add_argument("--programs", type=Path, metavar="ROWS.jsonl", help="rerun an earlier output's programs")
    scoring.add_argument("--json", action="store_true", help="print the summary as JSON")
    shared.add_existing(scoring)
    shared.add_models(scoring)
    shared.add_method(scoring, library=False)


def _add_prompting(command: AddCommand) -> None:
    prompt = command("prompt", "prompts", "Print the text that `ask` would send to have a program written.")
    prompt.add_argument("question", metavar="QUESTION")
    prompt.add_argument(
        "--together", type=shared.positive, nargs="?", const=2, default=0, metavar="N", help="about N pictures at once"
    )
    shared.add_models(prompt)
    shared.add_method(prompt)

    compress = command("compress", "prompts", "Make the compressed prompts for each question type.")
    compress.add_argument(
        "-o", "--output", type=Path, metavar="FILE.yaml", help="where to write them (default: stdout)"
    )
    compress.add_argument("--overwrite", action="store_true", help="replace the file if it exists")
    compress.add_argument("--no-llm", action="store_true", help="use the specs' short descriptions and examples")
    shared.add_models(compress)

    library = command("library", "library", "Look into and edit the program library.")
    library.add_argument("action", nargs="?", choices=("list", "show", "remove", "export", "import"), default="list")
    library.add_argument("items", nargs="*", metavar="ID_OR_FILE", help="ids to show or remove, or a .jsonl file")
    library.add_argument("--seeds", action="store_true", help="list the bundled entries too")
    library.add_argument("--json", action="store_true", help="print one JSON object a line")
    library.add_argument("--overwrite", action="store_true", help="let export replace a file")

    models = command("models", "models", "List, fetch or remove models.")
    models.add_argument("action", nargs="?", choices=("list", "pull", "remove"), default="list")
    models.add_argument("roles", nargs="*", metavar="ROLE", help="such as detect (default for pull: all but inpaint)")
    models.add_argument("--names", action="store_true", help="list the nouns that the detector serves")
    shared.add_device(models)


def _add_tooling(command: AddCommand) -> None:
    lint = command("lint", "lint", "Check vpl, ViperGPT or VisProg programs, with no model loaded.")
    lint.add_argument(
        "paths", nargs="+", metavar="PATH", help="files, folders of .vpl files, .jsonl or .csv tables, or -"
    )
    lint.add_argument("--json", action="store_true", help="print one JSON object a line")
    lint.add_argument("--format", choices=("text", "json", "github", "summary"), default="text", help="how to print")
    lint.add_argument("--fix", action="store_true", help="make the safe edits")
    lint.add_argument("--strict", action="store_true", help="exit with 1 for warnings too")
    lint.add_argument(
        "--expect", metavar="TYPE", help="the type that the answer must have, such as bool or list[Region]"
    )
    lint.add_argument("--question", default="", metavar="TEXT", help="the question that the program is to answer")
    for flag, about in (("--select", "use only these rules"), ("--ignore", "leave out these rules")):
        lint.add_argument(flag, type=shared.listing, action="extend", default=[], metavar="RULE,...", help=about)
    lint.add_argument("--column", metavar="NAME", help="a table's column of programs (default: program or code)")
    lint.add_argument("--question-column", metavar="NAME", help="a table's column of questions")

    fmt = command("fmt", "rewrite", "Format programs.")
    fmt.add_argument("paths", nargs="+", metavar="PATH", help=".vpl files, folders of them, or -")
    fmt.add_argument("--check", action="store_true", help="change nothing, and exit with 1 if a file would change")

    convert = command("import", "rewrite", "Print a ViperGPT or VisProg program as vpl.")
    convert.add_argument("file", type=Path, metavar="FILE", help="the program, an LLM's reply that holds it, or -")
    convert.set_defaults(command="import_")

    lsp = command("lsp", "lsp", "Run the language server on standard input and output.")
    lsp.add_argument("--stdio", action="store_true", help="accepted because some editors pass it")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="vpl", description="Answer questions about pictures with short typed programs."
    )
    parser.add_argument("--version", action="store_true", help="print the version")
    commands = parser.add_subparsers(metavar="COMMAND")

    def command(name: str, module: str, about: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=about, description=about)
        added.set_defaults(module=module, command=name)
        shared.add_settings(added)
        return added

    for add in (_add_answering, _add_tooling, _add_prompting):
        add(command)
    return parser


def _settings(options: argparse.Namespace) -> "Settings":
    from vpl.settings import Settings

    if not all("=" in choice for choice in options.model):
        raise SetupError("--model needs ROLE=NAME, as in detect=facebook/detr-resnet-101")
    models: Any = dict(choice.split("=", 1) for choice in options.model)
    flags = Settings(
        preset=options.preset or "",
        models=models,
        operations=options.operations,
        types=options.types,
        limits=dict(options.limits),
    )
    settings = Settings.load(options.settings).overlaid(flags.seen_from(Path.cwd()))
    settings.apply()
    return settings


def _parse(parser: argparse.ArgumentParser, arguments: Sequence[str] | None) -> argparse.Namespace:
    """Paths may also follow an option. argparse's own way to allow that does not work with subcommands."""
    options, rest = parser.parse_known_args(arguments)
    paths = getattr(options, "pictures", None) or getattr(options, "paths", None)
    end = rest.index("--") if "--" in rest else len(rest)
    flags = [word for word in rest[:end] if word.startswith("-") and word != "-"]
    if unknown := (flags if paths else rest):
        parser.error(f"unrecognized arguments: {', '.join(map(repr, unknown))}")
    if paths:
        paths += rest[:end] + rest[end + 1 :]
    return options


def main(arguments: Sequence[str] | None = None) -> int:
    parser = _parser()
    options = _parse(parser, arguments)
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
