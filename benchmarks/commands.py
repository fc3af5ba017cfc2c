"""Every command from a cold process, and its Python entry point warm, on a small and a large input.

    python benchmarks/commands.py PHOTO_FOLDER [--only NAME...]

The inputs are made here. Times are the best of two, with the result cache off unless a case says otherwise. The last
column is the cold time for the small input, in starts of `python -c "import lark"`.
"""

import argparse
import contextlib
import json
import os
import sys
import tempfile
import time
from itertools import cycle, islice, product
from pathlib import Path

from PIL import Image
from speed import VPL, measure

import vpl
from vpl import specs
from vpl.folders import cache_folder, find_files
from vpl.generate.library import Entry, Library
from vpl.report.page import Report
from vpl.runtime.pictures import SUFFIXES

NOUNS = specs.lineups().default["detect"].labels
ASKED = "What color is the chair?"


def program(lines):
    named = "".join(f'n{at} = image.count("{noun}") + {at}\n' for at, noun in enumerate(islice(cycle(NOUNS), lines)))
    return f"{named}return [{', '.join(f'n{at}' for at in range(lines))}]\n"


def viper_program(loops):
    loop = '    for patch in ImagePatch(image).find("{}"):\n        if patch.width > 50:\n            total += 1\n'
    return f"def execute_command(image):\n    total = 0\n{''.join(map(loop.format, NOUNS[:loops]))}    return total\n"


