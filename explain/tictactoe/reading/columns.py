"""From a table with a row for each entry, in CSV or as a JSON list, to batches of (key, value)."""

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from operator import itemgetter
from typing import Any

from explain.sverl.refusals import quoted
from explain.tictactoe.reading import keys
from explain.tictactoe.reading.advice import PACKED_ROWS
from explain.tictactoe.reading.documents import Batch

Row = Sequence[Any]
HEAD = 20  # The first board is within this many rows.
BATCH = 300
LINE = re.compile(r"[^\r\n]{1,5000}[\r\n]{0,100}|[\r\n]{1,100}")
DATA = re.compile(r"-?\d+[.,]\d+|-\d+|[XxOo._ -]*[XxOo][XxOo._ -]+")
REMARK = re.compile(r"[^\W\d_]{3}")
INDEX = re.compile(r"|#|id|index|no\.?|unnamed.*")
MOVER = re.compile(r"player|mover|turn|mark|side|symbol|to.?move")
CELL = re.compile(r"action.*|a|(best.?)?move|cell|square|pos(ition)?|row|col(umn)?")
NUMBER = re.compile(r"q.*|v|val.*|score|prob.*|p|weights?|beads")
DIGITS = re.compile(r"[012]{1,9}")
MARK = re.compile(r"-?[012](\.0)?|[XxOo._ -]?")
FORMS = "Give the columns state, action and value, or a board and its nine numbers."


def csv_batches(text: str) -> Iterator[Batch | None]:
    """The delimiter is the one that gives a row with a board. Titles above it are passed over."""
    try:
        for delimiter in "\t;,":
            rows: Iterator[list[str]] = csv.reader(
                map(itemgetter(0), LINE.finditer(text)), delimiter=delimiter
            )
            head = list(islice(rows, BATCH))
            rows = chain(head, rows)
            rows = map(mend, rows) if (mend := _mending(head)) else rows
            head = list(islice(rows, HEAD))
            yield None
            if any(board_column(row) is not None for row in head):
                break
        else:
            if "#NAME?" in text[:1000]:
                raise ValueError(
                    "A spreadsheet took its boards for formulas, and left #NAME? in their place. "
                    "Use the file that the agent wrote."
                )
            if re.search(r"(?m)^\d{2,}[\t;,]\d[\t;,][^\t;,]+$", text[:3000]):
                raise ValueError(f"No row starts with a board of nine cells. {PACKED_ROWS}")
            raise ValueError(f"It is neither JSON nor a CSV file that lists boards. {FORMS}")
        first = next(at for at, row in enumerate(head) if board_column(row) is not None)
        above = [row for row in head[:first] if sum(map(bool, row)) > 1]
        # A row whose board is misspelt is no title. It goes on to be refused.
        spoilt = [row for row in above if any(map(DATA.fullmatch, row))]
        above = [row for row in above if row not in spoilt]
        body = chain(spoilt, head[first:], rows)
        columns = Columns(above[-1] if above else [], head[first:])
        numbers = Numbers()
        while batch := list(islice(body, BATCH)):
            filled = [row for row in batch if "".join(row).strip()]
            yield columns.batch(filled, numbers) if filled else None
            numbers.check(is_last=False)
        numbers.check(is_last=True)
    except csv.Error as error:
        raise ValueError(f"It cannot be read as CSV ({error}). {FORMS}") from None


def _mending(head: list[list[str]]) -> Callable[[list[str]], list[str]] | None:
    """What makes each row's board one field of nine cells, if these first rows need that.

    A spreadsheet strips the zeros that a board of digits starts with, and some files give each cell
    a column.
    """
    width = max(map(len, head[-HEAD:]), default=0)
    rows = [row for row in head if len(row) == width]
    if width < 2 or len(rows) < 2:
        return None
    columns = list(map(set, zip(*rows[1:], strict=True)))  # The first row may be a header.
    for at, fields in enumerate(columns):
        if all(map(DIGITS.fullmatch, fields)) and max(map(len, fields)) > 3:
            return lambda row: [
                field.zfill(9) if place == at and DIGITS.fullmatch(field) else field
                for place, field in enumerate(row)
            ]
    if board_column(rows[1]) is not None:
        return None
    cells = "".join(
        "c" if all(map(MARK.fullmatch, fields)) and not MOVER.fullmatch(name.lower()) else " "
        for name, fields in zip(rows[0], columns, strict=True)
    )
    if (start := cells.find("c" * 9)) < 0:
        return None

    def joined(row: list[str]) -> list[str]:
        board = row[start : start + 9]
        is_header = row is rows[0] and not all(map(MARK.fullmatch, board))
        field = "state" if is_header else ",".join(board)
        return [*row[:start], field, *row[start + 9 :]] if any(row[start + 9 :]) else row

    return joined


def record_batch(place: tuple[str, ...], records: list[Any], is_table: bool) -> Batch | None:
    """For a JSON list of rows, each an object or a list. None if it is a list of something else.

    `is_table` says that an earlier piece of this list had boards.
    """
    names = [name for name, _ in records[0]] if type(records[0]) is tuple else []
    rows = [list(map(dict(row).get, names)) if type(row) is tuple else row for row in records]
    head = [row for row in rows[:HEAD] if type(row) is list and board_column(row) is not None]
    if not head and not is_table:
        return None
    if not head or set(map(type, rows)) != {list}:
        odd = next((row for row in rows if type(row) is not list), rows[0])
        raise ValueError(
            f"Item {quoted(odd)} is not a row with a board, as others in its list are."
        )
    batch = Columns(names, head).batch(rows, lambda column: column)
    return batch._replace(place=place + batch.place)


