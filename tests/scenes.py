"""Scripted models. They go through the scheduler as real ones do, and record their batches."""

import zlib
from dataclasses import replace

from PIL import Image

import vpl
from vpl.runtime.models.device import CPU
from vpl.runtime.scheduler import Kernel, call, once
from vpl.runtime.values import Region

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


class Scene:
    labels = frozenset(
        ["person", "car", "cat", "dog", "couch", "bus", "knife", "horse", "teddy bear", "bear", "orange"]
    )

    def __init__(self, objects=STREET, says=None, batch=1):
        """`says(region, text)` is the right answer or description. By default it is arbitrary, but always the same."""
        self.detector = self.matcher = self.answerer = self
        self.objects, self.says, self.batch = objects, says, batch
        self.batches = []
        self._kernels = {role: Kernel(self._record, batch) for role in ("detect", "match", "answer")}

    def _record(self, items):
        self.batches.append(items)
        return items

    def _pass(self, role, region, text=None):
        item = role, region.box, text
        once(region.picture.memo, item, lambda: call(self._kernels[role], item))

    def calls(self, role):
        return [item for batch in self.batches for item in batch if item[0] == role]

    def detect(self, picture):
        self._pass("detect", picture.whole())
        return [
            Region(picture, *map(float, box), label, 1 - rank / 100) for rank, (label, box) in enumerate(self.objects)
        ]

    def _ratings(self, region, question, options):
        if self.says:
            return [float(option.endswith(self.says(region, question))) for option in options]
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
