"""Reads pictures as people save them, and gives upright 8-bit RGB."""

import hashlib
import io
import operator
import os
import threading
import warnings
from collections.abc import Callable
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pillow_heif
from numpy.typing import NDArray
from PIL import Image, ImageOps, UnidentifiedImageError

from vpl import limits
from vpl.runtime.cache import ResultCache
from vpl.runtime.scheduler import on_host
from vpl.runtime.values import Failure, Picture, Region

PictureSource: TypeAlias = str | os.PathLike[str] | Image.Image | NDArray[Any]

# A fixed list, since some of Pillow's other readers hand the file to an outside program.
_FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "HEIF", "TIFF", "GIF", "BMP", "PPM", "JPEG2000")
_SUFFIXES = ".jpg .jpeg .jpe .jfif .mpo .png .webp .avif .heic .heif .hif .tif .tiff .gif .bmp .ppm .pgm .pbm .jp2"
SUFFIXES = frozenset(_SUFFIXES.split())
_DECODED_KEPT = 8

pillow_heif.register_heif_opener()
# Pillow warns from 89 megapixels, which cameras exceed. vpl's own limit is the guard here.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)


def name_of(source: PictureSource) -> str:
    if isinstance(source, str | os.PathLike):
        return os.fspath(source)
    return "<image>" if isinstance(source, Image.Image) else "<array>"


def snapshot(source: Image.Image | NDArray[Any]) -> Image.Image | NDArray[Any]:
    """A copy, since pictures are taken ahead of their turn, and a caller may reuse or close one it has handed over."""
    try:
        return source.copy()
    except Exception:  # It is damaged, which `decode` will report in its own result.
        return source


class Album:
    """Opens the pictures of one run. Of files, only the latest few stay decoded, as `images` may be a collection."""

    def __init__(self, results: ResultCache) -> None:
        self._results = results
        self._decoded: Callable[[Callable[[], Image.Image]], Image.Image] = lru_cache(_DECODED_KEPT)(operator.call)

    def open(self, source: PictureSource) -> Picture:
        """A picture that has been read whole before is decoded again only if a model needs its pixels."""
        (digest, decode), lock = on_host(partial(_identify, source)), threading.Lock()

        def pixels() -> Image.Image:
            with lock:
                return self._decoded(decode)

        width, height = self._results.value(("size", digest), tuple[int, int], lambda: on_host(pixels).size)
        return Picture(name_of(source), width, height, digest, pixels)


def _identify(source: PictureSource) -> tuple[str, Callable[[], Image.Image]]:
    if not isinstance(source, str | os.PathLike):
        image = decode(source)
        return hashlib.sha256(str(image.size).encode() + image.tobytes()).hexdigest(), lambda: image
    path = Path(source)
    digest, content = _read(path)
    # A pipe can be read only once.
    return digest, partial(_decode_again, path, digest) if path.is_file() else partial(decode, content)


def _read(path: Path) -> tuple[str, bytes]:
    most = limits.FILE_MEGABYTES << 20
    try:
        with path.open("rb") as file:
            # A pipe has no size, and may have no end.
            size = os.fstat(file.fileno()).st_size
            content = file.read(size or most + 1) if size <= most else b""
    except OSError as error:
        raise Failure(f"cannot read the file: {error.strerror}") from error
    if max(size, len(content)) > most:
        raise Failure(f"the file is {limits.past('file_megabytes', 'MB')}")
    return hashlib.sha256(content).hexdigest(), content


def read_picture(path: Path) -> Image.Image:
    return decode(_read(path)[1])


def _decode_again(path: Path, digest: str) -> Image.Image:
    now, content = _read(path)
    if now != digest:
        raise Failure(f"{path} changed during the run")
    return decode(content)


def decode(source: bytes | Image.Image | NDArray[Any]) -> Image.Image:
    most, too_large = limits.MEGAPIXELS * 1_000_000, f"the picture is {limits.past('megapixels', 'megapixels')}"
    # Pillow refuses twice its own figure.
    Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS and max(Image.MAX_IMAGE_PIXELS, most // 2)
    if isinstance(source, np.ndarray) and source.dtype not in (np.uint8, np.uint16):
        raise Failure(f"an array of pixels must hold uint8, not {source.dtype}")
    try:
        if isinstance(source, bytes):
            image: Image.Image = Image.open(io.BytesIO(source), formats=_FORMATS)
        else:
            image = source.copy() if isinstance(source, Image.Image) else Image.fromarray(source)
        if 0 < image.width * image.height <= most:
            ImageOps.exif_transpose(image, in_place=True)
            return _to_rgb(image)
    except UnidentifiedImageError as error:
        raise Failure(f"not a picture in a format that vpl reads ({', '.join(_FORMATS)})") from error
    except Image.DecompressionBombError as error:
        raise Failure(too_large) from error
    except MemoryError as error:
        raise Failure("there is not enough memory to decode the picture") from error
    except Exception as error:  # Decoders raise all manner of errors on damaged input.
        raise Failure(f"cannot decode the picture: {error}") from error
    raise Failure(too_large if image.width and image.height else "the picture is empty")


def _to_rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I") or image.mode == "F":
        # Pillow would clip deep greys at 255.
        grey = np.nan_to_num(np.asarray(image, np.float32))
        white = max(float(grey.max()), 1.0 if image.mode == "F" else 65535.0)
        image = Image.fromarray((grey.clip(0) * (255 / white)).round().astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    if image.mode == "RGB":
        return image
    converted = image.convert("RGB")
    if image.mode not in ("RGBA", "P"):
        converted.info.pop("icc_profile", None)  # It describes other channels.
    return converted


def render(region: Region, size: tuple[int, int], resample: int, margin: float = 0.0) -> NDArray[np.uint8]:
    """The region's pixels at `size`, with `margin` of its width and height added on each side as context."""
    picture, across, down = region.picture, margin * region.width, margin * region.height
    box = (
        max(region.left - across, 0),
        max(region.top - down, 0),
        min(region.right + across, picture.width),
        min(region.bottom + down, picture.height),
    )
    pixels = picture.pixels
    assert pixels
    return on_host(lambda: np.asarray(pixels().resize(size, resample, box, reducing_gap=2.0)))


def render_padded(picture: Picture, side: int, color: tuple[int, int, int]) -> NDArray[np.uint8]:
    """A square with the whole picture in its top left corner."""
    scale = side / max(picture.width, picture.height)
    width, height = max(round(picture.width * scale), 1), max(round(picture.height * scale), 1)
    square = np.full((side, side, 3), color, np.uint8)
    square[:height, :width] = render(picture.whole(), (width, height), Image.Resampling.BILINEAR)
    return square
