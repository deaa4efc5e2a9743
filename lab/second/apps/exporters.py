"""Exports MongoDB's serverStatus and NATS' monitoring pages, named after Percona's and NATS' own exporters."""

import json
import os
import threading
import urllib.request
from collections.abc import Callable, Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from pymongo import MongoClient

mongo: Any = MongoClient(os.environ["MONGO_URL"], appname="mongodb_exporter", timeoutMS=3000)


def numbers(prefix: str, tree: dict[str, Any], labels: str = "") -> Iterator[str]:
    for key, value in tree.items():
        if isinstance(value, dict):
            yield from numbers(f"{prefix}_{key}", value, labels)
        elif isinstance(value, int | float) and key.isidentifier():
            yield f"{prefix}_{key}{labels} {float(value)}"


def mongodb() -> Iterator[str]:
    status = mongo.admin.command("serverStatus")
    yield "mongodb_up 1"
    for part in ["uptime", "asserts", "connections", "globalLock", "mem", "opLatencies"]:
        yield from numbers("mongodb_ss", {part: status[part]})
    for part in ["document", "queryExecutor"]:
        yield from numbers(f"mongodb_ss_metrics_{part}", status["metrics"][part])
    for kind, count in status["opcounters"].items():
        yield from numbers("mongodb_ss", {"opcounters": count}, f'{{legacy_op_type="{kind}"}}')


def monitored(page: str) -> Any:
    with urllib.request.urlopen(f"{os.environ['NATS_MONITOR']}/{page}", timeout=3) as reply:
        return json.load(reply)


def nats() -> Iterator[str]:
    yield from numbers(
        "gnatsd_varz", {key: value for key, value in monitored("varz").items() if key != "http_req_stats"}
    )
    for stream in monitored("jsz?consumers=true")["account_details"][0]["stream_detail"]:
        state, name = stream["state"], f'stream_name="{stream["name"]}"'
        totals = {"total_messages": state["messages"], "total_bytes": state["bytes"], "last_seq": state["last_seq"]}
        yield from numbers("jetstream_stream", totals, f"{{{name}}}")
        for consumer in stream["consumer_detail"]:
            yield from numbers("jetstream_consumer", consumer, f'{{{name},consumer_name="{consumer["name"]}"}}')


def serve(port: str, lines: Callable[[], Iterator[str]]) -> None:
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            body = "".join(f"{line}\n" for line in lines()).encode()
            self.send_response(200)
            self.end_headers()
            self.wfile.write(body)

    threading.Thread(target=ThreadingHTTPServer(("127.0.0.1", int(port)), Handler).serve_forever).start()


if __name__ == "__main__":
    serve(os.environ["MONGO_PORT"], mongodb)
    serve(os.environ["NATS_PORT"], nats)
    threading.Event().wait()
