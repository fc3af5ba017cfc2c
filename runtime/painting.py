"""The pixel work of edits. Each function changes a full-size picture in place, at a scale that suits its size."""

import math
import unicodedata
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import Any

import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFilter, ImageFont

from vpl.errors import SetupError
from vpl.runtime.values import Failure, Region

Box = tuple[int, int, int, int]

_BLUR_CELLS = 6
_LABEL_CHARACTERS = 80
_LABEL_ROWS = 12
# No picture has room for more, and comparing every pair would take minutes for thousands.
_LABELS_AVOIDED = 200
_TAG_COLORS = ("#c2185b", "#1565c0", "#2e7d32", "#e65100", "#6a1b9a", "#00838f")
_TEXT_FONTS = ("DejaVuSans.ttf", "NotoSans-Regular.ttf", "Arial Unicode.ttf", "arial.ttf")
# Two of these hold bitmaps, and open at one size only.
_EMOJI_FONTS = {"NotoColorEmoji.ttf": 109, "Apple Color Emoji.ttc": 160, "seguiemj.ttf": 160}


def _footprint(region: Region) -> tuple[Box, Image.Image]:
    """The whole pixels that a region touches, and how much each of them belongs to it."""
    if (outline := region.outline) is None:
        box = math.floor(region.left), math.floor(region.top), math.ceil(region.right), math.ceil(region.bottom)
        return box, Image.new("L", (box[2] - box[0], box[3] - box[1]), 255)
    box = outline.box
    left, top, right, bottom = (min(edge * outline.scale, outline.levels.width) for edge in box)
    levels = outline.levels.resize(
        (box[2] - box[0], box[3] - box[1]), Image.Resampling.BILINEAR, (left, top, right, bottom)
    )
    return box, levels.point([min(max(128 + 16 * (level - 128), 0), 255) for level in range(256)])


def blur(pixels: Image.Image, region: Region) -> None:
    box, mask = _footprint(region)
    across, down = (max(1, round(_BLUR_CELLS * side / max(mask.size))) for side in mask.size)
    cells = pixels.resize((across, down), Image.Resampling.BOX, box)
    pixels.paste(cells.resize(mask.size, Image.Resampling.BICUBIC), box, mask)


