"""Collects a screen's shapes and its clickable targets. Callers measure in points, not pixels."""

from collections.abc import Sequence
from math import ceil, floor
from typing import NamedTuple

from pygame import FRect, Rect

from explain.report.colours import Colour

from ..state.model import Action
from . import theme
from .shapes import Area, Box, Hatch, Shape, Strokes, Text

Point = tuple[float, float]
LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0


class Target(NamedTuple):
    name: str
    rect: Rect
    """In pixels."""
    action: Action | None
    cell: int | None = None
    """The cell of the board that this is."""
    bar: int | None = None
    """The cell whose bar this is."""


class Canvas:
    def __init__(self, scale: float) -> None:
        """`scale` is in pixels to a point."""
        self.scale = scale
        self.shapes: list[Shape] = []
        self.targets: list[Target] = []

    def box(self, rect: FRect, colour: Colour, radius: float = 0) -> None:
        self.shapes.append(Box(self._area(rect), colour, round(radius * self.scale)))

    def framed_box(
        self, rect: FRect, colour: Colour, frame: Colour, radius: float, thickness: float = 2
    ) -> None:
        self.box(rect, frame, radius)
        x, y, width, height = self.shapes[-1].area
        edge = max(1, round(thickness * self.scale))  # Whole pixels, so that all sides match.
        inside = x + edge, y + edge, width - 2 * edge, height - 2 * edge
        self.shapes.append(Box(inside, colour, max(0, round(radius * self.scale) - edge)))

    def hatch(self, rect: FRect) -> None:
        self.shapes.append(Hatch(self._area(rect), max(4, round(9 * self.scale))))

    def text(
        self,
        text: str,
        at: Point,
        size: float,
        colour: Colour = theme.TEXT,
        align: float = LEFT,
        bold: bool = False,
    ) -> None:
        """One line, centred on `at` vertically."""
        if text:
            pixels = self._pixels(size)
            width, height = theme.text_size(text, pixels, bold)
            x, y = round(at[0] * self.scale - align * width), round(at[1] * self.scale - height / 2)
            self.shapes.append(Text((x, y, width, height), text, pixels, bold, colour))

    def strokes(
        self,
        origin: Point,
        paths: Sequence[Sequence[Point]],
        width: float,
        colour: Colour,
        opacity: float = 1.0,
    ) -> None:
        """Lines through points that are measured from `origin`. A path of one point is a dot."""
        scale = self.scale
        xs, ys = zip(*(point for path in paths for point in path), strict=True)
        left, top = (floor((min(each) - width / 2) * scale) - 1 for each in (xs, ys))
        right, bottom = (ceil((max(each) + width / 2) * scale) + 1 for each in (xs, ys))
        x, y = round(origin[0] * scale) + left, round(origin[1] * scale) + top
        moved = tuple(tuple((x * scale - left, y * scale - top) for x, y in path) for path in paths)
        area = x, y, right - left, bottom - top
        self.shapes.append(Strokes(area, moved, width * scale, colour, opacity))

    def target(
        self,
        name: str,
        rect: FRect,
        action: Action | None,
        cell: int | None = None,
        bar: int | None = None,
    ) -> None:
        self.targets.append(Target(name, Rect(self._area(rect)), action, cell, bar))

    def width(self, text: str, size: float, bold: bool = False) -> float:
        return theme.text_size(text, self._pixels(size), bold)[0] / self.scale

    def shortened(self, text: str, room: float, size: float, bold: bool = False) -> str:
        """With an ellipsis if it does not fit. Only names that users chose should need one."""
        while len(text) > 1 and self.width(text, size, bold) > room:
            text = text[:-2] + "…"
        return text

    def wrap(self, text: str, room: float, size: float, bold: bool = False) -> list[str]:
        """Lines that fit. A word that is too long for any line, such as a path, is broken."""
        lines = [""]
        for word in "".join(c if c.isprintable() else " " for c in text).split():
            if lines[-1] and self.width(f"{lines[-1]} {word}", size, bold) <= room:
                lines[-1] += f" {word}"
            elif self.width(word, size, bold) <= room:
                lines.append(word)
            else:
                lines.append("")
                for letter in word:
                    if self.width(lines[-1] + letter, size, bold) > room:
                        lines.append("")
                    lines[-1] += letter
        return [line for line in lines if line]

    def _pixels(self, size: float) -> int:
        return max(1, round(size * self.scale))

    def _area(self, rect: FRect) -> Area:
        x, y = round(rect.x * self.scale), round(rect.y * self.scale)
        return x, y, round(rect.right * self.scale) - x, round(rect.bottom * self.scale) - y
