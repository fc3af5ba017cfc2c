"""Fuzzes the parser, checker, lint rules, fixes and importers. Any exception is a finding. It needs atheris.

python tests/fuzz.py EMPTY_FOLDER -max_total_time=120
"""

import sys
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["vpl"]):
    import vpl.importing.convert
    import vpl.linting
    from vpl.compiler.fixes import fix
    from vpl.expectation import expect

HERE = Path(__file__).parent
SEEDS = [
    *(path.read_text() for path in (HERE.parent / "examples").glob("*.vpl")),
    *(HERE / "mistakes.txt").read_text().split("\n\n"),
    *(
        f'root = ImagePatch(image)\ncars = people = cats = root.find("a")\n{body}'
        for body in (HERE / "viper_programs.txt").read_text().split("\n\n")
    ),
    "B=LOC(image=IMAGE,object='a')\nN=COUNT(box=B)\nA=EVAL(expr=\"'a' if {N} > 0 else 'b'\")\nR=RESULT(var=A)",
    "Is the cup left of the jug, or on the right?\nreturn image.the('cup').left_of(image.the('jug'))",
]


def try_one(data):
    text = data.decode(errors="replace")
    question, _, rest = text.partition("\n")
    expect(question)
    vpl.linting.lint(text)
    vpl.linting.lint(rest, question=question)
    fix(text)


if __name__ == "__main__":
    for number, seed in enumerate(SEEDS):
        Path(sys.argv[1], f"seed{number}").write_text(seed)
    atheris.Setup(sys.argv, try_one)
    atheris.Fuzz()
