import json
from pathlib import Path

import pytest
from conftest import PHOTOS
from PIL import Image

import vpl
from vpl.cluster import run_on_ray

ray = pytest.importorskip("ray")


@pytest.mark.models
def test_a_cluster_gives_the_rows_of_a_local_run(cli):
    Path("broken.jpg").write_text("not a picture")
    Path("p.vpl").write_text('param name = "cat"\nreturn image.the(name)')
    command = "run", "p.vpl", PHOTOS, "broken.jpg", "--json", "--no-cache", "--set", "name=person"
    local = cli(*command)
    assert {json.loads(line)["status"] for line in local[1].splitlines()} == {"ok", "not_found", "error"}
    assert cli(*command, "--ray", "local")[:2] == local[:2]


def test_a_killed_worker_costs_no_row(tmp_path):
    import psutil

    paths = [tmp_path / f"{width}.png" for width in range(1, 49)]
    for path in paths:
        Image.new("RGB", (int(path.stem), 1)).save(path)
    slow = vpl.compile("return image.width + 0 * sum(i for i in range(20000))")
    rows = run_on_ray(slow, paths, "local", cache=False)
    first = next(rows)
    workers = [child for child in psutil.Process().children(recursive=True) if "_Worker" in " ".join(child.cmdline())]
    assert workers
    for worker in workers:
        worker.kill()
    assert [row["answer"] for row in (first, *rows)] == list(range(1, 49))
