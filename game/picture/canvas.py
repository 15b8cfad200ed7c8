"""The canvas records what a screen shows, where it can be clicked, and how it is read aloud.

Callers measure in points. The canvas multiplies by its scale, and records everything in pixels.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from math import ceil, floor
from typing import NamedTuple

from pygame import FRect, Rect, Surface

from explain.report.colours import Colour

from ..commands import Intent
from ..state.model import Spot
from . import sprites, theme
from .outline import Part, PartRole
from .shapes import Area, Box, Clipped, Shape, Sprite, Text

Point = tuple[float, float]
LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0


class Target(NamedTuple):
    """A place on the screen that can be clicked or pointed at."""

    spot: Spot
    rect: Rect
    """The part of the target that is in sight, in pixels."""
    intent: Intent | None
    """What a click does. None for something that can only be pointed at."""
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
    """How far Page Down scrolls, in points. It is a little less than the visible height."""


@dataclass
class Canvas:
    """One screen, as a list of shapes from back to front, a list of targets and an outline.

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
    shapes: list[Shape] = field(default_factory=list)
    targets: list[Target] = field(default_factory=list)
    scrolling: Scrolling = field(default_factory=lambda: Scrolling(Rect()))
    outline: list[Part] = field(default_factory=list)
    """In the order in which it is read, and in which Tab goes."""
    reusable: "dict[object, tuple[object, Canvas]]" = field(default_factory=dict)
    """For `add_reusable`: each function's last inputs and drawing. The next canvas gets it."""

    def box(
        self,
        rect: FRect,
        colour: Colour,
        radius: float = 0,
        frame: Colour | None = None,
        thickness: float = 2,
        tile: int | None = None,
    ) -> None:
        """Adds a rectangle with round corners.

        `frame` is the colour of a border inside the rectangle, which is `thickness` wide. A box
        with a `tile` id fades from the colour that the box with that id had before.
        """
        box = Box(self.area(rect), colour, round(radius * self.scale), tile)
        if frame and frame != colour:
            self.shapes.append(Box(box.area, frame, box.radius))
            edge = max(1, round(thickness * self.scale))  # Whole pixels, so that all sides match.
            inside = _as_area(Rect(box.area).inflate(-2 * edge, -2 * edge))
            box = Box(inside, colour, box.radius - edge, tile)
        self.shapes.append(box)

    def hatch(self, rect: FRect) -> None:
        """Adds dark diagonal stripes over a rectangle. They mark a value as negative."""
        area, period = self.area(rect), max(4, round(9 * self.scale))
        if min(area[2:]) > 0:  # In a tiny window it may have no pixels.
            self.shapes.append(Sprite(area, sprites.stripes, (*area[2:], period)))

    def gradient(self, rect: FRect) -> None:
        """Adds the colour scale, from most negative on the left to most positive on the right."""
        area = self.area(rect)
        if min(area[2:]) > 0:
            self.shapes.append(Sprite(area, sprites.gradient, area[2:]))

    def icon(self, make: Callable[..., Surface], at: Point, side: float, *details: object) -> None:
        """Adds a square image centred on `at`, which `make(pixels, *details)` gives."""
        pixels = max(4, round(side * self.scale))
        x, y = round(at[0] * self.scale - pixels / 2), round(at[1] * self.scale - pixels / 2)
        self.shapes.append(Sprite((x, y, pixels, pixels), make, (pixels, *details)))

    def mark(self, letter: str, at: Point, side: float, opacity: float = 1) -> None:
        """Adds an X or an O that fills a square centred on `at`."""
        self.icon(sprites.mark, at, side, letter, opacity)

    def stars(self, count: int, at: Point, side: float) -> None:
        """Adds a row of three stars centred on `at`, of which `count` are lit."""
        for index in range(3):
            colour = theme.STAR if index < count else theme.RULE
            self.icon(sprites.star, (at[0] + (index - 1) * side * 1.1, at[1]), side, colour)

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
        room: float | None = None,
    ) -> None:
        """Adds one line of text. `at` is its left end, middle or right end, as `align` says.

        Text that is wider than `room` shrinks, down to size 12, and then loses its start. Only
        names of files are that long, and the names of checkpoints differ at the end.
        """
        if not text:
            return
        while room and len(text) > 2 and self.width(text, size, bold) > room:
            if size > 12:
                size = max(12, size - 1)
            else:
                text = "…" + text[2:]
        pixels = self._pixels(size)
        width, height = theme.text_size(text, pixels, bold)
        x, y = round(at[0] * self.scale - align * width), round(at[1] * self.scale - height / 2)
        self.shapes.append(Text((x, y, width, height), text, pixels, bold, colour))

    def strokes(self, paths: Sequence[Sequence[Point]], width: float, colour: Colour) -> None:
        """Adds a smooth line through each path of points. A path of one point gives a dot."""
        xs, ys = zip(*(point for path in paths for point in path), strict=True)
        left, top = (floor((min(each) - width / 2) * self.scale) - 1 for each in (xs, ys))
        right, bottom = (ceil((max(each) + width / 2) * self.scale) + 1 for each in (xs, ys))
        size = right - left, bottom - top
        # Rounded, so that equal lines in different places share one cached sprite.
        in_sprite = tuple(
            tuple(
                (round(x * self.scale - left, 2), round(y * self.scale - top, 2)) for x, y in path
            )
            for path in paths
        )
        arguments = size, in_sprite, width * self.scale, colour
        self.shapes.append(Sprite((left, top, *size), sprites.strokes, arguments))

    def target(self, spot: Spot, rect: FRect, intent: Intent | None) -> None:
        """Makes a rectangle a target: the pointer can hover over it, and a click gives `intent`."""
        self.targets.append(Target(spot, Rect(self.area(rect)), intent))

    def target_named(self, name: str | None) -> Target | None:
        """The target with this name, if there is one."""
        return next((target for target in self.targets if target.spot.name == name), None)

    @contextmanager
    def group(self, role: PartRole, text: str, name: str | None = None) -> Iterator[None]:
        """Gathers what the `with` block adds to the outline into one part, called `text`."""
        first = len(self.outline)
        yield
        if parts := self.outline[first:]:
            whole = _as_area(Rect(parts[0].area).unionall([part.area for part in parts]))
            self.outline[first:] = [Part(role, text, whole, name, parts=parts)]

    def blank(self) -> "Canvas":
        """An empty canvas with the same scale and settings, to draw what will scroll."""
        return Canvas(*self._settings, reusable=self.reusable)

    def add_reusable(self, draw: Callable[..., None], *arguments: object) -> None:
        """Adds what `draw(canvas, *arguments)` draws. It is called only if those have changed."""
        inputs = self._settings, arguments
        if draw not in self.reusable or self.reusable[draw][0] != inputs:
            self.reusable[draw] = inputs, Canvas(*self._settings)
            draw(self.reusable[draw][1], *arguments)
        _, drawn = self.reusable[draw]
        self.shapes += drawn.shapes
        self.targets += drawn.targets
        self.outline += drawn.outline

    def add_scrolled(self, contents: "Canvas", bottom: float, window: FRect, at: float) -> None:
        """Adds what shows of another canvas through `window`, after scrolling down `at` points.

        `bottom` is the y at which the contents end. If that is below the window, they get a scroll
        bar. If not, they stay where they were drawn.
        """
        most = max(0.0, bottom - window.bottom)
        at, clip = min(at, most), Rect(self.area(window))
        shift = round(at * self.scale)
        for shape in contents.shapes:
            if shift:
                shape = shape._replace(area=_as_area(Rect(shape.area).move(0, -shift)))
            if clip.contains(shape.area):
                self.shapes.append(shape)
            elif clip.colliderect(shape.area):
                self.shapes.append(Clipped(_as_area(clip.clip(shape.area)), shape))
        for spot, unscrolled, intent, _ in contents.targets:
            rect = unscrolled.move(0, -shift)
            to_middle = max(0.0, (unscrolled.centery - clip.centery) / self.scale)
            scroll = None if clip.contains(rect) else to_middle
            self.targets.append(Target(spot, rect.clip(clip), intent, scroll))
        in_use = self.area(FRect(window.topleft, (window.w, min(window.h, bottom - window.y))))
        scrolled = shift, round(most * self.scale)
        self.outline.append(Part("scroller", "", in_use, parts=contents.outline, scroll=scrolled))
        if most >= 1:
            self.scrolling = Scrolling(clip, at, most, window.h * 0.85)
            length = max(24.0, window.h**2 / (window.h + most) - 12)
            top = window.y + 6 + (window.h - 12 - length) * at / most
            self.box(FRect(window.right - 6, top, 3, length), theme.FAINT, 1.5)

    def width(self, text: str, size: float, bold: bool = False) -> float:
        """The width that one line of text would take, in points."""
        return theme.text_size(text, self._pixels(size), bold)[0] / self.scale

    def wrap(self, text: str, room: float, size: float, bold: bool = False) -> tuple[str, ...]:
        """Breaks text into lines that are no wider than `room`."""
        return theme.wrapped(text, max(1, int(room * self.scale)), self._pixels(size), bold)

    def area(self, rect: FRect) -> Area:
        """Converts a rectangle in points to whole pixels: x, y, width and height."""
        # With 0.5 exactly, rounding errors could send an edge that two boxes share to two pixels.
        scale, half = self.scale, 0.501
        x, y = floor(rect.x * scale + half), floor(rect.y * scale + half)
        return x, y, floor(rect.right * scale + half) - x, floor(rect.bottom * scale + half) - y

    @property
    def _settings(self) -> tuple[float, Spot, str, int | None, bool]:
        return self.scale, self.hover, self.focus, self.selected, self.shows_keys

    def _pixels(self, size: float) -> int:
        return round(size * self.scale) or 1


def columns(rect: FRect, count: int, gap: float) -> list[FRect]:
    """Splits a rectangle into `count` equal parts, side by side, with `gap` between them."""
    width = (rect.w - gap * (count - 1)) / count
    return [FRect(rect.x + index * (width + gap), rect.y, width, rect.h) for index in range(count)]


def _as_area(rect: Rect) -> Area:
    return rect.x, rect.y, rect.w, rect.h
