"""From an LLM's reply to a checked program that suits its question, with whatever can be mended for free mended."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from vpl import specs, types, words
from vpl.compiler import core
from vpl.compiler import syntax as s
from vpl.compiler.check import check
from vpl.compiler.fixes import apply_edits, fix
from vpl.compiler.formatting import format_program
from vpl.compiler.rules import warnings
from vpl.compiler.rules.view import FINDERS, View
from vpl.diagnostics import Diagnostic, Edit, Source, Span
from vpl.expectation import expect
from vpl.generate.question import Question
from vpl.generate.shorthand import abbreviations, spell_out
from vpl.importing.extract import extract_program
from vpl.importing.formats import format_of

Obstacles = Callable[[core.Program], list[Diagnostic]]
"""Why the models could not run a program that checks."""

# To end as `not_found` is a proper answer to a question, and a name is a matter of taste.
_HARMLESS = ("unguarded-pick", "shadowed-name")


@dataclass
class Verdict:
    question: Question
    text: str
    program: core.Program | None = None
    faults: list[Diagnostic] = field(default_factory=list)
    warnings: list[Diagnostic] = field(default_factory=list)

    @property
    def doubts(self) -> list[Diagnostic]:
        return [warning for warning in self.warnings if warning.code not in _HARMLESS]

    @property
    def brief(self) -> str:
        """The program as a prompt shows it."""
        edits = abbreviations(self.program.tree, self.question) if self.program else ()
        return apply_edits(self.text, edits).strip()


def verify(reply: str, question: Question, obstacles: Obstacles = lambda _: []) -> Verdict:
    text = spell_out(extract_program(reply), question)
    mended = fix(spell_out(fix(text), question), question="" if question.remarks else question.text)
    verdict = verify_text(mended, question, obstacles)
    # An LLM that has lapsed into ViperGPT's API means its y axis too, so that is imported even if a fix would pass.
    if verdict.program is None or format_of(text) != "vpl":
        from vpl.importing.convert import convert

        if imported := convert(Source(text)).program:
            return verify_text(fix(format_program(imported.source.text)), question, obstacles)
    return verdict


def verify_text(text: str, question: Question, obstacles: Obstacles = lambda _: []) -> Verdict:
    checked = check(Source(text))
    if isinstance(checked, list):
        return Verdict(question, text, None, checked)
    if edits := list(_conversions(checked, question)):
        converted = verify_text(apply_edits(text, edits), question, obstacles)
        if converted.program:
            return converted
    if faults := [*_unsuited(checked, question)] or obstacles(checked):
        return Verdict(question, text, None, faults)
    return Verdict(question, text, checked, [], warnings(checked, "" if question.remarks else question.text))


def withheld(program: core.Program, offers: Callable[[specs.Role], bool], may_share: bool) -> list[Diagnostic]:
    """The calls of a model that cannot be had, and those that would send the LLM what it may not be told."""
    view, faults = View(program), []
    for call in view.applied:
        names = [call.operation, *(f"Region.{keyword}" for keyword in call.keywords if call.operation in FINDERS)]
        for name in (name for name in names if name in specs.operations()):
            role, short = specs.operations()[name].role, name.rpartition(".")[2]
            if role and not offers(role):
                faults.append(Diagnostic("no-model", call.span, f"`{short}` has no model here", "use `check` or `ask`"))
            elif role == "write" and not may_share:
                # Even which question is put, or whether it is, can tell what is in the picture.
                message = f"`{short}` could send out what is read from the picture, which needs --share-text"
                faults.append(
                    Diagnostic("private", call.span, message, "write the facts into the program, or use `ask`")
                )
    return faults


def _conversions(program: core.Program, question: Question) -> Iterator[Edit]:
    """Edits that keep what the program decides, and give it the type that the question asks for."""
    kind, answer, source = question.expected.kind, program.answer_type, program.source
    for returned in (node.value for node in s.walk(program.tree) if isinstance(node, s.Return)):
        written = source.text[slice(*returned.span)]
        match returned, kind:
            case s.Literal(value=str(word)), "yes or no" if word.lower() in ("yes", "no"):
                yield Edit(returned.span, str(word.lower() == "yes"))
            case s.Conditional(
                then=s.Literal(value="yes" | "Yes"), otherwise=s.Literal(value="no" | "No")
            ), "yes or no":
                yield Edit(returned.span, source.text[slice(*returned.condition.span)])
            case s.Call(
                callee=s.Attribute(name=s.Name(text="ask") as name), arguments=(s.Literal(value=str(asked)), *_)
            ), "yes or no" if expect(asked).kind == kind:
                yield Edit(name.span, "check")
            case s.Call(callee=s.Name(text="str"), arguments=(number,)), "number":
                yield Edit(returned.span, source.text[slice(*number.span)])
            case s.Call(callee=s.Attribute(name=s.Name(text="ask"))), "number" if answer == types.STR:
                yield Edit(returned.span, f"round(number({written}))")


def _unsuited(program: core.Program, question: Question) -> Iterator[Diagnostic]:
    whole, expected = Span(0, len(program.source.text.rstrip())), question.expected
    if program.together != bool(question.together):
        message = f"the question is about {'all the pictures together' if question.together else 'one picture'}"
        yield Diagnostic("wrong-input", whole, message, f"use `{'images' if question.together else 'image'}`")
        return
    if expected.types and not any(types.fits(program.answer_type, kind) for kind in expected.types):
        needed = " or ".join(map(types.describe, expected.types))
        message = f"this gives {types.describe(program.answer_type)}, but the question asks for {needed}"
        yield Diagnostic("answer-type", whole, message, f"return {needed}")
    elif expected.kind == "option" and not _gives_named_words(program.root, question):
        message = "the question names its possible answers, but this can give others"
        yield Diagnostic("answer-type", whole, message, "use `pick(question, options)`, or return them as written")
    if question.together == 2 and (used := _pictures_used(program)) and len(used) < 2 and not _is_about_one(question):
        message = "the question is about both pictures, but this looks at only one"
        yield Diagnostic("wrong-input", whole, message, "use `images[0]` and `images[1]`, or loop over `images`")


def _gives_named_words(root: core.Node, question: Question) -> bool:
    """False if the answer may be free text, or a literal that has no word of the question in it."""
    named, waiting = set(map(words.singular, question.words)), [root]
    while waiting:
        match node := waiting.pop():
            case core.Constant(value=value):
                texts = value if isinstance(value, list) else [value]
                if any(named.isdisjoint(map(words.singular, words.split(text))) for text in texts):
                    return False
            case core.Choice():
                waiting += [*(value for _, value in node.arms), node.otherwise]
            case core.Search():
                waiting.append(node.body)
            case core.First() | core.Binding():
                waiting += node.parts()
            case core.Apply(operation="Region.pick" | "Region.choose"):
                waiting += [argument for argument in node.arguments if isinstance(argument.type, types.ListOf)]
            case core.Apply(operation="Region.ask" | "Region.caption" | "Region.read" | "know"):
                return False
    return True


def _pictures_used(program: core.Program) -> set[int]:
    """The positions, if `images` is only ever indexed by literals."""
    used = set()
    for node in core.walk(program.root):
        if any(isinstance(part, core.Input) and part.name == "images" for part in node.parts()):
            if not (isinstance(node, core.Apply) and node.operation == "item"):
                return set()
            if not isinstance(position := node.arguments[1], core.Constant):
                return set()
            used.add(position.value % 2)
    return used


def _is_about_one(question: Question) -> bool:
    """As "The left picture shows a dog" is."""
    said = set(question.words)
    sides = [not said.isdisjoint(side) for side in (("first", "left"), ("second", "right", "last"))]
    return sum(sides) == 1 and said.isdisjoint(("both", "other", "each", "than", "either", "images", "pictures"))
