"""Asks the Hugging Face hub for checkpoints, and remembers which it refuses."""

import logging
from contextlib import suppress
from pathlib import Path

from vpl.errors import SetupError
from vpl.folders import cache_folder
from vpl.specs import Model

_REFUSALS = (401, 403, 404)

log = logging.getLogger("vpl")


def is_local(model: Model) -> bool:
    return Path(model.name).is_absolute()


def download(model: Model, only: str = "") -> Path:
    """The checkpoint's folder: its own, or the one in the Hugging Face cache. `only` names the one file needed."""
    if is_local(model):
        if not Path(model.name, "config.json").is_file():
            raise SetupError(f"{model.name} has no config.json, so it is not a transformers checkpoint")
        return Path(model.name)
    from huggingface_hub import snapshot_download

    if not only:
        log.info("fetching %s%s", model.name, f" ({model.megabytes} MB, {model.licence})" if model.megabytes else "")
    wanted = [only] if only else ["*.json", "*.safetensors", "*.txt", "*.model", "*.jinja"]
    try:
        folder = snapshot_download(model.name, revision=model.revision, allow_patterns=wanted, ignore_patterns=["*/*"])
    except Exception as error:  # The client passes on its transport's errors as well as its own.
        raise SetupError(f"cannot download {model.name} from huggingface.co: {first_line(error)}") from error
    return Path(str(folder))


def first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0]


def _note(model: Model) -> Path:
    return cache_folder() / "models" / f"{model.name.replace('/', '--')}.hub"


def was_refused(model: Model) -> bool:
    return _remembered(model) == "refused"


def _remembered(model: Model) -> str:
    with suppress(OSError, ValueError):
        return _note(model).read_text()
    return ""


def forget(model: Model) -> None:
    _note(model).unlink(missing_ok=True)


def is_offered(model: Model, file: str = "config.json") -> bool:
    """The hub is asked once. If it cannot be reached, nothing is known and nothing is remembered."""
    if is_local(model):
        return True
    if (verdict := _remembered(model)) in ("offered", "refused"):
        return verdict == "offered"
    from huggingface_hub import get_hf_file_metadata, hf_hub_url

    try:
        get_hf_file_metadata(hf_hub_url(model.name, file, revision=model.revision), timeout=5)
        verdict = "offered"
    except Exception as error:
        if getattr(getattr(error, "response", None), "status_code", None) not in _REFUSALS:
            return False
        verdict = "refused"
    with suppress(OSError):
        _note(model).parent.mkdir(parents=True, exist_ok=True)
        _note(model).write_text(verdict)
    return verdict == "offered"
