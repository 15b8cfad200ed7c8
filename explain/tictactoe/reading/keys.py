"""From a key to its board, as nine signs, and its tag: whatever else the key holds.

    "X   O    "                        X...O....
    "[1. 0. 0. 0. -1. 0. 0. 0. 0.]"    1000N0000       N stands for −1
    "('X        ', (1, 2))"            X........  12
    "X        |O-4"                    X........  O4

What the signs and tags mean is settled later, when all of them are known.
"""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from explain.sverl.refusals import quoted
from explain.tictactoe.rules import BLANKS, MAX_BOARD_TEXT, symbols_of

EXAMPLE = '{"....O.X.X": [0, 0, 0, 0, 0, 0, 0, 1, 0]}.'
TAG = re.compile(r"[XON]?(?:\d{0,3}|[A-C][1-3])[XON]?")
CALLS = re.compile(r"np\.\w+\(|array\(|tensor\(|,\s*dtype=[^)]*")
OPEN_SPIEL = {"100": ".", "010": "O", "001": "X"}  # Nine bits for each sign, one after another.
PETTINGZOO = {"00": ".", "10": "<", "01": ">"}  # Two bits for each cell.
# By the length of `array.tobytes()`. Eighteen single bytes are PettingZoo's observation.
ARRAY_TYPES = {9: ["i1"], 18: ["i1"], 36: ["<i4", "<f4"], 72: ["<i8", "<f8"]}
PUNCTUATION = str.maketrans("-_", "..", "[](),:;|/ \t\r\n")
# Nine characters, alone or printed with a cell, as in ('X   O    ', 4).
NINE_IN_A_ROW = re.compile(r"(\(')?([XO ]{9}|[XO012._-]{9})(?(1)', (\d)\))")
CELL_LAST = re.compile(r"""(.{9,999}['")\]]), (\d|\(\d, \d\))[)\]]""")
MOVER_FIRST = re.compile(r"""[(\[]\s*(['"][XxOo]['"]|-?\d),\s*(?=[(\[]|['"][^'"]{9})""")
GLUED = re.compile(
    r"(?s)(?:([XxOo])[:|])?(.{9}|.+(?=[:|]))"  # Perhaps the mover, and the board.
    r"([ ,:;|_-]{0,3}[XxOo]?[ ,:;|_-]{0,3}(?:\(?\d(?:[ ,_-]{0,2}\d)?\)?|[a-c][1-3])?)"
)


def as_text(key: Any) -> str:
    """A dict's key as Python prints it. The bytes of an array become its list of cells."""
    if isinstance(key, tuple) and bytes in map(type, key):
        return repr(tuple(as_text(part) if isinstance(part, bytes) else part for part in key))
    if not isinstance(key, bytes):
        return str(key)
    for kind in ARRAY_TYPES.get(len(key), ()):
        cells = np.frombuffer(key, dtype=kind).tolist()
        if set(cells) <= {-1, 0, 1, 2}:  # Only the right type gives small whole numbers.
            return str(cells)
    return key.replace(b"\0", b"").decode(errors="replace")  # An array of letters.


def reader_for(keys: Sequence[str]) -> Callable[[str], str]:
    """`read_plain` or `read_glued`: whichever of the two can read more of these keys."""
    return max(read_plain, read_glued, key=lambda read: sum(bool(_try(read, key)) for key in keys))


def is_board(text: str) -> bool:
    """Whether a text spells a board, perhaps with one wrong sign, and not a word or a number."""
    signs = (_try(read_plain, text) or _try(read_glued, text))[:9]
    is_number = re.fullmatch(r"-?\d+[.,]\d+(e-?\d+)?", text)
    return bool(signs) and len(set(signs) - set("0123456789")) <= 4 and not is_number


def is_tag(text: str) -> bool:
    """Whether a text names a cell, a mover or both."""
    return bool(_try(read_tag, text))


def _try(read: Callable[[str], str], text: str) -> str:
    """What `read` makes of the text, or "" if it refuses it."""
    try:
        return read(text)
    except ValueError:
        return ""


