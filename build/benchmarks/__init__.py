"""Each part has `rows()`, which measures and yields (work, figure, target)."""

import json
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from pathlib import Path

from explain import positions

Rows = Iterator[tuple[str, str, str]]
ROOT = Path(__file__).resolve().parents[2]


def median_seconds(work: Callable[[], object], repeats: int) -> float:
    """The median time that `work` takes, over this many calls."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def in_units(unit: float, seconds: float) -> str:
    """A time in words: as a multiple of `unit`, which is also in seconds, and in milliseconds."""
    return f"{seconds / unit:.2g} units ({1000 * seconds:.3g} ms)"


def process_ratio(ours: list[str], theirs: list[str]) -> str:
    """How many times longer Python takes with our arguments than with theirs, in words.

    The two are run in turns, so that both meet the same load on the machine.
    """
    run = partial(subprocess.run, check=True, capture_output=True)
    calls = [partial(run, [sys.executable, *arguments]) for arguments in (ours, theirs)]
    times = [[median_seconds(call, 1) for call in calls] for _ in range(15)]
    mine, base = map(statistics.median, zip(*times, strict=True))
    return f"{mine / base:.2f} × ({1000 * mine:.0f} ms)"


def agent_file(megabytes: float) -> str:
    """The JSON of a Q-table of 0.5 MB (every position) or 5 MB (every board and cell)."""
    luck = random.Random(0)
    is_large, every = megabytes > 1, map("".join, product(".XO", repeat=9))
    table: dict[str, dict[int, float]] = {}
    for board in every if is_large else positions():
        cells = [cell for cell in range(9) if board[cell] == "." or is_large]
        table[board.replace(".", " ")] = {cell: luck.uniform(-1, 1) for cell in cells}
    return json.dumps(table)
