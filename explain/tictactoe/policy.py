"""A policy: move probabilities for each view, asked for once and remembered."""

import json
import os
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from explain.sverl.arrays import Flags, Floats, Indices
from explain.sverl.refusals import one_of
from explain.tictactoe.rules import CELL_NAMES
from explain.tictactoe.saving import write_whole
from explain.tictactoe.settings import SEATS
from explain.tictactoe.views import POSITIONS, VIEWS, all_views, position_row, seat_rows

FORMAT = 2  # The version of the files that `Policy.save` writes.
MAX_VALUE = 1e100
ROUNDING = 0.05  # How far from 1 the sum of nine probabilities with two decimals can be.


KINDS = {
    "weights": "move weights",
    "q": "Q-values (it plays the best)",
    "logits": "logits (it plays their softmax)",
    "afterstates": "values of the board after the move (it plays the best)",
}
"""What an agent's numbers can be, by their word in `numbers`."""


class OptionError(ValueError):
    """A fault that an option such as `numbers` may mend. Each interface names it in its own way."""

    def __init__(self, cause: str, option: str, value: object) -> None:
        super().__init__(cause, option, value)
        self.option, self.value = option, value
        self.add_note(f"For example, add {option}={value!r}.")

    def __str__(self) -> str:
        return self.args[0]


class Policy:
    """Made by `as_policy`. Explainers that share one never ask about a view twice."""

    def __init__(
        self,
        name: str,
        weigh: Callable[[Indices], Floats | Flags],
        listed: Flags | None = None,
        *,
        seat: str = "either",
        reading: str = "",
        estimates: Floats | None = None,
    ) -> None:
        """`weigh` gives (n, 9) weights for n rows of `all_views`."""
        self.name = name
        self.listed = listed
        """(4520,): the positions that it holds, if it knows real positions only."""
        self.seat = seat
        """The side that it knows: "x", "o" or "either"."""
        self.reading = reading
        """How a user's agent was read, in one line. It is empty for our own agents and format."""
        self.estimates = estimates
        """(4520,): what the agent itself expects in each position, if it has values of its own."""
        self.samples: int | None = None
        """How many draws each position's chances are estimated from, if they are not exact."""
        self._weigh = weigh

    @cached_property
    def _memory(self) -> tuple[Floats, Flags]:
        """The (11093, 9) table of probabilities, and which of its rows have been filled in."""
        return np.zeros((VIEWS, 9)), np.zeros(VIEWS, dtype=bool)

    def __getstate__(self) -> dict[str, Any]:
        """What a pickle holds: all but the table, which is large and quick to fill again."""
        return {key: value for key, value in vars(self).items() if key != "_memory"}

    def __repr__(self) -> str:
        return f"<Policy {self.name}>"

    def table(self, rows: Indices) -> Floats:
        """(11093, 9), read-only: π(move | view), filled in for `rows` at least."""
        table, is_known = self._memory
        if len(new := rows[~is_known[rows]]):
            table[new], is_known[new] = normalised(self._weigh(new), new), True
        table = table.view()
        table.flags.writeable = False
        return table

    def learn(self, rows: Indices) -> Iterator[float]:
        """Does the slow part of `table` in short steps, and yields the share that is done.

        Only a user's function has such a part.
        """
        return iter(())

    def probabilities(self, board: str) -> Floats:
        """(9,): the chance of each move for the player whose turn it is."""
        row = position_row(board)
        return np.array(self.table(np.array([row], dtype=np.intp))[row])

    def known_rows(self, seat: str | None = None) -> Indices:
        """The rows of the positions that the agent knows, in its own seat or in the one given."""
        rows = seat_rows(self.seat if seat is None else one_of("seat", seat, SEATS))
        if self.listed is not None:
            rows = rows[self.listed[rows]]
        if not len(rows):
            raise ValueError(f"The policy has no position of seat {seat!r}. Use {self.seat!r}.")
        return rows

    def to_json(self, seat: str | None = None) -> str:
        """The text that `save` writes, with a line for each position. See docs/formats.md."""
        rows, boards = self.known_rows(seat), all_views().boards
        parts = [f'"format": {FORMAT}']
        if self.samples is not None:
            parts.append(f'"samples": {self.samples}')
        for title, values in (
            ("probabilities", self.table(rows)),
            ("own_estimates", self.estimates),
        ):
            if values is not None:
                pairs = zip(rows.tolist(), values[rows].tolist(), strict=True)
                lines = ",\n".join(f'  "{boards[row]}": {value}' for row, value in pairs)
                parts.append(f'"{title}": {{\n{lines}\n}}')
        return "{\n" + ",\n".join(parts) + "\n}\n"

    def save(self, path: str | os.PathLike[str], seat: str | None = None) -> None:
        """Writes a JSON file that opens anywhere with no options, whole or not at all.

        It replaces only a file that is labelled as format 2. Give `seat` to ask a function about
        one side's positions only.
        """
        if not os.fspath(path).lower().endswith(".json"):
            raise ValueError(f"A policy is saved as JSON, so end {os.fspath(path)!r} in .json.")
        if _would_lose_data(os.path.expanduser(path)):  # noqa: PTH111
            raise ValueError(
                f"{os.fspath(path)!r} exists, and is not a policy in format {FORMAT}. "
                "Choose another name, or delete that file first."
            )
        write_whole(path, self.to_json(seat).encode())


