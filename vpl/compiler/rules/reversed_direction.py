"""With `--question`: a direction that the program has the wrong way round."""

from collections.abc import Iterator

from vpl import specs, words
from vpl.compiler import core
from vpl.compiler.rules.view import FINDERS, Finding, View, applied, text_of, unwrapped
from vpl.diagnostics import Edit, Span

CODE = "reversed-direction"
QUESTION = "Is the lamp above the bed?"
BAD = 'return image.the("bed").above(image.the("lamp"))'
GOOD = 'return image.the("lamp").above(image.the("bed"))'

_LESSER = {"left_of": "Region.x", "above": "Region.y", "in_front_of": "Region.depth"}
_FARTHEST = ("furthest", "farthest", "far", "most", "extreme")


def _place(view: View, node: core.Node) -> int | None:
    """Where the question names the object that the node finds, if it does so just once."""
    node = unwrapped(node)
    while inner := applied(node, "item"):
        node = unwrapped(inner.arguments[0])
    if isinstance(node, core.Variable) and node in view.loops:
        node = view.loops[node].items
    search = applied(node, *FINDERS)
    name = words.split(text_of(search.arguments[1]) or "")[-1:] if search else []
    places = [
        index for index, word in enumerate(view.question) if [words.singular(word)] == list(map(words.singular, name))
    ]
    return places[0] if len(places) == 1 else None


def _claims(view: View) -> Iterator[tuple[core.Apply, str, core.Node, core.Node]]:
    """Each place where the program says that one thing stands in a relation to another."""
    relations = specs.words().relations
    negated = {unwrapped(node.arguments[0]) for node in view.calls("not")}
    for choice in (node for node in view.nodes if isinstance(node, core.Choice)):
        denials = (test for test, value in choice.arms if getattr(value, "value", True) in (False, "no"))
        negated |= set(map(unwrapped, denials))
    for call in (call for call in view.applied if call not in negated):
        if (name := call.operation.removeprefix("Region.")) in relations:
            yield call, name, call.arguments[0], call.arguments[1]
        elif call.operation in FINDERS:
            for name, other in zip(call.keywords[::-1], call.arguments[::-1], strict=False):
                yield from [(call, name, call, other)] if name in relations else []
        elif call.operation in ("<", ">"):
            for name, measure in _LESSER.items():
                a, b = (applied(side, measure) for side in call.arguments)
                if a and b:
                    yield (
                        call,
                        name if call.operation == "<" else relations[name].opposite,
                        a.arguments[0],
                        b.arguments[0],
                    )


def check(view: View) -> Iterator[Finding]:
    if not view.question:
        return
    relations = specs.words().relations
    for call, name, subject, other in _claims(view):
        first, second, opposite = _place(view, subject), _place(view, other), relations[name].opposite
        if not opposite or first is None or second is None:
            continue
        between = words.relations_named(view.question[min(first, second) : max(first, second)])
        if between & {name, opposite} == {opposite if first < second else name}:
            yield Finding(call.span, "the question has this direction the other way round", "swap the two objects")
    yield from _extremes(view)


def _extremes(view: View) -> Iterator[Finding]:
    """`min` for `max`, where the question says "leftmost", "largest" or "furthest to the left"."""
    is_farthest = not set(view.question).isdisjoint(_FARTHEST)
    known = specs.names().extremes
    named = {known[word] for word in view.question if word in known and (is_farthest or word.endswith(("most", "est")))}
    for extreme in named if len(named) == 1 and specs.words().negations.isdisjoint(view.question) else ():
        right, wrong = ("max", "min") if extreme.greatest else ("min", "max")
        for call in view.calls(wrong):
            if any(
                isinstance(key, core.Each) and applied(key.body, f"Region.{extreme.measure}") for key in call.arguments
            ):
                fix = (
                    (Edit(Span(call.span.start, call.span.start + 3), right),)
                    if view.text(call.span)[:3] == wrong
                    else ()
                )
                yield Finding(
                    call.span, f"the question asks for the {right}imum `{extreme.measure}`", f"use `{right}`", fix
                )
