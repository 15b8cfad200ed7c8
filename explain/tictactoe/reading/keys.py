"""From a key to its board, as nine signs, and its tag: whatever else it holds.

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

EXAMPLE = '{"....O.X.X": [0, 0, 0, 0, 0, 0, 0, 1, 0]}'
PACKED = "Its boards are packed into integers"
TAG = re.compile(r"[XON]?(?:\d{0,3}|[A-C][1-3])[XON]?")
CALLS = re.compile(r"np\.\w+\(|array\(|tensor\(|,\s*dtype=[^)]*")
OPEN_SPIEL = {"100": ".", "010": "O", "001": "X"}  # Nine bits for each sign, one after another.
PETTINGZOO = {"00": ".", "10": "<", "01": ">"}  # Two bits for each cell.
# By the length of `array.tobytes()`. Eighteen single bytes are PettingZoo's observation.
ARRAY_TYPES = {9: ["i1"], 18: ["i1"], 36: ["<i4", "<f4"], 72: ["<i8", "<f8"]}
PUNCTUATION = str.maketrans("-_", "..", "[](),:;|/ \t\r\n")
SOLID_BOARD = re.compile(r"[XO ]{9}|[XO012._-]{9}")
PAIR_END = re.compile(r"[')\]], \d\)")
TAG_FIRST = re.compile(r"""[(\[]\s*(['"][XxOo]['"]|-?\d),\s*(?=[(\[]|['"][^'"]{9})""")
TAG_LAST = re.compile(r"""(?s)(.*['")\]]),( ?\(?\d(?:, ?\d\))?[)\]])""")
GLUED = re.compile(
    r"(?s)(?:([XxOo])[:|])?(.{9}|.+(?=[:|]))"  # Perhaps the mover, and the board.
    r"([ ,:;|_-]{0,3}[XxOo]?[ ,:;|_-]{0,3}(?:\(?\d(?:[ ,_-]{0,2}\d)?\)?|[a-c][1-3])?)"
)


def needs_its_code(cause: str) -> ValueError:
    """The refusal of a file that only its author's code can read."""
    return ValueError(
        f"{cause}. Only the agent's own code can read it. In the manual, docs/your-agent.md has "
        "short recipes that explain such an agent, and that save it as a file which opens here."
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


def spelling_of(keys: Sequence[str]) -> Callable[[str], str]:
    """`plain` or `glued`: whichever of the two can read more of these keys."""
    return max(plain, glued, key=lambda spelling: sum(bool(_tried(spelling, key)) for key in keys))


def is_board(text: str) -> bool:
    """Whether a text spells a board, perhaps with one wrong sign, and not a word or a number."""
    signs = (_tried(plain, text) or _tried(glued, text))[:9]
    is_number = re.fullmatch(r"-?\d+[.,]\d+(e-?\d+)?", text)
    return bool(signs) and len(set(signs) - set("0123456789")) <= 4 and not is_number


def is_tag(text: str) -> bool:
    """Whether a text names a cell, a mover or both."""
    return bool(_tried(tag_of, text))


def _tried(read: Callable[[str], str], text: str) -> str:
    try:
        return read(text)
    except ValueError:
        return ""


def plain(key: str) -> str:
    """A board as people type it, or a board and its tag as Python prints them."""
    if SOLID_BOARD.fullmatch(key):  # This and the next are short cuts, for the commonest keys.
        return key.translate(BLANKS)
    if PAIR_END.match(key[-5:]) and len(board := _printed(key[:-4][:MAX_BOARD_TEXT])) == 9:
        return board + key[-2]
    if len(key) > MAX_BOARD_TEXT or not (key.lstrip()[:1] in "[(" or "(" in key) or key.isspace():
        return _typed(key)
    if first := TAG_FIRST.match(key):
        symbols = _printed(key[first.end() :]) + _printed(first[1])
    elif last := TAG_LAST.fullmatch(key):
        symbols = _printed(last[1]) + _printed(last[2])
    else:
        symbols = _printed(key)
    if len(symbols) >= 18:
        symbols = _from_bits(symbols)
    tag = symbols[9:].lstrip(".")
    if len(symbols) == 9:
        return symbols
    if not tag or not TAG.fullmatch(tag):
        if re.match(r"\W*\d{3}", key):
            raise needs_its_code(f"{PACKED}, such as {quoted(key)}")
        raise ValueError(f"Board {quoted(key)} has {len(symbols)} cells. Give it nine.")
    return symbols[:9] + tag


def glued(key: str) -> str:
    """A board with its tag stuck to it."""
    found = len(key) <= MAX_BOARD_TEXT and GLUED.fullmatch(key)
    mover, board, rest = found.groups("") if found else ("", "", "")
    if not (tag := tag_of(mover + rest)):
        raise ValueError(f"Key {quoted(key)} is not a board with a cell or a mover, as others are.")
    return plain(board) + tag


@lru_cache(maxsize=256)
def tag_of(text: str) -> str:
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
    """An observation of OpenSpiel or PettingZoo as nine signs, followed by the rest of the text."""
    if len(bits) >= 27:
        cells = [OPEN_SPIEL.get(bits[cell:27:9], "") for cell in range(9)] + [bits[27:]]
    else:
        cells = [PETTINGZOO.get(bits[at : at + 2], "") for at in range(0, 18, 2)] + [bits[18:]]
    return "".join(cells) if all(cells[:9]) else bits


def _typed(key: str) -> str:
    if len(key) != 9 and len(key) <= MAX_BOARD_TEXT and re.search(r"None|-1|\d\.0|\+0", key):
        symbols = _printed(key)
        if len(symbols) == 9 and not re.search("[XO]", symbols):
            return symbols
    try:
        return symbols_of(key)
    except ValueError:
        if re.fullmatch(r"\s*-?\d+(\.0|, ?\d+(, ?\w)?)?\s*", key):  # One number, or two masks.
            raise needs_its_code(f"{PACKED}, such as {quoted(key)}") from None
        raise


@lru_cache(maxsize=2**13)  # A board comes once for each of its moves.
def _printed(text: str) -> str:
    """A symbol for each number, None or character in quotes, whatever brackets they are in."""
    if "y" in text or "np" in text or "r(" in text:
        text = CALLS.sub("", text)
    if "'" in text or '"' in text:
        parts = text.replace('"', "'").split("'")
        parts[1::2] = map(_in_quotes, parts[1::2])
        text = "".join(parts)
    if "." in text or "+" in text:
        text = re.sub(r"(?<=\d)(\.0*)?([eE]\+0+)?", "", text)  # 1. and 1.0e+00 are 1.
    if "-" in text:
        text = text.replace("]-", "]").replace("-1", "N").replace("-0", "0")
    return text.replace("None", ".").replace("null", ".").upper().translate(PUNCTUATION)


@lru_cache(maxsize=256)
def _in_quotes(text: str) -> str:
    """With "_" for an empty cell, which cannot be taken for a decimal point or a minus."""
    if len(text) >= 9:
        return plain(text.replace("\\n", "\n")).replace(".", "_")
    return "N" if text == "-1" else text.translate(BLANKS).replace(".", "_") or "_"
