"""Every board that a player can be asked to move on, numbered and stored as arrays.

A *view* is a board as the player to move sees it: each cell is mine (+1), theirs (−1) or empty (0).
There are 11,093 views with an empty cell and no line of three. The first 4,520 are the *positions*,
which a real game can reach. A view's number is its *row* in every array.
"""

from collections.abc import Iterator
from functools import cache
from typing import Any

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
# A move that ends the game leads to one of these. An array that needs them has two extra last rows.
WON, DRAWN = -1, -2
PLACE_VALUES = 3 ** np.arange(8, -1, -1, dtype=np.intp)
GRID = np.arange(9, dtype=np.intp).reshape(3, 3)
SYMMETRIES = np.array([np.rot90(grid, n).ravel() for grid in (GRID, GRID.T) for n in range(4)])
"""(8, 9): the ways to turn or mirror a board, as `cells[symmetry]`. The first changes nothing."""


class Views:
    """Facts about every view, which `all_views` gives. Row i of each array describes view i.

    Positions are ordered by their number of marks, and then alphabetically.
    """

    def __init__(self) -> None:
        # Start from all 3^9 ways to fill the cells. Each one's index, or code, spells it in base 3.
        cells = np.indices((3,) * 9, dtype=np.int8).reshape(9, -1).T - np.int8(1)
        has_line = (abs(cells.T[np.array(LINES)].sum(axis=1, dtype=np.int8)) == 3).any(axis=0)
        empties = (cells == 0).sum(axis=1, dtype=np.int8)
        lead = cells.sum(axis=1, dtype=np.int8)  # 0 when X is to move, and −1 when O is.
        marks = np.where(lead[:, None] == -1, -cells, cells)  # +1 for X, and −1 for O.

        # Keep those with a move to make. Sort the real ones first, then by marks, then by ".OX".
        codes = np.flatnonzero(~has_line & (empties > 0))
        unreal = (lead != 0) & (lead != -1)
        codes = codes[np.lexsort([*(-marks[codes].T % 3)[::-1], -empties[codes], unreal[codes]])]
        row_of = np.where(has_line, WON, DRAWN).astype(np.intp)
        row_of[codes] = np.arange(VIEWS)

        self.cells: NDArray[np.int8] = cells[codes]
        """(11093, 9): +1 mine, −1 theirs, 0 empty."""
        self.bits: Indices = (self.cells > 0) @ 2 ** np.arange(9) + (
            self.cells < 0
        ) @ 2 ** np.arange(9, 18)
        """(11093,): bit i is set if cell i is mine, and bit 9 + i if it is theirs."""
        self.legal: Flags = self.cells == 0
        """(11093, 9): the empty cells."""
        self.empties: Indices = empties[codes].astype(np.intp)
        """(11093,): the number of empty cells."""
        orders = np.argsort(~members(9), axis=1, kind="stable")
        self.moves: Indices = orders[self.legal @ 2 ** np.arange(9)]
        """(11093, 9): the cells in reading order, the empty ones first."""

        # A move adds its cell's place value to the code. Swapping sides counts codes from the end.
        self.after: Indices = row_of[::-1][codes[:, None] + self.legal * PLACE_VALUES]
        """(11093, 9): the other player's view after each legal move, or WON or DRAWN."""

        # With an axis for each cell, turning the board is a change in the order of the axes.
        cube = row_of.reshape((3,) * 9)
        self.images: Indices = np.array(
            [cube.transpose(order).ravel()[codes] for order in SYMMETRIES.argsort()]
        ).T
        """(11093, 8): the view that each of the SYMMETRIES turns it into."""

        self.boards = tuple(spelt(marks[codes]))
        """Each view written with X and O. In a view that no game reaches, X is "mine"."""
        self.row_by_board = dict(zip(self.boards, range(POSITIONS), strict=False))
        """The row of each real position."""


all_views = cache(Views)
"""Gives the `Views`. They are built on the first call, and then shared."""


def codes_of(marks: NDArray[np.integer]) -> Indices:
    """Each board of nine marks as a number in base 3, whose digits are the marks plus 1."""
    return (marks + 1) @ PLACE_VALUES


def spelt(marks: NDArray[np.int8]) -> list[str]:
    """Boards as text, from an (n, 9) array of +1 for X, −1 for O and 0 for an empty cell."""
    return np.array(["O", ".", "X"]).take(marks + 1).view("U9").ravel().tolist()


def is_symmetric(table: Floats) -> bool:
    """Whether a table of move weights treats turned and mirrored boards alike.

    The table is (4520, 9) or (11093, 9). Entries may differ by a rounding error, but a zero must
    match a zero.
    """
    for index in 1, 4:  # A quarter turn and a mirror. Repeating these two gives all the others.
        expected = table.take(SYMMETRIES[index], axis=1)
        found = table.take(all_views().images[: len(table), index], axis=0)
        if (abs(found - expected) > 1e-14 * expected).any():
            return False
    return True


def position_row(board: str) -> int:
    """The row of a position, in any spelling that `parse_board` accepts."""
    rows = all_views().row_by_board
    return rows[board if isinstance(board, str) and board in rows else parse_board(board)]


def is_turn_of(seat: str) -> Flags:
    """(4520,): whether "x", "o" or "either" player is to move in each position."""
    x_moves = all_views().empties[:POSITIONS] % 2 == 1
    return {"x": x_moves, "o": ~x_moves, "either": np.ones_like(x_moves)}[seat]


def seat_rows(seat: str) -> Indices:
    """The rows of the positions in which "x", "o" or "either" player is to move."""
    return np.flatnonzero(is_turn_of(seat))


def positions(seat: str = "either") -> tuple[str, ...]:
    """The 4,520 unfinished positions, or one seat's, in the order of tables and .npy files."""
    boards = all_views().boards
    return tuple(boards[row] for row in seat_rows(one_of("seat", seat, SEATS)).tolist())


def replies_to(rows: Indices) -> Indices:
    """The rows of the views that the other player can face after one move from any of `rows`."""
    is_reached = np.zeros(VIEWS + 2, dtype=bool)
    is_reached[all_views().after[rows][all_views().legal[rows]]] = True
    return np.flatnonzero(is_reached[:VIEWS])


def later_turns(row: int) -> Indices:
    """The rows of a position and of all those that the same player can meet later in its game."""
    turns = [np.array([row], dtype=np.intp)]
    while len(turns[-1]):
        turns.append(replies_to(replies_to(turns[-1])))
    return np.concatenate(turns)


class Batch:
    """A group of n views that each have k legal moves, so that arrays of their moves are (n, k)."""

    def __init__(self, rows: Indices) -> None:
        self.rows = rows
        """(n,): the row of each view."""
        self.moves = all_views().moves.take(rows, axis=0)[:, : all_views().empties[rows[0]]]
        """(n, k): the empty cells of each view."""
        self._entries = 9 * rows[:, None] + self.moves

    def pick(self, table: NDArray[Any]) -> NDArray[Any]:
        """(n, k): the entries of an (11093, 9) table for the legal moves of these views."""
        return table.take(self._entries)


def batches(rows: Indices, width: int = 1) -> Iterator[Batch]:
    """Yields all of `rows` in batches, the fullest boards first.

    `width` is how many numbers the caller will hold for each move. Batches are small enough for
    those numbers to stay in the processor's cache.
    """
    empties = all_views().empties[rows]
    for count in np.flatnonzero(np.bincount(empties)).tolist():
        layer, size = rows[empties == count], 2**16 // (count * width)
        for start in range(0, len(layer), size):
            yield Batch(layer[start : start + size])
