import json
from pathlib import Path

import pytest
from conftest import ROOT
from PIL import Image
from scenes import Scene, Scripted

import vpl
from vpl import specs
from vpl.expectation import expect
from vpl.generate.classify import fitting_types
from vpl.generate.compress import compress
from vpl.generate.question import Question
from vpl.generate.verify import verify
from vpl.importing.extract import extract_program

PROGRAM = 'n = image.count("cat")\nif n > 1:\n    return True\nreturn False\n'
KEY = "sk-test-0123456789"


@pytest.mark.parametrize(
    "wrapping",
    [
        "{}",
        "```python\n{}```",
        "Sure! Here it is:\n\n```\n{}```\nIt will return a bool.",
        "```vpl\n{}",
        "Here is the program:\n{}\nThis counts the cats.",
        "<think>\nreturn 1, maybe?\n</think>\n{}",
        "You wrote:\n```\nreturn x\n```\nCorrected:\n```python\n{}```\nOutput:\n```\nTrue\n```",
    ],
)
def test_the_program_is_taken_out_of_its_wrapping(wrapping):
    assert extract_program(wrapping.format(PROGRAM)) == PROGRAM
    assert extract_program(wrapping.format(PROGRAM).replace("\n", "\r\n")) == PROGRAM


def test_inline_code_is_found():
    assert (
        extract_program("Use `return image.x` for that.")
        == extract_program("```return image.x```")
        == "return image.x\n"
    )


@pytest.mark.parametrize(
    ("faulty", "feedback"),
    [
        ('return image.tally("cat") > 1', "no method `tally`"),
        ('return image.count("cat")', "the question asks for a bool"),
        ('return image.exists("two cats")', "not the name of an object"),
        ('return images[0].exists("cat")', "about one picture"),
    ],
)
def test_diagnostics_go_back_for_a_repair(faulty, feedback):
    llm = Scripted(faulty, PROGRAM)
    draft = Scene().session(llm=llm).write("Are there several cats?")
    assert feedback in llm.prompts[1][-1].content
    assert (
        draft.program.source.text == "# Are there several cats?\n# 1. Find the cats\n# 2. Decide yes or no\n" + PROGRAM
    )
    assert draft.to_json()["usage"] == {"llm_calls": 2, "prompt_tokens": 20, "completion_tokens": 4}


@pytest.mark.parametrize(("texts", "calls"), [(["return a"] * 9, 2), ([f"return a{n}" for n in range(9)], 3)])
def test_repairs_are_bounded_and_stop_when_a_program_repeats(texts, calls):
    llm = Scripted(*texts)
    with pytest.raises(vpl.WritingError, match="is not defined"):
        Scene().session(llm=llm).write("Why?")
    assert len(llm.prompts) == calls


