"""RapidOCR as the reader, with the PP-OCR models that its wheel ships."""

from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from vpl.errors import SetupError
from vpl.runtime.cache import ResultCache
from vpl.runtime.models import hub
from vpl.runtime.models.device import Device
from vpl.runtime.pictures import render
from vpl.runtime.scheduler import Kernel, call, once
from vpl.runtime.values import Region
from vpl.specs import Model

_FILES = {"Det": "det.onnx", "Rec": "rec.onnx"}
# Small print is enlarged until the long side reaches the first, and nothing is read at more than the second.
_LONG_SIDES = (736, 2000)
_BORDER = 16


class Ocr:
    def __init__(self, model: Model, device: Device, results: ResultCache) -> None:
        self._device, self._results, self._kernel = device, results, Kernel(self._run)
        self._identity = model.name, model.revision, version("rapidocr"), device.name
        self._paths = {}
        if model.revision != "installed":
            for stage, file in _FILES.items():
                path = (Path(model.name) if hub.is_local(model) else hub.download(model, only=file)) / file
                if not path.is_file():
                    raise SetupError(f"{model.name} has no {file}: the reader needs PP-OCR's det.onnx and rec.onnx")
                self._paths[f"{stage}.model_path"] = str(path)

    @cached_property
    def _engine(self) -> Any:
        from rapidocr import RapidOCR

        settings = {
            "Global.log_level": "critical",
            "Global.max_side_len": _LONG_SIDES[1] + 2 * _BORDER,
            # Its own rule enlarges the short side, which makes a strip of text huge.
            "Det.limit_side_len": 32,
            "EngineConfig.onnxruntime.intra_op_num_threads": self._device.threads,
            "EngineConfig.onnxruntime.enable_cpu_mem_arena": True,
            "EngineConfig.onnxruntime.use_cuda": self._device.name == "cuda",
            "EngineConfig.onnxruntime.cuda_ep_cfg.cudnn_conv_algo_search": "HEURISTIC",
        }
        return RapidOCR(params=settings | self._paths)

    def read(self, region: Region) -> str:
        def read() -> str:
            longest = max(region.width, region.height)
            scale = min(max(longest, min(_LONG_SIDES[0], 4 * longest)), _LONG_SIDES[1]) / longest
            size = max(round(scale * region.width), 1), max(round(scale * region.height), 1)
            return call(self._kernel, render(region, size, Image.Resampling.BICUBIC))

        key = self._identity, region.picture.digest, region.box
        return once(region.picture.memo, key, lambda: self._results.value(key, str, read))

    def _run(self, pixels: list[NDArray[np.uint8]]) -> list[str]:
        # Text that touches the edge is missed. The engine takes arrays as BGR.
        framed = np.pad(pixels[0][..., ::-1], ((_BORDER, _BORDER), (_BORDER, _BORDER), (0, 0)), mode="edge")
        try:
            found = self._engine(framed)
        except Exception as error:  # It raises its own errors, ONNX Runtime's and OpenCV's.
            raise SetupError(f"the reader {self._identity[0]} failed: {hub.first_line(error)}") from error
        texts = getattr(found, "txts", None) or ()
        return [in_reading_order(list(zip(found.boxes, texts, strict=True)) if texts else [])]


def in_reading_order(pieces: list[tuple[NDArray[Any], str]]) -> str:
    """Pieces, each with its four corners, that are level with each other make one line."""
    lines: list[list[tuple[NDArray[Any], str]]] = []
    for corners, text in sorted(pieces, key=lambda piece: piece[0][:, 1].mean()):
        if not lines or corners[:, 1].mean() > lines[-1][0][0][2:, 1].mean():
            lines.append([])
        lines[-1].append((corners, text))
    return "\n".join(" ".join(text for _, text in sorted(line, key=lambda piece: piece[0][0, 0])) for line in lines)
