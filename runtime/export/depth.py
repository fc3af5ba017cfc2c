"""Depth Anything as one graph, for pictures of any shape whose sides are whole patches."""

from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from transformers import DepthAnythingForDepthEstimation

from vpl.runtime.export.graphs import Exporter, Normalize, fuse_attention, photos

MODEL_TYPES = ("depth_anything",)


class _Depth(nn.Module):
    """The model's own forward pass turns the picture's shape into constants, so its steps are spelled out."""

    def __init__(self, model: Any, normalize: Normalize) -> None:
        super().__init__()
        self.backbone, self.neck, self.head, self.normalize = model.backbone, model.neck, model.head, normalize

    def _embed(self, patches: Tensor) -> Tensor:
        embeddings, (count, _, rows, columns) = self.backbone.embeddings, patches.shape
        first, grid = embeddings.position_embeddings[:, :1], embeddings.position_embeddings[:, 1:]
        side = round(grid.shape[1] ** 0.5)
        grid = grid.unflatten(1, (side, side)).permute(0, 3, 1, 2)
        places = nn.functional.interpolate(grid.float(), (rows, columns), mode="bicubic").to(patches.dtype)
        start = (embeddings.cls_token + first).expand(count, -1, -1)
        return torch.cat([start, (patches + places).flatten(2).transpose(1, 2)], 1)

    def forward(self, pixels: Tensor) -> Any:
        backbone, head = self.backbone, self.head
        patches = backbone.embeddings.patch_embeddings.projection(self.normalize(pixels))
        states, stages, (rows, columns) = self._embed(patches), [], patches.shape[2:]
        for name, layer in zip(backbone.stage_names[1:], backbone.encoder.layer, strict=True):
            states = layer(states)
            if name in backbone.out_features:
                stages.append(backbone.layernorm(states) if backbone.config.apply_layernorm else states)
        fused = head.conv1(self.neck(stages, rows, columns)[head.head_in_index])
        fused = nn.functional.interpolate(fused, pixels.shape[1:3], mode="bilinear", align_corners=True)
        return (head.activation2(head.conv3(head.activation1(head.conv2(fused)))) * head.max_depth)[:, 0].float()


def export(checkpoint: Path, exporter: Exporter, normalize: Normalize) -> None:
    model: Any = DepthAnythingForDepthEstimation.from_pretrained(checkpoint)
    pixels = photos(49 * model.config.patch_size, 37 * model.config.patch_size)[:2]
    expected = [model(normalize(pixels)).predicted_depth]
    fuse_attention(model.backbone)
    # What int8 does to the order of two close depths has not been measured.
    sample = {"pixels": pixels}
    exporter.export("depth", _Depth(model, normalize), sample, {"pixels": (0, 1, 2)}, expected, linears=None)
