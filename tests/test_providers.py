import asyncio
import io
import json
import socket
import threading
from base64 import b64encode
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from conftest import PHOTOS

from vpl.chat import Message, Reply
from vpl.errors import SetupError
from vpl.folders import cache_folder
from vpl.generate import providers

KEY = "sk-test-0123456789"
LOGIN = b64encode(b"me:open@sesame").decode()
HELLO = [Message("user", "Hello")]


def completion(provider, text, ending="done"):
    if provider == "openai":
        message = {"role": "assistant", "content": text, "refusal": "No." if ending == "refused" else None}
        choice = {"index": 0, "message": message, "finish_reason": "length" if ending == "cut off" else "stop"}
        return {"choices": [choice], "usage": {"prompt_tokens": 7, "completion_tokens": 3}}
    blocks = [
        {"type": "thinking", "thinking": "return 0", "signature": ""},
        *([{"type": "text", "text": text}] if text else []),
    ]
    reason = {"done": "end_turn", "cut off": "max_tokens", "refused": "refusal"}[ending]
    return {
        "type": "message",
        "role": "assistant",
        "content": blocks,
        "stop_reason": reason,
        "usage": {"input_tokens": 7, "output_tokens": 3},
    }


@pytest.fixture
def server():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            served.requests.append((self.path, json.loads(self.rfile.read(int(self.headers["Content-Length"])))))
            self.send_response(served.status)
            self.send_header("Content-Type", "application/json")
            self.send_header("retry-after-ms", served.pause)
            self.send_header("Location", "/elsewhere")
            self.end_headers()
            served.headers = self.headers
            if served.body is None:
                with suppress(OSError):
                    while not served.left.wait(0.01):
                        self.wfile.write(b" ")
                served.left.set()
                return
            self.wfile.write(json.dumps(served.body).encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as served:
        served.requests, served.status, served.url = [], 200, f"http://127.0.0.1:{served.server_port}"
        served.pause, served.left = "1", threading.Event()
        threading.Thread(target=served.serve_forever, args=(0.01,), daemon=True).start()
        yield served
        served.left.set()
        served.shutdown()


@pytest.fixture(params=["openai", "anthropic"])
def provider(request):
    return request.param


@pytest.fixture
def llm(server, provider):
    return providers.PROVIDERS[provider]("m", server.url)


@pytest.fixture
def ask(cli, server, provider, monkeypatch):
    monkeypatch.setenv(f"{provider.upper()}_API_KEY", KEY)
    return lambda *more: cli("ask", "Is it\nwide?", *more, "--llm", f"{provider}:some-model", "--base-url", server.url)


def test_ask_compiles_once_for_all_pictures_and_sends_none_of_them(ask, cli, server, provider):
    server.body = completion(provider, "```python\nreturn image.width > 500\n```")
    code, out, err = ask(PHOTOS / "cat.jpg", PHOTOS / "coffee.jpg", "--json", "--save", "wide.vpl")
    rows = [json.loads(line) for line in out.splitlines()]
    assert (code, [row["answer"] for row in rows]) == (0, [False, True])
    assert rows[0]["usage"] == {"llm_calls": 1, "prompt_tokens": 7, "completion_tokens": 3}
    assert (rows[0]["source"], rows[0]["rounds"]) == ("llm", 1)
    assert (
        Path("wide.vpl").read_text()
        == rows[0]["program"]
        == "# Is it wide?\n# 1. Decide yes or no\nreturn image.width > 500\n"
    )
    assert "return image.width > 500" in err
    [(path, request)] = server.requests
    assert path == {"openai": "/chat/completions", "anthropic": "/v1/messages"}[provider]
    assert "cat.jpg" not in str(request)
    assert len(str(request)) < 4000
    assert cli("run", "wide.vpl", PHOTOS / "coffee.jpg")[1] == "yes\n"


def test_a_saved_question_can_be_resumed_by_ask_and_by_run(ask, cli, server, provider):
    server.body = completion(provider, "return image.width > 9")
    files = "--save", "p.vpl", "-o", "rows.jsonl"
    assert ask(PHOTOS / "cat.jpg", *files)[0] == ask(PHOTOS / "coffee.jpg", *files, "--resume")[0] == 0
    assert cli("run", "p.vpl", PHOTOS, "-o", "rows.jsonl", "--resume")[0] == 0
    assert len(Path("rows.jsonl").read_text().splitlines()) == 5


def test_together_asks_one_question_about_all(ask, server, provider):
    server.body = completion(provider, "return len(images) == 5")
    assert ask(PHOTOS, "--together")[:2] == (0, "yes\n")


@pytest.mark.parametrize(
    ("status", "words", "tries"),
    [
        (200, "not a chat reply", 1),
        (307, "redirects", 1),
        (400, "said: No luck with <key>", 1),
        (401, "key was refused", 1),
        (404, "no such model", 1),
        (429, "rate limit", 3),
    ],
)
def test_a_failed_request_gives_one_message_without_the_key(ask, server, status, words, tries):
    server.status, server.body = status, {"error": {"message": f"No luck with {KEY}"}}
    code, out, err = ask(PHOTOS / "cat.jpg")
    assert (code, out, err.count("error:"), len(server.requests)) == (2, "", 1, tries)
    assert words in err
    assert KEY not in err


@pytest.mark.parametrize(
    ("text", "ending", "words"),
    [(None, "refused", "refused"), ("return 1", "cut off", "cut off"), (None, "done", "empty")],
)
def test_an_unusable_reply_gives_one_message(ask, server, provider, text, ending, words):
    server.body = completion(provider, text, ending)
    code, out, err = ask(PHOTOS / "cat.jpg")
    assert (code, out, err.count("error:"), len(server.requests)) == (1, "", 1, 1)
    assert words in err


def test_a_server_that_hangs_gives_one_message(cli, provider, monkeypatch):
    monkeypatch.setattr(providers, "TIMEOUT_SECONDS", 0.1)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}"
        code, _, err = cli("ask", "Why?", PHOTOS / "cat.jpg", "--llm", f"{provider}:m", "--base-url", url)
    assert (code, err.count("error:"), "gave no reply" in err) == (2, 1, True)


