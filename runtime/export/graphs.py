"""Tracing a torch module into an ONNX graph at a given precision, and checking the result."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
import torch
from onnxscript import ir
from PIL import Image
from torch import Tensor, nn
from transformers import AttentionInterface

from vpl.errors import SetupError
from vpl.runtime.export import int8

LEAST_SIMILARITY = {"fp32": 0.9999, "fp16": 0.999, "int8": 0.95}


def photos(width: int, height: int) -> Tensor:
    """The bundled photos, in the layout that every graph takes: uint8 (picture, row, column, channel)."""
    paths = sorted(str(file) for file in files("vpl.photos").iterdir() if file.name.endswith(".jpg"))
    return torch.from_numpy(np.stack([np.asarray(Image.open(path).resize((width, height))) for path in paths]))


class Normalize(nn.Module):
    """From uint8 pixels to what the model was trained on."""

    mean: Tensor
    deviation: Tensor

    def __init__(self, preprocessor: Mapping[str, Any]) -> None:
        super().__init__()
        self.register_buffer("mean", 255 * torch.tensor(preprocessor["image_mean"]).view(3, 1, 1))
        self.register_buffer("deviation", 255 * torch.tensor(preprocessor["image_std"]).view(3, 1, 1))

    def forward(self, pixels: Tensor) -> Tensor:
        return (pixels.permute(0, 3, 1, 2).to(self.mean.dtype) - self.mean) / self.deviation


def attend(query: Tensor, key: Tensor, value: Tensor, heads: int, causal: bool = False) -> Tensor:
    """Attention over (batch, token, channel) tensors, exported as ONNX Runtime's fused operator."""
    if torch.onnx.is_in_onnx_export():
        return torch.onnx.ops.symbolic(
            "com.microsoft::MultiHeadAttention",
            (query, key, value),
            {"num_heads": heads, "unidirectional": int(causal)},
            dtype=query.dtype,
            shape=query.shape,
            version=1,
        )
    query, key, value = (part.unflatten(2, (heads, -1)).transpose(1, 2) for part in (query, key, value))
    return nn.functional.scaled_dot_product_attention(query, key, value, is_causal=causal).transpose(1, 2).flatten(2)


def _fused(_: nn.Module, query: Tensor, key: Tensor, value: Tensor, *__: Any, **___: Any) -> tuple[Tensor, None]:
    heads = query.shape[1]
    query, key, value = (part.transpose(1, 2).flatten(2) for part in (query, key, value))
    return attend(query, key, value, heads), None


def fuse_attention(model: Any) -> None:
    """Make a transformers model use `attend`. It ignores masks: vpl never pads a batch."""
    AttentionInterface.register("vpl", _fused)
    model.set_attn_implementation("vpl")


@dataclass
class Exporter:
    """Writes the graphs of one model into a folder."""

    folder: Path
    precision: str

    def export(
        self,
        name: str,
        module: nn.Module,
        sample: dict[str, Tensor],
        dynamic: Mapping[str, Sequence[int]],
        expected: Sequence[Tensor],
        convolutional: bool = False,
        linears: str | None = "",
    ) -> None:
        """Export `module`, using it up, and require that on `sample` the graph gives what the original model gave.

        At int8, either its convolutions are quantized, or the linear layers whose names have the pattern `linears`.
        With None for the pattern, or if int8 does the model too much harm, the graph stays in fp32.
        """
        path = self.folder / f"{name}.onnx"
        feeds = {key: value.numpy() for key, value in sample.items()}
        module.eval()
        precision = "fp32" if self.precision == "int8" and linears is None else self.precision
        if precision == "fp16":
            module.half()
        elif precision == "int8" and convolutional:
            int8.prepare_convolutions(module)
        elif precision == "int8":
            int8.prepare_linears(module, sample, linears or "")
        axes = {key: dict.fromkeys(dynamic[key], torch.export.Dim.DYNAMIC) for key in sample}
        outputs = [f"output_{index}" for index in range(len(expected))]
        program = torch.onnx.export(
            module, kwargs=sample, dynamic_shapes=axes, output_names=outputs, opset_version=21, verbose=False
        )
        assert program is not None
        if precision != "int8":
            onnx.save(program.model_proto, path)
        elif convolutional:
            int8.quantize_convolutions(program.model_proto, path, sample)
        else:
            int8.quantize_linears(program.model_proto, path)
        found = _least_similarity(path, feeds, expected)
        if precision == "int8" and not found >= LEAST_SIMILARITY["int8"]:
            onnx.save(program.model_proto, path)
            found = _least_similarity(path, feeds, expected)
        require_similar(name, found, LEAST_SIMILARITY[precision])
        # Weights in a file of their own are mapped into memory, and not parsed, so a graph opens in half the time.
        ir.save(ir.load(path), path, external_data=f"{name}.weights")


def _least_similarity(path: Path, feeds: dict[str, Any], expected: Sequence[Tensor]) -> float:
    outputs = onnxruntime.InferenceSession(path, providers=["CPUExecutionProvider"]).run(None, feeds)
    return float(np.min([similarity(torch.tensor(a), b) for a, b in zip(outputs, expected, strict=True)]))


def similarity(output: Tensor, original: Tensor) -> float:
    return float(torch.cosine_similarity(output.double().flatten(), original.double().flatten(), 0, eps=1e-30))


def require_similar(name: str, found: float, least: float) -> None:
    print(f"{name}: cosine similarity to the original {found:.5f}")
    if not found >= least:
        raise SetupError(f"the graph `{name}` differs from the original model: cosine similarity {found:.4f}")
