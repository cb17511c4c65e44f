"""Time `openai` against a stub that takes 200 ms a reply: 16 requests at a time against one at a time.

python benchmarks/speed/openai_concurrency.py
"""

import json
import os
import sys
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import factbench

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
        self.rfile.read(int(self.headers["Content-Length"]))
        time.sleep(REPLY_SECONDS)
        choice = {"message": {"content": f"It is {time.monotonic()}."}, "finish_reason": "stop"}
        body = json.dumps({"choices": [choice]}).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        pass


def seconds(url: str, requests: int, concurrency: int) -> float:
    """Of a run's stage of generating, from an empty cache."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ["FACTBENCH_CACHE"] = folder
        data, db = Path(folder, "data.jsonl"), Path(folder, "runs.db")
        data.write_text("".join(json.dumps({"source": f"Source {n}."}) + "\n" for n in range(requests)))
        options = {"model": "stub", "base_url": url, "concurrency": concurrency}
        run = factbench.run("openai", data, options=options, metrics=["length"], db=db)
        return factbench.show(run["id"], db=db)["provenance"]["seconds"]["generating"]


def main() -> None:
    with Server(("127.0.0.1", 0), Slow) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/v1"
        seconds(url, 32, CONCURRENCY)  # the client imports much on first use
        one, many = (seconds(url, REQUESTS, concurrency) for concurrency in (1, CONCURRENCY))
        server.shutdown()
    print(f"{REQUESTS} requests: {one:.2f} s one at a time, {many:.2f} s {CONCURRENCY} at a time")
    print(f"{one / many:.1f} times as fast; the target is {TARGET}")
    sys.exit(one / many < TARGET)


if __name__ == "__main__":
    main()
