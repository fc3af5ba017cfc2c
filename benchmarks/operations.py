"""The time of each kind of operation on a warm session with no cache, beside one detector pass on the same picture.

    python benchmarks/operations.py PHOTO [--model ROLE=FOLDER...]

An operation whose model cannot be had is skipped. The second column is the photo enlarged to 12 megapixels.
"""

import argparse
import time

from PIL import Image

import vpl

BOX = "image.crop(image.width / 4, image.height / 4, image.width / 2, image.height / 2)"
EXPRESSIONS = {
    "count, known name": 'image.count("person")',
    "count, open name": 'image.count("lantern")',
    "count, five open names": '[image.count(n) for n in ["lantern", "door", "hat", "tree", "rope"]]',
    "depth": "image.depth()",
    "read": "image.read()",
    "know": 'know(f"What is {image.width} plus one?")',
    "number": 'number("twenty to thirty")',
    "segment": f"{BOX}.segment()",
    **{name: f"image.{name}({BOX})" for name in ("blur", "cover", "tag", "color_pop", "blur_background")},
    "replace": f'image.replace({BOX}, "a teapot")',
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photo")
    parser.add_argument("--model", action="append", default=[])
    options = parser.parse_args()
    photo = Image.open(options.photo).convert("RGB")
    session = vpl.Session(cache=False, settings=vpl.Settings(models=dict(one.split("=") for one in options.model)))
    unit, is_warm = None, set()
    for name, expression in EXPRESSIONS.items():
        program, times = vpl.compile(f"return {expression}"), []
        roles = set(session.explain(program).models)
        if not all(map(session.models.offers, roles)):
            print(f"{name:24} skipped")
            continue
        if not roles <= is_warm:
            session.run_one(program, photo.reduce(2))
            is_warm |= roles
        for picture in (photo, photo.resize((4000, 3000))):
            started = time.perf_counter()
            assert session.run_one(program, picture).status == "ok"
            times.append(time.perf_counter() - started)
        unit = unit or times[0]
        print(f"{name:24} {times[0]:6.3f} s {times[1]:6.3f} s {times[0] / unit:6.2f} detector passes", flush=True)


if __name__ == "__main__":
    main()
