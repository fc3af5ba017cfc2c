"""The conversions that depend on types. vpl's own checker finds those, and notes an edit where Python is laxer."""

from vpl import types
from vpl.compiler import core
from vpl.compiler import syntax as s
from vpl.compiler.context import faulty, is_faulty
from vpl.compiler.fixes import apply_edits
from vpl.compiler.parser import parse
from vpl.compiler.rules.view import applied
from vpl.compiler.statements import Statements
from vpl.diagnostics import Edit, Source, Span
from vpl.types import BOOL, FLOAT, INT, NOTHING, REGION, STR, ListOf, Type

_MOST_PASSES = 12


class _Lenient(Statements):
    def __init__(self, source: Source) -> None:
        super().__init__(source, None)
        self.edits: list[Edit] = []
        self.answers: list[tuple[s.Expression, Type]] = []
        self.lists: list[Span] = []
        """The lists that stand as conditions."""
        self._inferred: dict[Span, core.Node] = {}
        """Operands that were looked at ahead. Inferring them again would double the work at each level."""

    def text(self, node: s.Node) -> str:
        return self.source.text[node.span.start : node.span.end]

    def operand(self, node: s.Expression) -> str:
        is_tight = isinstance(node, s.Name | s.Call | s.Index | s.Attribute | s.Literal)
        return self.text(node) if is_tight else f"({self.text(node)})"

    def _edit(self, node: s.Node, text: str) -> core.Node:
        self.edits.append(Edit(node.span, text))
        return faulty(node.span)

    def _truth(self, node: core.Node, written: s.Expression) -> core.Node:
        self.lists += [written.span] if isinstance(node.type, ListOf) else []
        if node.type in (INT, FLOAT):
            return self._edit(written, f"{self.operand(written)} != 0")
        if node.type == REGION:
            return self._edit(written, "True")
        # An answer of "no" is true in Python. That is a fault to report, and not one to carry over.
        if node.type == STR and not applied(node, "Region.ask", "know") and not _is_yes_or_no(node):
            return self._edit(written, f'{self.operand(written)} != ""')
        return super()._truth(node, written)

    def condition(self, written: s.Expression) -> core.Node:
        match written:
            case s.Logical(operator="and", operands=(first, s.Literal(value=True))):
                return self._edit(written, self.operand(first))
        return super().condition(written)

    def infer(self, written: s.Expression) -> core.Node:
        if written.span in self._inferred:
            return self._inferred.pop(written.span)
        match written:
            case s.Tuple(items=items):
                kinds = [self.infer(item) for item in items]
                if is_faulty(*kinds):
                    return faulty(written.span)
                if all(types.join(kinds[0].type, kind.type) for kind in kinds):
                    return self._edit(written, f"[{', '.join(map(self.text, items))}]")
                fields = (f'"item{at}": {self.text(item)}' for at, item in enumerate(items))
                return self._edit(written, f"{{{', '.join(fields)}}}")
            case s.Index(index=s.Literal(value=int(at))):
                known = len(self.diagnostics)
                node = super().infer(written)
                is_tuple = [found.span for found in self.diagnostics[known:] if found.code == "unknown-field"] == [
                    written.index.span
                ]
                return self._edit(written.index, f'"item{at}"') if is_tuple else node
            case s.Call(callee=s.Name(text="best"), arguments=(_, s.Name() as texts)) if self._peek(texts) == ListOf(
                STR
            ):
                return self._edit(texts, f'", ".join({self.text(texts)})')
            case s.Call(arguments=(s.Comprehension(lazy=True) as only,)) if (
                self.text(only)[0] == "(" and only.item.span.start > only.span.start
            ):
                return self._edit(only, self.text(only)[1:-1])
        return super().infer(written)

    def _logical(self, written: s.Logical) -> core.Node:
        """As a value, `n or 1` is one of its operands, and not a bool."""
        last = self.infer(written.operands[-1])
        if last.type in (BOOL, types.ERROR) or isinstance(last.type, ListOf):
            self._inferred[written.operands[-1].span] = last
            return super()._logical(written)
        first, *rest = map(self.operand, written.operands)
        others = f" {written.operator} ".join(rest)
        then, otherwise = (first, others) if written.operator == "or" else (others, first)
        return self._edit(written, f"(({then}) if {first} else ({otherwise}))")

    def _peek(self, written: s.Expression) -> Type:
        meaning = self.scope.get(written.text) if isinstance(written, s.Name) else None
        return meaning.type if isinstance(meaning, core.Node) else types.ERROR

    def _return(self, written: s.Expression) -> core.Node:
        if isinstance(written, s.Conditional) and not _spells_bool(written):
            self.condition(written.condition)
            self._return(written.then)
            return self._return(written.otherwise)
        value = self.infer(written)
        self.answers.append((written, value.type))
        return value


def _is_yes_or_no(node: core.Node) -> bool:
    while isinstance(node, core.Binding):
        node = node.value
    return isinstance(node, core.Choice) and getattr(node.otherwise, "value", None) == "no"


def _spells_bool(written: s.Expression) -> bool:
    match written:
        case (
            s.Conditional(then=s.Literal(value="yes"), otherwise=s.Literal(value="no")) | s.Literal(value="yes" | "no")
        ):
            return True
    return False


def _one_answer_type(checker: _Lenient) -> list[Edit]:
    """A Python function may return anything on each path, whereas a program has one answer type."""
    answers = [(written, kind) for written, kind in checker.answers if kind != NOTHING]
    kinds = {kind for _, kind in answers}
    if all(kind == BOOL or _spells_bool(written) for written, kind in answers):
        return [Edit(written.span, _as_bool(checker, written)) for written, kind in answers if kind == STR]
    if all(types.join(a, b) for a in kinds for b in kinds) or types.ERROR in kinds:
        return []
    if all(types.is_printable(kind) for kind in kinds):
        forms: dict[Type, str] = {BOOL: '("yes" if {} else "no")'}
        return [
            Edit(written.span, forms.get(kind, "str({})").format(checker.operand(written)))
            for written, kind in answers
            if kind != STR
        ]
    # Beside a region, a fixed text can only be a way of saying that there is none.
    return [
        Edit(written.span, f"missing({checker.text(written)})")
        for written, kind in answers
        if isinstance(written, s.Literal) and kind == STR
    ]


def _as_bool(checker: _Lenient, written: s.Expression) -> str:
    if not isinstance(written, s.Conditional):
        return str(getattr(written, "value", "") == "yes")
    test = written.condition
    parts = [test, *test.operands] if isinstance(test, s.Logical) else [test]
    return f"bool({checker.text(test)})" if any(part.span in checker.lists for part in parts) else checker.text(test)


def convert_by_type(text: str) -> str:
    """No edit adds a line or takes one away."""
    for _ in range(_MOST_PASSES):
        checker = _Lenient(Source(text))
        checker.program(parse(text)[0])
        if not (edits := checker.edits or _one_answer_type(checker)):
            break
        text = apply_edits(text, edits)
    return text
