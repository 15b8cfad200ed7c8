"""The canvas records what a screen shows, and where it can be clicked.

Callers measure in points. The canvas multiplies by its scale, and records everything in pixels.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from math import ceil, floor
from typing import NamedTuple

from pygame import FRect, Rect

from explain.report.colours import Colour

from ..intents import Intent
from ..state.model import Spot
from . import sprites, theme
from .shapes import Area, Box, Clipped, Hatch, Shape, Sprite, Text

Point = tuple[float, float]
LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0


class Target(NamedTuple):
    """A place on the screen that can be clicked or pointed at."""

    spot: Spot
    rect: Rect
    """The part of the target that is in sight, in pixels."""
    intent: Intent | None
    """What a click does. None for something that can only be pointed at."""
    label: str
    """What a screen reader says when the target has the keyboard's focus."""
    scroll: float | None = None
    """The scroll position that would bring it into sight. None if it is wholly in sight."""


class Scrolling(NamedTuple):
    """The part of the screen that scrolls, because its contents are taller than it is."""

    rect: Rect
    """Where it is, in pixels."""
    at: float = 0.0
    """How far it is scrolled, in points."""
    most: float = 0.0
    """How far it can be scrolled, in points. 0 if nothing on the screen scrolls."""
    page: float = 0.0
    """Its visible height, in points."""


