"""`cohorder serve`, as a real process on loopback."""

import asyncio
import http.client
import json
import re
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from conftest import COMMAND, SAMPLE, STORY, browser

pytest.importorskip("fastapi")

QUEUE, MOST_BYTES = 8, 100_000
DOCUMENTS = [{"id": path.name, "text": path.read_text(encoding="utf-8")} for path in sorted(SAMPLE.glob("*.txt"))]


class Server:
    def __init__(self, process):
        self.process = process
        self.port = int(re.search(r"Listening on http://127\.0\.0\.1:(\d+)", process.stderr.readline())[1])

    def connection(self):
        return closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=180))

    def ask(self, path, body=None):
        with self.connection() as connection:
            data = json.dumps(body) if isinstance(body, dict) else body
            connection.request("GET" if body is None else "POST", path, data)
            response = connection.getresponse()
            text = response.read().decode()
            return response.status, json.loads(text) if "json" in response.getheader("content-type") else text

    def wait_until(self, condition):
        deadline = time.monotonic() + 180
        while not condition(self.ask("/health")[1]):
            assert time.monotonic() < deadline
            time.sleep(0.02)

    @contextmanager
    def held_open(self, body):
        """A request that has been accepted, and whose body is yet to be sent."""
        before = self.ask("/health")[1]["requests"]
        with self.connection() as connection:
            connection.request("POST", "/order", headers={"Content-Length": len(body)})
            self.wait_until(lambda health: health["requests"] > before)
            yield connection


