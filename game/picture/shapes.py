"""The shapes that every screen is made of, and how they are painted in a window or into a file.

A shape is an immutable record in pixels. Its `paint` method draws it on a pygame surface.
"""

import struct
import zlib
from collections.abc import Callable, Generator, Sequence
from operator import itemgetter
from typing import Any, NamedTuple

import pygame

from explain.report.colours import Colour, mix

from . import sprites

Area = tuple[int, int, int, int]
"""A rectangle in pixels: x, y, width and height. Unlike a pygame.Rect, it can be hashed."""
NEAR = 60  # Changes within half this many pixels of each other are repainted together.
FADE_SECONDS = 0.15
PNG_BAND = 60  # How many rows of pixels are painted and compressed in one step.


class Box(NamedTuple):
    """A filled rectangle with smooth round corners."""

    area: Area
    colour: Colour
    radius: int
    tile: int | None = None
    """An id that lets the painter match this box with the same box in the next frame, or None."""

    def covers(self, rect: pygame.Rect) -> bool:
        """Whether nothing behind the box can be seen in the rectangle."""
        return pygame.Rect(self.area).inflate(0, -2 * self.radius).contains(rect)

    def paint(self, surface: pygame.Surface) -> None:
        x, y, width, height = self.area
        r = max(0, min(self.radius, width // 2, height // 2))
        surface.fill(self.colour, (x, y + r, width, height - 2 * r))
        if r:  # That was the middle. The top and the bottom are each two corners and a strip.
            disc = sprites.disc(r, self.colour)
            for top, half in (y, 0), (y + height - r, r):
                surface.blit(disc, (x, top), (0, half, r, r))
                surface.fill(self.colour, (x + r, top, width - 2 * r, r))
                surface.blit(disc, (x + width - r, top), (r, half, r, r))


class Text(NamedTuple):
    """One line of text, in a font that is `pixels` high."""

    area: Area
    text: str
    pixels: int
    bold: bool
    colour: Colour

    def paint(self, surface: pygame.Surface) -> None:
        surface.blit(sprites.text(self.text, self.pixels, self.bold, self.colour), self.area)


class Sprite(NamedTuple):
    """A small image, which `make(*arguments)` returns when it is time to paint."""

    area: Area
    make: Callable[..., pygame.Surface]
    """One of the functions in `sprites`."""
    arguments: tuple[Any, ...]

    def paint(self, surface: pygame.Surface) -> None:
        surface.blit(self.make(*self.arguments), self.area)


class Clipped(NamedTuple):
    """The part of a shape that has not scrolled out of sight."""

    area: Area
    shape: "Shape"

    def paint(self, surface: pygame.Surface) -> None:
        outer = surface.get_clip()
        surface.set_clip(outer.clip(self.area))
        self.shape.paint(surface)
        surface.set_clip(outer)


Shape = Box | Text | Sprite | Clipped


class Painter:
    """Repaints only where the shapes have changed, and fades the cells to their new colours."""

    def __init__(self) -> None:
        self._goal: Sequence[Shape] = ()
        self._painted: Sequence[Shape] = ()
        self._on_surface: set[Shape] = set()
        self._fade_from: dict[int, Colour] = {}
        self._fade_ends = 0.0

    def paint(
        self, surface: pygame.Surface, goal: Sequence[Shape], now: float, fades: bool = True
    ) -> list[pygame.Rect]:
        """Draws the shapes as they are at the time `now`. Returns the parts that it repainted."""
        if goal is self._painted:
            return []
        if fades and goal is not self._goal and _tile_colours(goal) != _tile_colours(self._goal):
            self._fade_from = _tile_colours(self._painted)
            self._fade_ends = now + FADE_SECONDS - 1 / 60  # The first frame already shows a change.
        left = (self._fade_ends - now) / FADE_SECONDS
        shapes = self._faded(goal, left**2) if left > 0 else goal
        before, self._on_surface = self._on_surface, set(shapes)
        parts = _merge_nearby([shape.area for shape in before ^ self._on_surface])
        for part in parts:
            _paint_part(surface, shapes, part)
        self._goal, self._painted = goal, shapes
        return parts

    def _faded(self, shapes: Sequence[Shape], share: float) -> list[Shape]:
        """The shapes, in which each tile has this share of its colour from before the fade."""
        before = self._fade_from
        return [
            Box(each.area, mix(each.colour, before[each.tile], share), each.radius, each.tile)
            if type(each) is Box and each.tile in before
            else each
            for each in shapes
        ]


def _tile_colours(shapes: Sequence[Shape]) -> dict[int, Colour]:
    return {s.tile: s.colour for s in shapes if type(s) is Box and s.tile is not None}


def _paint_part(surface: pygame.Surface, shapes: Sequence[Shape], part: pygame.Rect) -> None:
    touching = part.collideobjectsall(shapes, key=itemgetter(0))
    surface.set_clip(part)
    # The first few shapes are backgrounds, and all but the last that covers the part are wasted.
    while len(touching) > 1 and isinstance(touching[1], Box) and touching[1].covers(part):
        del touching[0]
    for shape in touching:
        shape.paint(surface)
    surface.set_clip(None)


def _merge_nearby(areas: list[Area]) -> list[pygame.Rect]:
    """A few rectangles that together cover all the areas. Areas that are close share one.

    A long, thin area such as a scroll bar stays apart, or it would join up the whole screen.
    """
    parts: list[pygame.Rect] = []
    thin = []
    for part in map(pygame.Rect, areas):
        if parts and parts[-1].contains(part):
            continue
        if part.h > 20 * part.w:
            thin.append(part)
            continue
        while (near := part.inflate(NEAR, NEAR).collidelist(parts)) >= 0:
            part.union_ip(parts.pop(near))
        parts.append(part)
    return parts + thin


def encode_png(shapes: Sequence[Shape], width: int, height: int) -> Generator[None, None, bytes]:
    """Paints the shapes, and returns the bytes of a PNG file.

    It is a generator that yields after each band of rows. The browser's pygame has no PNG
    writer, and to save the whole picture at once would freeze the page.
    """
    surface = pygame.Surface((width, height), depth=32)
    compressor, packed, line = zlib.compressobj(3), b"", 3 * width
    for top in range(0, height, PNG_BAND):
        yield
        band = pygame.Rect(0, top, width, PNG_BAND).clip(surface.get_rect())
        _paint_part(surface, shapes, band)
        pixels = pygame.image.tobytes(surface.subsurface(band), "RGB")
        lines = (pixels[start : start + line] for start in range(0, len(pixels), line))
        packed += compressor.compress(b"\0" + b"\0".join(lines))  # A zero byte means "no filter".
    header = struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)  # RGB, with 8 bits for each.
    chunks = b"IHDR" + header, b"IDAT" + packed + compressor.flush(), b"IEND"
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks
    )
