"""What an editor can be told about a place in a program that may be half written, apart from any protocol."""

import re
from typing import NamedTuple

from vpl import specs, types
from vpl.compiler import core
from vpl.compiler import syntax as s
from vpl.compiler.context import Unusable
from vpl.compiler.expressions import INPUTS
from vpl.compiler.layout import CLOSERS
from vpl.compiler.parser import parse
from vpl.compiler.signatures import Signature, members, owner_name, signatures
from vpl.compiler.statements import Statements
from vpl.diagnostics import Source, Span
from vpl.words import nouns_on_record

_KEYWORDS = ("return", "if", "elif", "else", "for", "in", "and", "or", "not", "lambda", "param", "True", "False")
_CURSOR = "cursor__"
_PIECE = re.compile(r"""#[^\n]*|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?|[][(){},]""")


class Suggestion(NamedTuple):
    label: str
    kind: str
    detail: str = ""
    about: str = ""


class _Recorder(Statements):
    """The checker, noting each expression's type and the names in scope at the cursor."""

    def __init__(self, text: str) -> None:
        super().__init__(Source(text), None)
        self.seen: list[tuple[s.Expression, types.Type]] = []
        self.at_cursor: dict[str, core.Node | Unusable] = {}
        self.tree = parse(text)[0]
        self.program(self.tree)

    def infer(self, written: s.Expression) -> core.Node:
        if isinstance(written, s.Name) and written.text == _CURSOR:
            self.at_cursor = dict(self.scope)
        node = super().infer(written)
        self.seen.append((written, node.type))
        return node

    def type_of(self, written: s.Expression) -> types.Type:
        return next((kind for seen, kind in self.seen if seen is written), types.ERROR)

    def operation(self, callee: s.Expression) -> str | None:
        if isinstance(callee, s.Attribute):
            return members(owner_name(self.type_of(callee.owner))).get(callee.name.text)
        return members("").get(callee.text) if isinstance(callee, s.Name) else None


def describe(operation: str) -> str:
    spec = specs.operations()[operation]
    code = "\n".join(spec.signatures)
    return f"```python\n{code}\n```\n{spec.short[:1].upper()}{spec.short[1:]}. {spec.long}".strip()


def hover(text: str, offset: int) -> tuple[str, Span] | None:
    checked = _Recorder(text)
    here = [node for node in s.walk(checked.tree) if node.span.start <= offset <= node.span.end]
    for node in reversed(here):
        callee = node.callee if isinstance(node, s.Call) else node if isinstance(node, s.Attribute) else None
        name = callee.name if isinstance(callee, s.Attribute) else callee
        if callee and name and name in here and (operation := checked.operation(callee)):
            return describe(operation), name.span
        kind: types.Type = types.ERROR
        if isinstance(node, s.Bind | s.Param) and node.name in here:
            name, kind = node.name, checked.type_of(node.value)
        elif isinstance(node, s.For | s.Clause) and node.target in here:
            name, kind = node.target, getattr(checked.type_of(node.items), "item", types.ERROR)
        elif isinstance(node, s.Name):
            name, kind = node, checked.type_of(node)
        if isinstance(name, s.Name) and kind != types.ERROR:
            return f"```python\n{name.text}: {kind}\n```", name.span
    return None


class _Opened(NamedTuple):
    bracket: str
    offset: int
    commas: list[int]


def _context(before: str) -> tuple[list[_Opened], str]:
    """The brackets that are open at the end of the text, and `"` or `#` if it ends in a text or a comment."""
    opened: list[_Opened] = []
    for piece in _PIECE.finditer(before):
        if piece[0] in CLOSERS:
            opened.append(_Opened(piece[0], piece.start(), []))
        elif piece[0] == "," and opened:
            opened[-1].commas.append(piece.end())
        elif piece[0] in CLOSERS.values():
            del opened[-1:]
        elif piece.end() == len(before) and (piece[0][0] == "#" or len(piece[0]) < 2 or piece[0][-1] != piece[0][0]):
            return opened, piece[0][0] if piece[0] != "," else ""
    return opened, ""


def _with_cursor(text: str, offset: int, ending: str) -> _Recorder:
    """The program checked with a marker at the cursor: as it stands if that parses, and else with the line finished."""
    before, after = text[:offset], re.sub(r"^\w+", "", text[offset:])
    closers = "".join(CLOSERS[one.bracket] for one in reversed(_context(before)[0]))
    is_header = re.match(r"\s*(if|elif|for)\b", before.rpartition("\n")[2])
    for rest in (after, closers + ": return 0" * bool(is_header), f" else 0{closers}"):
        checked = _Recorder(before + ending + rest)
        if any(isinstance(node, s.Name) and node.text == _CURSOR for node in s.walk(checked.tree)):
            break
    return checked


def call_at(text: str, offset: int) -> tuple[str, Signature, str | None] | None:
    """The operation whose brackets the cursor is in, its likeliest signature, and the parameter being written."""
    for opened in reversed([one for one in _context(text[:offset])[0] if one.bracket == "("]):
        checked = _with_cursor(text[: opened.offset + 1], opened.offset + 1, _CURSOR)
        for node in s.walk(checked.tree):
            if (
                isinstance(node, s.Call)
                and node.callee.span.end == opened.offset
                and (operation := checked.operation(node.callee))
            ):
                position, own = len(opened.commas), signatures(operation)
                keyword = re.match(r"\s*(\w+)\s*=(?!=)", text[(opened.commas or [opened.offset + 1])[-1] : offset])
                if keyword:
                    return operation, next((one for one in own if keyword[1] in one.keywords), own[0]), keyword[1]
                signature = next((one for one in own if position < len(one.positional)), own[0])
                return (
                    operation,
                    signature,
                    signature.positional[position].name if position < len(signature.positional) else None,
                )
    return None


def suggest(text: str, offset: int) -> list[Suggestion]:
    inside, call = _context(text[:offset])[1], call_at(text, offset)
    if inside:
        if not call or inside == "#":
            return []
        choices = specs.operations()[call[0]].choices.get(call[2] or "", [])
        return [Suggestion(word, "value") for word in (sorted(nouns_on_record()) if call[2] == "name" else choices)]
    start = len(re.sub(r"\w+\Z", "", text[:offset]))
    checked = _with_cursor(text, start, _CURSOR)
    if text[:start].endswith("."):
        owners = [
            node.owner for node in s.walk(checked.tree) if isinstance(node, s.Attribute) and node.name.text == _CURSOR
        ]
        return _operations(owner_name(checked.type_of(owners[0]))) if owners else []
    scope = checked.at_cursor
    names = INPUTS | {
        name: node.type for name, node in scope.items() if isinstance(node, core.Node) and node.type != types.ERROR
    }
    return [
        *(Suggestion(f"{keyword}=", "keyword") for keyword in (call[1].keywords if call else ())),
        *(Suggestion(name, "variable", str(kind)) for name, kind in names.items()),
        *_operations(""),
        *(Suggestion(keyword, "keyword") for keyword in _KEYWORDS),
    ]


def _operations(owner: str) -> list[Suggestion]:
    return [
        Suggestion(
            name,
            "property" if first.is_property else "method" if owner else "function",
            first.text,
            describe(operation),
        )
        for name, operation in members(owner).items()
        for first in signatures(operation)[:1]
    ]
