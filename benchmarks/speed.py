"""Whole-process speed of `vpl` against plain transformers code, as ratios within one run. Linux or macOS.

python benchmarks/speed.py PHOTO_FOLDER [--pictures N] [--only SCENARIO...]
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

from PIL import Image

from vpl import specs
from vpl.folders import cache_folder, find_files
from vpl.runtime.models import hub, store
from vpl.runtime.pictures import SUFFIXES

HERE = Path(__file__).parent
VPL = [sys.executable, "-m", "vpl"]
PROGRAMS = ("mixed", "count", "people", "ten_steps")
SCENARIOS = (*PROGRAMS, "cold", "repeat", "lint", "memory")
# In a process of its own, since a child's peak memory counts from its parent's.
CONVERT_DETR = """
import pathlib, sys
from vpl.runtime.export.detr import load
load(pathlib.Path(sys.argv[1])).save_pretrained(sys.argv[2])
"""


def measure(*command, **variables):
    """Seconds, and peak megabytes."""
    started = time.perf_counter()
    with tempfile.TemporaryFile() as errors:
        child = subprocess.Popen(
            command, stdout=subprocess.DEVNULL, stderr=errors, env=os.environ | {"HF_HUB_OFFLINE": "1"} | variables
        )
        _, status, usage = os.wait4(child.pid, 0)
        if status:
            errors.seek(0)
            sys.exit(errors.read().decode())
    return time.perf_counter() - started, usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10)


def run(program, pictures, *options, **variables):
    return measure(
        *VPL, "run", HERE / "programs" / f"{program}.vpl", *pictures, "--device", "cpu", *options, **variables
    )


def report(name, baseline, ours, note=""):
    print(f"{name:34} {baseline:7.2f} s {ours:7.2f} s {baseline / ours:6.2f}x {note}", flush=True)


def against_plain(name, program, pictures, scratch):
    if not (scratch / "detr").exists():
        measure(sys.executable, "-c", CONVERT_DETR, hub.download(specs.lineups().default["detect"]), scratch / "detr")
    baseline, _ = measure(sys.executable, HERE / "plain.py", program, scratch / "detr", *pictures)
    ours, peak = run(program, pictures, "--no-cache")
    report(f"{name}, {len(pictures)} pictures", baseline, ours, f"{peak:.0f} MB")


def repeat(pictures, scratch):
    (scratch / "cache").mkdir()
    (scratch / "cache" / "models").symlink_to(cache_folder() / "models")
    first, second = (run("mixed", pictures, VPL_CACHE_DIR=str(scratch / "cache"))[0] for _ in range(2))
    report(f"first run, repeat, {len(pictures)} pictures", first, second)


def lint():
    commands = [*VPL, "lint", HERE / "programs" / "ten_steps.vpl"], [sys.executable, "-c", "import lark"]
    times = [[measure(*command)[0] for command in commands] for _ in range(15)]
    report("vpl lint, import lark", *map(statistics.median, zip(*times, strict=True)))


def memory(pictures, sizes, scratch):
    for size in sizes:
        folder = scratch / f"collection of {size}"
        folder.mkdir()
        for number, path in enumerate(islice(cycle(pictures), size)):
            image = Image.open(path)
            image.crop((number // len(pictures), 0, *image.size)).save(folder / f"{number}.jpg")
        print(f"peak memory, {size} pictures: {run('count', [folder], '--no-cache')[1]:.0f} MB", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder")
    parser.add_argument("--pictures", type=int, default=24)
    parser.add_argument("--only", nargs="+", choices=SCENARIOS, default=SCENARIOS)
    parser.add_argument("--collections", nargs="+", type=int, default=[200, 2000], help="sizes for the memory scenario")
    options = parser.parse_args()
    everything = find_files([options.folder], SUFFIXES)
    pictures = everything[: options.pictures]
    for role in ("detect", "match", "answer"):
        store.fetch(specs.lineups().default[role], "int8")
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        for scenario in options.only:
            if scenario in PROGRAMS:
                against_plain(scenario, scenario, pictures, scratch)
            elif scenario == "cold":
                against_plain("mixed", "mixed", pictures[:1], scratch)
            elif scenario == "repeat":
                repeat(pictures, scratch)
            elif scenario == "lint":
                lint()
            else:
                memory(everything, options.collections, scratch)


if __name__ == "__main__":
    main()
