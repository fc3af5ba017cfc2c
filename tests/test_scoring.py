import json
from pathlib import Path

import pytest
from scenes import Scene, Scripted, picture

from vpl.cli import evaluate
from vpl.eval.datasets import Case, load_cases
from vpl.eval.scoring import interval, score
from vpl.generate.library import library_path


@pytest.mark.parametrize(
    ("answer", "labels", "expected"),
    [
        (True, ["Yes"], 1),
        ("Yes, there is a dog.", ["yes"], 1),
        ("The Two  dogs.", ["2 dogs"], 1),
        (3.0, ["three"], 1),
        ("no parking", ["no"], 0),
        (None, ["none"], 0),
        ("a", ["a"] * 4 + ["b"] * 6, 1),
        ("c", ["c"] * 2 + ["b"] * 8, 0.6),
    ],
)
def test_scores(answer, labels, expected):
    assert score(answer, Case(0, None, tuple(labels))) == pytest.approx(expected)


def test_a_box_is_right_from_half_overlap_and_the_interval_is_wilsons():
    case = Case(0, None, box=(0, 0, 10, 10))
    assert [score(answer, case) for answer in ({"box": [0, 0, 10, 5]}, {"box": [0, 0, 10, 4]}, "left")] == [1, 0, 0]
    assert interval([1] * 8 + [0] * 2) == pytest.approx((0.490, 0.943), abs=0.001)


def test_the_official_layouts(tmp_path):
    def read(name, content):
        (tmp_path / name).write_text(json.dumps(content))
        [case] = load_cases(tmp_path / name)
        return [path.relative_to(tmp_path).as_posix() for path in case.task.images], case.answers[0], case.type

    gqa = {"7": {"question": "Why?", "answer": "so", "imageId": "n1", "types": {"semantic": "rel"}}}
    assert read("testdev_balanced_questions.json", gqa) == (["images/n1.jpg"], "so", "rel")
    labels = {"annotations": [{"question_id": 5, "answer_type": "other", "answers": [{"answer": "so"}] * 10}]}
    (tmp_path / "v2_mscoco_val2014_annotations.json").write_text(json.dumps(labels))
    vqa = {"data_subtype": "val2014", "questions": [{"question_id": 5, "image_id": 42, "question": "Why?"}]}
    assert read("v2_OpenEnded_mscoco_val2014_questions.json", vqa) == (
        ["val2014/COCO_val2014_000000000042.jpg"],
        "so",
        "other",
    )
    nlvr = {"identifier": "dev-850-0-1", "sentence": "Both are wet.", "label": "False"}
    assert read("dev.json", nlvr) == (["dev/dev-850-0-img0.png", "dev/dev-850-0-img1.png"], "no", None)


@pytest.fixture
def llm(cli, monkeypatch):
    picture().save("a b.png")
    cases = [
        ("Count the cars.", "a b.png", "2"),
        ("Count the cats.", "a b.png", "LABEL"),
        ("Count the dogs.", "gone.png", "0"),
    ]
    rows = [
        {"id": n, "images": [image], "question": text, "answers": [label], "type": "GIVEN"}
        for n, (text, image, label) in enumerate(cases)
    ]
    Path("q.jsonl").write_text("\ufeff" + "\r\n\r\n".join(map(json.dumps, rows)))
    scripted = Scripted('return image.count("car")')
    monkeypatch.setattr(evaluate, "open_session", lambda _, library: Scene().session(llm=scripted, library=library))
    return scripted


def test_a_set_is_scored_with_a_library_of_its_own_and_no_label_in_sight(cli, llm):
    summary = json.loads(cli("eval", "q.jsonl", "--json")[1])
    assert (summary["accuracy"], summary["sources"]) == (pytest.approx(1 / 3), {"library": 2, "llm": 1})
    assert summary["failures"] == {"wrong answer": 1, "run failed": 1}
    assert summary["by_type"]["GIVEN"]["direct"] is not None
    assert not any(word in str(llm.prompts) for word in ("LABEL", "GIVEN"))
    assert not library_path().exists()


def test_a_killed_run_resumes_with_what_it_had_learned_and_its_programs_rerun(cli, llm):
    assert cli("eval", "q.jsonl", "--limit", 1, "-o", "rows.jsonl")[0] == 0
    Path("rows.jsonl").write_text(Path("rows.jsonl").read_text() + '{"id": 1, "ima')
    assert "already exists" in cli("eval", "q.jsonl", "-o", "rows.jsonl")[2]
    table = cli("eval", "q.jsonl", "-o", "rows.jsonl", "--resume")[1]
    assert [json.loads(line)["source"] for line in Path("rows.jsonl").read_text().splitlines()] == [
        "llm",
        "library",
        "library",
    ]
    again = cli("eval", "q.jsonl", "--programs", "rows.jsonl")[1]
    assert again.splitlines()[:3] == table.splitlines()[:3]
    assert "0.00 LLM calls" in again
    assert "is an input" in cli("eval", "q.jsonl", "-o", "q.jsonl", "--overwrite")[2]


@pytest.mark.parametrize(("line", "words"), [("{", "line 6, is not"), ('{"id": 9}', "missing required field `images`")])
def test_a_faulty_line_is_named(cli, llm, line, words):
    Path("q.jsonl").write_text(Path("q.jsonl").read_text() + "\n" + line)
    code, _, err = cli("eval", "q.jsonl")
    assert (code, words in err, llm.prompts) == (2, True, [])
