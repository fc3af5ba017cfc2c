"""Where models run, and the ONNX Runtime sessions that run them."""

import ctypes
import logging
import sys
import threading
from collections.abc import Mapping
from contextlib import redirect_stdout
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from vpl.errors import SetupError
from vpl.runtime.scheduler import CORES

_CUDA = "CUDAExecutionProvider"
_OUT_OF_MEMORY = ("failed to allocate", "out of memory", "alloc_failed", "bad_alloc", "available memory of")
_SPREAD_WORKERS = 8

log = logging.getLogger("vpl")
_thread = threading.local()


@dataclass(frozen=True)
class Device:
    name: str
    precision: str
    batch: int
    """The most items in one model call. It is 1 with int8, whose scales would depend on the rest of the batch."""
    workers: int
    """Model calls at once."""
    threads: int = 1
    """Threads for each call."""

    def at_once(self) -> "Device":
        """With all its threads on one call."""
        return replace(self, workers=1, threads=self.workers * self.threads)

    def spread(self) -> "Device":
        """With its threads on several calls. That needs more memory, but no thread waits for another."""
        cores = self.workers * self.threads
        workers = max(count for count in range(1, max(_SPREAD_WORKERS, self.workers) + 1) if cores % count == 0)
        return replace(self, workers=workers, threads=cores // workers)

    def enter(self) -> None:
        """Have the graphs that this thread runs share out the cores in this way."""
        _thread.device = self

    @property
    def window(self) -> int:
        """Pictures in hand at once: enough to fill every worker's batch, and to decode the next meanwhile."""
        return 2 * self.workers * self.batch


# One call is shared among four threads or so; further cores go to further calls.
_WORKERS = max(1, CORES // 4)
CPU = Device("cpu", "int8", batch=1, workers=_WORKERS, threads=CORES // _WORKERS)
CUDA = Device("cuda", "fp16", batch=16, workers=1)


def choose_device(wanted: str) -> Device:
    if wanted not in ("auto", "cpu", "cuda"):
        raise SetupError(f"unknown device {wanted!r}: use auto, cpu or cuda")
    if wanted == "cpu":
        return CPU
    obstacle = _cuda_obstacle() if _has_driver() else "no NVIDIA driver was found"
    if obstacle is None:
        return CUDA
    if wanted == "cuda":
        raise SetupError(f"CUDA was asked for, but {obstacle}. Use --device cpu to run without it.")
    if _has_driver():
        log.warning("running on the CPU, because %s", obstacle)
    return CPU


@cache
def _has_driver() -> bool:
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    return True


@cache
def _cuda_obstacle() -> str | None:
    """ONNX Runtime lists CUDA whether or not it works, and falls back in silence. Only a real session tells."""
    import onnxruntime
    from onnxruntime.datasets import get_example

    if _CUDA not in onnxruntime.get_available_providers():
        return "this build of ONNX Runtime has no CUDA provider"
    # It prints what it cannot load, and stdout is for answers.
    with redirect_stdout(sys.stderr):
        onnxruntime.preload_dlls()
    try:
        open_session(Path(get_example("sigmoid.onnx")), CUDA)
    except SetupError:
        return "ONNX Runtime cannot start CUDA, for which it needs a GPU, CUDA 13 and cuDNN 9 (vpl's `cuda` extra)"
    return None


def open_session(path: Path, device: Device) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    # Calls to one graph share its pool, and each brings a thread of its own.
    options.intra_op_num_threads = device.workers * (device.threads - 1) + 1
    # Each graph has its own threads, and one that went on spinning after its run would hold up the next graph.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    # A memory pattern is kept for each input shape, and pictures come in endless shapes.
    options.enable_mem_pattern = False
    cuda = [(_CUDA, {"cudnn_conv_algo_search": "HEURISTIC"})] if device.name == "cuda" else []
    try:
        session = onnxruntime.InferenceSession(path, options, [*cuda, "CPUExecutionProvider"], enable_fallback=0)
    except Exception as error:  # ONNX Runtime's errors have no common base.
        raise SetupError(
            f"cannot open {path}: {error}\nIf it is damaged, delete its folder to have it rebuilt."
        ) from error
    if cuda and session.get_providers()[0] != _CUDA:
        raise SetupError(f"ONNX Runtime would run {path} on the CPU instead of CUDA")
    return session


class Graph:
    """One ONNX graph, opened when it first runs: a run that the cache can answer opens none."""

    def __init__(self, path: Path, device: Device) -> None:
        self._path, self._device = path, device
        self._session: Any = None
        self._opening = threading.Lock()

    def run(self, feeds: Mapping[str, Any], stay: bool = False) -> list[Any]:
        """The outputs as arrays. With `stay`, those of a GPU remain on it, as values that another graph can be fed."""
        device = getattr(_thread, "device", self._device)
        with self._opening:
            # A session's threads are fixed when it opens.
            if self._session is None or device != self._device:
                self._session, self._device = open_session(self._path, device), device
            session = self._session
        binding = session.io_binding()
        place = self._device.name if stay else "cpu"
        try:
            for name, value in feeds.items():
                (binding.bind_ortvalue_input if hasattr(value, "device_name") else binding.bind_cpu_input)(name, value)
            for output in session.get_outputs():
                binding.bind_output(output.name, place)
            session.run_with_iobinding(binding)
        except Exception as error:
            if any(sign in str(error).lower() for sign in _OUT_OF_MEMORY):
                raise MemoryError(f"{self._path.parent.name} ran out of memory on {self._device.name}") from error
            raise SetupError(f"{self._path.parent.name} failed on {self._device.name}: {error}") from error
        return list(binding.copy_outputs_to_cpu() if place == "cpu" else binding.get_outputs())