def soften(pixels: Image.Image) -> Image.Image:
    small = pixels.reduce(max(1, max(pixels.size) // 800))
    return small.filter(ImageFilter.GaussianBlur(max(small.size) / 70)).resize(pixels.size, Image.Resampling.BILINEAR)


def drain(pixels: Image.Image) -> Image.Image:
    return pixels.convert("L").convert("RGB")


def change_background(pixels: Image.Image, kept: list[Region], change: Callable[[Image.Image], Image.Image]) -> None:
    changed = change(pixels)
    for box, mask in map(_footprint, kept):
        changed.paste(pixels.crop(box), box, mask)
    pixels.paste(changed)


def read_fill(fill: str) -> tuple[Callable[[Image.Image, Region, Any], None], Any]:
    """How to paint a color or an emoji, and what with."""
    with suppress(ValueError):
        return _flood, ImageColor.getrgb(fill.replace(" ", ""))[:3]
    symbol, name = fill.strip(), fill.strip(": ").replace("_", " ").removesuffix(" emoji")
    for spelling in (name, f"{name} face", f"{name} face with smiling eyes"):
        with suppress(KeyError):
            symbol = unicodedata.lookup(spelling)
    if not 0 < len(symbol) <= 12 or unicodedata.category(symbol[0]) not in ("So", "Cn"):
        raise Failure(f'{fill[:60]!r} is neither a color nor an emoji: use one like "red", "#ff8800" or "winking face"')
    return _stamp, _emoji(symbol)


def _flood(pixels: Image.Image, region: Region, color: tuple[int, int, int]) -> None:
    pixels.paste(color, *_footprint(region))


@lru_cache(maxsize=32)
def _emoji(symbol: str) -> Image.Image:
    for file, size in _EMOJI_FONTS.items():
        with suppress(OSError):
            font, sheet = ImageFont.truetype(file, size), Image.new("RGBA", (8 * size, 2 * size))
            ImageDraw.Draw(sheet).text((size / 4, size / 4), symbol, "black", font, embedded_color=True)
            if not sheet.getbbox():
                raise Failure(f"the emoji font has no {symbol!r}")
            return sheet.crop(sheet.getbbox())
    raise SetupError("`cover` found no emoji font. Install Noto Color Emoji, or cover with a color")


def _stamp(pixels: Image.Image, region: Region, emoji: Image.Image) -> None:
    # An emoji is round, and would leave the corners to be seen.
    blur(pixels, region)
    scale = max(region.width, region.height) / max(emoji.size)
    sized = emoji.resize((math.ceil(emoji.width * scale), math.ceil(emoji.height * scale)), Image.Resampling.LANCZOS)
    pixels.paste(sized, (round(region.x - sized.width / 2), round(region.y - sized.height / 2)), sized)


def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    for file in _TEXT_FONTS:
        with suppress(OSError):
            return ImageFont.truetype(file, size)
    return ImageFont.load_default(size)


def tag(pixels: Image.Image, regions: list[Region], labels: list[str]) -> None:
    line = max(2, max(pixels.size) // 250)
    draw, font = ImageDraw.Draw(pixels), _font(max(12, max(pixels.size) // 32))
    texts = [" ".join(label.split())[:_LABEL_CHARACTERS] for label in labels]
    colors = [_TAG_COLORS[zlib.crc32(text.encode()) % len(_TAG_COLORS)] for text in texts]
    widths = [draw.textlength(text, font) + 2 * line if text else 0 for text in texts]
    places = place_labels(regions, widths, font.getbbox("Ag")[3] + 2 * line)
    for region, text, color, (left, top, _, bottom) in zip(regions, texts, colors, places, strict=True):
        draw.rectangle(region.box, outline=color, width=line)
        if text and (top > region.bottom or bottom < region.top):
            x = min(max(left, region.left), region.right) + line / 2
            draw.line((x, top, x, region.bottom if top > region.bottom else region.top), color, line)
    for text, color, (left, top, right, bottom) in zip(texts, colors, places, strict=True):
        if text:
            draw.rectangle((left, top, right, bottom), color)
            draw.text((left + line, top + line), text, "white", font)


def place_labels(regions: list[Region], widths: list[float], height: float) -> list[tuple[float, float, float, float]]:
    """A box for each region's label: over its top left corner, or else the nearest place that hides the least."""
    placed = np.zeros((len(regions), 4))
    # A large region has more places along its edges, so the small ones choose first.
    order = sorted(range(len(regions)), key=lambda at: regions[at].width * regions[at].height)
    for done, at in enumerate(order):
        region, width, taken = regions[at], widths[at], placed[order[max(done - _LABELS_AVOIDED, 0) : done]]
        rows = np.array(sorted(range(-_LABEL_ROWS, _LABEL_ROWS + 1), key=lambda row: abs(row + 0.75)))
        tops = np.clip(region.top + height * rows, 0, max(region.picture.height - height, 0)).repeat(2)
        lefts = np.clip([region.left, region.right - width] * len(rows), 0, max(region.picture.width - width, 0))
        boxes = np.stack([lefts, tops, lefts + width, tops + height], 1)
        shared = np.minimum(boxes[:, None, 2:], taken[:, 2:]) - np.maximum(boxes[:, None, :2], taken[:, :2])
        hidden = shared.clip(0).prod(2).sum(1)
        gaps = np.maximum(tops - region.bottom, region.top - tops - height).clip(0)
        placed[at] = boxes[np.lexsort((gaps.round(), hidden.round()))[0]]
    return [(left, top, right, bottom) for left, top, right, bottom in placed.tolist()]


def repaint(pixels: Image.Image, region: Region, inpaint: Callable[[Image.Image, Image.Image], Image.Image]) -> None:
    """The model sees the region and its surroundings at its own small size, and only the region is taken from it."""
    box, mask = _footprint(region)
    reach = max(mask.size) // 2
    left, top = max(box[0] - reach, 0), max(box[1] - reach, 0)
    around = left, top, min(box[2] + reach, pixels.width), min(box[3] + reach, pixels.height)
    scene = pixels.crop(around)
    hole = Image.new("L", scene.size)
    hole.paste(mask, (box[0] - left, box[1] - top))
    pixels.paste(inpaint(scene, hole).resize(scene.size, Image.Resampling.LANCZOS), around, hole)
