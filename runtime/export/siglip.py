"""SigLIP as two graphs, which embed pictures and texts as unit vectors."""

from pathlib import Path
from typing import Any

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers import SiglipModel

from vpl.runtime.export.graphs import Exporter, Normalize, fuse_attention, photos

MODEL_TYPES = ("siglip",)
_TEXTS = ["a photo of a tabby cat", "red", "a woman in an orange suit beside a flag", "two cups on a wooden table"]


class _Embed(nn.Module):
    def __init__(self, tower: Any, prepare: nn.Module) -> None:
        super().__init__()
        self.tower, self.prepare = tower, prepare

    def forward(self, inputs: Tensor) -> Tensor:
        return nn.functional.normalize(self.tower(self.prepare(inputs)).pooler_output.float(), dim=-1)


def export(checkpoint: Path, exporter: Exporter, normalize: Normalize) -> None:
    model: Any = SiglipModel.from_pretrained(checkpoint)
    tokenizer = Tokenizer.from_file(str(exporter.folder / "tokenizer.json"))
    length = model.config.text_config.max_position_embeddings
    # SigLIP was trained on texts padded to one length with the end token, and with no mask.
    tokenizer.enable_padding(length=length, pad_id=tokenizer.token_to_id("</s>"), pad_token="</s>")
    tokenizer.enable_truncation(length)
    tokenizer.save(str(exporter.folder / "tokenizer.json"))
    size = model.config.vision_config.image_size
    pixels, ids = photos(size, size), torch.tensor([text.ids for text in tokenizer.encode_batch(_TEXTS)])
    original = model(input_ids=ids, pixel_values=normalize(pixels))
    fuse_attention(model)
    pictures, texts = _Embed(model.vision_model, normalize), _Embed(model.text_model, nn.Identity())
    exporter.export("picture", pictures, {"inputs": pixels}, {"inputs": (0,)}, [original.image_embeds])
    exporter.export("text", texts, {"inputs": ids}, {"inputs": (0,)}, [original.text_embeds])
