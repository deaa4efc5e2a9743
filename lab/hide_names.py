"""Copies a labelled set with its metrics' names hidden, so that weights are also fitted where no name means anything.

Usage: hide_names.py SET COPY
"""

import csv
import json
import shutil
import sys
from pathlib import Path


def copy_case(case: Path, copy: Path) -> None:
    """Keeps the series, the calls, and the time and place of the alert."""
    copy.mkdir()
    shutil.copy(case / "topology.csv", copy)
    alert = json.loads((case / "alert.json").read_text())
    kept = {key: alert[key] for key in ("starts_at", "component") if key in alert}
    (copy / "alert.json").write_text(json.dumps(kept))
    with (case / "metrics.csv").open(newline="") as source, (copy / "metrics.csv").open("w", newline="") as target:
        rows = csv.reader(source)
        time, *names = next(rows)
        hidden = [f"{name.rsplit('_', 1)[0]}_x{number}" for number, name in enumerate(names)]
        csv.writer(target).writerows([[time, *hidden], *rows])


def main() -> None:
    labelled, copy = map(Path, sys.argv[1:])
    copy.mkdir()
    shutil.copy(labelled / "labels.csv", copy)
    for case in sorted(labelled.iterdir()):
        if case.is_dir():
            copy_case(case, copy / case.name)


if __name__ == "__main__":
    main()
