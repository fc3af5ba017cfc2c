"""Takes a foreign program to checked vpl, with diagnostics on the original's own lines."""

import ast
import io
import re
import textwrap
import tokenize
import warnings as python_warnings
from dataclasses import dataclass

from msgspec import structs

from vpl import limits
from vpl.compiler.check import check
from vpl.compiler.core import Program
from vpl.compiler.rules import warnings
from vpl.diagnostics import Diagnostic, Source
from vpl.importing import printing, trees
from vpl.importing.extract import extract_program
from vpl.importing.formats import STEP, format_of
from vpl.importing.habits import Habits
from vpl.importing.liveness import always_returns
from vpl.importing.loops import Loops
from vpl.importing.optionals import Optionals
from vpl.importing.trees import Block, Refusal
from vpl.importing.typed import convert_by_type
from vpl.importing.viper import ViperApi
from vpl.importing.visprog import VisProg
from vpl.types import Type

_DEF = re.compile(r"(?m)^[ \t]*def \w+\(.*\n?(?:(?:[ \t].*|#.*)?(?:\n|\Z))*+")
_PYTHONS_LIMITS = {"too many nested parentheses": "expression_depth", "too many levels of indentation": "block_depth"}
_MOST_DRAFTS = 20


@dataclass
class Conversion:
    program: Program | None
    diagnostics: list[Diagnostic]
    """Their spans are in the original."""


def convert(source: Source, expect: Type | None = None, question: str = "") -> Conversion:
    try:
        printed, text = _lowered(source.text)
    except Refusal as refusal:
        return Conversion(
            None, [Diagnostic(refusal.code, source.line_span(refusal.line), refusal.message, refusal.hint)]
        )
    converted = Source(text, source.name)
    checked = check(converted, expect)
    origins = [line for _, line in printed] or [1]

    def placed(found: Diagnostic) -> Diagnostic:
        line = origins[min(converted.position(found.span.start)[0], len(origins)) - 1]
        return structs.replace(found, span=source.line_span(line), fix=())

    if isinstance(checked, list):
        return Conversion(None, list(dict.fromkeys(map(placed, checked))))
    return Conversion(checked, list(dict.fromkeys(map(placed, warnings(checked, question)))))


def _lowered(text: str) -> tuple[list[tuple[str, int]], str]:
    """The lines, each with the original's line number, and the vpl that they come to."""
    _require_short(text, "the program")
    try:
        printed = _visprog(text) if format_of(text) == "visprog" else _python(text)
        converted = convert_by_type("".join(f"{line}\n" for line, _ in printed))
    except (RecursionError, MemoryError):
        raise _too_deep(1, "expression_depth") from None
    _require_short(converted, "written as vpl, the program")
    return printed, converted


def _require_short(text: str, what: str) -> None:
    if len(text) > limits.SOURCE_CHARACTERS:
        raise Refusal(
            1, f"{what} is {limits.past('source_characters', 'characters')}", "split it into several", "limit"
        )


def _too_deep(line: int, limit: str) -> Refusal:
    return Refusal(line, f"the program nests {limits.past(limit, 'levels')}", "flatten it", "limit")


def _parse(code: str) -> Block:
    try:
        with python_warnings.catch_warnings(action="ignore"):
            return ast.parse(code).body
    except SyntaxError as error:
        if "integer string conversion" in error.msg:
            message = f"this number is {limits.past('integer_bits', 'bits')}"
            raise Refusal(error.lineno or 1, message, "use a smaller one", "limit") from None
        if error.msg in _PYTHONS_LIMITS:
            raise _too_deep(error.lineno or 1, _PYTHONS_LIMITS[error.msg]) from None
        raise Refusal(
            error.lineno or 1, f"this is not valid Python: {error.msg}", "mend it, or write the program again", "syntax"
        ) from None
    except ValueError as error:
        raise Refusal(1, f"this is not valid Python: {error}", code="syntax") from None


