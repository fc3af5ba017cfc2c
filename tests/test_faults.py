"""Faults of the machine, brought on for real in a process of its own."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

import vpl
from vpl.folders import cache_folder
from vpl.output import RowFile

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


def test_a_damaged_result_cache_is_started_anew(cli):
    clean = cli(*RUN[3:])
    for file in (cache_folder() / "results").rglob("cache.db"):
        file.write_bytes(b"\xff" * file.stat().st_size)
    code, out, err = cli(*RUN[3:])
    assert (code, out, "was damaged" in err) == (0, clean[1], True)
    assert cli(*RUN[3:]) == clean


def test_a_cache_that_cannot_be_written_costs_only_a_warning(cli):
    (cache_folder() / "results").write_text("a file, as permissions do not stop root")
    code, out, err = cli(*RUN[3:])
    assert (code, len(out.splitlines()), err.count("going on without the result cache")) == (0, 40, 1)


def test_processes_share_a_new_cache():
    children = [subprocess.Popen([*RUN, "--json"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) for _ in range(3)]
    [(out, err)] = {child.communicate() for child in children}
    assert (len(out.splitlines()), err) == (40, b"40 ok\n")


def test_a_second_process_cannot_write_to_an_output_in_use(cli):
    with subprocess.Popen([*RUN, "-o", "rows.jsonl", "--json"], stdout=subprocess.PIPE) as child:
        child.stdout.readline()
        child.send_signal(signal.SIGSTOP)
        outcomes = [cli(*RUN[3:], "-o", "rows.jsonl", flag) for flag in ("--resume", "--overwrite")]
        child.send_signal(signal.SIGCONT)
        child.communicate()
    assert [(code, "another vpl process" in err) for code, _, err in outcomes] == [(2, True)] * 2
    assert widths() == list(range(10, 50))


def test_resuming_drops_no_row_that_was_written_while_its_models_loaded(cli):
    late = RowFile(Path("rows.jsonl"), resume=True)
    late.begin(vpl.load("p.vpl"), {}, [])
    cli(*RUN[3:], "-o", "rows.jsonl")
    with pytest.raises(vpl.SetupError, match="meanwhile"), late.writing():
        pass
    assert widths() == list(range(10, 50))
