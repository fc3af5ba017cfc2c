import textwrap
import warnings
from collections import Counter
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st
from programs import Programs
from scenes import Scene, picture

import vpl
from vpl import types
from vpl.compiler.check import check
from vpl.diagnostics import Source
from vpl.runtime.cache import ResultCache
from vpl.runtime.plan import Plan, plan
from vpl.runtime.runner import Runner

PIECES = [
    *"()[]{}:,.=+-*/<>\"'#\\!\n\t é",
    "\n    ",
    "if ",
    "else",
    "elif ",
    "for ",
    " in ",
    "return ",
    "param ",
    "lambda ",
    "not ",
    'f"',
    "image",
    "x",
    "1",
    '"""',
    "key=",
    "max",
]


def lint_cleanly(text):
    source = Source(text)
    checked = check(source)
    for found in checked if isinstance(checked, list) else ():
        assert found.message and found.hint
        assert 0 <= found.span.start <= found.span.end <= len(source.text)
        assert not any(word in source.render(found) for word in ("Token(", "$END", "__ANON", "LPAR"))


@settings(max_examples=1500)
@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_no_text_makes_the_compiler_raise(text):
    lint_cleanly(text)


def test_no_damaged_program_makes_the_compiler_raise():
    for seed in range(1200):
        random = Random(seed)
        text = Programs(random, visual=True, slips=0.1).program()
        for _ in range(random.randint(0, 3)):
            at = random.randrange(len(text))
            text = text[:at] + random.choice(["", *PIECES]) + text[at + random.randint(0, 3) :]
        lint_cleanly(text)


def has_type(value, kind):
    if isinstance(kind, types.ListOf):
        return isinstance(value, list) and all(has_type(item, kind.item) for item in value)
    if isinstance(kind, types.Record):
        return all(has_type(value[name], field) for name, field in kind.fields)
    return type(value).__name__ in (kind.name, *(["int"] if kind == types.FLOAT else []))


def test_a_program_that_checks_meets_no_type_error():
    statuses = Counter()
    for seed in range(2500):
        programs = Programs(Random(seed), visual=seed % 2, slips=0.15)
        program = check(Source(f"n = 5\nreturn {programs.expression(depth=2)}"))
        if isinstance(program, vpl.Program) and not plan(program, {}, Scene()).obstacles:
            result = Scene().session().run_one(program, picture())
            statuses[result.status] += 1
            assert result.status != "ok" or has_type(result.answer, program.answer_type), program.source.text
    assert statuses["ok"] > 800


def python_value(text):
    scope = {}
    with warnings.catch_warnings(action="ignore"):
        exec("def program():\n" + textwrap.indent(text, "    "), scope)
    return scope["program"]()


def test_what_is_shared_with_python_gives_pythons_values():
    agreed = 0
    for seed in range(1500):
        programs = Programs(Random(seed))
        text = programs.program() if seed % 3 == 0 else f"n = 5\nreturn {programs.expression()}"
        result = Scene().run(text)
        try:
            expected = python_value(text)
        except (ArithmeticError, ValueError, IndexError):
            # Python also fails on a binding that the answer does not need.
            assert result.status != "ok" or seed % 3 == 0, text
        else:
            assert repr(result.answer) == repr(expected), text
            agreed += 1
    assert agreed > 700


def test_planned_and_naive_evaluation_agree():
    statuses = Counter()
    for seed in range(500):
        programs = Programs(Random(seed), visual=True)
        program = vpl.compile(programs.program() if seed % 2 else f"n = 5\nreturn {programs.expression('bool')}")
        session = Scene().session()
        [naive] = Runner(session.models, session.device, ResultCache(None)).run(Plan(program, {}), [[picture()]])
        statuses[naive.status] += 1
        for batch in (1, 4):
            for planned in Scene(batch=batch).session().run(program, [picture(), picture(1)]):
                assert planned.to_json() | {"models": 0} == naive.to_json() | {"models": 0}, program.source.text
    assert min(statuses[status] for status in ("ok", "not_found", "error")) >= 10
