"""A name bound to a model's result that the answer never uses. It costs nothing, but a step was probably forgotten."""

from collections.abc import Iterator

from vpl.compiler import core
from vpl.compiler.rules.view import Finding, View, needing, uses_model

CODE = "unused-result"
BAD = 'cat = image.the("cat")\nreturn image.ask("What color is it?")'
GOOD = 'cat = image.the("cat")\nreturn cat.ask("What color is it?")'


def check(view: View) -> Iterator[Finding]:
    seen = set(view.nodes)
    unused = [binding for binding in view.program.bindings if binding not in seen]
    modelled = needing((node for binding in unused for node in core.walk(binding, seen)), uses_model)
    # Of a chain of unused names, only the last is reported.
    feeding = {part for binding in unused for part in _direct_parts(binding.value)}
    for binding in unused:
        if binding not in feeding and binding in modelled:
            message = f"the answer does not depend on `{binding.name}`, so this is never worked out"
            yield Finding(binding.span, message, "use it, or remove the line")


def _direct_parts(node: core.Node) -> Iterator[core.Node]:
    waiting = [node]
    while waiting:
        yield (part := waiting.pop())
        if not (isinstance(part, core.Binding) and part.name):
            waiting += part.parts()
