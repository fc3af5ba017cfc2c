from pathlib import Path

import pytest
from conftest import ROOT
from PIL import Image
from scenes import Scene

from vpl import limits

CASES = {
    "source_characters": ("#" * 200_001 + "\nreturn 1", 300_000),
    "expression_depth": ("return " + "abs(" * 290 + "1" + ")" * 290, 300),
    "block_depth": ("".join(" " * n + "if True:\n" for n in range(55)) + " " * 55 + "return 1\nreturn 2", 60),
    "type_depth": ("return " + "[" * 25 + "1" + "]" * 25, 30),
    "value_size": ("return len('a' * 2_000_000)", 3_000_000),
    "edited_megapixels": ("return image.cover([image] * 20_001)", 3_000),
    "integer_bits": ("return 2 ** 13_000", 14_000),
}


@pytest.mark.parametrize("name", CASES)
def test_a_refusal_says_how_to_raise_the_limit_and_that_works(cli, name):
    text, value = CASES[name]
    Path("p.vpl").write_text(text)
    Image.new("RGB", (1, 1)).save("a.png")
    code, _, err = cli("run", "p.vpl", "a.png")
    assert (code, f"--raise {name}=N" in err) == (1, True)
    assert cli("run", "p.vpl", "a.png", "--raise", f"{name}={value}")[0] == 0


def test_limits_can_be_lowered_in_a_settings_file(cli):
    Path("s.yaml").write_text("limits: {megapixels: 1, steps: 5}")
    Image.new("1", (2000, 1000)).save("big.png")
    Image.new("1", (1, 1)).save("small.png")
    Path("p.vpl").write_text("return [n for n in range(9)]")
    err = cli("run", "p.vpl", "big.png", "small.png", "--settings", "s.yaml")[2]
    assert ("--raise megapixels=N" in err, "--raise steps=N" in err) == (True, True)
    assert "there is no limit 'step'" in cli("lint", "p.vpl", "--raise", "step=9")[2]


def test_only_different_requests_count_as_llm_calls():
    assert Scene().run('return [know("Why?") for n in range(200)]').status == "ok"
    assert "--raise llm_calls=N" in Scene().run('return [know(f"Why {n}?") for n in range(200)]').message


def test_the_manual_lists_every_limit():
    page = (ROOT / "docs" / "limits.md").read_text()
    assert [name for name, value in limits.DEFAULTS.items() if f"| `{name}` | {value:,} |" not in page] == []
