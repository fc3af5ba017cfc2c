import pytest
from hypothesis import given
from hypothesis import strategies as st
from scenes import Scene, Scripted

from vpl.generate.framing import unframed
from vpl.generate.question import Question


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("Hello, could you count the goats?", "Could you count the goats?"),
        ("How many goats are there? Digits only, please.", "How many goats are there?"),
        ("Is there a St. Bernard? Answer yes or no.", "Is there a St. Bernard?"),
        ("The goat is asleep, right?", "Is it true that the goat is asleep?"),
        ("Find the barn, then count the goats behind it.", "Count the goats behind the barn."),
        ("Look at the farmer in the red hat. What is he holding?", "What is the farmer in the red hat holding?"),
        ("Find the goat. What is its color?", "What is the goat's color?"),
        ("Spot the gate. Is a goat to its left?", "Is a goat to the left of the gate?"),
        ("Look at the tents. How many of them are not red?", "How many tents are not red?"),
        ("Find the faces and then blur them.", "Blur the faces."),
        ("Compare the tent and the barn. Is the latter taller?", "Is the barn taller than the tent?"),
        ("Tally the oars and the canoes. Are there fewer of the latter?", "Are there fewer canoes than oars?"),
        ("Count the oars. Are there more than 5?", "Are there more than 5 oars?"),
        ("Compared with oars, are there more canoes?", "Are there more canoes than oars?"),
        ("Show me where the keys are.", "Find the keys."),
        ('Hi, tag the goat as "Hello, there".', 'Tag the goat as "Hello, there".'),
        ("Thanks! Which photos have a goat?", "Does this picture show a goat?"),
    ],
)
def test_a_frame_is_taken_off(typed, plain):
    question = Question.asked(typed)
    assert (question.text, question.typed) == (plain, typed)


@pytest.mark.parametrize(
    ("typed", "kind"),
    [
        ("Find the goat. Is it raining?", "yes or no"),
        ("Look at the clock. What time is it?", "text"),
        ("Look at the left goat. Is the goat black?", "yes or no"),
        ("Find the red tent. Is the blue one bigger?", "yes or no"),
        ("Find the gate, then count the goats.", "number"),
        ("Count the goats, then blur them.", "anything"),
        ("Can you help me? Count the goats.", "anything"),
        ("Tag the crate as: OK", "picture"),
        ("Look at the sum. Is it correct?", "yes or no"),
        ("Find all the people. Blur the one on the left.", "picture"),
        ("Look at the receipt. Is the total more than 20?", "yes or no"),
        ("Look at the shelf. How many are missing?", "number"),
        ("Look at the table. Is there a cup with coffee in it?", "yes or no"),
        ("Look at the man. Does the dog have its leash on?", "yes or no"),
        ("Count the cars on the left. Are there more on the right?", "yes or no"),
        ("Look at the sign carefully. What does it say?", "text"),
        ("Show me where the goat is and where the gate is.", "anything"),
        ("I only care about red tents. How many tents are there?", "number"),
        ("I am allergic to nuts. Is this dish safe?", "yes or no"),
        ("Can you see a goat? Is it black?", "anything"),
        ("In both pictures, is there a goat?", "yes or no"),
        ("Where is the goat: left, middle, right?", "anything"),
        ("Read the sign. Digits only.", "text"),
        ('Does the sign say "Stop. Look, then go"?', "yes or no"),
    ],
)
def test_what_bears_on_the_answer_stays_and_the_request_gives_its_kind(typed, kind):
    question = Question.asked(typed)
    assert (question.text, question.expected.kind) == (typed, kind)


def test_a_first_step_does_not_hold_the_program_to_its_own_answer():
    reply = 'return image.count("goat") > image.count("sheep")'
    draft = Scene().session(llm=Scripted(reply)).write("Count the goats, and then say if they outnumber the sheep.")
    lines = draft.program.source.text.splitlines()
    assert (lines[0], lines[-1]) == ("# Tell me whether the goats outnumber the sheep.", reply)


PARTS = 'Hi,|Find|Count|Look at|the|{goat}|\\1|not|7|left|and|then|.|?|,|:|"|it|its|the former|more|Is|I|right?|please'


@given(st.lists(st.sampled_from(PARTS.split("|")), min_size=1, max_size=12))
def test_no_thing_number_negation_or_direction_is_lost(parts):
    typed = " ".join(parts).replace(" .", ".").replace(" ?", "?").replace(" ,", ",")
    plain = unframed(typed).lower()
    assert all(word in plain for word in ("{goat}", "not", "7", "left") if word in parts)
