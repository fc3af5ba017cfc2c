"""Collects what the page shows of each result. The template escapes every text."""

import base64
import difflib
import io
from collections import Counter
from dataclasses import dataclass, field
from importlib.resources import files
from itertools import count
from pathlib import Path
from typing import Any

import jinja2
from PIL import Image

from vpl.compiler.core import Binding, Program, walk
from vpl.diagnostics import printable, printable_lines
from vpl.generate.draft import Draft, Round
from vpl.refine.feedback import summary
from vpl.runtime.painting import place_labels
from vpl.runtime.pictures import read_picture
from vpl.runtime.runner import Result
from vpl.runtime.values import Failure, Region, edited_pictures

MAX_CARDS = 500
_STEPS_A_LINE = 8
_REGIONS_A_STEP = 12
_PICTURES_A_CARD = 12
_COLORS = ("#e6194b", "#0082c8", "#2e9e44", "#f58231", "#911eb4", "#008080")


@dataclass
class _Shown:
    """A picture on the page, and the boxes drawn on it."""

    key: str
    width: int
    height: int
    data: str
    boxes: dict[tuple[float, ...], tuple[Region, str]] = field(default_factory=dict)

    @property
    def em(self) -> float:
        return max(self.width, self.height) / 32

    def labels(self) -> list[tuple[str, str, tuple[float, float, float, float]]]:
        """Each box's text, color and label box. A monospace character is 0.6 em wide."""
        regions, colors = [region for region, _ in self.boxes.values()], [color for _, color in self.boxes.values()]
        texts = [f"{printable(region.label[:40])} {region.score:.2f}" for region in regions]
        places = place_labels(regions, [0.6 * self.em * (len(text) + 1) for text in texts], 1.3 * self.em)
        return list(zip(texts, colors, places, strict=True))


def _regions_in(value: Any) -> list[Region]:
    if isinstance(value, list | dict):
        return [one for item in (value.values() if isinstance(value, dict) else value) for one in _regions_in(item)]
    return [value] if isinstance(value, Region) else []


def _data(pixels: Image.Image, side: int) -> str:
    scale, buffer = min(side / max(pixels.size), 1), io.BytesIO()
    small = pixels.resize((max(round(pixels.width * scale), 1), max(round(pixels.height * scale), 1)), reducing_gap=2.0)
    small.info = {}
    small.save(buffer, "JPEG", quality=80)
    return "data:image/jpeg;base64," + base64.b64encode(buffer.getvalue()).decode()


def _answer(result: Result) -> str:
    if result.status != "ok":
        return result.status.replace("_", " ")
    if isinstance(result.answer, bool):
        return "yes" if result.answer else "no"
    return result.answer if isinstance(result.answer, str) else summary(result.answer)


class Report:
    """Pictures are read again from their files. One that was given in memory is left out."""

    def __init__(self, program: Program, draft: Draft | None = None, is_gallery: bool = False) -> None:
        self._program, self._draft, self._side = program, draft, 640 if is_gallery else 1280
        self._cards: list[dict[str, Any]] = []
        self._total, self._keys = 0, count()
        bindings = (node for node in walk(program.root) if isinstance(node, Binding) and node.name)
        self._value_spans = {binding.span: binding.value.span for binding in bindings}

    def add(self, result: Result) -> None:
        self._total += 1
        if len(self._cards) == MAX_CARDS:
            return
        shown = {name: one for name in result.images[:_PICTURES_A_CARD] if (one := self._show(name))}
        lines: list[dict[str, Any]] = [
            {"text": text, "steps": [], "more": 0} for text in self._program.source.text.rstrip().split("\n")
        ]
        calls = {step.span for step in result.trace if step.models or step.arguments}
        for step in result.trace:
            # Such a name only repeats a row: that of its call, or after an `if` that of the branch taken.
            if (value := self._value_spans.get(step.span)) in calls or value == step.span:
                continue
            number = self._program.source.position(step.span.start)[0]
            line, color = (
                lines[number - 1],
                _COLORS[len(lines[number - 1]["steps"]) % len(_COLORS) - number % len(_COLORS)],
            )
            if len(line["steps"]) == _STEPS_A_LINE:
                line["more"] += 1
                continue
            found, looked_at = _regions_in(step.value), _regions_in([*step.arguments[:1], *step.keywords.values()])
            regions = [one for one in found or looked_at if one.picture.name in shown and one != one.picture.whole()]
            for region in regions[:_REGIONS_A_STEP] if found else ():
                shown[region.picture.name].boxes.setdefault(region.box, (region, color))
            crops = [(shown[one.picture.name], one, color) for one in regions[:_REGIONS_A_STEP]]
            code = self._program.source.quote(step.span) if step.span in calls else step.name
            line["steps"].append({"code": code, "value": summary(step.value), "crops": crops})
        for region in _regions_in(result.answer):
            if region.picture.name in shown:
                shown[region.picture.name].boxes[region.box] = region, "#ffd400"
        edits = [_data(edited.pixels, self._side) for edited in list(edited_pictures(result.answer))[:_PICTURES_A_CARD]]
        is_place = result.status == "ok" and bool(_regions_in(result.answer) or edits)
        card = {"result": result, "answer": _answer(result), "group": "found" if is_place else _answer(result)}
        self._cards.append(card | {"pictures": list(shown.values()), "edits": edits, "lines": lines})

    def _show(self, name: str) -> _Shown | None:
        try:
            pixels = read_picture(Path(name))
        except Failure:
            return None
        return _Shown(f"p{next(self._keys)}", pixels.width, pixels.height, _data(pixels, self._side))

    def html(self) -> str:
        environment = jinja2.Environment(
            autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
        )
        environment.filters["printable"] = printable
        environment.filters["printable_lines"] = printable_lines
        template = environment.from_string(files("vpl.report").joinpath("page.html").read_text(encoding="utf-8"))
        draft = self._draft
        rounds = draft.rounds if draft else []
        return template.render(
            title=draft.question.text if draft else self._program.source.name,
            draft=draft and draft.to_json(),
            rounds=[
                _round(one, rounds[at - 1] if at else None, one.program is self._program)
                for at, one in enumerate(rounds)
            ],
            cards=self._cards,
            groups=Counter(card["group"] for card in self._cards).most_common(),
            total=self._total,
        )


def _round(one: Round, before: Round | None, is_chosen: bool) -> dict[str, Any]:
    lines = one.text.rstrip().split("\n")
    changes = difflib.ndiff(before.text.rstrip().split("\n"), lines) if before else (f"  {line}" for line in lines)
    notes = [(note, one.code_of(note)) for note in one.notes]
    return {
        "diff": [line for line in changes if line[0] != "?"],
        "notes": notes,
        "outcome": one.outcome,
        "chosen": is_chosen,
    }
