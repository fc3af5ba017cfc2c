import json
import random
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from conftest import ROOT
from programs import Programs
from scenes import Scene

import vpl
from vpl.compiler.rules import RULES

UNSAFE = [
    "return image.upper",
    "return image.weight",
    "return image.not_overlaps(image)",
    'return "no" in image.ask("What does the sign say?")',
    'return image.the("cat") or image.the("dog")',
    'return 1 if image.ask("What is written here?") else 2',
    'return image.find("car").check("Is any of them red?")',
]


def codes(text, question=""):
    return [found.code for found in vpl.lint(text, question=question)]


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.CODE)
def test_each_rule_flags_its_bad_example_and_not_its_good_one(rule):
    question = getattr(rule, "QUESTION", "")
    assert set(codes(rule.BAD, question)) == {rule.CODE}
    assert codes(rule.GOOD, question) == []
    assert vpl.compile(rule.BAD)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('return min(image.find("dog"), key=lambda d: d.x)', ["unguarded-pick"]),
        ('dogs = sorted(image.find("dog"), key=lambda d: d.x)\nreturn dogs[-1]', ["unguarded-pick"]),
        ('dogs = image.find("dog")\nif not dogs:\n    return image\nreturn dogs[0]', []),
        ('return image.find("dog")[0] if image.exists("dog") else image', []),
        ('return image.find("dog")[0] if image.exists("cat") else image', ["unguarded-pick"]),
        ('d = image.find("dog")\nreturn [c for c in image.find("cat") if d[0].exists("dog")]', ["unguarded-pick"]),
        ('d = image.find("dog")\nif d[0].x > 1:\n    return 1\nelif d:\n    return 2\nreturn 3', ["unguarded-pick"]),
        ('a = image.ask("Rain?")\nreturn "yes" in a.lower()', ["text-as-bool"]),
        ('return image.check("Is there a cat or a dog?")', []),
        ('cat = image.the("cat")\ncolor = cat.ask("Color?")\nreturn image.width', ["unused-result"]),
        ('c = image.find("car")\nreturn [c[i].x for i in range(len(c))]', []),
        (
            'c = image.find("car")\nr = [x for x in c if x.looks("red")]\nreturn r[0] if c else image',
            ["unguarded-pick"],
        ),
        ('return (\n    image.find("dog")[0]\n)  # vpl: ignore', []),
        ("return image.width\nreturn image.height", ["unreachable"]),
        ("param n = 2\nif n > 1:\n    return image.width\nreturn 0", []),
        ("if 2 > 1:\n    return image.width\nreturn 0", ["constant-condition"]),
        ('return [p.x for p in image.find("cat") for p in image.find("dog")]', ["shadowed-name"]),
        ('return [p.looks("red") for r in images for p in r.find("car")]', []),
        ('return image.find("dog")[0]  # vpl: ignore', []),
        ('return image.find("dog")[0]  # vpl: ignore[unreachable, unguarded-pick]', []),
        ('return image.find("dog")[0]  # vpl: ignore[unreachable]', ["unguarded-pick"]),
    ],
)
def test_warnings(text, expected):
    assert codes(text) == expected


def test_a_pick_is_followed_through_a_long_chain_of_filters():
    chain = "a = [b for b in a if b.x > 1]\n" * 1100
    assert codes(f'a = image.find("dog")\n{chain}return a[0]') == ["unguarded-pick"]


@pytest.mark.parametrize(
    ("question", "expression", "expected"),
    [
        ("How many sofas are there?", 'image.count("couch")', []),
        ("Is there a dog but no cat?", 'image.exists("dog") and image.exists("cat")', ["dropped-word"]),
        ("Are there at least three cups?", 'image.exists("cup")', ["dropped-word"]),
        ("Is the cup left of the jug?", 'image.the("jug").right_of(image.the("cup"))', []),
        ("Is the cup left of the jug?", 'image.the("cup").x > image.the("jug").x', ["reversed-direction"]),
        ("Count the cups under the lamp.", 'image.count("cup", above=image.the("lamp"))', ["reversed-direction"]),
        ("Find the leftmost cup.", 'max(image.find("cup"), key=lambda r: r.x, default=image)', ["reversed-direction"]),
        ("Is the cup left of the jug?", 'image.check("Is the cup left of the jug?")', []),
    ],
)
def test_a_program_is_held_to_its_question(question, expression, expected):
    assert codes(f"return {expression}", question) == expected


@pytest.mark.parametrize(
    ("text", "mended"),
    [
        ('image_patch.find("cat").simple_query("Age?")', 'return image.the("cat").ask("Age?")'),
        ('return image.find("cat")[0].area()', 'return image.the("cat").area'),
        ('return image.ask("Is it?") != "yes"  # why', 'return not image.check("Is it?")  # why'),
        (
            'if image.ask("Is it?")\n    return true\nreturn false',
            'if image.check("Is it?"):\n    return True\nreturn False',
        ),
        (
            "return image.cuont(\u201ccat\u201d) > 0 && image.exists('a'",
            "return image.count(\"cat\") > 0 and image.exists('a')",
        ),
        *((text, text) for text in UNSAFE),
        ('return image.count("cat" > 2', 'return image.count("cat" > 2'),
    ],
)
def test_fixes_converge(text, mended):
    assert vpl.fix(text) == vpl.fix(mended) == mended


