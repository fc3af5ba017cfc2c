"""Splits a request into its sentences and steps, and tells which of them does the asking."""

import re

from vpl import specs, words

WH = "what|which|who|where|when|why|how|if|whether"
TELL = (
    r"(?:tell me|tell|say|report|state|know|check|see|determine|decide|verify|detect|find out|confirm|let me know"
    rf"|any idea|i(?: ?['\u2019]?m| am| was) wondering) (?=(?:{WH})\b)"
)
_BREAK = re.compile(
    rf"(?:(?<=[?!;])|(?<=[a-z\d]{{3}}\.)|(?<=\b[a-z]{{2}}\.)|(?<=\d\.)) +|(?i:,? and then |, then |,? and (?={TELL}))"
)


def split(text: str, breaks: re.Pattern[str] = _BREAK) -> list[tuple[int, str]]:
    """Each clause with its offset. What stands in quotes is never split."""
    hidden = text
    for quotation in words.quotations(text):
        hidden = hidden.replace(quotation, "x" * len(quotation))
    edges = [0, *(edge for found in breaks.finditer(hidden) for edge in found.span()), len(text)]
    return [(start, text[start:end]) for start, end in zip(edges[::2], edges[1::2], strict=True) if start < end]


def is_request(clause: str) -> bool:
    known, said = specs.words(), " ".join(words.split(clause)).removeprefix("please ").removeprefix("now ")
    openers = known.auxiliaries, known.interrogatives, known.editing, known.maybe_editing, known.locating, {"count"}
    return clause.endswith("?") or any(said.partition(" ")[0] in some for some in openers) or bool(re.match(TELL, said))


def from_request(text: str) -> str:
    """Without what only leads up to the asking. A last step, and not a first, gives a request its answer."""
    parts = split(text)
    marked = [start for start, clause in parts if clause.endswith("?")]
    asking = marked[:1] or [start for start, clause in parts if is_request(clause)][-1:]
    return text[asking[0] :] if asking else text
