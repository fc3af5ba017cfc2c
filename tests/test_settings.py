"""Other models and users' own operations."""

import json
from pathlib import Path
from types import SimpleNamespace

import huggingface_hub
import pytest
from conftest import PHOTOS, ROOT
from scenes import Scene, picture

import vpl

QUALITY = ROOT / "examples" / "own" / "quality.yaml"


def test_a_settings_file_names_models_from_its_own_folder_and_flags_win(cli):
    Path("conf/birds").mkdir(parents=True)
    Path("conf/birds/config.json").write_text(json.dumps({"id2label": {"0": "Blue_Tit", "1": "wren"}}))
    Path("conf/vpl.yaml").write_text("\ufeffpreset: large\r\nmodels:\r\n  detect: {name: birds, threshold: 0.4}\r\n")
    Path("p.vpl").write_text('return image.count("blue tits") + image.count("cat")')
    out = cli("explain", "p.vpl", "--settings", "conf/vpl.yaml", "--model", "answer=someone/blip")[1]
    assert f"detect  {Path('conf/birds').resolve()}\n  locate  google/owlv2-large" in out
    assert "answer  someone/blip" in out
    assert cli("models", "--names", "--settings", "conf/vpl.yaml")[1] == "blue tit\nobject\nthing\nwren\n"
    assert vpl.Settings.load("conf/vpl.yaml").lineup()["detect"].threshold == 0.4


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("models: {detector: a/b}", "did you mean `detect`"),
        ("models: {detect: ./gone}", "no such folder"),
        ("models: {detect: {treshold: 1}}", "unknown field `treshold`"),
        ("preset: huge", "no preset 'huge'"),
        ("format: 2", "format"),
        ("models: [", "not valid"),
    ],
)
def test_wrong_settings_name_the_cause(cli, text, words):
    Path("s.yaml").write_text(text)
    code, _, err = cli("models", "--settings", "s.yaml")
    assert code == 2
    assert words in err


@pytest.fixture
def hub(monkeypatch):
    """A hub that answers every question with the HTTP status in `status`, or with None cannot be reached."""

    def ask(url, **_):
        ask.count += 1
        error = OSError()
        error.response = ask.status and SimpleNamespace(status_code=ask.status)
        raise error

    ask.count, ask.status = 0, 403
    monkeypatch.setattr(huggingface_hub, "get_hf_file_metadata", ask)
    return ask


def test_a_refused_locator_is_replaced_once_and_an_unreachable_one_is_not(cli, hub, caplog):
    hub.status = None
    assert "owlv2" in vpl.Session().store.settle("locate").name
    hub.status = 403
    assert [vpl.Session().store.settle("locate").name for _ in range(2)] == ["google/owlvit-base-patch32"] * 2
    assert (hub.count, caplog.text.count("takes the role")) == (2, 1)
    assert "in place of google/owlv2" in cli("models")[1]


def test_depth_without_weights_is_refused_before_the_run(cli, hub):
    Path("p.vpl").write_text("return image.depth()")
    code, out, err = cli("run", "p.vpl", PHOTOS, "-o", "rows.csv")
    assert (code, out, Path("rows.csv").exists()) == (2, "", False)
    assert "--model depth=FOLDER" in err
    assert not vpl.Session().models.offers("depth")


def test_the_worked_example_is_checked_explained_and_run(cli):
    Path("p.vpl").write_text("return image.sharpness() > 5")
    assert cli("lint", "p.vpl")[0] == 1
    assert cli("lint", "p.vpl", "--operations", QUALITY)[0] == 0
    assert "own     call image.sharpness(): 1" in cli("explain", "p.vpl", "--operations", QUALITY)[1]
    picture().save("flat.png")
    out = cli("run", "p.vpl", PHOTOS / "astronaut.jpg", "flat.png", "--operations", QUALITY)[1]
    assert [line.split("\t")[1] for line in out.splitlines()] == ["yes", "no"]


def add(folder, signature, body, name="f", **more):
    (folder / "code.py").write_text(f"import vpl\ndef f(*given):\n    return {body}")
    spec = {"signatures": [signature], "short": "a test", "examples": [], "function": "code.py:f"} | more
    (folder / "own.yaml").write_text(json.dumps({"operations": {name: spec}}))
    vpl.add_operations(folder / "own.yaml")


def test_calls_are_batched_shared_and_fail_alone(tmp_path):
    add(tmp_path, "f(r: Region, n: int) -> int", "[len(given[0]) + 0 // n for n in given[1]]", batch=8)
    assert Scene().run('return [f(n=1, r=p) for p in image.find("person") * 2]').answer == [3] * 6
    result = Scene().run("return [f(image, n) for n in [1, 0, 2]]")
    assert "`f` raised ZeroDivisionError" in result.message


@pytest.mark.parametrize(
    ("kind", "body", "words"),
    [
        ("bool", "'no'", "gave a str where its signature has a bool"),
        ("list[int]", "[1, None]", "gave a NoneType"),
        ("Region", "vpl.Region(given[0].picture, 0, 0, 999, 9)", "not within its picture"),
    ],
)
def test_a_result_is_held_to_the_signature(tmp_path, kind, body, words):
    add(tmp_path, f"f(r: Region) -> {kind}", body)
    assert words in Scene().run("return f(image)").message


@pytest.mark.parametrize(
    ("signature", "more", "words"),
    [
        ("f(r: Patch) -> int", {}, "unknown type Patch"),
        ("f(r: Region", {}, "not a signature"),
        ("g() -> int", {}, "must start with `f`"),
        ("f() -> int", {"examples": ["return f(1)"]}, "one argument too many"),
        ("f() -> int", {"function": "code.py"}, "FILE.py:NAME"),
        ("len() -> int", {"name": "len"}, "already an operation"),
    ],
)
def test_a_wrong_spec_is_refused_and_adds_nothing(tmp_path, signature, more, words):
    with pytest.raises(vpl.SetupError, match=words):
        add(tmp_path, signature, "1", **more)
    assert vpl.lint("return f()")[0].code == "unknown-function"
