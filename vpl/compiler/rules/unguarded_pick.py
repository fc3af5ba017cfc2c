"""`[0]`, `min` or `max` on detections that may be none. The run then ends as `not_found`, which you may want."""

from collections.abc import Iterator

from vpl.compiler import core
from vpl.compiler.rules.view import Finding, View, applied, unwrapped
from vpl.diagnostics import Edit, Span

CODE = "unguarded-pick"
BAD = 'dogs = image.find("dog")\nreturn dogs[0].looks("brown")'
GOOD = 'dogs = image.find("dog")\nreturn len(dogs) > 0 and dogs[0].looks("brown")'


def _origin(node: core.Node) -> core.Node:
    """The list that this one is empty with: a search, or the last filter on the way from one."""
    while True:
        node = unwrapped(node)
        if inner := applied(node, "sorted", "reversed", "list", "range", "len"):
            node = inner.arguments[0]
        elif isinstance(node, core.Each) and not _is_filter(node):
            node = node.items
        else:
            return node


def _is_filter(node: core.Node) -> bool:
    return (
        isinstance(node, core.Each)
        and isinstance(node.body, core.Choice)
        and isinstance(node.body.otherwise, core.Skip)
    )


def _is_found(origin: core.Node) -> bool:
    return _is_found(_origin(origin.items)) if isinstance(origin, core.Each) else bool(applied(origin, "Region.find"))


def _measures(view: View, part: core.Node, origin: core.Node) -> bool:
    search, other = applied(origin, "Region.find"), applied(part, "Region.exists", "Region.count")
    if search and other:
        return view.same(other.arguments[1], search.arguments[1])
    measure = applied(part, "len", "bool", "==", "!=")
    return measure is not None and view.same(_origin(measure.arguments[0]), origin)


def _is_guarded(view: View, pick: core.Apply, origin: core.Node) -> bool:
    loops = [node for node in view.nodes if isinstance(node, core.Loop) and view.same(_origin(node.items), origin)]
    if any(pick in core.walk(loop.body) for loop in loops):
        return True
    earlier = [part for node in view.nodes if isinstance(node, core.Logic) for part in node.operands[:-1]]
    around = [
        node
        for node in view.nodes
        if isinstance(node, core.Choice) and node.span.start <= pick.span.start < node.span.end
    ]
    tests = {test for node in around for test, _ in node.arms} | {
        test for test in view.tests + earlier if test.span.start < pick.span.start
    }
    walked = [list(core.walk(test)) for test in tests]
    return any(_measures(view, part, origin) for parts in walked if pick not in parts for part in parts)


def check(view: View) -> Iterator[Finding]:
    for pick in view.calls("item", "min", "max"):
        origin = _origin(pick.arguments[0])
        if not _is_found(origin) or "default" in pick.keywords or _is_guarded(view, pick, origin):
            continue
        fix: tuple[Edit, ...] = ()
        index = Span(origin.span.end, pick.span.end)
        if (
            pick.arguments[0] is origin
            and applied(origin, "Region.find")
            and view.text(index) == "[0]"
            and view.text(origin.span).count(".find(") == 1
        ):
            call = view.source.text.index(".find(", origin.span.start)
            fix = Edit(Span(call + 1, call + 5), "the"), Edit(index, "")
        hint = "test the list first, or use `the` if `not_found` is the right outcome"
        yield Finding(pick.span, "`find` may give nothing, and then this has nothing to pick", hint, fix)
