"""The blocks that are stacked to fill a panel or a sheet: text, buttons and tables."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import ceil
from typing import ClassVar

from pygame import FRect

from explain.report.colours import Colour

from ..intents import Control
from . import buttons, theme
from .buttons import TOUCH_SIZE
from .canvas import LEFT, RIGHT, Canvas, columns

LINE_SPACING = 1.38  # The height of a line, as a multiple of the text size.


class Block:
    """One item in a panel. Each kind of block knows how to draw itself and how to be read aloud."""

    gap: ClassVar[float] = 0.7
    """The space above the block, as a multiple of the text size."""

    def draw(self, canvas: Canvas, area: FRect, size: float) -> float:
        """Draws the block from the top of `area`, and returns the height that it took.

        The height of `area` is ignored. `size` is the size of the panel's ordinary text.
        """
        raise NotImplementedError

    def spoken(self) -> str:
        """The block as text for a screen reader. It is empty if there is nothing to read."""
        return ""


def draw_blocks(canvas: Canvas, area: FRect, blocks: Iterable[Block], size: float) -> float:
    """Draws the blocks one below another, from the top of `area`. Returns the y of their bottom."""
    y = area.y
    for block in blocks:
        top = y + block.gap * size if y > area.y else y
        if height := block.draw(canvas, FRect(area.x, top, area.w, 0), size):
            y = top + height
    return y


@dataclass(eq=False, repr=False)
class Paragraph(Block):
    """A paragraph of text, wrapped to the width of the panel."""

    text: str
    gap: ClassVar[float] = 0.35
    scale: ClassVar[float] = 1.0
    colour: ClassVar[Colour] = theme.TEXT
    bold: ClassVar[bool] = False

    def draw(self, canvas: Canvas, area: FRect, size: float) -> float:
        size *= self.scale
        lines = canvas.wrap(self.text, area.w, size, self.bold)
        for index, line in enumerate(lines):
            at = area.x, area.y + (index + 0.5) * size * LINE_SPACING
            canvas.text(line, at, size, self.colour, LEFT, self.bold)
        return len(lines) * size * LINE_SPACING

    def spoken(self) -> str:
        return f"{self.text}." if self.text[-1:].isalnum() else self.text


class Title(Paragraph):
    """Large bold text at the top of a panel."""

    gap, scale, bold = 0.9, 1.2, True


class Heading(Paragraph):
    """Bold text that starts a section of a panel."""

    gap, bold = 1.1, True


class Note(Paragraph):
    """A paragraph in smaller, dimmer text."""

    gap, scale, colour = 0.45, 0.88, theme.MUTED


class Alert(Paragraph):
    """A paragraph in a bright colour, to catch the eye."""

    colour = theme.ALERT


class Notice(Paragraph):
    """A message in a box about what has just happened, such as a file that could not be read."""

    scale = 0.92

    def draw(self, canvas: Canvas, area: FRect, size: float) -> float:
        inside = FRect(area.x + 10, area.y + 6, area.w - 20, 0)
        if not (lines := canvas.wrap(self.text, inside.w, size * self.scale)):
            return 0
        height = len(lines) * size * self.scale * LINE_SPACING + 12
        canvas.box(FRect(area.topleft, (area.w, height)), theme.LIT, 8)
        super().draw(canvas, inside, size)
        return height


@dataclass(eq=False, repr=False)
class Buttons(Block):
    """Buttons side by side, in as many rows as they need."""

    controls: Sequence[Control]

    def draw(self, canvas: Canvas, area: FRect, size: float) -> float:
        rows = _split_into_rows(canvas, self.controls, area.w, size - 1, padding=10)
        for index, row in enumerate(rows):
            line = FRect(area.x, area.y + index * (TOUCH_SIZE + 6), area.w, TOUCH_SIZE)
            for rect, control in zip(columns(line, len(row), 6), row, strict=True):
                frame = theme.BORDER if control.enabled else theme.RULE
                buttons.chip(canvas, rect, control, size - 1, theme.PANEL, frame)
        return max(0, len(rows) * (TOUCH_SIZE + 6) - 3)


@dataclass(eq=False, repr=False)
class Choices(Block):
    """A setting: its title, a note on what it means, and a switch between its choices."""

    title: str
    meaning: str
    controls: Sequence[Control]
    key: str = ""
    gap: ClassVar[float] = 1.0

    def draw(self, canvas: Canvas, area: FRect, size: float) -> float:
        if canvas.for_export:
            return 0
        buttons.key_cap(canvas, self.key, area.right, area.y + size * LINE_SPACING / 2, theme.PANEL)
        y = area.y + Heading(self.title).draw(canvas, area, size)
        y += Note(self.meaning).draw(canvas, FRect(area.x, y, area.w, 0), size)
        for row in _split_into_rows(canvas, self.controls, area.w, size - 2, padding=10):
            rect = FRect(area.x, y + 4, area.w, TOUCH_SIZE)
            buttons.switch(canvas, rect, row, size - 2, theme.BACKGROUND)
            y = rect.bottom
        return y - area.y

    def spoken(self) -> str:
        chosen = [control.label for control in self.controls if control.lit]
        return f"{self.title}: {chosen[0]}." if chosen and self.title else ""


@dataclass(eq=False, repr=False)
class TextTable(Block):
    """Rows of text, each with a name on the left and numbers on the right.

    The first row holds the headings of the columns.
    """

    rows: Sequence[Sequence[str]]

    def draw(self, canvas: Canvas, area: FRect, size: float) -> float:
        size, row_height = size - 1, size * 1.65
        width = min(size * 4.6, area.w * 0.2)
        for index, (name, *figures) in enumerate(self.rows):
            y = area.y + (index + 0.5) * row_height
            colour = theme.MUTED if index == 0 else theme.TEXT
            name, small = canvas.fit_text(name, area.w - width * len(figures), size)
            canvas.text(name, (area.x, y), small, colour)
            for place, figure in enumerate(reversed(figures)):
                canvas.text(figure, (area.right - place * width, y), size, colour, RIGHT)
        canvas.box(FRect(area.x, area.y + row_height - 1, area.w, 1), theme.RULE)
        return len(self.rows) * row_height

    def spoken(self) -> str:
        (title, *heads), *rows = self.rows
        return " ".join(
            f"{title} {name}: {', '.join(map(' '.join, zip(heads, figures, strict=True)))}."
            for name, *figures in rows
        )


@dataclass(eq=False, repr=False)
class KeyHelp(Block):
    """One line of the help: a key on the left, and what it does on the right."""

    term: str
    meaning: str
    gap: ClassVar[float] = 0.2

    def draw(self, canvas: Canvas, area: FRect, size: float) -> float:
        indent = size * 5.4
        left = Alert(self.term).draw(canvas, FRect(area.x, area.y, indent - 6, 0), size - 2)
        beside = FRect(area.x + indent, area.y, area.w - indent, 0)
        return max(left, Paragraph(self.meaning).draw(canvas, beside, size - 2))

    def spoken(self) -> str:
        return f"{self.term}: {self.meaning}."


def _split_into_rows(
    canvas: Canvas, controls: Sequence[Control], room: float, size: float, padding: float
) -> list[Sequence[Control]]:
    """Shares the controls evenly among as few rows as will fit the width `room`.

    A saved picture shows no controls, so there the result is empty.
    """
    if canvas.for_export or not controls:
        return []
    widest = max(canvas.width(control.label, size, bold=True) for control in controls)
    most_per_row = max(1, int(room // max(TOUCH_SIZE + padding, widest + padding)))
    per_row = ceil(len(controls) / ceil(len(controls) / most_per_row))
    return [controls[start : start + per_row] for start in range(0, len(controls), per_row)]
