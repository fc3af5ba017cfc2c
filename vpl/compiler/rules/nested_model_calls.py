"""A model call for each pair of items, so that the time goes with the square of what is found."""

from collections.abc import Iterator

from vpl import specs
from vpl.compiler import core
from vpl.compiler.rules.view import Finding, View, uses_model

CODE = "nested-model-calls"
BAD = """things = image.find("object")
return any(p.check(f"Is this person holding a {t.label}?") for p in image.find("person") for t in things)"""
GOOD = 'return any(p.overlaps(t) for p in image.find("person") for t in image.find("food"))'


def check(view: View) -> Iterator[Finding]:
    # The pictures of `images` are each to be looked at anyway, and one detector or depth pass serves a whole picture.
    loops = {variable for variable, loop in view.loops.items() if not isinstance(loop.items, core.Input)}
    for call in view.applied if len(loops) > 1 else ():
        is_dear = uses_model(call) and specs.operations()[call.operation].role not in ("detect", "depth")
        if is_dear and len(around := view.sources[call] & loops) > 1:
            names = " and each ".join(sorted(f"`{getattr(variable, 'name', '')}`" for variable in around))
            hint = "narrow the pairs by geometry first, or ask once for each item outside the inner loop"
            yield Finding(call.span, f"this calls a model for each {names}", hint)
