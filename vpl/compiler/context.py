"""What the parts of the checker share: the names in scope, and the diagnostics so far."""

from collections import ChainMap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from vpl import limits, types
from vpl.compiler import core
from vpl.compiler import syntax as s
from vpl.diagnostics import Diagnostic, Edit, Source, Span
from vpl.types import BOOL, ERROR, FLOAT, IMAGE, INT, NOTHING, REGION, STR, ListOf, Type, describe


class Unusable(NamedTuple):
    """A name that has no one value here. That is a mistake only if it is used."""

    code: str
    message: str
    hint: str
    fix: tuple[Edit, ...] = ()


Scope = ChainMap[str, core.Node | Unusable]
"""One map for each block, the innermost first."""


class Context:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.diagnostics: list[Diagnostic] = []
        self.scope: Scope = ChainMap()
        self.loop: core.Variable | None = None
        self.inputs: dict[str, Span] = {}

    def fail(self, code: str, span: Span, message: str, hint: str, fix: tuple[Edit, ...] = ()) -> core.Node:
        self.diagnostics.append(Diagnostic(code, span, message, hint, fix=fix))
        return faulty(span)

    def mismatch(
        self,
        node: core.Node,
        span: Span,
        needs: str,
        needed: Type | None = None,
        hint: str = "",
        code: str = "type-mismatch",
        fix: tuple[Edit, ...] = (),
    ) -> core.Node:
        """Report that `node`, written at `span`, is not what `needs` says."""
        message = f"`{self.source.quote(span)}` is {describe(node.type)}, but {needs}"
        return self.fail(
            code, span, message, conversion(node.type, needed) or hint or "use a value of the type needed", fix
        )

    def bind(self, name: str, value: core.Node, span: Span) -> core.Binding:
        return core.Binding(span, value.type, name, value, self.loop)

    def common_type(self, nodes: Sequence[core.Node], written: Sequence[s.Node], what: str) -> Type:
        kind: Type = NOTHING
        for node, place in zip(nodes, written, strict=True):
            joined = types.join(kind, node.type)
            if joined is None:
                return self.mismatch(
                    node, place.span, f"{what} is {describe(kind)}", kind, "give them all one type"
                ).type
            kind = joined
        return kind

    def bounded(self, node: core.Node) -> core.Node:
        """The node, unless its type has grown past what can be compared quickly."""
        if is_faulty(node):
            return faulty(node.span)
        if types.depth(node.type) <= limits.TYPE_DEPTH and len(types.leaves(node.type)) <= limits.TYPE_FIELDS:
            return node
        is_deep = types.depth(node.type) > limits.TYPE_DEPTH
        message = (
            f"this value is {limits.past('type_depth', 'levels') if is_deep else limits.past('type_fields', 'fields')}"
        )
        return self.fail("limit", node.span, message, "use a flatter value")

    @contextmanager
    def looping(self, target: s.Name, item: Type) -> Iterator[core.Variable]:
        outer = self.scope, self.loop
        self.loop = core.Variable(target.span, item, target.text, isinstance(self.scope.get(target.text), core.Node))
        self.scope = self.scope.new_child({target.text: self.loop})
        yield self.loop
        self.scope, self.loop = outer


def faulty(span: Span) -> core.Node:
    return core.Node(span, ERROR)


def renaming(written: s.Expression, old: str, new: str) -> tuple[Edit, ...]:
    """The fix that calls another method, if the expression is a call of the method `old`."""
    match written:
        case s.Call(callee=s.Attribute(name=name)) if name.text == old:
            return (Edit(name.span, new),)
    return ()


def is_faulty(*nodes: core.Node) -> bool:
    return any(ERROR in types.leaves(node.type) for node in nodes)


def is_usable(meaning: core.Node | Unusable | None) -> bool:
    return isinstance(meaning, core.Node) and not is_faulty(meaning)


def conversion(found: Type, needed: Type | None) -> str:
    """How to get what is needed from what was found."""
    if found == ListOf(REGION) and needed == REGION:
        return "use `the` in place of `find` for the best match, or loop over the list"
    if isinstance(found, ListOf) and needed in (INT, FLOAT):
        return "count its items with `len(...)`"
    if isinstance(found, ListOf) and needed == found.item:
        return "take one item with `[0]`, or loop over the list"
    if found == REGION and needed == ListOf(REGION):
        return "use `find` in place of `the` for every match"
    return _CONVERSIONS.get((found, needed), "")


_CONVERSIONS: dict[tuple[Type, Type | None], str] = {
    (STR, BOOL): 'use `check` for a yes-or-no question, or compare the text with `==`: even "no" would count as true',
    (BOOL, STR): 'a bool is already yes or no: use it as it is, or write `"yes" if ... else "no"`',
    (IMAGE, REGION): "look at `image`: an edited picture can only be edited further, or returned",
    (REGION, IMAGE): "edit it on every path. An edit of an empty list changes nothing: `image.blur([])`",
    (INT, BOOL): "compare it, as in `... > 0`",
    (FLOAT, BOOL): "compare it, as in `... > 0`",
    (REGION, BOOL): 'test for an object with `exists("name")`',
    (STR, REGION): 'find the object first: `image.the("name")`',
    (REGION, STR): 'use its `.label`, or `.ask("...")` about it',
    (REGION, FLOAT): "use one of its measures, such as `.x`, `.y` or `.area`",
    (REGION, INT): "use one of its measures, such as `.x`, `.y` or `.area`",
    (STR, INT): "convert it with `int(...)`, or count objects with `count`",
    (STR, FLOAT): "read the number in it with `number(...)`",
    (INT, STR): 'use `str(...)` or an f-string: `f"{value} cats"`',
    (FLOAT, STR): 'use `str(...)` or an f-string: `f"{value:.1f}"`',
    (FLOAT, INT): "use `round(...)` or `int(...)`, or divide with `//`",
}
