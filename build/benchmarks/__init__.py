"""Each part has `rows()`, which measures and yields (work, figure, target)."""

import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

from explain import positions

Rows = Iterator[tuple[str, str, str]]
ROOT = Path(__file__).resolve().parents[2]


def median_seconds(work: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def process_ratio(ours: list[str], theirs: list[str]) -> str:
    """Whole processes, in turns, so that both meet the same load."""
    run = partial(subprocess.run, check=True, capture_output=True)
    calls = [partial(run, [sys.executable, *arguments]) for arguments in (ours, theirs)]
    times = [[median_seconds(call, 1) for call in calls] for _ in range(15)]
    mine, base = map(statistics.median, zip(*times, strict=True))
    return f"{mine / base:.2f} × ({1000 * mine:.0f} ms)"


def full_policy_file() -> str:
    """Every position, with weights of full precision: about 900 kB."""
    weights = np.random.default_rng(0).random((len(positions()), 9)).tolist()
    return json.dumps(dict(zip(positions(), weights, strict=True)))
