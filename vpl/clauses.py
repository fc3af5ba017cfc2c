"""Splits a request into its sentences and steps, and tells which of them does the asking."""

import re

from vpl import specs, words

WH = "what|which|who|where|when|why|how|if|whether"
TELL = (
    r"(?:tell me|tell|say|report|state|know|check|see|determine|decide|verify|detect|find out|confirm|let me know"
    rf"|any idea|i(?: ?['\u2019]?m| am| was) wondering) (?=(?:{WH})\b)"
)
_ORDERS = frozenset(("count", "tally", "read", "describe", "transcribe"))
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
    openers = known.auxiliaries, known.interrogatives, known.editing, known.maybe_editing, known.locating, _ORDERS
    return clause.endswith("?") or any(said.partition(" ")[0] in some for some in openers) or bool(re.match(TELL, said))


def from_request(text: str) -> str | None:
    """Without what only leads up to the asking, such as a search. None if several things are asked."""
    requests = [(start, clause) for start, clause in split(text) if is_request(clause)]
    while requests[1:] and not requests[0][1].endswith("?"):
        opener = requests[0][1].lower().partition(" ")[0]
        if not (opener in specs.words().locating or (opener == "count" and requests[-1][1].endswith("?"))):
            break
        del requests[0]
    return None if requests[1:] else text[requests[0][0] :] if requests else text
