"""What a file's tags mean. The right numbering is the one that puts its moves on empty cells."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from explain.sverl.arrays import Flags, Floats, Indices
from explain.sverl.refusals import quoted
from explain.tictactoe.reading.entries import NAMES, Grid
from explain.tictactoe.reading.marks import Marks

# Each gives the nine cells' tags in reading order.
NUMBERINGS = {
    "from 0": list("012345678"),
    "from 1": list("123456789"),
    "as (row, column) from 0": [row + column for row in "012" for column in "012"],
    "as (row, column) from 1": [row + column for row in "123" for column in "123"],
}
# Each gives the cell that is meant by the tag of each cell in reading order.
ORDERS = {
    "with rows and columns swapped": [0, 3, 6, 1, 4, 7, 2, 5, 8],
    "with the rows the other way up": [6, 7, 8, 3, 4, 5, 0, 1, 2],  # A keypad, or a1 at the top.
    "with the letter as the row": [2, 5, 8, 1, 4, 7, 0, 3, 6],
}
STRAYS = 5  # With fewer boards against it, reading order stands.
SAMPLE = 3000  # Boards that show the order of full rows.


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
    """The sheet, and the order of its cells if that is not reading order.

    `players` gives the sign of each symbol that is a mark.
    """
    for movers, cells in _splits(grid.tags, players):
        if not any(cells):
            return _sheet(grid, marks, movers, [0] * len(cells), 1), ""
        if numbering := _numbering(cells, grid, marks):
            order, columns = numbering
            return _sheet(grid, marks, movers, columns, 9), order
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
    """The order that fits, or "" for reading order, and the cell of each tag."""
    is_named, plain = set(cells) <= set(NAMES), {}
    for name, tags in ({"by name": NAMES} if is_named else NUMBERINGS).items():
        cell_of = dict(zip(tags + NAMES, [*range(9)] * 2, strict=True))
        if cell_of.keys() >= set(cells):
            plain[name, ""] = [cell_of[cell] for cell in cells]
    if ("from 1", "") in plain and (grid.symbols == ord("9")).any():  # As its boards number them.
        plain.pop(("from 0", ""), None)
    turned = {
        (name, order): [meant[cell] for cell in columns]
        for (name, _), columns in plain.items()
        for order, meant in list(ORDERS.items())[: 3 if is_named else 2]
    }
    taken = marks != 0

    # Some files list taken cells too: every one, or those that were tried and did not pay.
    is_partial = grid.given.sum(axis=1, keepdims=True) % 9 != 0
    partial = grid.given & is_partial & (is_partial.mean() > 0.01)
    for moves, ways in (partial, plain), (partial, turned), (partial & (grid.numbers > 0), plain):
        fits = [way for way, columns in ways.items() if not (moves & taken[:, columns]).any()]
        if len(fits) > 1:
            one, other = (" ".join(way).strip() for way in fits[:2])
            raise ValueError(
                f"Its cells could be numbered {one} or {other}. List more boards, or name "
                "the cells in reading order, from a3 to c1."
            )
        if fits:
            way = fits[0]
            if not partial.any() and _strays(grid, taken, ways[way]) >= STRAYS:
                way = next((w for w in turned if not _strays(grid, taken, turned[w])), way)
            return way[1], (plain | turned)[way]
    return None


def _strays(grid: Grid, taken: Flags, columns: list[int]) -> int:
    """On how many boards a taken cell does not hold the number that fills most, such as 0."""
    some = slice(None, None, 1 + len(taken) // SAMPLE)
    numbers = np.nan_to_num(grid.numbers[some], nan=-np.inf, posinf=np.inf, neginf=-np.inf)
    filled = grid.given[some] & taken[some][:, columns]
    fillers = np.sort(numbers[filled])
    usual = fillers[len(fillers) // 2] if len(fillers) else 0
    return int(np.count_nonzero(np.any(filled & (numbers != usual), axis=1)))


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
