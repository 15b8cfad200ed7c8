"""From a table with a row for each entry, in CSV or as a JSON list, to its entries."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice, zip_longest
from typing import Any, NamedTuple

from explain.sverl.refusals import quoted
from explain.tictactoe.reading import keys

Fields = Sequence[Any]  # Of a row, or of a column.
Entry = tuple[str, str, Any]
"""A key, a tag and a value.

The key holds a board. The tag is a cell or a mover that stands apart from the key, or "".
The value is a number, nine numbers, or a dict from cell to number.
"""

HEAD = 30  # So many rows show which column is which.
# What a header may call each kind of column.
INDEX = re.compile(r"|#|id|index|no\.?|unnamed.*")
MOVER = re.compile(r"player|mover|turn|mark|side|symbol|to.?move")
CELL = re.compile(r"action.*|a|(best.?)?move|cell|square|pos(ition)?|row|col(umn)?")
NUMBER = re.compile(r"q.*|v|val.*|score|prob.*|p|weights?|beads")
# What a field may hold.
REMARK = re.compile(r"(?!nan|inf|None)[^\W\d_]{3}")
NEVER_IN_A_HEADER = re.compile(r"-?\d+[.,]\d+|-\d+|[XxOo._ -]{0,9}[XxOo][XxOo._ -]+")
DIGITS = re.compile(r"[012]{1,9}")
ONE_SIGN = re.compile(r" *(-?[012](\.0*)?([eE]\+?0+)?|[XxOo._-]?) *")
ADVICE = (
    "Give the columns state, action and value, or a board and then its nine numbers. "
    "Write each board out, not packed into an integer."
)


class Listing(NamedTuple):
    """A file's table, as the file writes it."""

    entries: list[Entry]
    title: str = ""
    """The name of the table, or of its column of numbers."""
    is_array: bool = False
    """Whether the file has no keys, so that these are our positions in our order."""


def from_csv(text: str) -> Listing:
    """The table in a CSV file. Its delimiter is the first that gives a column of boards."""
    try:
        for delimiter in "\t;, ":
            if board := _board_columns(list(islice(_rows(text, delimiter), HEAD))):
                return _listing(list(_rows(text, delimiter)), board, _as_numbers)
    except csv.Error as error:
        raise ValueError(f"It cannot be read as CSV ({error}). {ADVICE}") from None
    if "#NAME?" in text[:1000]:
        raise ValueError(
            "A spreadsheet took its boards for formulas, and left #NAME? in their place. "
            "Use the file that the agent wrote."
        )
    raise ValueError(f"It is neither JSON nor a CSV file that lists boards. {ADVICE}")


def from_records(records: Sequence[Any]) -> Listing | None:
    """The table in a JSON list of objects or of lists. None for a list of anything else."""
    names = list(records[0]) if records and isinstance(records[0], dict) else []
    rows = [list(map(row.get, names)) if isinstance(row, dict) else row for row in records]
    rows = [row for row in [names, *rows] if isinstance(row, list | tuple) and row]
    if board := _board_columns(rows[:HEAD], is_csv=False):
        return _listing(rows, board, list)
    return None


def _rows(text: str, delimiter: str) -> Iterator[Fields]:
    """The rows of a CSV file that are not blank."""
    lines = io.StringIO(text.replace("−", "-"), newline="")
    rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=delimiter == " ")
    return (tuple(row) for row in rows if "".join(row).strip())


def _board_columns(head: list[Any], is_csv: bool = True) -> range | None:
    """The one column that holds the board, or in CSV the nine that hold a cell each."""
    width, run = max(map(len, head[-3:]), default=0), 0
    if width < 2:
        return None
    columns = [[str(row[at]) for row in head if len(row) > at] for at in range(min(width, HEAD))]
    for at, column in enumerate(columns):
        if _mostly(keys.is_board, column) or (is_csv and _has_lost_zeros(column)):
            return range(at, at + 1)
    for at, column in enumerate(columns[:-1]):  # The last column has to hold a number.
        is_mover = any(MOVER.fullmatch(field.lower()) for field in column)
        run = run + 1 if _mostly(ONE_SIGN.fullmatch, column) and not is_mover else 0
        if is_csv and run == 9:
            return range(at - 8, at + 1)
    return None


def _mostly(test: Callable[[str], object], column: list[str]) -> bool:
    """Whether half of the last fields pass. The others may be a header, titles or misspelt."""
    return 2 * sum(bool(test(field)) for field in column[-4:]) >= len(column[-4:])


def _has_lost_zeros(column: list[str]) -> bool:
    """Whether these are boards of digits, whose first zeros a spreadsheet has removed."""
    return _mostly(DIGITS.fullmatch, column) and any(DIGITS.fullmatch(f) and f[3:] for f in column)


