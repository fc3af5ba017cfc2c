import gc
import weakref
from itertools import count, islice

import numpy as np
import pytest
from scenes import Scene, answer, picture

import vpl
from vpl.runtime.scheduler import Kernel, Scheduler, call


def red_if(condition):
    return lambda region, _: "yes" if condition(region) else "no"


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        (
            '[image.count(name) for name in ["People", "a car", " CATS ", "dogs", "sofa", "buses", "knives"]]',
            [3, 2, 1, 0, 0, 0, 0],
        ),
        ('[image.count("animal"), image.count("vehicles"), image.count("teddy bears")]', [1, 2, 0]),
        ('image.count("person", right_of=image.the("car"))', 2),
        ('image.count("person", right_of=image.the("car"), above=image)', 1),
        ('image.count("all people") + image.count("orange striped dogs")', 3),
        ('max(image.find("car"), key=lambda car: (car.label, -car.area)).left', 150),
        ('any([image.find(name) for name in ["dog", "cat"]])', True),
        ("[r.x for r in []]", []),
        ("max((n for n in [1, 2]\n if n > 0), key=lambda n:\n -n)", 1),
        ('image.count("person", near=image.the("person"))', 0),
        ('image.the("cat", on=image.the("car")).label', "cat"),
        ('image.the("car").on(image.the("cat"))', False),
        ('image.the("cat").overlaps(image.the("car")) and not image.the("cat").inside(image.the("car"))', True),
        ('image.the("cat").inside(image) and image.the("cat").left_of(image)', True),
        ('image.side("right").the("person").left', 120),
        ("image.crop(100, -5, 500, 100).crop(0, 0, 150, 100).width", 50),
        ('image.the("car").side("above").bottom', 70),
        ("distance(image.crop(0, 0, 2, 2), image.crop(3, 4, 5, 6))", 5),
        ('image.exists("dog") and image.the("dog").looks("brown")', False),
        ('f"{image.count("cat")} cat"', "1 cat"),
    ],
)
def test_operations(expression, expected):
    assert answer(f"return {expression}") == expected


def test_adjectives_and_kinds_narrow_a_name():
    assert answer('return image.the("red car").left', Scene(says=red_if(lambda region: region.left > 100))) == 150
    kinds = Scene(says=lambda region, _: {10: "man", 120: "woman", 100: "girl"}[region.left])
    assert answer('return [image.count(name) for name in ["men", "woman", "children", "boy"]]', kinds) == [1, 1, 1, 0]


@pytest.mark.parametrize(
    ("expression", "status", "words"),
    [
        ('image.the("dog").x', "not_found", "found no 'dog'"),
        ('image.find("dog")[0]', "not_found", "empty"),
        ('min(image.find("dog"), key=lambda d: d.x)', "not_found", "nothing to choose"),
        ('best(image.find("dog"), "a dog")', "not_found", "no regions"),
        ("image.crop(300, 0, 400, 9)", "not_found", "empty"),
        ("1 / 0", "error", "division by zero"),
        ('int("abc")', "error", "'abc'"),
        ("(-8) ** 0.5", "error", "fractional"),
        ("[1 / (p.left - 120) for p in image.find('person')]", "error", "division by zero"),
        ("9 ** 9 ** 9", "error", "limit"),
        ("'a' * 10 ** 12", "error", "limit"),
        ("len(range(10 ** 30))", "error", "limit"),
        ("str([[[1] * 999] * 999] * 999)", "error", "limit"),
        ("any(sum([1] * 900000) < 0 for i in range(900000))", "error", "limit"),
    ],
)
def test_a_run_that_has_no_answer_says_where_and_why(expression, status, words):
    result = Scene().run(f"a = 1\nreturn {expression}")
    assert (result.status, result.answer, result.span["line"]) == (status, None, 2)
    assert words in result.message


def test_an_answer_that_json_cannot_hold_is_an_error():
    assert "not finite" in Scene().run('return [float("inf")]').message


def test_regions_of_two_pictures_have_no_relation():
    assert "different pictures" in Scene().run("return images[0].near(images[1])", [picture(), picture()]).message


def test_what_the_answer_does_not_need_is_never_evaluated():
    scene = Scene()
    text = 'dog = image.the("dog")\nif image.check("Rain?"):\n    a = 1 / 0\nelse:\n    a = 2\nreturn 3'
    assert answer(text, scene) == 3
    assert not scene.batches
    assert scene.session().explain(vpl.compile(text)).models == {}


