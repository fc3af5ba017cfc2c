"""int8 quantization, with what it takes for answers to hold.

Weights use 7 bits (`reduce_range`): on x86 without VNNI, products of full 8-bit values saturate.
"""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import onnx
from onnxruntime.quantization import QuantType, quantize_dynamic, quantize_static
from torch import Tensor, nn

Feeds = Mapping[str, Tensor]

_WEIGHT_STEPS = 64


class _Smoothed(nn.Module):
    """A linear layer whose input suits one int8 scale.

    Outlier channels are moved into the weights (SmoothQuant, Xiao et al. 2023). After an MLP's activation a few
    tokens are outliers too, so there each token is scaled by its own peak.
    """

    def __init__(self, linear: nn.Linear, peaks: Tensor) -> None:
        super().__init__()
        peaks = peaks.clamp(min=0.1 * float(peaks.median()) + 1e-5)
        scale = (peaks / linear.weight.abs().amax(0).clamp(min=1e-4)).sqrt()
        self.shrink = nn.Parameter(1 / scale)
        self.int8_weight = nn.Parameter((linear.weight * scale).T.contiguous())
        self.bias = linear.bias
        self.by_token = linear.in_features > linear.out_features

    def forward(self, inputs: Tensor) -> Tensor:
        inputs = inputs * self.shrink
        if not self.by_token:
            return inputs @ self.int8_weight + self.bias
        peaks = inputs.amax(-1, keepdim=True).clamp(min=0.1)
        return (inputs / peaks) @ self.int8_weight * peaks + self.bias


def prepare_linears(module: nn.Module, sample: Feeds, pattern: str) -> None:
    """Mark for `quantize_linears` the linear layers whose names have the pattern, among those that the module calls."""
    peaks: dict[nn.Module, Tensor] = {}

    def record(layer: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        peaks[layer] = inputs[0].abs().flatten(0, -2).amax(0)

    linears = {name: layer for name, layer in module.named_modules() if isinstance(layer, nn.Linear)}
    hooks = [layer.register_forward_pre_hook(record) for layer in linears.values()]
    module(**sample)
    for hook in hooks:
        hook.remove()
    for name, layer in linears.items():
        if layer in peaks and re.search(pattern, name):
            module.set_submodule(name, _Smoothed(layer, peaks[layer]))


def quantize_linears(graph: onnx.ModelProto, path: Path) -> None:
    del graph.graph.value_info[:]
    quantize_dynamic(
        graph,
        path,
        op_types_to_quantize=["MatMul"],
        nodes_to_quantize=[node.name for node in graph.graph.node if any("int8_weight" in name for name in node.input)],
        per_channel=True,
        reduce_range=True,
        extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
    )


def prepare_convolutions(module: nn.Module) -> None:
    """Round the weights ahead of the quantizer, so that each filter's errors cancel (SQuant, Guo et al. 2022).

    Neighbouring pixels are alike, so an error in a filter's sum does far more harm than one in a single weight.
    """
    for layer in module.modules():
        if isinstance(layer, nn.Conv2d):
            step = layer.weight.abs().amax((1, 2, 3), keepdim=True).clamp(min=1e-12) / _WEIGHT_STEPS
            exact = (layer.weight / step).flatten(1 if layer.kernel_size == (1, 1) else 2)
            error = exact.round() - exact
            excess = error.sum(-1, keepdim=True).round()
            rank = (error * excess.sign()).argsort(-1, descending=True).argsort(-1)
            rounded = exact.round() - excess.sign() * (rank < excess.abs())
            layer.weight = nn.Parameter(rounded.view_as(layer.weight) * step)


class _Calibration:
    def __init__(self, sample: Feeds) -> None:
        rows = zip(*sample.values(), strict=True)
        self._feeds = ({name: part[None].numpy() for name, part in zip(sample, row, strict=True)} for row in rows)

    def get_next(self) -> dict[str, Any] | None:
        return next(self._feeds, None)


def quantize_convolutions(graph: onnx.ModelProto, path: Path, sample: Feeds) -> None:
    quantize_static(
        graph,
        path,
        _Calibration(sample),
        op_types_to_quantize=["Conv", "Add", "Relu", "MaxPool"],
        per_channel=True,
        reduce_range=True,
        activation_type=QuantType.QUInt8,
        weight_type=QuantType.QInt8,
        extra_options={"CalibMovingAverage": True},
    )
