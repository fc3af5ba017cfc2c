import gc
import os
from pathlib import Path

import huggingface_hub
import pytest
from hypothesis import HealthCheck, settings
from scenes import Words

from vpl import limits, specs
from vpl.cli.main import main
from vpl.compiler.signatures import forget_signatures
from vpl.folders import cache_folder
from vpl.runtime.models.registry import OnnxModels

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent
PHOTOS = ROOT / "examples" / "photos"
# Exports take minutes to make, so the tests share the user's. Model results are kept apart.
EXPORTS = cache_folder() / "models"


def unreachable(*_, **__):
    raise OSError


@pytest.fixture(autouse=True)
def isolated(request, monkeypatch, tmp_path_factory):
    for name in list(os.environ):
        if name.startswith(("OPENAI_", "ANTHROPIC_", "VPL_")):
            monkeypatch.delenv(name)
    cache = tmp_path_factory.mktemp("cache")
    for kind, folder in (("CACHE", cache), ("DATA", cache / "data"), ("CONFIG", cache / "config")):
        monkeypatch.setenv(f"VPL_{kind}_DIR", str(folder))
    if request.node.get_closest_marker("models"):
        EXPORTS.mkdir(parents=True, exist_ok=True)
        (cache / "models").symlink_to(EXPORTS)
        gc.collect()  # Frees the last test's models.
    elif not request.node.get_closest_marker("architectures"):
        monkeypatch.setattr(OnnxModels, "embedder", Words())
        monkeypatch.setattr(huggingface_hub, "get_hf_file_metadata", unreachable)
    bundled = set(specs.operations())
    yield
    limits.change(limits.DEFAULTS)
    for name in set(specs.operations()) - bundled:
        del specs.operations()[name]
        forget_signatures()


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Runs `vpl` in this process, in an empty folder, and gives its exit code, stdout and stderr."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        code = main([str(argument) for argument in arguments])
        return code, *capsys.readouterr()

    return run
