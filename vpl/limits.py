"""Bounds on programs, values and pictures, set far above real use. They hold for the whole process."""

import sys
from collections.abc import Mapping

from vpl.errors import SetupError

SOURCE_CHARACTERS = 200_000
EXPRESSION_DEPTH = 100
BLOCK_DEPTH = 20
TYPE_DEPTH = 10
TYPE_FIELDS = 1_000

STEPS = 2_000_000
MODEL_CALLS = 10_000
LLM_CALLS = 100
VALUE_SIZE = 1_000_000
INTEGER_BITS = 1_000

MEGAPIXELS = 170
EDITED_MEGAPIXELS = 2_000
FILE_MEGABYTES = 1_024
QUESTION_CHARACTERS = 1_000

DEFAULTS: dict[str, int] = {name.lower(): value for name, value in list(globals().items()) if name.isupper()}
# Deeper nesting would overflow the stack, and Python refuses to print a longer integer.
_CEILINGS = {"expression_depth": 300, "block_depth": 60, "type_depth": 30, "integer_bits": 14_000}
_FRAMES_A_LEVEL = 10


def change(chosen: Mapping[str, int]) -> None:
    for name, value in chosen.items():
        if name not in DEFAULTS:
            raise SetupError(f"there is no limit {name!r}: use one of {', '.join(DEFAULTS)}")
        if not 0 < value <= _CEILINGS.get(name, value):
            raise SetupError(
                f"the limit {name} must be from 1 {f'to {_CEILINGS[name]:,}' if name in _CEILINGS else 'up'}"
            )
    globals().update({name.upper(): value for name, value in chosen.items()})
    if chosen.keys() & {"expression_depth", "block_depth"}:
        sys.setrecursionlimit(max(sys.getrecursionlimit(), 500 + _FRAMES_A_LEVEL * (EXPRESSION_DEPTH + BLOCK_DEPTH)))


def past(name: str, unit: str) -> str:
    """The words for something that has gone beyond a limit, with the way to raise it."""
    return f"past the limit of {globals()[name.upper()]:,} {unit} (--raise {name}=N lifts it)"
