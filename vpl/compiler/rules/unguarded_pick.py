"""`[0]`, `min` or `max` on detections that may be none. The run then ends as `not_found`, which you may want."""

from collections.abc import Iterator

from vpl.compiler import core
from vpl.compiler.rules.view import FINDERS, Finding, View, applied, unwrapped
from vpl.diagnostics import Edit, Span

CODE = "unguarded-pick"
BAD = 'dogs = image.find("dog")\nreturn dogs[0].looks("brown")'
GOOD = 'dogs = image.find("dog")\nreturn len(dogs) > 0 and dogs[0].looks("brown")'


def _origin(node: core.Node) -> core.Apply | None:
    """The search that a list of regions comes from."""
    while True:
        node = unwrapped(node)
        if inner := applied(node, "sorted", "reversed", "list", "slice"):
            node = inner.arguments[0]
        elif isinstance(node, core.Each):
            node = node.items
        else:
            return applied(node, *FINDERS)


def _is_guarded(view: View, pick: core.Apply, search: core.Apply) -> bool:
    earlier = [part for node in view.nodes if isinstance(node, core.Logic) for part in node.operands[:-1]]
    in_line = [
        test
        for node in view.nodes
        if isinstance(node, core.Choice) and node.span.start <= pick.span.start < node.span.end
        for test, _ in node.arms
    ]
    for test in {*in_line, *(test for test in view.tests + earlier if test.span.start < pick.span.start)}:
        parts = list(core.walk(test))
        for part in () if pick in parts else parts:
            other = applied(part, "Region.exists", "Region.count")
            if measured := applied(part, "len", "bool", "==", "!="):
                other = _origin(measured.arguments[0])
            if other and view.same(other.arguments[1], search.arguments[1]):
                return True
    return False


def check(view: View) -> Iterator[Finding]:
    for pick in view.calls("item", "min", "max"):
        search = _origin(pick.arguments[0])
        if (
            not search
            or search.operation != "Region.find"
            or "default" in pick.keywords
            or _is_guarded(view, pick, search)
        ):
            continue
        fix: tuple[Edit, ...] = ()
        if (
            pick.arguments[0] is search
            and view.text(Span(search.span.end, pick.span.end)) == "[0]"
            and view.text(search.span).count(".find(") == 1
        ):
            call = view.source.text.index(".find(", search.span.start)
            fix = Edit(Span(call + 1, call + 5), "the"), Edit(Span(search.span.end, pick.span.end), "")
        hint = "test the list first, or use `the` if `not_found` is the right outcome"
        yield Finding(pick.span, "`find` may give nothing, and then this has nothing to pick", hint, fix)
