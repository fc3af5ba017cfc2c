import pytest
from scenes import STREET, Scene, answer

import vpl
from vpl.runtime.names import resolve

ROOM = [*STREET, ("lantern", (0, 0, 10, 10)), ("lantern", (50, 0, 70, 20)), ("coffee table", (0, 60, 40, 99))]


def reading(name):
    return [(", ".join(sorted(one.labels)) or f"open {one.noun}", *one.looks) for one in resolve(name, Scene.labels)]


@pytest.mark.parametrize(
    ("name", "meanings"),
    [
        ("My Dogs", [("dog",)]),
        ("hot dogs", [("hot dog",)]),
        ("dining table", [("dining table",)]),
        ("wooden dining table", [("dining table", "wooden")]),
        ("wine glasses", [("wine glass",)]),
        ("stuffed animals", [("teddy bear",)]),
        ("no parking sign", [("open no parking sign",)]),
        ("first aid kit", [("open first aid kit",)]),
        ("oranges", [("orange",)]),
        ("black and white cat", [("cat", "black and white")]),
        ("orange and white cat", [("cat", "orange and white")]),
        ("long-haired dog", [("dog", "long haired")]),
        ("cats and cars", [("cat",), ("car",)]),
        ("orange or apple", [("orange",), ("apple",)]),
        ("dog, lantern", [("dog",), ("open lantern",)]),
        ("man on a horse", [("person", "on a horse")]),
        ("person riding horse", [("person", "riding horse")]),
        ("woman who is smiling", [("person", "smiling")]),
        ("people standing", [("person", "standing")]),
        ("car door", [("open car door",)]),
        ("coffee tables", [("open coffee table",)]),
        ("the red Lanterns", [("open lantern", "red")]),
        ("bookshelves", [("open bookshelf",)]),
        ("boxes", [("open box",)]),
        ("glasses", [("open glasses",)]),
        ("washing machine", [("open washing machine",)]),
        ("tall building", [("open building", "tall")]),
        ("brick building", [("open building", "brick")]),
        ("slice of bread", [("open slice of bread",)]),
        ("the man's hat", [("open hat", "the man's")]),
        ("café", [("open café",)]),
    ],
)
def test_how_a_name_is_read(name, meanings):
    assert reading(name) == meanings


def test_only_names_beyond_the_detector_go_to_the_locator():
    scene = Scene(ROOM, says=lambda *_: "yes")
    assert scene.run('return image.count("red cars") + image.count("animal")').models.keys() == {"detect", "answer"}
    assert not scene.calls("locate")
    result = scene.run('return [image.count("lanterns"), image.count("lan" + "tern", right_of=image.the("person"))]')
    assert (result.answer, result.models["locate"]) == ([2, 1], "scripted locate")
    assert answer('return image.count("lantern or cat or animal")', scene) == 3
    assert scene.run('return image.the("ladder")').status == "not_found"


def test_a_weak_proposal_needs_the_answerers_word():
    for word, found in (("yes", True), ("no", False)):
        scene = Scene(ROOM, says=lambda *_, word=word: word)
        scene.locate = lambda picture, noun: [vpl.Region(picture, 0, 0, 9, 9, noun, 0.45)]
        assert answer('return image.exists("lantern")', scene) is found


def test_a_word_of_position_singles_out_one():
    text = 'return [r.left for n in ["leftmost person", "right person", "smallest people"] for r in image.find(n)]'
    assert answer(text) == [10, 120, 100]


@pytest.mark.parametrize("name", ["", "?!", "2 cats", "second car", "no dog", "Is there a cat?", "a" * 300])
def test_what_is_no_name_is_an_error_and_never_a_count(name):
    scene = Scene()
    with pytest.raises(vpl.SetupError, match="bad-name"):
        scene.run(f'return [image.count(n) for n in ["cat", "{name}"]]')
    assert not scene.batches
    assert scene.run(f'return image.count("{name}" + "")').status == "error"
