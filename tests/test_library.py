import json
import sqlite3
import subprocess
import sys
import time
from pathlib import Path

import pytest
from scenes import Scene, Scripted, picture

import vpl
from vpl.generate.library import Entry, Library, library_path
from vpl.generate.question import Question
from vpl.generate.shapes import fill, shape_of

COUNT = "Are there at least 3 goats left of the barn?", 'return image.count("goat", left_of=image.the("barn")) >= 3'
LOOKS = "Is the goat white?", 'return image.the("goat").looks("white")'
EXISTS = "Is there a goat?", 'return image.exists("goat")'
WHOLE = "What is the goat chewing?", 'return image.ask("What is the goat chewing?")'
EACH = "How many goats wear bells?", 'return len([g for g in image.find("goat") if g.check("Does it wear a bell?")])'
SIZE = "How big is the goat?", 'return image.pick("How big is the goat?", ["small", "large"], about=image.the("goat"))'


def filled(known, question):
    return fill(shape_of(Question(known[0]), known[1]), Question(question))


@pytest.mark.parametrize(
    ("known", "question", "program"),
    [
        (
            COUNT,
            "are there at least five red wine glasses left of the TV",
            'return image.count("red wine glass", left_of=image.the("tv")) >= 5',
        ),
        (LOOKS, "Is the teddy bear dirty?", 'return image.the("teddy bear").looks("dirty")'),
        (EXISTS, "Is there an owl?", 'return image.exists("owl")'),
        (WHOLE, "What is the old sailor mending?", 'return image.ask("What is the old sailor mending?")'),
        (EACH, "How many cows wear bells?", EACH[1].replace("goat", "cow")),
    ],
)
def test_holes_are_filled(known, question, program):
    assert filled(known, question) == program


@pytest.mark.parametrize(
    ("known", "question"),
    [
        (COUNT, "Are there at most 3 goats left of the barn?"),
        (COUNT, "Are there at least 3 goats right of the barn?"),
        (COUNT, "Are there at least 3.5 goats left of the barn?"),
        (COUNT, "Are there at least -3 goats left of the barn?"),
        (COUNT, "Are there at least 3 goats not left of the barn?"),
        (COUNT, "Are there at least 3 goats left of the second barn?"),
        (COUNT, "Are there at least 3 goats left of the barn that is red?"),
        (LOOKS, "Isn't the goat white?"),
        (LOOKS, "Is the goat not white?"),
        (LOOKS, "Is the goat non-white?"),
        (LOOKS, "Is the left goat white?"),
        (LOOKS, "Is the oldest goat white?"),
        (LOOKS, "Is the goat white and horned?"),
        (EXISTS, "Is there no goat?"),
        (EXISTS, "Is there a goat nearby?"),
        (EXISTS, "Is there a goat grazing?"),
        (EXISTS, "Is there a goat or a cow?"),
        (EXISTS, "Is there a goat outdoors?"),
        (EACH, "How many goats wear collars?"),
        (EXISTS, "Is there a goat \u2260?"),
        (EXISTS, "Is there a background?"),
        (LOOKS, "Are the goats white?"),
        (("Is the pear ripe?", 'return image.the("pear").looks("yellow")'), "Is the plum ripe?"),
        (
            ("Are 2 cars far left?", 'return len([c for c in image.find("car") if c.x < image.x / 2]) > 1'),
            "Are 5 cars far left?",
        ),
        (('Does the sign say "Go"?', 'return "Go" in image.the("sign").read()'), 'Does the sign say "GO"?'),
        (SIZE, "How old is the goat?"),
    ],
)
def test_no_negation_direction_number_or_clause_is_lost(known, question):
    assert filled(known, question) is None


def ask(question, *replies, name="scripted", **settings):
    return Scene().session(llm=Scripted(*replies, name=name), **settings).ask(question, picture())[0]


