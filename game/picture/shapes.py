"""The shapes that every screen is made of, in pixels, and the painter that shows them."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import pygame

from explain.report.colours import Colour

from . import sprites, theme

Area = tuple[int, int, int, int]
NEAR = 60


class Box(NamedTuple):
    area: Area
    colour: Colour
    radius: int
    tile: int | None = None
    """Boxes with the same number fade together from one colour to the next."""

    def paint(self, surface: pygame.Surface) -> None:
        x, y, width, height = self.area
        r = max(0, min(self.radius, width // 2, height // 2))
        _fill(surface, self.colour, (x, y + r, width, height - 2 * r))
        if r:
            disc = sprites.disc(r, self.colour)
            for top, half in (y, 0), (y + height - r, r):
                surface.blit(disc, (x, top), (0, half, r, r))
                _fill(surface, self.colour, (x + r, top, width - 2 * r, r))
                surface.blit(disc, (x + width - r, top), (r, half, r, r))


class Hatch(NamedTuple):
    area: Area
    period: int

    def paint(self, surface: pygame.Surface) -> None:
        x, y, width, height = self.area
        tile = sprites.hatching(self.period)
        side = tile.get_width()
        for top in range(0, height, side):
            for left in range(0, width, side):
                surface.blit(tile, (x + left, y + top), (0, 0, width - left, height - top))


class Text(NamedTuple):
    area: Area
    text: str
    pixels: int
    bold: bool
    colour: Colour

    def paint(self, surface: pygame.Surface) -> None:
        surface.blit(sprites.text(self.text, self.pixels, self.bold, self.colour), self.area)


class Sprite(NamedTuple):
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


Shape = Box | Hatch | Text | Sprite | Clipped


class Painter:
    """Repaints only the parts of a surface where the shapes have changed."""

    def __init__(self) -> None:
        self._painted: set[Shape] | None = None

    def forget(self) -> None:
        """For when the surface is new, or has lost its pixels."""
        self._painted = None

    def paint(self, surface: pygame.Surface, shapes: Sequence[Shape]) -> list[pygame.Rect]:
        """Returns the parts that it touched."""
        before, self._painted = self._painted, set(shapes)
        dirty = [surface.get_rect()]
        if before is not None:
            dirty = _merged([shape.area for shape in before ^ self._painted])
        for part in dirty:
            paint_part(surface, shapes, part)
        return dirty


def paint_part(surface: pygame.Surface, shapes: Sequence[Shape], part: pygame.Rect) -> None:
    surface.set_clip(part)
    surface.fill(theme.BACKGROUND)
    for index in part.collidelistall([shape.area for shape in shapes]):
        shapes[index].paint(surface)
    surface.set_clip(None)


def _merged(areas: list[Area]) -> list[pygame.Rect]:
    """A few rectangles that cover them all. Near neighbours share one."""
    parts: list[pygame.Rect] = []
    for area in areas:
        part = pygame.Rect(area)
        while (near := part.inflate(NEAR, NEAR).collidelist(parts)) >= 0:
            part.union_ip(parts.pop(near))
        parts.append(part)
    return parts


def _fill(surface: pygame.Surface, colour: Colour, area: Area) -> None:
    if area[2] > 0 and area[3] > 0:
        surface.fill(colour, area)
