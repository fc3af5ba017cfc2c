"""Accuracy of `the`, `exists` and `count` on names that the detector does not know.

    python benchmarks/open_names.py INDOOR_FOLDER

The folder has questions.jsonl, each with a `name` and a `box`, and boxes.jsonl, whose boxes have `in_coco`.
"""

import json
import sys
from pathlib import Path
from statistics import fmean

import vpl

THE = vpl.compile('param name = "a"\nreturn image.the(name)')
COUNT = vpl.compile('param name = "a"\nreturn image.count(name)')
ASKED = vpl.compile('param name = "a"\nreturn number(image.ask(f"How many {name} are there?"))')


def main(folder):
    questions, pictures = (
        [json.loads(line) for line in (folder / name).open()] for name in ("questions.jsonl", "boxes.jsonl")
    )
    names = sorted({box["label"] for row in pictures for box in row["boxes"] if not box["in_coco"]})
    with vpl.Session() as session:

        def run(program, row, name):
            return session.run_one(program, folder / row["images"][0], {"name": name}).answer

        found = [(run(THE, row, row["name"]), row["box"]) for row in questions]
        right = fmean(bool(one and one.iou(vpl.Region(one.picture, *box)) >= 0.5) for one, box in found)
        print(f"the: {right:.1%} of {len(found)}")
        counts = [
            (sum(box["label"] == name for box in row["boxes"]), run(COUNT, row, name), row, name)
            for row in pictures
            for name in names
        ]
        hits, rejections = (
            fmean(bool(given) == side for true, given, *_ in counts if bool(true) == side) for side in (True, False)
        )
        print(f"exists: {(hits + rejections) / 2:.1%} of {len(counts)} ({hits:.1%} there, {rejections:.1%} absent)")
        for least in (1, 2):
            own = [(true, given, run(ASKED, row, f"{name}s")) for true, given, row, name in counts if true >= least]
            exact = [fmean(entry[0] == entry[side] for entry in own) for side in (1, 2)]
            print(f"count from {least} up: {exact[0]:.1%} exact of {len(own)}; the answerer: {exact[1]:.1%}")
        print("with", session.models.name("locate"))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
