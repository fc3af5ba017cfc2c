"""Folds a step that only names things, such as "Find the gate", into the request that follows it."""

import re

from vpl import clauses, specs, words

_PICTURE = r"(?:picture|photo|photograph|image|pic)s?"
SET_UP = re.compile(
    r"(?i)(?:first,? |please )*(?:(?P<counts>(?:count|tally)(?: up)?)|(?:(?:can|do) you )?(?:see|spot|notice)(?= th)"
    r"|find|locate|spot|identify|consider|compare|check (?:for|out)|(?:take a )?look (?:at|for|over))"
    r"(?: all(?: of)?)? (?!.* if )(?P<things>(?:the|this|that|these|those|an?|each|every) [^,.?!;]+?)"
    r"(?<!ly)(?<! again)(?<! please)(?<! me)"
    rf"(?(counts)(?P<several> in (?:each|both|the two) {_PICTURE})?)"
    rf"(?: in (?:the|this) {_PICTURE})?(?: first| here)?[.?!;]?"
)
_LEAD = re.compile(rf"(?i)^(?:please |(?:can|could|would|do) you )*{clauses.TELL}")
_NUMERICAL = re.compile(r"(?i)\b(how many|(out)?number|total|count|more|fewer|less|at (least|most)|exactly)\b")


def folded(first: str, request: str) -> str | None:
    """The request with the things of the first step in place of its pronouns, unless one of them would be lost."""
    if not (found := SET_UP.fullmatch(first)) or words.quotations(request):
        return None
    if not clauses.is_request(request) or (found["counts"] and not _NUMERICAL.search(request)):
        return None
    things = [re.sub(r"(?i)^(that|this|those|these) ", "the ", thing) for thing in found["things"].split(" and ")]
    request = re.sub(r"(?i)^(if|whether) ", "Tell me whether ", _LEAD.sub("", request))
    if len(things) == 1:
        request = _with_count(request, _bare(things[0]), found) or _with_one(request, things[0])
    elif len(things) == 2:
        request = _with_two(request, *things)
    return request if all(_stems(_bare(thing)) in _stems(request) for thing in things) else None


def lacks_than(request: str) -> bool:
    said, comparing = words.split(request), specs.words().comparatives | {"more", "fewer", "higher", "lower"}
    return not comparing.isdisjoint(said) and {"than", "or"}.isdisjoint(said)


def _bare(thing: str) -> str:
    first, _, rest = thing.partition(" ")
    return rest if rest and first.lower() in specs.words().determiners else thing


def _stems(text: str) -> str:
    stems = (words.singular(word.removesuffix("'s")) for word in words.split(text))
    return f" {' '.join(stems)} "


def _with_count(request: str, noun: str, step: re.Match[str]) -> str | None:
    """With the noun that a number or a comparison leaves out."""
    known, said = specs.words(), words.split(noun)
    if not said or words.singular(said[-1]) == said[-1] or not known.prepositions.isdisjoint(said):
        return None
    no_noun = rf"(?=[.?!]?$| (?:{'|'.join(known.auxiliaries | known.prepositions)}|there|you|than(?! \d))\b)"
    amount = r"(?:there|are|has|have|shows?|contains?|see) (?:more|fewer)" + ("" if step["several"] else "|how many")
    forms = {rf"\b({amount})(?: of (?:them|those|these)\b|{no_noun})": r"\1 {}"}
    if step["counts"]:
        forms[r"\bthe (?:total|count|number)(?= is| reaches| exceeds)"] = "the number of {}"
        forms[r"\b((?:than|least|most|exactly) \d+)(?: of them)?(?=[.?!]?$)"] = r"\1 {}"
    for sign, form in forms.items():
        if found := re.search(sign, request, re.IGNORECASE):
            return _filled(found, form, noun)
    return None


def _with_one(request: str, thing: str) -> str:
    known, side = specs.words(), r"(left|right)\b(?: side)?"
    if found := re.search(rf"\bits {side} or (?:on |to )?(?:its )?{side}", request):
        return _filled(found, r"the \1 or the \2 of {}", thing)
    if found := re.search(rf"\bits {side}(?=[.?!]?$)", request):
        return _filled(found, r"the \1 of {}", thing)
    of_nothing = (
        rf"(?:true|correct|possible|the case|going to|(?:rain|snow)\w*|dark|{'|'.join(known.telling['weather'])})\b"
    )
    pronoun = r"(?<!time is )\b(?:it['\u2019]s|its(?! left| right)|it|they|them|s?he|him)\b(?!['\u2019])"
    if not (found := re.search(rf"{pronoun}(?! (?:is )?{of_nothing})", request)):
        return request
    # A thing that the request itself names is the nearer meaning, unless it is being placed: "the cups behind it".
    before = words.split(request[: found.start()])[1:]
    is_placed = words.relations_named(before[-1:]) or before[-1:] in (["of"], ["to"], ["than"])
    is_placed = is_placed and {"with", "have", "has"}.isdisjoint(before)
    if words.noun_phrases(before) and not (is_placed and found[0] in ("it", "them", "him")):
        return request
    return _filled(found, "{}'s" if found[0] == "its" else "{} is" if found[0].endswith("s") else "{}", thing)


def _filled(found: re.Match[str], form: str, thing: str) -> str:
    return found.string[: found.start()] + found.expand(form).format(thing) + found.string[found.end() :]


def _with_two(request: str, former: str, latter: str) -> str:
    """A comparative with only one of them named is against the other."""
    things = {"former": former, "latter": latter}
    named = re.findall(r"\b((?<=more )of |(?<=fewer )of )?the (former|latter)\b", request)
    if len(named) == 1 and lacks_than(request):
        [(of, one)], body = named, request.rstrip(".?!")
        request = f"{body} than {of}the {'latter' if one == 'former' else 'former'}{request[len(body) :]}"
    counted = re.sub(
        r"\b(more|fewer|than) of the (former|latter)\b", lambda at: f"{at[1]} {_bare(things[at[2]])}", request
    )
    return re.sub(r"\bthe (former|latter)\b", lambda at: things[at[1]], counted)
