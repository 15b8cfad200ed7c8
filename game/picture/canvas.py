"""Collects a screen's shapes and its targets. Callers measure in points, not pixels."""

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
    spot: Spot
    rect: Rect
    """In pixels, as far as it is in sight."""
    intent: Intent | None
    """None for something that can only be pointed at."""
    label: str
    scroll: float | None = None
    """The scroll that would bring it into sight, if it is not."""


class Scrolling(NamedTuple):
    rect: Rect
    """In pixels: the panel or sheet that has more to show."""
    at: float = 0.0
    most: float = 0.0
    page: float = 0.0


class Part(NamedTuple):
    """What `Canvas.reuse` drew."""

    key: object = None
    shapes: Sequence[Shape] = ()
    targets: Sequence[Target] = ()


@dataclass
class Canvas:
    scale: float
    """Pixels to a point."""
    hover: Spot = field(default_factory=Spot)
    focus: str = ""
    selected: int | None = None
    names_keys: bool = False
    is_still: bool = False
    """Whether this is for a picture, which has no use for controls."""
    reused: Part = field(default_factory=Part)
    """The last canvas hands it on."""
    shapes: list[Shape] = field(default_factory=list)
    targets: list[Target] = field(default_factory=list)
    scrolling: Scrolling = field(default_factory=lambda: Scrolling(Rect()))

    def box(self, rect: FRect, colour: Colour, radius: float = 0, tile: int | None = None) -> None:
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
        self.box(rect, frame, radius)
        x, y, width, height = self.shapes[-1].area
        edge = max(1, round(thickness * self.scale))  # Whole pixels, so that all sides match.
        inside = x + edge, y + edge, width - 2 * edge, height - 2 * edge
        self.shapes.append(Box(inside, colour, max(0, round(radius * self.scale) - edge), tile))

    def hatch(self, rect: FRect) -> None:
        self.shapes.append(Hatch(self.area(rect), max(4, round(9 * self.scale))))

    def gradient(self, rect: FRect) -> None:
        x, y, width, height = self.area(rect)
        size = max(1, width), max(1, height)
        self.shapes.append(Sprite((x, y, *size), sprites.gradient, size))

    def mark(self, letter: str, at: Point, side: float, colour: Colour, opacity: float = 1) -> None:
        pixels = max(4, round(side * self.scale))
        x, y = (round(each * self.scale - pixels / 2) for each in at)
        arguments = pixels, letter, colour, opacity
        self.shapes.append(Sprite((x, y, pixels, pixels), sprites.mark, arguments))

    def dot(self, at: Point, side: float, colour: Colour) -> None:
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
        """One line, centred on `at` vertically."""
        if text:
            pixels = self._pixels(size)
            width, height = theme.text_size(text, pixels, bold)
            x, y = round(at[0] * self.scale - align * width), round(at[1] * self.scale - height / 2)
            self.shapes.append(Text((x, y, width, height), text, pixels, bold, colour))

    def strokes(
        self, origin: Point, paths: Sequence[Sequence[Point]], width: float, colour: Colour
    ) -> None:
        """Lines through points that are measured from `origin`. A path of one point is a dot."""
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
        self.targets.append(Target(spot, Rect(self.area(rect)), intent, label))

    def reuse(self, key: object, draw: Callable[[], None]) -> None:
        """Draws, unless the last canvas drew the same. `key` is all that `draw` depends on."""
        if self.reused.key == (key := (key, self.scale)):
            self.shapes += self.reused.shapes
            self.targets += self.reused.targets
        else:
            shapes, targets = len(self.shapes), len(self.targets)
            draw()
            self.reused = Part(key, self.shapes[shapes:], self.targets[targets:])

    def scroll(self, window: FRect, at: float, draw: Callable[[float], float]) -> None:
        """Shows in a window what `draw` makes, from the top that it is given to the bottom that it
        returns."""
        shapes, targets = len(self.shapes), len(self.targets)
        at = round(at * self.scale) / self.scale
        most = max(0.0, draw(window.y - at) + at - window.bottom)
        if at > most + 1:  # There is less to show than there was.
            del self.shapes[shapes:], self.targets[targets:]
            at = round(most * self.scale) / self.scale
            draw(window.y - at)
        if most >= 1:
            clip = Rect(self.area(window))
            self.shapes[shapes:] = filter(None, (_clip(s, clip) for s in self.shapes[shapes:]))
            self.targets[targets:] = [self._in_sight(t, clip, at) for t in self.targets[targets:]]
            self.scrolling = Scrolling(clip, at, most, window.h)
            length = max(24.0, window.h**2 / (window.h + most) - 12)
            top = window.y + 6 + (window.h - 12 - length) * min(1, at / most)
            self.box(FRect(window.right - 6, top, 3, length), theme.FAINT, 1.5)

    def width(self, text: str, size: float, bold: bool = False) -> float:
        return theme.text_size(text, self._pixels(size), bold)[0] / self.scale

    def fitted(self, text: str, room: float, size: float, bold: bool = False) -> tuple[str, float]:
        """The text and the size at which it fits. Only names that users chose need cutting, and
        those lose their start, since checkpoints differ at the end."""
        while size > 12 and self.width(text, size, bold) > room:
            size = max(12, size - 1)
        while len(text) > 2 and self.width(text, size, bold) > room:
            text = "…" + text[2:]
        return text, size

    def wrap(self, text: str, room: float, size: float, bold: bool = False) -> tuple[str, ...]:
        return theme.wrapped(text, max(1, int(room * self.scale)), self._pixels(size), bold)

    def area(self, rect: FRect) -> Area:
        scale, half = self.scale, 0.501  # Not 0.5, which an edge that two share can straddle.
        x, y = floor(rect.x * scale + half), floor(rect.y * scale + half)
        return x, y, floor(rect.right * scale + half) - x, floor(rect.bottom * scale + half) - y

    def _pixels(self, size: float) -> int:
        return round(size * self.scale) or 1

    def _in_sight(self, target: Target, clip: Rect, at: float) -> Target:
        if clip.contains(target.rect):
            return target
        scroll = max(0.0, at + (target.rect.centery - clip.centery) / self.scale)
        return target._replace(rect=target.rect.clip(clip), scroll=scroll)


def columns(rect: FRect, count: int, gap: float) -> list[FRect]:
    """Equal parts, side by side."""
    width = (rect.w - gap * (count - 1)) / count
    return [FRect(rect.x + index * (width + gap), rect.y, width, rect.h) for index in range(count)]


def _clip(shape: Shape, clip: Rect) -> Shape | None:
    if clip.contains(shape.area):
        return shape
    part = clip.clip(shape.area)
    return Clipped((part.x, part.y, part.w, part.h), shape) if part else None
