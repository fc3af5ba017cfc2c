"""Makes the pictures in pictures/ by running the examples. The report's screenshot needs Chromium and Playwright."""

import os
import shutil
import tempfile
from pathlib import Path

from PIL import Image, ImageDraw
from playwright.sync_api import sync_playwright

import vpl
from vpl.report.page import Report

ROOT = Path(__file__).parent.parent
HEIGHT = 240


def example(name):
    return (ROOT / "examples" / f"{name}.vpl").read_text()


# For each picture, the programs and photos that stand side by side in it.
SHEETS = {
    "found": [('return image.tag(image.find("cup or spoon"))', "coffee")],
    "tripod": [('return image.tag(image.the("tripod"))', "photographer")],
    "nearer": [('return image.tag([image.the("person"), image.the("flag")])', "astronaut")],
    "young": [(example("young").replace("return", "young =") + 'return image.tag(image.the("cat"), young)', "cat")],
    "edits": [
        *((example(name), "astronaut") for name in ("hide_faces", "emoji", "portrait")),
        (example("color_pop"), "coffee"),
    ],
    "tag": [(example("tag"), "coffee")],
}


def sheets(session, folder):
    for name, parts in SHEETS.items():
        made = [
            session.run_one(vpl.compile(text), f"examples/photos/{photo}.jpg").answer.pixels for text, photo in parts
        ]
        made = [one.resize((one.width * HEIGHT // one.height, HEIGHT), Image.Resampling.LANCZOS) for one in made]
        sheet = Image.new("RGB", (sum(one.width + 4 for one in made) - 4, HEIGHT), "white")
        for at, one in enumerate(made):
            sheet.paste(one, (sum(before.width + 4 for before in made[:at]), 0))
        sheet.save(folder / f"{name}.jpg", quality=85)
    label = Image.new("RGB", (360, 120), "#f3e9d2")
    ImageDraw.Draw(label).multiline_text((20, 15), "Plum jam\nBest before May", "#40202a", font_size=38)
    label.save(folder / "label.jpg", quality=85)


def screenshot(session, folder):
    program = vpl.load("examples/stirring.vpl")
    report = Report(program)
    report.add(session.run_one(program, "examples/photos/coffee.jpg"))
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        Path(scratch, "r.html").write_text(report.html(), encoding="utf-8")
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), chromium_sandbox=os.geteuid() != 0
        )
        page = browser.new_page(viewport={"width": 1200, "height": 300})
        page.goto(Path(scratch, "r.html").as_uri())
        page.screenshot(path=folder / "report.jpg", full_page=True, quality=85)


if __name__ == "__main__":
    os.chdir(ROOT)
    with vpl.Session() as shared:
        sheets(shared, ROOT / "docs" / "pictures")
        screenshot(shared, ROOT / "docs" / "pictures")