@contextmanager
def serving(*options):
    command = [*COMMAND, "serve", "--port", "0", *map(str, options)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield Server(process)
        finally:
            process.kill()


@pytest.fixture(scope="module")
def server():
    with serving("--queue", QUEUE, "--max-bytes", MOST_BYTES) as started:
        started.wait_until(lambda health: health["loaded"])
        yield started


def test_eight_clients_at_once_get_the_commands_answers(server, run, write):
    text = " ".join(STORY[::-1])
    documents, draft = write("in.jsonl", [{"documents": DOCUMENTS}]), write("draft.txt", text)
    asked = [
        ("summarize", {"documents": DOCUMENTS}, {"words": 60}, [documents, "--words", 60]),
        ("summarize", {"documents": DOCUMENTS[:2]}, {"each": True}, [write("2.jsonl", DOCUMENTS[:2]), "--each"]),
        ("summarize", {"documents": DOCUMENTS}, {"known": [text]}, [documents, "--known", draft]),
        ("digest", {"documents": DOCUMENTS}, {"timeline": True}, [documents, "--timeline"]),
        ("order", {"text": text}, {}, [draft]),
        ("order", {"text": text}, {"order": "ga", "keep-first": True}, [draft, "--ga", "--keep-first"]),
        ("score", {"text": text}, {"explain": True}, [draft, "--explain"]),
        ("score", {"text": text, "documents": DOCUMENTS}, {}, [draft, "--sources", documents]),
    ]
    with ThreadPoolExecutor(8) as clients:
        answers = clients.map(lambda each: server.ask(f"/{each[0]}", each[1] | {"options": each[2]}), asked)
        for (task, _, _, arguments), answer in zip(asked, answers, strict=True):
            expected = json.loads(run(task, *arguments, "--format", "json").stdout)
            assert answer == (200, expected | ({"source": None} if task == "score" else {}))


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_memory_stays_flat(server):
    def kilobytes_after(numbers):
        bodies = [{"sentences": [f"Boat Var{n}de reached Kel{n}mouth.", STORY[n % 5]]} for n in numbers]
        with ThreadPoolExecutor(8) as clients:
            assert {status for status, _ in clients.map(lambda body: server.ask("/order", body), bodies)} == {200}
        return int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{server.process.pid}/status").read_text())[1])

    before = kilobytes_after(range(24))
    assert kilobytes_after(range(24, 124)) - before < 20_000


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("/score", {"text": ""}, "The text has no sentences: it is empty."),
        ("/score", {}, 'needs "text"'),
        ("/score", "{broken", "not JSON"),
        ("/score", "[" * 50_000, "not JSON"),
        ("/score", b"\xff\xfe", "not UTF-8"),
        ("/score", "", "empty"),
        ("/score", {"text": "Rain.", "options": []}, "must be an object"),
        ("/score", {"text": "Rain.", "options": {"words": 5}}, "Unknown option of /score 'words'"),
        ("/score", {"text": "Rain.", "options": {"explain": "no"}}, "true or false"),
        ("/score", {"text": "Rain.", "options": {"entity_weight": 10**400}}, "between 0 and 1"),
        ("/order", {"text": "Rain.", "options": {"generations": 10**9}}, "over the limit"),
        ("/order", {"text": "Rain.", "options": {"order": "place"}}, "sources"),
        ("/summarize", {"documents": DOCUMENTS, "options": {"words": 0}}, "--words must be a whole number"),
        ("/digest", {"documents": []}, "no words"),
        ("/order", {"text": "Rain.", "options": {"model": str(SAMPLE)}}, "must be one of: base"),
        ("/score", {"text": "Rain.", "options": {"embedder": "someone/model"}}, "must be one of: words"),
        ("/score", {"text": "Rain.", "options": {"sources": str(SAMPLE)}}, "Unknown option"),
        ("/summarize", {"documents": [{"path": str(SAMPLE)}]}, 'needs "text"'),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_input_gets_the_commands_message(server, path, body, cause):
    status, answer = server.ask(path, body)
    assert status == 400
    assert cause in answer["error"]


def test_a_path_in_a_request_is_only_text(server):
    path = str(SAMPLE / DOCUMENTS[0]["id"])
    assert "barge" not in str(server.ask("/summarize", {"documents": [path]}))
    _, answer = server.ask("/summarize", {"id": 7, "documents": DOCUMENTS[:1], "options": {"known": [path]}})
    assert (answer["id"], answer["nothing_new"]) == (7, False)


def test_a_large_body_is_refused_before_it_is_sent(server):
    with server.connection() as connection:
        connection.request("POST", "/score", headers={"Content-Length": 10**10})
        assert connection.getresponse().status == 413
    assert server.ask("/score", iter([b" " * MOST_BYTES, b"{}"]))[0] == 413


def test_a_client_that_sends_everything_first_still_hears_the_refusal(server):
    with server.connection() as connection:
        connection.request("POST", "/score", b" " * 50_000_000, {"Connection": "close"})
        assert connection.getresponse().status == 413


def test_a_body_that_never_comes_gives_up_its_place(monkeypatch):
    from starlette.exceptions import HTTPException
    from starlette.requests import Request

    from cohorder.serving import worker

    monkeypatch.setattr(worker, "_BODY_SECONDS", 0.01)
    busy = worker.Worker({}, most_waiting=0, most_bytes=MOST_BYTES)
    silent = Request({"type": "http", "headers": []}, receive=asyncio.Event().wait)
    with pytest.raises(HTTPException) as refusal:
        asyncio.run(busy.answer("order", silent))
    assert (refusal.value.status_code, busy.admitted) == (408, 0)


def test_a_full_queue_gives_503_and_then_recovers(server):
    def fill(room):
        if not room:
            return server.ask("/order", {"text": "Rain fell."})
        with server.held_open(b"{}"):
            return fill(room - 1)

    assert fill(QUEUE + 1)[0] == 503
    server.wait_until(lambda health: not health["requests"])
    assert fill(QUEUE)[0] == 200


def test_the_routes_page_needs_nothing_from_elsewhere(server):
    links = re.findall(r'(?:src|href)="([^"]+)"', server.ask("/docs")[1])
    assert len(links) == 3
    assert all(link.startswith("/") for link in links)
    for path, methods in server.ask("/openapi.json")[1]["paths"].items():
        if "post" in methods:
            assert server.ask(path, methods["post"]["requestBody"]["content"]["application/json"]["example"])[0] == 200


def test_the_routes_page_draws_in_a_browser(server, tmp_path):
    command = [*browser(tmp_path), "--virtual-time-budget=10000", "--dump-dom", f"http://127.0.0.1:{server.port}/docs"]
    assert "Write one summary of all" in subprocess.run(command, capture_output=True, text=True, timeout=120).stdout


def test_a_port_in_use_is_named(run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Choose another --host or --port" in run("serve", "--port", taken.getsockname()[1], status=1).stderr


def test_a_missing_model_stops_the_server():
    with serving("--model", "nowhere") as server:
        assert server.process.wait(120) == 1
        assert "There is no model 'nowhere'" in server.process.stderr.read()


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_a_stop_signal_lets_accepted_requests_finish(server):
    """It ends the shared server, so it comes last."""
    body = json.dumps({"sentences": STORY[::-1]}).encode()
    with server.held_open(body) as connection:
        server.process.terminate()
        with pytest.raises(OSError):
            server.wait_until(lambda health: False)
        connection.send(body)
        assert sorted(json.load(connection.getresponse())["permutation"]) == list(range(5))
    assert server.process.wait(60) == 0
    assert "Traceback" not in server.process.stderr.read()
