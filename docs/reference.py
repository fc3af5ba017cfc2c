"""Writes operations.md from the specs, and rules.md from the lint rules."""

from pathlib import Path

from vpl import specs
from vpl.compiler.rules import RULES

_OWNERS = {"Region": "r.", "Image": "image.", "str": "text.", "list": "items.", "": ""}


def page():
    lines = [
        "# Operations",
        "",
        "Generated from `specs/` by `python docs/reference.py`. `r` is a Region, such as `image`.",
    ]
    for group in specs.groups().values():
        lines += [
            "",
            f"## {group.title}",
            "",
            group.about,
            "",
            "| Operation | Gives | Example | Elsewhere |",
            "|---|---|---|---|",
        ]
        for name, spec in group.operations.items():
            owner = _OWNERS[name.rpartition(".")[0]]
            cells = (
                "<br>".join(f"`{owner}{signature}`" for signature in spec.signatures),
                spec.long or spec.short[0].upper() + spec.short[1:] + ".",
                "<br>".join(f"`{example.removeprefix('return ')}`" for example in spec.examples),
                ", ".join(spec.known_as),
            )
            lines.append("| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |")
    return "\n".join(lines) + "\n"


def rules_page():
    lines = [
        "# Lint rules",
        "",
        "Generated from `vpl/compiler/rules/` by `python docs/reference.py`. See [Tools](tools.md#vpl-lint).",
    ]
    for rule in RULES:
        lines += ["", f"## {rule.CODE}", "", rule.__doc__]
        lines += ["", f"For the question: {rule.QUESTION}"] if hasattr(rule, "QUESTION") else []
        lines += ["", "Flagged:", "", "```vpl", rule.BAD, "```", "", "Better:", "", "```vpl", rule.GOOD, "```"]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    Path(__file__).with_name("operations.md").write_text(page())
    Path(__file__).with_name("rules.md").write_text(rules_page())
