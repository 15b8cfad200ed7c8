"""From a file's boards to our positions, in which X began. The hard part is who is to move.

The player with fewer marks is. With level marks it is whoever began, which a board does not show.
"""

from collections.abc import Generator
from functools import cache
from typing import NamedTuple

import numpy as np

from explain.sverl.arrays import Flags, Floats, Indices
from explain.tictactoe.minimax import move_scores
from explain.tictactoe.reading.cells import Sheet
from explain.tictactoe.reading.marks import Marks
from explain.tictactoe.views import POSITIONS, VIEWS, WON, all_views

PLACES = 3 ** np.arange(9, dtype=np.intp)
CODES = 3**9
EVERY_BOARD = (
    10_000  # No games reach this many, so such a table lists impossible boards on purpose.
)
FEW_SYMMETRIC = range(150, 1600)  # So many boards with no two alike is no accident.
GRID = np.arange(9).reshape(3, 3)
SYMMETRIES = [np.rot90(grid, turns).ravel() for grid in (GRID, GRID.T) for turns in range(4)]


class Fit(NamedTuple):
    """How well a file's numbers agree with what the rules say of its moves."""

    correlation: float
    fluke: float
    """How large it could be by chance: three standard errors."""


class Moves(NamedTuple):
    """A file's number for each move."""

    numbers: Floats
    """(4520, 9), with 0 for a move that is left out. Taken cells may hold anything."""
    given: Flags
    """(4520, 9)"""
    boards: int
    """How many of the file's boards they come from."""

    def fit(self, rows: Indices, good: Flags | None = None) -> Fit:
        """Whether high numbers go with good moves, within each of these positions.

        A move is as good as its result in perfect play, unless `good`, (11093, 9), says.
        """
        rows = rows[self.given[rows] @ np.ones(9) > 0]
        legal, count = all_views().legal[rows], all_views().empties[rows]
        spreads = []
        for table in (
            self.numbers[rows],
            np.sign(move_scores()[rows]) if good is None else good[rows],
        ):
            table = np.where(legal, table, 0.0)
            table /= abs(table).max(initial=0) or 1.0
            spreads.append((table - (table @ np.ones(9) / count)[:, None])[legal])
        numbers, worth = spreads
        scale = float(np.sqrt((numbers @ numbers) * (worth @ worth)))
        fluke = 3 / (np.count_nonzero(abs(numbers * worth) > 1e-12) + 1) ** 0.5
        return Fit(float(numbers @ worth) / scale if scale > 1e-9 else 0.0, fluke)


def moves_of(
    sheet: Sheet, players: dict[str, int], is_standard: bool
) -> Generator[None, None, tuple[Moves, list[str]]]:
    """The moves, and what was assumed. A standard file's boards are ours, so nothing is."""
    sheet = _playable(sheet)
    yield
    lead, notes = _lead(sheet.marks), []
    first, second = (symbol.replace("N", "-1") for symbol in players)
    second_began = bool(np.where(lead == 0, sheet.movers < 0, lead < 0).any())
    # Boards of +1 and −1 on which +1 never leads are most often "mine" and "theirs".
    is_relative = "N" in players and not _is_after(sheet)
    beginner = -1 if second_began and not (lead > 0).any() and not is_relative else 1
    in_doubt = (lead == 0) & (sheet.movers == 0) & sheet.marks.any(axis=1)
    is_standard &= not second_began
    shown = 1 if is_standard or not in_doubt.any() else (yield from _shown(sheet.only(in_doubt)))
    beginner = shown if shown and in_doubt.any() else beginner
    if in_doubt.any() and (second_began or shown < 1):
        mover = first if beginner > 0 else second
        notes.append(f"{mover} is taken to be the one to move when the marks are level")
    elif second_began:
        notes.append(f"the marks are swapped in games that {second} began")

    sheet = _from_the_mover(sheet, beginner)
    count = int(np.count_nonzero(np.bincount(_codes(sheet.marks))))
    if not is_standard and count in FEW_SYMMETRIC and (images := _with_images(sheet)):
        sheet = images
        notes.append("each board stands for its rotations and reflections too")
    return _placed(sheet)._replace(boards=count), notes


def _playable(sheet: Sheet) -> Sheet:
    """Without finished boards, nor kinds of board on which nothing was ever learnt."""
    lead = _lead(sheet.marks)
    if _is_after(sheet):
        # A key names the player who made the move, unless the counts say that it is the next one.
        names_next = (sheet.movers * lead).sum() < 0
        sheet = sheet._replace(movers=sheet.movers if names_next else -sheet.movers)
        keep = np.ones(len(lead), dtype=bool)
    else:
        keep = _rows()[_codes(sheet.marks)] >= 0
        if not keep.any():
            raise ValueError("All its boards are finished. List positions with a move to make.")
    kinds = (np.clip(lead, -2, 2) + 2) * 3 + sheet.movers + 1
    learnt = np.bincount(kinds, weights=keep & sheet.numbers.any(axis=1)) > 0
    keep &= learnt[kinds] | ~learnt.any()
    impossible = keep & ((abs(lead) > 1) | (lead * sheet.movers > 0))
    if impossible.any() and len(lead) < EVERY_BOARD:
        line = impossible.argmax()
        board = "".join(".XO"[mark] for mark in sheet.marks[line].tolist())
        raise ValueError(
            f"Board {board!r} is impossible: it has {board.count('X')} X and {board.count('O')} O"
            + ("." if abs(lead[line]) > 1 else ", and its key gives the move to the one ahead.")
            + " List boards on which the players have taken turns."
        )
    sheet = sheet.only(keep & ~impossible)
    faulty = ~np.isfinite(sheet.numbers) & (
        _is_after(sheet) | (sheet.marks == 0)[:, : _width(sheet)]
    )
    if faulty.any():
        line, cell = np.argwhere(faulty)[0]
        board = "".join(".XO"[mark] for mark in sheet.marks[line].tolist())
        raise ValueError(
            f"Board {board!r} has the value or weight {sheet.numbers[line, cell]:g}. "
            "Give every legal move a finite number, or leave it out."
        )
    return sheet


