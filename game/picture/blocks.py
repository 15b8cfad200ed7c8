"""The blocks that are stacked to fill a panel or a sheet: text, buttons and tables."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from math import ceil

from pygame import FRect

from explain.report.colours import Colour

from ..commands import Control, Problem
from . import buttons, theme
from .canvas import LEFT, RIGHT, Canvas
from .outline import Part

LINE_SPACING = 1.38  # The height of a line, as a multiple of the text size.
ROW_HEIGHT = theme.TOUCH_SIZE + 5  # A row of buttons, with the space round it.


class Block:
    """One item in a panel. Each kind of block knows how to draw itself and how to be read aloud."""

    gap = 0.7
    """The space above the block, as a multiple of the text size."""

    def draw(self, canvas: Canvas, area: FRect, size: float) -> float:
        """Draws the block from the top of `area`, and returns the height that it took.

        The height of `area` is ignored. `size` is the size of the panel's ordinary text.
        """
        raise NotImplementedError

    def part(self) -> Part | None:
        """The block for a screen reader, apart from its buttons, which add themselves."""
        return None


def draw_blocks(canvas: Canvas, area: FRect, blocks: Iterable[Block], size: float) -> float:
    """Draws the blocks one below another, from the top of `area`. Returns the y of their bottom."""
    y = area.y
    for block in blocks:
        top = y + block.gap * size if y > area.y else y
        place = len(canvas.outline)  # Before its buttons.
        if height := block.draw(canvas, FRect(area.x, top, area.w, 0), size):
            y = top + height
            if part := block.part():
                taken = canvas.area(FRect(area.x, top, area.w, height))
                canvas.outline.insert(place, part._replace(area=taken))
    return y


@dataclass(eq=False, repr=False)
class Paragraph(Block):
    """A paragraph of text, wrapped to the width of the panel."""

    text: str
    gap: float = 0.35
    scale: float = 1.0
    """The size of its text, as a multiple of the panel's."""
    colour: Colour = theme.TEXT
    bold: bool = False

    def draw(self, canvas: Canvas, area: FRect, size: float) -> float:
        size *= self.scale
        lines = canvas.wrap(self.text, area.w, size, self.bold)
        for index, line in enumerate(lines):
            at = area.x, area.y + (index + 0.5) * size * LINE_SPACING
            canvas.text(line, at, size, self.colour, LEFT, self.bold)
        return len(lines) * size * LINE_SPACING

    def part(self) -> Part:
        return Part("heading" if self.bold else "paragraph", self.text)


Title = partial(Paragraph, gap=0.9, scale=1.2, bold=True)
"""A large bold paragraph, for the top of a panel."""
Heading = partial(Paragraph, gap=1.1, bold=True)
"""A bold paragraph that starts a section."""
Note = partial(Paragraph, gap=0.45, scale=0.88, colour=theme.MUTED)
"""A paragraph in smaller, dimmer text."""
Alert = partial(Paragraph, colour=theme.ALERT)
"""A paragraph in a bright colour, to catch the eye."""
Success = partial(Paragraph, colour=theme.SUCCESS)
"""A paragraph that says that the user is right."""


class Notice(Paragraph):
    """A message in a box about what has just happened, such as a file that could not be read."""

    def draw(self, canvas: Canvas, area: FRect, size: float) -> float:
        inside = FRect(area.x + 10, area.y + 6, area.w - 20, 0)
        height = len(canvas.wrap(self.text, inside.w, size - 1)) * (size - 1) * LINE_SPACING + 12
        fill = theme.PROBLEM if isinstance(self.text, Problem) else theme.LIT
        canvas.box(FRect(area.topleft, (area.w, height)), fill, 8)
        super().draw(canvas, inside, size - 1)
        return height


@dataclass(eq=False, repr=False)
class Stars(Block):
    """Up to three stars, and a few words beside them."""

    count: int
    text: str

    def draw(self, canvas: Canvas, area: FRect, size: float) -> float:
        side = size * 1.7
        canvas.stars(self.count, (area.x + 1.6 * side, area.y + side / 2), side)
        canvas.text(self.text, (area.x + 3.6 * side, area.y + side * 0.55), size * 1.1, bold=True)
        return side

    def part(self) -> Part:
        return Part("heading", f"{self.count} of 3 stars. {self.text}")


@dataclass(eq=False, repr=False)
class Buttons(Block):
    """Buttons side by side, in as many rows as they need."""

    controls: Sequence[Control]

    def draw(self, canvas: Canvas, area: FRect, size: float) -> float:
        rows = _split_into_rows(canvas, area, self.controls, size - 1)
        for rect, controls in rows:
            buttons.row(canvas, rect, controls, size - 1, frame=theme.BORDER)
        return len(rows) * ROW_HEIGHT


@dataclass(eq=False, repr=False)
class Choices(Block):
    """A setting: its title, a note on what it means, and a switch between its choices."""

    title: str
    meaning: str
    controls: Sequence[Control]
    key: str = ""
    gap = 1.0

    def draw(self, canvas: Canvas, area: FRect, size: float) -> float:
        buttons.key_cap(canvas, self.key, area.right, area.y + size * LINE_SPACING / 2)
        words = Heading(self.title), Note(self.meaning, gap=0)
        height = draw_blocks(canvas, area, words, size) - area.y
        rows = _split_into_rows(canvas, area.move(0, height + 2), self.controls, size - 2)
        with canvas.group("group", self.title or self.meaning):
            for rect, controls in rows:
                buttons.switch(canvas, rect, controls, size - 2, theme.BACKGROUND)
        return height + len(rows) * ROW_HEIGHT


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
            canvas.text(name, (area.x, y), size, colour, room=area.w - width * len(figures))
            for place, figure in enumerate(reversed(figures)):
                canvas.text(figure, (area.right - place * width, y), size, colour, RIGHT)
        canvas.box(FRect(area.x, area.y + row_height - 1, area.w, 1), theme.RULE)
        return len(self.rows) * row_height

    def part(self) -> Part:
        return Part("table", self.rows[0][0], rows=self.rows)


@dataclass(eq=False, repr=False)
class KeyHelp(Block):
    """One line of the help: a key on the left, and what it does on the right."""

    term: str
    meaning: str
    gap = 0.2

    def draw(self, canvas: Canvas, area: FRect, size: float) -> float:
        indent = size * 5.4
        left = Alert(self.term).draw(canvas, FRect(area.x, area.y, indent - 6, 0), size - 2)
        beside = FRect(area.x + indent, area.y, area.w - indent, 0)
        return max(left, Paragraph(self.meaning).draw(canvas, beside, size - 2))

    def part(self) -> Part:
        return Part("paragraph", f"{self.term}: {self.meaning}.")


def _split_into_rows(
    canvas: Canvas, area: FRect, controls: Sequence[Control], size: float
) -> list[tuple[FRect, Sequence[Control]]]:
    """Shares the controls evenly among as few rows as will fit the width of `area`.

    Returns each row's rectangle, from the top of `area` downwards, with its controls.
    """
    if not controls:
        return []
    widest = max(canvas.width(control.label, size, bold=True) for control in controls)
    most_per_row = max(1, int(area.w // (max(theme.TOUCH_SIZE, widest) + 10)))
    per_row = ceil(len(controls) / ceil(len(controls) / most_per_row))
    first = FRect(area.x, area.y + 1, area.w, theme.TOUCH_SIZE)
    return [
        (first.move(0, index * ROW_HEIGHT), controls[start : start + per_row])
        for index, start in enumerate(range(0, len(controls), per_row))
    ]
