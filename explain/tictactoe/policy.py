"""A policy: move probabilities for each view, asked for once and remembered."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import ArrayLike, NDArray

from explain.sverl.arrays import Flags, Floats, Indices
from explain.sverl.refusals import quoted
from explain.tictactoe.progress import show_progress
from explain.tictactoe.rules import CELL_NAMES
from explain.tictactoe.views import POSITIONS, VIEWS, all_views, number_of

PolicyFunction = Callable[[NDArray[np.int64]], ArrayLike]
"""From a view of shape (9,), +1 mine, −1 theirs, 0 empty, to nine non-negative weights."""


class Policy:
    """Made by `as_policy`. Explainers that share one never ask about a view twice."""

    def __init__(
        self,
        name: str,
        weigh: Callable[[Indices], Floats],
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
        """How a user's agent was read, in one line. It is empty for a built-in policy."""
        self.estimates = estimates
        """(4520,): what the agent itself expects in each position, if it has values of its own."""
        self._weigh = weigh
        self._known = np.zeros(VIEWS, dtype=bool)
        self._table = np.zeros((VIEWS, 9))

    def __repr__(self) -> str:
        return f"<Policy {self.name}>"

    def table(self, rows: Indices) -> Floats:
        """(11093, 9), read-only: π(move | view), filled in for `rows` at least."""
        new = rows[~self._known[rows]]
        if len(new):
            self._table[new] = normalised(self._weigh(new), new)
            self._known[new] = True
        table = self._table.view()
        table.flags.writeable = False
        return table

    def learn(self, rows: Indices) -> Iterator[float]:
        """Does the slow part of `table` in short steps, and yields the share that is done.

        Only a user's function has such a part.
        """
        return iter(())

    def probabilities(self, board: str) -> Floats:
        """(9,): the chance of each move for the player whose turn it is."""
        row = number_of(board)
        return np.array(self.table(np.array([row], dtype=np.intp))[row])


def normalised(weights: Floats, rows: Indices) -> Floats:
    """(n, 9) probabilities: weights on taken cells are dropped, and the rest sum to one."""
    weights = np.where(all_views().legal[rows], weights, 0.0)
    for faulty, remedy in (
        (~np.isfinite(weights), "Give every legal move a finite weight"),
        (weights < 0, "Give weights of 0 or more"),
    ):
        if faulty.any():
            index, cell = np.argwhere(faulty)[0]
            raise ValueError(
                f"The policy gives {CELL_NAMES[cell]} the weight {weights[index, cell]:g} on "
                f"{_described(rows[index])}. {remedy}; to turn Q-values into a policy, give 1 to "
                "the best legal moves and 0 to the rest, or take a softmax."
            )
    largest = weights.max(axis=1, keepdims=True)
    if not largest.all():
        raise ValueError(
            f"The policy gives every legal move the weight 0 on "
            f"{_described(rows[largest.argmin()])}. Mask taken cells before the argmax."
        )
    weights /= largest  # So that huge weights cannot overflow the sum.
    return weights / weights.sum(axis=1, keepdims=True)


class FunctionPolicy(Policy):
    """The policy that a user's function describes."""

    def __init__(self, function: PolicyFunction, name: str) -> None:
        super().__init__(name, self._answers_for)
        self._function = function
        self._answers: dict[int, Floats] = {}

    def learn(self, rows: Indices) -> Iterator[float]:
        new = [row for row in rows.tolist() if row not in self._answers]
        for done, row in enumerate(new, 1):
            self._answers[row] = self._ask(row)
            yield done / len(new)

    def _answers_for(self, rows: Indices) -> Floats:
        show_progress(self.learn(rows), f"Asking {self.name}")
        return np.array([self._answers[row] for row in rows.tolist()])

    def _ask(self, row: int) -> Floats:
        try:
            answer = self._function(all_views().cells[row].astype(np.int64))
        except (Exception, SystemExit) as error:
            raise ValueError(
                f"The policy {self.name} raised {quoted(error, 200)} on {_described(row)}."
            ) from error
        try:
            return np.array(answer, dtype=np.float64).reshape(9)
        except (TypeError, ValueError, OverflowError, RuntimeError):
            shown = " ".join(quoted(answer).split())
            raise ValueError(
                f"The policy {self.name} returned {shown} on {_described(row)}. "
                "Return nine numbers, a weight for each cell."
            ) from None


def _described(row: int) -> str:
    board = all_views().boards[row]
    if row < POSITIONS:
        return f"board {board!r}"
    return (
        f"board {board!r} (playing X; no game reaches it, but hidden='uniform' averages over "
        "impossible boards too, which hidden='on-policy' does not)"
    )
