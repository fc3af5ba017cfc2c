"""Takes the frame off a request, so that "Hi! Find the gate. What is left of it?" asks what is left of the gate.

Greetings and notes on the answer's format go, and a step that only names things is folded into the request after it.
Wherever that might change the meaning, the text stays. It is done by rule, as a small LLM's paraphrase drops words.
"""

import re

from vpl import clauses, specs, words
from vpl.generate.folding import SET_UP, folded, lacks_than

_COMMA = re.compile(r"(?<=[,:]) ")
_TAG = re.compile(r"(?i)(am i )?(right|correct)\?")
_VERDICT = re.compile(r"(?i)\b(yes or no|true or false)\b")
_FINDING = re.compile(
    r"(?i)(?!.*(?:[:,]| and | or ))(?:please |kindly |(?:can|could|would) you )*"
    r"(?:show (?:me )?where (the .+) (?:is|are)"
    r"|(?:(?:give(?: me)?|provide|return|output|get|what is|i (?:need|want)|i(?:['\u2019]| woul)d like) (?:the|a) )?"
    r"bounding box (?:of|for) ((?:the|whichever) .+?))[.?!]?"
)
_COMPARED = re.compile(r"(?i)compared (?:with|to) ([^,]+), ([^,]+?)([.?!]?)")
_DIGITS = frozenset(["number", "digit", "digits", "integer"])


def unframed(text: str) -> str:
    """A request with no frame stays as it is."""
    parts = [[piece for _, piece in clauses.split(clause, _COMMA)] for _, clause in clauses.split(text)]
    kept = [rest for pieces in parts if (rest := _trimmed(pieces, text))]
    if len(kept) == 2 and (joined := folded(*kept)):
        kept = [joined]
    if len(kept) != 1:
        return text
    [request] = kept
    if found := _FINDING.fullmatch(request):
        return f"Find {found[1] or found[2]}."
    # A small LLM compares things in the order in which they are named.
    if (found := _COMPARED.fullmatch(request)) and lacks_than(found[2]):
        request = f"{found[2]} than {found[1]}{found[3]}"
    if request == text or (not clauses.is_request(request) and SET_UP.fullmatch(request)):
        return text
    if (_TAG.fullmatch(parts[-1][-1]) or _VERDICT.search(text)) and not clauses.is_request(request):
        claim = re.sub(r"(?i)^i (think|believe|guess)( that)? (?=\w)", "", request)
        return f"Is it true that {claim[0].lower()}{claim[1:].rstrip('.!;')}?"
    return request[0].upper() + request[1:]


def _is_aside(piece: str, whole: str) -> bool:
    """After "How many?", "Digits only" is one. After "Read the sign" it is none."""
    known, said = specs.words(), set(words.split(_VERDICT.sub("answer", piece).replace("one word", "answer")))
    cues = known.asides | _DIGITS if re.search(r"(?i)\b(how many|count|number of)\b", whole) else known.asides
    is_question = piece.endswith("?") and not _VERDICT.fullmatch(piece[:-1])
    return not is_question and bool(said & cues) and said <= cues | known.padding | {","}


def _trimmed(pieces: list[str], whole: str) -> str:
    """The clause without the asides at its ends."""
    marks = [at for at, piece in enumerate(pieces) if not _is_aside(piece, whole)]
    # In "Where is it: left, middle, right?", the last word is no tag.
    if marks and _TAG.fullmatch(pieces[marks[-1]]) and not (marks[1:] and clauses.is_request(pieces[marks[0]])):
        del marks[-1]
    if marks and pieces[marks[-1]].endswith(":"):
        marks.append(len(pieces) - 1)
    rest = " ".join(pieces[marks[0] : marks[-1] + 1]) if marks else ""
    if marks and marks[-1] < len(pieces) - 1:
        return rest[:-1] + ("?" if whole.endswith("?") and clauses.is_request(rest) else ".")
    return rest
