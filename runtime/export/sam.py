"""SAM as two graphs: the picture encoder, and the decoder that gives the mask for a box."""

from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from transformers import SamModel

from vpl.runtime.export.graphs import Exporter, Normalize, photos

MODEL_TYPES = ("sam",)
_QUERIES_AT_ONCE = 128


class _AttentionInParts(nn.Module):
    """SAM's attention over the whole picture, whose scores take gigabytes unless the queries go a few at a time."""

    def __init__(self, whole: Any, side: int) -> None:
        super().__init__()
        self.qkv, self.proj, self.heads, self.scale = whole.qkv, whole.proj, whole.num_attention_heads, whole.scale
        self.rows, self.columns = (
            nn.Parameter(whole.get_rel_pos(side, side, table)) for table in (whole.rel_pos_h, whole.rel_pos_w)
        )

    def forward(self, hidden_states: Tensor) -> tuple[Tensor, None]:
        grid = hidden_states.shape[1:3]
        query, key, value = self.qkv(hidden_states).reshape(grid.numel(), 3, self.heads, -1).permute(1, 2, 0, 3)
        by_row = torch.einsum("hyxc,ykc->hyxk", query.unflatten(1, grid), self.rows).flatten(1, 2)[..., None]
        by_column = torch.einsum("hyxc,xkc->hyxk", query.unflatten(1, grid), self.columns).flatten(1, 2)[:, :, None]
        parts = zip(*(one.split(_QUERIES_AT_ONCE, 1) for one in (query * self.scale, by_row, by_column)), strict=True)
        key = key.transpose(1, 2)
        gathered = [
            ((some @ key).unflatten(2, grid) + row + column).flatten(2).softmax(-1) @ value
            for some, row, column in parts
        ]
        return self.proj(torch.cat(gathered, 1).transpose(0, 1).reshape_as(hidden_states)), None


class _Picture(nn.Module):
    def __init__(self, encoder: Any, normalize: Normalize) -> None:
        super().__init__()
        self.encoder, self.normalize = encoder, normalize
        for layer in (layer for layer in encoder.layers if not layer.window_size):
            layer.attn = _AttentionInParts(layer.attn, encoder.pos_embed.shape[1])

    def forward(self, pixels: Tensor) -> Any:
        return self.encoder(self.normalize(pixels))[0].half()


class _Mask(nn.Module):
    places: Tensor

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.prompt, self.decoder = model.prompt_encoder, model.mask_decoder
        self.register_buffer("places", model.get_image_wide_positional_embeddings())

    def forward(self, picture: Tensor, box: Tensor) -> Any:
        sparse, dense = self.prompt(input_points=None, input_labels=None, input_boxes=box, input_masks=None)
        masks = self.decoder(picture.float(), self.places, sparse, dense, multimask_output=False)[0]
        return masks[0, 0, 0]


def export(checkpoint: Path, exporter: Exporter, normalize: Normalize) -> None:
    model: Any = SamModel.from_pretrained(checkpoint, attn_implementation="eager")
    half = model.config.vision_config.image_size // 2
    # One pass fills any device, so the graph takes one picture, and four photos share it.
    pixels = photos(half, half)[:4].unflatten(0, (2, 2)).transpose(1, 2).reshape(1, 2 * half, 2 * half, 3)
    picture = model.get_image_embeddings(normalize(pixels))
    box = torch.tensor([[[0.25, 1.05, 0.7, 1.75]]]) * half
    mask = model(image_embeddings=picture, input_boxes=box, multimask_output=False).pred_masks[0, 0, 0]
    sample = {"picture": picture.half(), "box": box}
    # The decoder is tiny, and its box needs more digits than half precision has.
    Exporter(exporter.folder, "fp32").export("mask", _Mask(model), sample, {"picture": (), "box": ()}, [mask])
    exporter.export("picture", _Picture(model.vision_encoder, normalize), {"pixels": pixels}, {"pixels": ()}, [picture])
