"""Policy files: JSON from boards to weights, or a .npy array. Neither can run code."""

import io
import json
import re
from collections.abc import Generator
from pathlib import Path

import numpy as np

from explain.sverl.arrays import Floats, Indices
from explain.sverl.refusals import quoted
from explain.tictactoe.policy import Policy, normalised
from explain.tictactoe.settings import SEATS
from explain.tictactoe.views import POSITIONS, all_views, number_of, seat_rows

Entries = tuple[Indices, Floats]
"""n rows of `all_views`, and their (n, 9) weights."""

MAX_BYTES = 20_000_000
MAX_ENTRIES = 50_000
MAX_DEPTH = 20
NOT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))
EXAMPLE = '{"....O.X.X": [0, 0, 0, 0, 0, 0, 0, 1, 0]}'


NUMBERS = {"q": "Q-values", "weights": "move weights", "afterstates": "values after the move"}


class Ambiguous(ValueError):
    """A file's numbers can be read in several ways, which play differently."""

    def __init__(self, message: str, readings: dict[str, Policy] | None = None) -> None:
        super().__init__(message)
        self.readings = readings or {}
        """The agent under each value of `numbers` that fits."""


def load_policy(path: str) -> Policy:
    """The policy in a file. Any fault is a ValueError that names the file."""
    steps = read_in_steps(read_file(path), path)
    try:
        while True:
            next(steps)
    except StopIteration as done:
        return done.value


def read_file(path: str) -> bytes:
    """No more of it than shows that it is too large."""
    try:
        with Path(path).expanduser().open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except (OSError, RuntimeError, ValueError) as error:
        reason = getattr(error, "strerror", error)
        raise ValueError(f"Cannot read policy file {path!r}: {reason}. Check the path.") from None


def read_in_steps(
    data: bytes, name: str, numbers: str | None = None
) -> Generator[None, None, Policy]:
    """Returns the policy in a file's contents. Boards that it leaves out are played uniformly.

    It pauses between its stages, so that a caller can draw a frame.
    """
    table = np.ones((POSITIONS, 9))
    listed = np.zeros(POSITIONS, dtype=bool)
    try:
        rows, weights = yield from _entries(data, name)
        table[rows] = probabilities = normalised(weights, rows)
        if (clash := abs(table[rows] - probabilities).max(axis=1) > 1e-9).any():
            board = all_views().boards[rows[clash.argmax()]]
            raise ValueError(f"Two keys for board {board!r} disagree. Keep one of them.")
    except ValueError as error:
        raise ValueError(f"Policy file {quoted(Path(name).name)}: {error}") from None
    listed[rows] = True
    # A bare name could be taken for a built-in policy's.
    return Policy(name if "." in name else f"./{name}", table.__getitem__, listed)


def _entries(data: bytes, name: str) -> Generator[None, None, Entries]:
    if len(data) > MAX_BYTES:
        raise ValueError(f"It is over the limit of {MAX_BYTES // 10**6} MB. List each board once.")
    if data.startswith(b"\x80") or name.lower().endswith((".pkl", ".pickle", ".pt", ".pth")):
        raise ValueError("It is a pickle, which could run code. Save the policy as JSON or .npy.")
    if data.startswith(b"\x93NUMPY"):
        return _npy_entries(data)
    return (yield from _json_entries(data))


def _npy_entries(data: bytes) -> Entries:
    try:
        weights = np.load(io.BytesIO(data), allow_pickle=False)
    except Exception as error:  # A damaged header raises half a dozen kinds.
        raise ValueError(
            f"It is damaged or holds a pickle: {quoted(error, 120)}. Save a plain array of numbers."
        ) from None
    for rows in map(seat_rows, SEATS):
        if weights.shape == (len(rows), 9) and weights.dtype.kind in "biuf":
            return rows, weights.astype(np.float64)
    raise ValueError(
        f"It holds {weights.dtype.name} of shape {weights.shape}. Save numbers of shape "
        f"({POSITIONS}, 9), a row for each board of explain.positions()."
    )


def _json_entries(data: bytes) -> Generator[None, None, Entries]:
    try:
        text = data.decode(json.detect_encoding(data))
        if _depth(text) > MAX_DEPTH:  # In a browser, the parser would overflow the stack.
            raise ValueError("nested too deeply")
        yield
        # Objects become tuples of pairs, so that a repeated key is not lost.
        entries = json.loads(text, object_pairs_hook=tuple, parse_int=float)
    except ValueError as error:
        raise ValueError(f"It cannot be read as JSON ({error}). Write it like {EXAMPLE}") from None
    if not isinstance(entries, tuple) or not entries:
        raise ValueError(f"It is not an object that lists boards. Write it like {EXAMPLE}")
    if len(entries) > MAX_ENTRIES:
        raise ValueError(f"It has over {MAX_ENTRIES:,} keys. List each board once.")
    yield
    rows = [number_of(board) for board, _ in entries]
    yield
    numbers = {float, bool, type(None)}  # null is read as NaN, which a taken cell may hold.
    for board, weights in entries:
        if type(weights) is not list or len(weights) != 9 or set(map(type, weights)) - numbers:
            raise ValueError(
                f"Board {quoted(board)} needs a flat list of nine numbers, as in {EXAMPLE}"
            )
    return np.array(rows, dtype=np.intp), np.array([row for _, row in entries], dtype=np.float64)


def _depth(text: str) -> int:
    """How deep the brackets go, outside strings."""
    bare = re.sub(r'"(?:[^"\\]++|\\.)*+"?', "", text).encode()
    brackets = np.frombuffer(bare.translate(None, NOT_BRACKETS), dtype=np.uint8)
    steps = np.where(np.isin(brackets, list(b"[{")), np.int8(1), np.int8(-1))
    return int(steps.cumsum(dtype=np.int32).max(initial=0))
