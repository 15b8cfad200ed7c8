"""From a key to its board, as nine symbols, and its tag: whatever else it holds.

    "X   O    "                        X...O....
    "[1. 0. 0. 0. -1. 0. 0. 0. 0.]"    1000N0000       N stands for −1
    "('X        ', (1, 2))"            X........  12
    "X        |O-4"                    X........  O4

What the symbols and tags mean is settled later, when all of them are known.
"""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache

from explain.sverl.refusals import quoted
from explain.tictactoe.reading.advice import PACKED
from explain.tictactoe.rules import BLANKS, MAX_BOARD_TEXT, symbols_of

Spelling = Callable[[str], str]
"""From a key to its nine symbols, followed by its tag. It raises ValueError if it cannot."""

TAG = re.compile(r"[XON]?(?:\d{0,3}|[A-C][1-3])[XON]?")
CALLS = re.compile(r"np\.\w+\(|array\(|tensor\(|,\s*dtype=[^)]*")
PLANES = {"100": ".", "010": "O", "001": "X"}
PUNCTUATION = str.maketrans("-_", "..", "[](),:;|/ \t\r\n")
TAG_FIRST = re.compile(r"""[(\[]\s*(['"][XxOo]['"]|-?\d),\s*(?=[(\[]|['"][^'"]{9})""")
TAG_LAST = re.compile(r"""(?s)(.*['")\]]),( ?\(?\d(?:, ?\d\))?[)\]])""")
GLUED = re.compile(
    r"(?s)(?:([XxOo])[:|])?(.{9}|.+(?=[:|]))"  # Perhaps the mover, and the board.
    r"([ ,:;|_-]{0,3}[XxOo]?[ ,:;|_-]{0,3}(?:\(?\d(?:[ ,_-]{0,2}\d)?\)?|[a-c][1-3])?)"
)


def spelling_of(keys: Sequence[str]) -> Spelling:
    """The way to read a file's keys: the one that gets the furthest through these."""

    def reach(spelling: Spelling) -> int:
        for count, key in enumerate(keys):
            try:
                spelling(key)
            except ValueError:
                return count
        return len(keys)

    return plain if reach(plain) == len(keys) else max(plain, glued, key=reach)


def plain(key: str) -> str:
    """A board as people type it, or a board and its tag as Python prints them."""
    if len(key) > MAX_BOARD_TEXT or not (key.lstrip()[:1] in "[(" or "(" in key) or key.isspace():
        return _typed(key)
    if first := TAG_FIRST.match(key):
        symbols = _printed(key[first.end() :]) + _printed(first[1])
    elif last := TAG_LAST.fullmatch(key):
        symbols = _printed(last[1]) + _printed(last[2])
    else:
        symbols = _printed(key)
    if len(symbols) >= 27:
        symbols = _from_planes(symbols[:27]) + symbols[27:]
    tag = symbols[9:].lstrip(".")
    if len(symbols) == 9:
        return symbols
    if not tag or not TAG.fullmatch(tag):
        if re.match(r"\W*\d{3}", key):
            raise ValueError(f"A key is {quoted(key)}. {PACKED}")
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


def _from_planes(bits: str) -> str:
    """As OpenSpiel has it: nine bits for the empty cells, then for O, and then for X."""
    cells = [PLANES.get(bits[cell::9], "") for cell in range(9)]
    return "".join(cells) if all(cells) else bits


def _typed(key: str) -> str:
    if len(key) != 9 and len(key) <= MAX_BOARD_TEXT and re.search(r"None|-1|\d\.0", key):
        symbols = _printed(key)
        if len(symbols) == 9 and not re.search("[XO]", symbols):
            return symbols
    try:
        return symbols_of(key)
    except ValueError:
        if re.fullmatch(r"\s*-?\d+(\.0)?\s*", key):
            raise ValueError(f"A key is {quoted(key)}. {PACKED}") from None
        raise


@lru_cache(maxsize=256)  # The entries of one board tend to come together.
def _printed(text: str) -> str:
    """A symbol for each number, None or character in quotes, whatever brackets they are in."""
    if "y" in text or "np" in text or "r(" in text:
        text = CALLS.sub("", text)
    if "'" in text or '"' in text:
        parts = text.replace('"', "'").split("'")
        parts[1::2] = map(_in_quotes, parts[1::2])
        text = "".join(parts)
    if "." in text:
        text = re.sub(r"(?<=\d)\.0*", "", text)
    if "-" in text:
        text = text.replace("]-", "]").replace("-1", "N").replace("-0", "0")
    return text.replace("None", ".").replace("null", ".").upper().translate(PUNCTUATION)


@lru_cache(maxsize=256)
def _in_quotes(text: str) -> str:
    """With "_" for an empty cell, which cannot be taken for a decimal point or a minus."""
    if len(text) >= 9:
        return plain(text.replace("\\n", "\n")).replace(".", "_")
    return "N" if text == "-1" else text.translate(BLANKS).replace(".", "_") or "_"
