"""Collects a file's numbers into one grid, with a line for each board and a column for each tag."""

from collections.abc import Generator, Iterable
from itertools import chain, repeat
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from explain.sverl.arrays import Flags, Floats, Indices
from explain.sverl.refusals import quoted
from explain.tictactoe.reading import keys
from explain.tictactoe.reading.advice import EXAMPLE
from explain.tictactoe.reading.documents import Batch
from explain.tictactoe.rules import CELL_NAMES

MAX_LINES = 50_000
MAX_NUMBERS = 1_000_000
MAX_TAGS = 40  # Nine cells for each of two movers, twice over.
SAMPLE = 50  # Keys that show how a file spells them all.
NAMES = [name.upper() for name in CELL_NAMES]
NOTHING = {None, "", " ", "-", "X", "O", "x", "o"}  # What stands in a move that has no number.


class Grid(NamedTuple):
    """m lines by t tags."""

    symbols: NDArray[np.uint8]
    """(m, 9): each line's board, in ASCII."""
    tags: list[str]
    numbers: Floats
    """(m, t), with 0 where none is given."""
    given: Flags
    """(m, t)"""
    listwise: bool
    """Whether the file is a list of nine numbers for each board."""


class Entries:
    """Takes batches, and then makes the grid."""

    def __init__(self) -> None:
        self._spelling: keys.Spelling | None = None
        self._lines: list[str] = []
        self._line_of: dict[str, int] = {}
        self._tags: dict[str, int] = {}
        self._parts: list[tuple[Indices, Indices, Floats]] = []
        self._count, self._listwise = 0, True

    def add(self, batch: Batch, mover: str = "") -> None:
        """`mover` is "X" or "O" if the batch is filed under one."""
        spelling = self._spelling = self._spelling or keys.spelling_of(batch.keys[:SAMPLE])
        spelt = {key: spelling(key) for key in dict.fromkeys(batch.keys)}
        heads = list(map(spelt.__getitem__, batch.keys))
        boards, tags = [head[:9] for head in heads], [mover + head[9:] for head in heads]
        values, kinds = batch.values, set(map(type, batch.values))
        if kinds == {list}:
            # Each list has its own line, since two for one board may agree in proportion only.
            lines = np.arange(len(self._lines), len(self._lines) + len(boards), dtype=np.intp)
            self._lines += boards
            columns = {tag: self._columns([tag + name for name in NAMES]) for tag in set(tags)}
            cells = np.array(list(map(columns.__getitem__, tags)), dtype=np.intp).ravel()
            self._keep(lines.repeat(9), cells, list(chain(*map(_nine, batch.keys, values))))
            return
        self._listwise = False
        lines = self._lines_of(boards)
        if kinds & {list, tuple}:
            values = list(map(_by_tag, batch.keys, values)) if kinds != {tuple} else values
            sizes = list(map(len, values))
            pairs = list(chain(*values))
            inner = {text: keys.tag_of(text) for text in {text for text, _ in pairs}}
            outer = chain(*map(repeat, tags, sizes)) if any(tags) else repeat("")
            tags = [tag + inner[text] for tag, (text, _) in zip(outer, pairs, strict=False)]
            lines, values = lines.repeat(sizes), [value for _, value in pairs]
        self._keep(lines, np.array(self._columns(tags), dtype=np.intp), values)

    def grid(self) -> Generator[None, None, Grid]:
        """Refuses two different numbers for one place."""
        shape = len(self._lines), len(self._tags)
        numbers, given = np.zeros(shape), np.zeros(shape, dtype=bool)
        for count, (lines, columns, values) in enumerate(self._parts, 1):
            before = np.where(given[lines, columns], numbers[lines, columns], values)
            numbers[lines, columns], given[lines, columns] = values, True
            for other in before, numbers[lines, columns]:
                if (clash := (other != values) & ~(np.isnan(other) & np.isnan(values))).any():
                    board = self._lines[lines[clash.argmax()]]
                    raise ValueError(f"Two keys for board {board!r} disagree. Keep one of them.")
            if count % 16 == 0:
                yield
        if not given.any():
            raise ValueError(f"It is not an object that lists boards. Write it like {EXAMPLE}")
        symbols = np.frombuffer("".join(self._lines).encode("ascii", "replace"), dtype=np.uint8)
        return Grid(symbols.reshape(-1, 9), list(self._tags), numbers, given, self._listwise)

    def _lines_of(self, boards: list[str]) -> Indices:
        for board in dict.fromkeys(boards):
            if board not in self._line_of:
                self._line_of[board] = len(self._lines)
                self._lines.append(board)
        return np.array(list(map(self._line_of.__getitem__, boards)), dtype=np.intp)

    def _columns(self, tags: list[str]) -> list[int]:
        for tag in dict.fromkeys(tags):
            self._tags.setdefault(tag, len(self._tags))
        if len(self._tags) > MAX_TAGS:
            raise ValueError(f"It names over {MAX_TAGS} different moves. A board has nine cells.")
        return list(map(self._tags.__getitem__, tags))

    def _keep(self, lines: Indices, columns: Indices, values: list[Any]) -> None:
        self._count += len(values)
        if len(self._lines) > MAX_LINES or self._count > MAX_NUMBERS:
            raise ValueError(
                f"It has over {MAX_LINES:,} keys or {MAX_NUMBERS:,} numbers. List each board once."
            )
        if not set(map(type, values)) <= {float, bool}:
            kept = [at for at, value in enumerate(values) if self._is_number(value, lines[at])]
            lines, columns, values = lines[kept], columns[kept], [values[at] for at in kept]
        try:
            self._parts.append((lines, columns, np.array(values, dtype=np.float64)))
        except OverflowError:
            raise ValueError("A number is too large. Give every move a finite number.") from None

    def _is_number(self, value: Any, line: Any) -> bool:
        if isinstance(value, float | int):
            return True
        if isinstance(value, str | None) and value in NOTHING:
            return False
        raise ValueError(
            f"Board {self._lines[line]!r} has {quoted(value)} where a number should be. Give it a "
            f"number for each move, or a list of nine numbers, as in {EXAMPLE}"
        )


def _nine(key: str, values: list[Any]) -> Iterable[Any]:
    if len(values) == 9:
        return values
    if len(values) == 3 and all(type(row) is list and len(row) == 3 for row in values):
        return chain(*values)
    raise ValueError(f"Board {quoted(key)} needs a list of nine numbers, as in {EXAMPLE}")


def _by_tag(key: str, value: Any) -> Any:
    """Any kind of value as (tag, number) pairs, for a file that mixes them."""
    if type(value) is list:
        return tuple(zip(NAMES, _nine(key, value), strict=True))
    return value if type(value) is tuple else () if value is None else (("", value),)