@dataclass
class Canvas:
    """One screen, as a list of shapes from back to front and a list of targets.

    Its methods only add to those lists. A `Painter` turns the shapes into pixels later.
    """

    scale: float
    """The number of pixels in one point."""
    hover: Spot = field(default_factory=Spot)
    """What the pointer is over."""
    focus: str = ""
    """The name of the control that has the keyboard's focus."""
    selected: int | None = None
    """The cell that is selected."""
    shows_keys: bool = False
    """Whether buttons show their keyboard keys."""
    for_export: bool = False
    """Whether this is for a saved picture, which shows no controls."""
    shapes: list[Shape] = field(default_factory=list)
    targets: list[Target] = field(default_factory=list)
    scrolling: Scrolling = field(default_factory=lambda: Scrolling(Rect()))

    def box(self, rect: FRect, colour: Colour, radius: float = 0, tile: int | None = None) -> None:
        """Adds a rectangle with round corners. With a `tile` id, it fades between colours."""
        self.shapes.append(Box(self.area(rect), colour, round(radius * self.scale), tile))

    def framed_box(
        self,
        rect: FRect,
        colour: Colour,
        frame: Colour,
        radius: float,
        thickness: float = 2,
        tile: int | None = None,
    ) -> None:
        """Adds a box of `colour` inside a border of the colour `frame`, `thickness` wide."""
        self.box(rect, frame, radius)
        x, y, width, height = self.shapes[-1].area
        edge = max(1, round(thickness * self.scale))  # Whole pixels, so that all sides match.
        inside = x + edge, y + edge, width - 2 * edge, height - 2 * edge
        self.shapes.append(Box(inside, colour, max(0, round(radius * self.scale) - edge), tile))

    def hatch(self, rect: FRect) -> None:
        """Adds dark diagonal stripes over a rectangle. They mark a value as negative."""
        self.shapes.append(Hatch(self.area(rect), max(4, round(9 * self.scale))))

    def gradient(self, rect: FRect) -> None:
        """Adds the colour scale, from most negative on the left to most positive on the right."""
        x, y, width, height = self.area(rect)
        size = max(1, width), max(1, height)
        self.shapes.append(Sprite((x, y, *size), sprites.gradient, size))

    def mark(self, letter: str, at: Point, side: float, colour: Colour, opacity: float = 1) -> None:
        """Adds an X or an O that fills a square centred on `at`."""
        pixels = max(4, round(side * self.scale))
        x, y = (round(each * self.scale - pixels / 2) for each in at)
        arguments = pixels, letter, colour, opacity
        self.shapes.append(Sprite((x, y, pixels, pixels), sprites.mark, arguments))

    def dot(self, at: Point, side: float, colour: Colour) -> None:
        """Adds a filled circle centred on `at`. `side` is its diameter."""
        radius = max(1, round(side * self.scale / 2))
        x, y = (round(each * self.scale) - radius for each in at)
        self.shapes.append(Box((x, y, 2 * radius, 2 * radius), colour, radius))

    def text(
        self,
        text: str,
        at: Point,
        size: float,
        colour: Colour = theme.TEXT,
        align: float = LEFT,
        bold: bool = False,
    ) -> None:
        """Adds one line of text. `at` is its left end, middle or right end, as `align` says."""
        if text:
            pixels = self._pixels(size)
            width, height = theme.text_size(text, pixels, bold)
            x, y = round(at[0] * self.scale - align * width), round(at[1] * self.scale - height / 2)
            self.shapes.append(Text((x, y, width, height), text, pixels, bold, colour))

    def strokes(
        self, origin: Point, paths: Sequence[Sequence[Point]], width: float, colour: Colour
    ) -> None:
        """Adds a smooth line through each path of points, which are measured from `origin`.

        A path of one point gives a dot.
        """
        scale = self.scale
        xs, ys = zip(*(point for path in paths for point in path), strict=True)
        left, top = (floor((min(each) - width / 2) * scale) - 1 for each in (xs, ys))
        right, bottom = (ceil((max(each) + width / 2) * scale) + 1 for each in (xs, ys))
        x, y = round(origin[0] * scale) + left, round(origin[1] * scale) + top
        moved = tuple(tuple((x * scale - left, y * scale - top) for x, y in path) for path in paths)
        size = right - left, bottom - top
        arguments = size, moved, width * scale, colour, 1.0
        self.shapes.append(Sprite((x, y, *size), sprites.strokes, arguments))

    def target(self, spot: Spot, rect: FRect, intent: Intent | None, label: str = "") -> None:
        """Makes a rectangle a target: the pointer can hover over it, and a click gives `intent`."""
        self.targets.append(Target(spot, Rect(self.area(rect)), intent, label))

    def scroll(self, window: FRect, at: float, draw: Callable[[float], float]) -> None:
        """Adds contents that may be taller than `window`, scrolled down by `at` points.

        `draw(top)` must draw the contents from the y `top`, and return the y of their bottom. If
        they do not fit, they are cut to the window and get a scroll bar.
        """
        shapes, targets = len(self.shapes), len(self.targets)
        at = round(at * self.scale) / self.scale
        most = max(0.0, draw(window.y - at) + at - window.bottom)
        if at > most + 1:  # The contents have become shorter, so draw them again from their end.
            del self.shapes[shapes:], self.targets[targets:]
            at = round(most * self.scale) / self.scale
            draw(window.y - at)
        if most >= 1:
            clip = Rect(self.area(window))
            self.shapes[shapes:] = [
                _clip_shape(shape, clip)
                for shape in self.shapes[shapes:]
                if clip.colliderect(shape.area)
            ]
            self.targets[targets:] = [
                self._clip_target(t, clip, at) for t in self.targets[targets:]
            ]
            self.scrolling = Scrolling(clip, at, most, window.h)
            # The scroll bar:
            length = max(24.0, window.h**2 / (window.h + most) - 12)
            top = window.y + 6 + (window.h - 12 - length) * min(1, at / most)
            self.box(FRect(window.right - 6, top, 3, length), theme.FAINT, 1.5)

    def width(self, text: str, size: float, bold: bool = False) -> float:
        """The width that one line of text would take, in points."""
        return theme.text_size(text, self._pixels(size), bold)[0] / self.scale

    def fit_text(
        self, text: str, room: float, size: float, bold: bool = False
    ) -> tuple[str, float]:
        """Fits one line of text into the width `room`. Returns the text and the size to use.

        The text shrinks first, down to size 12, and then loses its start. Only names of files are
        that long, and the names of checkpoints differ at the end.
        """
        while size > 12 and self.width(text, size, bold) > room:
            size = max(12, size - 1)
        while len(text) > 2 and self.width(text, size, bold) > room:
            text = "…" + text[2:]
        return text, size

    def wrap(self, text: str, room: float, size: float, bold: bool = False) -> tuple[str, ...]:
        """Breaks text into lines that are no wider than `room`."""
        return theme.wrapped(text, max(1, int(room * self.scale)), self._pixels(size), bold)

    def area(self, rect: FRect) -> Area:
        """Converts a rectangle in points to whole pixels: x, y, width and height."""
        # With 0.5 exactly, rounding errors could send an edge that two boxes share to two pixels.
        scale, half = self.scale, 0.501
        x, y = floor(rect.x * scale + half), floor(rect.y * scale + half)
        return x, y, floor(rect.right * scale + half) - x, floor(rect.bottom * scale + half) - y

    def _pixels(self, size: float) -> int:
        return max(1, round(size * self.scale))

    def _clip_target(self, target: Target, clip: Rect, at: float) -> Target:
        if clip.contains(target.rect):
            return target
        scroll = max(0.0, at + (target.rect.centery - clip.centery) / self.scale)
        return target._replace(rect=target.rect.clip(clip), scroll=scroll)


def columns(rect: FRect, count: int, gap: float) -> list[FRect]:
    """Splits a rectangle into `count` equal parts, side by side, with `gap` between them."""
    width = (rect.w - gap * (count - 1)) / count
    return [FRect(rect.x + index * (width + gap), rect.y, width, rect.h) for index in range(count)]


def _clip_shape(shape: Shape, clip: Rect) -> Shape:
    part = clip.clip(shape.area)
    return shape if clip.contains(shape.area) else Clipped((part.x, part.y, part.w, part.h), shape)
