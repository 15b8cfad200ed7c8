"""From a file's bytes, or from a dict, to the entries of its table."""

import io
import json
import re
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import numpy as np

from explain.sverl.arrays import Floats
from explain.sverl.refusals import quoted
from explain.tictactoe.calling import MAX_SAMPLES
from explain.tictactoe.policy import FORMAT, MAX_VALUE
from explain.tictactoe.reading import columns, keys
from explain.tictactoe.reading.columns import Entry, Listing
from explain.tictactoe.settings import SEATS
from explain.tictactoe.views import POSITIONS, position_row, positions

MAX_DEPTH = 20  # In a browser, much deeper JSON would overflow the parser's stack.
MAX_BRACKETS = 2_000_000
TITLE = re.compile(r"(?=[A-Za-z_])[XxOo_ -]*+[\w -]+")  # Such as q_table, but not X___O____.
NOT_BRACKETS = bytes(set(range(256)) - set(b'"[]{}'))
UNREAD = {
    "a saved network": ((".pt", ".pth", ".ckpt", ".h5", ".keras", ".onnx", ".safetensors"), ()),
    "a pickle, which could run any code": (
        (".pkl", ".pickle"),
        (b"\x80", b"(dp0\n", b"ccollections"),
    ),
    "a workbook": ((".xlsx", ".xls", ".ods"), ()),
    "a zip archive, such as a .npz or a saved network": ((), (b"PK\x03\x04",)),
}
"""The kinds of file that we do not read: how their names end, and how their bytes begin."""
RESAVE = "Save a table as JSON or CSV, with each board written out."


def parse(data: bytes, name: str) -> Any:
    """The file as Python values: JSON's own, or a `Listing` for CSV and for an array."""
    if data.startswith(b"\x93NUMPY"):
        return _array(data)
    for what, (endings, beginnings) in UNREAD.items():
        if name.endswith(endings) or data.startswith(beginnings):
            raise ValueError(f"It is {what}. {RESAVE}")
    try:
        text = data.decode(json.detect_encoding(data), "replace")
    except LookupError:  # A browser's Python has few codecs.
        text = "\0"
    if "\0" in text[:1000] or text[:1000].count("\ufffd") > 50:
        raise ValueError(f"It is not text in UTF-8. {RESAVE}")
    if not text.strip():
        raise ValueError(f"It is empty. Write it like {keys.EXAMPLE}")
    looks_like_json = re.match(r"\s*[\[{]", text) and not name.endswith((".csv", ".tsv"))
    return _json(text) if name.endswith(".json") or looks_like_json else columns.from_csv(text)


def _json(text: str) -> Any:
    """Parses JSON, once the brackets outside its strings show that it is safe to do so."""
    brackets_and_quotes = re.sub(r"\\.", "", text).encode().translate(None, NOT_BRACKETS)
    outside_strings = brackets_and_quotes.replace(b'""', b"").split(b'"')[::2]
    opens = np.isin(np.frombuffer(b"".join(outside_strings), np.uint8), list(b"[{"))
    if len(opens) > MAX_BRACKETS or np.where(opens, 1, -1).cumsum().max(initial=0) > MAX_DEPTH:
        raise ValueError("It is nested too deeply, or has too many lists. List each board once.")
    try:
        return json.loads(text)
    except ValueError as error:
        cause = str(error).partition(";")[0]
        raise ValueError(f"It is not valid JSON ({cause}). Write it like {keys.EXAMPLE}") from None


def _array(data: bytes) -> Listing:
    """A .npy file that has nine numbers for each position of one seat, or of both."""
    try:
        array = np.load(io.BytesIO(data), allow_pickle=False)
    except Exception as error:  # A damaged header raises half a dozen kinds.
        if "allow_pickle" in str(error):
            raise ValueError(f"It holds a pickle, which could run any code. {RESAVE}") from None
        raise ValueError(f"It is damaged: {quoted(error, 120)}. Save the array again.") from None
    for boards in map(positions, SEATS):
        if array.shape == (len(boards), 9) and array.dtype.kind in "biuf":
            rows = zip(boards, array.tolist(), strict=True)
            return Listing([(board, "", nine) for board, nine in rows], is_array=True)
    raise ValueError(f"It is an array of shape {array.shape}, which names no boards. {RESAVE}")


def table_in(document: Any) -> Listing:
    """The one table of boards in a parsed file or a dict, whatever settings lie beside it."""
    if isinstance(document, Listing):
        return document
    version = document.get("format") if isinstance(document, Mapping) else None
    if isinstance(version, int | float) and version > FORMAT:
        raise ValueError(f"It is in format {quoted(version)}, of a later release. Upgrade.")
    tables: dict[str, list[Entry]] = defaultdict(list)
    _collect(document, "", "", MAX_DEPTH, tables)
    tables.pop("own_estimates", None)
    titles = [
        title for title in tables if any(keys.is_board(key) for key, *_ in tables[title][:20])
    ]
    if len(titles) > 1:
        one, other = map(quoted, titles[:2])
        raise ValueError(f"It holds two tables, {one} and {other}. Save the agent's own alone.")
    # If none has boards, the keys of the largest will show the user what is wrong.
    title = max(titles or tables, key=lambda title: len(tables[title]), default="")
    return Listing(tables[title], title)


def estimates_and_samples(document: Mapping[str, Any]) -> tuple[Floats | None, int | None]:
    """What a file in format 2 may add: the agent's own estimates, (4520,), and its `samples`."""
    listed, samples = document.get("own_estimates"), document.get("samples", 0)
    estimates = np.zeros(POSITIONS)
    for board, value in listed.items() if isinstance(listed, Mapping) else ():
        if not (isinstance(value, float | int) and abs(value) <= MAX_VALUE):
            raise ValueError(f"The estimate for {quoted(board)} is {quoted(value)}. Give a number.")
        estimates[position_row(board)] = value
    is_count = samples in range(1, MAX_SAMPLES + 1)
    return estimates if listed else None, int(samples) if is_count else None


def _collect(item: Any, title: str, tag: str, depth: int, tables: dict[str, list[Entry]]) -> None:
    """Adds whatever may be a board in `item` to `tables`, under the title nearest above it.

    `tag` holds any mover or cell that `item` is filed under. pandas writes the cell first.
    """
    if isinstance(item, list | tuple) and (listing := columns.from_records(item)):
        tables[listing.title or title] += listing.entries
    elif isinstance(item, Mapping) and depth:
        for name, value in item.items():
            key = name if type(name) is str else keys.as_text(name)
            if len(key) < 7 and isinstance(value, Mapping) and keys.is_tag(key):
                _collect(value, title, f"{tag} {key}", depth - 1, tables)
            elif TITLE.fullmatch(key) and not keys.is_board(key):
                _collect(value, key, tag, depth - 1, tables)
            else:
                tables[title].append((key, tag, value))
