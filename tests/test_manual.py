"""Runs the commands and the Python in the manual, page by page, in a copy of the examples."""

import re
import shlex
import shutil
import subprocess

import pytest
from conftest import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text())


def commands(page):
    """Installing and the benchmarks aside."""
    lines = [line for block in blocks(page, "sh") for line in block.splitlines()]
    lines += [line[2:] for block in blocks(page, "console") for line in block.splitlines() if line.startswith("$ ")]
    return [part for line in lines for part in line.split(" && ") if part.startswith(("vpl ", "echo "))]


@pytest.mark.models
@pytest.mark.parametrize(
    "page", [page for page in PAGES if commands(page) or blocks(page, "python")], ids=lambda page: page.name
)
def test_a_page_works_as_written(cli, page):
    for folder in ("examples", "docs"):
        shutil.copytree(ROOT / folder, folder)
    for command in commands(page):
        if command.startswith("echo "):
            subprocess.run(command, shell=True, check=True)
        else:
            code, _, err = cli(*shlex.split(command, comments=True)[1:])
            assert code == 0, f"{command}\n{err}"
    for block in blocks(page, "python"):
        exec(block, {})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for target, anchor in re.findall(
        r"\]\((?!http)([^)#]*)#?([^)]*)\)", re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text())
    ):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", linked.read_text())
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings], anchor
