"""A model's text compared with "yes" or "no". `ask` may use other words, whereas `check` weighs just those two."""

import re
from collections.abc import Iterator

from vpl.compiler.rules.view import Finding, View, applied, text_of
from vpl.diagnostics import Edit
from vpl.expectation import expect

CODE = "text-as-bool"
BAD = 'return image.ask("Is it raining?") == "yes"'
GOOD = 'return image.check("Is it raining?")'


def check(view: View) -> Iterator[Finding]:
    for test in view.calls("==", "!=", "in", "not in"):
        for asked, other in (test.arguments, test.arguments[::-1]):
            word, inner = (text_of(other) or "").lower(), asked
            while tidied := applied(inner, "str.lower", "str.strip"):
                inner = tidied.arguments[0]
            if word not in ("yes", "no") or not (call := applied(inner, "Region.ask")):
                continue
            fix: tuple[Edit, ...] = ()
            written = view.text(call.span)
            # In a chain of comparisons an operand is bound, and is needed twice.
            is_plain = re.fullmatch(r"\S+ ?[=!]= ?\S+", view.text(test.span).replace(view.text(asked.span), "x"))
            is_closed = expect(text_of(call.arguments[1]) or "").kind == "yes or no" and text_of(other) == word
            if call is inner and written.count(".ask(") == 1 and is_plain and is_closed:
                is_negated = (word == "no") != (test.operation == "!=")
                fix = (Edit(test.span, "not " * is_negated + written.replace(".ask(", ".check(")),)
            yield Finding(
                test.span, f'this compares the words of `ask` with "{word}"', "use `check`, which gives a bool", fix
            )
