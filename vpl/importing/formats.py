"""Tells the formats of programs apart."""

import re
from typing import Literal

STEP = re.compile(r"[ \t]*[A-Z][A-Z0-9_]*[ \t]*=[ \t]*[A-Z][A-Z0-9_]*[ \t]*\(")
_VIPER = re.compile(r"\bdef execute_command|\bImagePatch\(")


def format_of(text: str) -> Literal["vpl", "vipergpt", "visprog"]:
    rows = text.split("\n")
    if any(_VIPER.search(row.partition("#")[0]) for row in rows):
        return "vipergpt"
    return "visprog" if any(map(STEP.match, rows)) else "vpl"
