"""Depth and knowledge, on scripted models."""

import pytest
from scenes import Scene, answer, picture

import vpl
from vpl.chat import Reply
from vpl.runtime.cache import ResultCache
from vpl.runtime.models.device import Device
from vpl.runtime.models.knowledge import Knowledge


def test_depth_orders_regions_in_one_pass():
    scene = Scene()
    text = """cat = image.the("cat")
car = image.the("car")
return [cat.behind(car), cat.in_front_of(car), cat.behind(cat), image.count("car", in_front_of=cat) == 2]"""
    assert answer(text, scene) == [True, False, False, True]
    assert len(scene.calls("depth")) == 1
    assert 0 <= answer("return image.crop(199, 99, 200, 100).depth()") < 0.1
    assert "depth" in scene.session().explain(vpl.compile('return image.find("cat", behind=image)')).models


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("12", 12),
        ("About 1,250.5 kg", 1250.5),
        ("twenty-one cats", 21),
        ("One hundred and five", 105),
        ("10-15 years", 12.5),
        ("two to three", 2.5),
        ("between 4 and 6", 5),
        ("3 cats and 5 dogs", 3),
        ("-4 degrees", -4),
        ("minus four", -4),
        ("F-16", 16),
        ("2.5 million", 2.5e6),
        ("2 to 3 thousand", 2500),
        ("a dozen", 12),
        ("two dozen", 24),
        ("a hundred", 100),
        ("two and a half", 2.5),
        ("3/4", 0.75),
        ("$4.99", 4.99),
        ("none", 0),
    ],
)
def test_number(text, value):
    assert answer(f"return number({text!r})") == value


def test_a_text_with_no_number_is_not_found():
    assert Scene().run('return number("many")').status == "not_found"


@pytest.mark.parametrize(
    "reply",
    ["Siamese\nManx\nManx", "Here are some:\n\n1. **Siamese**\n2. Manx.", "- Siamese\n- Manx", "Siamese, and Manx."],
)
def test_a_list_is_read_however_it_is_set_out(reply):
    assert answer('return know_list("cats")', Scene(says=lambda *_: reply)) == ["Siamese", "Manx"]


def test_the_llm_is_asked_each_thing_once_and_remembered(tmp_path):
    class Llm:
        name, asked = "quiz", []

        def reply(self, messages):
            self.asked.append(messages[-1].content)
            return Reply("Paris.")

    for _ in range(2):
        scene = Scene()
        scene.knower = Knowledge(Llm(), ResultCache(tmp_path))
        results = scene.session().run(vpl.compile('return know("Capital?")'), [picture(n) for n in range(5)])
        assert [result.answer for result in results] == ["paris"] * 5
    assert Llm.asked == ["Capital?"]


@pytest.mark.parametrize(
    ("given", "spread"), [((1, 1), (1, 1)), ((1, 2), (2, 1)), ((3, 4), (6, 2)), ((16, 4), (16, 4))]
)
def test_a_collection_spreads_the_same_cores_over_more_calls(given, spread):
    assert Device("cpu", "int8", 1, *given).spread() == Device("cpu", "int8", 1, *spread)
