"""Fuzzes the parser, checker, lint rules, fixes, formatter and importers. Any exception is a finding. It needs atheris.

python tests/fuzz.py EMPTY_FOLDER -max_total_time=120 -timeout=10
"""

import ast
import keyword
import re
import sys
import textwrap
from contextlib import suppress
from pathlib import Path
from random import Random

import atheris
from programs import Programs

with atheris.instrument_imports(include=["vpl"]):
    import vpl.importing.convert
    from vpl.compiler.fixes import fix
    from vpl.compiler.formatting import format_program, format_programs
    from vpl.compiler.parser import parse
    from vpl.compiler.rules import RULES
    from vpl.diagnostics import Source
    from vpl.expectation import expect
    from vpl.generate.framing import unframed
    from vpl.importing.formats import format_of
    from vpl.linting import import_program, lint

HERE = Path(__file__).parent
VIPER = (
    "def execute_command(image):\n    root = ImagePatch(image)\n    cars = root.find('a')\n    cats = root.find('b')\n"
)
SEEDS = [
    *(path.read_text() for path in (HERE.parent / "examples").glob("*.vpl")),
    *(HERE / "mistakes.txt").read_text().split("\n\n"),
    *(f"# {getattr(rule, 'QUESTION', '')}\n{rule.BAD}" for rule in RULES),
    *(f"return {Programs(Random(seed), visual=True).expression(depth=2)}" for seed in range(60)),
    *(
        VIPER + textwrap.indent(body.replace("people", "cats"), "    ")
        for body in (HERE / "viper_programs.txt").read_text().split("\n\n")
    ),
    "B=LOC(image=IMAGE,object='a')\nN=COUNT(box=B)\nA=EVAL(expr=\"'a' if {N} > 0 else 'b'\")\nR=RESULT(var=A)",
    "B=SEG(image=IMAGE)\nL=LIST(query='a',max=2)\nC=CLASSIFY(image=IMAGE,object=B,categories=L)\nT=TAG(image=IMAGE,object=C)",
    "B=FACEDET(image=LEFT)\nS=SELECT(image=LEFT,object=B,query='a,b')\nC=CROP_ABOVE(image=LEFT,box=S)\nA=VQA(image=C,question='a')",
    "# Is the cup left of the jug, or on the right?\nreturn image.the('cup').left_of(image.the('jug'))",
]
TOKEN = re.compile(r"\w+|\s+|.")
RESERVED = set(keyword.kwlist) - set(re.findall(r'"(\w+)"', vpl.grammar.text()))
WORDS = sorted({word for seed in SEEDS for word in TOKEN.findall(seed)})
LINES = sorted({line.strip() for seed in SEEDS for line in seed.split("\n")})


def expressions(text):
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        return [node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.expr)]
    return []


PARTS = sorted({ast.unparse(node) for seed in SEEDS for node in expressions(seed)})


def mutate(data, most, seed):
    """Few changes of bytes still parse, so most changes are of a whole expression, line or word."""
    random, text = Random(seed), data.decode(errors="replace")
    kind, rows = random.random(), text.split("\n")
    if kind < 0.4 and (nodes := expressions(text)):
        old, other = (re.escape(ast.get_source_segment(text, node)) for node in random.choices(nodes, k=2))
        place = random.choice(list(re.finditer(old, text)))
        new = random.choice([random.choice(PARTS), re.search(other, text)[0]])
        text = text[: place.start()] + new + text[place.end() :]
    elif kind < 0.65:
        at = random.randrange(len(rows))
        indent = re.match(" *", rows[at])[0]
        rows[at : at + random.randint(0, 1)] = [indent + random.choice(random.choice([LINES, rows])).strip()]
        text = "\n".join(rows)
    elif kind < 0.8:
        words = TOKEN.findall(text)
        at = random.randint(0, len(words))
        words[at : at + random.randint(0, 1)] = [random.choice(WORDS)]
        text = "".join(words)
    else:
        return atheris.Mutate(data, most)
    return text.encode()[:most]


def is_sound(diagnostics):
    return all(found.severity == "warning" for found in diagnostics)


def try_one(data):
    source = Source(data.decode(errors="replace"))
    text, question = source.text, source.text.partition("\n")[0]
    expect(unframed(question))
    diagnostics = lint(text, question=question)
    for found in diagnostics:
        assert 0 <= found.span.start <= found.span.end <= len(text)
        source.render(found)
    # Formatting starts a process, so it gets a share of the inputs.
    formats = sum(data) % 2 == 0
    if format_of(text) != "vpl":
        if formats and is_sound(diagnostics):
            vpl.compile(import_program(text))
        return
    fixed = fix(text, question=question)
    assert fix(fixed, question=question) == fixed
    assert is_sound(lint(fixed)) or not is_sound(diagnostics)
    if formats and not parse(text)[1]:
        [formatted] = format_programs([source.text])
        if isinstance(formatted, str):
            assert format_program(formatted) == formatted
        else:
            # vpl takes most of Python's keywords as names, and Ruff does not.
            assert "a word of Python's" in str(formatted)
            assert not RESERVED.isdisjoint(TOKEN.findall(text))


if __name__ == "__main__":
    for number, seed in enumerate(SEEDS):
        Path(sys.argv[1], f"seed{number}").write_text(seed)
    atheris.Setup(sys.argv, try_one, custom_mutator=mutate)
    atheris.Fuzz()