def test_a_learned_program_serves_its_own_llm_alone():
    assert ask("Count the cats.", 'return image.count("cat")').source == "llm"
    again = ask("Count the cars.")
    assert (again.source, again.program.source.text.endswith('count("car")\n')) == ("library", True)
    other = ask("Count the cats.", 'return len(image.find("cat"))', name="other")
    assert other.source == "llm"
    assert "Count the cats" not in str(other.prompt[:-1])
    assert ask("Count the cars.", 'return image.count("car")', library=False).source == "llm"


def test_a_doubted_program_is_not_learned_and_a_spoilt_one_is_not_reused():
    ask("Count the cats.", *['return image.count("car")'] * 2)
    assert all(entry.origin == "seed" for entry in Library(library_path()).entries())
    Library(library_path()).offer([Entry("Count the cats.", "return image.gone()", llm="scripted")])
    assert ask("Count the cats.", 'return image.count("cat")').source == "llm"
    assert ask("Count the cats.").source == "library"


def test_the_selector():
    library = Library(None)
    offers = [("learned", 0.5), ("learned", 0.5), ("learned", 0.1), ("corrected", 9), ("learned", 0), ("corrected", 9)]
    kept = [library.offer([Entry("Why?", "return 1", llm="m", origin=origin, doubt=doubt)]) for origin, doubt in offers]
    assert (kept, len(library.entries())) == ([1, 0, 1, 1, 0, 1], 1)


def test_entries_are_listed_exported_removed_and_imported(cli):
    ask("Count the cats. \x1b[2J\u00e9", 'return image.count("cat")')
    [entry] = map(json.loads, cli("library", "--json")[1].splitlines())
    assert 'image.count("cat")' in cli("library", "show", entry["id"])[1]
    assert cli("library", "export", "mine.jsonl")[0] == 0
    assert "nothing was removed" in cli("library", "remove", entry["id"], 99999)[2]
    assert cli("library", "remove", entry["id"])[0] == 0
    assert cli("library")[1] == ""
    assert cli("library", "import", "mine.jsonl")[0] == 0
    assert json.loads(cli("library", "--json")[1]) | {"id": 0} == entry | {"id": 0}
    Path("bad.jsonl").write_text('{"question": "a", "program": "return x", "llm": "m"}\n')
    assert cli("library", "import", "bad.jsonl")[0] == 1


@pytest.mark.parametrize("fault", ["damaged", "newer"])
def test_a_library_that_cannot_be_used_is_left_as_it_is(cli, caplog, fault):
    library_path().parent.mkdir()
    if fault == "damaged":
        library_path().write_text("not a database " * 99)
    else:
        sqlite3.connect(library_path()).execute("PRAGMA user_version = 99").connection.close()
    before = library_path().read_bytes()
    assert isinstance(ask("Count the cats.", 'return image.count("cat")'), vpl.Draft)
    assert "going on without the program library" in caplog.text
    assert (cli("library")[0], library_path().read_bytes()) == (2, before)


WRITER = """
import sys
from vpl.generate.library import *
for n in range(int(sys.argv[2])):
    Library(library_path()).offer(Entry(f"{sys.argv[1]} {n} {part}", "return 1", llm="m") for part in range(5))
    print(flush=True)
"""


def test_concurrent_writers_lose_nothing_and_a_kill_leaves_whole_transactions():
    def start(name, rounds):
        return subprocess.Popen([sys.executable, "-c", WRITER, name, str(rounds)], stdout=subprocess.PIPE)

    with start("a", 20) as first, start("b", 20) as second, start("c", 10**6) as doomed:
        doomed.stdout.readline()
        time.sleep(0.05)
        doomed.kill()
        assert (first.wait(), second.wait()) == (0, 0)
    questions = [entry.question[0] for entry in Library(library_path()).entries()]
    assert (questions.count("a"), questions.count("b"), questions.count("c") % 5) == (100, 100, 0)
