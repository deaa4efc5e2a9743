"""Runs the tickets stack, injects its faults one after another, and saves the recording."""

import argparse
import json
import shutil
import signal
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import sabotage
from saving import log_lines, save
from servers import HERE, Tickets
from visitors import Visitors

WARM_UP_SECONDS = 4


def options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="lab/second/run", description=__doc__)
    parser.add_argument("out", type=Path, help="the folder for the recording")
    parser.add_argument("--calm", type=int, default=240, help="seconds before the first fault")
    parser.add_argument("--faulty", type=int, default=60, help="seconds of each fault")
    parser.add_argument("--rest", type=int, default=75, help="seconds after each fault")
    return parser.parse_args()


def now() -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())


def play(stack: Tickets, chosen: argparse.Namespace) -> None:
    visitors = Visitors()
    visitors.watch(WARM_UP_SECONDS)
    stack.start_prometheus()
    print(f"calm: {visitors.watch(chosen.calm)}", flush=True)
    faults: list[dict[str, object]] = []
    try:
        for number, label in enumerate(json.loads((HERE / "labels.json").read_text()), 1):
            case, start = f"c{number:02}", now()
            with contextmanager(getattr(sabotage, label.pop("inject")))(stack):
                during = visitors.watch(chosen.faulty)
                faults.append({"case": case, "start": start, "end": now(), **label, "log_lines": log_lines(stack)})
                # The end is rounded down to a second, and healing must fall after it.
                time.sleep(0.2)
            print(f"{case}: {during}; afterwards {visitors.watch(chosen.rest)}", flush=True)
    finally:
        save(stack, faults, chosen.out)
        visitors.stopped.set()


def main() -> None:
    chosen = options()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    stack = Tickets(Path(tempfile.mkdtemp(prefix="tickets-")))
    try:
        stack.start()
        play(stack, chosen)
    finally:
        stack.stop_all()
    shutil.rmtree(stack.folder)


if __name__ == "__main__":
    main()