def _would_lose_data(path: str) -> bool:
    """Whether there is a file at this path that is neither empty nor labelled as our format."""
    if not (os.path.isfile(path) and os.path.getsize(path)):  # noqa: PTH113, PTH202
        return False
    try:
        with open(path, "rb") as file:  # noqa: PTH123
            document = json.load(file)
        return document["format"] != FORMAT or "probabilities" not in document
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        return True


def normalised(weights: Floats | Flags, rows: Indices) -> Floats:
    """(n, 9) probabilities: weights on taken cells are dropped, and the rest sum to one."""
    weights = np.where(all_views().legal[rows], weights, 0.0)
    if (faulty := ~np.isfinite(weights) | (weights < 0)).any():
        index, cell = np.argwhere(faulty)[0]
        raise OptionError(
            f"The policy gives {CELL_NAMES[cell]} the weight {weights[index, cell]:g} on "
            f"{described(rows[index])}. Give every legal move a finite weight of 0 or more, or "
            "say that these are Q-values or logits.",
            "numbers",
            "q",
        )
    largest = weights.max(axis=1, keepdims=True)
    if not largest.all():
        raise ValueError(
            f"The policy gives every legal move the weight 0 on "
            f"{described(rows[largest.argmin()])}. Mask taken cells before the argmax."
        )
    weights /= largest  # So that huge weights cannot overflow the sum.
    return weights / weights.sum(axis=1, keepdims=True)


def add_up(legal: Floats, every: Floats) -> Flags:
    """For each row of (n, 9) numbers, whether they add up to 1, to 100 or to nothing.

    `legal` is `every` with NaN or 0 on taken cells. Either sum will do.
    """
    totals = np.fmax([legal, every], 0.0).clip(max=MAX_VALUE) @ np.ones(9)
    is_whole = (abs(totals - 1) < ROUNDING) | (abs(totals / 100 - 1) < ROUNDING)
    return is_whole[0] | is_whole[1] | (totals[0] == 0)


def sampling_note(samples: int) -> str:
    """What to tell of an agent whose chances were estimated from its answers."""
    return f"results are an estimate, from {samples:,} samples of each position"


def seat_of(rows: Indices) -> str:
    """The seat that these views belong to, or "either"."""
    is_x = all_views().empties[rows] % 2 == 1
    if is_x.any() == is_x.all() and len(rows):
        return "x" if is_x[0] else "o"
    return "either"


def how_read(what: str, seat: str, boards: int, notes: Sequence[str]) -> str:
    """One line for `Policy.reading`: what the agent's numbers are, its seat, and any notes."""
    side = "both seats" if seat == "either" else f"{seat.upper()} only"
    count = "1 board" if boards == 1 else f"{boards:,} boards"
    return "; ".join([f"Read as {what}, for {side}, on {count}", *notes]) + "."


def described(row: int) -> str:
    """A view as an error message names it."""
    board = all_views().boards[row]
    if row < POSITIONS:
        return f"board {board!r}"
    return (
        f"board {board!r} (playing X; no game reaches it, but uniform hidden cells are averaged "
        "over impossible boards too, and on-policy ones are not)"
    )
