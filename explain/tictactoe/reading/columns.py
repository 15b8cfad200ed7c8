"""From a table with a row for each entry, in CSV or as a JSON list, to keys and values."""

import csv
import io
import json
import re
from collections.abc import Callable, Sequence
from itertools import islice
from typing import Any, NamedTuple

from explain.sverl.refusals import quoted
from explain.tictactoe.reading import keys

Row = Sequence[Any]
HEAD = 30  # So many rows show which column is which.
INDEX = re.compile(r"|#|id|index|no\.?|unnamed.*")
MOVER = re.compile(r"player|mover|turn|mark|side|symbol|to.?move")
CELL = re.compile(r"action.*|a|(best.?)?move|cell|square|pos(ition)?|row|col(umn)?")
NUMBER = re.compile(r"q.*|v|val.*|score|prob.*|p|weights?|beads")
REMARK = re.compile(r"(?!nan|inf|None)[^\W\d_]{3}")
DATA = re.compile(r"-?\d+[.,]\d+|-\d+|[XxOo._ -]{0,9}[XxOo][XxOo._ -]+")
DIGITS = re.compile(r"[012]{1,9}")
MARK = re.compile(r" *(-?[012](\.0*)?([eE]\+?0+)?|[XxOo._-]?) *")
FORMS = "Give the columns state, action and value, or a board and its nine numbers."


class Entries(NamedTuple):
    """A file's table, as three lists of one length."""

    keys: list[str]
    """Each holds a board, and perhaps a cell or a mover."""
    tags: list[str]
    """A cell or a mover that stands apart from the key, or ""."""
    values: list[Any]
    """Each is a number, nine numbers, or a dict from cell to number."""
    title: str = ""
    """The name of the table, or of its column of numbers."""
    is_array: bool = False
    """Whether the file has no keys, so that these are our positions in our order."""


def from_csv(text: str) -> Entries:
    """The table in a CSV file. Its delimiter is the first that gives a column of boards."""

    def rows(delimiter: str) -> Any:
        lines = io.StringIO(text, newline="")
        found = csv.reader(lines, delimiter=delimiter, skipinitialspace=delimiter == " ")
        return (tuple(row) for row in found if "".join(row).strip())

    try:
        for delimiter in "\t;, ":
            if place := _board_columns(list(islice(rows(delimiter), HEAD))):
                return _entries(list(rows(delimiter)), place, _as_numbers)
    except csv.Error as error:
        raise ValueError(f"It cannot be read as CSV ({error}). {FORMS}") from None
    if "#NAME?" in text[:1000]:
        raise ValueError(
            "A spreadsheet took its boards for formulas, and left #NAME? in their place. "
            "Use the file that the agent wrote."
        )
    if re.search(r"(?m)^\d{2,}[\t;,]\d[\t;,][^\t;,]+$", text[:3000]):
        raise keys.needs_its_code(keys.PACKED)
    raise ValueError(f"It is neither JSON nor a CSV file that lists boards. {FORMS}")


def from_records(records: Sequence[Any]) -> Entries | None:
    """The table in a JSON list of objects or of lists. None for a list of anything else."""
    names = list(records[0]) if records and isinstance(records[0], dict) else []
    rows = [list(map(row.get, names)) if isinstance(row, dict) else row for row in records]
    rows = [row for row in [names, *rows] if isinstance(row, list | tuple) and row]
    place = _board_columns(rows[:HEAD], may_be_spread=False)
    if not place and len(records) == 3**9:
        raise keys.needs_its_code(keys.PACKED)
    return _entries(rows, place, list) if place else None


def _board_columns(head: list[Any], may_be_spread: bool = True) -> range | None:
    """The one column that holds the board, or the nine that hold a cell each."""
    width = max(map(len, head[-3:]), default=0)
    fields = [[str(row[at]) for row in head if len(row) > at] for at in range(min(width, HEAD))]
    cells = ""
    for at, column in enumerate(fields if width > 1 else ()):
        if _mostly(keys.is_board, column) or (may_be_spread and _has_lost_zeros(column)):
            return range(at, at + 1)
        is_mover = any(MOVER.fullmatch(field.lower()) for field in column)
        cells += "c" if _mostly(MARK.fullmatch, column) and not is_mover else " "
    start = cells[:-1].find("c" * 9)
    return range(start, start + 9) if may_be_spread and start >= 0 else None


def _mostly(test: Callable[[str], object], column: list[str]) -> bool:
    """Whether half of the last fields pass. The others may be a header, titles or strays."""
    return 2 * sum(bool(test(field)) for field in column[-4:]) >= len(column[-4:])


def _has_lost_zeros(column: list[str]) -> bool:
    """Whether these are boards of digits, whose first zeros a spreadsheet has removed."""
    return _mostly(DIGITS.fullmatch, column) and any(DIGITS.fullmatch(f) and f[3:] for f in column)


