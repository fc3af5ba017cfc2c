import runpy
import tomllib

from conftest import ROOT


def test_every_package_goes_into_the_wheel():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]
    found = {
        ".".join([name, *file.parent.relative_to(ROOT / folder).parts])
        for name, folder in settings["package-dir"].items()
        for file in (ROOT / folder).rglob("__init__.py")
    }
    assert found == set(settings["packages"])


def test_the_generated_pages_are_current():
    """`python docs/reference.py` writes them anew."""
    made = runpy.run_path(ROOT / "docs" / "reference.py")
    assert (ROOT / "docs" / "operations.md").read_text() == made["page"]()
    assert (ROOT / "docs" / "rules.md").read_text() == made["rules_page"]()
