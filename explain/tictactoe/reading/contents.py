"""What a file says: rows of a board and its numbers. How they are played is not decided here."""

import re
from collections import defaultdict
from functools import cache
from itertools import compress, count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from explain.sverl.arrays import Floats, Indices
from explain.sverl.refusals import quoted
from explain.tictactoe.policy import MAX_VALUE
from explain.tictactoe.reading import keys
from explain.tictactoe.reading.columns import Entry
from explain.tictactoe.rules import CELL_NAMES

MAX_BOARDS = 50_000
MAX_NUMBERS = 1_000_000
MAX_TAGS = 10_000
MAX_STRAY_SHARE = 0.05  # If more of the entries hold no possible board, we have misread the file.
ASCII = 128
NAMES = [name.upper() for name in CELL_NAMES]
SPELLINGS = (
    ("from-0", list("012345678")),
    ("from-1", list("123456789")),
    ("from-0", [row + column for row in "012" for column in "012"]),
    ("from-1", [row + column for row in "123" for column in "123"]),
    ("from-0", NAMES),
)
"""The ways to write the nine cells, each with the word for its numbering."""
PACKED_KEY = re.compile(r"\s*-?\d+(\.0|, ?\d+(, ?\w)?)?\s*$|\s*[(\[]\W*\d{3}")
"""A board as one number, or as two bit masks."""


