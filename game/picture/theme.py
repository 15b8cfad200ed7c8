"""Colours, sizes and fonts. The palette is the Rust demo's, with tints added for legibility."""

from functools import lru_cache
from pathlib import Path

import pygame

from explain.report.colours import NEGATIVE, NEUTRAL, Colour

BACKGROUND = NEUTRAL
PANEL: Colour = (0x2E, 0x22, 0x2F)
COVER: Colour = (0x1E, 0x16, 0x1F)
RULE: Colour = (0x5A, 0x48, 0x58)
TEXT: Colour = (0xFF, 0xD8, 0xBA)
MUTED: Colour = (0xCC, 0xB1, 0xA2)
CELL_TEXT: Colour = (0xFF, 0xFF, 0xFF)  # TEXT has a contrast under 4.5:1 on the strongest cells.
FAINT: Colour = (0x80, 0x6A, 0x74)  # For controls that can do nothing just now.
HOVER: Colour = (0x4A, 0x38, 0x4B)
LIT: Colour = (0x2D, 0x4A, 0x54)
CHOSEN: Colour = (0x4F, 0x93, 0x98)  # Round a choice in force: LIT alone has too little contrast.
BORDER = NEGATIVE
ACTIVE: Colour = (0xEB, 0x8D, 0x9C)
ALERT: Colour = (0xFF, 0xB3, 0xBF)
SUCCESS: Colour = (0x8F, 0xE8, 0xDC)
PROBLEM: Colour = (0x6B, 0x24, 0x3F)  # Behind a notice that something could not be done.
STAR: Colour = (0xFF, 0xC8, 0x57)
# Thin bars and lines need brighter colours than whole cells do.
BRIGHT_POSITIVE: Colour = (0x2B, 0xB3, 0xA8)
BRIGHT_NEGATIVE: Colour = (0xE0, 0x6C, 0xBE)

WIDE = (1280, 720)
"""The size that the wide layout is designed for, in points. A larger window magnifies it."""
TOUCH_SIZE = 44
"""The side of the smallest square that a finger can hit, in points."""

# A wheel carries the assets inside the package. A checkout and the web archive have them beside it.
_PACKAGE = Path(__file__).parent.parent
ASSETS = _PACKAGE / "assets" if (_PACKAGE / "assets").is_dir() else _PACKAGE.parent / "assets"


def bright(value: float) -> Colour:
    """The colour of a thin bar or line: one for a negative value, and another for any other."""
    return BRIGHT_NEGATIVE if value < 0 else BRIGHT_POSITIVE


@lru_cache(maxsize=48)
def font(pixels: int, bold: bool) -> pygame.font.Font:
    """The game's font, regular or bold, at a size in pixels."""
    pygame.font.init()
    return pygame.font.Font(ASSETS / f"Roboto-{'Medium' if bold else 'Regular'}.ttf", pixels)


@lru_cache(maxsize=4096)
def text_size(text: str, pixels: int, bold: bool) -> tuple[int, int]:
    """The width and height of one line of text, in pixels."""
    return font(pixels, bold).size(text)


@lru_cache(maxsize=256)
def wrapped(text: str, room: int, pixels: int, bold: bool) -> tuple[str, ...]:
    """Breaks text into lines that are at most `room` pixels wide.

    A word that is too long for a line, such as a path, is cut into pieces. Characters that cannot
    be printed become spaces.
    """

    def width(part: str) -> int:
        return text_size(part, pixels, bold)[0]

    lines: list[str] = []
    used = room  # The width of the last line. The first word starts a new one.
    for word in "".join(c if c.isprintable() else " " for c in text).split():
        while width(word) > room and len(word) > 1:
            cut = max(1, len(word) * room // width(word) - 1)
            while cut > 1 and width(word[:cut]) > room:
                cut -= 1
            lines.append(word[:cut])
            word, used = word[cut:], room
        used += width(f" {word}") + 1  # Plus 1, because each width is rounded.
        if used <= room:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
            used = width(word)
    return tuple(lines)
