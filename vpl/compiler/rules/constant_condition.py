"""A condition that comes out the same for every picture."""

from collections.abc import Iterator

from vpl.compiler import core
from vpl.compiler.rules.view import Finding, View, applied, needing, unwrapped, uses_model

CODE = "constant-condition"
BAD = 'return "some" if image.count("cat") >= 0 else "none"'
GOOD = 'return "some" if image.count("cat") > 0 else "none"'

_MESSAGE = "this condition is the same for every picture"


def check(view: View) -> Iterator[Finding]:
    modelled = needing(view.nodes, uses_model)
    for test in view.tests:
        if not view.sources[test] and test not in modelled:
            is_named = isinstance(test, core.Binding) and not test.name
            yield Finding(unwrapped(test).span if is_named else test.span, _MESSAGE, "test something in the picture")
    for test in view.calls("==", "!=", "<", "<=", ">", ">="):
        left, right = test.arguments
        bound = view.values[right]
        if view.sources[test] and view.same(left, right):
            yield Finding(test.span, _MESSAGE, "both sides are the same value")
        elif (
            test.operation in ("<", ">=")
            and applied(view.values[left], "len", "Region.count")
            and getattr(bound, "value", 1) == 0
        ):
            yield Finding(test.span, _MESSAGE, "a count is never below 0")
