"""Saves the edited pictures in answers, and never over a picture that was read."""

import json
import os
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from PIL import Image

from vpl import types
from vpl.compiler.core import Program
from vpl.errors import SetupError
from vpl.folders import read_text
from vpl.output import require_writable
from vpl.runtime.pictures import SUFFIXES
from vpl.runtime.runner import Result
from vpl.runtime.values import edited_pictures

_LEDGER = ".vpl-edits"
_WRITTEN = (".jpg", ".jpeg", ".png", ".webp", ".tif", ".tiff", ".bmp", ".avif")
_NO_FOLDERS = (".jsonl", ".csv", ".json", ".html", ".txt", ".pdf", ".svg", ".zip")


def saved_earlier(folder: Path) -> set[Path]:
    """The pictures that vpl itself has put in a folder."""
    lines = read_text(folder / _LEDGER).split("\n")[:-1] if (folder / _LEDGER).is_file() else []
    with suppress(ValueError, TypeError):
        return {(folder / json.loads(line)).resolve() for line in lines}
    return set()


def _identity(path: Path) -> tuple[int, int] | None:
    return (path.stat().st_dev, path.stat().st_ino) if path.exists() else None


class PictureFiles:
    """One picture file, or a folder that mirrors the inputs' own layout."""

    def __init__(self, output: Path, program: Program, inputs: Sequence[Path], overwrite: bool, resume: bool) -> None:
        self._output, self._overwrite, self._resume = output, overwrite, resume
        self._is_file = not output.is_dir() and output.suffix.lower() in SUFFIXES
        self._is_single = program.answer_type == types.IMAGE and not program.together
        self._inputs = set(map(_identity, inputs)) - {None}
        self._root = Path(os.path.commonpath([_absolute(path).parent for path in inputs]))
        if output.suffix.lower() in _NO_FOLDERS and not output.is_dir():
            raise SetupError("this program gives an edited picture, so --output needs a picture file or a folder")
        if self._is_file:
            if output.suffix.lower() not in _WRITTEN:
                raise SetupError(f"{output}: edited pictures are saved as {', '.join(_WRITTEN)}")
            if program.answer_type != types.IMAGE or (inputs[1:] and not program.together):
                raise SetupError(f"{output} can hold one picture, but this run may give several: name a folder")
            self._require_free(output)
            require_writable(output, may_exist=True)
        elif output.exists() and not output.is_dir():
            raise SetupError(f"{output} is a file, but neither a picture nor a folder")
        else:
            for path in inputs if self._is_single else ():
                self._require_free(self._place(path, 0))

    def has(self, picture: Path) -> bool:
        """Whether an earlier run has saved the one result for this picture."""
        return self._resume and self._is_single and self._place(picture, 0).exists()

    def save(self, result: Result) -> None:
        for number, edited in enumerate(edited_pictures(result.answer), 0 if self._is_single else 1):
            target = self._place(Path(edited.picture.name), number)
            self._require_free(target)
            if not (self._resume and target.exists()):
                save_picture(edited.pixels, target)
                self._note(target)
            edited.file = str(target)

    def _note(self, target: Path) -> None:
        if not self._is_file:
            with (self._output / _LEDGER).open("a", encoding="utf-8") as ledger:
                ledger.write(json.dumps(target.relative_to(self._output).as_posix()) + "\n")

    def _place(self, source: Path, number: int) -> Path:
        if self._is_file:
            return self._output
        path = self._output / _absolute(source).relative_to(self._root)
        path = path if path.suffix.lower() in _WRITTEN else path.with_name(f"{path.name}.png")
        return path.with_stem(f"{path.stem}.{number}") if number else path

    def _require_free(self, target: Path) -> None:
        if _identity(target) in self._inputs:
            raise SetupError(f"{target} is one of the pictures to edit, and vpl never replaces those")
        if target.exists() and not (self._overwrite or self._resume):
            raise SetupError(f"{target} already exists. Choose another name, or add --resume or --overwrite")


def _absolute(path: Path) -> Path:
    return Path(os.path.abspath(path))  # noqa: PTH100


def save_picture(pixels: Image.Image, path: Path) -> None:
    """Whole or not at all. Of the metadata only the color profile is kept: EXIF has a thumbnail of the original."""
    path.parent.mkdir(parents=True, exist_ok=True)
    bare = pixels.copy()
    bare.info = {}
    with tempfile.TemporaryDirectory(prefix=".vpl", dir=path.parent) as scratch:
        partial = Path(scratch, path.name)
        lossy: dict[str, Any] = (
            {"quality": 95} if path.suffix.lower() in (".jpg", ".jpeg", ".webp", ".avif") else {"compress_level": 3}
        )
        try:
            bare.save(partial, icc_profile=pixels.info.get("icc_profile"), **lossy)
        except ValueError as error:
            raise SetupError(f"cannot save {path}: {error}") from error
        partial.replace(path)
