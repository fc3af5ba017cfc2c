"""A BERT sentence encoder as one graph, which gives the mean of the tokens as a unit vector."""

from pathlib import Path
from typing import Any

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers import BertModel

from vpl.runtime.export.graphs import Exporter, fuse_attention

MODEL_TYPES = ("bert",)


def _pool(states: Tensor) -> Tensor:
    return nn.functional.normalize(states.mean(1).float(), dim=-1)


class _Embed(nn.Module):
    def __init__(self, bert: Any) -> None:
        super().__init__()
        self.embeddings, self.encoder = bert.embeddings, bert.encoder

    def forward(self, ids: Tensor) -> Tensor:
        return _pool(self.encoder(self.embeddings(input_ids=ids, token_type_ids=torch.zeros_like(ids)))[0])


def export(checkpoint: Path, exporter: Exporter) -> None:
    model: Any = BertModel.from_pretrained(checkpoint)
    tokenizer = Tokenizer.from_file(str(exporter.folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(min(256, model.config.max_position_embeddings))
    tokenizer.save(str(exporter.folder / "tokenizer.json"))
    ids = torch.tensor([tokenizer.encode("Which of the two kites flies higher?").ids] * 2)
    expected = [_pool(model(ids).last_hidden_state)]
    fuse_attention(model)
    exporter.export("text", _Embed(model), {"ids": ids}, {"ids": (0, 1)}, expected, linears=None)
