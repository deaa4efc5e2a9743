"""Saves a run as a recording, with neutral paths."""

import gzip
import json
import shutil
import sys
import urllib.parse
import urllib.request
from pathlib import Path

from servers import PORTS, Tickets
from stack import HOST


def log_lines(stack: Tickets) -> dict[str, int]:
    return {log.name: log.read_bytes().count(b"\n") for log in sorted((stack.folder / "logs").iterdir())}


def series_rows() -> list[str]:
    query = urllib.parse.urlencode({"query": '{__name__=~".+"}[1d]'})
    with urllib.request.urlopen(f"http://{HOST}:{PORTS['prometheus']}/api/v1/query?{query}") as reply:
        found = json.load(reply)["data"]["result"]
    rows = []
    for one in found:
        name = one["metric"].pop("__name__")
        labels = ",".join(f"{key}={json.dumps(value, ensure_ascii=False)}" for key, value in one["metric"].items())
        row = {
            "series": f"{name}{{{labels}}}",
            "ms": [round(second * 1000) for second, _ in one["values"]],
            "values": [value for _, value in one["values"]],
        }
        rows.append(json.dumps(row, separators=(",", ":")) + "\n")
    return sorted(rows)


def save(stack: Tickets, faults: list[dict[str, object]], out: Path) -> None:
    def pack(text: str, name: str) -> None:
        neutral = text.replace(str(stack.folder), "/srv/tickets").replace(sys.prefix, "/opt/venv")
        neutral = neutral.replace(f"{sys.base_prefix}/lib/python", "/usr/lib/python")
        (out / name).write_bytes(gzip.compress(neutral.encode(), mtime=0))

    (out / "logs").mkdir(parents=True, exist_ok=True)
    (out / "faults.json").write_text(json.dumps(faults, indent=1) + "\n")
    shutil.copy(stack.folder / "rules.yml", out)
    pack("".join(series_rows()), "series.jsonl.gz")
    for log in (stack.folder / "logs").iterdir():
        pack(log.read_bytes().decode(errors="replace"), f"logs/{log.name}.gz")