def board_column(row: Row) -> int | None:
    """The first field that holds a board, in a row of several."""
    for column, field in enumerate(row[:HEAD] if len(row) > 1 else ()):
        try:
            symbols = keys.spelling_of([str(field)])(str(field))[:9]
        except ValueError:
            continue
        if len(set(symbols) - set("0123456789")) <= 3 and not re.fullmatch(r"-?\d\.\d+", symbols):
            return column
    return None


class Columns:
    """Which field is which. A header counts only where the fields alone leave a choice."""

    def __init__(self, header: Row, rows: Sequence[Row]) -> None:
        width = max(len(header), *map(len, rows))
        names = [name.strip().lower() for name in header] + [""] * (width - len(header))
        self.width, self.board = width, board_column(rows[0]) or 0
        fields = [[row[at] for row in rows if at < len(row)] for at in range(width)]
        used = [at for at in range(width) if names[at] or any(f != "" for f in fields[at])]
        if not header and width - self.board == 10:  # Its first rows may leave out a cell.
            used = list(range(width))
        rest = [at for at in used if at != self.board]
        rest = [at for at in rest if at > self.board or not INDEX.fullmatch(names[at])]
        rest = [at for at in rest if not _is_remarks(names[at], fields[at])]
        self.tags = [
            at
            for at in rest
            if MOVER.fullmatch(names[at])
            or (len(rest) != 9 and set(map(str, fields[at])) <= set("XxOo"))
        ]
        self.numbers = rest = [at for at in rest if at not in self.tags]
        self.cells: list[str] = []
        if len(rest) == 9:
            self.cells = _cells_named([names[at] for at in rest])
        elif len(rest) > 1:
            cell = [at for at in rest if CELL.fullmatch(names[at])]
            cell.sort(key=lambda at: names[at].startswith("col"))
            if not cell and len(rest) == 2:
                cell = [at for at in rest if not NUMBER.fullmatch(names[at])][:1]
            self.tags += cell
            self.numbers = [at for at in rest if at not in cell]
            if len(self.numbers) > 1:
                self.numbers = [at for at in self.numbers if NUMBER.fullmatch(names[at])]
        if len(self.numbers) != 1 and not self.cells:
            shown = quoted(", ".join(filter(None, names)), 80) if header else f"{width}, unnamed"
            raise ValueError(f"Its columns ({shown}) do not say which holds the numbers. {FORMS}")
        self.name = "" if self.cells else names[self.numbers[0]]

    def batch(self, rows: list[Any], as_numbers: Any) -> Batch:
        """Each row as a board, filed with its tags and numbers as in {board: {tag: number}}."""
        if set(map(len, rows)) != {self.width}:
            rows = [self._squared(row) for row in rows]
        fields = list(zip(*rows, strict=True))
        tags = list(map(" ".join, zip(*(map(str, fields[at]) for at in self.tags), strict=True)))
        numbers = [as_numbers(fields[at]) for at in self.numbers]
        values: list[Any] = list(numbers[0])
        if self.cells:
            values = [
                tuple(zip(self.cells, row, strict=True)) for row in zip(*numbers, strict=True)
            ]
            if tags:
                values = [
                    tuple((f"{tag} {cell}", number) for cell, number in row)
                    for tag, row in zip(tags, values, strict=True)
                ]
        elif tags:
            values = list(zip(zip(tags, values, strict=True)))
        return Batch((self.name,), list(map(str, fields[self.board])), values)

    def _squared(self, row: list[Any]) -> list[Any]:
        if any(row[self.width :]) or (len(row) <= self.numbers[-1] and not self.cells):
            shown = quoted(",".join(map(str, row)))
            raise ValueError(f"Row {shown} has {len(row)} fields, where others have {self.width}.")
        return (row + [""] * self.width)[: self.width]


def _is_remarks(name: str, fields: list[Any]) -> bool:
    is_ours = any(pattern.fullmatch(name) for pattern in (MOVER, CELL, NUMBER))
    texts = [str(field) for field in fields if field not in ("", None, "nan", "inf", "None")]
    return not is_ours and bool(texts) and all(map(REMARK.match, texts))


def _cells_named(names: list[str]) -> list[str]:
    """The cells of nine columns: as the header has them, in any order, or else in reading order."""
    for spelt in names, [re.sub(r"^\D+", "", name) for name in names]:
        try:
            tags = list(map(keys.tag_of, spelt))
        except ValueError:
            continue
        if len(set(tags) - {""}) == 9:
            return tags
    return list("012345678")


class Numbers:
    """Reads fields as numbers, with a decimal point or a decimal comma, but not with both."""

    def __init__(self) -> None:
        self._comma, self._point, self._is_decimal = "", False, False

    def __call__(self, fields: Sequence[str]) -> list[Any]:
        self._point = self._point or "." in "".join(fields)
        try:
            return list(map(float, fields))
        except ValueError:
            return list(map(self._one, fields))

    def _one(self, field: str) -> float | str:
        if "," in field:
            self._comma = field
            self._is_decimal |= not re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", field.strip())
        try:
            return float(field.replace(",", ".").replace("−", "-")) if field else ""
        except ValueError:
            return field

    def check(self, is_last: bool) -> None:
        if self._comma and (self._point or (is_last and not self._is_decimal)):
            raise ValueError(
                f"The comma in {quoted(self._comma)} could mark decimals or thousands. "
                "Save the numbers with a decimal point and no other separator."
            )
