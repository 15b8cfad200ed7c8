"""An agent as a short text that fits in a link, and the fingerprint that identifies an agent.

docs/formats.md describes the text. It is data only, and zlib's checksum guards it.
"""

import base64
import zlib

import numpy as np

from explain.sverl.arrays import Flags, Indices
from explain.tictactoe.policy import Policy, seat_of
from explain.tictactoe.views import POSITIONS, all_views

MAX_LENGTH = 3400
ONE_MOVE, MOVE_SETS = b"1", b"s"  # The first byte says which of two layouts follows.
STEPS = 1e6 * np.pi  # Chances are rounded to a scale on which no simple fraction is a tie.


def pack(policy: Policy, seat: str | None = None) -> str | None:
    """The agent as lower-case letters and digits, without its estimates.

    None unless it always picks one move, or splits evenly among several.
    Give `seat` to ask a function about one side's positions only.
    """
    rows = policy.known_rows(seat)
    chances = policy.table(rows)[rows]
    played = np.zeros((POSITIONS, 9), dtype=bool)
    played[rows] = chances > 0
    if not np.allclose(chances * played[rows].sum(axis=1, keepdims=True), played[rows], 1e-9, 0):
        return None
    if played.sum(axis=1).max() == 1:
        data = ONE_MOVE + (played * _move_ranks()).sum(axis=1).astype(np.uint8).tobytes()
    else:
        data = MOVE_SETS + np.packbits(played[all_views().legal[:POSITIONS]]).tobytes()
    return _as_letters(zlib.compress(data, 9))


def unpack(text: str, name: str) -> Policy:
    """The agent that `pack` wrote. A text that was cut short or altered raises ValueError."""
    try:
        played = _played(text)
    except (ValueError, zlib.error):
        raise ValueError(
            "The agent in the link is cut short or damaged. Ask for the whole link again."
        ) from None
    listed = np.any(played, axis=1)
    played[~listed] = True
    return Policy(name, played.__getitem__, listed, seat=seat_of(np.flatnonzero(listed)))


def fingerprint(policy: Policy, seat: str | None = None) -> str:
    """Ten letters and digits that depend on the agent's moves and estimates, and not on its name.

    An agent keeps its fingerprint when it is saved and opened again.
    """
    rows = policy.known_rows(seat)
    parts = [rows, np.rint(policy.table(rows)[rows] * STEPS).ravel()]
    if policy.estimates is not None:
        parts.append(policy.estimates[rows])
    data = (np.concatenate(parts) + 0.0).astype("<f8").tobytes()  # Adding zero turns −0.0 to 0.0.
    return _as_letters(zlib.crc32(data).to_bytes(4) + zlib.adler32(data).to_bytes(4))[:10]


def _played(text: str) -> Flags:
    """(4520, 9): the moves that a packed agent plays. A position that it lacks has none."""
    packed = base64.b32decode(text[:MAX_LENGTH].upper() + "=" * (-len(text) % 8))
    stream = zlib.decompressobj()
    data = stream.decompress(packed, 2 * POSITIONS)
    if not stream.eof or stream.unused_data or _as_letters(packed) != text:
        raise ValueError
    layout, body = data[:1], np.frombuffer(data[1:], dtype=np.uint8)
    legal = all_views().legal[:POSITIONS]
    played = np.zeros_like(legal)
    if layout == ONE_MOVE:
        played = legal & (_move_ranks() == body.reshape(POSITIONS, 1))
    elif layout == MOVE_SETS:
        played[legal] = np.unpackbits(body)[:-1]  # One spare bit fills the last byte.
    if not played.any():
        raise ValueError
    return played


def _move_ranks() -> Indices:
    """(4520, 9): each position's legal moves, counted from 1 in reading order."""
    return all_views().legal[:POSITIONS].cumsum(axis=1, dtype=np.intp)


def _as_letters(data: bytes) -> str:
    return base64.b32encode(data).decode().rstrip("=").lower()