def test_equal_calls_are_shared():
    scene = Scene()
    answer(
        'return [image.ask("What?") + image.ask("What?") for p in image.find("person") if image.exists("cat")]', scene
    )
    assert (len(scene.calls("detect")), len(scene.calls("answer"))) == (1, 1)


def test_the_cheap_side_goes_first_only_where_the_other_cannot_fail():
    scene = Scene()
    assert answer('return image.check("Rain?") and image.exists("dog")', scene) is False
    assert not scene.calls("answer")
    assert Scene().run('return image.the("dog").looks("wet") and False').status == "not_found"
    assert answer('return image.check("Rain?") and 1 / 0 > 0', Scene(says=lambda *_: "no")) is False


def test_a_search_stops_at_its_first_hit_unless_batches_pay():
    text = """
for p in image.find("person"):
    if p.looks("red") and 1 / (p.left - 120) < 0:
        return p.left
return 0"""
    for batch, calls in ((1, 1), (8, 3)):
        scene = Scene(says=lambda *_: "yes", batch=batch)
        assert answer(text, scene) == 10
        assert len(scene.calls("answer")) == calls


def test_calls_are_batched_across_elements_and_pictures():
    scene = Scene(batch=8)
    scene.run('return [p.looks("red") for r in images for p in r.find("person")]', [picture(), picture(1)])
    assert [len(batch) for batch in scene.batches] == [2, 6]


def test_a_batch_is_halved_after_running_out_of_memory_and_a_bad_item_fails_alone():
    def double(items):
        if len(items) > 2:
            raise MemoryError
        return [12 // item for item in items]

    def job(item):
        try:
            return call(kernel, item)
        except ZeroDivisionError:
            return None

    kernel = Kernel(double, batch=8)
    jobs = [lambda item=item: job(item) for item in (1, 2, 0, 3, 4, 6, 12, 1)]
    assert list(Scheduler().stream(jobs, 8)) == [12, 6, None, 4, 3, 2, 1, 12]
    assert kernel.batch == 2


def test_an_endless_stream_is_read_as_needed_and_leaves_nothing_behind():
    scene, seen = Scene(), []
    detect = scene.detect
    scene.detect = lambda picture: seen.append(weakref.ref(picture)) or detect(picture)
    results = scene.session().run(vpl.compile('return image.count("cat")'), (picture() for _ in count()))
    assert [result.answer for result in islice(results, 50)] == [1] * 50
    results.close()
    gc.collect()
    assert len(seen) < 55
    assert not any(reference() for reference in seen)


def test_a_long_chain_of_bindings_runs():
    text = 'n = image.count("cat")\n' + "n = n + 1\n" * 3000 + "return n"
    assert answer(text) == 3001
    assert len(Scene().session().explain(vpl.compile(text)).calls) == 1


def test_the_trace_has_spans_values_models_and_times():
    text = 'cats = image.count("cat")\nreturn cats + 1'
    steps = Scene().run(text).trace
    assert [(text[slice(*step.span)], step.value, step.models) for step in steps] == [
        ('image.count("cat")', 1, ("scripted detect",)),
        ('cats = image.count("cat")', 1, ()),
    ]
    assert all(step.seconds > 0 for step in steps)


def test_params_are_typed():
    text = 'param name = "cat"\nparam least = 0.5\nreturn image.count(name) > least'
    assert Scene().run(text, name="car", least=np.int64(2)).answer is False
    with pytest.raises(vpl.SetupError, match="is a float"):
        Scene().run(text, least="many")
    with pytest.raises(vpl.SetupError, match="did you mean `name`"):
        Scene().run(text, nam="car")


def test_explain_counts_shared_calls_once():
    text = """a = image.ask("What?")
b = [p.check("Hat?") for p in image.find("person")]
return a + image.ask("What?") + str(b * image.count("cat"))"""
    calls = Scene().session().explain(vpl.compile(text)).calls
    assert [(call.work, call.times, call.lines) for call in calls] == [
        ("encode image", "1", (1, 3)),
        ('answer image.ask("What?")', "1", (1, 3)),
        ("detect all objects", "1", (2, 3)),
        ("encode p", "1 for each p", (2,)),
        ('answer p.check("Hat?")', "1 for each p", (2,)),
    ]
