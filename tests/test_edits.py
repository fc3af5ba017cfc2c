import itertools
import json
from pathlib import Path

import numpy as np
import pytest
from PIL import ExifTags, Image
from scenes import Scene

import vpl
from vpl.runtime.painting import place_labels
from vpl.runtime.values import Picture, Region

NOISE = np.random.default_rng(0).integers(0, 256, (100, 200, 3), np.uint8)
CAR = np.s_[50:90, 40:90]
HIDE = 'return image.cover(image.crop(0, 0, 4, 4), "red")'


def edit(expression):
    result = Scene().run(f"return {expression}", [NOISE])
    assert result.status == "ok", result.message
    return np.asarray(result.answer.pixels)


def changed(pixels):
    return (pixels != NOISE).any(-1)


@pytest.mark.parametrize("call", ["blur(car)", "cover(car)", 'cover([car], "dark blue")', 'replace(car, "red")'])
def test_an_edit_changes_its_region_and_nothing_else(call):
    pixels = edit("image." + call.replace("car", 'image.the("car")'))
    assert changed(pixels)[CAR].mean() > 0.99
    assert changed(pixels).sum() == changed(pixels)[CAR].sum()
    assert pixels[CAR].std((0, 1)).max() < 15


@pytest.mark.parametrize("name", ["blur_background", "color_pop"])
def test_the_background_is_all_but_the_outline(name):
    different = changed(edit(f'image.{name}(image.the("car"))'))
    assert not different[60:80, 55:75].any()
    assert different[50:53, 40:43].all()
    assert different[:40].mean() > 0.99


def test_edits_chain_in_order_and_follow_an_outline():
    pixels = edit('image.cover(image.the("car"), "red").cover(image.the("car").segment(), "blue")')
    assert [pixels[70, 65].tolist(), pixels[51, 41].tolist()] == [[0, 0, 255], [255, 0, 0]]


@pytest.mark.parametrize("name", ["blur", "blur_background", "color_pop", "cover", "tag"])
def test_an_empty_list_changes_nothing(name):
    assert not changed(edit(f'image.{name}(image.find("dog"))')).any()


def test_tags_show_their_labels():
    own, given = (edit(f'image.tag(image.find("car"){more})') for more in ("", ', ["car", "bus\\né"]'))
    assert changed(own)[50, 40:90].all()
    assert (own[:, :120] == given[:, :120]).all()
    assert (own != given).any()


@pytest.mark.parametrize("box", [(80, 40, 90, 50), (0, 0, 200, 100), (195, 95, 200, 100)])
def test_labels_lie_apart_and_inside_the_picture(box):
    picture = Picture("", 200, 100)
    labels = [Region(picture, *place) for place in place_labels([Region(picture, *box)] * 5, [40] * 5, 15)]
    assert all(0 <= one.left < one.right <= 200 and 0 <= one.top < one.bottom <= 100 for one in labels)
    assert not any(one.iou(other) for one, other in itertools.combinations(labels, 2))
    assert (labels[0].left, labels[0].top) == (min(box[0], 160), max(box[1] - 15, 0))


def test_a_second_tag_on_a_region_leaves_the_first_to_be_read():
    one, two = (edit(f'image.tag([image.the("car")] * {len(labels)}, {labels})') for labels in (["a"], ["a", "wide"]))
    assert (one[35:48, 40:48] == two[35:48, 40:48]).all()
    assert (one != two).any()


def test_an_emoji_is_known_by_name():
    try:
        named = edit('image.cover(image.the("car"), "winking_face")')
    except vpl.SetupError:
        pytest.skip("this machine has no emoji font")
    assert (named == edit('image.cover(image.the("car"), "\\U0001f609")')).all()
    assert named[70, 65, 0] > named[70, 65, 2] + 80


@pytest.mark.parametrize(
    ("expression", "words"),
    [
        ('images[0].cover(images[0], "blurple")', "neither a color nor an emoji"),
        ('images[0].tag(images[0].find("car"), ["a"])', "2 regions to tag, but 1 labels"),
        ("images[0].blur(images[1])", "cannot be edited in another"),
    ],
)
def test_a_wrong_edit_says_why(expression, words):
    assert words in Scene().run(f"return {expression}", [NOISE, NOISE]).message


@pytest.fixture
def album(cli):
    Path("in/sub").mkdir(parents=True)
    turned = Image.Exif()
    turned[ExifTags.Base.Orientation], turned[ExifTags.Base.Artist] = 6, "someone"
    Image.new("RGB", (300, 20)).save("in/a.jpg", exif=turned, comment="private")
    Image.new("RGB", (8, 8)).save("in/sub/a.gif")
    Path("p.vpl").write_text(HIDE)


def test_a_folder_of_edits_mirrors_the_inputs_upright_and_without_metadata(cli, album):
    code, out, _ = cli("run", "p.vpl", "in", "-o", "out", "--json")
    assert code == 0
    assert [json.loads(line)["answer"]["file"] for line in out.splitlines()] == ["out/a.jpg", "out/sub/a.gif.png"]
    assert Image.open("out/a.jpg").size == (20, 300)
    assert not {b"someone", b"private"} & set(Path("out/a.jpg").read_bytes().split(b"\0"))
    assert Image.open("out/sub/a.gif.png").getpixel((1, 1)) == (255, 0, 0)
    assert "already exists" in cli("run", "p.vpl", "in", "-o", "out")[2]
    Path("out/a.jpg").unlink()
    assert cli("run", "p.vpl", "in", "-o", "out", "--resume")[1] == "in/a.jpg\tout/a.jpg\n"


def test_edits_saved_under_the_inputs_are_not_edited_again(cli, album):
    for _ in range(2):
        assert cli("run", "p.vpl", "in", "-o", "in/edited", "--overwrite")[1].count("\n") == 2


@pytest.mark.parametrize("output", ["in", "in/a.jpg", "link.jpg", "./in/sub/.."])
def test_an_input_is_never_replaced(cli, album, output):
    Path("link.jpg").symlink_to("in/a.jpg")
    before = Path("in/a.jpg").read_bytes()
    code, _, err = cli("run", "p.vpl", "in/a.jpg", "-o", output, "--overwrite")
    assert (code, Path("in/a.jpg").read_bytes()) == (2, before)
    assert "never replaces" in err


def test_an_original_in_the_output_folder_is_an_input_too(cli, album):
    Image.new("RGB", (9, 9)).save("in/sub/a.jpg")
    assert "never replaces" in cli("run", "p.vpl", "in", "-o", "in/sub", "--overwrite")[2]
    assert Image.open("in/sub/a.jpg").size == (9, 9)


def test_the_output_must_suit_the_pictures(cli, album):
    assert "name a folder" in cli("run", "p.vpl", "in", "-o", "one.png")[2]
    assert "picture file or a folder" in cli("run", "p.vpl", "in", "-o", "rows.csv")[2]
    assert "not kept without --output" in cli("run", "p.vpl", "in/a.jpg")[2]
    assert cli("run", "p.vpl", "in/a.jpg", "-o", "one.PNG")[:2] == (0, "one.PNG\n")
