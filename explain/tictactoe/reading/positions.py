"""From a file's boards to our positions, in which X began."""

from collections.abc import Generator

import numpy as np

from explain.tictactoe.reading.beginner import beginner_shown
from explain.tictactoe.reading.cells import Sheet
from explain.tictactoe.reading.moves import Moves, codes_of, from_the_mover, placed, rows_of

EVERY_BOARD = 10_000  # Games reach fewer, so such a table lists impossible boards on purpose.
FEW_SYMMETRIC = range(150, 1600)  # So many boards with no two alike is no accident.
GRID = np.arange(9).reshape(3, 3)
SYMMETRIES = [np.rot90(grid, turns).ravel() for grid in (GRID, GRID.T) for turns in range(4)]


def moves_of(
    sheet: Sheet, players: dict[str, int], is_standard: bool
) -> Generator[None, None, tuple[Moves, list[str]]]:
    """The moves, and what was assumed. A standard file's boards are ours, so nothing is."""
    sheet = _playable(sheet)
    yield
    lead, notes = sheet.lead, []
    first, second = (symbol.replace("N", "-1") for symbol in players)
    second_began = bool(np.where(lead == 0, sheet.movers < 0, lead < 0).any())
    # Boards of +1 and −1 on which +1 never leads are most often "mine" and "theirs".
    is_relative = "N" in players and not sheet.is_after
    beginner = -1 if second_began and not (lead > 0).any() and not is_relative else 1
    in_doubt = (lead == 0) & (sheet.movers == 0) & sheet.marks.any(axis=1)
    is_standard &= not second_began
    shown = 1
    if in_doubt.any() and not is_standard:
        shown = yield from beginner_shown(sheet.only(in_doubt), sheet.only(lead != 0))
        beginner = shown or beginner
    if in_doubt.any() and (second_began or shown < 1):
        mover = first if beginner > 0 else second
        notes.append(f"{mover} is taken to be the one to move when the marks are level")
    elif second_began:
        notes.append(f"the marks are swapped in games that {second} began")

    sheet = from_the_mover(sheet, beginner)
    count = int(np.count_nonzero(np.bincount(codes_of(sheet.marks))))
    if not is_standard and count in FEW_SYMMETRIC and (images := _with_images(sheet)):
        sheet = images
        notes.append("each board stands for its rotations and reflections too")
    return placed(sheet)._replace(boards=count), notes


def _playable(sheet: Sheet) -> Sheet:
    """Without finished boards, nor kinds of board on which nothing was ever learnt."""
    lead = sheet.lead
    if sheet.is_after:
        # A key names the player who made the move, unless the counts say that it is the next one.
        names_next = (sheet.movers * lead).sum() < 0
        sheet = sheet._replace(movers=sheet.movers if names_next else -sheet.movers)
        keep = np.ones(len(lead), dtype=bool)
    else:
        keep = rows_of(sheet.marks) >= 0
        if not keep.any():
            raise ValueError("All its boards are finished. List positions with a move to make.")
    kinds = (np.clip(lead, -2, 2) + 2) * 3 + sheet.movers + 1
    learnt = np.bincount(kinds, weights=keep & sheet.numbers.any(axis=1)) > 0
    keep &= learnt[kinds] | ~learnt.any()
    impossible = keep & ((abs(lead) > 1) | (lead * sheet.movers > 0))
    if impossible.any() and len(lead) < EVERY_BOARD:
        line = impossible.argmax()
        board = _spelt(sheet, line)
        raise ValueError(
            f"Board {board!r} is impossible: it has {board.count('X')} X and {board.count('O')} O"
            + ("." if abs(lead[line]) > 1 else ", and its key gives the move to the one ahead.")
            + " List boards on which the players have taken turns."
        )
    sheet = sheet.only(keep & ~impossible)
    faulty = ~np.isfinite(sheet.numbers) & (True if sheet.is_after else sheet.marks == 0)
    if faulty.any():
        line, cell = np.argwhere(faulty)[0]
        raise ValueError(
            f"Board {_spelt(sheet, line)!r} has the value or weight {sheet.numbers[line, cell]:g}. "
            "Give every legal move a finite number, or leave it out."
        )
    return sheet


def _spelt(sheet: Sheet, line: np.intp) -> str:
    return "".join(".XO"[mark] for mark in sheet.marks[line].tolist())


def _with_images(sheet: Sheet) -> Sheet | None:
    """Every rotation and reflection of each board, if the file has no two that are alike."""
    marks = np.concatenate([sheet.marks[:, order] for order in SYMMETRIES])
    codes = codes_of(marks)
    if np.bincount(codes.reshape(8, -1).min(axis=0)).max() > 1:
        return None
    orders = np.zeros((8, 1), dtype=np.intp) if sheet.is_after else SYMMETRIES
    numbers = np.concatenate([sheet.numbers[:, order] for order in orders])
    given = np.concatenate([sheet.given[:, order] for order in orders])
    firsts = np.unique(codes, return_index=True)[1]
    return Sheet(marks[firsts], np.tile(sheet.movers, 8)[firsts], numbers[firsts], given[firsts])
