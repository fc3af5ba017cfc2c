"""Sums up the rows of an evaluation."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean
from typing import Any

from vpl.diagnostics import printable
from vpl.eval.answering import Row
from vpl.eval.scoring import difference, interval


def cause(row: Row) -> str:
    if row["status"] == "error":
        return "run failed" if row["compiled"] or row["span"] else "no program"
    if row["status"] == "not_found":
        return "not found"
    return "wrong answer, asked directly" if row["source"] == "direct" else "wrong answer"


def _accuracy(rows: Sequence[Row]) -> dict[str, Any]:
    scores = [row["score"] for row in rows]
    paired = [row for row in rows if row["direct_score"] is not None]
    own, theirs = [row["score"] for row in paired], [row["direct_score"] for row in paired]
    return {
        "questions": len(rows),
        "accuracy": fmean(scores),
        "interval": interval(scores),
        "direct": fmean(theirs) if paired else None,
        "gain": difference(own, theirs) if paired else None,
    }


def summarise(rows: Sequence[Row], known_types: Sequence[str] = ()) -> dict[str, Any]:
    """The share of types that are right counts only where a set's own types are among the known ones."""
    names = sorted({row["given_type"] for row in rows if row["given_type"]})
    is_typed = bool(names) and set(names) <= set(known_types)
    written = [row for row in rows if row["usage"]["llm_calls"]] or rows
    return {
        **_accuracy(rows),
        "by_type": {name: _accuracy([row for row in rows if row["given_type"] == name]) for name in names},
        "types_right": fmean(row["type"] == row["given_type"] for row in rows) if is_typed else None,
        "compiled_first": fmean(row["compiled"] for row in written),
        "errors": fmean(row["status"] == "error" for row in rows),
        "failures": dict(Counter(cause(row) for row in rows if not row["score"]).most_common()),
        "sources": dict(Counter(row["source"] for row in rows).most_common()),
        "without_llm": fmean(not row["usage"]["llm_calls"] for row in rows),
        "usage": {name: fmean(row["usage"][name] for row in rows) for name in rows[0]["usage"]},
        "prompt_characters": fmean(row.get("prompt_characters", 0) for row in rows),
        "seconds": fmean(row["seconds"] for row in rows),
    }


def as_table(summary: dict[str, Any]) -> str:
    def line(name: str, part: dict[str, Any]) -> str:
        (low, high), gain = part["interval"], part["gain"]
        beside = f"{100 * part['direct']:7.1f}  {100 * gain[0]:+5.1f} ± {100 * gain[1]:.1f}" if gain else f"{'-':>7}"
        own = f"{part['questions']:9} {100 * part['accuracy']:9.1f}  {100 * low:5.1f} to {100 * high:5.1f}"
        return f"{printable(name):14} {own} {beside}"

    def counts(table: dict[str, int]) -> str:
        return ", ".join(f"{name} {count}" for name, count in table.items()) or "none"

    usage, typed = summary["usage"], summary["types_right"]
    return "\n".join(
        [
            f"{'type':14} questions  accuracy    95% interval  direct   gain",
            *(line(name, part) for name, part in summary["by_type"].items()),
            line("all", summary),
            "",
            f"compiled at the first try: {summary['compiled_first']:.1%}; errors: {summary['errors']:.1%}"
            + ("" if typed is None else f"; types right: {typed:.1%}"),
            f"failures: {counts(summary['failures'])}",
            f"sources: {counts(summary['sources'])}; with no LLM call: {summary['without_llm']:.1%}",
            f"per question: {usage['llm_calls']:.2f} LLM calls, {usage['prompt_tokens']:.0f} prompt tokens, "
            f"{usage['completion_tokens']:.0f} completion tokens, {summary['seconds']:.2f} s; "
            f"first prompt: {summary['prompt_characters']:.0f} characters",
        ]
    )
