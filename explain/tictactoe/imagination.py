"""The boards that an agent imagines when it sees only some cells: those that π_C averages over."""

from typing import NamedTuple

import numpy as np

from explain.sverl.arrays import Floats
from explain.sverl.shapley import members
from explain.tictactoe.environment import TicTacToe
from explain.tictactoe.rules import to_move
from explain.tictactoe.views import all_views


class Guess(NamedTuple):
    """One imagined board, on which the agent keeps its own mark."""

    board: str
    share: float
    """Its weight, as a share of the weight of all the imagined boards."""
    chances: Floats
    """(9,): how the policy would move on it."""


def guesses(environment: TicTacToe, row: int, seen: int, most: int | None) -> list[Guess]:
    """The `most` likeliest boards that agree with a position on the cells `seen`. None is all."""
    views, rows = all_views(), environment.imaginable
    for cell in np.flatnonzero(members(9)[seen]):
        rows = rows[views.cells[rows, cell] == views.cells[row, cell]]
    weights = environment.weights[rows]
    if not (weights @ environment.policy[rows])[views.legal[row]].any():
        weights = environment.even_weights[rows]  # The fallback.
    rows, shares = rows[weights > 0], weights[weights > 0] / weights.sum()
    order = np.argsort(-shares.round(15), kind="stable")[:most]
    marks = np.array(list("O.X" if to_move(views.boards[row]) == "X" else "X.O"))
    boards = marks[views.cells[rows[order]] + 1].copy(order="C").view("U9").ravel().tolist()
    return list(map(Guess, boards, shares[order].tolist(), environment.policy[rows[order]]))
