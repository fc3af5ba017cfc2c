"""An answer that is the same for every picture."""

from collections.abc import Iterator

from vpl.compiler import syntax as s
from vpl.compiler.rules.view import Finding, View

CODE = "constant-answer"
BAD = 'if image.exists("cat"):\n    return "cat"\nreturn "cat"'
GOOD = 'if image.exists("cat"):\n    return "cat"\nreturn "none"'


def check(view: View) -> Iterator[Finding]:
    returns = [statement for statement in view.statements if isinstance(statement, s.Return)]
    values = {one.value.value if isinstance(one.value, s.Literal) else None for one in returns}
    if view.sources[view.program.root].isdisjoint(("image", "images")) or (len(values) == 1 and None not in values):
        yield Finding(returns[-1].span, "the answer does not depend on the picture", "work it out from `image`")
