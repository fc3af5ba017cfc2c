"""The report, in headless Chromium."""

import itertools
import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright
from scenes import Scene, Scripted, picture

import vpl
from vpl.report.page import Report

ATTACK = "</pre></title><img src=x onerror=\"document.title='broken'\">"
QUIET = ["--disable-gpu", "--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0
        yield playwright.chromium.launch(executable_path=program, args=QUIET, chromium_sandbox=not is_root)


@pytest.fixture
def opened(browser):
    page, requests = browser.new_page(), []
    page.on("request", lambda request: requests.append(request.url))
    yield lambda path: page.goto(Path(path).absolute().as_uri()) and page
    assert len([url for url in requests if not url.startswith("data:")]) == 1
    page.close()


def test_one_picture_shows_values_boxes_crops_and_rounds_and_text_stays_text(opened, tmp_path):
    picture().save(tmp_path / "<b>.png")
    first = 'return image.the("car").ask("What?")'
    llm = Scripted(first, 'cat = image.the("cat")\n' + first.replace('image.the("car")', "cat"))
    session = Scene(says=lambda *_: ATTACK).session(llm=llm)
    draft, [result] = session.ask(f"What is the cat? {ATTACK}", tmp_path / "<b>.png", feedback="use the cat")
    report = Report(draft.program, draft)
    report.add(result)
    (tmp_path / "r.html").write_text(report.html())
    page = opened(tmp_path / "r.html")
    assert page.title() == f"What is the cat? {ATTACK}"
    assert (page.locator("img").count(), page.locator("article h2").inner_text()) == (0, ATTACK)
    row = page.locator("tr", has_text='cat = image.the("cat")')
    assert "cat at (62, 46)" in row.inner_text()
    assert row.locator(".crop").first.bounding_box()["height"] > 40
    assert [page.locator("rect").get_attribute(name) for name in ("x", "y", "width")] == ["55.0", "40.0", "15.0"]
    assert "use the cat" in page.locator(".round").first.inner_text()
    assert page.locator(".removed").inner_text() == f"- {first}"


def test_a_folder_is_a_gallery_that_filters_by_answer(opened, cli):
    Path("in").mkdir()
    for width in (10, 200, 300):
        picture().resize((width, 50)).save(f"in/{width}.png")
    Path("in/broken.png").write_text("no")
    Path("p.vpl").write_text("return image.width > 100")
    assert cli("run", "p.vpl", "in", "--report", "r.html")[0] == 1
    assert "already exists" in cli("run", "p.vpl", "in", "--report", "r.html")[2]
    page = opened("r.html")
    for label, shown in (("yes (2)", 2), ("error (1)", 1), ("all (4)", 4)):
        page.select_option("#filter", label=label)
        assert page.locator("article:visible").count() == shown


def report_of(text, scene, folder):
    picture().resize((400, 200)).save(folder / "a.png")
    program = vpl.compile(text)
    report = Report(program)
    report.add(scene.session().run_one(program, folder / "a.png"))
    (folder / "r.html").write_text(report.html(), encoding="utf-8")
    return folder / "r.html"


def test_each_value_is_shown_once(opened, tmp_path):
    text = 'cats = image.find("cat")\nn = len(cats) + image.count("car")\nif n > 0:\n    a = n + 1\nelse:\n    a = 0\nreturn a'
    page = opened(report_of(text, Scene(), tmp_path))
    shown = [row.locator("code").all_inner_texts() for row in page.locator("tr").all()]
    assert shown == [['image.find("cat")'], ['image.count("car")', "n"], [], ["a"], [], [], []]


def test_the_labels_of_boxes_with_one_corner_do_not_overlap(opened, tmp_path):
    scene = Scene([("cat", (50, 50, 90, 90)), ("dog", (50, 50, 200, 150)), ("person", (52, 51, 300, 190))])
    page = opened(report_of('return image.find("object")', scene, tmp_path))
    boxes = [label.bounding_box() for label in page.locator("svg text").all()]
    assert len(boxes) == 3
    for one, other in itertools.combinations(boxes, 2):
        assert any(
            abs(one[at] - other[at]) > min(one[side], other[side]) - 2 for at, side in (("x", "width"), ("y", "height"))
        )


def test_text_that_was_read_keeps_its_lines_and_cannot_turn_the_page_round(opened, tmp_path):
    page = opened(report_of("return image.read()", Scene(says=lambda *_: "one\n\u202etwo</h2>"), tmp_path))
    assert page.locator("article h2").inner_text() == "one\n\\u202etwo</h2>"
    assert "\u202e" not in page.content()


def test_a_param_and_a_file_name_stay_text_in_a_gallery(opened, cli):
    for name in ("a.png", f"{ATTACK.replace('/', '')}.png"):
        picture().save(name)
    Path("p.vpl").write_text('param note = ""\nreturn note')
    cli("run", "p.vpl", ".", "--set", f'note=">{ATTACK}', "--report", "r.html")
    page = opened("r.html")
    page.select_option("#filter", index=1)
    assert (page.title(), page.locator("img").count()) == ("p.vpl", 0)
    assert page.locator("article:visible h2").all_inner_texts() == [f'">{ATTACK}'] * 2
