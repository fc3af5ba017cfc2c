"""A question, with what can be read off it before any model is asked."""

import re
import unicodedata
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from vpl import limits, specs, words
from vpl.errors import SetupError
from vpl.expectation import Expectation, expect
from vpl.generate.collection import about_each_picture
from vpl.generate.framing import unframed

# With those that reorder text, which could make a saved program read otherwise than it runs.
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_DIRECTIONS = frozenset(("left", "right", "above", "below", "higher", "lower"))


@dataclass(frozen=True)
class Question:
    text: str
    together: int = 0
    """The number of pictures, if it is about all of them at once."""
    remarks: str = ""
    """What the user has said of earlier programs. It may name other objects, and ask for another kind of answer."""
    typed: str = field(default="", compare=False)
    """The user's own wording."""

    @classmethod
    def asked(cls, text: str, together: int = 0) -> "Question":
        if not _CONTROLS.sub("", text).strip():
            raise SetupError("the question is empty")
        if len(text) > limits.QUESTION_CHARACTERS:
            raise SetupError(f"the question is {limits.past('question_characters', 'characters')}")
        if any("\ud800" <= char <= "\udfff" for char in text):
            raise SetupError("the question is not valid Unicode text. Check the terminal's encoding")
        typed = " ".join(_CONTROLS.sub(" ", unicodedata.normalize("NFC", text)).split())
        plain = unframed(typed)
        return cls(plain if together else about_each_picture(plain), together, typed=typed)

    @cached_property
    def words(self) -> list[str]:
        return words.split(self.text)

    @cached_property
    def identity(self) -> str:
        return words.identity(self.text)

    @cached_property
    def expected(self) -> Expectation:
        expected = expect(self.text, bool(self.together))
        return Expectation("anything", (), expected.options) if self.remarks else expected

    @cached_property
    def vocabulary(self) -> list[str]:
        return [*self.words, ",", *words.split(self.remarks)] if self.remarks else self.words

    @cached_property
    def form(self) -> list[str]:
        """The words with what the question is about taken out: "is the thing doing and big"."""
        shown, form = specs.words().telling_words, list[str]()
        for index, (word, is_content) in enumerate(zip(self.words, words.content(self.words), strict=True)):
            if words.number(word) is not None and word != "one":
                word = "two"
            elif is_content and words.singular(word) in shown:
                word = shown[words.singular(word)]
            elif is_content and (index or word not in specs.words().editing | specs.words().maybe_editing):
                word = "big" if words.is_adjective(word) else "moving" if words.is_participle(word) else "thing"
            if form[-1:] != [word]:
                form.append(word)
        return form

    @cached_property
    def pattern(self) -> Literal["placement", "tally", ""]:
        """Whether it asks only in which direction one thing lies from another, or of which of two there are more."""
        said, runs = self.words, words.runs(self.words)
        if self.together or self.expected.kind != "yes or no" or len(runs) != 2 or runs != words.noun_phrases(said):
            return ""
        between = said[runs[0].stop : runs[1].start]
        if said[runs[0].start - 1] in ("more", "fewer", "less"):
            return "tally" if "than" in between else ""
        is_counting = any(words.number(word) is not None for word in said)
        is_placed = not _DIRECTIONS.isdisjoint(between) or ("compared" in said and not _DIRECTIONS.isdisjoint(said))
        return "placement" if is_placed and not is_counting else ""

    @cached_property
    def steps(self) -> list[str]:
        """The question as things to find, in the order in which they depend on each other, and what to do then."""
        phrases = [" ".join(self.words[phrase.start : phrase.stop]) for phrase in words.noun_phrases(self.words)]
        phrases = [phrase for phrase in dict.fromkeys(phrases) if phrase not in self.expected.options]
        found = [f"Find the {phrase}" for phrase in reversed(phrases[:4])]
        directions = [relation.words for relation in specs.words().relations.values() if relation.opposite]
        cues = [word for word in dict.fromkeys(self.words) if any(word in own for own in directions)]
        placed = [f"Compare their places: {', '.join(cues)}"] if cues else []
        return [*found, *placed, specs.prompts().last_steps[self.expected.kind]]
