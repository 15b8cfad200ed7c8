"""Runs the stages, from a file's bytes or a dict to its readings."""

import io
import json
import re
from collections.abc import Generator, Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from explain.sverl.arrays import Floats
from explain.sverl.refusals import quoted
from explain.tictactoe.functions import MAX_SAMPLES
from explain.tictactoe.policy import Policy
from explain.tictactoe.reading import advice, columns, documents
from explain.tictactoe.reading.cells import as_moves, sheet_of
from explain.tictactoe.reading.documents import Batch
from explain.tictactoe.reading.entries import Entries
from explain.tictactoe.reading.marks import marks_of
from explain.tictactoe.reading.moves import Moves
from explain.tictactoe.reading.numbers import Source, kinds_of, looks_of
from explain.tictactoe.reading.positions import moves_of
from explain.tictactoe.saving import FORMAT
from explain.tictactoe.settings import SEATS
from explain.tictactoe.views import POSITIONS, all_views, number_of, seat_rows

Readings = Generator[None, None, dict[str, Policy]]
"""Returns the agent under each kind of number that fits."""

# A column's or a table's name can say what its numbers are.
NAMED = {"q": r"q|q[\W_]?(val(ue)?s?|table)", "weights": r"prob\w*|weights?|beads"}


def readings(source: bytes | Mapping[Any, Any], name: str, numbers: str | None) -> Readings:
    """Raises a ValueError that says what is wrong."""
    about: dict[str, Any] = {}
    if isinstance(source, Mapping):
        batches = _batches(documents.dict_pieces(source), about)
    elif source.startswith(b"\x93NUMPY"):
        moves = _array(source)
        yield
        return (yield from _by_kind(Source(name, moves, []), numbers))
    else:
        text = _text(source, name.lower())
        yield
        is_csv = name.lower().endswith((".csv", ".tsv")) or not re.match(r"\s*[\[{]", text)
        if name.lower().endswith(".json") or not is_csv:
            batches = _batches(documents.json_pieces(text), about)
        else:
            batches = columns.csv_batches(text)

    entries, table, estimates = Entries(), None, None
    for batch in batches:
        yield
        if batch is None:
            continue
        if batch.place == ("own_estimates",):
            estimates = _with_estimates(estimates, batch)
            continue
        place = tuple(word for word in batch.place if word.upper() not in ("X", "O"))
        if table not in (None, place):
            one, other = (quoted("/".join(words)) for words in (table or (), place))
            raise ValueError(f"It holds two tables, {one} and {other}. Save the agent's own alone.")
        table = place
        entries.add(batch, "".join(word for word in batch.place if word not in place).upper())
    grid = yield from entries.grid()
    yield
    marks, players = marks_of(grid.symbols)
    yield
    sheet, numbering = sheet_of(grid, marks, players)
    yield
    chosen = as_moves(sheet) if sheet.is_after and numbers != "afterstates" else None
    sheet = chosen or sheet
    is_standard = grid.listwise and "X" in players and (numbers != "q" or "format" in about)
    is_standard = is_standard and looks_of(sheet.numbers, sheet.marks == 0).like_weights
    yield
    moves, notes = yield from moves_of(sheet, players, is_standard)
    yield
    found = Source(name, moves, [f"its cells are numbered {numbering}"] * bool(numbering) + notes)

    if chosen:
        return {"weights": found.as_weights("a move for each board")}
    if sheet.is_after:
        if numbers not in (None, "afterstates"):
            raise ValueError(
                f"It has one number for each board, but numbers={numbers!r} needs one for each "
                "move. Use 'afterstates' if each board is the one after the move."
            )
        return {"afterstates": (yield from found.as_values())}
    if "format" in about and table == ("probabilities",):
        samples = (
            int(about["samples"]) if about.get("samples") in range(1, MAX_SAMPLES + 1) else None
        )
        if samples:
            found.notes.append(f"results are an estimate, from {samples:,} samples of each")
        policy = found.as_weights("probabilities", estimates)
        policy.samples = samples
        return {"weights": policy}
    title = "".join(table or ()).lower()
    named = [kind for kind, pattern in NAMED.items() if re.fullmatch(pattern, title)]
    return (yield from _by_kind(found, numbers or (named[0] if named else None)))


