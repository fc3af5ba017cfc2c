"""Files as editors and spreadsheets save them, and text that must stay text."""

import csv
import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from scenes import Scene, Scripted, picture

import vpl
from vpl.cli import evaluate, run

STEERING = "\x1b[2J\x9b\u202e"


def is_harmless(*texts):
    return not set("\x1b\x9b\u202e") & set("".join(texts))


def write(name, text, encoding="utf-8"):
    Path(name).write_bytes(text.encode(encoding))


@pytest.mark.parametrize(
    ("name", "text", "row"),
    [
        ("t.csv", "\ufeffid,program\r\n1,return imag\r\n", 2),
        ("t.csv", 'id, Program \n1, "return [imag, 1]"', 2),
        ("t.csv", "\nid;CODE;;\n;;;\n  \n\n1;return imag;;\n", 6),
        ("my table.TSV", "id\tprogram\n1\treturn imag\n", 2),
        ("t.ndjson", '\n{"Program": "return imag"}\n', 2),
    ],
)
def test_a_table_is_read_however_it_was_saved(cli, name, text, row):
    write(name, text)
    [found] = map(json.loads, cli("lint", name, "--json")[1].splitlines())
    assert (found["row"], found["code"]) == (row, "unknown-name")


def test_a_column_is_found_however_its_accents_are_encoded(cli):
    write("t.csv", "Re\u0301ponse\nreturn image.width\n")
    assert cli("lint", "t.csv", "--column", "réponse")[0] == 0


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("t.csv", "id,program\n1,return max(1, 2)\n", "row 2, has more cells than the header"),
        ("t.csv", "Results\nid,program\n1,return 1\n", "The first row must name the columns"),
        ("t.csv", "program,program\nreturn imag,return 1\n", "more than one column `program`"),
        ("t.csv", 'program\n"return "a""\n', "line 2, is not valid CSV"),
        ("t.csv", "id,program\n", "has no rows"),
        ("t.json", '[\n{"program": "return 1"}\n]', "one whole object on each line"),
    ],
)
def test_a_table_that_could_be_misread_is_refused(cli, name, text, words):
    write(name, text)
    code, out, err = cli("lint", name)
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert words in err


@pytest.mark.parametrize("text", ["", "# nothing yet\n", "models:\n  # detect: ./birds\nlimits:\n"])
def test_empty_settings_are_the_defaults(tmp_path, text):
    write(tmp_path / "s.yaml", text)
    assert vpl.Settings.load(tmp_path / "s.yaml") == vpl.Settings()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("models:\n  detect: a/b\nmodels:\n  match: c/d\n", "line 3, is not valid YAML: `models` is given twice"),
        ("models:\n\tdetect: a/b\n", "Line 2 is indented with a tab"),
        ("models:\n\xa0\xa0detect: a/b\n", "Line 2 has a non-breaking space"),
        ("format: 1\npreset:\xa0large\n", "Line 2 has a non-breaking space"),
        ("```yaml\npreset: large\n```\n", "Line 1 is a Markdown fence"),
        ("preset: 2024-13-45\n", "month must be"),
        ("preset: \x00\n", "unacceptable character"),
    ],
)
def test_faulty_yaml_is_refused_in_one_line_with_its_cause(cli, text, words):
    write("s.yaml", text)
    code, _, err = cli("models", "--settings", "s.yaml")
    assert (code, err.count("\n")) == (2, 1)
    assert words in err


@pytest.mark.parametrize("encoding", ["utf-16", "latin-1"])
@pytest.mark.parametrize(
    "command",
    ["lint f.vpl", "lint f.csv", "import f.py", "eval f.jsonl", "library import f.jsonl", "models --settings f.yaml"],
)
def test_only_utf8_is_read(cli, command, encoding):
    write(command.split()[-1], "# café\n", encoding)
    code, _, err = cli(*command.split())
    assert (code, "is not UTF-8 text" in err) == (2, True)


def test_a_redirected_program_is_utf8_whatever_the_locale():
    program = 'return "café 猫"\n'.encode()
    command, environment = [sys.executable, "-m", "vpl", "fmt", "-"], os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert subprocess.run(command, input=program, env=environment, capture_output=True).stdout == program


@pytest.mark.parametrize(
    ("name", "change", "words"),
    [
        ("r.csv", lambda text: text.replace(",", ";").encode(), "line 1 is not the header `image,status,answer,"),
        ("r.csv", lambda text: text.replace("\n", "").encode(), "line 1 is not the header"),
        ("r.csv", lambda text: text.encode("cp1252"), "line 2 is not UTF-8 text"),
        ("r.csv", lambda text: text.encode() + b"Total,,1,,\r\n", "line 3 is not a row"),
        ("r.jsonl", lambda text: text.replace('"ok"', "null").encode(), "line 1 is not a row"),
        ("r.jsonl", lambda text: text.replace('"run": "r', '"run": "x').encode(), "line 1 is from another program"),
    ],
)
def test_resume_names_what_is_wrong_with_a_file_that_was_saved_again(cli, name, change, words):
    picture().save("café.png")
    write("p.vpl", "return image.width")
    cli("run", "p.vpl", ".", "-o", name)
    Path(name).write_bytes(changed := change(Path(name).read_bytes().decode()))
    code, _, err = cli("run", "p.vpl", ".", "-o", name, "--resume")
    assert (code, Path(name).read_bytes()) == (2, changed)
    assert words in err


