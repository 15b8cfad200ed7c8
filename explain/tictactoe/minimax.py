"""Perfect play, and agents that play perfectly but for one line or one cell that they overlook."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from explain.sverl.arrays import Floats, Indices
from explain.tictactoe.rules import LINES
from explain.tictactoe.views import PLACE_VALUES, VIEWS, all_views, codes_of, position_row

RESULTS = ("loss", "draw", "win")
"""What `evaluation` can say, from worst to best."""

# fmt: off
FLAWS = dict(enumerate([
    (8,), (3, 4, 5), (4,), (0,), (1, 4, 7), (1,), (0, 3, 6), (2,), (5,),
    (0, 1, 2), (6,), (7,), (2, 5, 8), (3,), (6, 7, 8), (0, 4, 8), (2, 4, 6),
], start=1))
# fmt: on
"""By each mystery agent's number, the cell that it misreads or the line that it ignores.

Links and the browser's record of finished challenges use these numbers, so they must not change.
"""


@cache
def solve(lines: tuple[tuple[int, ...], ...]) -> NDArray[np.int8]:
    """(3⁹, 9): the score of each move, if these lines win and both sides then play perfectly.

    There is a row for every way to fill the cells, in the order of `codes_of`.

    A draw scores 0, and a taken cell −99. A win scores the number of cells that were empty before
    the winning move, and a loss scores minus that. So quick wins and slow losses are preferred.
    """
    cells = np.indices((3,) * 9, dtype=np.int8).reshape(9, -1) - np.int8(1)
    is_lost = (cells[np.array(lines)] == -1).all(axis=1).any(axis=0)
    empties = (cells == 0).sum(axis=0, dtype=np.int8)
    best, scores = np.where(is_lost, -1 - empties, 0), np.zeros_like(cells)
    for count in range(1, 10):
        codes = np.flatnonzero((empties == count) & ~is_lost)
        legal = cells.take(codes, axis=1) == 0
        # A move adds its cell's place value to the code. Swapping sides counts codes from the end.
        after = len(best) - 1 - (codes + legal * PLACE_VALUES[:, None])
        scores[:, codes] = by_move = np.where(legal, -best[after], -99)
        best[codes] = by_move.max(axis=0)
    return scores.T


def _scores(rows: Indices, flaw: tuple[int, ...] = ()) -> Floats:
    """(n, 9): `solve`'s scores for each view in `rows`, with −∞ on the taken cells.

    If the flaw is one cell, the opponent's mark there is taken for an empty cell, though no
    move is made there. If it is the three cells of a line, that line wins for neither side.
    """
    seen = all_views().cells[rows]
    if len(flaw) == 1:
        seen[:, flaw] = np.maximum(seen[:, flaw], 0)
    lines = tuple(line for line in LINES if line != flaw)
    return np.where(all_views().legal[rows], solve(lines)[codes_of(seen)], -np.inf)


@cache
def move_scores() -> Floats:
    """(11093, 9): the scores for the real game in each view, with −∞ on the taken cells."""
    return _scores(np.arange(VIEWS))


def best_moves(rows: Indices, flaw: tuple[int, ...] = ()) -> Floats:
    """(n, 9): for each view in `rows`, 1 on the moves with the best score and 0 on the others."""
    scores = _scores(rows, flaw)
    return np.where(scores == scores.max(axis=1, keepdims=True), 1.0, 0.0)


def evaluation(board: str, cell: int) -> str:
    """ "win", "draw" or "loss": what a legal move gives its player if both then play perfectly."""
    return RESULTS[1 + int(np.sign(move_scores()[position_row(board), cell]))]
