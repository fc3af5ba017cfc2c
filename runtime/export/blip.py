"""BLIP as three graphs: the picture encoder, the question encoder that attends to it, and the answer decoder."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers import BlipForQuestionAnswering

from vpl.runtime.export.graphs import Exporter, Normalize, attend, photos

MODEL_TYPES = ("blip",)
_QUESTION = "what is the thing in the middle of this photo?"
_ANSWER = "a red cup"


class _Picture(nn.Module):
    def __init__(self, vision: Any, normalize: Normalize) -> None:
        super().__init__()
        self.vision, self.normalize = vision, normalize

    def forward(self, pixels: Tensor) -> Any:
        states = self.vision.embeddings(self.normalize(pixels))
        for layer in self.vision.encoder.layers:
            query, key, value = layer.self_attn.qkv(layer.layer_norm1(states)).chunk(3, -1)
            states = states + layer.self_attn.projection(attend(query, key, value, layer.self_attn.num_heads))
            states = states + layer.mlp(layer.layer_norm2(states))
        # Encodings are kept between questions and between runs, so they are always rounded to half their size.
        return self.vision.post_layernorm(states).half()


def _attend_to_text(attention: Any, states: Tensor, text: Tensor, causal: bool = False) -> Tensor:
    return attend(
        attention.query(states), attention.key(text), attention.value(text), attention.num_attention_heads, causal
    )


def _attend_to_picture(attention: Any, states: Tensor, picture: Tensor) -> Any:
    """Cross-attention that never projects the picture into keys and values.

    A picture has 577 tokens and a question about ten. Since q(Wx) = (qW)x, the key and value matrices can be applied
    on the question's side: an eighth of the arithmetic, and nothing to keep for a picture but its encoding. The key
    bias adds the same to all of a query's scores, so it drops out.
    """
    heads, size = attention.num_attention_heads, attention.attention_head_size
    keys, values = (part.weight.unflatten(0, (heads, size)) for part in (attention.key, attention.value))
    queries = attention.query(states).unflatten(2, (heads, size)).transpose(1, 2) / size**0.5
    weights = ((queries @ keys).flatten(1, 2) @ picture.transpose(1, 2)).softmax(-1)
    gathered = (weights @ picture).unflatten(1, (heads, -1))
    return (gathered @ values.transpose(1, 2)).transpose(1, 2).flatten(2) + attention.value.bias


def _bert(bert: Any, ids: Tensor, context: Tensor, cross: Callable[[Any, Tensor, Tensor], Tensor], causal: bool) -> Any:
    states = bert.embeddings(input_ids=ids)
    context = context.to(states.dtype)
    for layer in bert.encoder.layer:
        states = layer.attention.output(_attend_to_text(layer.attention.self, states, states, causal), states)
        states = layer.crossattention.output(cross(layer.crossattention.self, states, context), states)
        states = layer.output(layer.intermediate(states), states)
    return states


class _Question(nn.Module):
    def __init__(self, bert: Any) -> None:
        super().__init__()
        self.bert = bert

    def forward(self, ids: Tensor, pictures: Tensor, rows: Tensor) -> Any:
        # Choosing rows inside the graph lets a batch of encodings stay on the GPU.
        return _bert(self.bert, ids, pictures.index_select(0, rows), _attend_to_picture, causal=False).float()


class _Answer(nn.Module):
    def __init__(self, decoder: Any) -> None:
        super().__init__()
        self.decoder = decoder

    def forward(self, ids: Tensor, question: Tensor) -> Any:
        states = _bert(self.decoder.bert, ids, question, _attend_to_text, causal=True)
        return self.decoder.cls(states).float().log_softmax(-1)


def export(checkpoint: Path, exporter: Exporter, normalize: Normalize) -> None:
    model: Any = BlipForQuestionAnswering.from_pretrained(checkpoint)
    tokenizer = Tokenizer.from_file(str(exporter.folder / "tokenizer.json"))
    size = model.config.vision_config.image_size
    pixels = photos(size, size)
    asked = torch.tensor([tokenizer.encode(_QUESTION).ids] * len(pixels))
    answered = torch.tensor(
        [[model.config.text_config.bos_token_id, *tokenizer.encode(_ANSWER).ids[1:-1]]] * len(pixels)
    )

    pictures = model.vision_model(normalize(pixels))[0]
    question = model.text_encoder(input_ids=asked, encoder_hidden_states=pictures)[0]
    answer = model.text_decoder(input_ids=answered, encoder_hidden_states=question).logits.log_softmax(-1)

    exporter.export(
        "picture", _Picture(model.vision_model, normalize), {"pixels": pixels}, {"pixels": (0,)}, [pictures]
    )
    exporter.export(
        "question",
        _Question(model.text_encoder),
        {"ids": asked, "pictures": pictures.half(), "rows": torch.arange(len(pixels))},
        {"ids": (0, 1), "pictures": (0,), "rows": (0,)},
        [question],
    )
    sample = {"ids": answered, "question": question}
    exporter.export("answer", _Answer(model.text_decoder), sample, {"ids": (0, 1), "question": (0, 1)}, [answer])
