"""The groups of options that several commands share."""

from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction
from pathlib import Path


def count(text: str) -> int:
    if not text.isdecimal():
        raise ArgumentTypeError(f"{text!r} is not a whole number from 0 up")
    return int(text)


def positive(text: str) -> int:
    if not count(text):
        raise ArgumentTypeError("it must be at least 1")
    return int(text)


def _limit(text: str) -> tuple[str, int]:
    name, _, value = text.partition("=")
    return name.replace("-", "_"), positive(value.replace("_", "").replace(",", ""))


def listing(text: str) -> list[str]:
    return text.replace(",", " ").split()


def _signals(text: str) -> frozenset[str]:
    kinds = frozenset(listing(text))
    if not kinds <= {"compile", "visual", "textual"}:
        raise ArgumentTypeError("it takes compile, visual and textual, joined by commas")
    return kinds


def add_settings(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("settings")
    group.add_argument("--settings", metavar="FILE", help="a settings file (default: VPL_SETTINGS, or your own)")
    group.add_argument("--preset", metavar="NAME", help="a set of models: large")
    group.add_argument("--model", action="append", default=[], metavar="ROLE=NAME", help="a hub name or a folder")
    group.add_argument("--operations", action="append", default=[], metavar="FILE.yaml", help="add your own operations")
    group.add_argument("--types", action="append", default=[], metavar="FILE.yaml", help="add your own question types")
    group.add_argument(
        "--raise", dest="limits", type=_limit, action="append", default=[], metavar="LIMIT=N", help="change a limit"
    )


def add_existing(parser: ArgumentParser) -> None:
    existing = parser.add_mutually_exclusive_group()
    existing.add_argument("--resume", action="store_true", help="keep what --output holds, and add what is missing")
    existing.add_argument("--overwrite", action="store_true", help="replace files that exist")


def add_set(parser: ArgumentParser) -> None:
    parser.add_argument("--set", action="append", default=[], metavar="NAME=VALUE", help="override a param")


def add_device(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--device", choices=("auto", "cpu", "cuda"), default="auto", help="where models run (default: auto)"
    )


def add_models(parser: ArgumentParser) -> None:
    add_device(parser)
    parser.add_argument("--no-cache", action="store_true", help="neither read nor keep model results on disk")
    parser.add_argument(
        "--llm", help="local[:HUB_NAME_OR_FOLDER], openai:MODEL or anthropic:MODEL (default: VPL_LLM, or local)"
    )
    parser.add_argument("--base-url", metavar="URL", help="the server for openai: or anthropic:, such as Ollama's")


def add_run(parser: ArgumentParser) -> None:
    parser.add_argument("pictures", nargs="+", metavar="PICTURE", help="picture files, or folders to search for them")
    parser.add_argument("--json", action="store_true", help="print one JSON object a line")
    parser.add_argument(
        "-o", "--output", type=Path, metavar="PATH", help="a .jsonl or .csv file, or for edits a picture or a folder"
    )
    parser.add_argument("--report", type=Path, metavar="FILE.html", help="write a page that shows every step")
    add_existing(parser)
    add_set(parser)
    add_models(parser)
    parser.add_argument(
        "--ray", metavar="ADDRESS", help="run on a Ray cluster: HOST:PORT, auto, or local for a new one"
    )
    parser.add_argument("--feedback", default="", metavar="TEXT", help="have the LLM correct the program as you say")
    parser.add_argument(
        "-i", "--interactive", action="store_true", help="ask for feedback until you accept the program"
    )
    parser.add_argument("--save", type=Path, metavar="FILE.vpl", help="keep the program that the LLM wrote")


def add_method(parser: ArgumentParser, library: bool = True) -> None:
    group = parser.add_argument_group("writing")
    group.add_argument(
        "--prompt", choices=("full", "simple", "adaptive"), help="how it is compressed (default: adaptive)"
    )
    group.add_argument("--compressed", type=Path, metavar="FILE.yaml", help="prompts from `vpl compress`")
    group.add_argument(
        "--classifier", choices=("local", "llm"), help="what decides the question's type (default: local)"
    )
    group.add_argument("--type", metavar="NAME", help="use this question type")
    group.add_argument(
        "--grammar", action=BooleanOptionalAction, help="hold the embedded LLM to a grammar (default: on)"
    )
    group.add_argument(
        "--examples", type=count, metavar="N", help="programs from the library in the prompt (default: 2)"
    )
    group.add_argument("--mask", action=BooleanOptionalAction, help="mask those programs")
    group.add_argument("--steps", choices=("none", "rules", "llm"), help="what splits the question into steps")
    group.add_argument("--reuse", action=BooleanOptionalAction, help="let the library spare LLM calls (default: on)")
    group.add_argument("--learn", action=BooleanOptionalAction, help="add good programs to the library (default: on)")
    if library:
        group.add_argument("--no-library", action="store_true", help="neither read nor change your library")
    group = parser.add_argument_group("refining")
    group.add_argument(
        "--refine", choices=("never", "evidence", "always"), help="when a round runs (default: evidence)"
    )
    group.add_argument("--rounds", type=int, choices=range(4), help="the most rounds (default: 3)")
    group.add_argument("--signals", type=_signals, metavar="KINDS", help="feedback to use, of compile,visual,textual")
    group.add_argument(
        "--direct", action=BooleanOptionalAction, help="ask the VQA model if no program can answer (default: on)"
    )
    group.add_argument("--share-text", action="store_true", help="let a remote LLM be told what is read from pictures")
