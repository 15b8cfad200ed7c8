"""Small smooth images, each made once."""

from functools import lru_cache
from itertools import pairwise
from math import cos, sin, tau

import numpy as np
import pygame
from numpy.typing import NDArray

from explain.report.colours import Colour, colour_of

from . import theme

Path = tuple[tuple[float, float], ...]
CIRCLE = [(cos(tau * step / 48), sin(tau * step / 48)) for step in range(49)]


@lru_cache(maxsize=512)
def text(string: str, pixels: int, bold: bool, colour: Colour) -> pygame.Surface:
    return _encoded(theme.font(pixels, bold).render(string, True, colour))


@lru_cache(maxsize=256)
def disc(radius: int, colour: Colour) -> pygame.Surface:
    """Its quarters are the corners of rounded boxes."""
    return _tinted(_disc_cover(radius), colour)


@lru_cache(maxsize=32)
def mark(side: int, letter: str, colour: Colour, opacity: float) -> pygame.Surface:
    """An X or an O that fills a square."""
    width, middle = max(1.6, side * 0.13), side / 2
    reach = middle - width / 2 - 1
    near, far = middle - reach * 0.89, middle + reach * 0.89
    cross = ((near, near), (far, far)), ((near, far), (far, near))
    ring = tuple((middle + x * reach, middle + y * reach) for x, y in CIRCLE)
    return strokes((side, side), cross if letter == "X" else (ring,), width, colour, opacity)


@lru_cache(maxsize=4)
def gradient(width: int, height: int) -> pygame.Surface:
    """The colour scale, from its most negative to its most positive."""
    row = bytes(part for x in range(width) for part in colour_of(2 * (x + 0.5) / width - 1))
    return pygame.image.frombytes(row * height, (width, height), "RGB")


@lru_cache(maxsize=32)
def strokes(
    size: tuple[int, int], paths: tuple[Path, ...], width: float, colour: Colour, opacity: float
) -> pygame.Surface:
    """Lines with round ends: a soft-edged disc is stamped along each path, between pixels too."""
    radius = width / 2
    spacing = max(0.5, radius**0.5 / 2)  # Close enough that no scallop shows.
    centres = [np.array(path[:1]) for path in paths]
    for start, end in (segment for path in paths for segment in pairwise(np.array(path))):
        count = int(np.hypot(*(end - start)) / spacing) + 1
        centres.append(start + (end - start) * (np.arange(1, count + 1)[:, None] / count))
    x, y = np.concatenate(centres).T[:, :, None, None]
    reach = np.arange(-int(radius) - 1, int(radius) + 2, dtype=np.intp)
    columns, rows = x.astype(np.intp) + reach, y.astype(np.intp) + reach[:, None]
    distance = np.sqrt((columns + 0.5 - x) ** 2 + (rows + 0.5 - y) ** 2)
    ink = (np.clip(radius + 0.5 - distance, 0, 1) * 255 * opacity).astype(np.uint8)
    places = rows.clip(0, size[1] - 1) * size[0] + columns.clip(0, size[0] - 1)
    cover = np.zeros(size[0] * size[1], dtype=np.uint8)
    np.maximum.at(cover, places.ravel(), ink.ravel())
    return _tinted(cover.reshape(size[1], size[0]), colour)


@lru_cache(maxsize=4)
def hatching(period: int) -> pygame.Surface:
    """A tile of dark diagonal stripes, which tell negative from positive without colour."""
    across = np.add.outer(*[np.arange(period * 12)] * 2) % period
    cover = np.clip(period / 6 + 0.5 - abs(across - period / 2), 0, 1) * 90
    return _tinted(cover.astype(np.uint8), theme.COVER)


@lru_cache(maxsize=32)
def _disc_cover(radius: int) -> NDArray[np.uint8]:
    offsets = np.arange(2 * radius) + 0.5 - radius
    cover: NDArray[np.float64] = np.clip(radius + 0.5 - np.hypot(offsets[:, None], offsets), 0, 1)
    return (cover * 255).astype(np.uint8)


def _tinted(cover: NDArray[np.uint8], colour: Colour) -> pygame.Surface:
    red, green, blue = colour
    pixels = cover.astype("<u4") << 24 | np.uint32(red << 16 | green << 8 | blue)
    size = cover.shape[1], cover.shape[0]
    return _encoded(pygame.image.frombytes(pixels.tobytes(), size, "BGRA"))


def _encoded(sprite: pygame.Surface) -> pygame.Surface:
    """Run-length encoded, a sprite blends three times as fast in the browser."""
    sprite.set_alpha(255, pygame.RLEACCEL)
    return sprite
