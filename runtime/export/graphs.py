"""Tracing a torch module into an ONNX graph at a given precision, and checking the result.

int8 weights use 7 bits (`reduce_range`): on x86 without VNNI, products of full 8-bit values saturate.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic, quantize_static
from PIL import Image
from torch import Tensor, nn
from transformers import AttentionInterface

from vpl.errors import SetupError

Feeds = dict[str, Tensor]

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


class _Smoothed(nn.Module):
    """A linear layer with its inputs' outlier channels moved into the weights (SmoothQuant, Xiao et al. 2023)."""

    def __init__(self, linear: nn.Linear, peaks: Tensor) -> None:
        super().__init__()
        scale = (
            peaks.clamp(min=0.1 * float(peaks.median()) + 1e-5) / linear.weight.abs().amax(0).clamp(min=1e-4)
        ).sqrt()
        linear.weight = nn.Parameter(linear.weight * scale)
        self.linear = linear
        self.shrink = nn.Parameter(1 / scale)

    def forward(self, inputs: Tensor) -> Any:
        return self.linear(inputs * self.shrink)


def _smooth(module: nn.Module, sample: Feeds) -> None:
    peaks: dict[nn.Module, Tensor] = {}

    def record(layer: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        peaks[layer] = inputs[0].abs().flatten(0, -2).amax(0)

    linears = {name: layer for name, layer in module.named_modules() if isinstance(layer, nn.Linear)}
    hooks = [layer.register_forward_pre_hook(record) for layer in linears.values()]
    module(**sample)
    for hook in hooks:
        hook.remove()
    for name, layer in linears.items():
        if layer in peaks:
            module.set_submodule(name, _Smoothed(layer, peaks[layer]))


class _Calibration:
    def __init__(self, sample: Feeds) -> None:
        rows = zip(*sample.values(), strict=True)
        self._feeds = ({name: part[None].numpy() for name, part in zip(sample, row, strict=True)} for row in rows)

    def get_next(self) -> dict[str, Any] | None:
        return next(self._feeds, None)


@dataclass
class Exporter:
    """Writes the graphs of one model into a folder."""

    folder: Path
    precision: str

    def export(
        self,
        name: str,
        module: nn.Module,
        sample: Feeds,
        dynamic: Mapping[str, Sequence[int]],
        expected: Sequence[Tensor],
        convolutional: bool = False,
    ) -> None:
        """Export `module`, using it up, and require that on `sample` the graph gives what the original model gave."""
        path = self.folder / f"{name}.onnx"
        feeds = {key: value.numpy() for key, value in sample.items()}
        module.eval()
        if self.precision == "fp16":
            module.half()
        elif self.precision == "int8" and not convolutional:
            _smooth(module, sample)
        axes = {key: dict.fromkeys(dynamic[key], torch.export.Dim.DYNAMIC) for key in sample}
        outputs = [f"output_{index}" for index in range(len(expected))]
        program = torch.onnx.export(
            module, kwargs=sample, dynamic_shapes=axes, output_names=outputs, opset_version=21, verbose=False
        )
        assert program is not None
        graph = program.model_proto
        if self.precision != "int8":
            onnx.save(graph, path)
        elif convolutional:
            _quantize_convolutions(graph, path, sample)
        else:
            _quantize_linears(graph, path)
        session = onnxruntime.InferenceSession(path, providers=["CPUExecutionProvider"])
        for output, original in zip(session.run(None, feeds), expected, strict=True):
            require_similar(name, torch.tensor(output), original, LEAST_SIMILARITY[self.precision])


def require_similar(name: str, output: Tensor, original: Tensor, least: float) -> None:
    similarity = float(torch.cosine_similarity(output.double().flatten(), original.double().flatten(), 0))
    print(f"{name}: cosine similarity to the original {similarity:.5f}")
    if not similarity >= least:
        raise SetupError(f"the graph `{name}` differs from the original model: cosine similarity {similarity:.4f}")


def _quantize_convolutions(graph: onnx.ModelProto, path: Path, sample: Feeds) -> None:
    quantize_static(
        graph,
        path,
        _Calibration(sample),
        op_types_to_quantize=["Conv", "Add", "Relu", "MaxPool"],
        per_channel=True,
        reduce_range=True,
        activation_type=QuantType.QUInt8,
        weight_type=QuantType.QInt8,
    )


def _quantize_linears(graph: onnx.ModelProto, path: Path) -> None:
    del graph.graph.value_info[:]
    matrices = {weight.name for weight in graph.graph.initializer if len(weight.dims) == 2}
    quantize_dynamic(
        graph,
        path,
        op_types_to_quantize=["MatMul"],
        nodes_to_quantize=[
            node.name for node in graph.graph.node if node.op_type == "MatMul" and node.input[1] in matrices
        ],
        per_channel=True,
        reduce_range=True,
        extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
    )