def test_a_key_in_the_environment_selects_no_provider(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    assert vpl.Session().llm.name == "local:HuggingFaceTB/SmolLM2-1.7B-Instruct"


@pytest.mark.parametrize(
    ("question", "kind", "options"),
    [
        ("Could you tell me whether the gate is shut?", "yes or no", ()),
        ("Is there a rake or a hoe?", "yes or no", ()),
        ("Are there two or more goats?", "yes or no", ()),
        ("In this photo, is the gate shut or not?", "yes or no", ()),
        ("Is the garden gate light blue or green?", "option", ("light blue", "green")),
        ("Is the goat to the left of the barn or to its right?", "option", ("left", "right")),
        ("Is this a polar bear, a seal or a walrus?", "option", ("polar bear", "seal", "walrus")),
        ("Which is taller: the mast or the crane?", "option", ("mast", "crane")),
        ("Could you take a rough count of the goats?", "number", ()),
        ("Can you count the goats?", "number", ()),
        ("Please show me the tallest mast", "region", ()),
        ("goat with a bell", "region", ()),
        ("Blur the number plates", "picture", ()),
        ("Can you identify this bird?", "anything", ()),
        ("Can you see how many goats there are?", "number", ()),
        ("Can you find all the goats?", "region", ()),
        ("Tell me the color of the gate", "anything", ()),
        ("Create a caption for this image", "anything", ()),
        ("What is the phone number of the shop?", "text", ()),
        ("What is the number of the bus?", "text", ()),
        ("Is this safe for a cat or dog to eat?", "anything", ()),
        ("Is the cat black and white or brown?", "option", ("black and white", "brown")),
        ("Is the cat on the bed or under it?", "option", ("on", "under")),
        ("When the light is red, is the car stopped?", "yes or no", ()),
        ("Why is the gate shut?", "text", ()),
        ("How many goats and how many sheep?", "anything", ()),
        ("\u732b\u306f\u3044\u307e\u3059\u304b", "anything", ()),
    ],
)
def test_the_expected_answer(question, kind, options):
    assert (expect(question).kind, expect(question).options) == (kind, options)


@pytest.mark.parametrize(
    ("question", "reply", "mended"),
    [
        ("Is it wet?", "image.simple_query(question)", 'return image.check("Is it wet?")'),
        ("Is it wet?", 'return "yes" if image.looks("wet") else "no"', 'return image.looks("wet")'),
        (
            'Is "it" wet or dry?',
            "return image.pick(question, options)",
            'return image.pick("Is \\"it\\" wet or dry?", ["wet", "dry"])',
        ),
        (
            "How many cats?",
            'n = 0\nfor c in image.find("cat"):\n    n += 1\nreturn n',
            'n = len(image.find("cat"))\nreturn n',
        ),
    ],
)
def test_what_can_be_mended_for_free_costs_no_second_call(question, reply, mended):
    assert Scene().session(llm=Scripted(reply)).write(question).program.source.text.endswith(f"\n{mended}\n")


@pytest.mark.parametrize(
    ("question", "together", "reply", "words"),
    [
        ("Is the cat wet or dry?", 0, "return image.ask(question)", "names its possible answers"),
        ("Is the cat wet or dry?", 0, 'return "yes" if image.exists("cat") else "dry"', "names its possible answers"),
        ("Do both show a cat?", 2, 'return images[0].exists("cat")', "looks at only one"),
        ("What does this animal eat?", 0, "return know(image.read())", "needs --share-text"),
    ],
)
def test_a_program_that_does_not_suit_its_question_is_refused(question, together, reply, words):
    with pytest.raises(vpl.WritingError, match=words):
        Scene().session(llm=Scripted(reply, reply)).write(question, together=together)


def prompt(question, scene=None, **method):
    return (scene or Scene()).session(llm=Scripted(), method=vpl.Method(**method)).prompt(question)


def test_each_type_has_only_its_operations_and_masked_examples():
    counting, editing = prompt("How many goats are there?"), prompt("Blur the goats.")
    assert ("r.count(" in counting, "blur" in counting, "image.blur(" in editing) == (True, False, True)
    assert counting.count("return image.count(<pad>") == 2
    assert len(counting) < 1800 < len(prompt("Why?", prompt="simple")) < len(prompt("Why?", prompt="full")) / 2


def test_an_operation_with_no_model_is_left_out_of_the_prompt():
    scene, question = Scene(), "Is the goat closer to the camera than the gate?"
    assert "depth" in prompt(question, scene)
    scene.offers = lambda role: role != "depth"
    assert not any(
        word in prompt(question, scene, prompt=style)
        for word in ("depth(", "in_front_of")
        for style in ("full", "adaptive")
    )


def test_the_llm_can_classify_and_split_into_steps():
    llm = Scripted("It is of the type Counting.", "Step 1: Find the cats\n2) Count them", 'return image.count("cat")')
    draft = Scene().session(llm=llm, method=vpl.Method(classifier="llm", steps="llm")).write("How many cats?")
    assert (draft.type, len(draft.replies)) == ("counting", 3)
    assert "\n# 1. Find the cats\n# 2. Count them\n" in draft.program.source.text


def test_a_users_own_type_and_operation_reach_the_prompt(tmp_path):
    examples = {
        f"Is the {thing} out of focus?": f'return image.the("{thing}").sharpness() < 5'
        for thing in ("bee", "fox", "owl")
    }
    (tmp_path / "types.yaml").write_text(
        json.dumps({"types": {"focus": {"definition": "sharpness", "examples": examples}}})
    )
    settings = vpl.Settings(types=[str(tmp_path / "types.yaml")], operations=[str(ROOT / "examples/own/quality.yaml")])
    session = Scene().session(llm=Scripted('return image.the("cat").sharpness() < 5'), settings=settings)
    assert "r.sharpness() -> float" in session.prompt("Is the cat out of focus?")
    assert session.write("Is the cat out of focus?").type == "focus"


def test_the_bundled_prompts_are_current_and_every_example_is_sound(cli):
    """`vpl compress --no-llm -o specs/compressed.yaml --overwrite` writes them anew."""
    assert cli("compress", "--no-llm")[1] == (ROOT / "specs" / "compressed.yaml").read_text()
    for spec in specs.question_types().values():
        for question, program in spec.examples.items():
            verdict = verify(program, Question(question, 2 * spec.together))
            assert (verdict.faults, verdict.doubts) == ([], []), question


def test_the_compiler_has_the_last_word_on_what_an_llm_compresses():
    definitions = "r.count(name) -> int # the number\nr.the(name, index) -> Region # wrong\nr.fly() -> int # invented"
    snippets = 'Question: How many oxen?\nreturn image.tally("ox")\nQuestion: How many elk?\nreturn elk'
    llm = Scripted(definitions, snippets, 'return image.count("oxen")', "return moose")
    made = compress({"counting": specs.question_types()["counting"]}, llm)
    assert (made.definitions["Region.count"], made.definitions["Region.the"]) == ("the number", "the best match")
    assert made.types["counting"].snippets[0] == specs.Example("How many oxen?", 'return image.count("oxen")')
    assert "elk" not in str(made)


def test_stale_prompts_are_noticed_and_not_used(tmp_path, caplog):
    text = (ROOT / "specs" / "compressed.yaml").read_text().replace("kites can you see", "kites fly")
    (tmp_path / "c.yaml").write_text(text)
    assert "kites fly" in prompt("How many?", compressed=tmp_path / "c.yaml")
    (tmp_path / "c.yaml").write_text(text.replace("\nspecs: ", "\nspecs: x"))
    assert "kites fly" not in prompt("How many?", compressed=tmp_path / "c.yaml")
    assert "made from other specs" in caplog.text


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("Which photos have a dog in them?", "Does this picture show a dog?"),
        ("show me all pictures with more than 3 cars", "Does this picture show more than 3 cars?"),
        ("Which of these images don't contain people?", "Is this a picture without people?"),
        ("Which photos have no dogs?", "Is this a picture without dogs?"),
        ("Find photos taken at night.", "Was this taken at night?"),
        ("Which photos have no cats or dogs?", "Is there neither cats nor dogs?"),
        ("Which photos have a cat or a dog?", "Does this picture show either a cat or a dog?"),
        ("Which photos have 2 or more cats?", "Does this picture show 2 or more cats?"),
        ("Which photos have the most people?", "Which photos have the most people?"),
        ("Which shots are blurry?", "Is this picture blurry?"),
        ("In which photos is the cat asleep?", "Is the cat asleep?"),
        ("Which pictures are on the wall?", "Which pictures are on the wall?"),
        ("Is the cafe\u0301 \u202eopen?", "Is the caf\xe9 open?"),
    ],
)
def test_how_a_question_is_read(typed, read):
    assert Question.asked(typed).text == read


