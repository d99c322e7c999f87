"""First-use downloads, against a server of our own on loopback."""

import hashlib
import io
import os
import subprocess
import sys
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from conftest import SAMPLE

from cohorder import CohorderError
from cohorder.resources import spacy_model
from cohorder.resources.download import fetch

CONTENT = b"weights " * 1000
FETCH = f"""
from cohorder.resources import hub
hub.HUB_MODELS["tiny"] = hub.HubModel("test/tiny", 1, {{"model.safetensors": "{hashlib.sha256(CONTENT).hexdigest()}"}})
print(hub.encoder_folder("tiny", verify=True) / "model.safetensors")
"""


@pytest.fixture
def server():
    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_response(200)
            for header in (("Content-Length", len(served.body)), ("ETag", '"1"'), ("X-Repo-Commit", "0" * 40)):
                self.send_header(*header)
            self.end_headers()

        def do_GET(self):
            served.downloads += self.path.endswith((".safetensors", ".whl"))
            self.do_HEAD()
            self.wfile.write(served.body)

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as served:
        served.body, served.downloads, served.url = CONTENT, 0, f"http://127.0.0.1:{served.server_port}"
        threading.Thread(target=served.serve_forever, daemon=True).start()
        yield served
        served.shutdown()


def start_fetch(server, home):
    env = os.environ | {"HF_ENDPOINT": server.url, "COHORDER_HOME": str(home), "HF_HUB_OFFLINE": "0"}
    return subprocess.Popen(
        [sys.executable, "-c", FETCH], env=env, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    )


def test_first_runs_at_once_download_once_and_damage_is_mended(server, tmp_path):
    (path,) = {process.communicate()[0].strip() for process in [start_fetch(server, tmp_path) for _ in range(3)]}
    assert ((tmp_path / path).read_bytes(), server.downloads) == (CONTENT, 1)
    (tmp_path / path).write_bytes(b"cut")
    start_fetch(server, tmp_path).communicate()
    assert (tmp_path / path).read_bytes() == CONTENT


def test_a_file_with_another_hash_is_not_kept(server, tmp_path):
    server.body = b"other weights"
    assert "is not the file that" in start_fetch(server, tmp_path).communicate()[1]
    assert not list(tmp_path.rglob("*.safetensors"))


def test_spacy_from_its_makers_wheel(server, tmp_path, monkeypatch):
    wheel = io.BytesIO()
    with zipfile.ZipFile(wheel, "w") as archive:
        archive.writestr(f"{spacy_model.PACKAGE}/{spacy_model.RELEASE}/config.cfg", "[nlp]")
    server.body = wheel.getvalue()
    monkeypatch.setenv("COHORDER_HOME", str(tmp_path))
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(spacy_model.importlib.util, "find_spec", lambda name: None)
    monkeypatch.setattr(spacy_model, "WHEEL_URL", f"{server.url}/model.whl")
    with pytest.raises(CohorderError, match="is damaged"):
        spacy_model.english_pipeline()
    monkeypatch.setattr(spacy_model, "WHEEL_SHA256", hashlib.sha256(server.body).hexdigest())
    assert (spacy_model.english_pipeline() / "config.cfg").read_text() == "[nlp]"
    spacy_model.english_pipeline(verify=True)
    assert server.downloads == 2


def test_after_download_no_socket_is_opened():
    assert [name for name, size, _ in fetch(["flow"]) if size > 10_000_000] == ["spacy", "minilm", "albert"]
    code = f"""
import os, sys
sys.addaudithook(lambda event, _: event in ("socket.connect", "socket.getaddrinfo") and os._exit(9))
import cohorder
print(cohorder.summarize({str(SAMPLE)!r}, sentences=3, metric="flow").scores.flow)
"""
    assert 0 < float(subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout) < 1
