"""Takes the frame off a request, so that "Hi! Find the gate. What is left of it?" asks what is left of the gate.

Greetings, reasons and notes on the answer's format go, and a step that only names things is folded into the request
after it. Whatever might bear on the answer stays. It is done by rule, as a small LLM's paraphrase drops words.
"""

import re

from vpl import clauses, specs, words

_COMMA = re.compile(r"(?<=[,:]) ")
_TAG = re.compile(r"(?i)((am i|is (that|it|this)|it is|is) )?(right|correct|true)\?")
_VERDICT = re.compile(r"(?i)\b(yes or no|true or false)\b")
_PICTURE = r"(?:picture|photo|photograph|image|pic)s?"
_SET_UP = re.compile(
    r"(?i)(?:first,? |please )*(?:(?P<counts>(?:count|tally)(?: up)?)|(?:(?:can|do) you )?(?:see|spot|notice)(?= th)"
    r"|find|locate|spot|identify|consider|compare|check (?:for|out)|(?:take a )?look (?:at|for|over))(?: all(?: of)?)?"
    rf" (?P<things>[^,]+?)(?(counts)(?P<several> in (?:each|both|the two) {_PICTURE})?)"
    rf"(?: in (?:the|this) {_PICTURE})?(?: first| here)?[.?!;]?"
)
_LEAD = re.compile(rf"(?i)^(?:please |(?:can|could|would|do) you )*{clauses.TELL}")
_FINDING = re.compile(
    r"(?i)(?:please |kindly |(?:can|could|would) you )*(?:show (?:me )?where (the .+) (?:is|are)"
    r"|(?:(?:give(?: me)?|provide|return|output|get) the (?:bounding box|location|position|coordinates)"
    r"|(?:what is the )?bounding box) (?:of|for) (the .+?))[.?!]?"
)
_NUMERICAL = re.compile(r"(?i)\b(how many|(out)?number|total|count|more|fewer|less|at (least|most)|exactly)\b")
_DIGITS = frozenset(["number", "digit", "digits", "integer"])
_POINTERS = frozenset(["it", "its", "they", "them", "their", "one", "ones", "those", "these", "that", "such", "enough"])
_NARROWING = frozenset(["only", "just", "mean", "want", "need"])


def unframed(text: str) -> str:
    """A request with no frame stays as it is."""
    parts = [[piece for _, piece in clauses.split(clause, _COMMA)] for _, clause in clauses.split(text)]
    kept = [rest for pieces in parts if (rest := _trimmed(pieces, text))]
    if len(kept) == 2 and _is_reason(*kept):
        del kept[0]
    if len(kept) == 2 and (folded := _folded(*kept)):
        kept = [folded]
    if len(kept) != 1:
        return text
    [request] = kept
    if found := _FINDING.fullmatch(request):
        return f"Find {found[1] or found[2]}."
    if request == text:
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
    rest = " ".join(pieces[marks[0] : marks[-1] + 1]) if marks else ""
    if marks and marks[-1] < len(pieces) - 1:
        return rest[:-1] + ("?" if whole.endswith("?") and clauses.is_request(rest) else ".")
    return rest


def _is_reason(first: str, request: str) -> bool:
    """As "I am taking stock." is, and "I mean the red ones." is not. Only a count or a direction needs none."""
    said, asked = words.split(first), words.split(request)
    is_measured = _NUMERICAL.search(request) or not words.DIRECTIONS.isdisjoint(asked)
    if said[:1] not in (["i"], ["we"]) or not is_measured or clauses.is_request(first):
        return False
    own = {words.singular(word) for word, is_content in zip(said, words.content(said), strict=True) if is_content}
    bears = (
        own & {*map(words.singular, asked), *words.nouns_on_record()}
        or words.relations_named(said) - {"on", "inside"}
        or not (specs.words().negations | _NARROWING).isdisjoint(said)
        or any(words.is_adjective(word) or words.number(word) is not None for word in said)
    )
    return not bears and clauses.is_request(request) and _POINTERS.isdisjoint(asked) and any(words.content(asked))


