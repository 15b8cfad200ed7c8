"""What a file's tags mean. The right numbering is the one that puts its moves on empty cells."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from explain.sverl.arrays import Flags, Floats, Indices
from explain.sverl.refusals import quoted
from explain.tictactoe.reading.entries import NAMES, Grid
from explain.tictactoe.reading.marks import Marks


def _pairs(first: int, flip: bool = False) -> list[str]:
    pairs = [f"{row + first}{column + first}" for row in range(3) for column in range(3)]
    return [pair[::-1] for pair in pairs] if flip else pairs


# Each gives the nine cells' tags in reading order.
USUAL = {
    "from 0": list("012345678"),
    "from 1": list("123456789"),
    "as (row, column) from 0": _pairs(0),
    "as (row, column) from 1": _pairs(1),
}
RARE = {
    "as (column, row) from 0": _pairs(0, flip=True),
    "as (column, row) from 1": _pairs(1, flip=True),
    "down the columns from 0": list("036147258"),
    "as on a keypad": list("789456123"),
}


class Sheet(NamedTuple):
    """A file's numbers, with a line for each board and mover."""

    marks: Marks
    """(m, 9)"""
    movers: Marks
    """(m,): the player that the key names, or 0."""
    numbers: Floats
    """(m, 9) by cell, or (m, 1) if the file has one number for each board."""
    given: Flags
    """Like `numbers`."""

    @property
    def is_after(self) -> bool:
        """Whether each board is one that a move leads to, with its value."""
        return self.numbers.shape[1] == 1

    @property
    def lead(self) -> Indices:
        """(m,): how many more marks the +1 player has."""
        return self.marks.sum(axis=1, dtype=np.intp)

    def only(self, lines: Flags) -> "Sheet":
        """These lines alone."""
        return Sheet(*(part[lines] for part in self))  # type: ignore[arg-type]


def sheet_of(grid: Grid, marks: Marks, players: dict[str, int]) -> tuple[Sheet, str]:
    """The sheet, and the name of its numbering if that is a rare one.

    `players` gives the sign of each symbol that is a mark.
    """
    for movers, cells in _splits(grid.tags, players):
        if not any(cells):
            return _sheet(grid, marks, movers, [0] * len(cells), 1), ""
        if numbering := _numbering(cells, grid, marks):
            name, columns = numbering
            return _sheet(grid, marks, movers, columns, 9), name if name in RARE else ""
    raise ValueError(
        f"Its moves, {quoted(' '.join(sorted(grid.tags)))}, are not the empty cells of its boards "
        "in any usual numbering. Number the cells 0 to 8 in reading order."
    )


def as_moves(sheet: Sheet) -> Sheet | None:
    """A weight of 1 on each board's move, if the one number of each board is an empty cell."""
    moves = sheet.numbers[:, 0]
    if not np.isin(moves, range(10)).all() or moves.max() < 3:  # Or else they may be results.
        return None
    chosen = moves[:, None] == np.arange(10)
    tags = np.flatnonzero(chosen.any(axis=0))
    grid = Grid(np.empty(0, np.uint8), [], chosen[:, tags] * 1.0, chosen[:, tags], False)
    if not (numbering := _numbering(list(map(str, tags)), grid, sheet.marks)):
        return None
    weights = np.zeros((len(moves), 9))
    weights[:, numbering[1]] = grid.numbers
    return sheet._replace(numbers=weights, given=weights > 0)


def _splits(tags: list[str], players: dict[str, int]) -> Iterator[tuple[list[int], list[str]]]:
    """Each way to part the tags into (movers, cells): with no mover, or with one first or last."""
    yield [0] * len(tags), tags
    players = {"X": 1, "O": -1} | players
    for end, rest in (0, slice(1, None)), (-1, slice(-1)):
        if all(tag and tag[end] in players for tag in tags):
            yield [players[tag[end]] for tag in tags], [tag[rest] for tag in tags]


def _numbering(cells: list[str], grid: Grid, marks: Marks) -> tuple[str, list[int]] | None:
    """The name of the numbering that fits, and the cell of each tag."""
    in_range = {}
    for name, tags in (USUAL | RARE).items():
        cell_of = dict(zip(tags + NAMES, [*range(9)] * 2, strict=True))
        if cell_of.keys() >= set(cells):
            in_range[name] = [cell_of[cell] for cell in cells]
    if set(cells) <= set(NAMES):
        return "", in_range["from 0"]
    taken = marks != 0

    def fitting(moves: Flags, names: dict[str, list[str]]) -> list[str]:
        return [n for n in names if n in in_range and not (moves & taken[:, in_range[n]]).any()]

    # Some files list taken cells too: every one, or those that were tried and did not pay.
    is_partial = grid.given.sum(axis=1, keepdims=True) % 9 != 0
    partial = grid.given & is_partial & (is_partial.mean() > 0.01)
    for moves, names in (partial, USUAL), (partial, RARE), (partial & (grid.numbers > 0), USUAL):
        fits = fitting(moves, names)
        if "from 1" in fits and (grid.symbols == ord("9")).any():  # As its boards number them.
            fits = ["from 1"]
        if len(fits) > 1:
            raise ValueError(
                f"Its cells could be numbered {fits[0]} or {fits[1]}. List more boards, or name "
                "the cells a3 to c1."
            )
        if fits:
            return fits[0], in_range[fits[0]]
    return None


def _sheet(grid: Grid, marks: Marks, movers: list[int], columns: list[int], width: int) -> Sheet:
    sheets = []
    for mover in set(movers):
        numbers, given = np.zeros((len(marks), width)), np.zeros((len(marks), width), dtype=bool)
        for tag in np.flatnonzero(np.array(movers) == mover):
            column, new = columns[tag], grid.given[:, tag]
            if (given[:, column] & new).any():
                raise ValueError(f"Move {grid.tags[tag]!r} has two spellings. Keep one of them.")
            np.copyto(numbers[:, column], grid.numbers[:, tag], where=new)
            given[:, column] |= new
        sheet = Sheet(marks, np.full(len(marks), mover, dtype=np.int8), numbers, given)
        sheets.append(sheet.only(np.any(given, axis=1)))
    return Sheet(*map(np.concatenate, zip(*sheets, strict=True)))