def test_a_question_settles_which_extreme_is_meant():
    wrong, right = (f'return {pick}(image.find("cup"), key=lambda r: r.x)' for pick in ("max", "min"))
    assert vpl.fix(wrong, question="Which cup is furthest to the left?") == right
    assert vpl.fix(wrong, question="Which of the cups left of the jug is nearest to it?") == wrong


def test_formatting_keeps_comments_and_is_idempotent():
    text = "# Why?\r\nparam  n=2 # two\r\nif(image.x>n) :\r\n\treturn [ 'a',   # first\r\n\t  'b']\r\n\r\n\r\n\r\n\r\nreturn[ ]"
    formatted = vpl.format_program(text)
    assert (
        formatted
        == '# Why?\nparam n = 2  # two\nif image.x > n:\n    return [\n        "a",  # first\n        "b",\n    ]\n\n\nreturn []\n'
    )
    assert vpl.format_program(formatted) == formatted


def test_programs_formatted_together_fail_apart():
    texts = ["return  1", "return (", "return as", "param  a=2", "return 3\n"]
    first, unclosed, reserved, *rest = vpl.format_programs(texts)
    assert [first, *rest] == ["return 1\n", "param a = 2\n", "return 3\n"]
    assert ("never closed" in str(unclosed), "a word of Python's" in str(reserved)) == (True, True)


def test_formatting_and_fixing_keep_the_answers_of_random_programs():
    programs, tried = Programs(random.Random(3), visual=True), 0
    for text in (programs.program() for _ in range(60)):
        if not any(found.severity == "error" for found in vpl.lint(text)):
            formatted, tried = vpl.format_program(vpl.fix(text)), tried + 1
            assert vpl.format_program(formatted) == formatted
            assert Scene().run(formatted).to_json()["answer"] == Scene().run(text).to_json()["answer"]
    assert tried > 20


def test_the_examples_are_formatted_and_fmt_changes_only_what_parses(cli):
    assert cli("fmt", "--check", ROOT / "examples")[:2] == (0, "")
    Path("a.vpl").write_bytes(b"\xef\xbb\xbfreturn  image.x\r\n")
    Path("b.vpl").write_text("return (")
    assert cli("fmt", "--check", "a.vpl")[:2] == (1, "would change a.vpl\n")
    assert cli("fmt", ".")[0] == 1
    assert (Path("a.vpl").read_bytes(), Path("b.vpl").read_text()) == (b"\xef\xbb\xbfreturn image.x\r\n", "return (")


def test_rules_are_selected_and_warnings_fail_only_if_strict(cli):
    Path("a.vpl").write_text('return image.find("dog")[0].ask("Is it old?") == "yes"')
    assert [cli("lint", "a.vpl", *more)[0] for more in ([], ["--strict"])] == [0, 1]
    assert cli("lint", "a.vpl", "--ignore", "text-as-bool", "--format", "summary")[1].split() == [
        "1",
        "warning",
        "unguarded-pick",
    ]
    assert "did you mean `unreachable`" in cli("lint", "a.vpl", "--select", "unreachble")[2]
    assert cli("lint", "a.vpl", "--fix", "--select", "text-as-bool")[:2] == (0, "")
    assert Path("a.vpl").read_text() == 'return image.find("dog")[0].check("Is it old?")'


def test_a_table_of_programs_in_any_format_is_summed_up_by_rule(cli):
    viper = 'def execute_command(image):\n    patch = ImagePatch(image)\n    return patch.find(""a"")[0].fly()'
    Path("t.CSV").write_text(
        f'\ufeffq;code\r\nWhy?;"{viper}"\r\nIs there a dog?;return image.x > 1\r\nHow?;A=FLY(image=IMAGE)\r\n'
    )
    code, out, err = cli("lint", "t.CSV", "--json", "--question-column", "q")
    found = [(row["row"], row["line"], row["code"]) for row in map(json.loads, out.splitlines())]
    assert (code, found) == (1, [(2, 3, "unknown-method"), (3, 1, "dropped-word"), (4, 1, "unknown-function")])
    assert "2 errors and 1 warning in 3 programs" in err
    assert "--column chooses among q, code" in cli("lint", "t.CSV", "--column", "text")[2]


def test_github_annotations_cannot_be_broken_out_of(cli):
    Path("a,b.vpl").write_text('return {"a": 1}["x\\n::error::50%"]')
    out = cli("lint", "a,b.vpl", "--format", "github")[1]
    assert out.startswith("::error file=a%2Cb.vpl,line=1,col=17,")
    assert (out.count("\n"), "x%0A::error::50%25" in out) == (1, True)


def test_an_annotation_in_a_table_names_its_row_and_no_wrong_line(cli):
    Path("a.csv").write_text('program\n"a = image.x\nreturn a"\nreturn b\n')
    Path("a.jsonl").write_text('\n{"program": "return b"}\n')
    out = cli("lint", "a.csv", "a.jsonl", "--format", "github")[1]
    assert [line.split("::")[1] for line in out.splitlines()] == [
        "error file=a.csv,title=vpl unknown-name in row 3",
        "error file=a.jsonl,line=2,title=vpl unknown-name in row 2",
    ]


def test_the_pre_commit_hooks_commands_work_on_standard_input():
    for hook in yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text()):
        more = ["--fix"] if hook["id"] == "vpl-lint" else []
        command = [sys.executable, "-m", *hook["entry"].split(), *more, "-"]
        text = "image.x\n" if more else "return  image.x\n"
        assert (
            subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout == "return image.x\n"
        )
