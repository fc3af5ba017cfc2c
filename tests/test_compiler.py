import re
from pathlib import Path

import pytest
from conftest import ROOT
from scenes import answer

import vpl
from vpl import limits, specs
from vpl.compiler.check import check
from vpl.compiler.core import Apply, walk
from vpl.compiler.signatures import signatures
from vpl.diagnostics import Source
from vpl.runtime.operations import IMPLEMENTATIONS, helpers

MISTAKES = Path(__file__).with_name("mistakes.txt").read_text(encoding="utf-8").split("\n\n")
DOCUMENTED = [
    program
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
    for program in re.findall(r"```vpl\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
]
EXAMPLES = [
    path.read_text() for folder in ("examples", "benchmarks") for path in sorted((ROOT / folder).rglob("*.vpl"))
]


@pytest.mark.parametrize("text", MISTAKES + DOCUMENTED + EXAMPLES, ids=lambda text: text[:40])
def test_a_program_has_exactly_the_errors_that_its_comments_state(text):
    marks = [
        (number, mark)
        for number, line in enumerate(text.split("\n"), 1)
        if (mark := re.search(r"# error: (\S+) ?(.*)", line))
    ]
    source = Source(re.sub(r"  # error: .*", "", text))
    found = [one for one in vpl.lint(source.text) if one.severity == "error"]
    assert [(source.position(one.span.start)[0], one.code) for one in found] == [
        (number, mark[1]) for number, mark in marks
    ]
    for one, (_, mark) in zip(found, marks, strict=True):
        assert mark[2] in f"{one.message} {one.hint}"


@pytest.mark.parametrize("name", specs.operations())
def test_each_operation_has_an_implementation_and_examples_that_use_it(name):
    assert name in IMPLEMENTATIONS
    assert all(signature.text.startswith(name.rpartition(".")[2]) for signature in signatures(name))
    for example in specs.operations()[name].examples:
        applied = {node.operation for node in walk(vpl.compile(example).root) if isinstance(node, Apply)}
        assert name in applied or name in ("any", "all")


def test_each_implementation_has_a_spec():
    assert set(IMPLEMENTATIONS) - set(helpers.OPERATORS) == set(specs.operations())


def test_a_faulty_spec_is_refused_with_its_place(tmp_path):
    (tmp_path / "spec.yaml").write_text(
        "title: a\nabout: b\noperations: {x: {signatures: [], short: c, examples: [], rol: d}}"
    )
    with pytest.raises(vpl.SetupError, match="unknown field `rol`"):
        specs.load(tmp_path / "spec.yaml", specs.Group)


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ('return image.find("cat")', "list[Region]"),
        ("return 1 if True else 2.5", "float"),
        ("return [[], [1]]", "list[list[int]]"),
        ('return {"a": 1 / 2, "b": [image.label]}', '{"a": float, "b": list[str]}'),
        ("return 2 ** -1", "float"),
        ("return round(image.x)", "int"),
        ("return images and images[0].x > 1", "bool"),
        ("param = 1\nreturn param", "int"),
        ("for image in images:\n    return image.x\nreturn 0", "float"),
    ],
)
def test_answer_types_are_inferred(text, kind):
    assert str(vpl.compile(text).answer_type) == kind


def test_an_error_marks_its_span():
    with pytest.raises(vpl.CompileError) as raised:
        vpl.compile('x = 1\nreturn "猫" + image.fnd("cat")', name="a.vpl")
    assert str(raised.value).split("\n") == [
        "error[unknown-method]: a Region has no method `fnd`",
        " --> a.vpl:2:20",
        "  |",
        '2 | return "猫" + image.fnd("cat")',
        "  |                     ^^^",
        "  = hint: did you mean `find`?",
    ]


def test_an_unclosed_bracket_is_reported_where_it_opens():
    [found] = vpl.lint("xs = [1,\n      2,\nreturn xs")
    assert found.span == (5, 6)


def test_comments_are_kept_with_their_spans():
    program = vpl.compile('# first\nreturn ["#",  # second\n]')
    assert [program.source.text[slice(*comment.span)] for comment in program.tree.comments] == ["# first", "# second"]


def test_files_as_people_save_them_check():
    assert vpl.compile("\ufeff\r\nif True:\r\n\r\n\tcafé = 1 + \\\r\n 2 \r\n\treturn café\r\n  # note\r\nreturn 2")


@pytest.mark.parametrize(
    "text",
    [
        "#" * (limits.SOURCE_CHARACTERS + 1),
        "return " + "[" * 3000 + "]" * 3000,
        "return " + "-" * 3000 + "1",
        "return " + "1 + " * 3000 + "1",
        "return 1" + "0" * 400,
        "return 1" + "0" * 5000,
        "".join(" " * depth + "if True:\n" for depth in range(400)) + " " * 400 + "return 1",
        "a = 1\n" + "a = [a]\n" * 3000 + "return a",
        "a = 1\n" + 'a = {"x": a, "y": a, "z": a}\n' * 50 + "return a",
        "return [1 " + "for x in images " * 1000 + "]",
    ],
    ids=range(10),
)
def test_a_program_past_a_limit_is_refused(text):
    assert [found.code for found in check(Source(text))] == ["limit"]


def test_the_deepest_allowed_nesting_checks():
    blocks = "".join(" " * depth + "if True:\n" for depth in range(limits.BLOCK_DEPTH))
    calls = limits.EXPRESSION_DEPTH - 3
    found = vpl.lint(f"{blocks}{' ' * 30}return {'abs(' * calls}1{')' * calls}\nreturn 0")
    assert {one.severity for one in found} == {"warning"}


@pytest.mark.parametrize("branches", [5, 50])
def test_each_name_has_the_value_of_the_branch_taken_however_long_the_chain(branches):
    chain = "".join(f"elif n >= {branches - at}: {'ab'[at % 2]} = {at}\n" for at in range(1, branches))
    for n, expected in ((100, [0, -2]), (branches - 1, [-1, 1]), (branches - 2, [2, -2]), (0, [-1, -3])):
        assert answer(f"n = {n}\na = -1\nb = -2\nif n > 99: a = 0\n{chain}else: b = -3\nreturn [a, b]") == expected
    assert [found.code for found in vpl.lint(f"n = 1\nif n > 99: a = 0\n{chain}return a")] == ["maybe-unbound"]
