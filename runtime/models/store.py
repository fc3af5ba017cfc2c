"""Exports and keeps models.

An export is built under a lock in a folder of its own, which is renamed into place only once it is whole and checked.
So a killed or concurrent first run leaves either nothing or a finished export.
"""

import hashlib
import logging
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import msgspec

from vpl.errors import SetupError
from vpl.folders import cache_folder
from vpl.runtime.models.device import Device
from vpl.runtime.models.hub import download
from vpl.specs import Model

# Raise this with any change to what the exporters write.
FORMAT = 2
_MANIFEST = "manifest.json"

log = logging.getLogger("vpl")


def precision_of(model: Model, device: Device) -> str | None:
    """None for a model that is not exported."""
    special = {"causal": f"int4-{device.name}", "sentences": "fp32", "ocr": None, "diffusion": None}
    return special.get(model.architecture, device.precision)


def export_folder(model: Model, precision: str) -> Path:
    identity = hashlib.sha256(repr((FORMAT, model.name, model.revision)).encode()).hexdigest()[:10]
    return cache_folder() / "models" / f"{Path(model.name).name}-{precision}-{identity}"


def _checksum(file: Path) -> str:
    with file.open("rb") as opened:
        return hashlib.file_digest(opened, "sha256").hexdigest()


def is_whole(folder: Path) -> bool:
    """Reading every file would take seconds, so only one that is newer than the manifest is compared in full."""
    manifest = folder / _MANIFEST
    try:
        files, sealed = msgspec.json.decode(manifest.read_bytes(), type=dict[str, tuple[int, str]]), manifest.stat()
        if any((folder / name).stat().st_size != size for name, (size, _) in files.items()):
            return False
        touched = [name for name in files if (folder / name).stat().st_mtime_ns > sealed.st_mtime_ns]
        if any(_checksum(folder / name) != files[name][1] for name in touched):
            return False
    except (OSError, msgspec.MsgspecError):
        return False
    if touched:
        with suppress(OSError):
            manifest.touch()
    return True


def _seal(folder: Path) -> None:
    files = {file.name: (file.stat().st_size, _checksum(file)) for file in folder.iterdir() if file.is_file()}
    for name in files:
        # After a power cut, a file that was not synced can have its size and none of its content.
        with (folder / name).open("rb+") as opened:
            os.fsync(opened.fileno())
    (folder / _MANIFEST).write_bytes(msgspec.json.encode(files))


def fetch(model: Model, precision: str) -> Path:
    """The folder of the model's export, which is made first if need be."""
    folder = export_folder(model, precision)
    if is_whole(folder):
        return folder
    from filelock import FileLock, Timeout

    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(f"{folder}.lock")
        try:
            lock.acquire(timeout=0)
        except Timeout:
            log.info("waiting for another vpl process to prepare %s", model.name)
            lock.acquire()
        try:
            if not is_whole(folder):
                _build(model, precision, folder)
        finally:
            lock.release()
    except OSError as error:
        raise SetupError(
            f"cannot keep {model.name} in {folder.parent}: {error}. VPL_CACHE_DIR sets that folder."
        ) from error
    return folder


def _build(model: Model, precision: str, folder: Path) -> None:
    checkpoint = download(model)
    log.info("exporting %s to ONNX as %s, which is done once and takes about a minute", model.name, precision)
    for leftover in folder.parent.iterdir():
        if leftover == folder or leftover.name.startswith(f"{folder.name}.partial"):
            shutil.rmtree(leftover, ignore_errors=True)
    # The name is new each time, as the exporter of a killed run takes a moment to stop writing to the last one.
    with tempfile.TemporaryDirectory(prefix=f"{folder.name}.partial", dir=folder.parent) as scratch:
        built = Path(scratch, "export")
        built.mkdir()
        command: list[str | Path] = [sys.executable, "-P", "-m", "vpl.runtime.export"]
        command += [model.architecture, precision, checkpoint, built]
        environment = os.environ | {"HF_HUB_OFFLINE": "1", "TMPDIR": scratch}
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, cwd=scratch, env=environment)
        if done.returncode:
            report = Path(f"{folder}.log")
            report.write_bytes(done.stdout + done.stderr)
            lines = done.stderr.decode(errors="replace").strip().splitlines()
            cause = lines[-1] if done.returncode > 0 and lines else "it was killed, perhaps for lack of memory"
            raise SetupError(f"exporting {model.name} failed: {cause}\nThe details are in {report}")
        _seal(built)
        built.rename(folder)
