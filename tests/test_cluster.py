import json
from importlib.util import find_spec
from ipaddress import ip_address
from pathlib import Path

import pytest
from conftest import PHOTOS
from PIL import Image

import vpl
from vpl.cluster import run_on_ray

# Ray reads its settings on import, so that is left to vpl.
pytestmark = pytest.mark.skipif(not find_spec("ray"), reason="needs the `ray` extra")


@pytest.mark.models
def test_a_cluster_gives_the_rows_of_a_local_run(cli):
    Path("broken.jpg").write_text("not a picture")
    Path("p.vpl").write_text('param name = "cat"\nreturn image.the(name)')
    command = "run", "p.vpl", PHOTOS, "broken.jpg", "--json", "--no-cache", "--set", "name=person"
    local = cli(*command)
    assert {json.loads(line)["status"] for line in local[1].splitlines()} == {"ok", "not_found", "error"}
    assert cli(*command, "--ray", "local")[:2] == local[:2]


def test_a_local_cluster_keeps_to_this_machine():
    import psutil

    rows = run_on_ray(vpl.compile("return image.width"), [PHOTOS / "coffee.jpg"], "local", cache=False)
    assert next(rows)["answer"] == 600
    children = psutil.Process().children(recursive=True)
    commands = [" ".join(child.cmdline()) for child in children]
    pids = {psutil.Process().pid, *(child.pid for child in children)}
    hosts = {port.laddr.ip for port in psutil.net_connections() if port.pid in pids and port.status == "LISTEN"}
    rows.close()
    assert not any("dashboard.py" in command for command in commands)
    assert {ip_address(host.removeprefix("::ffff:")).is_loopback for host in hosts} == {True}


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
