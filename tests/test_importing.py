import json
import random
import textwrap
import zlib
from pathlib import Path

import patches
import pytest
from scenes import Scene, answer, picture

import vpl

BODIES = Path(__file__).with_name("viper_programs.txt").read_text().strip().split("\n\n")[1:]
HEAD = 'root = ImagePatch(image)\ncars, people, cats = root.find("car"), root.find("person"), root.find("cat")\n'


def function(body):
    return "def execute_command(image) -> str:\n" + textwrap.indent(body, "    ") + "\n"


def says(box, question):
    return ["yes", "no", "no", "grey"][zlib.crc32(repr((tuple(map(float, box)), question)).encode()) % 4]


def scene_of(seed):
    draw = random.Random(seed)
    corners = [(draw.uniform(0, 150), draw.uniform(0, 55)) for _ in range(draw.randint(0, 9))]
    boxes = [(x, y, x + draw.uniform(5, 50), y + draw.uniform(5, 45)) for x, y in corners]
    return [(draw.choice(["car", "person", "cat"]), tuple(round(edge * 64) / 64 for edge in box)) for box in boxes]


def plain(value):
    if isinstance(value, list | tuple):
        return list(map(plain, value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return getattr(value, "box", None) or (float(value) if isinstance(value, int) or str(value).isdigit() else value)


@pytest.mark.parametrize("body", BODIES, ids=range(len(BODIES)))
def test_an_imported_program_answers_as_the_python_does(body):
    text = function(HEAD + body)
    program, answers = vpl.compile(vpl.import_program(text)), set()
    for objects in map(scene_of, range(40)):
        scope = patches.api(objects, says)
        exec(text, scope)
        try:
            expected = scope["execute_command"](None)
        except IndexError:
            expected = None
        scene = Scene(objects, says=lambda region, question: says(region.box, question))
        result = scene.session().run_one(program, picture())
        if result.status == "not_found":
            assert expected is None or result.message.startswith(expected), program.source.text
        else:
            assert plain(result.answer) == plain(expected), program.source.text
        answers.add(str(plain(expected)))
    assert len(answers) > 1


def test_a_raw_reply_becomes_readable_vpl_with_its_comments():
    body = """image_patch = ImagePatch(image)
# Those above the car
above = []
for p in image_patch.find("person"):
    if p.vertical_center > image_patch.find("car")[0].vertical_center:
        above.append(p)
return bool_to_yesno(len(above) > 1)"""
    expected = """# Those above the car
above = [p for p in image.find("person") if p.y < image.find("car")[0].y]
return len(above) > 1
"""
    for wrapping in ("{}", "Sure, here's one:\n```python\n{}```\nIt counts.", "Here it is:\n\n{}\nThat's all."):
        assert vpl.import_program(wrapping.format(function(body))) == expected


@pytest.mark.parametrize(
    ("body", "line", "words"),
    [
        ("n = 0\nwhile n < 3:\n    n += 1\nreturn n", 3, "no `while`"),
        ("n = 1\nfor p in ImagePatch(image).find('a'):\n    n = n * p.left\nreturn n", 3, "no closed form"),
        (
            "n = 0\nfor p in ImagePatch(image).find('a'):\n    n += 1\n    if n > 2:\n        return n\nreturn 0",
            3,
            "earlier turns",
        ),
        ("a = []\nb = a\nb.append(1)\nreturn a", 4, "two names"),
        ("a = b = []\na.append(1)\nreturn b", 3, "two names"),
        ("a = [2, 1]\nfor g in [a]:\n    g.sort()\nreturn a", 4, "two names"),
        ("a = [1]\nb = a\nb += a\nreturn a", 4, "two names"),
        ("i = 0\nfor i in [1, 2]:\n    if i > image.width:\n        break\nreturn i", 3, "used after this loop"),
        ("x = 1\nreturn " + "set(" * 9 + "[x]" + ")" * 9, 3, "too long"),
        ("x = 1\nreturn " + "np.mean(" * 60 + "[x]" + ")" * 60, 3, "too long"),
        ("x = 1\nreturn " + "max(" * 60 + "x" + ", default=None)" * 60, 3, "too long"),
        ("def f(a):\n    if a:\n" + "        if a: a = 1\n" * 60 + "    return a\nreturn f(1)", 2, "no `def`"),
        ("x = 1\nreturn {'a': 1}.get()", 3, "no method"),
        ("a = [1]\na[0] = 2\nreturn a", 3, "in place"),
        ("x = 1\nreturn ImagePatch(image).cropped_image", 3, "no attribute"),
        ("if ImagePatch(image).simple_query('Rain?'):\n    return 1\nreturn 2", 2, "is a str"),
        ("x = 1\nreturn __import__('os').remove('p.py')", 3, "no function `__import__`"),
        ("x = 1\nreturn (", 3, "not valid Python"),
    ],
)
def test_what_cannot_be_converted_is_refused_at_its_line(cli, body, line, words):
    Path("p.py").write_text(function(body))
    code, out, err = cli("import", "p.py")
    assert (code, out, Path("p.py").exists()) == (1, "", True)
    assert f"p.py:{line}:" in err
    assert words in err


@pytest.mark.parametrize(("opening", "closing"), [("(a or ", ")"), ("[b for b in ", "]")])
def test_nesting_does_not_multiply_the_work(opening, closing):
    assert vpl.lint(function(f"a = [image.width]\nreturn {opening * 40}a{closing * 40}")) == []


def test_a_helper_is_not_taken_for_a_main_function_that_does_not_parse():
    [found] = vpl.lint("def twice(a):\n    return 2\n" + function("return ("))
    assert "not valid Python" in found.message


@pytest.mark.parametrize(
    ("body", "limit"),
    [
        ("return " + "(" * 3000 + "1" + ")" * 3000, "expression_depth"),
        ("return " + "1 + " * 2000 + "1", "expression_depth"),
        ("".join(" " * depth + "if image.x > 1:\n" for depth in range(200)) + " " * 200 + "return 1", "block_depth"),
        ("return 1 #" + "-" * 200_000, "source_characters"),
        ("return " + "9" * 5000, "integer_bits"),
    ],
    ids=range(5),
)
def test_a_foreign_program_past_a_limit_is_told_which(body, limit):
    [found] = vpl.lint(function(body))
    assert (found.code, f"--raise {limit}=N" in found.message) == ("limit", True)


VISPROG = """Here is the program:
BOX0=LOC(image=IMAGE,object='car')
IMAGE0=CROP_RIGHTOF(image=IMAGE,box=BOX0)
BOX1=LOC(image=IMAGE0,object='person')
ANSWER0=COUNT(box=BOX1)
ANSWER1=VQA(image=IMAGE,question='Is it dry?')
ANSWER2=VQA(image=IMAGE,question='How many?')
ANSWER3=EVAL(expr="'yes' if {ANSWER0} == 2 and ({ANSWER1} xor ({ANSWER2} + 1 > 5)) else 'no'")
FINAL_RESULT=RESULT(var=ANSWER3)
"""


def test_visprog_programs_run():
    scene = Scene(says=lambda _, question: "3" if "many" in question else "yes")
    assert answer(vpl.import_program(VISPROG), scene) == "yes"
    edit = "OBJ0=SEG(image=IMAGE)\nOBJ1=SELECT(image=IMAGE,object=OBJ0,query='cat',category=None)\nIMAGE0=BGBLUR(image=IMAGE,object=OBJ1)\nFINAL_RESULT=RESULT(var=IMAGE0)"
    assert answer(vpl.import_program(edit)).pixels.size == (200, 100)
    pair = "A=VQA(image=LEFT,question='Why?')\nB=VQA(image=RIGHT,question='Why?')\nC=EVAL(expr='{A} == {B}')"
    assert vpl.compile(vpl.import_program(pair)).together
    assert answer(vpl.import_program(VISPROG.replace("ANSWER3", "AND")), scene) == "yes"


@pytest.mark.parametrize(
    ("old", "new", "line", "code"),
    [
        ("CROP_RIGHTOF", "CROP_NEXTTO", 3, "unknown-function"),
        ("box=BOX1", "box=BOX7", 5, "unknown-name"),
        ("box=BOX1", "box=IMAGE0", 5, "type-mismatch"),
        (",question='How many?'", "", 7, "arguments"),
        ("{ANSWER0}", "ANSWER0", 8, "unknown-name"),
    ],
)
def test_lint_reports_visprog_faults_on_their_own_lines(cli, old, new, line, code):
    Path("p.txt").write_text(VISPROG.replace(old, new))
    status, out, _ = cli("lint", "p.txt", "--json")
    assert (status, [(row["line"], row["code"]) for row in map(json.loads, out.splitlines())]) == (1, [(line, code)])
