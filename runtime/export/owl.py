"""OWLv2 or OWL-ViT as two graphs: one gives a picture's boxes with a linear classifier each, and one embeds a name."""

from pathlib import Path
from typing import Any

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers import AutoModelForZeroShotObjectDetection

from vpl.runtime.export.graphs import Exporter, Normalize, attend, photos

MODEL_TYPES = ("owlv2", "owlvit")
_NAMES = ["a photo of a tabby cat", "a photo of a tall flag"]


def _encode(encoder: Any, states: Tensor, causal: bool = False) -> Tensor:
    for layer in encoder.layers:
        attention, normal = layer.self_attn, layer.layer_norm1(states)
        query, key, value = attention.q_proj(normal), attention.k_proj(normal), attention.v_proj(normal)
        states = states + attention.out_proj(attend(query, key, value, attention.num_heads, causal))
        states = states + layer.mlp(layer.layer_norm2(states))
    return states


class _Picture(nn.Module):
    """Each row is a box's direction in the space of names, then its shift and scale, then the box."""

    box_bias: Tensor

    def __init__(self, model: Any, normalize: Normalize) -> None:
        super().__init__()
        self.vision, self.normalize = getattr(model, model.config.model_type).vision_model, normalize
        self.norm, self.classes, self.boxes = model.layer_norm, model.class_head, model.box_head
        self.register_buffer("box_bias", model.box_bias)

    def forward(self, pixels: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        states = self.vision.pre_layernorm(self.vision.embeddings(self.normalize(pixels)))
        states = self.vision.post_layernorm(_encode(self.vision.encoder, states))
        states = self.norm(states[:, 1:] * states[:, :1])
        directions = nn.functional.normalize(self.classes.dense0(states).float(), dim=-1)
        scale = nn.functional.elu(self.classes.logit_scale(states)) + 1
        terms = torch.cat([self.classes.logit_shift(states), scale], -1).float()
        return directions, terms, (self.boxes(states).float() + self.box_bias.float()).sigmoid()


class _Name(nn.Module):
    """The texts of a batch have one length, so each ends in its end token."""

    def __init__(self, towers: Any) -> None:
        super().__init__()
        self.text, self.project = towers.text_model, towers.text_projection

    def forward(self, ids: Tensor) -> Tensor:
        states = _encode(self.text.encoder, self.text.embeddings(input_ids=ids), causal=True)
        return nn.functional.normalize(self.project(self.text.final_layer_norm(states[:, -1])).float(), dim=-1)


def export(checkpoint: Path, exporter: Exporter, normalize: Normalize) -> None:
    model: Any = AutoModelForZeroShotObjectDetection.from_pretrained(checkpoint)
    tokenizer = Tokenizer.from_file(str(exporter.folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(model.config.text_config.max_position_embeddings)
    tokenizer.save(str(exporter.folder / "tokenizer.json"))
    spellings = [text.ids for text in tokenizer.encode_batch(_NAMES)]
    ids = torch.tensor([[*spelling[: min(map(len, spellings)) - 1], spelling[-1]] for spelling in spellings])
    size = model.config.vision_config.image_size
    pixels = photos(size, size)[::2][:2]
    original = model(input_ids=ids, pixel_values=normalize(pixels))

    features, head = original.image_embeds.flatten(1, 2), model.class_head
    terms = torch.cat([head.logit_shift(features), nn.functional.elu(head.logit_scale(features)) + 1], -1)
    expected = [original.class_embeds, terms, original.pred_boxes]
    pictures, names = _Picture(model, normalize), _Name(getattr(model, model.config.model_type))
    exporter.export("picture", pictures, {"pixels": pixels}, {"pixels": (0,)}, expected, linears=r"encoder\.")
    exporter.export("name", names, {"ids": ids}, {"ids": (0, 1)}, [original.text_embeds[:, 0]], linears=None)
