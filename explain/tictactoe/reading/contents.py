"""What a file says: rows of a board and its numbers. How they are played is not decided here."""

import re
from collections.abc import Mapping
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from explain.sverl.arrays import Floats, Indices
from explain.sverl.refusals import quoted
from explain.tictactoe.policy import MAX_VALUE
from explain.tictactoe.reading import keys
from explain.tictactoe.reading.columns import Entries
from explain.tictactoe.rules import CELL_NAMES

MAX_BOARDS = 50_000
MAX_NUMBERS = 1_000_000
MAX_TAGS = 100
FEW = 20  # One entry in this many may be a stray. With more, we have misread the file.
NINE = tuple("012345678")
NAMES = [name.upper() for name in CELL_NAMES]
NUMBERINGS = {
    "from-0": ([*NINE], [row + column for row in "012" for column in "012"]),
    "from-1": (list("123456789"), [row + column for row in "123" for column in "123"]),
}
"""The tags of the nine cells: as one number, and as a row and a column."""
NO_NUMBER = ("", " ", "-", "X", "O", "x", "o")  # What may stand in the place of a move's number.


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
    by_board: Floats | None
    """(m, 1), if the file has one number for each board."""
    has_named_cells: bool
    is_lists: bool
    """Whether every board has a list of nine numbers."""
    strays: int
    """How many entries were skipped because they hold no board."""


