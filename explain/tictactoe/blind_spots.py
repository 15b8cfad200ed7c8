"""Agents that play like Minimax, except for one line or one cell that they overlook."""

from functools import cache, partial

import numpy as np

from explain.sverl.arrays import Flags, Indices
from explain.tictactoe.minimax import move_scores
from explain.tictactoe.policy import Policy
from explain.tictactoe.rules import LINES
from explain.tictactoe.views import PLACE_VALUES, all_views, codes_of

# A board's code is its number in base 3, with the digits 0 for theirs, 1 for empty and 2 for mine.
CODES = 3**9


@cache
def blind_to(cells: tuple[int, ...], name: str) -> Policy:
    """Minimax with a blind spot on one cell, or on the three cells of one line.

    Like Minimax, it splits its chances evenly between moves that look equally good.
    """
    best_moves = _overlooking_cell if len(cells) == 1 else _overlooking_line
    return Policy(name, partial(best_moves, cells))


def _overlooking_cell(cells: tuple[int, ...], rows: Indices) -> Flags:
    """(n, 9): the best moves if the opponent's mark on this cell is taken for an empty cell."""
    views, (cell,) = all_views(), cells
    codes = codes_of(views.cells)
    row_of = np.zeros(CODES, dtype=np.intp)
    row_of[codes] = np.arange(len(codes))
    is_theirs = views.cells[rows, cell] == -1
    imagined = row_of[np.where(is_theirs, codes[rows] + PLACE_VALUES[cell], codes[rows])]
    scores = np.where(views.legal[rows], move_scores()[imagined], -np.inf)
    return scores == scores.max(axis=1, keepdims=True)


def _overlooking_line(line: tuple[int, ...], rows: Indices) -> Flags:
    """(n, 9): the best moves in a game in which this line wins for neither side.

    That game goes on where the real one would be over, so it is solved on every board.
    """
    cells = np.indices((3,) * 9, dtype=np.int8).reshape(9, -1)
    other_lines = np.array([other for other in LINES if other != line])
    is_lost = (cells[other_lines] == 0).all(axis=1).any(axis=0)
    empties = (cells == 1).sum(axis=0, dtype=np.int8)
    # As in `move_scores`, a win is worth more the sooner it comes.
    best = np.where(is_lost, -1 - empties, 0).astype(np.int8)
    scores = np.zeros((CODES, 9), dtype=np.int8)
    for count in range(1, 10):
        codes = np.flatnonzero((empties == count) & ~is_lost)
        legal = cells.T[codes] == 1
        after = CODES - 1 - (codes[:, None] + legal * PLACE_VALUES)  # As the other player sees it.
        scores[codes] = np.where(legal, -best[after], -100)
        best[codes] = scores[codes].max(axis=1)
    chosen = codes_of(all_views().cells[rows])
    return scores[chosen] == best[chosen, None]
