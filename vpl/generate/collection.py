"""Puts a question that sifts a collection, such as "Which photos have a dog?", as one about each picture."""

import re

_PICTURES = r"(?:(?:of|all|the|these|those|my|our) )*(?:photos|photographs|pictures|images|shots)"
_WHICH = rf"(?:which|what) {_PICTURES}"
_FETCH = rf"(?:please )?(?:find|show|list|select|get|give)(?: me)? {_PICTURES}"
_SIFTING = rf"(?:{_WHICH}|{_FETCH} (?:that|which))"
_SHOW = r"(?:have|has|show|shows|contain|contains|include|includes|feature|features|depict|depicts)"
_LACKING, _SHOWING, _TAKEN = "Is this a picture without {}?", "Does this picture show {}?", "Was this taken {}?"
_FORMS = {
    rf"(?:{_SIFTING} (?:(?:do not|don['\u2019]t) {_SHOW}|{_SHOW} no|lack)|{_FETCH} (?:without|with no))": _LACKING,
    rf"(?:{_SIFTING} {_SHOW}|{_FETCH} (?:with|of|showing|containing))": _SHOWING,
    rf"(?:{_SIFTING} (?:were|was|are)|{_FETCH}) taken": _TAKEN,
    rf"{_SIFTING} (?:are|is)(?= (?:not )?\w+$)": "Is this picture {}?",
    rf"in {_WHICH} is": "Is {}?",
    rf"in {_WHICH} are": "Are {}?",
}
# These compare the pictures, go on to something else, or are about pictures that hang in a photo.
_OTHER = re.compile(r"^(been|the (most|fewest|least)|there$|shown$)|\bon the wall|\band (blur|hide|cover|tag|count)\b")
_CHOICE = re.compile(r"^(?!either).* or (?!more|fewer|less)")


def about_each_picture(text: str) -> str:
    """Any other question stays as it is."""
    for start, form in _FORMS.items():
        found = re.fullmatch(rf"{start} (.+?)(?: in (?:them|it))?", text.rstrip("?.! "), re.IGNORECASE)
        if found and not _OTHER.search(found[1].lower()):
            return _worded(form, found[1])
    return text


def _worded(form: str, rest: str) -> str:
    """A bare "or" would offer a choice of answers."""
    if form == _LACKING and " but " in rest:
        return _SHOWING.format(f"no {rest}")
    if form == _LACKING and " or " in rest:
        return f"Is there neither {rest.replace(' or ', ' nor ')}?"
    return form.format(f"either {rest}" if form in (_SHOWING, _TAKEN) and _CHOICE.search(rest) else rest)
