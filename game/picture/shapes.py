"""The shapes that every screen is made of, and how they are painted in a window or into a file.

A shape is an immutable record in pixels. Its `paint` method draws it on a pygame surface.
"""

import struct
import zlib
from collections.abc import Callable, Generator, Sequence
from typing import Any, NamedTuple

import pygame

from explain.report.colours import Colour, mix

from . import sprites, theme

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
    """An id that lets `Fade` match this box with the same box in the next frame, or None."""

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
    """Repaints only the parts of a surface where the shapes have changed."""

    def __init__(self) -> None:
        self._painted: set[Shape] | None = None

    def paint(self, surface: pygame.Surface, shapes: Sequence[Shape]) -> list[pygame.Rect]:
        """Brings the surface up to date with the shapes. Returns the parts that it repainted."""
        before, self._painted = self._painted, set(shapes)
        dirty = [surface.get_rect()]
        if before is not None:
            dirty = _merge_nearby([shape.area for shape in before ^ self._painted])
        for part in dirty:
            _paint_part(surface, shapes, part)
        return dirty


def _paint_part(surface: pygame.Surface, shapes: Sequence[Shape], part: pygame.Rect) -> None:
    surface.set_clip(part)
    surface.fill(theme.BACKGROUND)
    for index in part.collidelistall([shape.area for shape in shapes]):
        shapes[index].paint(surface)
    surface.set_clip(None)


def _merge_nearby(areas: list[Area]) -> list[pygame.Rect]:
    """A few rectangles that together cover all the areas. Areas that are close share one."""
    parts: list[pygame.Rect] = []
    for area in areas:
        part = pygame.Rect(area)
        while (near := part.inflate(NEAR, NEAR).collidelist(parts)) >= 0:
            part.union_ip(parts.pop(near))
        parts.append(part)
    return parts


class Fade:
    """Changes the colours of the cells gradually, over a few frames."""

    def __init__(self) -> None:
        self._from: dict[int, Colour] = {}
        self._to: dict[int, Colour] = {}
        self._started = 0.0
        self.is_over = True

    def apply(self, shapes: Sequence[Shape], now: float) -> list[Shape]:
        """Returns the shapes with each fading box in the colour that it has at the time `now`.

        If a box's colour changes during a fade, a new fade starts from the colour that is showing.
        """
        goal = {s.tile: s.colour for s in shapes if type(s) is Box and s.tile is not None}
        if goal != self._to:
            self._from, self._to = goal | self._colours_at(now), goal
            self._started = now - 1 / 60  # So that the first frame already shows a change.
        self.is_over = now - self._started >= FADE_SECONDS
        colours = self._colours_at(now)
        return [
            s._replace(colour=colours[s.tile]) if type(s) is Box and s.tile is not None else s
            for s in shapes
        ]

    def _colours_at(self, now: float) -> dict[int, Colour]:
        left = max(0.0, 1 - (now - self._started) / FADE_SECONDS)
        return {tile: mix(goal, self._from[tile], left**2) for tile, goal in self._to.items()}


def encode_png(shapes: Sequence[Shape], width: int, height: int) -> Generator[None, None, bytes]:
    """Paints the shapes, and returns the bytes of a PNG file.

    It is a generator that yields after each band of rows. Saving the whole picture at once, as
    `pygame.image.save` does, would freeze a browser's page.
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