class Contents:
    """A file's table, with m rows: one for each board and mover. NaN is a number left out."""

    def __init__(self, entries: list[Entry]) -> None:
        texts, values = _read_keys(entries)
        boards, board_of = _distinct([text[:9] for text in texts])
        grid, self.signs = _signs(boards)
        """The three signs that the boards have, or fewer."""
        is_kept = np.all(np.isin(grid, list(self.signs.encode())), axis=1)[board_of]
        self.strays = len(entries) - int(is_kept.sum())
        """How many entries were skipped because they hold no board."""
        if self.strays > MAX_STRAY_SHARE * len(entries) and not is_kept.all():
            raise ValueError(
                f"Board {texts[is_kept.argmin()][:9]!r} has a fourth sign. Write boards with one "
                "sign for each player and one for an empty cell."
            )
        texts, values = list(compress(texts, is_kept)), list(compress(values, is_kept))
        self.is_lists = all(isinstance(value, list | tuple | np.ndarray) for value in values)
        """Whether every board has a list of nine numbers."""
        rows, self.by_cell = self._table(texts, values, board_of[is_kept])
        """(m,) for each cell that the file names, or for "" if it names none: its numbers."""
        self.boards = grid[rows // ASCII]
        """(m, 9): the signs of each board, in ASCII."""
        self.movers = rows % ASCII
        """(m,): the sign of the player whom the key names, or 0."""
        left_out = np.full(len(rows), np.nan)
        self.by_move = {
            word: np.column_stack([self.by_cell.get(cell, left_out) for cell in cells])
            for word, cells in SPELLINGS
            if self.by_cell.keys() <= set(cells)
        }
        """(m, 9): a number for each move, under each numbering that fits the file's cells.

        If the file has one number for each board and it may be a cell, that move has a 1.
        """
        self.by_board = self.by_cell[""][:, None] if "" in self.by_cell else None
        """(m, 1), if the file has one number for each board."""
        for word, cells in ("from-0", range(9)), ("from-1", range(1, 10)):
            if self.by_board is not None and np.isin(given(self.by_board), cells).all():
                self.by_move[word] = np.where(self.by_board == cells, 1.0, np.nan)

    def _table(
        self, texts: list[str], values: list[Any], board_of: Indices
    ) -> tuple[Indices, dict[str, Floats]]:
        """Each row's board and mover as one number, and the columns. Two keys must agree."""
        numbers, entry_of, tag_of, tags = _flattened(texts, values)
        if len(numbers) > MAX_NUMBERS or (self.is_lists and len(texts) > MAX_BOARDS):
            raise ValueError(
                f"It has over {MAX_BOARDS:,} boards or {MAX_NUMBERS:,} numbers. "
                "List each board once."
            )
        is_given = ~np.isnan(numbers)
        if not is_given.any():
            raise ValueError(f"It lists no boards with a number. Write it like {keys.EXAMPLE}")
        movers, cells = _split(tags, self.signs)
        cells, columns = _distinct(cells)
        rows, row_of = np.unique(ASCII * board_of[entry_of] + movers[tag_of], return_inverse=True)
        table = np.full((len(cells), len(rows)), np.nan)
        places = columns[tag_of] * len(rows) + row_of
        table.put(places[is_given], numbers[is_given])

        differs = is_given & (table.take(places) != numbers)
        if self.is_lists and differs.any():  # In version 1, two lists may agree in proportion.
            lists = np.nan_to_num([numbers, table.take(places)]).reshape(2, -1, 9)
            one, other = lists * abs(lists).max(axis=2, keepdims=True)[::-1]
            differs &= ~np.isclose(one, other, atol=0).ravel()
        if differs.any():
            board = texts[entry_of[differs.argmax()]][:9]
            raise ValueError(f"Two keys for board {board!r} disagree. Keep one of them.")
        return rows, dict(zip(cells, table, strict=True))


def given(numbers: Floats) -> Floats:
    """The numbers that are not NaN, in one row."""
    return numbers[~np.isnan(numbers)]


def _read_keys(entries: list[Entry]) -> tuple[list[str], list[Any]]:
    """For each entry that has a board: its nine signs and its tag as one text, and its value."""
    read = cache(keys.reader_for([key for key, _, _ in entries[:20]]))
    texts, values, faults = [], [], []
    for key, tag, value in entries:
        try:
            text = read(key)
        except ValueError as fault:
            if PACKED_KEY.match(key):
                faults.append(f"{keys.PACKED}, such as {quoted(key)}. {keys.NEEDS_ITS_CODE}")
            elif value is not None and not isinstance(value, str):  # Or else no number is lost.
                faults.append(str(fault))
            if len(faults) > MAX_STRAY_SHARE * len(entries):
                raise ValueError(faults[0]) from None
        else:
            texts.append(text + keys.read_tag(tag))
            values.append(value)
    return texts, values


def _signs(boards: list[str]) -> tuple[NDArray[np.uint8], str]:
    """The boards as an (n, 9) array in ASCII, and their three commonest signs."""
    text = "".join(boards)
    if "." in text and re.search("[XO]", text) and not re.search("[1-9]", text):
        text = text.replace("0", "O")
    grid = np.frombuffer(text.encode("ascii", "replace"), dtype=np.uint8).reshape(-1, 9)
    for first in b"10":  # In boards such as X23456789, an empty cell is its own number.
        is_own_number = grid == np.arange(first, first + 9)
        is_digit = (grid >= first) & (grid <= ord("9"))
        if is_own_number[:, 3:].any() and (is_own_number == is_digit).all():
            grid = np.where(is_own_number, np.uint8(ord(".")), grid)
    counts = np.bincount(grid.ravel(), minlength=ASCII)
    commonest = np.argsort(-counts, kind="stable")[:3].tolist()
    return grid, "".join(chr(sign) for sign in commonest if counts[sign])


def _flattened(texts: list[str], values: list[Any]) -> tuple[Floats, Indices, Indices, list[str]]:
    """Every number in the values, the place of its entry, the place of its tag, and the tags.

    A number's tag is that of its entry, followed by its own cell if the entry has several.
    """
    if set(map(type, values)) <= {float, int}:  # A short cut, where each value is one number.
        cells, numbers, sizes = [""] * len(values), values, [1] * len(values)
    else:
        rows = [_by_cell(text[:9], value) for text, value in zip(texts, values, strict=True)]
        cells = [cell for row in rows for cell in row]
        numbers = [number for row in rows for number in row.values()]
        sizes = list(map(len, rows))
    entry_of = np.arange(len(texts)).repeat(sizes)
    try:
        floats = np.fromiter(numbers, np.float64, len(numbers))
    except (TypeError, ValueError, OverflowError):
        floats = np.array(list(map(_as_float, [texts[at][:9] for at in entry_of], numbers)))
    floats[abs(floats) >= MAX_VALUE] *= np.inf  # Too large to work with.

    (outer, outer_of), (inner, inner_of) = _distinct([text[9:] for text in texts]), _distinct(cells)
    if len(outer) * len(inner) > MAX_TAGS:
        raise ValueError("It names over 100 different moves. A board has nine cells.")
    tags = [tag + keys.read_tag(str(cell)) for tag in outer for cell in inner]
    return floats, entry_of, outer_of[entry_of] * len(inner) + inner_of, tags


def _by_cell(board: str, value: Any) -> dict[Any, Any]:
    """An entry's value as a dict from cell to number. A lone number has the cell ""."""
    if hasattr(value, "tolist"):  # An array, a tensor or one of numpy's scalars.
        value = value.tolist()
    if not isinstance(value, (list, tuple)):
        return value if hasattr(value, "values") else {"": value}
    try:  # It may be three lists of three.
        nine = value if len(value) == 9 else np.array(value, dtype=object).reshape(9)
    except ValueError:
        raise ValueError(f"Board {board!r} needs nine numbers, as in {keys.EXAMPLE}") from None
    return dict(enumerate(nine))


def _as_float(board: str, number: Any) -> float:
    """One of a board's numbers. A blank, a dash or a mark in its place gives NaN."""
    try:
        return float(number)
    except (TypeError, ValueError, OverflowError):
        if number is None or str(number).strip().upper() in ("", "-", *"XO"):
            return np.nan
        raise ValueError(
            f"Board {board!r} has {quoted(number)} where a number should be. "
            f"Write it like {keys.EXAMPLE}"
        ) from None


def _distinct(items: list[Any]) -> tuple[list[Any], Indices]:
    """The different items in the order in which they come, and each item's place among them."""
    places: dict[Any, int] = defaultdict(count().__next__)  # A new item gets the next place.
    place_of = np.fromiter(map(places.__getitem__, items), np.intp, len(items))
    return list(places), place_of


def _split(tags: list[str], signs: str) -> tuple[Indices, list[str]]:
    """Parts each tag into the mover's sign and a cell. The mover may be absent, first or last."""
    for movers, cells in (
        ([""] * len(tags), tags),
        ([tag[:1] for tag in tags], [tag[1:] for tag in tags]),
        ([tag[-1:] for tag in tags], [tag[:-1] for tag in tags]),
    ):
        are_cells = not any(cells) or any(set(cells) <= set(nine) for _, nine in SPELLINGS)
        are_players = len(set(cells)) == 2 and set(cells) <= set(signs)  # Such as 1 and 2.
        if are_cells and not are_players and set(movers) <= {"", "X", "O", *signs}:
            return np.array([ord(sign or "\0") for sign in movers]), cells
    raise ValueError(
        f"Its moves, {quoted(' '.join(sorted(tags)))}, are not cells in any usual numbering. "
        "Number the cells 0 to 8 in reading order."
    )
