import csv
import json
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ROOT
from PIL import Image

from vpl.runtime.models import device

RECORD = 'param note = "a"\nreturn {"width": image.width, "status": note}'


def rows(text):
    return [json.loads(line) for line in text.splitlines()]


@pytest.fixture
def collection(tmp_path):
    folder = tmp_path / "my photos"
    (folder / "sub").mkdir(parents=True)
    for width, name in enumerate(["a.JPG", "b é.png", "sub/c.webp"], 1):
        Image.new("RGB", (width, 1)).save(folder / name)
    for name in ("notes.txt", "._a.JPG"):
        (folder / name).write_text("not a picture")
    (tmp_path / "p.vpl").write_text(RECORD)
    return "my photos"


def test_lint_reports_files_and_folders(cli):
    Path("sub").mkdir()
    Path("sub/bad.VPL").write_text("return imag")
    Path("good.vpl").write_bytes("\ufeffreturn image.width\r\n".encode())
    assert cli("lint", "good.vpl")[:2] == (0, "")
    code, out, _ = cli("lint", ".", "--json")
    place = {"file": "sub/bad.VPL", "line": 1, "column": 8, "end_line": 1, "end_column": 12}
    said = {
        "code": "unknown-name",
        "severity": "error",
        "message": "`imag` is not defined",
        "hint": "did you mean `image`?",
    }
    assert (code, rows(out)) == (1, [place | said])
    assert "the answer must be a list[Region]" in cli("lint", "good.vpl", "--expect", "list[Region]")[1]
    assert cli("lint", "good.vpl", "--expect", "float")[0] == 0


def test_lint_loads_no_model_code():
    script = "import sys; from vpl.cli.main import main; main(['lint', sys.argv[1]]); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", script, ROOT / "examples"], capture_output=True, text=True, check=True
    ).stdout.split()
    assert "lark" in loaded
    assert not {"numpy", "PIL", "onnxruntime", "vpl.runtime"} & set(loaded)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("lint nothing.vpl", "no such file"),
        ("lint p.vpl --expect boolean", "did you mean `bool`"),
        ("lint utf16.vpl", "not UTF-8"),
        ("run nothing.vpl .", "No such file"),
        ("run p.vpl nothing.jpg", "no such file"),
        ("run p.vpl empty", "no pictures"),
        ("run p.vpl . --set note", "name=value"),
        ("run p.vpl . --set not=1", "did you mean `note`"),
        ("run p.vpl . --resume", "needs --output"),
        ("run p.vpl . -o rows.txt", ".jsonl or a .csv"),
        ("run p.vpl . -o nowhere/rows.csv", "no such folder"),
        ("run p.vpl . --device cuda", "CUDA was asked for"),
        ("ask Why? . --llm gpt", "unknown LLM"),
        ("ask Why? . --llm local:./nothing", "no such folder"),
        ("ask Why? . --save p.vpl", "already exists"),
        ("models remove", "name one or more"),
    ],
)
def test_a_usage_error_names_its_cause(cli, collection, monkeypatch, arguments, words):
    monkeypatch.setattr(device, "_has_driver", lambda: False)
    Path("empty").mkdir()
    Path("utf16.vpl").write_text("return 1", encoding="utf-16")
    code, out, err = cli(*arguments.split())
    assert (code, out) == (2, "")
    assert words in err


def test_a_folder_gives_rows_in_order_and_a_broken_picture_costs_one(cli, collection):
    Path(collection, "b broken.jpg").write_bytes(b"\xff\xd8\xff")
    code, out, _ = cli("run", "p.vpl", collection, "--json")
    assert code == 1
    assert [
        (Path(row["images"][0]).name, row["status"], row["answer"] and row["answer"]["width"]) for row in rows(out)
    ] == [
        ("a.JPG", "ok", 1),
        ("b broken.jpg", "error", None),
        ("b é.png", "ok", 2),
        ("c.webp", "ok", 3),
    ]


@pytest.mark.parametrize(
    ("program", "printed"),
    [
        ("return len(images) == 3", "yes"),
        ("return images[0]", '{"box": [0.0, 0.0, 1.0, 1.0], "label": "", "score": 1.0}'),
        ("return images[5]", "not found: there is no item 5 in a list of length 3 (line 1: images[5])"),
        ('return "\\x1b[2J\\n" * len(images[:1])', "\\x1b[2J\n"),
    ],
)
def test_one_answer_is_printed_alone(cli, collection, program, printed):
    Path("p.vpl").write_text(program)
    assert cli("run", "p.vpl", collection)[:2] == (0, printed + "\n")


