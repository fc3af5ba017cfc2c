"""Gives a program's `param`s their values for one run."""

from collections.abc import Iterable, Mapping
from typing import Any

from vpl import types
from vpl.compiler.check import literal
from vpl.compiler.core import Program
from vpl.diagnostics import did_you_mean
from vpl.errors import SetupError


def parse_settings(program: Program, settings: Iterable[str]) -> dict[str, Any]:
    """The values that `name=value` settings give. Text needs no quotes, and a list of texts may be `cat,dog`."""
    values: dict[str, Any] = {}
    for setting in settings:
        name, equals, text = setting.partition("=")
        if not equals:
            raise SetupError(f"--set needs name=value, but got {setting!r}")
        kind = _type_of(program, name)
        if kind == types.STR:
            values[name] = text
        elif kind == types.ListOf(types.STR) and not text.lstrip().startswith("["):
            values[name] = [part.strip() for part in text.split(",")]
        else:
            parsed = literal(text.capitalize() if kind == types.BOOL else text)
            values[name] = parsed.value if parsed else text
    return values


def bind_params(program: Program, overrides: Mapping[str, Any]) -> dict[str, Any]:
    values = {name: default.value for name, default in program.params.items()}
    for name, value in overrides.items():
        kind, given = _type_of(program, name), literal(repr(_plain(value)))
        if given is None or not types.fits(given.type, kind):
            raise SetupError(f"the param `{name}` is {types.describe(kind)}, but got {value!r}")
        values[name] = given.value
    return values


def _plain(value: Any) -> Any:
    """The value without tuples or numpy's types."""
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    return value.tolist() if hasattr(value, "tolist") else value


def _type_of(program: Program, name: str) -> types.Type:
    if name not in program.params:
        hint = did_you_mean(name, program.params) or f"it has {', '.join(program.params) or 'none'}"
        raise SetupError(f"the program has no param `{name}`: {hint}")
    return program.params[name].type
