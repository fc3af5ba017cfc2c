import pytest
from scenes import STREET, Scene, Scripted, picture

import vpl
from vpl.generate.masking import as_example
from vpl.generate.question import Question

SECRET = "hunter2"


def ask(question, *replies, scene=None, pictures=None, feedback="", **method):
    llm = Scripted(*replies)
    session = (scene or Scene(says=lambda *_: "yes")).session(llm=llm, method=vpl.Method(**method))
    draft, results = session.ask(question, pictures or picture(), feedback=feedback)
    return draft, list(results), llm


def test_masking_cuts_out_names_literals_and_conditions():
    program = '# Why?\ncars = images[0].find("car")\nif len(cars) > 2:\n    return images[1].ask("Why so many?")\nreturn cars[0].ask("Age?")'
    assert as_example(program, Question("Why so many?"), masked=True) == (
        "<pad> = images[0].find(<pad>)\nif <pad>:\n    return images[1].ask(question)\nreturn <pad>[0].ask(<pad>)"
    )


def test_with_no_evidence_there_is_no_round():
    draft, [result], _ = ask("How many cars?", 'return image.count("car")')
    assert (result.answer, len(draft.replies)) == (2, 1)


def test_a_lint_warning_is_evidence():
    wrong, right = (f'return image.the("cat").{way}(image.the("car"))' for way in ("below", "above"))
    draft, [result], llm = ask("Is the cat above the car?", wrong, right)
    assert (result.answer, draft.to_json()["rounds"]) == (True, 2)
    assert '- `image.the("cat").below(image.the("car"))`: the question has this direction' in llm.prompts[1][-1].content


def test_the_best_is_kept_and_a_repeat_ends_the_rounds():
    doubted, broken = 'return image.count("car")', "return imagine"
    draft, _, llm = ask("How many cars are left of the cat?", doubted, broken, doubted, "unused")
    assert (draft.program.source.text.endswith(doubted + "\n"), llm.texts) == (True, ["unused"])


def test_the_papers_schedule_runs_every_round():
    draft, _, _ = ask("How many cars?", *(f'return image.count("car") + 0 * {n}' for n in range(4)), refine="always")
    assert len(draft.replies) == 4


@pytest.mark.parametrize("evasion", ['return image.the("cat").ask("What color?")', 'return image.ask("What color?")'])
def test_no_refinement_drops_or_swaps_an_object(evasion):
    first = 'return image.the("dog").ask("What color?")'
    draft, [result], _ = ask("What color is the dog?", first, evasion, first, direct=False)
    assert (result.status, draft.chosen) == ("not_found", 0)
    assert "no longer looks for the dog" in draft.rounds[1].notes[-1].text


@pytest.mark.parametrize(
    "reply", ['return image.the("dog").ask(question)', "return image.ask(question)", "return nonsense"]
)
def test_a_confirmed_absence_gets_no_invented_answer(reply):
    scene = Scene(says=lambda _, question: "no" if question.startswith("is there") else "brown")
    draft, [result], _ = ask("What color is the dog?", reply, reply, scene=scene)
    assert (result.status, result.answer) == ("not_found", None)
    assert len(draft.replies) == 1 + ("nonsense" in reply)


@pytest.mark.parametrize(
    ("question", "reply"),
    [
        ("What color is my dog?", "return image.ask(question)"),
        ("What color is the third car?", 'return image.find("car")[2].ask("Color?")'),
    ],
)
def test_nor_does_an_absence_that_is_put_in_other_words(question, reply):
    scene = Scene(says=lambda _, asked: "no" if "dog" in asked and asked.startswith("is there") else "yes")
    assert ask(question, reply, reply, scene=scene)[1][0].status == "not_found"


def test_giving_up_on_a_search_is_no_refinement_and_is_not_learned():
    first = 'return image.the("dog").above(image.the("car"))'
    draft, [result], _ = ask("Is the dog above the car?", first, "return image.check(question)", first)
    assert (draft.chosen, result.is_direct, draft.is_learned) == (0, True, False)


def test_an_unconfirmed_absence_goes_to_the_answerer_and_says_so():
    scene, reply = (
        Scene(says=lambda _, question: "yes" if question.startswith("is there") else "brown"),
        'return image.the("dog").ask(question)',
    )
    draft, [result], _ = ask("What color is the dog?", reply, reply, scene=scene)
    row = draft.row(result.to_json(), result.is_direct)
    assert (row["status"], row["answer"], row["source"]) == ("ok", "brown", "direct")


@pytest.mark.parametrize("share_text", [False, True])
def test_what_is_read_from_a_picture_is_sent_only_if_allowed(share_text):
    replies = 'return image.the("car").x + int(image.read())', 'return image.count("car")'
    _, _, llm = ask("How many cars?", *replies, scene=Scene(says=lambda *_: SECRET), share_text=share_text)
    sent = str(llm.prompts)
    assert "the run failed" in sent
    assert [SECRET in sent, "the picture shows" in sent, "car at (65, 70)" in sent] == [share_text] * 3


def test_a_region_that_does_not_look_like_its_name_is_evidence():
    scene, reply = Scene([("bus", (0, 0, 1, 1))] * 20 + STREET, says=lambda *_: "no"), 'return image.the("cat")'
    _, _, llm = ask("Find the cat.", reply, reply, scene=scene, share_text=True)
    assert "does not look like a cat" in llm.prompts[1][-1].content


def test_a_folder_is_refined_on_a_few_pictures_and_some_may_lack_the_object():
    scene, seen = Scene(says=lambda *_: "yes"), []
    detect = scene.detect
    scene.detect = lambda one: (
        seen.append(one.digest) or [r for r in detect(one) if one.pixels().getpixel((0, 0))[0] % 2]
    )
    draft, results, _ = ask(
        "Find the cat.", 'return image.the("cat")', scene=scene, pictures=[picture(n) for n in range(9)]
    )
    assert ([result.status for result in results[:2]], len(seen), len(draft.replies)) == (["not_found", "ok"], 12, 1)


def test_a_users_correction_wins_even_against_the_question_and_is_remembered():
    question, first, second = "Is there a car?", 'return image.exists("car")', 'return image.count("bus")'
    assert ask(question, first)[1][0].answer is True
    draft, [result], _ = ask(question, second, feedback="count buses instead")
    assert (result.answer, draft.source) == (0, "llm")
    draft, [result], _ = ask(question)
    assert (result.answer, draft.source, draft.entry.origin) == (0, "library", "corrected")
