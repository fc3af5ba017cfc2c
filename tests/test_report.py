"""The report, in headless Chromium."""

import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright
from scenes import Scene, Scripted, picture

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
