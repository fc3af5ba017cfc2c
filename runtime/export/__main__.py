"""`python -m vpl.runtime.export ARCHITECTURE PRECISION CHECKPOINT FOLDER`"""

import json
import shutil
import sys
from pathlib import Path

import torch

from vpl.runtime.export import blip, causal, detr, siglip
from vpl.runtime.export.graphs import Exporter, Normalize

_EXPORTS = {"blip": blip.export, "detr": detr.export, "siglip": siglip.export}


@torch.no_grad()
def main(architecture: str, precision: str, checkpoint: Path, folder: Path) -> None:
    if architecture == "causal":
        causal.export(checkpoint, folder, precision)
        return
    for name in ("config.json", "preprocessor_config.json", "tokenizer.json"):
        if (checkpoint / name).exists():
            shutil.copyfile(checkpoint / name, folder / name)
    normalize = Normalize(json.loads((checkpoint / "preprocessor_config.json").read_bytes()))
    _EXPORTS[architecture](checkpoint, Exporter(folder, precision), normalize)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], Path(sys.argv[3]), Path(sys.argv[4]))
