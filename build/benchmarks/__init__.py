"""Each part has `rows()`, which measures and yields (work, figure, target)."""

import json
import statistics
import time
from collections.abc import Callable, Iterator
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


def full_policy_file() -> str:
    """Every position, with weights of full precision: about 900 kB."""
    weights = np.random.default_rng(0).random((len(positions()), 9)).tolist()
    return json.dumps(dict(zip(positions(), weights, strict=True)))
