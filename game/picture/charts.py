"""The blocks that are charts: horizontal bars, vertical bars and a line chart."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pygame import FRect

from explain import Outcomes
from explain.report.figures import percent

from ..commands import Control
from ..state.model import Spot
from . import buttons, theme
from .blocks import Block
from .canvas import CENTRE, RIGHT, Canvas, columns
from .outline import Part

LINE = 16  # The height of a line of small labels.
SIGN_COLOURS = {"+": theme.BRIGHT_POSITIVE, "−": theme.BRIGHT_NEGATIVE}


class Bar(NamedTuple):
    """One bar of a chart. It runs from the value `start` to the value `end`."""

    label: str
    start: float
    end: float
    figure: str
    """The number written beside the bar. Its sign, + or −, sets the bar's colour."""
    cell: int | None = None
    """The cell that the bar is about. Pointing at either highlights both."""
    level: bool = False
    """Whether it is a total, such as the start of a waterfall, and so is drawn as a thin tick."""


@dataclass(eq=False, repr=False)
class BarChart(Block):
    """Horizontal bars on one axis, each with its label on the left and its number on the right.

    If each bar starts where the one above ends, the chart is a waterfall.
    """

    bars: Sequence[Bar]
    name: str
    """What a screen reader calls it."""

    def draw(self, canvas: Canvas, area: FRect, size: float) -> float:
        if not self.bars:
            return 0
        size, row_height = size - 1, size * 1.64
        left = area.x + max(canvas.width(bar.label, size) for bar in self.bars) + 14
        right = area.right - max(canvas.width(bar.figure, size) for bar in self.bars) - 12
        x_of = _axis((end for bar in self.bars for end in (bar.start, bar.end)), left, right)
        for index, bar in enumerate(self.bars):
            slot = FRect(area.x - 6, area.y + index * row_height, area.w + 12, row_height)
            if bar.cell is not None:
                canvas.target(Spot(f"bar {bar.cell}", bar.cell), slot, None)
                if bar.cell in (canvas.selected, canvas.hover.cell):
                    canvas.box(slot, theme.HOVER, 5)
            y, colour = slot.centery, theme.MUTED if bar.level else theme.TEXT
            canvas.text(bar.label, (area.x, y), size, colour)
            length = x_of(bar.end) - x_of(bar.start)
            _draw_bar(
                canvas, FRect(x_of(bar.start), y - row_height * 0.3, length, row_height * 0.6), bar
            )
            canvas.text(bar.figure, (area.right, y), size, colour, RIGHT)
        return len(self.bars) * row_height

    def part(self) -> Part:
        rows = [(bar.label, bar.figure) for bar in self.bars]
        return Part("table", self.name, rows=[("Bar", "Value"), *rows])


@dataclass(eq=False, repr=False)
class ColumnChart(Block):
    """Vertical bars from zero, with a dashed line at the value `mean` and a mark on one bar."""

    bars: Sequence[Bar]
    mean: float
    now: Bar
    """A value that is marked in pink, on the bar that has the same label."""

    def draw(self, canvas: Canvas, area: FRect, size: float) -> float:
        height = 100 if size < 16 else 130
        slots = columns(FRect(area.x - 4, area.y, area.w + 8, height), len(self.bars), 0)
        # If the numbers above the bars would touch, they take turns between two lines.
        lines = 2 if any(canvas.width(bar.figure, 12) + 3 > slots[0].w for bar in self.bars) else 1
        top, bottom = area.y + LINE * lines + 9, area.y + height - LINE - 9
        y_of = _axis([0, self.now.end, *(bar.end for bar in self.bars)], bottom, top)
        for index, (bar, slot) in enumerate(zip(self.bars, slots, strict=True)):
            x, width = slot.centerx, min(slot.w * 0.66, 30)
            canvas.text(bar.figure, (x, area.y + LINE * (0.5 + index % lines)), 12, align=CENTRE)
            _draw_bar(canvas, FRect(x - width / 2, y_of(0), width, y_of(bar.end) - y_of(0)), bar)
            canvas.text(bar.label, (x, slot.bottom - LINE / 2), 12, align=CENTRE)
        for left in range(round(area.x), round(area.right) - 5, 12):
            canvas.box(FRect(left, round(y_of(self.mean)) - 1, 6, 2), theme.TEXT)
        at = (
            slots[[bar.label for bar in self.bars].index(self.now.label)].centerx,
            y_of(self.now.end),
        )
        chip = FRect(0, 0, canvas.width(self.now.figure, 12, bold=True) + 8, LINE).move_to(
            center=at
        )
        canvas.box(chip, theme.ALERT, LINE / 2)
        canvas.text(self.now.figure, at, 12, theme.COVER, CENTRE, bold=True)
        return height

    def part(self) -> Part:
        rows = [(bar.label, bar.figure) for bar in self.bars]
        now = f"{self.now.label}, as just now", self.now.figure
        heads = "Other cells in sight", "It adds"
        return Part("table", "What the selected cell adds", rows=[heads, *rows, now])


