"""Opening and saving an agent's table, in the units of `library`."""

import json
import tempfile
import time
from functools import partial
from itertools import pairwise
from pathlib import Path

from benchmarks import Rows, agent_file, in_units, median_seconds
from benchmarks.library import unit_seconds
from explain import as_policy
from explain.tictactoe.agents import read_in_steps


def rows() -> Rows:
    unit, small = unit_seconds(), agent_file(0.5)
    table = json.loads(small)
    moves = [(board, int(cell), q) for board, row in table.items() for cell, q in row.items()]
    files = {
        "JSON, board to cell to Q": (small, "10"),
        "JSON, (board, cell) to Q": (json.dumps({str(m[:2]): round(m[2], 6) for m in moves}), "10"),
        "CSV": ("\n".join(",".join(map(str, move)) for move in moves), "10"),
        "JSON, every board and cell": (agent_file(5), ""),
    }

    figure = partial(in_units, unit)

    for shape, (text, target) in files.items():
        runs = [_step_seconds(text.encode()) for _ in range(5)]
        steps = [min(times) for times in zip(*runs, strict=True)]
        work = f"Opening {len(text) / 1e6:.1f} MB of {shape}"
        yield work, f"{figure(sum(steps))}, longest step {1000 * max(steps):.1f} ms", target
    yield "Opening a dict", figure(median_seconds(partial(as_policy, table), 5)), ""
    with tempfile.TemporaryDirectory() as folder:
        save = partial(as_policy(table).save, Path(folder, "agent.json"))
        yield "`Policy.save`", figure(median_seconds(save, 5)), ""


def _step_seconds(data: bytes) -> list[float]:
    times = [time.perf_counter()]
    times += [time.perf_counter() for _ in read_in_steps(data, "agent.txt")]
    return [end - start for start, end in pairwise([*times, time.perf_counter()])]
