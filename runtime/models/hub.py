"""Asks the Hugging Face hub for checkpoints, and remembers which it refuses."""

import logging
import os
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from vpl import specs
from vpl.errors import SetupError
from vpl.folders import cache_folder
from vpl.specs import Model

# The client reads this when it is first imported, and so do hf_xet and diffusers.
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

# A 401 is about the login rather than the model, so it is no refusal.
_REFUSALS = (403, 404)
_HUB = "huggingface.co"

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
        found = snapshot_download(model.name, revision=model.revision, allow_patterns=wanted, ignore_patterns=["*/*"])
    except Exception as error:  # The client passes on its transport's errors as well as its own.
        # If a fallback cannot be had either, the refusal that led to it may have been a proxy's.
        for first in specs.lineups().default.values():
            if first.fallback and first.fallback.name == model.name and _status(error) in _REFUSALS:
                forget(first)
        raise SetupError(f"cannot download {model.name} from {_host()}: {explain(error)}") from error
    folder = Path(str(found))
    if not only and not any(folder.glob("*.safetensors")):
        raise SetupError(f"{model.name} has no safetensors weights. Save it with transformers, and give that folder")
    return folder


def _host() -> str:
    return urlsplit(os.environ.get("HF_ENDPOINT", "")).hostname or _HUB


def _response(error: BaseException) -> Any:
    """The client wraps some of the hub's answers in an error about its own cache."""
    return getattr(error, "response", None) or (error.__cause__ and _response(error.__cause__))


def _status(error: Exception) -> int:
    return getattr(_response(error), "status_code", 0)


def explain(error: Exception) -> str:
    """The first line of the client's message has only the status."""
    causes = {
        401: "its name is wrong, or it needs a valid login (`hf auth login`, or HF_TOKEN)",
        403: "access is denied. Its terms may need accepting on its page, or a proxy may be in the way",
        404: "there is no such model or revision, or it is private",
    }
    return f"{causes[status]} (HTTP {status})" if (status := _status(error)) in causes else first_line(error)


def first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0]


def _note(model: Model) -> Path:
    """What a mirror refuses says nothing about the hub, or about another mirror."""
    mirror = "" if _host() == _HUB else f"@{_host()}"
    return cache_folder() / "models" / f"{model.name.replace('/', '--')}{mirror}.hub"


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
    from huggingface_hub.errors import RevisionNotFoundError

    try:
        get_hf_file_metadata(hf_hub_url(model.name, file, revision=model.revision), timeout=5)
        verdict = "offered"
    except Exception as error:
        # The note is for all of a model's revisions, so a mistyped one must not be held against it.
        if _status(error) not in _REFUSALS or isinstance(error, RevisionNotFoundError):
            return False
        verdict = "refused"
    with suppress(OSError):
        _note(model).parent.mkdir(parents=True, exist_ok=True)
        _note(model).write_text(verdict)
    return verdict == "offered"
