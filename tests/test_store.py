import os
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import vpl
from vpl.runtime.models import store
from vpl.specs import Model


@pytest.fixture
def model(tmp_path):
    (tmp_path / "config.json").write_text("{}")
    return Model(name=str(tmp_path), revision="1", architecture="detr", licence="", megabytes=0)


@pytest.fixture
def exporter(monkeypatch):
    """Stands in for the exporting process, and ends each time with the next of `codes`."""

    def run(command, **_):
        run.count += 1
        (command[-1] / "graph.onnx").write_text("weights")
        time.sleep(0.1)
        return subprocess.CompletedProcess(command, run.codes.pop(0), b"", b"Traceback\nValueError: no good\n")

    run.count = 0
    monkeypatch.setattr(subprocess, "run", run)
    return run


def test_concurrent_first_runs_export_once(model, exporter):
    exporter.codes = [0]
    with ThreadPoolExecutor(3) as pool:
        [folder] = set(pool.map(lambda _: store.fetch(model, "int8"), range(3)))
    assert (exporter.count, (folder / "graph.onnx").read_text()) == (1, "weights")


@pytest.mark.parametrize(("code", "words"), [(1, "ValueError: no good"), (-9, "killed")])
def test_a_failed_export_leaves_nothing_and_the_next_works(model, exporter, code, words):
    exporter.codes = [code, 0]
    folder = store.export_folder(model, "int8")
    with pytest.raises(vpl.SetupError, match=words):
        store.fetch(model, "int8")
    assert not folder.exists()
    folder.with_name(f"{folder.name}.partial-of-a-killed-run").mkdir()
    assert store.is_whole(store.fetch(model, "int8"))
    assert [path for path in folder.parent.iterdir() if path.is_dir()] == [folder]


@pytest.mark.parametrize(("name", "text"), [("graph.onnx", "we"), ("graph.onnx", "\0" * 7), ("manifest.json", "[]")])
def test_a_damaged_export_is_rebuilt(model, exporter, name, text):
    exporter.codes = [0, 0]
    folder = store.fetch(model, "int8")
    os.utime(folder / "manifest.json", (0, 0))
    (folder / name).write_text(text)
    assert ((store.fetch(model, "int8") / "graph.onnx").read_text(), exporter.count) == ("weights", 2)


def test_an_export_that_was_copied_in_any_order_is_kept(model, exporter):
    exporter.codes = [0]
    manifest = store.fetch(model, "int8") / "manifest.json"
    os.utime(manifest, (0, 0))
    store.fetch(model, "int8")
    assert (exporter.count, manifest.stat().st_mtime > 0) == (1, True)
