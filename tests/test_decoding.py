"""The decoding grammar, against the Lark grammar and the checker."""

import random

import pytest
from llguidance import LLMatcher, LLTokenizer

from vpl import specs
from vpl.generate.decoding import decoding_grammar
from vpl.generate.question import Question
from vpl.generate.verify import verify

BYTES = LLTokenizer("byte")
EXAMPLES = [
    (Question(text, 2 * spec.together), program)
    for spec in specs.question_types().values()
    for text, program in spec.examples.items()
]


def matcher(question):
    made = LLMatcher(
        BYTES, LLMatcher.grammar_from_lark(decoding_grammar(question, list(specs.operations()))), log_level=0
    )
    assert not made.is_error(), made.get_error()
    return made


def accepts(question, program):
    made = matcher(question)
    return made.try_consume_tokens(list(program.encode())) == len(program.encode()) and made.is_accepting()


def test_it_can_spell_every_example():
    assert [program for question, program in EXAMPLES if not accepts(question, program)] == []


@pytest.mark.parametrize(
    "program",
    [
        'return image.exists("cat")',
        'return image.count("goat")',
        'return image.spot("goat")',
        "return True",
        'return image.count("goat") > 7',
    ],
)
def test_it_cannot_spell_another_object_type_operation_or_number(program):
    assert accepts(Question("Are there over 3 goats?"), 'return image.count("goat") > 3')
    assert not accepts(Question("Are there over 3 goats?"), program)


def test_whatever_it_spells_checks_and_suits_the_question():
    draw = random.Random(0)
    odd = [
        'Say "hi" \\ {now}?',
        "?",
        "\u732b",
        "How many goats and how many sheep?",
        "Is it 2.5 or 3?",
        "Blur it",
        "Find",
    ]
    for question in [*(question for question, _ in EXAMPLES), *map(Question, odd * 5)]:
        made, written = matcher(question), []
        while not made.is_stopped():
            allowed = [token for token, bias in enumerate(made.compute_logit_bias()[:256]) if bias]
            if not allowed or (made.is_accepting() and draw.random() < 0.6):
                break
            written.append(ord('"') if len(allowed) > 50 and ord('"') in allowed else draw.choice(allowed))
            made.consume_token(written[-1])
        verdict = verify(bytes(written).decode(), question)
        assert {fault.code for fault in verdict.faults} <= {"wrong-input", "record-key"}, (
            question,
            verdict.text,
            verdict.faults,
        )


@pytest.mark.parametrize(
    ("question", "is_guessed"),
    [
        ("Does the goat stand left or right of the gate?", False),
        ("Is the goat above or below the gate?", False),
        ("Is the goat facing left or right?", True),
        ("Is the goat behind or in front of the gate?", True),
    ],
)
def test_a_side_is_measured_and_not_guessed(question, is_guessed):
    assert accepts(Question(question), "return image.pick(question, options)") == is_guessed


@pytest.mark.parametrize(
    ("question", "right", "wrong"),
    [
        ("Is there a camera?", 'image.exists("camera")', 'image.exists("person")'),
        ("How many photos are on the desk?", 'image.count("photo")', 'image.count("camera")'),
        ("Is anyone asleep?", 'image.check(question, about=image.the("person"))', 'image.exists("anyone")'),
        (
            "Is the biggest goat wet?",
            'image.check(question, about=image.the("biggest goat"))',
            'image.check(question, about=image.the("goat"))',
        ),
        (
            "How many goats?",
            'image.count("goat")',
            'len([r for r in image.find("goat") if r.check("Is this a goat?")])',
        ),
        ("How many red cars are parked?", 'image.count("red car")', 'image.count("car")'),
        (
            "How many goats are left of the gate?",
            'image.count("goat", left_of=image.the("gate"))',
            'image.count("goat")',
        ),
        ("Blur the goat farthest left", 'image.blur(image.find("leftmost goat"))', 'image.blur(image.find("goat"))'),
        (
            "Is the goat further left than the gate?",
            'image.the("goat").left_of(image.the("gate"))',
            "image.check(question)",
        ),
        ("Blur the goat.", 'image.blur(image.find("goat"))', 'image.blur_background(image.find("goat"))'),
        ("Blur all but the goat.", 'image.blur_background(image.find("goat"))', 'image.blur(image.find("goat"))'),
        ("Hide the goat.", 'image.cover(image.find("goat"))', 'image.cover(image.find("goat"), fill="goat")'),
        ("Hide the red tent.", 'image.cover(image.find("red tent"))', 'image.cover(image.find("tent"))'),
        (
            "Box the goat nearest the left edge",
            'min(image.find("goat"), key=lambda r: r.x)',
            'image.the("goat", left_of=image.the("goat"))',
        ),
        ("Count the goats and tell me.", 'image.count("goat")', 'image.count("goat") + image.count("goat")'),
        ("How many wet goats?", 'image.count("wet goat")', 'image.count("goat") - image.count("wet goat")'),
    ],
)
def test_it_spells_what_the_question_says_and_nothing_more(question, right, wrong):
    assert [accepts(Question(question), f"return {program}") for program in (right, wrong)] == [True, False]


@pytest.mark.parametrize(
    ("question", "program"),
    [
        ("Is there a man who is wearing a hat?", "image.check(question)"),
        ("Is there a goat that is sleeping?", 'image.exists("sleeping goat")'),
        ("Is there a goat and a cat that is black?", 'image.exists("goat") and image.exists("black cat")'),
        ("Is there a kite that is red or blue?", "image.check(question)"),
        ("Is there a car that is dark blue?", 'image.exists("dark blue car")'),
        ("Is there anything that is red?", 'image.exists("red object")'),
        ("Are there pictures on the wall?", 'image.exists("picture")'),
        (
            "How many people are there that are wearing hats?",
            'len([r for r in image.find("person") if r.check("Is a hat worn?")])',
        ),
    ],
)
def test_a_clause_leaves_the_right_program_within_reach(question, program):
    assert accepts(Question(question), f"return {program}")