def _by_kind(found: Source, numbers: str | None) -> Readings:
    if numbers == "afterstates":
        raise ValueError(
            "It has a number for each move, but numbers='afterstates' needs one for each board. "
            "Use 'q' or 'weights'."
        )
    policies = {}
    for kind in [numbers] if numbers else kinds_of(found.moves):
        yield
        policies[kind] = (yield from found.as_values()) if kind == "q" else found.as_weights()
    return policies


def _text(data: bytes, name: str) -> str:
    if data.startswith(b"\x80") or name.endswith((".pkl", ".pickle", ".pt", ".pth", ".p")):
        raise ValueError(advice.PICKLE)
    if data.startswith(b"PK\x03\x04"):
        raise ValueError(advice.NPZ)
    if not data:
        raise ValueError(f"It is empty. Write it like {advice.EXAMPLE}")
    try:
        encoding = json.detect_encoding(data)
        start = data[:1000].decode(encoding, "replace")
    except LookupError:  # A browser's Python has few codecs.
        start = "\0"
    if "\0" in start or start.count("\ufffd") > 50:
        raise ValueError("It is not text in UTF-8. Save the policy as JSON, CSV or .npy.")
    if start.startswith(("(dp0\n", "ccollections\n")):
        raise ValueError(advice.PICKLE)
    return data.decode(encoding, "replace")


def _batches(pieces: Iterable[Any], about: dict[str, Any]) -> Iterator[Batch | None]:
    """None is a pause. What the top of the document says of itself goes into `about`."""
    tables: set[tuple[str, ...]] = set()
    for piece in pieces:
        yield None
        for place, part in documents.unwrapped(piece):
            if type(part) is tuple and part:
                yield Batch(place, [key for key, _ in part], [value for _, value in part])
            elif type(part) is list and part:
                if batch := columns.record_batch(place, part, place in tables):
                    tables.add(place)
                    yield batch
            elif place in (("format",), ("samples",)):
                about[place[0]] = part
                if place == ("format",) and isinstance(part, float | int) and part > FORMAT:
                    raise ValueError(f"It is in format {part:g}, of a later release. Upgrade.")


def _with_estimates(estimates: Floats | None, batch: Batch) -> Floats:
    estimates = np.zeros(POSITIONS) if estimates is None else estimates
    for board, value in zip(batch.keys, batch.values, strict=True):
        if not (isinstance(value, float | int) and abs(value) < 1e100):
            raise ValueError(f"The estimate for {quoted(board)} is {quoted(value)}. Give a number.")
        estimates[number_of(board)] = value
    return estimates


def _array(data: bytes) -> Moves:
    try:
        array = np.load(io.BytesIO(data), allow_pickle=False)
    except Exception as error:  # A damaged header raises half a dozen kinds.
        if "allow_pickle" in str(error):
            raise ValueError(advice.PICKLED_ARRAY) from None
        raise ValueError(f"It is damaged: {quoted(error, 120)}. Save the array again.") from None
    for rows in map(seat_rows, SEATS):
        if array.shape == (len(rows), 9) and array.dtype.kind in "biuf":
            numbers, given = np.zeros((POSITIONS, 9)), np.zeros((POSITIONS, 9), dtype=bool)
            numbers[rows], given[rows] = array, True
            if not np.isfinite(numbers[all_views().legal[:POSITIONS]]).all():
                raise ValueError("A legal move has NaN or an infinity. Give it a finite number.")
            return Moves(numbers, given, len(rows))
    holds = f"It holds {array.dtype.name} of shape {array.shape}."
    if array.shape[:1] == (3**9,):
        raise ValueError(f"{holds} {advice.INDEXED}")
    raise ValueError(
        f"{holds} Save numbers of shape ({POSITIONS}, 9), a row for each board of "
        "explain.positions()."
    )
