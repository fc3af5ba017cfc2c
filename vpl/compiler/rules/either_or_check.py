"""A question that offers a choice, given to `check`, which can only say yes or no."""

from collections.abc import Iterator

from vpl.compiler.rules.view import Finding, View, text_of
from vpl.expectation import expect

CODE = "either-or-check"
BAD = 'return image.check("Is the door open or closed?")'
GOOD = 'return image.pick("Is the door open or closed?", ["open", "closed"])'


def check(view: View) -> Iterator[Finding]:
    for call in view.calls("Region.check"):
        question = text_of(call.arguments[1]) or ""
        if " or " in question and (expected := expect(question)).kind == "option":
            options = ", ".join(f'"{option}"' for option in expected.options)
            yield Finding(
                call.span, "this question offers a choice, but `check` gives yes or no", f"use `pick(..., [{options}])`"
            )
