"""From a file's bytes, or from a dict, to the keys and values of its table."""

import io
import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from explain.sverl.refusals import quoted
from explain.tictactoe.reading import columns, keys
from explain.tictactoe.reading.columns import Entries
from explain.tictactoe.saving import FORMAT
from explain.tictactoe.settings import SEATS
from explain.tictactoe.views import positions

MAX_DEPTH = 20  # In a browser, much deeper JSON would overflow the parser's stack.
MAX_BRACKETS = 2_000_000
NAME = re.compile(r"(?=[A-Za-z_])[XxOo_ -]*+[\w -]+")  # Such as q_table, but not X___O____.
NOT_BRACKETS = bytes(set(range(256)) - set(b'"[]{}'))
PICKLES = (b"\x80", b"(dp0\n", b"ccollections\n")


def parse(data: bytes, name: str) -> Any:
    """The file as Python values: JSON's own, an array, or `Entries` for CSV."""
    if data.startswith(b"\x93NUMPY"):
        return _array(data)
    if name.endswith((".pt", ".pth", ".ckpt", ".h5", ".keras", ".onnx", ".safetensors")):
        raise keys.needs_its_code("It is a saved network")
    if data.startswith(PICKLES) or name.endswith((".pkl", ".pickle")):
        raise keys.needs_its_code("It is a pickle, which could run any code")
    if name.endswith((".xlsx", ".xls", ".ods")):
        raise ValueError("It is a workbook. Save the sheet as CSV.")
    if data.startswith(b"PK\x03\x04"):
        raise keys.needs_its_code("It is a zip archive, such as a .npz or a saved network")
    try:
        text = data.decode(json.detect_encoding(data), "replace")
    except LookupError:  # A browser's Python has few codecs.
        text = "\0"
    if "\0" in text[:1000] or text[:1000].count("\ufffd") > 50:
        raise keys.needs_its_code("It is not text in UTF-8")
    if not text.strip():
        raise ValueError(f"It is empty. Write it like {keys.EXAMPLE}")
    looks_like_json = re.match(r"\s*[\[{]", text) and not name.endswith((".csv", ".tsv"))
    return _json(text) if name.endswith(".json") or looks_like_json else columns.from_csv(text)


def _json(text: str) -> Any:
    plain = re.sub(r"\\.", "", text).encode().translate(None, NOT_BRACKETS)
    brackets = np.frombuffer(b"".join(plain.replace(b'""', b"").split(b'"')[::2]), np.uint8)
    opens = np.isin(brackets, list(b"[{"))
    if len(opens) > MAX_BRACKETS or np.where(opens, 1, -1).cumsum().max(initial=0) > MAX_DEPTH:
        raise ValueError("It is nested too deeply, or has too many lists. List each board once.")
    try:
        return json.loads(text)
    except ValueError as error:
        cause = str(error).partition(";")[0]
        raise ValueError(f"It is not valid JSON ({cause}). Write it like {keys.EXAMPLE}") from None


def _array(data: bytes) -> Entries:
    try:
        array = np.load(io.BytesIO(data), allow_pickle=False)
    except Exception as error:  # A damaged header raises half a dozen kinds.
        if "allow_pickle" in str(error):
            raise keys.needs_its_code("It holds a pickle, which could run any code") from None
        raise ValueError(f"It is damaged: {quoted(error, 120)}. Save the array again.") from None
    for boards in map(positions, SEATS):
        if array.shape == (len(boards), 9) and array.dtype.kind in "biuf":
            return Entries(list(boards), [""] * len(boards), array.tolist(), is_array=True)
    raise keys.needs_its_code(f"It is an array of shape {array.shape}, which names no boards")


def table_in(document: Any) -> Entries:
    """The one table of boards in a parsed file or a dict, whatever settings lie beside it."""
    if isinstance(document, Entries):
        return document
    version = document.get("format") if isinstance(document, Mapping) else None
    if isinstance(version, int | float) and version > FORMAT:
        raise ValueError(f"It is in format {quoted(version)}, of a later release. Upgrade.")
    tables: dict[str, Entries] = {}
    for part in _parts(document, "", "", MAX_DEPTH):
        table = tables.setdefault(part.title, Entries([], [], [], part.title))
        table.keys.extend(part.keys)
        table.tags.extend(part.tags)
        table.values.extend(part.values)
    tables.pop("own_estimates", None)
    found = [table for table in tables.values() if any(map(keys.is_board, table.keys[:20]))]
    if len(found) > 1:
        one, other = (quoted(table.title) for table in found[:2])
        raise ValueError(f"It holds two tables, {one} and {other}. Save the agent's own alone.")
    if not tables:
        raise ValueError(f"It lists no boards. Write it like {keys.EXAMPLE}")
    return found[0] if found else max(tables.values(), key=lambda table: len(table.keys))


def _parts(item: Any, title: str, tag: str, depth: int) -> Iterator[Entries]:
    """Whatever may be boards in `item`, which is filed under the name `title` and under `tag`.

    A tag above the boards is a mover, or a cell as pandas writes it.
    """
    if isinstance(item, list | tuple) and (rows := columns.from_records(item)):
        yield rows._replace(title=rows.title or title)
    if not isinstance(item, Mapping) or not depth:
        return
    boards, values = [], []
    for name, value in item.items():
        key = name if type(name) is str else keys.as_text(name)
        if len(key) < 7 and isinstance(value, Mapping) and keys.is_tag(key):
            yield from _parts(value, title, f"{tag} {key}", depth - 1)
        elif NAME.fullmatch(key) and not keys.is_board(key):
            yield from _parts(value, key, tag, depth - 1)
        else:
            boards.append(key)
            values.append(value)
    if boards:
        yield Entries(boards, [tag] * len(boards), values, title)
