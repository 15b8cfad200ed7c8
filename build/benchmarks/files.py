"""Opening, answering about, packing and saving an agent, in the units of `library`."""

import contextlib
import json
import tempfile
import time
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks import Rows, agent_file, in_units, median_seconds
from benchmarks.library import unit_seconds
from explain import AmbiguousPolicy, from_marks, from_pettingzoo
from explain.tictactoe.packing import pack, unpack
from explain.tictactoe.policy_file import AgentFile
from explain.tictactoe.views import seat_rows


def rows() -> Rows:
    figure, small = partial(in_units, unit_seconds()), agent_file(0.5)
    table = json.loads(small)
    moves = [(board, int(cell), q) for board, row in table.items() for cell, q in row.items()]
    file = AgentFile(table, "dict")
    policy = file.policy(file.completed())
    files = {
        "JSON, board to cell to Q": (small, "10"),
        "JSON, (board, cell) to Q": (json.dumps({str(m[:2]): round(m[2], 6) for m in moves}), "10"),
        "CSV": ("\n".join(",".join(map(str, move)) for move in moves), "10"),
        "our own format": (policy.to_json(), "10"),
        "JSON, every board and cell": (agent_file(5), ""),
    }
    for shape, (text, target) in files.items():
        work = f"{len(text) / 1e6:.1f} MB of {shape}, to its questions or its policy"
        yield work, figure(median_seconds(partial(_open, text.encode()), 5)), target
    yield "A dict, to its questions", figure(median_seconds(partial(_open, table), 5)), ""
    for size, text in ("0.5", small), ("5", agent_file(5)):
        slowest = 1000 * min(_slowest_answer(text.encode()) for _ in range(3))
        yield (
            f"The slowest step to the next question, for {size} MB",
            f"{slowest:.1f} ms",
            "16.7 ms",
        )

    yield "Packing an agent into a link", figure(median_seconds(partial(pack, policy), 9)), ""
    yield "Unpacking it", figure(median_seconds(partial(unpack, pack(policy) or "", "a"), 9)), ""
    with tempfile.TemporaryDirectory() as folder:
        save = partial(policy.save, Path(folder, "agent.json"))
        yield "`Policy.save`", figure(median_seconds(save, 5)), ""
    for numbers, gives in ("q,first-tie", "Q-values"), (None, "its action"):
        ratio = min(_adapter_ratio(numbers) for _ in range(3))
        work = f"A small network that gives {gives}, through `from_pettingzoo`, against its calls"
        yield work, f"{ratio:.2f} ×", "1.5 ×"
    for plays, end in (None, "its question"), ("o", "its policy"):
        work = f"A quick player that always plays O, through `from_marks`, to {end}"
        yield work, figure(median_seconds(partial(_ask_player_of_o, plays), 5)), ""


def _ask_player_of_o(plays: str | None) -> None:
    def after_an_o(board: list[str], _mark: str) -> int:
        return board.index(" ", "".join(board).find("O ") + 1)

    with contextlib.suppress(AmbiguousPolicy):
        from_marks(after_an_o, plays=plays).table(seat_rows("either"))


def _open(source: Any) -> None:
    with contextlib.suppress(AmbiguousPolicy):
        AgentFile(source, "agent.txt").policy()


def _slowest_answer(data: bytes) -> float:
    """The longest that the dialog waits for its next question, once an answer is given."""
    file, times = AgentFile(data, "agent.json"), []
    words: list[str] = []
    question = next(file.questions(), None)
    while question:
        words.append(next(iter(question.answers)))
        started = time.perf_counter()
        question = next(file.questions(",".join(words)), None)
        times.append(time.perf_counter() - started)
    return max(times)


def _adapter_ratio(numbers: str | None) -> float:
    """The time to ask a PyTorch network about every position, over the time spent inside it."""
    import torch

    layers = torch.nn.Linear(18, 64), torch.nn.ReLU(), torch.nn.Linear(64, 9)
    net, inside = torch.nn.Sequential(*layers), []

    def act(seen: dict[str, Any]) -> Any:
        started = time.perf_counter()
        answer = net(torch.tensor(seen["observation"]).float().flatten())
        if numbers is None:
            answer = answer.masked_fill(torch.tensor(seen["action_mask"] == 0), -np.inf).argmax()
        inside.append(time.perf_counter() - started)
        return answer

    ask = partial(from_pettingzoo(act, numbers=numbers).table, seat_rows("either"))
    return median_seconds(ask, 1) / sum(inside)
