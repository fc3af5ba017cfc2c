"""`python -m vpl.runtime.export ARCHITECTURE PRECISION CHECKPOINT FOLDER`"""

import json
import os
import shutil
import sys
import threading
import time
from importlib import import_module
from pathlib import Path

import torch
from transformers import AutoTokenizer

from vpl.runtime.export.graphs import Exporter, Normalize


def _preprocessor(checkpoint: Path) -> dict[str, object]:
    """transformers saves a picture processor by itself, or inside the file of the whole processor."""
    alone, whole = checkpoint / "preprocessor_config.json", checkpoint / "processor_config.json"
    if not alone.exists() and not whole.exists():
        sys.exit(f"it has no {alone.name}. Save its processor beside it")
    return dict(json.loads(alone.read_bytes()) if alone.exists() else json.loads(whole.read_bytes())["image_processor"])


@torch.no_grad()
def main(architecture: str, precision: str, checkpoint: Path, folder: Path) -> None:
    module = import_module(f"vpl.runtime.export.{architecture}")
    if architecture == "causal":
        module.export(checkpoint, folder, precision)
        return
    found = json.loads((checkpoint / "config.json").read_bytes()).get("model_type")
    if found not in module.MODEL_TYPES:
        sys.exit(f"its architecture is {found}, and this role needs {' or '.join(module.MODEL_TYPES)}")
    shutil.copyfile(checkpoint / "config.json", folder / "config.json")
    if (checkpoint / "tokenizer.json").exists():
        shutil.copyfile(checkpoint / "tokenizer.json", folder / "tokenizer.json")
    elif (checkpoint / "tokenizer_config.json").exists():
        AutoTokenizer.from_pretrained(checkpoint).backend_tokenizer.save(str(folder / "tokenizer.json"))
    if architecture == "sentences":
        module.export(checkpoint, Exporter(folder, precision))
        return
    preprocessor = _preprocessor(checkpoint)
    (folder / "preprocessor_config.json").write_text(json.dumps(preprocessor))
    module.export(checkpoint, Exporter(folder, precision), Normalize(preprocessor))


def _end_with(parent: int) -> None:
    """If vpl is killed, nobody will take the export, and it would go on using gigabytes."""
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(1)


if __name__ == "__main__":
    threading.Thread(target=_end_with, args=[os.getppid()], daemon=True).start()
    main(sys.argv[1], sys.argv[2], Path(sys.argv[3]), Path(sys.argv[4]))