def _shown(level: Sheet) -> Generator[None, None, int]:
    """The player whose moves the numbers on these level boards clearly are, or 0.

    Wins in one are the first thing that an agent learns. But one that blocks where it could win
    looks like the other player, so the quiet boards, with no such move for either, come first.
    """
    views, rows = all_views(), np.arange(POSITIONS, dtype=np.intp)
    wins = (views.after == WON) & views.legal
    can_win = np.any(wins, axis=1)
    quiet = rows[~can_win[rows] & ~can_win[_rows()[_codes(-views.cells[rows])]]]
    fits = []
    for player in 1, -1:
        yield
        moves = _placed(_from_the_mover(level, player))
        yield
        fits.append([moves.fit(quiet), moves.fit(rows[can_win[rows]], wins)])
    for first, second in zip(*fits, strict=True):
        gap = abs(first.correlation) - abs(second.correlation)
        if abs(gap) > max(first.fluke, second.fluke):
            return 1 if gap > 0 else -1
    return 0


def _from_the_mover(sheet: Sheet, beginner: int) -> Sheet:
    """With +1 for the player to move. Of a board and its twin that O began, X's is kept."""
    lead = _lead(sheet.marks)
    movers = np.where(lead != 0, -lead, np.where(sheet.movers != 0, sheet.movers, beginner))
    x_began = np.where(lead != 0, lead, movers) > 0
    sheet = sheet._replace(marks=(sheet.marks * movers[:, None]).astype(np.int8))
    codes, has_twin = _codes(sheet.marks), np.zeros(CODES, dtype=bool)
    has_twin[codes[x_began]] = True
    return sheet.only(x_began | ~has_twin[codes])


def _with_images(sheet: Sheet) -> Sheet | None:
    """Every rotation and reflection of each board, if the file has no two that are alike."""
    marks = np.concatenate([sheet.marks[:, order] for order in SYMMETRIES])
    codes = _codes(marks)
    if np.bincount(codes.reshape(8, -1).min(axis=0)).max() > 1:
        return None
    orders = np.zeros((8, 1), dtype=np.intp) if _is_after(sheet) else SYMMETRIES
    numbers = np.concatenate([sheet.numbers[:, order] for order in orders])
    given = np.concatenate([sheet.given[:, order] for order in orders])
    firsts = np.unique(codes, return_index=True)[1]
    return Sheet(marks[firsts], np.tile(sheet.movers, 8)[firsts], numbers[firsts], given[firsts])


def _placed(sheet: Sheet) -> Moves:
    """For boards that are seen from the player to move."""
    views, codes = all_views(), _codes(sheet.marks)
    if _is_after(sheet):
        values, known = np.zeros(CODES), np.zeros(CODES, dtype=bool)
        values[codes], known[codes] = sheet.numbers[:, 0], True
        legal = views.legal[:POSITIONS]
        after = _codes(-views.cells[:POSITIONS])[:, None] - PLACES * legal
        return Moves(values[after] * legal, known[after] & legal, len(codes))
    rows = _rows()[codes]
    numbers, given = np.zeros((POSITIONS, 9)), np.zeros((POSITIONS, 9), dtype=bool)
    numbers[rows], given[rows] = sheet.numbers, sheet.given
    if np.bincount(rows).max() > 1:
        ours, kept = (np.where(views.legal[rows], x, 0.0) for x in (sheet.numbers, numbers[rows]))
        for table in ours, kept:
            table /= np.maximum(abs(table).max(axis=1, keepdims=True), 1e-308)
        if (clash := abs(ours - kept).max(axis=1) > 1e-9).any():
            board = views.boards[rows[clash.argmax()]]
            raise ValueError(f"Two keys for board {board!r} disagree. Keep one of them.")
    return Moves(numbers, given, len(codes))


def _width(sheet: Sheet) -> int:
    return sheet.numbers.shape[1]


def _is_after(sheet: Sheet) -> bool:
    """Whether each board is one that a move leads to, with its value."""
    return _width(sheet) == 1


def _lead(marks: Marks) -> Indices:
    return marks.sum(axis=1, dtype=np.intp)


def _codes(marks: Marks) -> Indices:
    """Each board as a number in base 3."""
    return (marks + 1) @ PLACES


@cache
def _rows() -> Indices:
    """The row of `all_views` for each code, or −1 for a finished board."""
    rows = np.full(CODES, -1, dtype=np.intp)
    rows[_codes(all_views().cells)] = np.arange(VIEWS)
    return rows
