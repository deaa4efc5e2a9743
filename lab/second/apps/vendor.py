"""A stand-in payment API with no telemetry. vendor.json sets how it behaves."""

import json
import random
import sys
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path


class Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        behaviour = json.loads(Path("vendor.json").read_text())
        amount = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["amount"]
        time.sleep(random.lognormvariate(0, 0.35) * behaviour.get("seconds", 0.06))
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"amount": f"{amount / 100:.2f}" if behaviour.get("decimal") else amount}).encode())


if __name__ == "__main__":
    ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()
