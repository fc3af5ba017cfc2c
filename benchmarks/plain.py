"""The baseline: the benchmark programs as careful plain transformers code.

Eager fp32, default processors, each model loaded once and only if it is needed, one detector pass per picture.

    python benchmarks/plain.py SCENARIO DETR_FOLDER PICTURE...
"""

import json
import sys
from functools import cached_property

import torch
import transformers
from PIL import Image

from vpl import specs
from vpl.runtime.models.detr import distinct_objects
from vpl.runtime.values import Picture


def pretrained(kind, role):
    return kind.from_pretrained(specs.lineups().default[role].name, revision=specs.lineups().default[role].revision)


def objects(outputs, picture, labels):
    """By vpl's threshold and rule for duplicates, so that both sides have as many people to look at."""
    scores, classes = outputs.logits[0].softmax(-1)[:, :-1].max(-1)
    slots = zip(classes.tolist(), scores.tolist(), outputs.pred_boxes[0].tolist(), strict=True)
    guesses = [(index, score, *box) for index, score, box in slots]
    return distinct_objects(picture, guesses, labels, specs.lineups().default["detect"].threshold)


class Plain:
    def __init__(self, detr_folder):
        self.detr_folder = detr_folder

    @cached_property
    def detr(self):
        model = transformers.DetrForObjectDetection.from_pretrained(self.detr_folder)
        return pretrained(transformers.DetrImageProcessorPil, "detect"), model

    @cached_property
    def blip(self):
        return pretrained(transformers.BlipProcessor, "answer"), pretrained(
            transformers.BlipForQuestionAnswering, "answer"
        )

    @cached_property
    def siglip(self):
        return pretrained(transformers.SiglipProcessor, "match"), pretrained(transformers.SiglipModel, "match")

    def detect(self, image):
        processor, model = self.detr
        outputs = model(**processor(images=image, return_tensors="pt"))
        boxes = {}
        for found in objects(outputs, Picture("", *image.size), model.config.id2label):
            boxes.setdefault(found.label, []).append(found.box)
        return boxes

    def ask(self, image, question):
        processor, model = self.blip
        ids = model.generate(**processor(images=image, text=question, return_tensors="pt"), max_new_tokens=20)
        return processor.decode(ids[0], skip_special_tokens=True)

    def choose(self, image, options):
        processor, model = self.siglip
        inputs = processor(
            images=image, text=[f"a photo of {text}" for text in options], padding="max_length", return_tensors="pt"
        )
        return options[model(**inputs).logits_per_image.argmax()]


def count(models, image):
    return len(models.detect(image).get("person", []))


def mixed(models, image):
    boxes = models.detect(image)
    return {
        "people": len(boxes.get("person", [])),
        "chairs": len(boxes.get("chair", [])),
        "place": models.ask(image, "Where was this photo taken?"),
        "daytime": models.ask(image, "Is it daytime?") == "yes",
    }


def people(models, image):
    crops = [image.crop(box) for box in models.detect(image).get("person", [])]
    return sum(models.ask(crop, "Is this person wearing a hat?") == "yes" for crop in crops)


def ten_steps(models, image):
    boxes = models.detect(image)
    persons = boxes.get("person", [])
    indoors = models.ask(image, "Is this indoors?") == "yes"
    subject = image.crop(max(persons, key=lambda box: (box[2] - box[0]) * (box[3] - box[1]))) if persons else image
    return {
        "people": len(persons),
        "cars": len(boxes.get("car", [])),
        "dog": "dog" in boxes,
        "scene": models.choose(image, ["a street", "a kitchen", "a park", "an office"]),
        "weather": "none" if indoors else models.ask(image, "What is the weather like?"),
        "action": models.ask(subject, "What is happening?"),
        "color": models.ask(subject, "What is the main color?"),
        "moving": models.ask(subject, "Is it moving?") == "yes",
    }


if __name__ == "__main__":
    scenario = {function.__name__: function for function in (count, mixed, people, ten_steps)}[sys.argv[1]]
    plain = Plain(sys.argv[2])
    with torch.inference_mode():
        for path in sys.argv[3:]:
            print(json.dumps(scenario(plain, Image.open(path).convert("RGB"))))
