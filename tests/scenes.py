"""Scripted models. They go through the scheduler as real ones do, and record their batches."""

import zlib
from dataclasses import replace

import numpy as np
from PIL import Image, ImageDraw

import vpl
from vpl import specs
from vpl.chat import Reply
from vpl.runtime.models.device import CPU
from vpl.runtime.roles import PLAYERS
from vpl.runtime.scheduler import Kernel, call, once
from vpl.runtime.values import Outline, Region

STREET = [
    ("person", (10, 20, 30, 80)),
    ("car", (40, 50, 90, 90)),
    ("person", (120, 10, 160, 90)),
    ("car", (150, 60, 198, 95)),
    ("cat", (55, 40, 70, 52)),
    ("person", (100, 30, 110, 50)),
]


def picture(shade=0):
    return Image.new("RGB", (200, 100), (shade, 0, 0))


class Words:
    """An embedder that knows only which words a text has."""

    name = "words"

    def embed(self, texts):
        vectors = np.zeros((len(texts), 256), np.float32)
        for vector, text in zip(vectors, texts, strict=True):
            vector[[zlib.crc32(word.encode()) % 256 for word in text.lower().split() or [""]]] = 1
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


class Scripted:
    """An LLM that gives these replies in turn."""

    def __init__(self, *texts, name="scripted"):
        self.texts, self.prompts, self.name = list(texts), [], name

    def reply(self, messages):
        self.prompts.append(list(messages))
        return Reply(self.texts.pop(0), 10, 2)


class Scene:
    labels = frozenset(specs.lineups().default["detect"].labels)
    sureness = 1.5

    def __init__(self, objects=STREET, says=None, batch=1):
        """`says(region, text)` is the right answer or description. By default it is arbitrary, but always the same."""
        vars(self).update(dict.fromkeys(PLAYERS.values(), self))
        self.objects, self.says, self.batch = objects, says, batch
        self.batches = []
        self._kernels = {role: Kernel(self._record, batch) for role in PLAYERS}

    def _record(self, items):
        self.batches.append(items)
        return items

    def _pass(self, role, region, text=None):
        item = role, region.box, text
        once(region.picture.memo, item, lambda: call(self._kernels[role], item))

    def calls(self, role):
        return [item for batch in self.batches for item in batch if item[0] == role]

    def name(self, role):
        return f"scripted {role}"

    def offers(self, role):
        return True

    def _regions(self, picture):
        return [
            Region(picture, *map(float, box), label, 1 - rank / 100) for rank, (label, box) in enumerate(self.objects)
        ]

    def detect(self, picture):
        self._pass("detect", picture.whole())
        return [region for region in self._regions(picture) if region.label in self.labels]

    def locate(self, picture, noun):
        self._pass("locate", picture.whole())
        return [region for region in self._regions(picture) if region.label == noun]

    def depths(self, picture):
        """The higher up, the further away."""
        self._pass("depth", picture.whole())
        return np.linspace(1, 0, 20, dtype=np.float32)[:, None].repeat(40, axis=1)

    def outline(self, region):
        """The ellipse in the box."""
        self._pass("segment", region)
        levels = Image.new("L", (region.picture.width,) * 2)
        ImageDraw.Draw(levels).ellipse(region.box, 255)
        return Outline(levels, 1.0, tuple(map(int, region.box)))

    def inpaint(self, pixels, mask, description):
        return Image.new("RGB", (64, 64), description)

    def read(self, region):
        return self.answer(region, "read")

    def know(self, instructions, question):
        return self.says(None, question) if self.says else question

    def _ratings(self, region, question, options):
        if self.says:
            return [self.sureness * option.endswith(self.says(region, question)) for option in options]
        return [zlib.crc32(repr((region.box, question, option)).encode()) % 1000 for option in options]

    def match(self, region, texts):
        self._pass("match", region)
        return self._ratings(region, "", texts)

    def answer(self, region, question):
        self._pass("answer", region, question)
        return self.says(region, question) if self.says else str(self._ratings(region, question, [""])[0] % 3 or "red")

    def rate(self, region, question, options):
        self._pass("answer", region, question)
        return self._ratings(region, question, options)

    def session(self, **settings):
        return vpl.Session(device=replace(CPU, batch=self.batch, workers=1), cache=False, models=self, **settings)

    def run(self, text, pictures=None, **params):
        return self.session().run_one(vpl.compile(text), pictures or picture(), params)


def answer(text, scene=None):
    result = (scene or Scene()).run(text)
    assert result.status == "ok", result.message
    return result.answer
