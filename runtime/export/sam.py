"""SAM as two graphs: the picture encoder, and the decoder that gives the mask for a box."""

from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from transformers import SamModel

from vpl.runtime.export.graphs import Exporter, Normalize, photos

MODEL_TYPES = ("sam",)


class _Picture(nn.Module):
    def __init__(self, encoder: Any, normalize: Normalize) -> None:
        super().__init__()
        self.encoder, self.normalize = encoder, normalize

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
    # One pass needs gigabytes, so the graph takes one picture, and four photos share it.
    pixels = photos(half, half)[:4].unflatten(0, (2, 2)).transpose(1, 2).reshape(1, 2 * half, 2 * half, 3)
    picture = model.get_image_embeddings(normalize(pixels))
    box = torch.tensor([[[0.25, 1.05, 0.7, 1.75]]]) * half
    mask = model(image_embeddings=picture, input_boxes=box, multimask_output=False).pred_masks[0, 0, 0]
    sample = {"picture": picture.half(), "box": box}
    # The decoder is tiny, and its box needs more digits than half precision has.
    Exporter(exporter.folder, "fp32").export("mask", _Mask(model), sample, {"picture": (), "box": ()}, [mask])
    exporter.export("picture", _Picture(model.vision_encoder, normalize), {"pixels": pixels}, {"pixels": ()}, [picture])
