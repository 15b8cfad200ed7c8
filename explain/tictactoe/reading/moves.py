"""A file's numbers, set out by our own positions and moves."""

from functools import cache
from typing import NamedTuple

import numpy as np

from explain.sverl.arrays import Flags, Floats, Indices
from explain.tictactoe.minimax import move_scores
from explain.tictactoe.reading.cells import Sheet
from explain.tictactoe.reading.marks import Marks
from explain.tictactoe.views import POSITIONS, VIEWS, all_views

PLACES = 3 ** np.arange(9, dtype=np.intp)
CODES = 3**9
CLEAR_FIT = 0.15


class Fit(NamedTuple):
    """How well a file's numbers agree with what the rules say of its moves."""

    correlation: float
    fluke: float
    """How large it could be by chance: three standard errors."""

    @property
    def sign(self) -> int:
        """Of the correlation, or 0 if it is weak or could be a fluke."""
        least = max(self.fluke, CLEAR_FIT)
        return (self.correlation > least) - (self.correlation < -least)


class Moves(NamedTuple):
    """A file's number for each move."""

    numbers: Floats
    """(4520, 9), with 0 for a move that is left out. Taken cells may hold anything."""
    given: Flags
    """(4520, 9)"""
    boards: int
    """How many of the file's boards they come from."""
    is_after: bool = False
    """Whether each is the value of the board that the move leads to."""

    def fit(self, rows: Indices) -> Fit:
        """Whether high numbers go with good results in perfect play, within each position."""
        rows = rows[self.given[rows] @ np.ones(9) > 0]
        # The rules decide which boards after a move are left out, so those are no evidence.
        legal = self.given[rows] if self.is_after else all_views().legal[rows]
        count = legal @ np.ones(9)
        spreads = []
        for table in self.numbers[rows], np.sign(move_scores()[rows]):
            table = np.where(legal, table, 0.0)
            table /= abs(table).max(initial=0) or 1.0
            spreads.append((table - (table @ np.ones(9) / count)[:, None])[legal])
        numbers, worth = spreads
        scale = float(np.sqrt((numbers @ numbers) * (worth @ worth)))
        fluke = 3 / (int(np.count_nonzero(abs(numbers * worth) > 1e-12)) + 1) ** 0.5
        return Fit(float(numbers @ worth) / scale if scale > 1e-9 else 0.0, fluke)


def from_the_mover(sheet: Sheet, beginner: int) -> Sheet:
    """With +1 for the player to move. Of a board and its twin that O began, X's is kept."""
    lead = sheet.lead
    movers = np.where(lead != 0, -lead, np.where(sheet.movers != 0, sheet.movers, beginner))
    x_began = np.where(lead != 0, lead, movers) > 0
    sheet = sheet._replace(marks=(sheet.marks * movers[:, None]).astype(np.int8))
    codes, has_twin = codes_of(sheet.marks), np.zeros(CODES, dtype=bool)
    has_twin[codes[x_began]] = True
    return sheet.only(x_began | ~has_twin[codes])


def placed(sheet: Sheet) -> Moves:
    """For boards that are seen from the player to move."""
    views, codes = all_views(), codes_of(sheet.marks)
    if sheet.is_after:
        values, known = np.zeros(CODES), np.zeros(CODES, dtype=bool)
        values[codes], known[codes] = sheet.numbers[:, 0], True
        legal = views.legal[:POSITIONS]
        after = codes_of(-views.cells[:POSITIONS])[:, None] - PLACES * legal
        return Moves(values[after] * legal, known[after] & legal, len(codes), is_after=True)
    rows = rows_of(sheet.marks)
    numbers, given = np.zeros((POSITIONS, 9)), np.zeros((POSITIONS, 9), dtype=bool)
    numbers[rows], given[rows] = sheet.numbers, sheet.given
    if np.bincount(rows).max(initial=0) > 1:
        ours, kept = (np.where(views.legal[rows], x, 0.0) for x in (sheet.numbers, numbers[rows]))
        for table in ours, kept:
            table /= np.maximum(abs(table).max(axis=1, keepdims=True), 1e-308)
        if (clash := abs(ours - kept).max(axis=1) > 1e-9).any():
            board = views.boards[rows[clash.argmax()]]
            raise ValueError(f"Two keys for board {board!r} disagree. Keep one of them.")
    return Moves(numbers, given, len(codes))


def codes_of(marks: Marks) -> Indices:
    """Each board as a number in base 3."""
    return (marks + 1) @ PLACES


def rows_of(marks: Marks) -> Indices:
    """The row of `all_views` for each board, or −1 for a finished one."""
    return _row_by_code()[codes_of(marks)]


@cache
def _row_by_code() -> Indices:
    rows = np.full(CODES, -1, dtype=np.intp)
    rows[codes_of(all_views().cells)] = np.arange(VIEWS)
    return rows