def test_a_server_that_trickles_is_hung_up_on(llm, server, monkeypatch):
    monkeypatch.setattr(providers, "TIMEOUT_SECONDS", 0.5)
    server.body = None
    with pytest.raises(SetupError, match="gave no reply"):
        llm.reply(HELLO)
    assert not server.requests or server.left.wait(60)


def test_a_long_pause_before_a_retry_ends_at_the_deadline(llm, server, monkeypatch):
    monkeypatch.setattr(providers, "TIMEOUT_SECONDS", 0.5)
    server.status, server.body, server.pause = 503, {}, "60000"
    with pytest.raises(SetupError, match="gave no reply"):
        llm.reply(HELLO)


def test_a_reply_can_be_had_inside_an_event_loop(llm, server, provider):
    async def cell():
        return llm.reply(HELLO)

    server.body = completion(provider, "Hi")
    assert asyncio.run(cell()) == Reply("Hi", 7, 3)


def test_a_reply_needs_no_usage_but_its_text_must_be_text(llm, server, provider):
    server.body = completion(provider, "Hi") | {"usage": {}}
    assert llm.reply(HELLO) == Reply("Hi", 0, 0)
    server.body = completion(provider, [{"text": "Hi"}])
    with pytest.raises(SetupError, match="not a chat reply"):
        llm.reply(HELLO)


def test_only_openai_itself_is_sent_a_token_limit(server, monkeypatch):
    server.body = completion("openai", "Hi")
    providers.OpenAI("m", server.url).reply(HELLO)
    monkeypatch.setattr(providers.OpenAI, "service", server.url)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("OPENAI_BASE_URL", "")
    providers.OpenAI("m", None).reply(HELLO)
    assert [request.get("max_completion_tokens") for _, request in server.requests] == [None, 8000]


def test_anthropic_is_sent_no_empty_text(server):
    server.body = completion("anthropic", "Hi")
    providers.Anthropic("m", server.url).reply([*HELLO, Message("assistant", ""), *HELLO])
    [(_, request)] = server.requests
    assert ("system" in request, [turn["content"] for turn in request["messages"]]) == (False, ["Hello"] * 2)


def test_a_server_gets_the_key_and_no_other_credential(server, provider, monkeypatch):
    for name in ("OPENAI_ADMIN_KEY", "OPENAI_WEBHOOK_SECRET", "ANTHROPIC_AUTH_TOKEN"):
        monkeypatch.setenv(name, "sesame")
    server.body = completion(provider, "Hi")
    for key in ("", KEY):
        monkeypatch.setenv(f"{provider.upper()}_API_KEY", key)
        providers.PROVIDERS[provider]("m", server.url).reply(HELLO)
        assert (server.headers["Authorization"], "sesame" in str(server.headers)) == (f"Bearer {key or 'none'}", False)