def learned(count):
    """A library's entries, with questions of many forms."""
    ties = ("beside", "under", "left of", "behind", "on", "near", "above")
    starts = ("What is", "Why is", "Which side is", "How old is", "Who put", "What color is", "When was", "Where is")
    for start, first, tie, second in islice(product(starts, NOUNS[:30], ties, NOUNS[30:33]), 0, None, 5040 // count):
        question = f"{start} the {first} {tie} the {second}?"
        text = f'# {question}\nreturn image.ask("{question}", about=image.the("{first}"))\n'
        yield Entry(question, text, type="attr", llm=f"local:{specs.lineups().default['write'].name}")


def make_inputs(photos, large):
    """In the working folder, under the same names for both sizes."""
    Path("p.vpl").write_text(program(1000 if large else 5))
    Path("viper.py").write_text(viper_program(50 if large else 1))
    Path("count.vpl").write_text('return image.count("person")')
    Path("width.vpl").write_text("return image.width")
    Path("blur.vpl").write_text('return image.blur(image.find("person"))')
    for folder in ("programs", "photos", "tiny"):
        Path(folder).mkdir()
    for number in range(1000 if large else 1):
        Path(f"programs/{number}.vpl").write_text(program(3 + number % 5))
        Image.effect_noise((64, 48), 50).save(f"tiny/{number}.png")
    for number, photo in enumerate(photos[-20:] if large else photos[-1:]):
        Path(f"photos/{number}{photo.suffix}").symlink_to(photo.absolute())
    Image.open(photos[-1]).convert("RGB").resize((11600, 8700) if large else (4000, 3000)).save("big.jpg")
    rows = [
        {"id": noun, "images": [str(path)], "question": f"How many {noun}s can you see?", "answers": ["0"]}
        for noun, path in zip(cycle(("chair", "car", "dog", "cup", "book")), sorted(Path("photos").iterdir()))
    ]
    Path("q.jsonl").write_text("".join(json.dumps(row | {"id": at}) + "\n" for at, row in enumerate(rows)))
    Library(Path("data/library.sqlite")).offer(learned(5040 if large else 10))
    Path("cache").mkdir()
    Path("cache/models").symlink_to(cache_folder() / "models")


def cases(session, cached):
    """For each name: the two sizes, the command, and the same work in Python."""

    def text(name):
        return Path(name).read_text()

    def programs():
        return map(text, Path("programs").iterdir())

    def running(name, pictures, using=session):
        return lambda: list(using.run(vpl.load(name), pictures))

    def report():
        page = Report(vpl.load("count.vpl"), None, is_gallery=True)
        for result in cached.run(vpl.load("count.vpl"), "photos"):
            page.add(result)
        return page.html()

    lines, files, photos, pixels, entries = (
        "5; 1,000 lines",
        "1; 1,000 files",
        "1; 20 photos",
        "12; 100 MP",
        "10; 5,040 learned",
    )
    return {
        "lint": (lines, "lint p.vpl", lambda: vpl.lint(text("p.vpl"))),
        "lint folder": (files, "lint programs", lambda: list(map(vpl.lint, programs()))),
        "lint --fix": (lines, "lint --fix p.vpl", lambda: vpl.fix(text("p.vpl"))),
        "fmt": (lines, "fmt p.vpl", lambda: vpl.format_program(text("p.vpl"))),
        "fmt folder": (files, "fmt programs", lambda: vpl.format_programs(programs())),
        "import": ("1; 50 loops", "import viper.py", lambda: vpl.import_program(text("viper.py"))),
        "explain": (lines, "explain p.vpl", lambda: session.explain(vpl.load("p.vpl"))),
        "run, no model": (files, "run width.vpl tiny --no-cache", running("width.vpl", "tiny")),
        "run, first cached": (files, "run width.vpl tiny", running("width.vpl", "tiny", cached)),
        "run": (photos, "run count.vpl photos --no-cache", running("count.vpl", "photos")),
        "run, long": (lines, "run p.vpl photos/0.jpg --no-cache", running("p.vpl", "photos/0.jpg")),
        "run, one photo": (pixels, "run count.vpl big.jpg --no-cache", running("count.vpl", "big.jpg")),
        "run, an edit": (
            pixels,
            "run blur.vpl big.jpg --no-cache -o out.jpg --overwrite",
            running("blur.vpl", "big.jpg"),
        ),
        "run --report, cached": (photos, "run count.vpl photos --report r.html --overwrite", report),
        "prompt": (entries, ["prompt", ASKED], lambda: cached.prompt(ASKED)),
        "ask, cached": (f"{photos}; {entries}", ["ask", ASKED, "photos"], lambda: list(cached.ask(ASKED, "photos")[1])),
        "eval, cached": ("1; 20 questions", "eval q.jsonl", None),
        "compress": ("", "compress --no-llm", lambda: session.compress(use_llm=False)),
        "library": (entries, "library export", cached.library.exported),
        "models": ("", "models", None),
    }


def best_of_two(work):
    times = []
    for _ in range(2):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return min(times)


def time_all(photos, large, only):
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        make_inputs(photos, large)
        os.environ.update(VPL_DATA_DIR=str(Path("data").absolute()), VPL_CACHE_DIR=str(Path("cache").absolute()))
        with vpl.Session(cache=False) as session, vpl.Session() as cached:
            for name, (sizes, command, work) in cases(session, cached).items():
                if not only or name in only:
                    words = command.split() if isinstance(command, str) else command
                    cold = min(measure(*VPL, *words)[0] for _ in range(2))
                    yield name, sizes, cold, f"{best_of_two(work):.3f} s" if work else "-"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", nargs="+")
    options = parser.parse_args()
    photos, home = find_files([options.folder.absolute()], SUFFIXES), str(cache_folder())
    unit = min(measure(sys.executable, "-c", "import lark")[0] for _ in range(5))
    small = list(time_all(photos, False, options.only))
    os.environ["VPL_CACHE_DIR"] = home
    for (name, sizes, cold, warm), (*_, large_cold, large_warm) in zip(
        small, time_all(photos, True, options.only), strict=True
    ):
        times = f"cold {cold:5.2f} s {large_cold:6.2f} s   warm {warm:>8} {large_warm:>8}"
        print(f"{name:22} {sizes:32} {times} {cold / unit:5.1f}x", flush=True)


if __name__ == "__main__":
    main()
