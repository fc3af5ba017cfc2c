"""The real models, on the bundled photos."""

import json
import os
import subprocess
import sys
import weakref
from dataclasses import replace

import pytest
from conftest import PHOTOS, ROOT
from PIL import Image, ImageDraw

import vpl
from vpl.chat import Message
from vpl.runtime.models import device
from vpl.runtime.models.decoder import Decoder
from vpl.runtime.models.device import CPU, CUDA, Graph

pytestmark = pytest.mark.models

SMALL_LLM = "local:HuggingFaceTB/SmolLM2-135M-Instruct"
EVERYTHING = vpl.compile(
    """return {
    "found": image.find("person") + image.find("cup") + image.find("cat"),
    "what": image.ask("What is this?"),
    "outdoors": image.check("Is this outdoors?"),
    "pick": image.pick("What is shown?", ["a cup of coffee", "a cat", "a space rocket", "a person"]),
    "scene": image.choose(["a drink", "an animal", "a launch pad", "a person"]),
}"""
)


@pytest.mark.parametrize(
    ("photo", "expression", "expected"),
    [
        ("coffee", '[image.count(name) for name in ["cups", "spoon", "dog"]]', [1, 1, 0]),
        ("coffee", 'image.the("spoon").right_of(image.the("mug"))', True),
        ("coffee", 'image.ask("What drink is this?")', "coffee"),
        ("cat", '[image.check("Is this a cat?"), image.check("Is this a dog?")]', [True, False]),
        ("cat", 'image.pick("What animal is this?", ["polar bear", "tabby cat", "golden retriever"])', "tabby cat"),
        ("cat", '"cat" in image.caption()', True),
        (
            "astronaut",
            '[image.exists("woman"), image.exists("man"), image.the("person").check("Is she smiling?")]',
            [True, False, True],
        ),
        (
            "photographer",
            '[image.exists("man"), image.looks("black and white"), image.looks("underwater")]',
            [True, True, False],
        ),
        ("astronaut", '[image.count("face"), image.count("flags"), image.count("waterfall")]', [1, 1, 0]),
        ("photographer", 'image.the("tripod").right_of(image.the("man"))', True),
        ("rocket", 'image.choose(["a forest", "a rocket", "a kitchen"])', "a rocket"),
        ("coffee", 'best(image.find("cup") + image.find("spoon"), "a metal spoon").label', "spoon"),
    ],
)
def test_answers(photo, expression, expected):
    result = vpl.Session(device="cpu").run_one(vpl.compile(f"return {expression}"), PHOTOS / f"{photo}.jpg")
    assert result.answer == expected, result.message


def test_a_label_that_the_detector_was_never_taught_goes_to_the_locator():
    result = vpl.Session(device="cpu").run_one(vpl.compile('return image.count("plate")'), PHOTOS / "coffee.jpg")
    assert result.answer == 1
    assert set(result.models) == {"locate", "answer"}
    assert "owl" in result.models["locate"]


def test_an_outline_follows_the_object():
    program = vpl.compile('return image.cover(image.the("person").segment(), "lime")')
    pixels = vpl.Session(device="cpu").run_one(program, PHOTOS / "photographer.jpg").answer.pixels
    coat, sky_within_the_box = pixels.getpixel((80, 280)), pixels.getpixel((30, 90))
    assert coat == (0, 255, 0) != sky_within_the_box


def test_text_is_read_in_order():
    sheet = Image.new("RGB", (900, 300), "white")
    for place, words in (((480, 44), "Platform 9"), ((20, 40), "Night train"), ((20, 170), "Leaves 23:40")):
        ImageDraw.Draw(sheet).text(place, words, "black", font_size=56)
    program = vpl.compile(
        "return [image.read(), image.crop(0, 150, 500, 260).read(), image.crop(600, 200, 900, 300).read()]"
    )
    lines = ["Night train Platform 9\nLeaves 23:40", "Leaves 23:40", ""]
    assert vpl.Session(device="cpu").run_one(program, sheet).answer == lines


def test_results_depend_on_neither_the_cache_nor_other_pictures(monkeypatch):
    def rows(pictures, **settings):
        with vpl.Session(device="cpu", **settings) as session:
            return [
                (result.answer and repr(result.answer), result.models) for result in session.run(EVERYTHING, pictures)
            ]

    first = rows(PHOTOS)
    assert rows(PHOTOS / "coffee.jpg", cache=False) == first[2:3]

    graphs, run = [], Graph.run
    monkeypatch.setattr(
        Graph, "run", lambda self, *more, **named: graphs.append(self._path.stem) or run(self, *more, **named)
    )
    assert rows(PHOTOS) == first
    assert graphs == []
    new = vpl.compile('return image.ask("What color is it?") * image.count("cat")')
    vpl.Session(device="cpu").run_one(new, PHOTOS / "cat.jpg")
    assert set(graphs) == {"question", "answer"}


