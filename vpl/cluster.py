"""Runs a program on Ray Data. Only paths and rows travel: each worker reads pictures and loads models itself."""

import json
import logging
import os
import sys
from collections.abc import Generator, Mapping, Sequence
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np

from vpl.compiler.api import compile
from vpl.compiler.core import Program
from vpl.errors import SetupError, VplError
from vpl.runtime.models.device import CPU
from vpl.session import Session

_MOST_PICTURES_A_TASK = 64


class _Worker:
    def __init__(self, text: str, params: Mapping[str, Any], on_gpu: bool, choices: dict[str, Any]) -> None:
        self._text, self._params, self._choices = text, params, choices
        self._device = "cuda" if on_gpu else replace(CPU, workers=1, threads=1)
        self._session: Session | None = None

    def __call__(self, batch: dict[str, Any]) -> dict[str, Any]:
        paths = [json.loads(path) for path in batch["item"]]
        try:
            self._session = self._session or Session(device=self._device, **self._choices)
            rows = [result.to_json() for result in self._session.run(compile(self._text), paths, self._params)]
        except VplError as error:
            rows = [{"failure": str(error)}] * len(paths)
        return {"row": np.array([json.dumps(row) for row in rows], dtype=object)}


def run_on_ray(
    program: Program,
    paths: Sequence[Path],
    address: str,
    params: Mapping[str, Any] | None = None,
    *,
    device: str = "auto",
    **choices: Any,
) -> Generator[dict[str, Any], None, None]:
    """The rows of `Result.to_json`, in input order. There is a worker for each GPU, or else for each core.

    `choices` are the other arguments of each worker's `Session`.
    """
    if program.together:
        raise SetupError("a program that uses `images` runs once, so a cluster cannot share it out")
    if program.gives_pictures:
        raise SetupError("only paths and rows travel on a cluster, so it cannot give edited pictures")
    ray = _connect(address)
    try:
        resources = ray.cluster_resources()
        gpus = int(resources.get("GPU", 0)) if device != "cpu" else 0
        if device == "cuda" and not gpus:
            raise SetupError("CUDA was asked for, but the cluster has no GPU")
        workers = max(1, min(gpus or int(resources.get("CPU", 1)), len(paths)))
        size = min(max(len(paths) // (8 * workers), 1), _MOST_PICTURES_A_TASK)
        # As JSON, a path that is not valid Unicode survives Arrow.
        dataset = ray.data.from_items(
            [json.dumps(str(path.absolute())) for path in paths], override_num_blocks=-(-len(paths) // size)
        )
        results = dataset.map_batches(
            _Worker,
            fn_constructor_args=(program.source.text, dict(params or {}), bool(gpus), choices),
            batch_size=None,
            compute=ray.data.ActorPoolStrategy(min_size=1, max_size=workers, initial_size=workers),
            num_cpus=0 if gpus else 1,
            num_gpus=1 if gpus else 0,
        )
        rows = (row for batch in results.iter_batches(batch_size=None, prefetch_batches=0) for row in batch["row"])
        for path, text in zip(paths, rows, strict=True):
            row = json.loads(text)
            if "failure" in row:
                raise SetupError(f"on a worker: {row['failure']}")
            yield row | {"images": [str(path)]}
    except ray.exceptions.RayError as error:
        raise SetupError(
            f"the run failed on the cluster, where each node needs vpl: {str(error).strip().splitlines()[-1]}"
        ) from error
    finally:
        ray.shutdown()


def _connect(address: str) -> Any:
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    if address == "local":
        # Despite its name, this is what keeps Ray's ports on loopback on Linux too. It is read on import.
        os.environ.setdefault("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
    else:
        # A try at a wrong address takes 40 seconds, and Ray would make 20.
        os.environ.setdefault("RAY_NUM_REDIS_GET_RETRIES", "1")
    try:
        import ray
        import ray.data
    except ImportError:
        raise SetupError("--ray needs vpl's `ray` extra: pip install '.[ray]' in vpl's folder") from None
    options = {"include_dashboard": False} if address == "local" else {}
    # Even with the dashboard and usage statistics off, Ray starts a process that asks the metadata services of three
    # clouds where it is running. No option prevents that.
    no_dashboard = patch("ray._private.node.Node.start_api_server")
    try:
        with redirect_stdout(sys.stderr), no_dashboard:
            ray.init(address, log_to_driver=False, logging_level=logging.ERROR, **options)
    except (ConnectionError, ValueError, RuntimeError) as error:
        raise SetupError(f"cannot join the Ray cluster at {address}: {error}") from error
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    context = ray.data.DataContext.get_current()
    context.execution_options.preserve_order = True
    context.enable_progress_bars = context.print_on_execution_start = False
    return ray