def read_plain(key: str) -> str:
    """The nine signs and the tag of a board that is typed, or printed by Python with its tag."""
    # The first two cases are short cuts, for the commonest keys.
    if found := NINE_IN_A_ROW.fullmatch(key):
        return found[2].translate(BLANKS) + (found[3] or "")
    if (pair := CELL_LAST.fullmatch(key)) and len(board := _printed(pair[1])) == 9:
        return board + read_tag(pair[2])
    if len(key) > MAX_BOARD_TEXT:
        return symbols_of(key)  # It raises the error.
    if "(" not in key and not key.lstrip().startswith("["):
        has_numbers = len(key) != 9 and re.search(r"None|-1|\d\.0|\+0", key)
        is_bare_list = has_numbers and re.fullmatch("[^XO]{9}", _printed(key))
        return _printed(key) if is_bare_list else symbols_of(key)
    mover = MOVER_FIRST.match(key)
    signs = _from_bits(_printed(f"{key[mover.end() :]}, {mover[1]}" if mover else key))
    tag = signs[9:].lstrip(".")
    if len(signs) != 9 and not (tag and TAG.fullmatch(tag)):
        raise ValueError(f"Board {quoted(key)} has {len(signs)} cells. Give it nine.")
    return signs[:9] + tag


def read_glued(key: str) -> str:
    """The nine signs and the tag of a board that has its tag stuck to it, as in "X   O    :4"."""
    found = len(key) <= MAX_BOARD_TEXT and GLUED.fullmatch(key)
    mover, board, rest = found.groups("") if found else ("", "", "")
    if not (tag := read_tag(mover + rest)):
        raise ValueError(f"Key {quoted(key)} is not a board with a cell or a mover, as others are.")
    return read_plain(board) + tag


@lru_cache(maxsize=256)
def read_tag(text: str) -> str:
    """A cell, a mover or both, with nothing between them. "(0, 1)" gives "01"."""
    tag = _printed(text.replace("'", "").replace('"', "")).replace(".", "")
    if re.search(r"\w-1", text):  # That was a hyphen.
        tag = tag.replace("N", "1")
    if not TAG.fullmatch(tag):
        raise ValueError(
            f"{quoted(text)} is not a cell. Number the cells 0 to 8 in reading order, or give "
            "(row, column)."
        )
    return tag


def _from_bits(bits: str) -> str:
    """Turns an observation of OpenSpiel or PettingZoo into nine signs. Other text stays."""
    if len(bits) < 18:
        return bits
    if len(bits) >= 27:
        cells = [OPEN_SPIEL.get(bits[cell:27:9], "") for cell in range(9)] + [bits[27:]]
    else:
        cells = [PETTINGZOO.get(bits[at : at + 2], "") for at in range(0, 18, 2)] + [bits[18:]]
    return "".join(cells) if all(cells[:9]) else bits


@lru_cache(maxsize=2**13)  # A board comes once for each of its moves.
def _printed(text: str) -> str:
    """A sign for each number, None or character in quotes, whatever brackets they are in.

    Each `if` only saves time, on keys that have nothing for its step to change.
    """
    if "array" in text or "np." in text or "tensor" in text or "dtype" in text:
        text = CALLS.sub("", text)
    if "'" in text or '"' in text:
        parts = text.replace('"', "'").split("'")
        parts[1::2] = map(_in_quotes, parts[1::2])
        text = "".join(parts)
    if "." in text or "+" in text:
        text = re.sub(r"(?<=\d)(\.0*)?([eE]\+0+)?", "", text)  # 1. and 1.0e+00 are 1.
    text = text.replace("]-", "]").replace("-1", "N").replace("-0", "0")
    return text.replace("None", ".").replace("null", ".").upper().translate(PUNCTUATION)


@lru_cache(maxsize=256)
def _in_quotes(text: str) -> str:
    """The signs of a quoted board or cell. An empty cell is "_", unlike a point or a minus."""
    if len(text) >= 9:
        return read_plain(text.replace("\\n", "\n")).replace(".", "_")
    return "N" if text == "-1" else text.translate(BLANKS).replace(".", "_") or "_"
