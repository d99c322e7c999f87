"""First-use downloads, against a server of our own on loopback."""

import hashlib
import io
import os
import re
import subprocess
import sys
import threading
import time
import tomllib
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.metadata import packages_distributions
from pathlib import Path

import huggingface_hub
import pytest
from conftest import ROOT, SAMPLE

from cohorder import CohorderError
from cohorder.resources import hub, spacy_model
from cohorder.resources.download import fetch
from cohorder.resources.fetching import fetch_file
from cohorder.resources.locations import staging

CONTENT = b"weights " * 1000
FETCH = f"""
from cohorder.resources import hub
digests = {{"model.safetensors": "{hashlib.sha256(CONTENT).hexdigest()}"}}
hub.HUB_MODELS["tiny"] = hub.HubModel("test/tiny", "abc123", 1, digests)
print(hub.encoder_folder("tiny", verify=True) / "model.safetensors")
"""


@pytest.fixture
def server():
    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            served.requests.append((self.path, self.headers["Authorization"]))
            self.send_response(served.status)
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
        served.requests, served.status = [], 200
        threading.Thread(target=served.serve_forever, daemon=True).start()
        yield served
        served.shutdown()


def start_fetch(server, home):
    env = os.environ | {"HF_ENDPOINT": server.url, "COHORDER_HOME": str(home), "HF_HUB_OFFLINE": "0"}
    env["HF_TOKEN"] = "stale"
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


def test_the_revision_is_pinned_and_no_token_is_sent(server, tmp_path):
    start_fetch(server, tmp_path).communicate()
    assert server.requests == [("/test/tiny/resolve/abc123/model.safetensors", None)]


def test_a_refusal_is_reported_as_one(server, tmp_path):
    server.status = 403
    assert "127.0.0.1 answered 403 Forbidden" in start_fetch(server, tmp_path).communicate()[1]


@pytest.fixture
def tiny(server, tmp_path, monkeypatch):
    monkeypatch.setenv("COHORDER_HOME", str(tmp_path))
    monkeypatch.setattr(huggingface_hub, "hf_hub_url", lambda *names, revision: f"{server.url}/model.safetensors")
    digests = {"model.safetensors": hashlib.sha256(CONTENT).hexdigest()}
    monkeypatch.setitem(hub.HUB_MODELS, "tiny", hub.HubModel("test/tiny", "abc123", len(CONTENT), digests))


def test_a_file_is_hashed_again_only_after_it_is_written_to(tiny, monkeypatch):
    path = hub.encoder_folder("tiny") / "model.safetensors"
    hub.encoder_folder("tiny")
    with monkeypatch.context() as patch:
        patch.setattr(hub, "sha256", lambda path: pytest.fail("hashed again"))
        hub.encoder_folder("tiny")
    before = path.stat()
    time.sleep(0.02)  # a file's clock is coarse
    path.write_bytes(CONTENT[:100] + bytes(100) + CONTENT[200:])
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert (hub.encoder_folder("tiny") / "model.safetensors").read_bytes() == CONTENT


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk_is_not_blamed_on_the_network(tiny, server, tmp_path):
    with pytest.raises(CohorderError, match="No space left"), staging(tmp_path / "folder"):
        fetch_file(server.url, Path("/dev/full"), "", "it", lambda size: None)


def test_each_byte_is_counted_once(server, tmp_path):
    sizes = []
    fetch_file(server.url, tmp_path / "file", hashlib.sha256(CONTENT).hexdigest(), "it", sizes.append)
    assert sum(sizes) == len(CONTENT)


def test_every_imported_package_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    required = project["dependencies"] + [each for name in ("parquet", "serve") for each in extras[name]]
    declared = {canonical(re.match(r"[\w-]+", each)[0]) for each in required} | {"distributed"}
    sources = "\n".join(path.read_text() for path in (ROOT / "cohorder").rglob("*.py"))
    imported = set(re.findall(r"^ *(?:from (?=\S+ import)|import )(\w+)", sources, re.MULTILINE))
    providers = packages_distributions()
    others = imported - sys.stdlib_module_names - {"cohorder"}
    assert [name for name in others if declared.isdisjoint(map(canonical, providers[name]))] == []


def canonical(package):
    return package.lower().replace("_", "-")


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
    spacy_model.english_pipeline()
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
