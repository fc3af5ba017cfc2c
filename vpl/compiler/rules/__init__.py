"""Lint rules: warnings about programs that run, but probably do not do what was meant.

Each module is one rule. Its docstring says what the rule is for, `CODE` names it, and `BAD` and `GOOD` are examples
that the tests run and the docs show.
"""

import re
from bisect import bisect_right

from vpl.compiler.core import Program
from vpl.compiler.rules import (
    constant_answer,
    constant_condition,
    dropped_word,
    either_or_check,
    nested_model_calls,
    reversed_direction,
    self_relation,
    shadowed_name,
    text_as_bool,
    unguarded_pick,
    unreachable,
    unused_result,
)
from vpl.compiler.rules.view import View
from vpl.diagnostics import Diagnostic

RULES = (
    unguarded_pick,
    unused_result,
    text_as_bool,
    either_or_check,
    constant_answer,
    self_relation,
    unreachable,
    constant_condition,
    shadowed_name,
    nested_model_calls,
    dropped_word,
    reversed_direction,
)

_SILENCE = re.compile(r"#\s*vpl: *ignore\b(?:\[([^]]*)\])?")


def warnings(program: Program, question: str = "") -> list[Diagnostic]:
    """In source order, less those on a line with `# vpl: ignore` or `# vpl: ignore[code, ...]`."""
    view, source = View(program, question), program.source
    silenced = {
        source.position(comment.span.start)[0]: found[1]
        for comment in program.tree.comments
        if (found := _SILENCE.search(comment.text))
    }

    def is_silenced(warning: Diagnostic) -> bool:
        # A statement counts as one line, however it is wrapped.
        last = view.statements[bisect_right(view.statements, warning.span.start, key=lambda one: one.span.start) - 1]
        span = last.span if warning.span.start < last.span.end else warning.span
        lines = range(source.position(span.start)[0], source.position(span.end)[0] + 1)
        codes = (silenced[line] for line in lines if line in silenced)
        return any(listed is None or warning.code in re.split(r"[\s,]+", listed) for listed in codes)

    raised = dict.fromkeys(
        Diagnostic(rule.CODE, finding.span, finding.message, finding.hint, "warning", finding.fix)
        for rule in RULES
        for finding in rule.check(view)
    )
    return sorted((one for one in raised if not (silenced and is_silenced(one))), key=lambda warning: warning.span)
