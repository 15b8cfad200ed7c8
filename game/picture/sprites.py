"""Small anti-aliased images. Each is made when it is first needed, and then cached."""

from functools import lru_cache
from itertools import pairwise, starmap
from math import cos, dist, sin, tau

import numpy as np
import pygame
from numpy.typing import NDArray

from explain.report.colours import Colour, colour_of

from . import theme

Path = tuple[tuple[float, float], ...]
CIRCLE = [(cos(tau * step / 48), sin(tau * step / 48)) for step in range(49)]


@lru_cache(maxsize=512)
def text(string: str, pixels: int, bold: bool, colour: Colour) -> pygame.Surface:
    """One line of text on a transparent background."""
    return _with_rle(theme.font(pixels, bold).render(string, True, colour))


@lru_cache(maxsize=256)
def disc(radius: int, colour: Colour) -> pygame.Surface:
    """A filled circle. Its four quarters also serve as the corners of rounded boxes."""
    image = _black_disc(radius).copy()  # A fading cell needs a new colour in every frame.
    image.fill(colour, special_flags=pygame.BLEND_RGB_ADD)
    return image


@lru_cache(maxsize=32)
def _black_disc(radius: int) -> pygame.Surface:
    offsets = np.arange(2 * radius) + 0.5 - radius
    alpha = np.clip(radius + 0.5 - np.hypot(offsets[:, None], offsets), 0, 1) * 255
    return pygame.image.frombytes((alpha.astype("<u4") << 24).tobytes(), alpha.shape, "BGRA")


@lru_cache(maxsize=32)
def mark(side: int, letter: str, opacity: float) -> pygame.Surface:
    """An X or an O that fills a square."""
    width, middle = max(1.6, side * 0.13), side / 2
    reach = middle - width / 2 - 1
    near, far = middle - reach * 0.89, middle + reach * 0.89
    cross = ((near, near), (far, far)), ((near, far), (far, near))
    ring = tuple((middle + x * reach, middle + y * reach) for x, y in CIRCLE)
    return strokes((side, side), cross if letter == "X" else (ring,), width, theme.TEXT, opacity)


@lru_cache(maxsize=16)
def eye(side: int, colour: Colour) -> pygame.Surface:
    """An open eye that fills the width of a square."""
    width, middle = max(1.1, side * 0.09), side / 2
    lids = tuple(
        (middle + x * (middle - width), middle + y * abs(y) * side * 0.29) for x, y in CIRCLE
    )
    pupil = tuple((middle + x * side * 0.07, middle + y * side * 0.07) for x, y in CIRCLE[::6])
    return strokes((side, side), (lids, pupil, ((middle, middle),)), width, colour)


@lru_cache(maxsize=16)
def star(side: int, colour: Colour) -> pygame.Surface:
    """A star that fills a square. It is drawn as five outlines, one inside another."""
    middle, corners = np.array([0.5, 0.54]) * side, []
    for step in range(11):
        reach, angle = side * (0.2 if step % 2 else 0.44), tau * step / 10
        corners.append(middle + reach * np.array([sin(angle), -cos(angle)]))
    outlines = (middle + (np.array(corners) - middle) * share for share in (0.2, 0.4, 0.6, 0.8, 1))
    paths = tuple(tuple(map(tuple, outline.tolist())) for outline in outlines)
    return strokes((side, side), paths, max(1.5, side * 0.11), colour)


@lru_cache(maxsize=4)
def gradient(width: int, height: int) -> pygame.Surface:
    """The colour scale, from most negative on the left to most positive on the right."""
    row = bytes(part for x in range(width) for part in colour_of(2 * (x + 0.5) / width - 1))
    return pygame.image.frombytes(row * height, (width, height), "RGB")


@lru_cache(maxsize=32)
def strokes(
    size: tuple[int, int], paths: tuple[Path, ...], width: float, colour: Colour, opacity: float = 1
) -> pygame.Surface:
    """An image of `size` pixels with a line along each path, `width` thick and with round ends.

    Each line is made of many overlapping discs with soft edges, so it can lie between pixels.
    """
    radius = width / 2
    spacing = max(0.5, radius**0.5 / 2)  # Close enough that the edge looks straight.
    centres = []
    for path in paths:
        corners = np.cumsum([0, *starmap(dist, pairwise(path))])  # How far along the path each is.
        along = np.append(corners, np.arange(0, corners[-1], spacing))
        centres.append([np.interp(along, corners, axis) for axis in zip(*path, strict=True)])
    # From here the axes are: which disc, then the row and the column of a square round that disc.
    x, y = np.hstack(centres)[:, :, None, None]
    reach = np.arange(-int(radius) - 1, int(radius) + 2, dtype=np.intp)
    columns, rows = x.astype(np.intp) + reach, y.astype(np.intp) + reach[:, None]
    distance = np.sqrt((columns + 0.5 - x) ** 2 + (rows + 0.5 - y) ** 2)
    ink = (np.clip(radius + 0.5 - distance, 0, 1) * 255 * opacity).astype(np.uint8)
    places = rows.clip(0, size[1] - 1) * size[0] + columns.clip(0, size[0] - 1)
    alpha = np.zeros(size[0] * size[1], dtype=np.uint8)
    np.maximum.at(alpha, places.ravel(), ink.ravel())
    return _tinted(alpha.reshape(size[1], size[0]), colour)


@lru_cache(maxsize=32)
def stripes(width: int, height: int, period: int) -> pygame.Surface:
    """Dark diagonal stripes, `period` pixels apart.

    Stripes tell negative from positive for people who cannot tell the colours apart.
    """
    from_middle = abs(np.arange(width + height) % period - period / 2)
    long_row = (np.clip(period / 6 + 0.5 - from_middle, 0, 1) * 90).astype(np.uint8)
    # Each row of the image starts one pixel further along that row than the one above.
    return _tinted(long_row[np.arange(height)[:, None] + np.arange(width)], theme.COVER)


def _tinted(alpha: NDArray[np.uint8], colour: Colour) -> pygame.Surface:
    """An image of one colour, whose opacity at each [row, column] is `alpha`, from 0 to 255."""
    red, green, blue = colour
    pixels = alpha.astype("<u4") << 24 | np.uint32(red << 16 | green << 8 | blue)
    size = alpha.shape[1], alpha.shape[0]
    return _with_rle(pygame.image.frombytes(pixels.tobytes(), size, "BGRA"))


def _with_rle(sprite: pygame.Surface) -> pygame.Surface:
    """Turns on run-length encoding, with which a browser blends the sprite three times as fast."""
    sprite.set_alpha(255, pygame.RLEACCEL)
    return sprite
