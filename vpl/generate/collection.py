"""Puts a question that sifts a collection, such as "Which photos have a dog?", as one about each picture."""

import re

_PICTURES = r"(?:(?:of|all|the|these|those|my|our) )*(?:photos|photographs|pictures|images|shots)"
_WHICH = rf"(?:which|what) {_PICTURES}"
_FETCH = rf"(?:please )?(?:find|show|list|select|get|give)(?: me)? {_PICTURES}"
_SIFTING = rf"(?:{_WHICH}|{_FETCH} (?:that|which))"
_SHOW = r"(?:have|has|show|shows|contain|contains|include|includes|feature|features|depict|depicts)"
_FORMS = {
    rf"(?:{_SIFTING} (?:(?:do not|don['\u2019]t) {_SHOW}|{_SHOW} no|lack)|{_FETCH} (?:without|with no))": (
        "Is this a picture without {}?"
    ),
    rf"(?:{_SIFTING} {_SHOW}|{_FETCH} (?:with|of|showing|containing))": "Does this picture show {}?",
    rf"(?:{_SIFTING} (?:were|was|are)|{_FETCH}) taken": "Was this taken {}?",
    # "Which pictures are on the wall?" is about things in one photo.
    rf"{_SIFTING} (?:are|is)(?= (?:not )?\w+$)": "Is this picture {}?",
    rf"in {_WHICH} is": "Is {}?",
    rf"in {_WHICH} are": "Are {}?",
}


def about_each_picture(text: str) -> str:
    """Any other question stays as it is."""
    for start, form in _FORMS.items():
        if found := re.fullmatch(rf"{start} (.+?)(?: in (?:them|it))?", text.rstrip("?.! "), re.IGNORECASE):
            return form.format(found[1])
    return text
