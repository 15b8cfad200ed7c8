"""Perfect play: the minimax score of every move on every board."""

from functools import cache

import numpy as np

from explain.sverl.arrays import Floats, Indices
from explain.tictactoe.views import VIEWS, WON, all_views, batches, number_of

RESULTS = ("loss", "draw", "win")
"""What `evaluation` can say, from worst to best."""


@cache
def move_scores() -> Floats:
    """(11093, 9): each move's score for its player, if both sides then play perfectly.

    A draw scores 0, and a taken cell −∞. A win scores the number of cells that were empty before
    the winning move, and a loss scores minus that. So quick wins and slow losses are preferred.
    """
    scores = np.full((VIEWS, 9), -np.inf)
    best = np.zeros(VIEWS + 2)  # The score of each view's best move, and then of DRAWN and WON.
    for batch in batches(np.arange(VIEWS, dtype=np.intp)):
        best[WON] = -batch.moves.shape[1]  # The player who faces a won game has lost it.
        by_move = -best[batch.pick(all_views().after)]
        scores[batch.rows[:, None], batch.moves] = by_move
        best[batch.rows] = by_move.max(axis=1)
    return scores


def best_moves(rows: Indices) -> Floats:
    """(n, 9): for each view in `rows`, 1 on the moves with the best score and 0 on the others."""
    scores = move_scores()[rows]
    return np.where(scores == scores.max(axis=1, keepdims=True), 1.0, 0.0)


def evaluation(board: str, cell: int) -> str:
    """ "win", "draw" or "loss": what a legal move gives its player if both then play perfectly."""
    return RESULTS[1 + int(np.sign(move_scores()[number_of(board), cell]))]
