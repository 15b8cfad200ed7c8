"""The sums of `explain.sverl.sums`, made once for every position and coalition.

Each cell gets a fourth symbol, *hidden*, and a table holds one sum for each of these partial
views. A partial view's place in it is a number in base 4 with a digit for each cell: 0 hidden,
1 theirs, 2 empty, 3 mine. A digit is two bits, so hiding cells is a bitwise AND with a mask.
"""

from functools import cache

import numpy as np

from explain.sverl.arrays import Floats, Indices
from explain.sverl.shapley import members
from explain.tictactoe.views import Batch, all_views


class StateSums:
    """Σ x(s′) over the views s′ that agree with s on C, for x of shape (11093,)."""

    def __init__(self, x: Floats) -> None:
        by_view = np.zeros(3**9)
        by_view[_places(3)] = x
        self._sums = _add_hidden(by_view, cells=9)

    def __call__(self, batch: Batch) -> Floats:
        """(n, 512)"""
        return self._sums.take(_places(4)[batch.rows, None] & _masks())


class MoveSums:
    """Σ x(s′, a) likewise, for x of shape (11093, 9).

    Only views with cell a empty have the move a. So each move has a table of the other eight
    cells, a quarter of the size, and the nine tables lie end to end.
    """

    def __init__(self, x: Floats) -> None:
        legal, places = _legal_places()
        by_view = np.zeros(9 * 3**8)
        by_view[places] = x.take(legal)
        self._sums = _add_hidden(by_view, cells=8)

    def __call__(self, batch: Batch) -> Floats:
        """(n, k, 512), for the k legal moves."""
        places = _move_masks().take(batch.moves, axis=0)
        places &= batch.pick(_move_places(4))[..., None]
        return self._sums.take(places, mode="wrap")  # No place is out of range: skip the check.


def _add_hidden(table: Floats, cells: int) -> Floats:
    """From 3ⁿ views to 4ⁿ partial views. A hidden cell is theirs, empty or mine: add the three."""
    for done in range(cells):
        seen = table.reshape(-1, 3, 4**done)
        table = np.concatenate([seen[:, :1] + seen[:, 1:2] + seen[:, 2:], seen], axis=1)
    return table.ravel()


def _number(digits: np.ndarray, base: int) -> Indices:
    """The numbers that the digits along the last axis spell, lowest first."""
    return digits @ base ** np.arange(digits.shape[-1], dtype=np.intp)


def _without_each_digit(numbers: Indices, base: int) -> Indices:
    """(n, 9): in column a, the number with its digit a taken out."""
    unit = base ** np.arange(9, dtype=np.intp)
    higher, lower = numbers[:, None] // (unit * base), numbers[:, None] % unit
    return higher * unit + lower


@cache
def _places(base: int) -> Indices:
    """(11093,): each view's place among the views (base 3), or the partial views (base 4)."""
    digit_of_empty = base - 2
    return _number(all_views().cells + digit_of_empty, base)


@cache
def _masks() -> Indices:
    """(512,): for each coalition, all bits but those of its hidden cells."""
    return ~_number(0b11 * ~members(9), 4)


@cache
def _move_places(base: int) -> Indices:
    """(11093, 9): each view's place in each move's table."""
    starts = np.arange(9, dtype=np.intp) * base**8
    return starts + _without_each_digit(_places(base), base)


@cache
def _move_masks() -> Indices:
    """(9, 512): the masks, for each move's table."""
    return np.ascontiguousarray(~_without_each_digit(~_masks(), 4).T)


@cache
def _legal_places() -> tuple[Indices, Indices]:
    """Each legal move of each view: its place in a flat (11093, 9) array, and in base 3."""
    legal = np.flatnonzero(all_views().legal)
    return legal, _move_places(3).take(legal)
