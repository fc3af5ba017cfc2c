"""Programs a second through the linter, the importer and the formatter, in one process, beside Python's own parser.

    python benchmarks/tools.py [PROGRAMS.jsonl]

The typical programs are the examples and the question types' seeds. The file, if given, has foreign programs under
`program`, and for VisProg the failure that was recorded under `error`; it is summed up by its `set`.
"""

import ast
import json
import sys
import time
from collections import Counter
from pathlib import Path

import vpl
from vpl import specs
from vpl.generate.question import Question
from vpl.generate.shorthand import spell_out

ROOT = Path(__file__).parent.parent
FILES = [
    path.read_text() for folder in ("examples", "benchmarks/programs") for path in sorted((ROOT / folder).glob("*.vpl"))
]
SEEDS = [
    spell_out(code, Question(text)) for spec in specs.question_types().values() for text, code in spec.examples.items()
]
# A program with one of these faults calls something that the standard API lacks, or would fail in Python too.
INVALID = ("unknown-", "arguments")


def rate(work, programs, rounds):
    started = time.perf_counter()
    for _ in range(rounds):
        for program in programs:
            work(program)
    return rounds * len(programs) / (time.perf_counter() - started)


def corpus(path):
    rows, counts = [json.loads(line) for line in path.open()], Counter()
    started = time.perf_counter()
    for row in rows:
        errors = [found for found in vpl.lint(row["program"]) if found.severity == "error"]
        is_invalid = any(found.code.startswith(INVALID) or "not valid Python" in found.message for found in errors)
        if row.get("error"):
            counts[row["set"], "recorded failures", "caught" if errors else "missed"] += 1
        else:
            counts[row["set"], "others", "invalid" if is_invalid else "refused" if errors else "converted"] += 1
    print(f"foreign programs: {len(rows) / (time.perf_counter() - started):.0f} a second")
    for key, count in sorted(counts.items()):
        print(*key, count)


if __name__ == "__main__":
    for name, programs in (("one-line programs", SEEDS), ("example files", FILES), ("both", SEEDS + FILES)):
        vpl.lint(programs[0])
        # Python 3.11 cannot parse an f-string that nests its own quotes.
        plain = [text.replace("param ", "") for text in programs if 'f"' not in text]
        own, python = rate(vpl.lint, programs, 10), rate(ast.parse, plain, 10)
        print(f"lint, {name}: {own:.0f} a second, {python / own:.0f}x the time of ast.parse")
    print(f"format, one at a time: {rate(vpl.format_program, FILES, 5):.0f} a second")
    for name, ending in (("already formatted", ""), ("to be changed", "\n")):
        folder = [text + ending for text in FILES * 10]
        together = rate(vpl.format_programs, [folder], 3) * len(folder)
        print(f"format, {len(folder)} together, {name}: {together:.0f} a second")
    for given in sys.argv[1:]:
        corpus(Path(given))
