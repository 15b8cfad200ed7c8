"""What a file says: rows of a board and its numbers. How they are played is not decided here."""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from itertools import count
from typing import Any, NamedTuple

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
MAX_SKIPPED_SHARE = 0.05  # If more of the entries hold no possible board, we have misread the file.
WRITTEN_OUT = "Write each board out, as in X...O...., and not packed into integers."
NAMES = [name.upper() for name in CELL_NAMES]
NUMBERINGS = {
    "from-0": (list("012345678"), [row + column for row in "012" for column in "012"]),
    "from-1": (list("123456789"), [row + column for row in "123" for column in "123"]),
}
"""The tags of the nine cells: as one number, and as a row and a column."""


class Contents(NamedTuple):
    """A file's table, with m rows: one for each board and mover. NaN is a number left out."""

    boards: NDArray[np.uint8]
    """(m, 9): the signs of each board, in ASCII."""
    signs: str
    """The three signs that the boards have, or fewer."""
    movers: NDArray[np.uint8]
    """(m,): the sign of the player whom the key names, or 0."""
    by_move: dict[str, Floats]
    """(m, 9): a number for each move, under each of the `NUMBERINGS` that fits the file's cells.

    If the file has one number for each board and it may be a cell, that move has a 1.
    """
    listed_ranks: dict[str, NDArray[np.int8]]
    """(m, 9) likewise, with 0 for the cell that a row lists first. Absent if all are in order."""
    by_board: Floats | None
    """(m, 1), if the file has one number for each board."""
    has_named_cells: bool
    skipped: int
    """How many entries were skipped because they hold no board."""


