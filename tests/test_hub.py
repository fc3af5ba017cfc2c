"""The real hub client against a hub on loopback. It reads its settings on import, so each use is a new process."""

import hashlib
import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

WEIGHTS = bytes(range(256)) * 1000
PRELUDE = """
from vpl import SetupError, specs
from vpl.runtime.models import hub
model = specs.lineups().default["locate"]
try:
    print({})
except SetupError as error:
    print(error)
"""
ASK = "hub.is_offered(model), hub.was_refused(model)"
DOWNLOAD = "hub.download(model)"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub = self.server
        hub.requests.append((self.path, self.headers["User-Agent"]))
        listing = [{"type": "file", "path": name, "size": len(data), "oid": "0"} for name, data in hub.files.items()]
        name = self.path.rpartition("/")[2]
        body = json.dumps(listing).encode() if "/tree/" in self.path else hub.files.get(name, b"")
        status, code = (200, "") if self.headers["Authorization"] == "Bearer hf_good" else hub.answer
        body = body if status == 200 else b""
        self.send_response(status)
        self.send_header("X-Error-Code", code)
        self.send_header("X-Repo-Commit", self.path.split("/")[-2])
        self.send_header("ETag", hashlib.sha256(body).hexdigest())
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if self.command == "GET" and body == WEIGHTS and hub.stalls:
            self.wfile.write(body[: len(body) // 2])
            hub.halfway.set()
            self.rfile.read()
        elif self.command == "GET":
            self.wfile.write(body)

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path):
    def start(expression, **variables):
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
        own = {"HF_HOME": str(tmp_path), "HF_ENDPOINT": f"http://127.0.0.1:{served.server_port}", "no_proxy": "*"}
        command = [sys.executable, "-c", PRELUDE.format(expression)]
        return subprocess.Popen(command, env=inherited | own | variables, stdout=subprocess.PIPE, text=True)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as served:
        served.files = {"config.json": b"{}", "model.safetensors": WEIGHTS}
        served.requests, served.answer, served.stalls, served.halfway = [], (200, ""), False, threading.Event()
        served.start = start
        served.run = lambda expression, **variables: start(expression, **variables).communicate()[0].strip()
        threading.Thread(target=served.serve_forever, args=(0.01,), daemon=True).start()
        yield served
        served.shutdown()


def test_a_killed_download_is_never_taken_for_whole(hub):
    hub.stalls = True
    with hub.start(DOWNLOAD) as first:
        is_halfway = hub.halfway.wait(120)
        first.kill()
    assert is_halfway
    assert "cannot download" in hub.run(DOWNLOAD, HF_HUB_OFFLINE="1")
    hub.stalls = False
    folder = hub.run(DOWNLOAD)
    assert Path(folder, "model.safetensors").read_bytes() == WEIGHTS
    assert hub.run(DOWNLOAD, HF_HUB_OFFLINE="1") == folder


def test_offline_nothing_is_asked_or_remembered(hub):
    assert (hub.run(ASK, HF_HUB_OFFLINE="1"), hub.requests) == ("False False", [])


def test_logging_in_opens_a_gated_model(hub):
    hub.answer = 401, "GatedRepo"
    assert hub.run(ASK) == "False False"
    assert "from 127.0.0.1: its name is wrong, or it needs a valid login" in hub.run(DOWNLOAD)
    assert hub.run(ASK, HF_TOKEN="hf_good") == "True False"


def test_a_wrong_revision_is_not_held_against_the_model(hub):
    hub.answer = 404, "RevisionNotFound"
    assert hub.run(ASK) == "False False"


def test_a_refusal_is_remembered_for_that_hub_alone(hub):
    hub.answer = 403, ""
    assert hub.run(ASK) == "False True"
    hub.answer = 200, ""
    assert hub.run(ASK) == "False True"
    assert hub.run(ASK, HF_ENDPOINT=f"http://localhost:{hub.server_port}") == "True False"


def test_a_proxy_that_refuses_everything_does_not_replace_a_model_for_good(hub):
    hub.answer = 403, ""
    assert hub.run(ASK) == "False True"
    assert "a proxy may be in the way (HTTP 403)" in hub.run("hub.download(model.fallback)")
    hub.answer = 200, ""
    assert hub.run(ASK) == "True False"


def test_a_checkpoint_with_only_pickled_weights_is_named(hub):
    hub.files = {"config.json": b"{}", "pytorch_model.bin": WEIGHTS}
    assert "has no safetensors weights" in hub.run(DOWNLOAD)


def test_the_hub_is_asked_for_the_model_and_told_nothing_else(hub):
    assert Path(hub.run(DOWNLOAD)).is_dir()
    assert [request for request in hub.requests if "owlv2" not in request[0] or "torch" in request[1]] == []