def _listing(rows: list[Any], board: range, as_numbers: Callable[[Fields], list[Any]]) -> Listing:
    """The table in rows whose board is in the columns `board`, below any titles and header."""
    if (width := max(map(len, rows))) > 10 * HEAD:
        raise ValueError(f"A row has {width:,} fields. {ADVICE}")
    columns = list(zip_longest(*rows, fillvalue=""))
    boards = _joined(columns, board, ",")
    if _has_lost_zeros(boards[:HEAD]):
        boards = [text.zfill(9) if DIGITS.fullmatch(text) else text for text in boards]
    start = next((at for at, row in enumerate(rows) if _is_data(boards[at], row, board)), 0)
    headers = [at for at in range(start) if sum(field != "" for field in rows[at]) > 1]
    names = [str(column[headers[-1]]).strip().lower() if headers else "" for column in columns]
    columns, boards = [column[start:] for column in columns], boards[start:]

    tag_columns, number_columns = _other_columns(names, columns, board)
    tags = _joined(columns, tag_columns, " ") or [""] * len(boards)
    values = as_numbers([field for at in number_columns for field in columns[at]])
    if len(number_columns) == 9:
        cells = _cells_named([names[at] for at in number_columns])
        by_row = (values[row :: len(boards)] for row in range(len(boards)))
        by_cell = [dict(zip(cells, nine, strict=True)) for nine in by_row]
        return Listing(list(zip(boards, tags, by_cell, strict=True)))
    for text, row in zip(boards, rows[start:], strict=True):
        if len(row) <= number_columns[0] and keys.is_board(text):
            raise ValueError(f"Row {quoted(row)} has {len(row)} fields. Add its number.")
    return Listing(list(zip(boards, tags, values, strict=True)), names[number_columns[0]])


def _joined(columns: Sequence[Fields], chosen: Sequence[int], between: str) -> list[str]:
    """For each row, its fields in the chosen columns as one text."""
    return list(map(between.join, zip(*(map(str, columns[at]) for at in chosen), strict=True)))


def _is_data(text: str, row: Fields, board: range) -> bool:
    """Whether a row is past the header. `text` is what it has in the columns `board`.

    A row with a misspelt board is past it too, so that it is counted as skipped.
    """
    if len(board) == 9:
        return any(row[board.stop :]) and all(ONE_SIGN.fullmatch(row[at]) for at in board)
    return keys.is_board(text) or any(map(NEVER_IN_A_HEADER.fullmatch, map(str, row)))


def _other_columns(
    names: list[str], columns: Sequence[Fields], board: range
) -> tuple[list[int], list[int]]:
    """The columns of the mover and the cell, and the one or nine columns of numbers.

    The header's `names` count only where the fields alone leave a choice.
    """
    rest = []
    for at, (name, column) in enumerate(zip(names, columns, strict=True)):
        filled = [str(field) for field in column[:HEAD] if field != ""]
        is_index = at < board.start and INDEX.fullmatch(name)
        is_remark = filled and all(map(REMARK.match, filled)) and not NUMBER.fullmatch(name)
        is_blank = not (name or filled or any(column)) and len(names) != board.stop + 9
        if not (at in board or is_index or is_remark or is_blank):
            rest.append(at)
    if len(rest) > 1 and names[rest[0]] and not names[rest[-1]]:
        raise ValueError(f"Some rows have more fields than its header. {ADVICE}")
    movers = [at for at in rest if MOVER.fullmatch(names[at])]
    if not movers and len(rest) != 9:
        movers = [at for at in rest if set(map(str, columns[at][:HEAD])) <= set("XxOo")]
    rest = [at for at in rest if at not in movers]
    if len(rest) in (1, 9):
        return movers, rest
    cell = [at for at in rest if CELL.fullmatch(names[at])]
    cell.sort(key=lambda at: names[at].startswith("col"))  # The row comes before the column.
    if not cell and len(rest) == 2:
        cell = [at for at in rest if not NUMBER.fullmatch(names[at])][:1]
    value_columns = [at for at in rest if at not in cell]
    if len(value_columns) > 1:
        value_columns = [at for at in value_columns if NUMBER.fullmatch(names[at])]
    if len(value_columns) != 1:
        shown = quoted(", ".join(filter(None, names)), 80) if any(names) else "unnamed"
        raise ValueError(f"Its columns ({shown}) do not say which holds the numbers. {ADVICE}")
    return movers + cell, value_columns


def _cells_named(names: list[str]) -> list[str]:
    """The cells of nine columns: as the header has them, in any order, or else in reading order."""
    for spelt in names, [re.sub(r"^\D+", "", name) for name in names]:
        if all(map(keys.is_tag, spelt)) and len(set(spelt)) == 9:
            return spelt
    return list("012345678")


def _as_numbers(fields: Fields) -> list[Any]:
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
        if 0 < field.count("[") < 5:  # Nine numbers, or three rows of three.
            return json.loads(field)
        return float(field.replace(",", ".")) if field else None
    except ValueError:
        return field
