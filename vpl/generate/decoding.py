"""The grammar under which the embedded LLM writes, made from the specs' signatures and from the question.

It spells one line, `return EXPRESSION`, with a rule for each type. So whatever it accepts is well typed, has the
answer type that the question asks for, and names only objects and numbers that the question names. Rules are numbered
by depth, and refer only to shallower ones, which keeps a small model from going round in circles.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from itertools import pairwise

from vpl import specs, types, words
from vpl.compiler.signatures import Parameter, relations, signatures
from vpl.generate import literals
from vpl.generate.compress import prompted_operations
from vpl.generate.question import Question
from vpl.generate.shorthand import quoted
from vpl.types import BOOL, FLOAT, IMAGE, INT, REGION, STR, ListOf, Type

_DEPTH = 4
_REGIONS, _TEXTS = ListOf(REGION), ListOf(STR)
_NAMES: dict[Type, str] = {
    BOOL: "bool",
    INT: "int",
    FLOAT: "float",
    STR: "str",
    REGION: "region",
    IMAGE: "edit",
    _REGIONS: "regions",
    _TEXTS: "texts",
}
_MEASURES = ("x", "y", "area", "width", "height")
_SUPERLATIVES = frozenset(
    ["most", "far", "furthest", "farthest", "further", "closest", "nearest", "extreme", "first", "last"]
)
_JOINERS = {
    "and": ("and", "but", "both", "yet", "while", "without", "nor", "with", "plus", "though", "although", ","),
    "or": ("or", "either"),
}
_SUMS = ("and", "or", "plus", "minus", "than", "difference", "both")
_EXCEPTIONS = ("except", "excluding", "but", "besides", "apart")
# Operations that a small model takes where they are not meant, and the words of which one must be said.
_ASKED_FOR = {
    "Region.who": "who whom",
    "Image.blur_background": "background backdrop surroundings behind around rest else everything except excluding but "
    "besides apart outside not only keep focus portrait bokeh",
    "Image.color_pop": "color colour colors colours colored coloured colorful pop gray grey grayscale greyscale white "
    "monochrome desaturate highlight stand",
}
_QUERY = r'/"(Wh|How|Is|Are|Was|Do|Can|Has)[^"?\\{}\x00-\x1f\x7f]{4,100}\?"/'
_TEXT = r'/"[^"\\{}\x00-\x1f\x7f]{1,100}"/'


def _either(texts: Iterable[str]) -> str:
    return " | ".join(map(quoted, dict.fromkeys(texts)))


def _asks_for_side(question: Question, usable: Collection[str]) -> bool:
    """As "left or right of the gate" does, and "facing left or right" does not."""
    options = list(question.expected.options)
    named = words.relations_named(options)
    if len(options) != 2 or named not in ({"left_of", "right_of"}, {"above", "below"}) or not named <= set(usable):
        return False
    side = "|".join(map(re.escape, options))
    signs = rf"\b(side|relative|compared)\b|'s ({side}) or ({side})$|\b({side}) (of|than|the)\b"
    return bool(re.search(signs, " ".join(question.words)))


def _is_one_extreme(question: Question) -> bool:
    """As "Box the leftmost cup" is, which only the boxes can answer."""
    said = question.words[1:]
    is_extreme = not {"leftmost", "rightmost"}.isdisjoint(said) and "of" not in said
    return question.expected.types == (REGION,) and is_extreme and len(words.runs(said)) == 1


class _Grammar:
    def __init__(self, question: Question, operations: Collection[str]) -> None:
        self._question = question
        named = words.relations_named(question.vocabulary) | ({"left_of"} if "side" in question.vocabulary else set())
        self._relations = [name for name in relations() if name in named and f"Region.{name}" in operations]
        skipped = {f"Region.{name}" for name in relations() if name not in self._relations}
        skipped |= {name for name, cues in _ASKED_FOR.items() if not self._says(cues.split())}
        if re.match(rf"\w+ (all|everything) ({'|'.join(_EXCEPTIONS)}) ", " ".join(question.vocabulary)):
            skipped.add("Image.blur")
        self._operations = [name for name in prompted_operations() if name in operations and name not in skipped]
        said = question.vocabulary
        self._compares = (
            "than" in said
            or self._says(specs.words().comparatives)
            or any(spec.function for spec in specs.operations().values())
        )
        self._is_extreme = any(word in _SUPERLATIVES or word.endswith(("most", "est")) for word in said)
        self._is_one_extreme = _is_one_extreme(question)
        # Given the means, a small model filters "How many animals?" by whether each is an animal.
        self._narrows = (
            bool(question.together or question.remarks)
            or (sum(words.content(said)) > sum(map(len, words.noun_phrases(said)[:1])) and question.pattern != "tally")
            or self._says({*specs.words().negations, "left", "right", "top", "bottom", "upper", "lower", "middle"})
        )
        # In "Count the birds and write it down", nothing is added.
        self._adds = bool(question.together or question.remarks) or any(
            word in _SUMS and following not in specs.words().commands for word, following in pairwise([*said, ""])
        )
        self._counts_by_place = (
            question.expected.kind == "number"
            and not self._adds
            and bool(re.search(r"\b((left|right)( side)? of|above|below) the\b", " ".join(said)))
        )
        # Boxes tell a direction, at which the answerer only guesses.
        self._is_measured = question.pattern == "placement" and bool(self._relations) and not question.remarks
        self._rules: dict[str, str | None] = {}

    def text(self) -> str:
        question, expected = self._question, self._question.expected
        numbers = [str(number) for number in map(words.number, question.vocabulary) if number is not None]
        numbers += [word for word in question.vocabulary if "." in word]
        slots = {
            "NAME": _either(map(quoted, literals.object_names(question))),
            "WHOLE": _either(map(quoted, literals.whole_names(question))),
            "NOUN": _either(map(quoted, literals.subjects(question))),
            "HEAD": _either(map(quoted, literals.heads(question))),
            "PHRASE": _either(map(quoted, [*literals.phrases(question), *expected.options] or ["so"])),
            "NUMBER": _either([*numbers, "0", "1"]),
            "TEXT": _TEXT,
            "QUERY": _QUERY,
        }
        lines = [f'start: "return " ({" | ".join(self._answers())})']
        lines += [f"{name}: {body}" for name, body in (self._rules | slots).items() if body]
        return "\n".join(lines)

    def _answers(self) -> list[str]:
        expected = self._question.expected
        options = [quoted(quoted(option)) for option in expected.options]
        answers = []
        if (
            expected.types == (REGION,)
            and "best" in self._operations
            and specs.words().locating.isdisjoint(self._question.words[:4])
        ):
            # A bare description is to be matched whole, since it may say anything about its object.
            return (
                ['"best(image.find(" HEAD "), question)"']
                if not self._question.together
                else [f"{self._rule(REGION, _DEPTH)}"]
            )
        if self._is_one_extreme and self._rule(_REGIONS, 1):
            return [f"{self._extreme(1)}"]
        if options:
            region, test = self._rule(REGION, 0), self._test(_DEPTH)
            # The models can only guess on which side of something a thing is, and its box tells.
            if not (test and _asks_for_side(self._question, self._relations)):
                answers.append(f'{region} ".pick(question, options" (", about=" {self._subject(False)})? ")"')
                if "Region.choose" in self._operations:
                    answers.append(f'{self._rule(REGION, 1)} ".choose(options)"')
        elif "side" in self._question.vocabulary and expected.kind == "text":
            options, test = [quoted('"left"'), quoted('"right"')], self._test(_DEPTH)
        for one, other in (options, options[::-1]) if len(options) == 2 and test else ():
            answers.append(f'{one} " if " {test} " else " {other}')
        kinds = [kind for kind in expected.types or _NAMES if kind in _NAMES and not (expected.options and kind == STR)]
        values = [rule for kind in kinds if (rule := self._test(_DEPTH) if kind == BOOL else self._rule(kind, _DEPTH))]
        if not expected.types:
            field = f'TEXT ": " ({" | ".join(values)})'
            values.append(f'"{{" {field} (", " {field}){{1,3}} "}}"')
        return answers + values

    def _define(self, name: str, forms: Iterable[str | None]) -> str | None:
        """A form that holds None, from a rule that came out empty, is left out."""
        if name not in self._rules:
            self._rules[name] = " | ".join(form for form in forms if form and "None" not in form.split()) or None
        return name if self._rules[name] else None

    def _rule(self, kind: Type, depth: int, item: bool = False) -> str | None:
        """With `item`, the rule is for the inside of a loop, where `r` is the current region."""
        if depth < 0 or kind not in _NAMES:
            return None
        return self._define(f"{_NAMES[kind]}{depth}{'r' * item}", self._forms(kind, depth, item))

    def _test(self, depth: int, item: bool = False) -> str | None:
        def forms() -> Iterator[str]:
            if atom := self._rule(BOOL, depth, item):
                part = (
                    f'"not "? {atom}' if self._says(specs.words().negations | {"different", "free", "empty"}) else atom
                )
                joiners = [f" {word} " for word, cues in _JOINERS.items() if self._says(cues)]
                yield f"{part} (( {_either(joiners)} ) {part}){{0,2}}" if joiners else part

        return self._define(f"test{depth}{'r' * item}", forms())

    def _extreme(self, depth: int) -> str | None:
        form = f'("min(" | "max(") {self._rule(_REGIONS, depth)} ", key=lambda r: " {self._rule(FLOAT, 1, True)} ")"'
        return self._define(f"extreme{depth + 1}", [form])

    def _subject(self, item: bool) -> str:
        """What a question is about. The question itself says how that looks, so the bare noun will do."""
        return f'{self._rule(REGION, 0, item)} ".the(" NOUN ")"'

    def _says(self, cues: Collection[str]) -> bool:
        return any(word in cues for word in self._question.vocabulary)

    def _may_name_a_fill(self) -> bool:
        """As "Paint the car red" does, and "Hide the red car" does not."""
        ends_in_a_look = any(map(words.is_adjective, self._question.vocabulary[-1:]))
        return ends_in_a_look or self._says(("with", "in", "using", "behind", "under", "emoji"))

    def _forms(self, kind: Type, depth: int, item: bool) -> Iterator[str | None]:
        if kind == REGION:
            together = self._question.together
            pictures = [f"images[{position}]" for position in range(min(together, 4))] if together else ["image"]
            yield _either(["r"] * item + pictures)
        if kind == _REGIONS and self._question.together:
            yield '"images"'
        if kind == FLOAT:
            yield f'{self._rule(REGION, depth - 1, item)} "." ( {_either(_MEASURES)} )'
        if depth:
            for name in self._operations:
                if signatures(name)[0].result == kind:
                    asks = "question" in signatures(name)[0].keywords and "." in name
                    # Left to word a question of its own where the user's would do, a small model garbles it.
                    if not asks or item or self._question.together or self._is_extreme or self._question.remarks:
                        yield self._call(name, depth - 1, item, False)
                    if asks and not self._question.together and not self._is_measured:
                        yield self._call(name, depth - 1, False, True)
            yield from self._compounds(kind, depth - 1, item)

    def _compounds(self, kind: Type, depth: int, item: bool) -> Iterator[str]:
        regions, count, measure, text = (self._rule(part, depth, item) for part in (_REGIONS, INT, FLOAT, STR))
        loops = None if item else regions
        if kind == BOOL:
            order = f"( {_either(f' {sign} ' for sign in ('==', '!=', '<', '>', '<=', '>='))} )"
            yield f"{count} {order} ( NUMBER | {count} )"
            if self._compares:
                yield f"{measure} {order} ( NUMBER | {measure} )"
            if self._question.together or self._question.remarks:
                yield f'{text} (" == " | " != ") {text}'
            if "Region.read" in self._operations:
                yield f'TEXT " in " {self._rule(REGION, depth, item)} ".read().lower()"'
            yield f'("any(" | "all(") {loops and self._test(depth, True)} " for r in " {loops} ")"'
        elif kind == INT:
            yield f'"len(" {regions} ")"'
            yield f'"round(number(" {self._rule(REGION, 0, item)} ".ask(question)))"'
            yield f'"sum(" {loops and self._rule(INT, depth, True)} " for r in " {loops} ")"'
            if self._adds:
                yield f'{self._rule(INT, min(depth, 1), item)} (" + " | " - ") {count}'
        elif kind == REGION and self._is_extreme:
            yield from [] if item else [f"{self._extreme(depth)}"]
        elif kind == _REGIONS:
            if self._narrows:
                yield f'"[r for r in " {loops} " if " {loops and self._test(depth, True)} "]"'
            if self._says(_EXCEPTIONS):
                yield f'"[r for r in " {loops} " if r not in " {loops} "]"'
        elif kind == _TEXTS:
            yield f'"[" {loops and self._rule(STR, depth, True)} " for r in " {loops} "]"'

    def _call(self, name: str, depth: int, item: bool, passes_question: bool) -> str:
        """A question as a whole is about the whole picture, so a part of it must be asked one of its own."""
        signature, (owner, _, short) = signatures(name)[0], name.rpartition(".")
        whole = self._rule(REGION, 0, item)
        receivers = {"": "", "Region": f'{self._rule(REGION, depth, item)} "."', "Image": f'{whole} "."'}
        is_own_question = "question" in signature.keywords and owner == "Region" and not passes_question
        if is_own_question and not (item or self._question.together or self._question.remarks):
            receivers[owner] = f'{self._extreme(depth - 1)} "."'
        if "relations" in signature.text or passes_question:
            receivers[owner] = f'{whole} "."'
        if owner == "Image" and (edited := self._rule(IMAGE, depth, item)):
            receivers[owner] = f'( {whole} | {edited} ) "."'
        if signature.is_property:
            return f"{receivers[owner]} {quoted(short)}"
        arguments: list[str] = []
        for parameter in signature.positional:
            if parameter.name == "fill" and not self._may_name_a_fill():
                continue
            is_passed = passes_question and parameter.name == "question"
            argument = '"question"' if is_passed else self._argument(name, parameter, depth, item)
            lead = ", " * bool(arguments) + f"{parameter.name}=" * (not parameter.required)
            argument = f"{quoted(lead)} {argument}" if lead else f"{argument}"
            arguments.append(argument if parameter.required else f"( {argument} )?")
        if self._relations and "relations" in signature.text and (other := self._rule(REGION, depth, item)):
            relation = f'(", " ( {_either(f"{relation}=" for relation in self._relations)} ) {other} )'
            arguments.append(relation if self._counts_by_place and short == "count" else f"{relation}?")
        return f'{receivers[owner]} {quoted(short + "(")} {" ".join(arguments)} ")"'

    def _argument(self, operation: str, parameter: Parameter, depth: int, item: bool) -> str | None:
        if parameter.name == "about":
            return self._subject(item)
        if choices := specs.operations()[operation].choices.get(parameter.name):
            return f"( {_either(map(quoted, choices))} )"
        forms: list[str | None] = []
        for kind in parameter.options:
            if kind == STR:
                forms += self._texts(operation, parameter.name, depth, item)
            elif kind == _TEXTS:
                forms += ['"[" TEXT (", " TEXT){1,5} "]"', self._rule(_TEXTS, depth, item)]
            else:
                forms += [self._rule(kind, depth, item), "NUMBER" if kind == types.FLOAT else None]
                forms += ["/[0-9]{1,4}/" if kind == INT else '"True" | "False"' if kind == BOOL else None]
        return f"( {' | '.join(filter(None, forms))} )" if any(forms) else None

    def _texts(self, operation: str, parameter: str, depth: int, item: bool) -> list[str | None]:
        if parameter == "name":
            takes_all = operation in ("Region.count", "Region.exists") or self._question.expected.kind == "picture"
            return ["WHOLE" if takes_all or self._is_one_extreme else "NAME"]
        if parameter == "property":
            return ["PHRASE"]
        if operation == "number":
            return [self._rule(STR, depth, item)]
        if operation == "know":
            return list(map(quoted, literals.lookups(self._question)))
        if parameter == "question":
            return ["QUERY"]
        return ['"question"', "TEXT"] if parameter == "description" else ["TEXT"]


def decoding_grammar(question: Question, operations: Collection[str]) -> str:
    return _Grammar(question, operations).text()
