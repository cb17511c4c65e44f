"""`openai` against a stub that takes 200 ms a reply: 16 requests at a time against one at a time."""

import json
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from benchmarks.speed.harness import Result, Side, apart

REPLY_SECONDS = 0.2
REQUESTS = 128
CONCURRENCY = 16
TARGET = 12


class Server(ThreadingHTTPServer):
    request_queue_size = 4 * CONCURRENCY


class Slow(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        time.sleep(REPLY_SECONDS)
        choice = {"message": {"content": asked["messages"][-1]["content"]}, "finish_reason": "stop"}
        body = json.dumps({"choices": [choice]}).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        pass


def endpoint() -> Result:
    with Server(("127.0.0.1", 0), Slow) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/v1"
        many, one = (apart(_generate, url, concurrency) for concurrency in (CONCURRENCY, 1))
        server.shutdown()
    work = f"`openai`, {REQUESTS} requests, {CONCURRENCY} at a time"
    return Result(work, many, one, TARGET, many.answer == one.answer, "the same outputs")


def _generate(side: Side, url: str, concurrency: int) -> list[list[str]]:
    """Its time is that of a run's stage of generating."""
    import factbench

    with tempfile.TemporaryDirectory() as folder:
        data = Path(folder, "data.jsonl")
        options = {"model": "stub", "base_url": url, "concurrency": concurrency}
        for word, count in (("First", 2), ("Source", REQUESTS)):  # the client imports much on first use
            data.write_text("".join(json.dumps({"source": f"{word} {n}."}) + "\n" for n in range(count)))
            shown = factbench.show(factbench.run("openai", data, options=options, metrics=["length"])["id"])
    side.seconds = shown["provenance"]["seconds"]["generating"]
    return [example["outputs"] for example in shown["examples"]]
