"""Perfect play."""

from functools import cache

import numpy as np

from explain.sverl.arrays import Floats, Indices
from explain.tictactoe.views import VIEWS, WON, all_views, batches, number_of

RESULTS = ("loss", "draw", "win")
"""What `evaluation` can say, from worst to best."""


@cache
def move_scores() -> Floats:
    """(11093, 9): above 0 for a forced win, 0 for a draw, below for a loss, −∞ on taken cells.

    A game won with k cells still empty before the last move scores k, so a quicker win and a
    slower loss are better.
    """
    views = all_views()
    scores = np.full((VIEWS, 9), -np.inf)
    best = np.zeros(VIEWS + 2)  # For the player to move, with rows for DRAWN and WON at the end.
    for batch in batches(np.arange(VIEWS, dtype=np.intp)):
        best[WON] = -batch.moves.shape[1]
        by_move = -best[batch.pick(views.after)]
        scores[batch.rows[:, None], batch.moves] = by_move
        best[batch.rows] = by_move.max(axis=1)
    return scores


def best_moves(rows: Indices) -> Floats:
    """(n, 9): Minimax's weights, 1 on each of the best moves."""
    scores = move_scores()[rows]
    return np.where(scores == scores.max(axis=1, keepdims=True), 1.0, 0.0)


def evaluation(board: str, cell: int) -> str:
    """How a legal move ends for its player if both sides then play perfectly."""
    score = move_scores()[number_of(board), cell]
    return "win" if score > 0 else "loss" if score < 0 else "draw"