def _entries(rows: list[Any], place: range, as_numbers: Callable[[Row], list[Any]]) -> Entries:
    """For rows whose board is in the columns `place`. Titles above the header are passed over."""
    width = max(map(len, rows))
    if width > 10 * HEAD:
        raise ValueError(f"A row has {width:,} fields. {FORMS}")
    padded = [row if len(row) == width else [*row, *[""] * (width - len(row))] for row in rows]
    fields = [[row[at] for row in padded] for at in range(width)]
    boards = _joined(fields, place, ",")
    if _has_lost_zeros(boards[:HEAD]):
        boards = [board.zfill(9) if DIGITS.fullmatch(board) else board for board in boards]
    start = next((at for at in range(len(rows)) if _is_data(boards[at], padded[at], place)), 0)
    above = [row for row in padded[:start] if sum(field != "" for field in row) > 1]
    names = [str(name).strip().lower() for name in (above[-1] if above else [""] * width)]
    fields, boards = [column[start:] for column in fields], boards[start:]

    tags, numbers = _roles(names, fields, place)
    texts = _joined(fields, tags, " ") or [""] * len(boards)
    values = as_numbers([field for at in numbers for field in fields[at]])
    if len(numbers) == 1:
        for board, row in zip(boards, rows[start:], strict=True):
            if len(row) <= numbers[0] and keys.is_board(board):
                raise ValueError(f"Row {quoted(row)} has {len(row)} fields. Add its number.")
        return Entries(boards, texts, values, names[numbers[0]])
    cells = _cells_named([names[at] for at in numbers])
    by_cell = [
        dict(zip(cells, values[at :: len(boards)], strict=True)) for at in range(len(boards))
    ]
    return Entries(boards, texts, by_cell)


def _joined(fields: list[list[Any]], columns: Sequence[int], between: str) -> list[str]:
    """For each row, its fields in these columns as one text."""
    return list(map(between.join, zip(*(map(str, fields[at]) for at in columns), strict=True)))


def _is_data(board: str, row: Row, place: range) -> bool:
    """Whether a row is past the header. One with a misspelt board is, and counts as a stray."""
    if len(place) == 9:
        return any(row[place.stop :]) and all(MARK.fullmatch(row[at]) for at in place)
    return keys.is_board(board) or any(map(DATA.fullmatch, map(str, row)))


def _roles(names: list[str], fields: list[Any], board: range) -> tuple[list[int], list[int]]:
    """The columns of the mover and the cell, and the one or nine columns of numbers.

    The header's names count only where the fields alone leave a choice.
    """
    rest = []
    for at, (name, column) in enumerate(zip(names, fields, strict=True)):
        filled = [str(field) for field in column[:HEAD] if field != ""]
        is_index = at < board.start and INDEX.fullmatch(name)
        is_remark = filled and all(map(REMARK.match, filled)) and not NUMBER.fullmatch(name)
        is_blank = not (name or filled or any(column)) and len(names) != board.stop + 9
        if not (at in board or is_index or is_remark or is_blank):
            rest.append(at)
    if any(names) and len(rest) > 1 and not names[rest[-1]] and names[rest[0]]:
        raise ValueError(f"Some rows have more fields than its header. {FORMS}")
    movers = [at for at in rest if MOVER.fullmatch(names[at])]
    if not movers and len(rest) != 9:
        movers = [at for at in rest if set(map(str, fields[at][:HEAD])) <= set("XxOo")]
    rest = [at for at in rest if at not in movers]
    if len(rest) in (1, 9):
        return movers, rest
    cell = [at for at in rest if CELL.fullmatch(names[at])]
    cell.sort(key=lambda at: names[at].startswith("col"))
    if not cell and len(rest) == 2:
        cell = [at for at in rest if not NUMBER.fullmatch(names[at])][:1]
    numbers = [at for at in rest if at not in cell]
    if len(numbers) > 1:
        numbers = [at for at in numbers if NUMBER.fullmatch(names[at])]
    if len(numbers) != 1:
        shown = quoted(", ".join(filter(None, names)), 80) if any(names) else "unnamed"
        raise ValueError(f"Its columns ({shown}) do not say which holds the numbers. {FORMS}")
    return movers + cell, numbers


def _cells_named(names: list[str]) -> list[str]:
    """The cells of nine columns: as the header has them, in any order, or else in reading order."""
    for spelt in names, [re.sub(r"^\D+", "", name) for name in names]:
        if all(map(keys.is_tag, spelt)) and len(set(spelt)) == 9:
            return spelt
    return list("012345678")


def _as_numbers(fields: Row) -> list[Any]:
    """CSV fields as numbers, or as lists of them. A field that is neither stays a text."""
    try:
        return list(map(float, fields))
    except ValueError:
        commas = [field for field in fields if "," in field and "[" not in field]
    may_be_thousands = all(re.fullmatch(r" *-?[1-9]\d{0,2},\d{3} *", field) for field in commas)
    if commas and (may_be_thousands or "." in "".join(fields)):
        raise ValueError(
            f"The comma in {quoted(commas[0])} could mark decimals or thousands. "
            "Save the numbers with a decimal point and no other separator."
        )
    return list(map(_as_number, fields))


def _as_number(field: str) -> Any:
    try:
        if 0 < field.count("[") < 5:
            return json.loads(field)
        return float(field.replace(",", ".").replace("−", "-")) if field else None
    except ValueError:
        return field
