"""From JSON, or from a dict, to batches of (key, value). Each batch is a short piece of work."""

import json
import re
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from explain.tictactoe.reading.advice import EXAMPLE

PIECE = 24_000  # Characters of JSON that are parsed at a time.
BATCH = 400  # Items of a dict that are taken at a time.
MAX_DEPTH = 20  # In a browser, much more would overflow the parser's stack.
WORD = re.compile(
    r"[A-Za-z]\w?|"
    r"(?=.*[acdfghi-mp-wyzACDFGHI-MP-WYZ])"  # Boards have X, O, None, and E or B for empty.
    r"(?!(?=.{9}$)[XOxo_ -]*.[XOxo_ -]*$)"  # A board with one slip is to be refused, not skipped.
    r"[A-Za-z_][\w -]*"
)
Pairs = tuple[tuple[Any, Any], ...]
"""An object. Unlike a dict, it keeps a key that is repeated."""


class Batch(NamedTuple):
    """Some of a document's boards."""

    place: tuple[str, ...]
    """The words that they are filed under, such as ("agent", "q_table")."""
    keys: list[str]
    values: list[Any]


def json_pieces(text: str) -> Iterator[Any]:
    """Parses a document a piece at a time. Each has the shape of the whole, and some of its items.

    A piece ends at an outermost comma. The brackets that are open there are closed, and are opened
    again for the next piece. So neither time nor memory depends on the size of the document.
    """
    text, start, opening = text.rstrip(), 0, ""
    while start < len(text):
        piece = opening + text[start : start + PIECE]
        end, closing = _cut(piece, is_last=start + PIECE >= len(text))
        try:
            document = json.loads(piece[:end] + closing, object_pairs_hook=tuple, parse_int=float)
        except json.JSONDecodeError as error:
            line = text.count("\n", 0, start) + error.lineno
            raise _not_json(f"{error.msg}: line {line}") from None
        yield document
        start += end + 1 - len(opening)
        opening = _reopened(document, len(closing))


def _cut(piece: str, is_last: bool) -> tuple[int, str]:
    """Where the piece should end, and the brackets that then close it."""
    plain = piece.replace("\\\\", "  ").replace('\\"', "  ")
    signs = np.frombuffer(plain.encode("ascii", "replace"), dtype=np.uint8)
    places = np.flatnonzero(IS_SIGN[signs])
    places = places[np.cumsum(signs[places] == ord('"'), dtype=np.int32) & 1 == 0]
    signs = signs[places]
    depths = np.cumsum(DEPTH_STEP[signs], dtype=np.int32)
    if depths.max(initial=0) > MAX_DEPTH:
        raise _not_json("nested too deeply")
    if is_last:
        return len(piece), ""
    commas = np.flatnonzero((signs == ord(",")) & (places > len(piece) // 2) & (depths > 0))
    if not len(commas):
        raise _not_json(f"an item is over {PIECE // 2:,} characters long, or it is malformed")
    cut = commas[depths[commas] == depths[commas].min()][-1]
    opens = np.flatnonzero(DEPTH_STEP[signs[:cut]] > 0)
    unclosed = [signs[opens[depths[opens] == depth][-1]] for depth in range(depths[cut], 0, -1)]
    return int(places[cut]), "".join("}" if sign == ord("{") else "]" for sign in unclosed)


def _reopened(document: Any, depth: int) -> str:
    """The text that leads back to where this piece was cut, `depth` brackets deep."""
    opening = ""
    for inner in reversed(range(depth)):
        opening += "{" if isinstance(document, tuple) else "["
        if inner and isinstance(document, tuple):
            key, document = document[-1]
            opening += f"{json.dumps(key)}:"
        elif inner:
            document = document[-1]
    return opening


def _not_json(problem: str) -> ValueError:
    return ValueError(f"It cannot be read as JSON ({problem}). Write it like {EXAMPLE}")


IS_SIGN = np.isin(np.arange(256), list(b'"[]{},'))
DEPTH_STEP = np.isin(np.arange(256), list(b"[{")) * 1 - np.isin(np.arange(256), list(b"]}"))


def dict_pieces(table: Mapping[Any, Any]) -> Iterator[Pairs]:
    """A dict as the pieces that its JSON would give, with each key as Python prints it."""
    items = iter(table.items())
    while batch := list(islice(items, BATCH)):
        yield _pairs(batch, MAX_DEPTH)


def _pairs(items: Any, depth: int) -> Pairs:
    return tuple((_key_text(key), _plain(value, depth)) for key, value in items)


def _plain(value: Any, depth: int) -> Any:
    if type(value) is float:
        return value
    if not depth:
        raise ValueError("It is nested too deeply.")
    if isinstance(value, Mapping):
        return _pairs(value.items(), depth - 1)
    if isinstance(value, list | tuple):
        return [_plain(item, depth - 1) for item in value]
    return value.tolist() if hasattr(value, "tolist") else value  # Arrays, scalars and tensors.


def _key_text(key: Any) -> str:
    if isinstance(key, str):
        return key
    if isinstance(key, bytes):
        return _from_bytes(key)
    if isinstance(key, tuple) and bytes in map(type, key):
        return repr(tuple(_from_bytes(part) if type(part) is bytes else part for part in key))
    return str(key)


def _from_bytes(key: bytes) -> str:
    """What `board.tobytes()` was made from. Only the right type gives nine small whole numbers."""
    if len(key) in (9, 18, 36, 72):
        size = len(key) // 9
        for kind in "if"[:size]:
            cells = np.frombuffer(key, dtype=f"<{kind}{size}").tolist()
            if set(cells) <= {-1, 0, 1, 2}:
                return str(cells)
    return key.replace(b"\0", b"").decode(errors="replace")  # An array of letters.


def unwrapped(document: Any, place: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any]]:
    """(place, part) for each object of boards, and for whatever else is filed under a word."""
    words = type(document) is tuple and [pair for pair in document if WORD.fullmatch(pair[0])]
    if not words:
        yield place, document
        return
    for word, inner in words:
        yield from unwrapped(inner, (*place, word))
    if len(words) < len(document):
        yield place, tuple(pair for pair in document if not WORD.fullmatch(pair[0]))
