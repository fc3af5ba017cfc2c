"""The Lark grammar of vpl."""

from pathlib import Path


def text() -> str:
    return Path(__file__).with_name("vpl.lark").read_text(encoding="utf-8")