def contents_of(entries: Entries) -> Contents:
    """Sets a file's keys and values out as arrays. Two keys for one board must agree."""
    spelt, tags, values, strays = _readable(entries)
    is_lists = all(isinstance(value, list | tuple | np.ndarray) for value in values)
    cells, numbers, sizes = _flattened(spelt, values)
    if len(numbers) > MAX_NUMBERS or (is_lists and len(spelt) > MAX_BOARDS):
        raise ValueError(
            f"It has over {MAX_BOARDS:,} boards or {MAX_NUMBERS:,} numbers. List each board once."
        )
    # `entry`, `flat`, `tag_of` and `row_of` have an item for each number in the file.
    entry = np.arange(len(spelt)).repeat(sizes)
    flat = _as_floats(numbers, spelt, entry)
    boards, board_of = _distinct([text[:9] for text in spelt])
    outer, outer_of = _distinct([text[9:] + tag for text, tag in zip(spelt, tags, strict=True)])
    inner, inner_of = _distinct(cells)
    if len(outer) * len(inner) > MAX_TAGS**2:
        raise ValueError(f"It names over {MAX_TAGS} different moves. A board has nine cells.")
    pairs, tag_of = _renumbered(outer_of[entry] * len(inner) + inner_of)
    full_tags = [outer[at // len(inner)] + keys.tag_of(str(inner[at % len(inner)])) for at in pairs]

    grid, signs, has_other_sign = _signs(boards)
    odd = has_other_sign[board_of]
    if (strays + odd.sum()) * FEW > len(entries.keys) and odd.any():
        raise ValueError(
            f"Board {spelt[odd.argmax()][:9]!r} has a fourth sign. Write boards with one sign for "
            "each player and one for an empty cell."
        )
    kept = ~odd[entry]
    entry, tag_of, flat = entry[kept], tag_of[kept], flat[kept]
    if np.isnan(flat).all():
        raise ValueError(f"It gives no board a number. Write it like {keys.EXAMPLE}")
    movers, cell_tags, numberings = _split(full_tags, signs)
    players, player_of = _distinct(movers)
    rows, row_of = _renumbered(board_of[entry] * len(players) + player_of[tag_of])

    def placed(columns: list[int], width: int) -> Floats:
        table, given = np.full((len(rows), width), np.nan), ~np.isnan(flat)
        place = row_of * width + np.array(columns, dtype=np.intp)[tag_of]
        table.put(place[given], flat[given])
        if (clash := given & (table.take(place) != flat)).any():
            if is_lists:  # Version 1 lets two lists of weights agree in proportion only.
                ours, kept = np.nan_to_num([flat, table.take(place)]).reshape(2, -1, 9)
                ours, kept = ours * abs(kept).max(1)[:, None], kept * abs(ours).max(1)[:, None]
                clash &= ~np.isclose(ours, kept, atol=0).ravel()
            if clash.any():
                board = spelt[entry[clash.argmax()]][:9]
                raise ValueError(f"Two keys for board {board!r} disagree. Keep one of them.")
        return table

    by_board, by_move = None, {word: placed(columns, 9) for word, columns in numberings.items()}
    if not by_move:
        by_board = placed([0] * len(movers), 1)
        for word, (digits, _) in NUMBERINGS.items():
            is_played = by_board == np.array(digits, dtype=float)
            if (is_played.any(axis=1) | np.isnan(by_board[:, 0])).all():
                by_move[word] = np.where(is_played, 1.0, np.nan)
    return Contents(
        boards=grid[rows // len(players)],
        signs=signs,
        movers=np.array(players, dtype=np.uint8)[rows % len(players)],
        by_move=by_move,
        by_board=by_board,
        has_named_cells=set(cell_tags) <= set(NAMES),
        is_lists=is_lists,
        strays=strays + int(odd.sum()),
    )


def _readable(entries: Entries) -> tuple[list[str], list[str], list[Any], int]:
    """The keys as `keys.plain` spells them, their tags and values, and the count of strays."""
    spelling, spelt, faults = keys.spelling_of(entries.keys[:20]), {}, []
    for key, value in dict(zip(entries.keys, entries.values, strict=True)).items():
        try:
            spelt[key] = spelling(key)
        except ValueError as fault:
            if value is not None and not isinstance(value, str):  # Or else no number is lost.
                faults.append(fault)
            if len(faults) * FEW > len(entries.keys):
                raise faults[0] from None
    if not spelt:
        raise (
            faults[0] if faults else ValueError(f"It lists no boards. Write it like {keys.EXAMPLE}")
        )
    is_kept = list(map(spelt.__contains__, entries.keys))
    texts, tags, values = (list(compress(column, is_kept)) for column in entries[:3])
    boards = list(map(spelt.__getitem__, texts))
    return boards, list(map(keys.tag_of, tags)), values, len(is_kept) - len(boards)


def _flattened(spelt: list[str], values: list[Any]) -> tuple[list[Any], list[Any], list[int]]:
    """Every number's cell, every number, and how many each value holds. A lone one has cell ""."""
    if set(map(type, values)) <= {float, int}:
        return [""] * len(values), values, [1] * len(values)
    cells: list[Any] = []
    numbers: list[Any] = []
    sizes = []
    for key, value in zip(spelt, values, strict=True):
        if hasattr(value, "tolist"):  # An array, a tensor or one of numpy's scalars.
            value = value.tolist()
        if isinstance(value, (list, tuple)):
            value = dict(zip(NINE, _nine(key, value), strict=True))
        elif not isinstance(value, (dict, Mapping)):
            value = {"": value}
        cells += value
        numbers += value.values()
        sizes.append(len(value))
    return cells, numbers, sizes


def _nine(key: str, numbers: Any) -> Any:
    """A list of nine, or of three lists of three, as a list of nine."""
    try:
        return numbers if len(numbers) == 9 else np.array(numbers, dtype=object).reshape(9)
    except ValueError:
        raise ValueError(
            f"Board {key[:9]!r} needs a list of nine numbers, as in {keys.EXAMPLE}"
        ) from None


def _as_floats(numbers: list[Any], spelt: list[str], entry: Indices) -> Floats:
    """With NaN for what is no number, and with ±∞ for what is too large to work with."""
    try:
        flat = np.fromiter(numbers, np.float64, len(numbers))
    except (TypeError, ValueError, OverflowError):
        flat = np.full(len(numbers), np.nan)
        for at, number in enumerate(numbers):
            try:
                if not (isinstance(number, str) and number in NO_NUMBER):
                    flat[at] = number
            except (TypeError, ValueError, OverflowError):
                raise ValueError(
                    f"Board {spelt[entry[at]][:9]!r} has {quoted(number)} where a number should "
                    f"be. Write it like {keys.EXAMPLE}"
                ) from None
    return np.where(abs(flat) >= MAX_VALUE, np.copysign(np.inf, flat), flat)


def _distinct(items: list[Any]) -> tuple[list[Any], Indices]:
    """The different items in the order in which they come, and each item's place among them."""
    places = {item: place for place, item in enumerate(dict.fromkeys(items))}
    return list(places), np.fromiter(map(places.__getitem__, items), np.intp, len(items))


def _renumbered(numbers: Indices) -> tuple[Indices, Indices]:
    """`_distinct` for integers, in ascending order. `np.unique` would import numpy.ma."""
    is_there = np.zeros(numbers.max(initial=0) + 1, dtype=bool)
    is_there[numbers] = True
    return np.flatnonzero(is_there), (is_there.cumsum(dtype=np.intp) - 1)[numbers]


def _signs(boards: list[str]) -> tuple[NDArray[np.uint8], str, NDArray[np.bool_]]:
    """The boards in ASCII, their three commonest signs, and which boards have another."""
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
    commonest = [sign for sign in np.argsort(-counts, kind="stable")[:3].tolist() if counts[sign]]
    return grid, bytes(commonest).decode(), ~np.all(np.isin(grid, commonest), axis=1)


def _split(tags: list[str], signs: str) -> tuple[list[int], list[str], dict[str, list[int]]]:
    """Parts each tag into a mover and a cell. The mover may be absent, first or last.

    Returns the movers' signs, the cells, and the cells' places under each numbering that fits.
    """
    for mover, cell in (slice(0), slice(9)), (slice(1), slice(1, 9)), (slice(-1, 9), slice(-1)):
        movers, cells = [tag[mover] for tag in tags], [tag[cell] for tag in tags]
        numberings: dict[str, list[int]] = {}
        for word, spellings in NUMBERINGS.items():
            for spelling in spellings:
                place_of = dict(zip(spelling + NAMES, [*range(9)] * 2, strict=True))
                places = [place_of.get(tag, -1) for tag in cells]
                if -1 not in places and places not in numberings.values():
                    numberings[word] = places
        are_players = len(set(cells)) == 2 and set(cells) <= set(signs)  # Such as 1 and 2.
        if (
            set(movers) <= {"", "X", "O", *signs}
            and (numberings or not any(cells))
            and not are_players
        ):
            return [ord(sign or "\0") for sign in movers], cells, numberings
    raise ValueError(
        f"Its moves, {quoted(' '.join(sorted(tags)))}, are not cells in any usual numbering. "
        "Number the cells 0 to 8 in reading order."
    )
