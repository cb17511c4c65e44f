"""Downloads, by the installed command and the real client, from a Hub on loopback."""

import hashlib
import io
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pyarrow
import pyarrow.parquet
import pytest

from helpers import shell


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.asked.append(self.path)
        status, code = self.server.fault or (200, "")
        self.send_response(status)
        self.send_header("X-Error-Code", code)
        self.send_header("X-Repo-Commit", "c" * 40)
        self.send_header("ETag", f'"{hashlib.sha256(self.server.body).hexdigest()}"')
        self.send_header("Content-Length", str(len(self.server.body)))
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(self.server.body)

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    row = {
        "premise": "A dog runs.",
        "hypothesis": "It moves.",
        "label": 0,
        "concepts": ["dog"],
        "target": "Dog.",
    }
    file = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist([row]), file)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.body, server.fault, server.asked = file.getvalue(), None, []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
        yield server
        server.shutdown()


@pytest.mark.parametrize(
    ("dataset", "file", "source"),
    [
        ("mnli", "nyu-mll/multi_nli/resolve/main/data/validation_matched", "A dog runs."),
        ("snli", "stanfordnlp/snli/resolve/main/plain_text/test", "A dog runs."),
        ("commongen", "allenai/common_gen/resolve/main/data/validation", "dog"),
    ],
)
def test_a_dataset_is_downloaded_once_and_then_read_offline(hub, dataset, file, source):
    first = shell("inputs", "--dataset", dataset)
    assert json.loads(first.stdout)["source"] == source, first.stderr
    assert f"/datasets/{file}-00000-of-00001.parquet" in hub.asked
    hub.asked.clear()
    assert shell("inputs", "--dataset", dataset, HF_HUB_OFFLINE="1").stdout == first.stdout
    assert not hub.asked


def test_a_cached_file_that_is_cut_off_is_fetched_again(hub, tmp_path):
    first = shell("inputs", "--dataset", "snli")
    [blob] = (tmp_path / "hub").glob("*/blobs/*")
    blob.write_bytes(hub.body[:40])
    assert shell("inputs", "--dataset", "snli").stdout == first.stdout != ""


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ((403, "GatedRepo"), "it is gated"),
        ((404, "RepoNotFound"), "or is private"),
        ((404, "RevisionNotFound"), "no revision main"),
        ((404, "EntryNotFound"), "has no file"),
        ((404, ""), "HTTP 404. Check the name"),
        ((503, ""), "HTTP 503"),
    ],
)
def test_each_refusal_says_why_and_gives_both_ways_on(hub, fault, reason):
    hub.fault = fault
    result = shell("run", "--system", "fa_cvae", "--dataset", "mnli", "--seed", "2")
    assert result.returncode == 1 and "Traceback" not in result.stderr
    assert reason in result.stderr and "validation_matched.parquet" in result.stderr
    assert "factbench run --system fa_cvae --dataset demo --seed 2" in result.stderr
    assert sum("/resolve/" in path for path in hub.asked) == 1


def test_a_data_folder_that_does_not_exist_is_named_and_nothing_is_downloaded(hub):
    result = shell("inputs", "--dataset", "snli", "--data-dir", "nope")
    assert (result.returncode, hub.asked) == (2, []) and "no folder nope" in result.stderr


def test_a_server_that_is_down_is_reported(hub):
    hub.shutdown()
    hub.server_close()
    result = shell("inputs", "--dataset", "snli")
    assert result.returncode == 1 and "Check the connection" in result.stderr