def test_set_reads_each_type(cli, collection):
    Path("p.vpl").write_text(
        'param a = 1.5\nparam b = True\nparam c = ["x"]\nparam d = ""\nreturn f"{a} {b} {c} {d} {len(images)}"'
    )
    settings = [word for setting in ("a=-2", "b=false", "c=cat, dog", "d=1=1") for word in ("--set", setting)]
    assert cli("run", "p.vpl", collection, *settings)[1] == "-2 False ['cat', 'dog'] 1=1 3\n"


def test_csv_has_a_column_for_each_field_and_no_formulas(cli, collection):
    assert cli("run", "p.vpl", collection, "-o", "rows.csv", "--set", "note==SUM(A1)")[:2] == (0, "")
    header, first, *_ = csv.reader(Path("rows.csv").read_text(encoding="utf-8-sig").splitlines())
    assert header == ["image", "status", "width", "answer.status", "message", "run"]
    assert first[:5] == ["my photos/a.JPG", "ok", "1.0", "'=SUM(A1)", ""]


@pytest.mark.parametrize("name", ["rows.csv", "rows.jsonl"])
def test_a_run_cut_off_at_any_byte_resumes_to_the_same_file(cli, collection, name):
    command = "run", "p.vpl", collection, "-o", name, "--set", 'note=two\n"lines"'
    cli(*command)
    whole = Path(name).read_bytes()
    for length in (*range(0, len(whole), 7), len(whole) - 1, len(whole)):
        Path(name).write_bytes(whole[:length])
        assert cli(*command, "--resume")[0] == 0
        assert Path(name).read_bytes() == whole


@pytest.mark.parametrize("name", ["rows.csv", "rows.jsonl"])
def test_existing_output_is_never_lost_unasked(cli, collection, name):
    command = "run", "p.vpl", collection, "-o", name
    cli(*command, "--set", "note=other")
    for content in (Path(name).read_bytes(), b"my own notes", b"my,own\ntable\n"):
        Path(name).write_bytes(content)
        assert cli(*command)[0] == cli(*command, "--resume")[0] == 2
        assert Path(name).read_bytes() == content
    assert cli(*command, "--overwrite")[0] == 0
    assert b"own" not in Path(name).read_bytes()


def test_resume_refuses_rather_than_drop_or_reuse_the_wrong_rows(cli, collection, monkeypatch):
    def is_refused(*arguments):
        before = Path(arguments[-1]).read_bytes()
        return cli("run", *arguments, "--resume")[0] == 2 and Path(arguments[-1]).read_bytes() == before

    cli("run", "p.vpl", collection, "-o", "edited.csv")
    Path("edited.csv").write_bytes(Path("edited.csv").read_bytes().replace(b",,", b',5" wide,', 1))
    assert is_refused("p.vpl", collection, "-o", "edited.csv")

    Path("all.vpl").write_text("return len(images)")
    cli("run", "all.vpl", f"{collection}/sub", "-o", "all.jsonl")
    assert is_refused("all.vpl", collection, "-o", "all.jsonl")
    Path("all.jsonl").write_text(Path("all.jsonl").read_text().strip())
    assert is_refused("p.vpl", collection, "-o", "all.jsonl")

    cli("run", "p.vpl", collection, "-o", "rows.csv")
    monkeypatch.chdir(collection)
    assert is_refused("../p.vpl", ".", "-o", "../rows.csv")


def test_no_cache_writes_nothing(cli, collection, monkeypatch):
    monkeypatch.setenv("VPL_CACHE_DIR", "cache")
    assert cli("run", "p.vpl", collection, "--no-cache")[0] == 0
    assert not Path("cache").exists()


def test_pictures_may_follow_an_option_but_not_precede_the_program(cli, collection):
    code, out, _ = cli("run", "p.vpl", collection, "--json", collection)
    assert (code, len(rows(out))) == (0, 6)
    assert "comes first" in cli("run", collection, "p.vpl")[2]


def test_a_picture_whose_name_starts_with_a_dash_follows_two_dashes(cli, collection):
    Image.new("RGB", (4, 4)).save("-a.png")
    code, out, _ = cli("run", "p.vpl", collection, "--json", "--", "-a.png")
    assert (code, rows(out)[-1]["images"]) == (0, ["-a.png"])


def test_a_foreign_program_is_sent_to_the_importer(cli, collection):
    code, _, err = cli("run", ROOT / "examples" / "viper_program.txt", collection)
    assert (code, "`vpl import` converts" in err) == (1, True)


def test_joiners_are_shown_only_where_no_script_needs_them(cli, collection):
    Path("p.vpl").write_text('return "\u0645\u06cc\u200c\u062e a\u200db"', encoding="utf-8")
    assert cli("run", "p.vpl", collection)[1].splitlines()[0].endswith("\u0645\u06cc\u200c\u062e a\\u200db")
