"""Runs the stages, from a file's bytes or a dict to its readings."""

import io
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from explain.sverl.arrays import Floats
from explain.sverl.refusals import quoted
from explain.tictactoe.functions import MAX_SAMPLES
from explain.tictactoe.meaning import Meaning, Misfit, looks_of
from explain.tictactoe.policy import Policy
from explain.tictactoe.reading import advice, columns, documents
from explain.tictactoe.reading.cells import Sheet, as_moves, sheet_of
from explain.tictactoe.reading.documents import Batch
from explain.tictactoe.reading.entries import Entries
from explain.tictactoe.reading.marks import marks_of
from explain.tictactoe.reading.moves import Moves
from explain.tictactoe.reading.numbers import Readings, Source
from explain.tictactoe.reading.positions import moves_of
from explain.tictactoe.saving import FORMAT
from explain.tictactoe.settings import SEATS
from explain.tictactoe.views import POSITIONS, all_views, number_of, seat_rows

# A column's or a table's name can say what its numbers are.
NAMED = {"q": r"q|q[\W_]?(val(ue)?s?|table)", "weights": r"prob\w*|weights?|beads|counts?|visits"}


def readings(source: bytes | Mapping[Any, Any], name: str, said: Meaning) -> Readings:
    """Raises a ValueError that says what is wrong."""
    about: dict[str, Any] = {}
    if isinstance(source, Mapping):
        batches = _batches(documents.dict_pieces(source), about)
    elif source.startswith(b"\x93NUMPY"):
        moves = _array(source)
        yield
        return (yield from Source(name, _fitted(said, False), moves, []).readings(True))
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
    sheet, order = sheet_of(grid, marks, players)
    yield
    chosen = as_moves(sheet) if sheet.is_after and said.kind != "afterstates" else None
    sheet = chosen or sheet
    title = "".join(table or ()).lower()
    named = next((kind for kind, pattern in NAMED.items() if re.fullmatch(pattern, title)), None)
    if not chosen:
        said = _fitted(said, sheet.is_after)
    said = said._replace(kind=said.kind or named)
    version = None
    if "format" in about and title == "probabilities":
        version = FORMAT
    elif grid.listwise and "X" in players and _is_version_1(sheet, said):
        version = 1
    is_menace = bool((grid.symbols == ord("9")).any())  # Its empty cells are their own numbers.
    yield

    found = {}
    for meaning, moves, notes in (yield from moves_of(sheet, players, said, version)):
        yield
        file = Source(
            name, meaning, moves, [f"its cells are numbered {order}"] * bool(order) + notes
        )
        if version == FORMAT:
            return {"weights": _as_saved(file, about.get("samples"), estimates)}
        if chosen:
            found[str(meaning._replace(kind="weights"))] = file.as_weights("a move for each board")
        else:
            found |= yield from file.readings(may_be_counts=version == 1 or is_menace)
    return found


def _fitted(said: Meaning, is_after: bool) -> Meaning:
    """With the kind that one number for each board must be. Refuses a kind of the other shape."""
    if said.kind and is_after != (said.kind == "afterstates"):
        has, needs, use = (
            ("board", "move", "'afterstates'") if is_after else ("move", "board", "'q'")
        )
        raise Misfit(
            f"It has one number for each {has}, but numbers={said.kind!r} needs one for each "
            f"{needs}. Use {use}, or leave it out."
        )
    return said._replace(kind="afterstates") if is_after else said


def _is_version_1(sheet: Sheet, said: Meaning) -> bool:
    """Of lists by X and O boards: whether they are weights, with no mover, and O never leads."""
    if sheet.movers.any() or (sheet.lead < 0).any():
        return False
    if said.kind:
        return said.kind == "weights"
    return looks_of(sheet.numbers, sheet.marks == 0).like_weights


def _as_saved(file: Source, samples: Any, estimates: Floats | None) -> Policy:
    samples = int(samples) if samples in range(1, MAX_SAMPLES + 1) else None
    if samples:
        file.notes.append(f"results are an estimate, from {samples:,} samples of each")
    policy = file.as_weights("probabilities", estimates)
    policy.samples = samples
    return policy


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
