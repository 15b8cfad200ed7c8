"""The boards that a partly sighted agent takes a position to be: the terms of π_C's sum."""

from typing import NamedTuple

import numpy as np

from explain.sverl.arrays import Floats, Indices
from explain.sverl.shapley import members
from explain.tictactoe.environment import TicTacToe
from explain.tictactoe.views import all_views


class Guess(NamedTuple):
    """One imagined board, on which the agent keeps its own mark."""

    board: str
    share: float
    """Its part of the weight of all that are imagined."""
    chances: Floats
    """(9,): how the policy would move on it."""


def imagined(environment: TicTacToe, row: int, seen: int) -> tuple[Indices, Floats]:
    """The views that agree with a position on the cells seen, and their shares, likeliest first."""
    views = all_views()
    rows = environment.imaginable
    for cell in np.flatnonzero(members(9)[seen]):
        rows = rows[views.cells[rows, cell] == views.cells[row, cell]]
    weights = environment.weights[rows]
    if not (weights @ environment.policy[rows])[views.legal[row]].any():
        weights = environment.even_weights[rows]  # The fallback.
    rows, shares = rows[weights > 0], weights[weights > 0] / weights.sum()
    order = np.argsort(-shares.round(15), kind="stable")
    return rows[order], shares[order]


def spelt(rows: Indices, mine: str) -> list[str]:
    """Views as boards on which the agent's mark is `mine`, whoever would have begun the game."""
    marks = np.frombuffer(b"O.X" if mine == "X" else b"X.O", dtype=np.uint8)
    text = marks[all_views().cells[rows] + 1].tobytes().decode()
    return [text[start : start + 9] for start in range(0, len(text), 9)]
