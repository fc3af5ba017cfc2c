import io
import os
import threading
import weakref

import numpy as np
import pytest
from conftest import PHOTOS
from PIL import Image, ImageOps
from scenes import Scene

import vpl
from vpl.runtime.pictures import decode
from vpl.runtime.values import Failure

CAT = Image.open(PHOTOS / "cat.jpg").resize((96, 64))


def saved(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def difference(a, b):
    assert (a.mode, a.size) == ("RGB", b.size)
    return np.abs(np.asarray(a, float) - np.asarray(b.convert("RGB"), float)).mean()


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF", "AVIF", "HEIF"])
@pytest.mark.parametrize(
    ("orientation", "stored"), [(1, CAT), (2, ImageOps.mirror(CAT)), (6, CAT.rotate(90, expand=True))]
)
def test_a_picture_comes_out_upright(kind, orientation, stored):
    exif = Image.Exif()
    exif[0x0112] = orientation
    assert (
        difference(
            decode(
                saved(stored, kind, exif=exif.tobytes(), quality=95)
                if kind != "TIFF"
                else saved(stored, kind, exif=exif)
            ),
            CAT,
        )
        < 5
    )


@pytest.mark.parametrize(
    ("mode", "kind"), [("CMYK", "JPEG"), ("CMYK", "TIFF"), ("P", "GIF"), ("RGBA", "PNG"), ("RGB", "BMP")]
)
def test_other_modes_look_like_the_original(mode, kind):
    assert difference(decode(saved(CAT.quantize() if mode == "P" else CAT.convert(mode), kind)), CAT) < 6


@pytest.mark.parametrize("kind", ["PNG", "TIFF"])
def test_sixteen_bit_grey_is_scaled_not_clipped(kind):
    grey = CAT.convert("L")
    assert difference(decode(saved(Image.fromarray(np.asarray(grey, np.uint16) * 257), kind)), grey) == 0


def test_transparent_pixels_are_white():
    assert decode(saved(Image.new("RGBA", (2, 2), (0, 200, 0, 0)), "PNG")).getpixel((0, 0)) == (255, 255, 255)


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (b"", "not a picture"),
        (b"%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 9 9\n", "not a picture"),
        (saved(CAT, "JPEG")[:900], "truncated"),
        (b"P5 13200 13200 255 ", "limit"),
        (b"P5 90000 90000 255 ", "limit"),
        (np.zeros((4, 4, 3)), "uint8"),
    ],
    ids=range(6),
)
def test_a_bad_picture_is_refused_with_the_cause(source, words):
    with pytest.raises(Failure, match=words):
        decode(source)


def test_paths_images_and_arrays_are_all_pictures():
    path = PHOTOS / "cat.jpg"
    for source in (path, str(path), Image.open(path), np.asarray(Image.open(path))):
        assert Scene().run("return [image.width, image.height]", [source]).answer == [451, 300]


def test_a_source_may_reuse_or_close_what_it_has_handed_over():
    def frames():
        for width in range(1, 6):
            with Image.open(io.BytesIO(saved(CAT.resize((width, 1)), "PNG"))) as image:
                yield image

    results = Scene().session().run(vpl.compile("return image.width"), frames())
    assert [result.answer for result in results] == [1, 2, 3, 4, 5]


def test_of_many_pictures_together_only_a_few_stay_decoded(tmp_path):
    for width in range(1, 31):
        Image.new("RGB", (width, 1)).save(tmp_path / f"{width:02}.png")
    seen = []

    def review(_, pictures, result):
        decoded = [weakref.ref(picture.pixels()) for picture in pictures]
        seen.extend(one().width for one in decoded if one())
        Image.new("RGB", (2, 2)).save(tmp_path / "01.png")
        pictures[0].pixels()

    [result] = Scene().session().run(vpl.compile("return len(images)"), tmp_path, review=review)
    assert (seen, "01.png changed during the run" in result.message) == (list(range(23, 31)), True)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="it needs named pipes")
def test_a_pipe_is_read_once(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_bytes, args=[saved(CAT, "PNG")]).start()
    assert Scene().run("return image.width", [pipe]).answer == 96
