"""The sums of `explain.sverl.sums`, made once for every position and coalition.

Each cell gets a fourth symbol, *hidden*, and a table holds one sum for each of these partial
views. A partial view's place in it is a number in base 4 with a digit for each cell: 0 hidden,
1 theirs, 2 empty, 3 mine. A digit is two bits, so hiding cells is a bitwise AND with a mask.
"""

from functools import cache, lru_cache

import numpy as np

from explain.sverl.arrays import Floats, Indices
from explain.sverl.shapley import members
from explain.tictactoe.views import Batch, all_views

HIDDEN, THEIRS, EMPTY, MINE = range(4)
DIGITS = 4 ** np.arange(8, -1, -1, dtype=np.intp)
"""What each cell's digit counts. The first is the highest, so neighbouring rows lie close."""


class StateSums:
    """Σ x(s′) over the views s′ that agree with s on C, for x of shape (11093,)."""

    def __init__(self, x: Floats) -> None:
        self._sums = np.zeros(4**9)
        self._sums[_places()] = x
        _fill_hidden(self._sums, cells=9)

    def __call__(self, batch: Batch) -> Floats:
        """(n, 512)"""
        return _look_up(self._sums, _partial_places(batch))


class MoveSums:
    """Σ x(s′, a) likewise, for x of shape (11093, 9).

    Only views with cell a empty have the move a. So each move has a table of the other eight
    cells, a quarter of the size, and the nine tables lie end to end.
    """

    def __init__(self, x: Floats) -> None:
        legal = np.flatnonzero(all_views().legal)
        self._sums = np.zeros(9 * 4**8)
        self._sums[_move_places().take(legal)] = x.take(legal)
        _fill_hidden(self._sums, cells=8)

    def __call__(self, batch: Batch) -> Floats:
        """(n, k, 512), for the k legal moves."""
        return _look_up(self._sums, _partial_move_places(batch)).swapaxes(0, 1)


def _fill_hidden(sums: Floats, cells: int) -> None:
    """One cell at a time: a hidden cell is theirs, empty or mine, so its sum adds those three."""
    for cell in range(cells):
        later = cells - 1 - cell  # Their turn is still to come, so none of them is hidden yet.
        table = sums.reshape(-1, *[4] * later, 4, 4**cell)[:, *[slice(THEIRS, None)] * later]
        table[..., HIDDEN, :] = table[..., THEIRS, :] + table[..., EMPTY, :] + table[..., MINE, :]


def _look_up(sums: Floats, places: Indices) -> Floats:
    return sums.take(places, mode="wrap")  # No place is out of range: skip the check.


@lru_cache(maxsize=1)  # Several tables are asked about one batch in a row.
def _partial_places(batch: Batch) -> Indices:
    """(n, 512): the place of each view as each coalition sees it."""
    return _places()[batch.rows, None] & _masks()


@lru_cache(maxsize=1)
def _partial_move_places(batch: Batch) -> Indices:
    """(k, n, 512): likewise in each move's table. With the moves first, they add up fastest."""
    places = _move_masks().take(batch.moves.T, axis=0)
    places &= batch.pick(_move_places()).T[..., None]
    return places


@cache
def _places() -> Indices:
    """(11093,): each view's place."""
    return (all_views().cells + EMPTY) @ DIGITS


@cache
def _masks() -> Indices:
    """(512,): for each coalition, all bits but those of its hidden cells."""
    return ~(~members(9) @ (0b11 * DIGITS))


@cache
def _move_places() -> Indices:
    """(11093, 9): each view's place in each move's table."""
    return np.arange(9, dtype=np.intp) * 4**8 + _without_each_digit(_places())


@cache
def _move_masks() -> Indices:
    """(9, 512): the masks, for each move's table."""
    return np.ascontiguousarray(~_without_each_digit(~_masks()).T)


def _without_each_digit(numbers: Indices) -> Indices:
    """(n, 9): in column a, the number with digit a taken out and the higher ones moved down."""
    lower = DIGITS - 1
    return (numbers[:, None] & lower) | (numbers[:, None] >> 2 & ~lower)
