"""A region related to itself, which is never so."""

from collections.abc import Iterator

from vpl.compiler.rules.view import Finding, View
from vpl.compiler.signatures import relations

CODE = "self-relation"
BAD = 'return image.the("cup").left_of(image.the("cup"))'
GOOD = 'return image.exists("cup", left_of=image.the("cup"))'


def check(view: View) -> Iterator[Finding]:
    for call in view.calls("distance", *(f"Region.{relation}" for relation in relations())):
        if view.same(call.arguments[0], call.arguments[1]):
            outcome = "0" if call.operation == "distance" else "False"
            hint = "name the other object, or take two items of `find`"
            yield Finding(call.span, f"both sides are the same region, so this is always {outcome}", hint)