def _visprog(text: str) -> list[tuple[str, int]]:
    """Lines before the first step and after the last are prose."""
    rows = [row.strip() for row in text.split("\n")]
    steps = [at for at, row in enumerate(rows) if STEP.match(row)]
    code = "\n" * steps[0] + "\n".join(rows[steps[0] : steps[-1] + 1])
    return list(printing.lines(VisProg().block(_parse(code)), set()))


def _code(text: str) -> str:
    """The Python in a file or a reply, on the lines where it stands there."""
    candidates = [text, textwrap.dedent(text)]
    extracted = extract_program(text)
    functions = _DEF.findall(text)[::-1]
    # A helper that parses must not stand in for a main function that does not.
    drafts = [one for one in functions if one.lstrip().startswith("def execute_command")] or functions
    for piece in (*([extracted] if "```" in text else []), *drafts[:_MOST_DRAFTS], extracted):
        first = piece.strip().partition("\n")[0]
        candidates.append("\n" * text[: max(text.rfind(first), 0)].count("\n") + textwrap.dedent(piece).strip())
    faults = []
    for code in candidates:
        try:
            _parse(code)
        except Refusal as refusal:
            faults.append(refusal)
        else:
            return code
    raise faults[2]


def _python(text: str) -> list[tuple[str, int]]:
    code = _code(text)
    body, picture = _function_body(_parse(code))
    if not body:
        raise Refusal(1, "there is no program here", "give a function `execute_command`", "missing-return")
    end = body[-1].end_lineno or body[-1].lineno
    body = [ViperApi(picture).visit(one) for one in _without_patch_names(body, picture)]
    names = trees.Names(body)
    body = Loops(names).block(Habits(names).block(body), set(), {})
    if not always_returns(body) and any(map(trees.may_return, body)):
        body.append(ast.Return(None, lineno=end))
    body = Optionals(body).block(body)
    return printing.with_comments(list(printing.lines(body, set())), _comments(code, end))


def _function_body(module: Block) -> tuple[Block, str]:
    """The statements of the function that answers, after any helpers, with its picture under vpl's name for it."""
    functions = [one for one in module if isinstance(one, ast.FunctionDef)]
    if not functions or any(isinstance(one, ast.Return) for one in module):
        return module, "images" if "images" in trees.loads(ast.Module(module, [])) else "image"
    main = ([one for one in functions if one.name.startswith("execute_command")] or functions)[-1]
    given = main.args.args[0].arg if main.args.args else "image"
    picture = "images" if given in ("images", "image_list") else "image"
    used = {node.id for node in ast.walk(main) if isinstance(node, ast.Name)} - {given}
    before = [one for one in module if (getattr(one, "name", None) or trees.assigned(one)) in used and one is not main]
    for node in ast.walk(main):
        if isinstance(node, ast.Name) and node.id in (given, picture):
            node.id = picture if node.id == given else f"{picture}_"
    return [*before, *main.body], picture


def _without_patch_names(body: Block, picture: str) -> Block:
    """`image_patch = ImagePatch(image)` gives the picture a second name, which need not stay."""
    body = [one for one in body if ast.unparse(one) != f"{picture} = ImagePatch({picture})"]
    names = trees.Names(body)
    stores = names.stores
    if stores[picture]:
        # Heights are measured from the whole picture, so that has to keep its name.
        view = names.fresh("view")
        for node in (node for one in body for node in ast.walk(one)):
            if isinstance(node, ast.Name) and node.id == picture:
                node.id = view
        return [trees.assign(view, trees.name(picture), body[0]), *body]
    aliases = {
        one
        for one in body
        if isinstance(one, ast.Assign)
        and stores[trees.assigned(one) or ""] == 1
        and ast.unparse(one.value) == f"ImagePatch({picture})"
    }
    meanings: dict[str, ast.expr] = {trees.assigned(one) or "": trees.name(picture) for one in aliases}
    return [trees.substitute(one, meanings) for one in body if one not in aliases]


def _comments(code: str, last_line: int) -> dict[int, str]:
    tokens = tokenize.generate_tokens(io.StringIO(code + "\n").readline) if "#" in code else ()
    return {
        token.start[0]: token.string
        for token in tokens
        if token.type == tokenize.COMMENT and token.start[0] <= last_line
    }
