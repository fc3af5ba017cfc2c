"""Accuracy of vpl's tuned models, beside the fp32 originals in transformers at their own default resolution.

    python benchmarks/accuracy.py DATA_FOLDER [--only tuned|original]

The folder holds coco/compose.jsonl, coco/boxes.jsonl and gqa/questions.jsonl; docs/performance.md describes them.
Both sides run the same programs on the same runtime, so only the models differ.
"""

import argparse
import json
import re
from collections import Counter
from functools import cached_property
from pathlib import Path

import plain
import torch
import transformers

import vpl
from vpl import specs
from vpl.runtime.export.detr import load
from vpl.runtime.models import detr, hub

# The right program for each template of compose.jsonl. These measure the runtime, and never reach an LLM.
PROGRAMS = {
    r"How many (.+) are to the (left|right) of the (.+)\?": 'image.count("{0}", {1}_of=image.the("{2}"))',
    r"How many (.+) are (?:in the image|there)\?": 'image.count("{0}")',
    r"Count the (.+)\.": 'image.count("{0}")',
    r"The first image has more (.+) than the second image\.": 'images[0].count("{0}") > images[1].count("{0}")',
    r"Is there (.+) but no (.+)\?": 'image.exists("{0}") and not image.exists("{1}")',
    r"Are there more (.+) than (.+)\?": 'image.count("{0}") > image.count("{1}")',
    r"Is the (.+) to the left or to the right of the (.+)\?": (
        '"left" if image.the("{0}").left_of(image.the("{1}")) else "right"'
    ),
    r"Are there at least (\d+) (.+)\?": 'image.count("{1}") >= {0}',
    r"Is the (.+) higher in the image than the (.+)\?": 'image.the("{0}").above(image.the("{1}"))',
    r"Find the leftmost (.+)\.": 'min(image.find("{0}"), key=lambda r: r.x)',
    r"Find the rightmost (.+)\.": 'max(image.find("{0}"), key=lambda r: r.x)',
}


class Originals:
    """The detector and the answerer in eager fp32, with transformers' own processors."""

    def __init__(self):
        torch.set_grad_enabled(False)
        self.detector = self.answerer = self
        self._spec = specs.lineups().default["detect"]
        checkpoint = hub.download(self._spec)
        self._detr, self._resize = load(checkpoint), transformers.DetrImageProcessorPil.from_pretrained(checkpoint)
        self._labels = detr.labels_of(self._spec, self._detr.config.to_dict())
        self.labels = frozenset(self._labels.values())
        self._outputs, self._encodings = {}, {}

    def name(self, role):
        return specs.lineups().default[role].name

    def detect(self, picture):
        if picture.digest not in self._outputs:
            self._outputs[picture.digest] = self._detr(**self._resize(images=picture.pixels(), return_tensors="pt"))
        return plain.objects(self._outputs[picture.digest], picture, self._labels)

    @cached_property
    def _blip(self):
        return plain.Plain(None).blip

    def answer(self, region, question):
        (processor, model), picture = self._blip, region.picture
        inputs = processor(images=picture.pixels(), text=question, return_tensors="pt")
        # The encoder gives the same for every question about a picture, so it is run once.
        if picture.digest not in self._encodings:
            self._encodings[picture.digest] = type(model.vision_model).forward(model.vision_model, inputs.pixel_values)
        model.vision_model.forward = lambda **_: self._encodings[picture.digest]
        return processor.decode(model.generate(**inputs, max_new_tokens=20)[0], skip_special_tokens=True)


def rows(path):
    for line in path.read_text().splitlines():
        row = json.loads(line)
        yield row | {"images": [path.parent / image for image in row["images"]]}


def is_right(result, row):
    answer = result.answer
    if result.status != "ok":
        return False
    if "box" in row:
        return answer.iou(vpl.Region(answer.picture, *row["box"])) >= 0.5
    return ({True: "yes", False: "no"}[answer] if isinstance(answer, bool) else str(answer)) in row["answers"]


def compose(session, data):
    for row in rows(data / "coco" / "compose.jsonl"):
        match, program = next(
            (found, text) for form, text in PROGRAMS.items() if (found := re.fullmatch(form, row["question"]))
        )
        yield is_right(session.run_one(vpl.compile("return " + program.format(*match.groups())), row["images"]), row)


def counts(session, data):
    """One count for each class in each picture, unless that class has a crowd box there."""
    program = vpl.compile('param name = ""\nreturn image.count(name)')
    for row in rows(data / "coco" / "boxes.jsonl"):
        crowds = {box["label"] for box in row["boxes"] if box["crowd"]}
        for name, count in Counter(box["label"] for box in row["boxes"] if box["label"] not in crowds).items():
            yield session.run_one(program, row["images"], {"name": name}).answer == count


def gqa(session, data):
    program = vpl.compile('param question = ""\nreturn image.ask(question)')
    for row in list(rows(data / "gqa" / "questions.jsonl"))[:500]:
        yield is_right(session.run_one(program, row["images"], {"question": row["question"]}), row)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=("tuned", "original"))
    options = parser.parse_args()
    for side in [options.only] if options.only else ["tuned", "original"]:
        with vpl.Session(device="cpu", models=Originals() if side == "original" else None) as session:
            for measure in (compose, counts, gqa):
                verdicts = list(measure(session, options.data))
                print(
                    f"{side:9} {measure.__name__:8} {100 * sum(verdicts) / len(verdicts):5.1f}% of {len(verdicts)}",
                    flush=True,
                )


if __name__ == "__main__":
    main()