def _bare(thing: str) -> str:
    first, _, rest = thing.partition(" ")
    return rest if rest and first.lower() in specs.words().determiners else thing


def _stems(text: str) -> str:
    stems = (words.singular(word.removesuffix("'s")) for word in words.split(text))
    return f" {' '.join(stems)} "


def _folded(first: str, request: str) -> str | None:
    """The request with the things of the first step in place of its pronouns, unless one of them would be lost."""
    if not (found := _SET_UP.fullmatch(first)) or words.quotations(request):
        return None
    if not clauses.is_request(request) or (found["counts"] and not _NUMERICAL.search(request)):
        return None
    things = [re.sub(r"(?i)^(that|this|those|these) ", "the ", thing) for thing in found["things"].split(" and ")]
    request = re.sub(r"(?i)^(if|whether) ", "Tell me whether ", _LEAD.sub("", request))
    if len(things) == 1:
        request = _with_one(request, things[0], is_of_several=bool(found["several"]))
    elif len(things) == 2:
        request = _with_two(request, *things)
    return request if all(_stems(_bare(thing)) in _stems(request) for thing in things) else None


def _with_one(request: str, thing: str, is_of_several: bool) -> str:
    """Of several pictures, "the first one" is a picture."""
    known, side = specs.words(), r"(left|right)\b(?: side)?"
    no_noun = rf"(?=[.?!]?$| (?:{'|'.join(known.auxiliaries | known.prepositions)}|there|you|than(?! \d))\b)"
    of_nothing = rf"(?:true|correct|possible|the case|(?:rain|snow)\w*|dark|{'|'.join(known.telling['weather'])})\b"
    forms = {
        rf"\bits {side} or (?:on |to )?(?:its )?{side}": r"the \1 or the \2 of {thing}",
        rf"\bits {side}(?=[.?!]?$)": r"the \1 of {thing}",
        r"\bits\b(?! left| right)": "{thing}'s",
        rf"\b(how many|more|fewer)(?: of (?:them|those|these))?{no_noun}": r"\1 {noun}",
        r"\bthe (?:total|count|number)(?= is| reaches| exceeds)": "the number of {noun}",
        r"\b((?:than|least|most|exactly) \d+)(?: of them)?(?=[.?!]?$)": r"\1 {noun}",
        rf"\bit['\u2019]s\b(?! {of_nothing})": "{thing} is",
        rf"(?<!time is )\b(?:it|they|them|s?he|him)\b(?!['\u2019]| (?:is )?{of_nothing})": "{thing}",
        **({} if is_of_several else {r"\b(the (?:first |last |\w+est |\w+most )?)one\b": r"\1{noun}"}),
    }
    for form, filling in forms.items():
        if found := re.search(form, request, re.IGNORECASE):
            filled = found.expand(filling).format(thing=thing, noun=_bare(thing))
            return request[: found.start()] + filled + request[found.end() :]
    return request


def _with_two(request: str, former: str, latter: str) -> str:
    """A comparative with only one of them named is against the other."""
    things = {"former": former, "latter": latter}
    named = re.findall(r"\b((?<=more )of |(?<=fewer )of )?the (former|latter)\b", request)
    if len(named) == 1 and " than " not in request and not specs.words().comparatives.isdisjoint(words.split(request)):
        [(of, one)], body = named, request.rstrip(".?!")
        request = f"{body} than {of}the {'latter' if one == 'former' else 'former'}{request[len(body) :]}"
    counted = re.sub(
        r"\b(more|fewer|than) of the (former|latter)\b", lambda at: f"{at[1]} {_bare(things[at[2]])}", request
    )
    return re.sub(r"\bthe (former|latter)\b", lambda at: things[at[1]], counted)
