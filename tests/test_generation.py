import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from conftest import PHOTOS
from scenes import Scene

import vpl
from vpl.chat import Reply
from vpl.importing.extract import extract_program

PROGRAM = 'n = image.count("cat")\nif n > 1:\n    return True\nreturn False\n'
KEY = "sk-test-0123456789"


@pytest.mark.parametrize(
    "wrapping",
    [
        "{}",
        "```python\n{}```",
        "Sure! Here it is:\n\n```\n{}```\nIt will return a bool.",
        "```vpl\n{}",
        "Here is the program:\n{}\nThis counts the cats.",
        "<think>\nreturn 1, maybe?\n</think>\n{}",
        "You wrote:\n```\nreturn x\n```\nCorrected:\n```python\n{}```\nOutput:\n```\nTrue\n```",
    ],
)
def test_the_program_is_taken_out_of_its_wrapping(wrapping):
    assert extract_program(wrapping.format(PROGRAM)) == PROGRAM
    assert extract_program(wrapping.format(PROGRAM).replace("\n", "\r\n")) == PROGRAM


def test_inline_code_is_found():
    assert (
        extract_program("Use `return image.x` for that.")
        == extract_program("```return image.x```")
        == "return image.x\n"
    )


class Scripted:
    name = "scripted"

    def __init__(self, *texts):
        self.texts, self.prompts = list(texts), []

    def reply(self, messages):
        self.prompts.append(list(messages))
        return Reply(self.texts.pop(0), 10, 2)


@pytest.mark.parametrize(
    ("faulty", "feedback"),
    [
        ('return image.cuont("cat")', "did you mean `count`"),
        ('return image.count("two cats")', "not the name of an object"),
        ('return images[0].count("cat")', "about one picture"),
    ],
)
def test_diagnostics_go_back_for_a_repair(faulty, feedback):
    llm = Scripted(faulty, PROGRAM)
    draft = Scene().session(llm=llm).write("Are there several cats?")
    assert feedback in llm.prompts[1][-1].content
    assert draft.program.source.text == "# Are there several cats?\n" + PROGRAM
    assert draft.to_json()["usage"] == {"llm_calls": 2, "prompt_tokens": 20, "completion_tokens": 4}


@pytest.mark.parametrize(("texts", "calls"), [(["return a"] * 9, 2), ([f"return a{n}" for n in range(9)], 3)])
def test_repairs_are_bounded_and_stop_when_a_program_repeats(texts, calls):
    llm = Scripted(*texts)
    with pytest.raises(vpl.WritingError, match="is not defined"):
        Scene().session(llm=llm).write("Why?")
    assert len(llm.prompts) == calls


def test_a_key_in_the_environment_selects_no_provider(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    assert vpl.Session().llm.name == "local:HuggingFaceTB/SmolLM2-1.7B-Instruct"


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
            self.send_header("retry-after-ms", "1")
            self.end_headers()
            self.wfile.write(json.dumps(served.body).encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as served:
        served.requests, served.status, served.url = [], 200, f"http://127.0.0.1:{served.server_port}"
        threading.Thread(target=served.serve_forever, args=(0.01,), daemon=True).start()
        yield served
        served.shutdown()


@pytest.fixture(params=["openai", "anthropic"])
def provider(request):
    return request.param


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
    assert Path("wide.vpl").read_text() == rows[0]["program"] == "# Is it wide?\nreturn image.width > 500\n"
    assert "return image.width > 500" in err
    [(path, request)] = server.requests
    assert path == {"openai": "/chat/completions", "anthropic": "/v1/messages"}[provider]
    assert "cat.jpg" not in str(request)
    assert len(str(request)) < 4000
    assert cli("run", "wide.vpl", PHOTOS / "coffee.jpg")[1] == "yes\n"


def test_a_saved_question_can_be_resumed_by_ask_and_by_run(ask, cli, server, provider):
    server.body = completion(provider, "return image.width")
    files = "--save", "p.vpl", "-o", "rows.jsonl"
    assert ask(PHOTOS / "cat.jpg", *files)[0] == ask(PHOTOS / "coffee.jpg", *files, "--resume")[0] == 0
    assert cli("run", "p.vpl", PHOTOS, "-o", "rows.jsonl", "--resume")[0] == 0
    assert len(Path("rows.jsonl").read_text().splitlines()) == 5


def test_together_asks_one_question_about_all(ask, server, provider):
    server.body = completion(provider, "return len(images)")
    assert ask(PHOTOS, "--together")[:2] == (0, "5\n")


@pytest.mark.parametrize(
    ("status", "words", "tries"),
    [(401, "key was refused", 1), (404, "no such model", 1), (429, "rate limit", 3), (200, "not a chat reply", 1)],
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


def test_a_missing_key_is_named(cli, provider):
    code, _, err = cli("ask", "Why?", PHOTOS, "--llm", f"{provider}:some-model")
    assert code == 2
    assert f"set {provider.upper()}_API_KEY" in err