def test_an_edit_makes_no_folder_of_a_name_that_is_meant_for_a_file(cli):
    picture().save("a.png")
    write("p.vpl", "return image.blur(image)")
    assert "needs a picture file or a folder" in cli("run", "p.vpl", "a.png", "-o", "out.PDF")[2]
    assert not Path("out.PDF").exists()


@pytest.fixture
def scores(cli, monkeypatch):
    """Scores one question, with these fields changed, by a program that answers "café"."""
    picture().save("a.png")
    write("programs.jsonl", json.dumps({"id": 1, "program": 'return "café"'}))
    monkeypatch.setattr(evaluate, "open_session", lambda _, library: Scene().session(llm=Scripted(), library=library))

    def score(*arguments, **fields):
        write("q.jsonl", json.dumps({"id": 1, "images": ["a.png"], "question": "What?", "answers": ["café"]} | fields))
        return cli("eval", "q.jsonl", "--programs", "programs.jsonl", "--json", *arguments)

    return score


def test_a_label_matches_however_its_accents_are_encoded(scores):
    assert json.loads(scores(answers=["cafe\u0301"])[1])["accuracy"] == 1


def test_what_would_lower_a_score_unnoticed_is_named(scores):
    assert "a `box` is [left, top, right, bottom]" in scores(box=[50, 50, 20, 20])[2]
    assert "warning: id 1: there is no file 'b.png'" in scores(images=["a.png", "b.png"])[2]
    assert "missing required field `program`" in scores("--programs", "q.jsonl")[2]


def test_an_evaluation_resumes_only_from_whole_rows(scores):
    for _ in range(2):
        assert scores("-o", "rows.jsonl", "--resume", question="What\x07is it?")[0] == 0
    write("rows.jsonl", json.dumps(json.loads(Path("rows.jsonl").read_text()) | {"score": "n/a"}) + "\n")
    assert "line 1, is not a row of `vpl eval`" in scores("-o", "rows.jsonl", "--resume")[2]


@pytest.mark.parametrize("flags", ["", "--json", "--format github", "--fix"])
def test_lint_passes_on_no_control_character(cli, flags):
    write(f"a{STEERING}\n::error::b.vpl", f'return {{"a": imag.width}}["{STEERING}"]  # {STEERING}')
    write("b\n::error::c.vpl", "é", "latin-1")
    _, out, err = cli("lint", ".", *flags.split())
    assert out
    assert is_harmless(out, err)
    assert "\n::error::" not in out + err


@pytest.mark.parametrize("command", ["import -", "fmt -", "lint --fix -"])
def test_a_program_is_spelled_out_on_a_terminal_and_exact_in_a_pipe(cli, monkeypatch, command):
    body = f"# {STEERING}\nreturn image.width\n"
    text = "def execute_command(image):\n " + body.replace("\n", "\n ") if "import" in command else body
    for is_terminal in (False, True):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
        monkeypatch.setattr(sys.stdout, "isatty", lambda answer=is_terminal: answer)
        code, out, _ = cli(*command.split())
        assert (code, is_harmless(out)) == (0, is_terminal)


def test_the_library_passes_on_no_control_character(cli):
    entry = {
        "question": f"Why{STEERING}?",
        "program": f"return image.width # {STEERING}",
        "together": 0,
        "type": "obj",
        "llm": STEERING,
        "specs": "",
    }
    write("l.jsonl", json.dumps(entry))
    assert cli("library", "import", "l.jsonl")[2] == "1 of 1 entries added\n"
    listed = cli("library", "--json")[1]
    assert json.loads(listed)["question"] == entry["question"]
    assert is_harmless(listed, cli("library")[1], cli("library", "show", json.loads(listed)["id"])[1])


def test_a_file_name_and_an_answer_stay_in_their_cells(cli, monkeypatch):
    name, answer = f'=a,"{STEERING}\n.png', f'@b",\r\n=c{STEERING}'
    for one in (name, "z.png"):
        picture().save(one)
    write("p.vpl", "return image.read()")
    monkeypatch.setattr(run, "open_session", lambda _: Scene(says=lambda *_: answer).session())
    _, out, err = cli("run", "p.vpl", ".")
    assert is_harmless(out, err)
    assert [line.count("\t") for line in out.splitlines()] == [1, 1]
    cli("run", "p.vpl", ".", "-o", "r.csv")
    _, first, _ = csv.reader(io.StringIO(Path("r.csv").read_bytes().decode(), newline=""))
    assert first[:3] == [f"'{name}", "ok", f"'{answer}"]


def test_a_question_cannot_add_code_to_a_saved_program(cli, monkeypatch):
    picture().save("a.png")
    question = 'What is {image.width} \\") + ("\r\nreturn 1\u2028return 2\x1b[2J?'
    scene = Scene(says=lambda _, text: f"asked: {text}")
    monkeypatch.setattr(run, "open_session", lambda _: scene.session(llm=Scripted("return image.ask(question)")))
    assert cli("ask", question, "a.png", "--save", "p.vpl", "--refine", "never")[0] == 0
    assert cli("run", "p.vpl", "a.png")[1] == 'asked: What is {image.width} \\") + (" return 1 return 2 [2J?\n'
