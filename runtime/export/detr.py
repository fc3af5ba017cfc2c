"""DETR as two graphs: the convolutional backbone, and the transformer with its heads."""

import json
import re
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from transformers import DetrConfig, DetrForObjectDetection, ResNetConfig

from vpl.errors import SetupError
from vpl.runtime.export.graphs import Exporter, Normalize, fuse_attention, photos

MODEL_TYPES = ("detr",)
_BACKBONE = "model.backbone.conv_encoder.model."
_LAYERS = {"conv": "convolution", "bn": "normalization"}
_DEPTHS = {"resnet50": [3, 4, 6, 3], "resnet101": [3, 4, 23, 3]}


def load(checkpoint: Path) -> Any:
    """Load the checkpoint with transformers' own ResNet, which spares users timm and torchvision."""
    settings = json.loads((checkpoint / "config.json").read_bytes())
    inner = settings.get("backbone_config") or {}
    if inner.get("model_type") == "resnet":
        return DetrForObjectDetection.from_pretrained(checkpoint)
    backbone = settings.pop("backbone", None) or inner.get("backbone")
    if backbone not in _DEPTHS or settings.get("dilation"):
        raise SetupError(f"DETR's backbone must be {' or '.join(_DEPTHS)}, without dilation")
    resnet = ResNetConfig.from_dict({"out_features": ["stage4"], "depths": _DEPTHS[backbone]})
    config = DetrConfig.from_dict(settings | {"backbone_config": resnet})
    weights = {_rename(key): value for key, value in load_file(checkpoint / "model.safetensors").items()}
    return DetrForObjectDetection.from_pretrained(None, config=config, state_dict=weights)


def _rename(key: str) -> str:
    key = key.replace("model.backbone.model.", _BACKBONE)
    if not key.startswith(_BACKBONE):
        return key
    key = re.sub(r"^(conv|bn)1", lambda m: f"embedder.embedder.{_LAYERS[m[1]]}", key.removeprefix(_BACKBONE))
    key = re.sub(r"^layer(\d)", lambda m: f"encoder.stages.{int(m[1]) - 1}.layers", key)
    key = re.sub(r"\.(conv|bn)(\d)", lambda m: f".layer.{int(m[2]) - 1}.{_LAYERS[m[1]]}", key)
    return _BACKBONE + key.replace("downsample.0", "shortcut.convolution").replace(
        "downsample.1", "shortcut.normalization"
    )


class _Backbone(nn.Module):
    def __init__(self, detr: Any, normalize: Normalize) -> None:
        super().__init__()
        self.normalize, self.resnet, self.project = normalize, detr.backbone.model, detr.input_projection
        for layer in [layer for layer in self.resnet.modules() if hasattr(layer, "convolution")]:
            norm, convolution = layer.normalization, layer.convolution
            convolution.weight, convolution.bias = nn.utils.fuse_conv_bn_weights(
                convolution.weight, None, norm.running_mean, norm.running_var, 1e-5, norm.weight, norm.bias
            )
            layer.normalization = nn.Identity()

    def forward(self, pixels: Tensor) -> Any:
        return self.project(self.resnet(self.normalize(pixels)).feature_maps[-1]).float()


class _Transformer(nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.detr, self.classify, self.locate = model.model, model.class_labels_classifier, model.bbox_predictor

    def forward(self, features: Tensor) -> tuple[Tensor, Tensor]:
        slots = self.detr.query_position_embeddings.weight.expand(features.shape[0], -1, -1)
        places = self.detr.position_embedding(shape=features.shape, device=features.device, dtype=torch.float32)
        places, states = (part.flatten(2).transpose(1, 2).to(slots.dtype) for part in (places, features))
        for layer in self.detr.encoder.layers:
            states = layer(states, None, spatial_position_embeddings=places)
        objects = torch.zeros_like(slots)
        for layer in self.detr.decoder.layers:
            objects = layer(objects, None, places, slots, states)
        objects = self.detr.decoder.layernorm(objects)
        return self.classify(objects).float().softmax(-1), self.locate(objects).float().sigmoid()


def export(checkpoint: Path, exporter: Exporter, normalize: Normalize) -> None:
    model = load(checkpoint)
    pixels = photos(800, 608)
    original = model(normalize(pixels))
    features = model.model.input_projection(model.model.backbone.model(normalize(pixels)).feature_maps[-1])
    backbone = _Backbone(model.model, normalize)
    exporter.export("backbone", backbone, {"pixels": pixels}, {"pixels": (0, 1, 2)}, [features], convolutional=True)
    fuse_attention(model)
    expected = [original.logits.softmax(-1), original.pred_boxes]
    # In int8 the decoder no longer suppresses duplicates, and counts rise by two thirds. The encoder's MLPs are safe.
    sample, axes = {"features": features}, {"features": (0, 2, 3)}
    exporter.export("transformer", _Transformer(model), sample, axes, expected, linears=r"encoder\..*mlp")
