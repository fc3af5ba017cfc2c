"""`[0]`, `min` or `max` on detections that may be none. The run then ends as `not_found`, which you may want."""

from collections.abc import Iterator
from functools import cache

from vpl.compiler import core
from vpl.compiler.rules.view import Finding, View, applied
from vpl.diagnostics import Edit, Span

CODE = "unguarded-pick"
BAD = 'dogs = image.find("dog")\nreturn dogs[0].looks("brown")'
GOOD = 'dogs = image.find("dog")\nreturn len(dogs) > 0 and dogs[0].looks("brown")'


Nodes = dict[core.Node, core.Node]


def _origins(view: View) -> Nodes:
    """For each list, the one that it is empty with: a search, or the last filter on the way from one."""
    origins: Nodes = {}
    for node in view.nodes:
        if isinstance(node, core.Binding):
            origins[node] = origins[node.value]
        elif (inner := applied(node, "sorted", "reversed", "list", "range", "len")) and inner.arguments:
            origins[node] = origins[inner.arguments[0]]
        else:
            origins[node] = origins[node.items] if isinstance(node, core.Each) and not _is_filter(node) else node
    return origins


def _is_filter(node: core.Node) -> bool:
    return (
        isinstance(node, core.Each)
        and isinstance(node.body, core.Choice)
        and isinstance(node.body.otherwise, core.Skip)
    )


def _detections(view: View, origins: Nodes) -> set[core.Node]:
    found: set[core.Node] = set(view.calls("Region.find"))
    for node in view.nodes:
        if isinstance(node, core.Each) and origins[node.items] in found:
            found.add(node)
    return found


def _place(test: core.Node) -> Span:
    return test.value.span if isinstance(test, core.Binding) and not test.name else test.span


def _first_guarded(view: View, origins: Nodes) -> dict[core.Node, int]:
    """For each list, and each name that is searched for, the offset from which it has been tested."""
    earlier = [part for node in view.nodes if isinstance(node, core.Logic) for part in node.operands[:-1]]
    guards = {test: _place(test).end for test in view.tests + earlier}
    for choice in view.nodes:
        match choice:
            case core.Choice(arms=((core.Binding(), _), *_)) | core.Choice(otherwise=core.Skip()):
                pass
            case core.Choice(arms=((test, _),)):
                # In `a if test else b`, the test stands after what it guards.
                guards[test] = min(guards[test], choice.span.start)
    firsts: dict[core.Node, int] = {}
    seen: set[core.Node] = set()
    for test in sorted(guards, key=guards.__getitem__):
        for part in (part for part in core.walk(test, seen) if isinstance(part, core.Apply)):
            if part.operation in ("Region.exists", "Region.count"):
                firsts.setdefault(view.values[part.arguments[1]], guards[test])
            elif part.operation in ("len", "bool", "==", "!="):
                firsts.setdefault(view.values[origins[part.arguments[0]]], guards[test])
    return firsts


def _unguarded(view: View) -> Iterator[tuple[core.Apply, core.Node]]:
    picks = [pick for pick in view.calls("item", "min", "max") if "default" not in pick.keywords]
    if not picks:
        return
    origins = _origins(view)
    detections, guarded = _detections(view, origins), _first_guarded(view, origins)
    bodies: dict[core.Node, list[core.Node]] = {}
    for loop in view.loops.values():
        bodies.setdefault(view.values[origins[loop.items]], []).append(loop.body)

    @cache
    def inside_loops(items: core.Node) -> set[core.Node]:
        seen: set[core.Node] = set()
        return {node for body in bodies.get(items, []) for node in core.walk(body, seen)}

    for pick in picks:
        if (origin := origins[pick.arguments[0]]) in detections:
            search = applied(origin, "Region.find")
            tested = [origin, *(search.arguments[1:2] if search else ())]
            is_tested = any(guarded.get(view.values[one], pick.span.end) <= pick.span.start for one in tested)
            if not is_tested and pick not in inside_loops(view.values[origin]):
                yield pick, origin


def check(view: View) -> Iterator[Finding]:
    for pick, origin in _unguarded(view):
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
