"""A causal language model in int4, through ONNX Runtime GenAI's builder."""

import runpy
import sys
from pathlib import Path

import onnxruntime
import onnxruntime_genai
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from vpl.runtime.export.graphs import require_similar, similarity

_TEXT = "def largest(numbers):\n    best = numbers[0]\n    for number in numbers:\n        if number >"
# Four bits blur the unlikely tokens' scores, but a wrong graph gives nothing like the original's likely ones.
_LEAST_SIMILARITY = 0.7


def export(checkpoint: Path, folder: Path, precision: str) -> None:
    device = precision.removeprefix("int4-")
    sys.argv[1:] = [
        "-i",
        str(checkpoint),
        "-o",
        str(folder),
        "-p",
        "int4",
        "-e",
        device,
        "-c",
        str(folder.parent / "work"),
    ]
    sys.argv += ["--extra_options", "hf_token=false", "hf_remote=false", "prune_lm_head=true"]
    runpy.run_module("onnxruntime_genai.models.builder", run_name="__main__")

    ids = AutoTokenizer.from_pretrained(checkpoint)(_TEXT).input_ids
    original = AutoModelForCausalLM.from_pretrained(checkpoint)(torch.tensor([ids])).logits[0, -1]
    if device == "cuda":
        # A CPU build of torch has not loaded CUDA's libraries.
        onnxruntime.preload_dlls()
    model = onnxruntime_genai.Model(str(folder))
    settings = onnxruntime_genai.GeneratorParams(model)
    settings.set_search_options(max_length=len(ids) + 1)
    generator = onnxruntime_genai.Generator(model, settings)
    generator.append_tokens(ids)
    exported = torch.tensor(generator.get_logits()).flatten()
    require_similar("model", similarity(exported.softmax(-1), original.float().softmax(-1)), _LEAST_SIMILARITY)