def test_no_secret_is_shown_or_kept(cli, server, provider, monkeypatch):
    monkeypatch.setenv(f"{provider.upper()}_API_KEY", KEY)
    llm = "--llm", f"{provider}:m", "--base-url", server.url.replace("//", "//me:open%40sesame@")
    Path("p.vpl").write_text('param what = "Why?"\nreturn know(what)')
    server.body = completion(provider, "return image.width > 9")
    runs = [
        cli("ask", "Is it wide?", PHOTOS / "cat.jpg", "--report", "a.html", "-o", "a.jsonl", "--save", "a.vpl", *llm),
        cli("run", "p.vpl", PHOTOS / "cat.jpg", "--report", "b.html", "-o", "b.csv", *llm),
    ]
    server.status, server.body = 400, {"error": {"message": f"Bad {KEY}, {LOGIN} or open@sesame"}}
    runs += [cli("run", "p.vpl", PHOTOS / "cat.jpg", "--set", "what=How?", "--report", "c.html", "-o", "c.csv", *llm)]
    assert ([code for code, _, _ in runs], server.headers["Authorization"]) == ([0, 0, 2], f"Basic {LOGIN}")
    assert "The server said: Bad <key>, <key> or <key>" in runs[2][2]
    files = [file for folder in (Path(), cache_folder()) for file in folder.rglob("*") if file.is_file()]
    assert {"a.html", "a.jsonl", "b.csv", "library.sqlite", "cache.db"} <= {file.name for file in files}
    everything = repr(runs).encode() + b"".join(file.read_bytes() for file in files)
    assert [secret for secret in (KEY, LOGIN, "sesame") if secret.encode() in everything] == []


@pytest.mark.parametrize("url", ["localhost:80", "http://", "http://me:sesame/1@localhost", "http://localhost/\n"])
def test_a_malformed_base_url_is_refused_without_being_quoted(cli, provider, url):
    code, _, err = cli("ask", "Why?", PHOTOS, "--llm", f"{provider}:m", "--base-url", url)
    assert (code, "the base URL must be" in err, "sesame" in err) == (2, True, False)


def test_an_unusable_proxy_gives_one_message(llm, monkeypatch):
    monkeypatch.setenv("all_proxy", "gopher://me:sesame@127.0.0.1")
    monkeypatch.setenv("no_proxy", "")
    with pytest.raises(SetupError, match="check the proxy") as caught:
        llm.reply(HELLO)
    assert "sesame" not in str(caught.value)


def test_a_missing_key_is_named(cli, provider):
    code, _, err = cli("ask", "Why?", PHOTOS, "--llm", f"{provider}:some-model")
    assert code == 2
    assert f"set {provider.upper()}_API_KEY" in err


def test_vpl_prompt_prints_what_is_sent(ask, cli, server, provider):
    server.body = completion(provider, "return image.width > 9")
    printed = cli("prompt", "Is it\nwide?", "--llm", f"{provider}:some-model", "--base-url", server.url)[1]
    ask(PHOTOS / "cat.jpg")
    [(_, request)] = server.requests
    sent = [request["system"]] if "system" in request else []
    assert printed == "\n".join([*sent, *(message["content"] for message in request["messages"])]) + "\n"


def test_a_saved_program_is_corrected_in_conversation_and_its_file_is_left_alone(cli, server, monkeypatch):
    Path("p.vpl").write_text("# Is it wide?\nreturn image.width > 9\n")
    server.body = completion("openai", "return image.width > image.height")
    monkeypatch.setattr("sys.stdin", io.StringIO("wider than it is tall\n\n"))
    llm = "--llm", "openai:m", "--base-url", server.url
    code, out, err = cli("run", "p.vpl", PHOTOS / "astronaut.jpg", "-i", "--save", "q.vpl", *llm)
    assert (code, out, err.count("What should change?")) == (0, "no\n", 2)
    assert "The user says: wider than it is tall" in server.requests[0][1]["messages"][-1]["content"]
    assert Path("q.vpl").read_text().endswith("image.height\n")
    assert Path("p.vpl").read_text().endswith("> 9\n")