def test_a_warm_run_is_offline_and_imports_neither_torch_nor_transformers():
    vpl.Session(device="cpu").run(EVERYTHING, [])
    script = "import sys; from vpl.cli.main import main; main(sys.argv[1:]); print(*sys.modules)"
    command = [
        sys.executable,
        "-c",
        script,
        "run",
        ROOT / "examples" / "helmets.vpl",
        PHOTOS / "photographer.jpg",
        "--json",
        "--device=cpu",
    ]
    done = subprocess.run(command, capture_output=True, text=True, check=True, env=os.environ | {"HF_HUB_OFFLINE": "1"})
    row, modules = done.stdout.splitlines()
    assert json.loads(row)["answer"] == {"people": 1, "without_helmet": 1}
    assert not {"torch", "transformers", "huggingface_hub", "openai", "anthropic"} & set(modules.split())


def test_the_gpu_graphs_and_batches_give_the_same_answers_on_the_cpu():
    """Each fp16 export is also compared with the fp32 original as it is made."""
    photos = [PHOTOS / "coffee.jpg", PHOTOS / "cat.jpg", PHOTOS / "coffee.jpg"]
    batched = vpl.Session(device=replace(CUDA, name="cpu"), cache=False).run(EVERYTHING, photos)
    for half, int8 in zip(batched, vpl.Session(device=CPU).run(EVERYTHING, photos), strict=True):
        assert half.answer | {"found": 0} == int8.answer | {"found": 0}
        for a, b in zip(half.answer["found"], int8.answer["found"], strict=True):
            assert a.iou(b) > 0.9


def test_cuda_that_cannot_start_is_an_error_when_asked_for_and_a_warning_otherwise(monkeypatch, caplog, capsys):
    if device._cuda_obstacle() is None:
        pytest.skip("this machine has a working GPU")
    monkeypatch.setattr(device, "_has_driver", lambda: True)
    with pytest.raises(vpl.SetupError, match="CUDA was asked for"):
        vpl.Session(device="cuda")
    assert vpl.Session().device == CPU
    assert "running on the CPU" in caplog.text
    assert not capsys.readouterr().out


def test_a_local_llm_replies_the_same_after_another_prompt():
    llm = vpl.Session(device="cpu", llm=SMALL_LLM, cache=False).llm
    france, italy = (
        [Message("user", f"What is the capital of {land}? Answer in one sentence.")] for land in ("France", "Italy")
    )
    first = llm.reply(france)
    assert "Paris" in first.text
    assert "Rome" in llm.reply(italy).text
    assert llm.reply(france) == first


def test_a_fixed_prefix_is_read_once_for_all_sessions_and_changes_no_reply(monkeypatch):
    def reply(land, **settings):
        fed.clear()
        messages = [Message("system", "You name capitals. " * 30, fixed=True), Message("user", f"{land}?<|im_end|>")]
        with vpl.Session(device="cpu", llm=SMALL_LLM, **settings) as session:
            return session.llm.reply_under(messages, 'start: "The capital is " /[A-Z][a-z]{2,9}/ "."').text

    fed, feed = [], Decoder.feed
    monkeypatch.setattr(Decoder, "feed", lambda self, tokens: fed.extend(tokens) or feed(self, tokens))
    assert reply("France") == "The capital is Paris."
    kept = reply("Italy")
    assert (len(fed) < 40, fed.count(2)) == (True, 1)
    assert reply("Italy", cache=False) == kept
    assert len(fed) > 120


def test_the_readmes_question_is_answered_with_the_default_models(cli):
    code, out, err = cli("ask", "Is the spoon to the right of the cup?", PHOTOS / "coffee.jpg", "--no-reuse")
    assert (code, out) == (0, "yes\n")
    assert 'image.the("spoon")' in err


def test_a_closed_session_lets_go_of_its_models():
    with vpl.Session(device="cpu", cache=False) as session:
        session.run_one(vpl.compile('return image.count("cat")'), PHOTOS / "cat.jpg")
        detector = weakref.ref(session.models.detector)
    assert detector() is None


@pytest.mark.parametrize("script", ["import vpl.session", "import vpl.runtime.export"])
def test_onnx_runtime_keeps_no_telemetry(tmp_path, script):
    clean = {name: value for name, value in os.environ.items() if not name.startswith(("ORT_", "XDG_"))}
    command = [sys.executable, "-c", f"{script}, onnxruntime"]
    subprocess.run(command, check=True, env=clean | {"HOME": str(tmp_path)})
    assert list(tmp_path.iterdir()) == []
