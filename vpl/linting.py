"""Diagnostics for a program in any of the formats that vpl reads."""

from collections.abc import Collection
from dataclasses import dataclass

from vpl.compiler.check import check
from vpl.compiler.formatting import format_program
from vpl.compiler.rules import RULES, warnings
from vpl.compiler.signatures import parse_type
from vpl.diagnostics import CompileError, Diagnostic, Source, did_you_mean
from vpl.errors import SetupError
from vpl.importing.formats import format_of
from vpl.types import Type

CODES = tuple(rule.CODE for rule in RULES)


@dataclass(frozen=True)
class Linter:
    expect: Type | None = None
    silenced: frozenset[str] = frozenset()

    @classmethod
    def of(cls, expect: str | None, select: Collection[str] = (), ignore: Collection[str] = ()) -> "Linter":
        for code in (code for code in (*select, *ignore) if code not in CODES):
            raise SetupError(
                f"there is no lint rule {code!r}: {did_you_mean(code, CODES) or 'use ' + ', '.join(CODES)}"
            )
        silenced = frozenset(code for code in CODES if code in ignore or (select and code not in select))
        return cls(parse_type(expect) if expect else None, silenced)

    def lint(self, source: Source, question: str = "", is_vpl: bool = False) -> list[Diagnostic]:
        """The errors, or if there are none the warnings. Unless `is_vpl`, the text tells what format it is in."""
        if is_vpl or format_of(source.text) == "vpl":
            checked = check(source, self.expect)
            found = checked if isinstance(checked, list) else warnings(checked, question)
        else:
            from vpl.importing.convert import convert

            found = convert(source, self.expect, question).diagnostics
        return [one for one in found if one.code not in self.silenced]


def lint(text: str, *, expect: str | None = None, question: str = "") -> list[Diagnostic]:
    """The diagnostics of a vpl, ViperGPT or VisProg program, in source order."""
    return Linter.of(expect).lint(Source(text), question)


def import_program(text: str, name: str = "<program>") -> str:
    """A ViperGPT or VisProg program as vpl. Raises `CompileError` for what cannot be converted faithfully."""
    from vpl.importing.convert import convert

    source = Source(text, name)
    converted = convert(source)
    if converted.program is None:
        raise CompileError(source, converted.diagnostics)
    return format_program(converted.program.source.text, name)