def contents_of(entries: list[Entry]) -> Contents:
    """Sets a file's entries out as arrays. Two keys for one board must agree."""
    texts, values = _read_keys(entries)
    boards, board_of = _distinct([text[:9] for text in texts])
    grid, signs = _signs(boards)
    is_misspelt = ~np.all(np.isin(grid, list(signs.encode())), axis=1)[board_of]
    skipped = len(entries) - len(texts) + int(is_misspelt.sum())
    if is_misspelt.any():
        if skipped > MAX_SKIPPED_SHARE * len(entries):
            raise ValueError(
                f"Board {texts[is_misspelt.argmax()][:9]!r} has a fourth sign. Write boards "
                "with one sign for each player and one for an empty cell."
            )
        kept = np.flatnonzero(~is_misspelt)
        texts, values, board_of = (
            [texts[i] for i in kept],
            [values[i] for i in kept],
            board_of[kept],
        )

    # From here on, `flat`, `entry_of`, `tag_of` and `row_of` have an item for each number.
    flat, entry_of, tag_of, tags = _flattened(texts, values)
    is_lists = all(isinstance(value, list | tuple | np.ndarray) for value in values)
    if len(flat) > MAX_NUMBERS or (is_lists and len(texts) > MAX_BOARDS):
        raise ValueError(
            f"It has over {MAX_BOARDS:,} boards or {MAX_NUMBERS:,} numbers. List each board once."
        )
    if np.isnan(flat).all():
        raise ValueError(f"It gives no board a number. Write it like {keys.EXAMPLE}")
    movers, cells, numberings = _split(tags, signs)
    players, player_of = _distinct(movers)
    board_and_player = board_of[entry_of] * len(players) + player_of[tag_of]
    is_row = np.bincount(board_and_player) > 0  # np.unique would do this too, but slowly.
    rows, row_of = np.flatnonzero(is_row), is_row.cumsum(dtype=np.intp)[board_and_player] - 1

    def table_of(column_by_tag: list[int], width: int) -> Floats:
        table, is_given = np.full((len(rows), width), np.nan), ~np.isnan(flat)
        places = row_of * width + np.array(column_by_tag, dtype=np.intp)[tag_of]
        table.put(places[is_given], flat[is_given])
        differs = is_given & (table.take(places) != flat)
        if is_lists and differs.any():  # Format 1 lets two lists of weights agree in proportion.
            lists = np.nan_to_num([flat, table.take(places)]).reshape(2, -1, 9)
            one, other = lists * abs(lists).max(axis=2, keepdims=True)[::-1]
            differs &= ~np.isclose(one, other, atol=0).ravel()
        if differs.any():
            board = texts[entry_of[differs.argmax()]][:9]
            raise ValueError(f"Two keys for board {board!r} disagree. Keep one of them.")
        return table

    listed_ranks = {
        word: ranks
        for word, columns in numberings.items()
        if not is_lists and (ranks := _listed_ranks(row_of, np.take(columns, tag_of))) is not None
    }
    by_board, by_move = None, {word: table_of(columns, 9) for word, columns in numberings.items()}
    if not by_move:
        by_board = table_of([0] * len(tags), 1)
        for word, (digits, _) in NUMBERINGS.items():
            is_played = by_board == np.array(digits, dtype=float)
            if (is_played.any(axis=1) | np.isnan(by_board[:, 0])).all():
                by_move[word] = np.where(is_played, 1.0, np.nan)
    return Contents(
        boards=grid[rows // len(players)],
        signs=signs,
        movers=np.array(players, dtype=np.uint8)[rows % len(players)],
        by_move=by_move,
        listed_ranks=listed_ranks,
        by_board=by_board,
        has_named_cells=set(cells) <= set(NAMES),
        skipped=skipped,
    )


def _read_keys(entries: list[Entry]) -> tuple[list[str], list[Any]]:
    """For each entry that has a board: its nine signs and its tag as one text, and its value."""
    read = cache(keys.reader_for([key for key, _, _ in entries[:20]]))
    texts, values, faults = [], [], []
    for key, tag, value in entries:
        try:
            text = read(key)
        except ValueError as fault:
            if value is not None and not isinstance(value, str):  # Or else no number is lost.
                faults.append(fault)
            if len(faults) > MAX_SKIPPED_SHARE * len(entries):
                raise ValueError(f"{faults[0]} {WRITTEN_OUT}") from None
        else:
            texts.append(text + keys.read_tag(tag))
            values.append(value)
    if not texts:
        raise ValueError(f"It lists no boards. {WRITTEN_OUT}")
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
    counts = np.bincount(grid.ravel(), minlength=128)
    commonest = np.argsort(-counts, kind="stable")[:3].tolist()
    return grid, "".join(chr(sign) for sign in commonest if counts[sign])


def _flattened(texts: list[str], values: list[Any]) -> tuple[Floats, Indices, Indices, list[str]]:
    """Every number in the values, the place of its entry, the place of its tag, and the tags.

    A number's tag is that of its entry, followed by its own cell if the entry has several.
    """
    cells: list[Any] = []
    flat: list[Any] = []
    sizes = []
    if set(map(type, values)) <= {float, int}:  # A short cut for the loop below.
        cells, flat, sizes = [""] * len(values), values, [1] * len(values)
    else:
        for text, value in zip(texts, values, strict=True):
            by_cell = value if type(value) is dict else _by_cell(text[:9], value)
            cells += by_cell
            flat += by_cell.values()
            sizes.append(len(by_cell))
    entry_of = np.arange(len(texts)).repeat(sizes)
    try:
        floats = np.fromiter(flat, np.float64, len(flat))
    except (TypeError, ValueError, OverflowError):
        floats = np.array(list(map(_as_float, [texts[at][:9] for at in entry_of], flat)))
    floats[abs(floats) >= MAX_VALUE] *= np.inf  # Too large to work with.

    (outer, outer_of), (inner, inner_of) = _distinct([text[9:] for text in texts]), _distinct(cells)
    if len(outer) * len(inner) > MAX_TAGS:
        raise ValueError("It names over 100 different moves. A board has nine cells.")
    tags = [tag + keys.read_tag(str(cell)) for tag in outer for cell in inner]
    return floats, entry_of, outer_of[entry_of] * len(inner) + inner_of, tags


def _by_cell(board: str, value: Any) -> Mapping[Any, Any]:
    """An entry's value as a dict from cell to number. A lone number has the cell ""."""
    if hasattr(value, "to_dict"):  # A pandas Series, whose index names the cells.
        value = value.to_dict()
    if hasattr(value, "tolist"):  # An array, a tensor or one of numpy's scalars.
        value = value.tolist()
    if not isinstance(value, (list, tuple)):
        return value if isinstance(value, Mapping) else {"": value}
    try:  # It may be three lists of three.
        nine = value if len(value) == 9 else np.array(value, dtype=object).reshape(9)
    except ValueError:
        raise ValueError(f"Board {board!r} needs nine numbers, as in {keys.EXAMPLE}") from None
    return dict(enumerate(nine))


def _as_float(board: str, number: Any) -> float:
    """One of a board's numbers. A blank, a dash or a mark in its place gives NaN."""
    if number is None or (isinstance(number, str) and number.strip().upper() in ("", "-", *"XO")):
        return np.nan
    try:
        return float(number)
    except (TypeError, ValueError, OverflowError):
        raise ValueError(
            f"Board {board!r} has {quoted(number)} where a number should be. "
            f"Write it like {keys.EXAMPLE}"
        ) from None


def _distinct(items: list[Any]) -> tuple[list[Any], Indices]:
    """The different items in the order in which they come, and each item's place among them."""
    places: dict[Any, int] = defaultdict(count().__next__)  # A new item gets the next place.
    place_of = np.fromiter(map(places.__getitem__, items), np.intp, len(items))
    return list(places), place_of


def _split(tags: list[str], signs: str) -> tuple[list[int], list[str], dict[str, list[int]]]:
    """Parts each tag into a mover and a cell. The mover may be absent, first or last.

    Returns the movers' signs, the cells, and the cells' places under each numbering that fits.
    """
    for movers, cells in (
        ([""] * len(tags), tags),
        ([tag[:1] for tag in tags], [tag[1:] for tag in tags]),
        ([tag[-1:] for tag in tags], [tag[:-1] for tag in tags]),
    ):
        numberings: dict[str, list[int]] = {}
        for word, spellings in NUMBERINGS.items():
            for spelling in spellings:
                place_of = dict(zip(spelling + NAMES, [*range(9)] * 2, strict=True))
                places = [place_of.get(cell, -1) for cell in cells]
                if -1 not in places and places not in numberings.values():
                    numberings[word] = places
        are_players = len(set(cells)) == 2 and set(cells) <= set(signs)  # Such as 1 and 2.
        are_cells = (numberings or not any(cells)) and not are_players
        if are_cells and set(movers) <= {"", "X", "O", *signs}:
            return [ord(sign or "\0") for sign in movers], cells, numberings
    raise ValueError(
        f"Its moves, {quoted(' '.join(sorted(tags)))}, are not cells in any usual numbering. "
        "Number the cells 0 to 8 in reading order."
    )


def _listed_ranks(row_of: Indices, cell_of: Indices) -> NDArray[np.int8] | None:
    """(m, 9): the place of each cell in its row's list, or None if every list is in order."""
    by_row = np.argsort(row_of, kind="stable")
    rows, cells = row_of[by_row], cell_of[by_row]
    if not ((np.diff(cells) < 0) & (np.diff(rows) == 0)).any():
        return None
    ranks = np.tile(np.arange(9, 18, dtype=np.int8), (rows[-1] + 1, 1))  # Unlisted cells go last.
    ranks[rows, cells] = (np.arange(len(rows)) - rows.searchsorted(rows)).clip(max=8)
    return ranks
