"""Every view that a player can be asked to move on, numbered, as arrays.

A *view* gives each cell as mine (+1), theirs (−1) or empty (0). Of the 11,093 views with an empty
cell and no line, the first 4,520 are the *positions*: those that a real game can reach.
"""

from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from explain.sverl.arrays import Flags, Floats, Indices
from explain.sverl.refusals import one_of
from explain.sverl.shapley import members
from explain.tictactoe.rules import LINES, parse_board
from explain.tictactoe.settings import SEATS

POSITIONS = 4520
VIEWS = 11093
START = 0  # The empty board.
# Where a move that ends the game leads. As indices, they are two spare rows at a table's end.
WON, DRAWN = -1, -2


class Views(NamedTuple):
    """Row i of each array describes view i."""

    cells: NDArray[np.int8]
    """(11093, 9): +1 mine, −1 theirs, 0 empty."""
    legal: Flags
    """(11093, 9): the empty cells."""
    empties: Indices
    """(11093,): how many there are."""
    moves: Indices
    """(11093, 9): the cells in reading order, the empty ones first."""
    after: Indices
    """(11093, 9): the other player's view after each legal move, or WON or DRAWN."""
    boards: tuple[str, ...]
    """Each view written with X and O. In a view that no game reaches, X is "mine"."""
    numbers: dict[str, int]
    """The row of each real position."""


@cache
def all_views() -> Views:
    """Built on first use. Positions are ordered by number of marks, then alphabetically."""
    place = 3 ** np.arange(8, -1, -1, dtype=np.intp)
    cells = np.indices((3,) * 9, dtype=np.int8).reshape(9, -1).T - np.int8(1)
    has_line = (abs(cells.T[np.array(LINES)].sum(axis=1, dtype=np.int8)) == 3).any(axis=0)
    empties = (cells == 0).sum(axis=1, dtype=np.intp)
    lead = cells.sum(axis=1)  # 0 when X is to move, −1 when O is.
    marks = np.where(lead[:, None] == -1, -cells, cells)
    spelt = np.frombuffer(b"O.X", dtype=np.uint8)[marks + 1].copy(order="C").view("S9").ravel()

    codes = np.flatnonzero(~has_line & (empties > 0))
    unreal = (lead != 0) & (lead != -1)
    codes = codes[np.lexsort((spelt[codes], -empties[codes], unreal[codes]))]
    row_of = np.where(has_line, WON, DRAWN).astype(np.intp)
    row_of[codes] = np.arange(VIEWS)

    # A move adds its cell's place value to the code, and swapping sides mirrors the code.
    legal = cells[codes] == 0
    after = row_of[3**9 - 1 - (codes[:, None] + legal * place)]
    boards = tuple(map(bytes.decode, spelt[codes].tolist()))
    numbers = dict(zip(boards, range(POSITIONS), strict=False))
    moves = np.argsort(~members(9), axis=1, kind="stable")[legal @ 2 ** np.arange(9)]
    return Views(cells[codes], legal, empties[codes], moves, after, boards, numbers)


def number_of(board: str) -> int:
    """The row of a position, however it is spelt."""
    numbers = all_views().numbers
    return numbers[board if isinstance(board, str) and board in numbers else parse_board(board)]


def seat_rows(seat: str) -> Indices:
    """The positions in which "x", "o" or "either" player is to move."""
    x_to_move = all_views().empties[:POSITIONS] % 2 == 1
    return np.flatnonzero((x_to_move == (seat == "x")) | (seat == "either"))


def positions(seat: str = "either") -> tuple[str, ...]:
    """The 4,520 unfinished positions, or one seat's, in the order of tables and .npy files."""
    boards = all_views().boards
    return tuple(boards[row] for row in seat_rows(one_of("seat", seat, SEATS)).tolist())


@cache
def places_in_layers() -> Indices:
    """(11093,): each view's place among those with as many empty cells."""
    empties, places = all_views().empties, np.zeros(VIEWS, dtype=np.intp)
    for count in range(1, 10):
        places[empties == count] = np.arange((empties == count).sum())
    return places


def replies_to(rows: Indices) -> Indices:
    """The views that the other player can face after a move from one of these."""
    views = all_views()
    faced = np.zeros(VIEWS + 2, dtype=bool)
    faced[views.after[rows][views.legal[rows]]] = True
    return np.flatnonzero(faced[:VIEWS])


def later_turns(row: int) -> Indices:
    """A position, and all those that its player can still meet in the same game."""
    turns = [np.array([row], dtype=np.intp)]
    while len(turns[-1]):
        turns.append(replies_to(replies_to(turns[-1])))
    return np.concatenate(turns)


class Batch:
    """n views that each have k legal moves, so that their moves form a rectangle."""

    def __init__(self, rows: Indices, moves: Indices) -> None:
        self.rows = rows
        """(n,)"""
        self.moves = moves
        """(n, k)"""
        self._entries = 9 * rows[:, None] + moves

    def pick(self, table: NDArray[Any]) -> NDArray[Any]:
        """(n, k): the entries of a (view, cell) table for these legal moves."""
        return table.take(self._entries)

    def spread(self, by_move: Floats) -> Floats:
        """From (n, k, ...) to (n, 9, ...), with zeros for the taken cells."""
        count = len(self.rows)
        by_cell = np.zeros((count, 9, *by_move.shape[2:]))
        by_cell[np.arange(count)[:, None], self.moves] = by_move
        return by_cell


def batch_of(row: int) -> Batch:
    """A batch of one view."""
    views = all_views()
    return Batch(np.array([row], dtype=np.intp), views.moves[row : row + 1, : views.empties[row]])


def layer(rows: Indices, empties: int, width: int = 1) -> Iterator[Batch]:
    """Those of `rows` with this many empty cells.

    They come in batches that stay in the processor's cache at `width` numbers a move.
    """
    views = all_views()
    rows = rows[views.empties[rows] == empties]
    size = 2**16 // (empties * width)
    for start in range(0, len(rows), size):
        part = rows[start : start + size]
        yield Batch(part, views.moves[part, :empties])


def batches(rows: Indices, width: int = 1) -> Iterator[Batch]:
    """All of `rows`, from the end of the game to its start."""
    for empties in range(1, 10):
        yield from layer(rows, empties, width)