def test_a_question_that_sifts_keeps_its_wording_in_rows_and_for_pictures_together():
    typed = "Which photos have a dog?"
    row = vpl.Draft(Question.asked(typed), "").row({}, False)
    assert (row["question"], Question.asked(typed, 2).text) == (typed, typed)


def test_prompts_that_lack_a_type_are_passed_over_and_a_faulty_example_is_mended(cli):
    Path("cut.yaml").write_text(cli("compress", "--no-llm")[1].partition("  counting:")[0])
    code, out, err = cli("prompt", "How many cats?", "--compressed", "cut.yaml")
    assert (code, "r.count(" in out, "lacks a type" in err) == (0, True, True)
    Path("t.yaml").write_text(
        "types: {focus: {definition: d, examples: {'Is it sharp?': 'return image.chek(question)'}}}"
    )
    out = cli("prompt", "Is it crisp?", "--types", "t.yaml", "--type", "focus")[1]
    assert ("Is it sharp?" in out, "chek" in out) == (True, False)


def test_a_program_that_still_drops_a_word_is_pointed_out(caplog):
    llm = Scripted(*['return image.exists("goat")'] * 4)
    Scene().session(llm=llm).ask("Is there a goat but no sheep?", Image.new("RGB", (9, 9)))
    assert 'before you trust it: the question says "sheep"' in caplog.text


def test_a_direction_or_a_tally_of_two_things_goes_to_the_type_that_measures_it():
    assert fitting_types(specs.question_types(), Question("Is the old wasp lower down than the nest?")) == ["rel"]
    assert fitting_types(specs.question_types(), Question("Is the wasp nearer the top than the nest?")) == ["rel"]
    assert fitting_types(specs.question_types(), Question("Has it more wasps than nests in it?")) == ["counting"]
    assert "attr" in fitting_types(specs.question_types(), Question("Is the wasp above the nest yellow?"))


@pytest.mark.parametrize(
    ("question", "kind"),
    [
        ("Can you count five or more goats?", "yes or no"),
        ("Can you count the goats?", "number"),
        ("Is the number of goats 3 or greater?", "yes or no"),
        ("Would you say the goat is old?", "yes or no"),
        ("Do you see the goat left or right of the gate?", "option"),
        ("Do you see a goat left or right of the gate?", "yes or no"),
        ("Is anyone left or right of the gate?", "yes or no"),
        ("How many goats stand left or right of the gate?", "number"),
        ("What is left or right of the gate?", "text"),
        ("Total goats here?", "number"),
        ("More goats than sheep?", "yes or no"),
        ("Which goat is oldest? Answer with a bounding box.", "region"),
        ("What is the goat count?", "number"),
        ("Give me the bounding box of the goat.", "region"),
    ],
)
def test_roundabout_wordings(question, kind):
    assert expect(question).kind == kind
