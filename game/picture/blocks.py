"""What a panel or a sheet is made of, top to bottom: words, buttons and tables."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import ClassVar

from pygame import FRect

from explain.report.colours import Colour

from ..intents import Control
from . import buttons, theme
from .buttons import TOUCH
from .canvas import LEFT, RIGHT, Canvas, columns

LEADING = 1.38


class Block:
    gap: ClassVar[float] = 0.7
    """The space above it, in text sizes."""

    def draw(self, canvas: Canvas, area: FRect, size: float) -> float:
        """Draws from the top of `area`, for body text of this size. Returns the height taken."""
        raise NotImplementedError

    def spoken(self) -> str:
        """What a screen reader gets."""
        return ""


def draw_blocks(canvas: Canvas, area: FRect, blocks: Iterable[Block], size: float) -> float:
    """Returns where the last one ends."""
    y = area.y
    for block in blocks:
        top = y + block.gap * size if y > area.y else y
        if height := block.draw(canvas, FRect(area.x, top, area.w, 0), size):
            y = top + height
    return y


@dataclass(eq=False, repr=False)
class Passage(Block):
    text: str
    gap: ClassVar[float] = 0.35
    scale: ClassVar[float] = 1.0
    colour: ClassVar[Colour] = theme.TEXT
    bold: ClassVar[bool] = False

    def draw(self, canvas: Canvas, area: FRect, size: float) -> float:
        size *= self.scale
        lines = canvas.wrap(self.text, area.w, size, self.bold)
        for index, line in enumerate(lines):
            at = area.x, area.y + (index + 0.5) * size * LEADING
            canvas.text(line, at, size, self.colour, LEFT, self.bold)
        return len(lines) * size * LEADING

    def spoken(self) -> str:
        return f"{self.text}." if self.text[-1:].isalnum() else self.text


class Title(Passage):
    gap, scale, bold = 0.9, 1.2, True


class Heading(Passage):
    gap, bold = 1.1, True


class Note(Passage):
    gap, scale, colour = 0.45, 0.88, theme.MUTED


class Alert(Passage):
    colour = theme.ALERT


class Notice(Passage):
    """What has just happened, such as a file that could not be read."""

    scale = 0.92

    def draw(self, canvas: Canvas, area: FRect, size: float) -> float:
        inside = FRect(area.x + 10, area.y + 6, area.w - 20, 0)
        lines = canvas.wrap(self.text, inside.w, size * self.scale)
        if not lines:
            return 0
        height = len(lines) * size * self.scale * LEADING + 12
        canvas.box(FRect(area.topleft, (area.w, height)), theme.LIT, 8)
        super().draw(canvas, inside, size)
        return height


@dataclass(eq=False, repr=False)
class Buttons(Block):
    controls: Sequence[Control]

    def draw(self, canvas: Canvas, area: FRect, size: float) -> float:
        rows = _rows(canvas, self.controls, area.w, size - 1, padding=20)
        for index, row in enumerate(rows):
            line = FRect(area.x, area.y + index * (TOUCH + 6), area.w, TOUCH)
            for rect, control in zip(columns(line, len(row), 6), row, strict=True):
                frame = theme.BORDER if control.enabled else theme.RULE
                buttons.chip(canvas, rect, control, size - 1, theme.PANEL, frame)
        return max(0, len(rows) * (TOUCH + 6) - 3)


@dataclass(eq=False, repr=False)
class Choices(Block):
    """A setting: its name, what it means, and its choices."""

    title: str
    meaning: str
    controls: Sequence[Control]
    key: str = ""
    gap: ClassVar[float] = 1.0

    def draw(self, canvas: Canvas, area: FRect, size: float) -> float:
        if canvas.is_still:
            return 0
        buttons.key_cap(canvas, self.key, area.right, area.y + size * LEADING / 2, theme.PANEL)
        y = area.y + Heading(self.title).draw(canvas, area, size)
        y += Note(self.meaning).draw(canvas, FRect(area.x, y, area.w, 0), size)
        for row in _rows(canvas, self.controls, area.w, size - 2, padding=10):
            rect = FRect(area.x, y + 4, area.w, TOUCH)
            buttons.switch(canvas, rect, row, size - 2, theme.BACKGROUND)
            y = rect.bottom
        return y - area.y

    def spoken(self) -> str:
        chosen = [control.label for control in self.controls if control.lit]
        return f"{self.title}: {chosen[0]}." if chosen and self.title else ""


@dataclass(eq=False, repr=False)
class Table(Block):
    """Names on the left and figures on the right. The first row is the heading."""

    rows: Sequence[Sequence[str]]

    def draw(self, canvas: Canvas, area: FRect, size: float) -> float:
        size, pitch = size - 1, size * 1.65
        width = min(size * 4.6, area.w * 0.2)
        for index, (name, *figures) in enumerate(self.rows):
            y, colour = area.y + (index + 0.5) * pitch, theme.TEXT if index else theme.MUTED
            name, small = canvas.fitted(name, area.w - width * len(figures), size)
            canvas.text(name, (area.x, y), small, colour)
            for place, figure in enumerate(reversed(figures)):
                canvas.text(figure, (area.right - place * width, y), size, colour, RIGHT)
        canvas.box(FRect(area.x, area.y + pitch - 1, area.w, 1), theme.RULE)
        return len(self.rows) * pitch

    def spoken(self) -> str:
        (title, *heads), *rows = self.rows
        return " ".join(
            f"{title} {name}: {', '.join(map(' '.join, zip(heads, figures, strict=True)))}."
            for name, *figures in rows
        )


@dataclass(eq=False, repr=False)
class Term(Block):
    """A key, and beside it what it does."""

    term: str
    meaning: str
    gap: ClassVar[float] = 0.2

    def draw(self, canvas: Canvas, area: FRect, size: float) -> float:
        indent = size * 5.4
        left = Alert(self.term).draw(canvas, FRect(area.x, area.y, indent - 6, 0), size - 2)
        beside = FRect(area.x + indent, area.y, area.w - indent, 0)
        return max(left, Passage(self.meaning).draw(canvas, beside, size - 2))

    def spoken(self) -> str:
        return f"{self.term}: {self.meaning}."


def _rows(
    canvas: Canvas, controls: Sequence[Control], room: float, size: float, padding: float
) -> list[Sequence[Control]]:
    """The controls in as few even rows as will hold them. A picture has none."""
    if canvas.is_still or not controls:
        return []
    widest = max(canvas.width(control.label, size, bold=True) for control in controls)
    most = max(1, int(room // max(TOUCH + padding, widest + padding)))
    count = -(-len(controls) // -(-len(controls) // most))
    return [controls[start : start + count] for start in range(0, len(controls), count)]
