"""Shapley values of any cooperative game.

A game of n players is an array whose last axis holds v(C) for all 2ⁿ coalitions: bit i of the
index says that player i is in C. Any axes before it hold separate games.
"""

from functools import cache
from itertools import combinations
from math import comb

import numpy as np
from numpy.typing import ArrayLike

from explain.sverl.arrays import Flags, Floats


@cache
def members(players: int) -> Flags:
    """(2ⁿ, n): whether each coalition holds each player."""
    return (np.arange(2**players)[:, None] >> np.arange(players)) & 1 == 1


def shapley_values(game: ArrayLike) -> Floats:
    """(..., n): φ_i = Σ over C without i of |C|! (n − 1 − |C|)! / n! · (v(C + i) − v(C)).

    >>> shapley_values([0, 1, 2, 5]).tolist()  # v(nobody), v(first), v(second), v(both)
    [2.0, 3.0]
    """
    worth = np.asarray(game, dtype=np.float64)
    players = _players(worth)
    values: Floats = worth.reshape(-1, 2**players) @ _coefficients(players, 1)
    return values.reshape(*worth.shape[:-1], players)


def pair_interactions(game: Floats) -> Floats:
    """(..., n, n): the Shapley interaction index (Grabisch and Roubens, 1999), zero diagonal.

    I_ij = Σ over C without i and j of |C|! (n − 2 − |C|)! / (n − 1)!
           · (v(C + i + j) − v(C + i) − v(C + j) + v(C))
    """
    players = _players(game)
    first, second = np.triu_indices(players, 1)
    pairs = np.zeros((*game.shape[:-1], players, players))
    pairs[..., first, second] = pairs[..., second, first] = game @ _coefficients(players, 2)
    return pairs


def gains_by_size(game: Floats, player: int) -> Floats:
    """(..., n): the mean of v(C + i) − v(C) over the C of each size. Their mean is φ_i."""
    players = _players(game)
    if player not in range(players):
        raise ValueError(f"There is no feature {player!r}. Use 0 to {players - 1}.")
    inside = members(players)
    without = np.flatnonzero(~inside[:, player])
    gains = game[..., without | 1 << player] - game[..., without]
    of_size = inside[without].sum(axis=1)[:, None] == np.arange(players)
    return gains @ of_size / of_size.sum(axis=0)


def _players(game: Floats) -> int:
    size = game.shape[-1] if game.ndim else 0
    if size < 2 or size & (size - 1):
        raise ValueError(f"A game of n players needs 2ⁿ values, one a coalition, not {size}.")
    return size.bit_length() - 1


@cache
def _coefficients(players: int, order: int) -> Floats:
    """(2ⁿ, groups): both formulas are linear in v, so each is one product with this matrix.

    Column g is for the g-th group of `order` players. v(S) counts with the weight of the
    coalition C that S holds besides the group, negated once for each member that S lacks.
    """
    inside = members(players)
    others = players - order
    weight = np.array([1 / ((others + 1) * comb(others, size)) for size in range(others + 1)])
    present = inside[:, list(combinations(range(players), order))].sum(axis=2)
    return (-1.0) ** (order - present) * weight[inside.sum(axis=1)[:, None] - present]
