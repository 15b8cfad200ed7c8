"""Lookup tables that give the sums of `explain.sverl.sums` for every position and coalition.

A *partial view* is a view in which some cells are hidden. A table holds one sum for each of them.
Its *place* in the table is a number in base 4, with one digit for each cell: 0 hidden, 1 theirs,
2 empty and 3 mine. A digit is two bits, so a bitwise AND with a mask hides cells.
"""

from collections.abc import Callable
from functools import cache, lru_cache

import numpy as np

from explain.sverl.arrays import Floats, Indices
from explain.sverl.shapley import members
from explain.tictactoe.views import Batch, all_views

HIDDEN, THEIRS, EMPTY, MINE = range(4)
DIGITS = 4 ** np.arange(8, -1, -1, dtype=np.intp)
"""The place value of each cell's digit. The first is the highest, so near rows have near places."""
MASKS = ~(~members(9) @ (0b11 * DIGITS))
"""(512,): for each coalition, a mask that clears the digits of the cells that it hides."""
MOVE_DIGITS = np.array([np.insert(DIGITS[1:], move, 0) for move in range(9)])
"""(9, 9): the place values in each move's table, which has no digit for that move's own cell."""
MOVE_MASKS = ~((0b11 * MOVE_DIGITS) @ ~members(9).T)
"""(9, 512): the masks for each move's table."""


def state_sums(x: Floats) -> Callable[[Batch], Floats]:
    """Makes a table of Σ x(s′) over the views s′ that agree with s on C, for x of shape (11093,).

    It returns a function that looks up the (n, 512) sums for a batch and every coalition.
    """
    sums = np.zeros(4**9)
    sums[_places()] = x
    _fill_hidden(sums, cells=9)
    # "wrap" is the fastest mode.
    return lambda batch: sums.take(_places()[batch.rows, None] & MASKS, mode="wrap")


def action_sums(x: Floats) -> Callable[[Batch], Floats]:
    """Makes a table of Σ x(s′, a) over the views s′ that agree with s on C, for x of (11093, 9).

    It returns a function that looks up the (n, k, 512) sums for a batch's k legal moves.

    The move a exists only where cell a is empty, so its table needs digits for the other eight
    cells only. The nine moves' tables lie end to end in one array.
    """
    legal = np.flatnonzero(all_views().legal)
    sums = np.zeros(9 * 4**8)
    sums[_move_places().take(legal)] = x.take(legal)
    _fill_hidden(sums, cells=8)
    return lambda batch: sums.take(_partial_move_places(batch), mode="wrap").swapaxes(0, 1)


def _fill_hidden(sums: Floats, cells: int) -> None:
    """Fills in the sums of the partial views, given those of the views that hide nothing.

    A hidden cell is really theirs, empty or mine, so its sum is those three sums added together.
    """
    for cell in range(cells):
        later = cells - 1 - cell  # These cells come later in the loop, so skip their hidden rows.
        table = sums.reshape(-1, *[4] * later, 4, 4**cell)[:, *[slice(THEIRS, None)] * later]
        table[..., HIDDEN, :] = table[..., THEIRS, :] + table[..., EMPTY, :] + table[..., MINE, :]


@lru_cache(maxsize=1)  # The fallback's table is asked about the same batch next.
def _partial_move_places(batch: Batch) -> Indices:
    """(k, n, 512): the place of each view in each legal move's table, as each coalition sees it.

    The moves are the first axis because numpy adds along that axis fastest.
    """
    places = MOVE_MASKS.take(batch.moves.T, axis=0)
    places &= batch.pick(_move_places()).T[..., None]
    return places


@cache
def _places() -> Indices:
    """(11093,): the place of each view when nothing is hidden."""
    return (all_views().cells + EMPTY) @ DIGITS


@cache
def _move_places() -> Indices:
    """(11093, 9): each view's place in each move's table."""
    return np.arange(9, dtype=np.intp) * 4**8 + (all_views().cells + EMPTY) @ MOVE_DIGITS.T
