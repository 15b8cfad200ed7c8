"""Partial sight: what the agent does, and expects, when it sees only a coalition C of cells.

Both are averages over the views that agree with the real one on C. So each cell gets a fourth
symbol, *hidden*, and the sums for all partial views are made once. A partial view's place in that
table has two bits a cell, 00 for hidden, and so hiding cells is a bitwise AND.
"""

from functools import cache

import numpy as np

from explain.sverl.arrays import Floats, Indices
from explain.sverl.shapley import members
from explain.tictactoe.views import POSITIONS, VIEWS, Batch, all_views


def with_fallback(weights: Floats, rows: Indices) -> Floats:
    """w(s), plus a vanishing weight on `rows` that counts only where a sum of w is exactly zero.

    This is the limit of the paper's 1e-16 jitter, to the last bit: scaled by 2⁹⁰⁰, even the
    smallest positive float outweighs all the jitter by more than a float can resolve.
    """
    jitter = np.zeros(VIEWS)
    jitter[rows] = 2.0**-300
    return weights * 2.0**900 + jitter


class PartialPolicy:
    """π_C(a | s) ∝ Σ of w(s′) π(a | s′) over the s′ that agree with s on C, for a legal in s."""

    def __init__(self, weights: Floats, policy: Floats) -> None:
        # Only views with cell a empty add to move a's sum, so its table leaves that cell out.
        rows = np.flatnonzero(weights)
        legal = all_views().legal[rows]
        by_view = np.zeros(9 * 3**8)
        by_view[_move_places(3)[rows][legal]] = (weights[rows, None] * policy[rows])[legal]
        self._sums = _sum_over_hidden(by_view, cells=8)

    def weights(self, batch: Batch) -> Floats:
        """(n, k, 512): the sums, for each position, legal move and coalition."""
        places = _move_masks().take(batch.moves, axis=0)
        places &= batch.pick(_move_places(4))[..., None]
        return self._sums.take(places, mode="wrap")  # No place is out of range: skip the check.

    def chances(self, batch: Batch) -> Floats:
        """(n, k, 512): π_C(a | s)."""
        weights = self.weights(batch)
        weights /= weights.sum(axis=1, keepdims=True)
        return weights

    def expectation(self, batch: Batch, by_move: Floats) -> Floats:
        """(n, 512): Σ_a π_C(a | s) · x(a), for x of shape (n, k, 512) or (n, k, 1)."""
        weights = self.weights(batch)
        total: Floats = np.einsum("nkc,nkc->nc", weights, by_move)
        total /= weights.sum(axis=1)
        return total


class PartialValue:
    """V_C(s): the w-weighted mean of V(s′) over the s′ that agree with s on C."""

    def __init__(self, weights: Floats, values: Floats) -> None:
        symbols = all_views().cells + 1
        by_view = np.zeros((2, 3**9))
        by_view[:, _place(symbols, 3)] = weights * values, weights
        self._total, self._weight = _sum_over_hidden(by_view, cells=9).reshape(2, -1)
        self._places = _place(symbols[:POSITIONS] + 1, 4)
        self._masks = _place(3 * members(9), 4)

    def values(self, batch: Batch) -> Floats:
        """(n, 512)"""
        places = self._places[batch.rows, None] & self._masks
        return self._total.take(places) / self._weight.take(places)


def _sum_over_hidden(table: Floats, cells: int) -> Floats:
    """From tables of 3ⁿ views to tables of 4ⁿ partial views, end to end, in one pass a cell."""
    for done in range(cells):
        seen = table.reshape(-1, 3, 4**done)
        table = np.concatenate([seen[:, :1] + seen[:, 1:2] + seen[:, 2:], seen], axis=1)
    return table.ravel()


def _place(digits: np.ndarray, base: int) -> Indices:
    """The numbers that the digits along the last axis spell."""
    return digits @ base ** np.arange(digits.shape[-1], dtype=np.intp)


def _place_without_each_cell(digits: np.ndarray, base: int) -> Indices:
    """(n, 9): in column a, the number that the digits spell when cell a's is left out."""
    whole = _place(digits, base)[:, None]
    unit = base ** np.arange(9, dtype=np.intp)
    return whole // (unit * base) * unit + whole % unit


@cache
def _move_places(base: int) -> Indices:
    """(11093, 9): each view's place in each move's table, before (3) or after (4) the sums."""
    symbols = all_views().cells + (base - 2)
    return _place_without_each_cell(symbols, base) + np.arange(9, dtype=np.intp) * base**8


@cache
def _move_masks() -> Indices:
    """(9, 512): for each move and coalition, the bits of a place that stay."""
    move_bits = 15 * 4**8
    return np.ascontiguousarray(_place_without_each_cell(3 * members(9), 4).T) | move_bits
