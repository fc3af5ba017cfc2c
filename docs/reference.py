"""Writes operations.md from the specs."""

from pathlib import Path

from vpl import specs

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


if __name__ == "__main__":
    Path(__file__).with_name("operations.md").write_text(page())
