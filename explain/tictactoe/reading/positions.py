"""From a file's boards to our positions, in which X began."""

from collections.abc import Generator

import numpy as np

from explain.sverl.arrays import Indices
from explain.tictactoe.meaning import Meaning
from explain.tictactoe.reading.beginner import beginner_of
from explain.tictactoe.reading.cells import Sheet
from explain.tictactoe.reading.moves import CODES, Moves, codes_of, from_the_mover, placed, rows_of
from explain.tictactoe.saving import FORMAT

EVERY_BOARD = 10_000  # Games reach fewer, so such a table lists impossible boards on purpose.
FEW_SYMMETRIC = range(150, 1600)  # So many boards with no two alike is no accident.
GRID = np.arange(9).reshape(3, 3)
SYMMETRIES = [np.rot90(grid, turns).ravel() for grid in (GRID, GRID.T) for turns in range(4)]
MARKS = {1: "X", -1: "O"}


def moves_of(
    sheet: Sheet, players: dict[str, int], said: Meaning, version: int | None
) -> Generator[None, None, list[tuple[Meaning, Moves, list[str]]]]:
    """The moves and what was assumed, for each player that may be the one to move first.

    `version` is that of our own format, if the file is in it. Such a file is never in doubt.
    """
    sheet, notes = _playable(sheet), []
    count = len(_once_each(codes_of(from_the_mover(sheet, 1).marks)))
    yield
    may_add = not (version or said.as_listed)
    if may_add and count in FEW_SYMMETRIC and (images := _with_images(sheet)):
        sheet = images
        notes.append(
            "each board stands for its rotations and reflections too (or give --numbers as-listed)"
        )
    lead = sheet.lead
    symbols = {sign: symbol.replace("N", "-1") for symbol, sign in players.items()}
    second_began = bool(np.where(lead == 0, sheet.movers < 0, lead < 0).any())
    # Boards of +1 and −1 on which +1 never leads are most often "mine" and "theirs".
    is_relative = "N" in players and not sheet.is_after
    plain = -1 if second_began and not (lead > 0).any() and not is_relative else 1
    level = (lead == 0) & (sheet.movers == 0) & sheet.marks.any(axis=1)
    beginners, is_assumed = [plain], False
    if version == FORMAT or not level.any():
        notes += [f"the marks are swapped in games that {symbols[-1]} began"] * second_began
    elif said.first:
        beginners, is_assumed = [1 if said.first == "X" else -1], True
    else:
        player, is_sure = yield from beginner_of(sheet.only(level))
        if is_sure:
            beginners = [player]
        elif player == -plain and not version:
            beginners = [plain, player]
        is_assumed = second_began or player < 0 or not (is_sure or lead.any())

    found = []
    for player in beginners:
        yield
        note = (
            f"{symbols[player]} is taken to move when the marks are level "
            f"(or give --numbers {MARKS[-player].lower()}-first)"
        )
        meaning = said._replace(first=MARKS[player]) if len(beginners) > 1 else said
        moves = placed(from_the_mover(sheet, player))._replace(boards=count)
        found.append((meaning, moves, [note] * is_assumed + notes))
    return found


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
    if len(_once_each(codes.reshape(8, -1).min(axis=0))) < len(sheet.marks):
        return None
    orders = np.zeros((8, 1), dtype=np.intp) if sheet.is_after else SYMMETRIES
    numbers = np.concatenate([sheet.numbers[:, order] for order in orders])
    given = np.concatenate([sheet.given[:, order] for order in orders])
    firsts = _once_each(codes)
    return Sheet(marks[firsts], np.tile(sheet.movers, 8)[firsts], numbers[firsts], given[firsts])


def _once_each(codes: Indices) -> Indices:
    """Where each board first comes. `np.unique` would import numpy.ma, which takes a frame."""
    places = np.full(CODES, len(codes), dtype=np.intp)
    np.minimum.at(places, codes, np.arange(len(codes)))
    return places[places < len(codes)]
