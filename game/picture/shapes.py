"""The four shapes that every screen is made of, in pixels, and the painter that shows them."""

from collections.abc import Sequence
from typing import NamedTuple

import pygame

from explain.report.colours import Colour

from . import sprites, theme

Area = tuple[int, int, int, int]


class Box(NamedTuple):
    area: Area
    colour: Colour
    radius: int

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


class Strokes(NamedTuple):
    area: Area
    paths: tuple[sprites.Path, ...]
    """Measured from the area's corner, so that equal marks share a sprite."""
    width: float
    colour: Colour
    opacity: float

    def paint(self, surface: pygame.Surface) -> None:
        sprite = sprites.strokes(self.area[2:], self.paths, self.width, self.colour, self.opacity)
        surface.blit(sprite, self.area)


Shape = Box | Hatch | Text | Strokes


class Painter:
    """Repaints only the part of a surface where the shapes have changed."""

    def __init__(self) -> None:
        self._painted: set[Shape] | None = None

    def forget(self) -> None:
        """For when the surface is new, or has lost its pixels."""
        self._painted = None

    def paint(self, surface: pygame.Surface, shapes: Sequence[Shape]) -> bool:
        """Whether any pixel was touched."""
        before, self._painted = self._painted, set(shapes)
        dirty = surface.get_rect()
        if before is not None:
            changed = [shape.area for shape in before ^ self._painted]
            if not changed:
                return False
            dirty = pygame.Rect(changed[0]).unionall(changed)
        surface.set_clip(dirty)
        surface.fill(theme.BACKGROUND)
        for shape in shapes:
            if dirty.colliderect(shape.area):
                shape.paint(surface)
        surface.set_clip(None)
        return True


def _fill(surface: pygame.Surface, colour: Colour, area: Area) -> None:
    if area[2] > 0 and area[3] > 0:
        surface.fill(colour, area)
