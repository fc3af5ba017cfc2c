"""Faults of the machine, brought on for real in a process of its own."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

VPL = [sys.executable, "-m", "vpl"]
RUN = [*VPL, "run", "p.vpl", "in"]

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="it needs POSIX signals and limits")


@pytest.fixture(autouse=True)
def job(cli):
    Path("in").mkdir()
    for width in range(10, 50):
        Image.effect_noise((width, 200), 99).save(f"in/{width}.png")
    Path("p.vpl").write_text("return image.width + 0 * sum(n for n in range(3000))")


def widths():
    return [json.loads(line)["answer"] for line in Path("rows.jsonl").read_text().splitlines()]


@pytest.mark.parametrize(("sign", "code"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_an_interrupted_batch_resumes(cli, sign, code):
    command = [*RUN, "-o", "rows.jsonl", "--json"]
    # A test runner in the background ignores SIGINT, and so would its child.
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as child:
        child.stdout.readline()
        child.send_signal(sign)
        assert b"Traceback" not in child.communicate()[1]
    assert child.returncode == code
    assert cli("run", "p.vpl", "in", "-o", "rows.jsonl", "--resume")[0] == 0
    assert widths() == list(range(10, 50))


def test_a_closed_pipe_ends_the_run_quietly():
    with subprocess.Popen(RUN, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        child.stdout.close()
        assert (child.stderr.read(), child.wait()) == (b"", 141)


def with_little_room(*arguments):
    """No file can grow past a kilobyte."""
    import resource

    done = subprocess.run(
        arguments,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
    )
    assert (done.returncode, "Traceback" in done.stderr, "File too large" in done.stderr) == (2, False, True)


def test_a_full_disk_loses_no_row_and_spoils_no_file(cli):
    with_little_room(*RUN, "-o", "rows.jsonl")
    assert cli("run", "p.vpl", "in", "-o", "rows.jsonl", "--resume")[0] == 0
    assert widths() == list(range(10, 50))

    text = "return  [" + "image.x," * 300 + "]"
    Path("long.vpl").write_text(text)
    with_little_room(*VPL, "fmt", "long.vpl")
    Path("p.vpl").write_text("return image.blur([])")
    with_little_room(*RUN, "-o", "out")
    assert (Path("long.vpl").read_text(), list(Path("out").iterdir())) == (text, [])


def test_with_no_network_the_missing_model_is_named(tmp_path):
    Path("p.vpl").write_text('return image.count("cat")')
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path), "HF_HUB_CACHE": str(tmp_path)}
    done = subprocess.run(RUN, capture_output=True, text=True, env=offline)
    assert (done.returncode, "Traceback" in done.stderr) == (2, False)
    assert "cannot download facebook/detr-resnet-50" in done.stderr
