"""Prints the seconds that BARO takes to read and score one incident, without its imports."""

import json
import sys
import time
from pathlib import Path

import pandas as pd
from baro.root_cause_analysis import robust_scorer


def seconds(case: Path) -> float:
    began = time.perf_counter()
    metrics = pd.read_csv(case / "metrics.csv", parse_dates=["time"]).ffill().fillna(0)
    robust_scorer(metrics, inject_time=pd.Timestamp(json.loads((case / "alert.json").read_text())["starts_at"]))
    return time.perf_counter() - began


print(sorted(seconds(Path(sys.argv[1])) for _ in range(3))[1])
