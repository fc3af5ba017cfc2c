"""Adds a user's own operations to the language. Their code is not imported until a program runs."""

import keyword
import os
import re
from pathlib import Path

from msgspec import structs

from vpl import specs, types
from vpl.compiler.check import check
from vpl.compiler.signatures import forget_signatures, signatures
from vpl.diagnostics import Source
from vpl.errors import SetupError

_PLAIN = (types.BOOL, types.INT, types.FLOAT, types.STR, types.REGION)


def add_operations(path: str | os.PathLike[str]) -> None:
    """Make the operations in a YAML file known to every program that this process compiles from now on."""
    file, known = Path(path).resolve(), specs.operations()
    own = {
        name: structs.replace(spec, function=str(file.parent / spec.function) if spec.function else "")
        for name, spec in specs.load(file, specs.Group).operations.items()
    }
    added = {name: spec for name, spec in own.items() if known.get(name) != spec}
    for name in added:
        if name in known or name.replace("Region.", "Image.") in known:
            raise SetupError(f"{file}: there is already an operation `{name}`")
    known.update(added)
    forget_signatures()
    try:
        for name, spec in added.items():
            if fault := _fault(name, spec):
                raise SetupError(fault)
    except SetupError as error:
        for refused in added:
            del known[refused]
        forget_signatures()
        raise SetupError(f"{file}: `{name}`: {error}") from error


def _fault(name: str, spec: specs.Operation) -> str | None:
    short = name.removeprefix("Region.")
    if not short.isidentifier() or keyword.iskeyword(short) or short in ("image", "images", "question"):
        return "name a function `name`, and a method `Region.name`"
    if not re.fullmatch(r".+\.py:\w+", spec.function):
        return "it needs `function: FILE.py:NAME`"
    if spec.role or spec.batch < 0 or len(spec.signatures) != 1:
        return "it needs exactly one signature, no `role`, and no negative `batch`"
    [signature] = signatures(name)
    if re.split(r"\W", signature.text)[0] != short:
        return f"its signature must start with `{short}`"
    kinds = [signature.result, *(option for given in signature.positional for option in given.options)]
    if any(leaf not in _PLAIN for kind in kinds for leaf in types.leaves(kind)):
        return f"its types must be {', '.join(map(str, _PLAIN))} or lists of those"
    if "*" in signature.text or "=" in signature.text:
        return "its parameters must be plain ones, without defaults"
    for example in spec.examples:
        if isinstance(faults := check(Source(example)), list):
            return f"the example `{example}` is wrong: {faults[0].message}"
    return None