@dataclass(eq=False, repr=False)
class LineChart(Block):
    """The rates of wins and losses as two lines from 0 to 100%, with a point for each control.

    A click anywhere in the column of a point presses its control.
    """

    controls: Sequence[Control]
    records: Sequence[Outcomes]

    def draw(self, canvas: Canvas, area: FRect, size: float) -> float:
        height = max(104, size * 6.6)
        slots = columns(
            FRect(area.x - 4, area.y + LINE + 4, area.w + 8, height), len(self.controls), 0
        )
        top, bottom = slots[0].y + 8, slots[0].bottom - LINE - 10
        for slot, control in zip(slots, self.controls, strict=True):
            buttons.face(canvas, slot, control._replace(note="games", role="choice"), theme.PANEL)
            canvas.text(control.label, (slot.centerx, slot.bottom - 11), 12, align=CENTRE)
        for y in top, bottom:
            canvas.box(FRect(area.x, round(y), area.w, 1), theme.RULE)
        canvas.text("0 to 100%", (area.right, area.y + LINE / 2), 12, theme.MUTED, RIGHT)
        wins, _, losses = zip(*self.records, strict=True)
        left = area.x
        for label, shares, colour in (
            ("wins", wins, theme.BRIGHT_POSITIVE),
            ("loses", losses, theme.BRIGHT_NEGATIVE),
        ):
            points = [
                (slot.centerx, bottom - (bottom - top) * share)
                for slot, share in zip(slots, shares, strict=True)
            ]
            canvas.strokes([points], 2, colour)
            for point in points:
                canvas.dot(point, 8, colour)
            canvas.dot((left + 4, area.y + LINE / 2), 8, colour)
            canvas.text(label, (left + 12, area.y + LINE / 2), 12, theme.MUTED)
            left += canvas.width(label, 12) + 26
        return height + LINE + 4

    def part(self) -> Part:
        rows = [
            (control.label, percent(record.win), percent(record.loss))
            for control, record in zip(self.controls, self.records, strict=True)
        ]
        return Part("table", "Line chart", rows=[("Games trained", "Wins", "Loses"), *rows])


def _axis(values: Iterable[float], start: float, end: float) -> Callable[[float], float]:
    """A function from a value to a coordinate: the lowest goes to `start`, the highest to `end`."""
    low, *_, high = sorted(values)
    span = max(high - low, 0.01)  # So that a tiny rounding error is not drawn as a long bar.
    return lambda value: start + (end - start) * (value - low) / span


def _draw_bar(canvas: Canvas, rect: FRect, bar: Bar) -> None:
    rect.normalize()
    rect.inflate_ip(max(0, 2 - rect.w), max(0, 2 - rect.h))
    colour = theme.TEXT if bar.level else SIGN_COLOURS.get(bar.figure[0], theme.MUTED)
    canvas.box(rect, colour, 2)
    if colour == theme.BRIGHT_NEGATIVE:
        canvas.hatch(rect)
