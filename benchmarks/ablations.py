"""AdaCoder's and De-fine's ablations on the same questions, each row with a fresh library.

    python benchmarks/ablations.py QUESTIONS.jsonl ROWS_FOLDER [--limit 150] [--only ROW...]

Each row's answers are kept in the folder, and a row that is there already is not run again. The random and the true
type are the only things here that `vpl eval` has no flag for, since it keeps given types from the answering side.
"""

import argparse
import json
import random
from dataclasses import replace
from pathlib import Path

import vpl
from vpl.eval import answering, rows
from vpl.eval.datasets import load_cases
from vpl.eval.scoring import difference
from vpl.eval.summary import summarise

SINGLE = vpl.Method(examples=0, steps="none", reuse=False, learn=False, refine="never")
SHOWN = replace(SINGLE, examples=2, mask=False)
# Each row's method, and the row that it is compared with.
ROWS = {
    "adaptive": (SINGLE, "adaptive"),
    "full": (replace(SINGLE, prompt="full"), "adaptive"),
    "simple": (replace(SINGLE, prompt="simple"), "adaptive"),
    "fixed-type": (replace(SINGLE, type="rel"), "adaptive"),
    "random-type": (SINGLE, "adaptive"),
    "true-type": (SINGLE, "adaptive"),
    "llm-type": (replace(SINGLE, classifier="llm"), "adaptive"),
    "no-grammar": (replace(SINGLE, grammar=False), "adaptive"),
    "examples": (SHOWN, "adaptive"),
    "masked": (replace(SHOWN, mask=True), "examples"),
    "steps": (replace(SHOWN, steps="rules"), "examples"),
    **{
        kind: (replace(SHOWN, refine="evidence", signals=frozenset([kind])), "examples")
        for kind in ("compile", "visual", "textual")
    },
    "evolution": (replace(SHOWN, reuse=True, learn=True), "examples"),
}


def run(name, cases, llm):
    known, draw = sorted({case.type for case in cases}), random.Random(0)
    types = {case.id: {"true-type": case.type, "random-type": draw.choice(known)}.get(name) for case in cases}
    with vpl.Session(method=ROWS[name][0], library=False, llm=llm) as session:
        return list(
            rows.scored(session, cases, lambda key, task: answering.answer(session, task, types[key]), name, None)
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("questions", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--limit", type=int, default=150)
    parser.add_argument("--only", nargs="+", choices=ROWS, default=list(ROWS))
    parser.add_argument("--llm")
    options = parser.parse_args()
    cases = load_cases(options.questions)[: options.limit]
    options.folder.mkdir(exist_ok=True)

    def scored(name):
        path = options.folder / f"{name}.json"
        if not path.exists():
            path.write_text(json.dumps(run(name, cases, options.llm)))
        return json.loads(path.read_text())

    print("| Row | Accuracy | Interval | Change | Prompt | Types right | Compiled | Not found or direct | LLM calls |")
    for name in options.only:
        own = scored(name)
        total = summarise(own, list(vpl.Settings().question_types()))
        change, margin = difference(*([row["score"] for row in side] for side in (own, scored(ROWS[name][1]))))
        unanswered = sum(row["source"] == "direct" or row["status"] != "ok" for row in own) / len(own)
        cells = [
            f"{100 * total['accuracy']:.1f}",
            " to ".join(f"{100 * edge:.0f}" for edge in total["interval"]),
            f"{100 * change:+.1f} ± {100 * margin:.1f}",
            f"{total['prompt_characters']:,.0f}",
            *(f"{share:.0%}" for share in (total["types_right"] or 0, total["compiled_first"], unanswered)),
            f"{total['usage']['llm_calls']:.2f}",
        ]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)
    print(f"The answerer asked directly: {100 * total['direct']:.1f}")


if __name__ == "__main__":
    main()
