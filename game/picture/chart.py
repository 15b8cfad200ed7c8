"""Draws a chart: in rows where there is height for them, and in columns where there is not."""

from collections.abc import Callable

from pygame import FRect

from explain.report.colours import SCALE_FLOOR
from explain.report.figures import shown

from . import theme
from .bars import Bar, Chart
from .canvas import CENTRE, RIGHT, Canvas
from .layout import columns

LINE = 15  # The height of a line of labels.
LEAST_ROW, BEST_ROW = 19, 30
LEAST_PLOT, BEST_PLOT = 32, 140


def least_height(chart: Chart) -> float:
    return LEAST_PLOT + _label_lines(chart) * LINE


def best_height(chart: Chart, room: float) -> float:
    """What the chart would take of this much room."""
    if _fits_rows(chart, room):
        return min(room, len(chart.bars) * BEST_ROW)
    return min(room, BEST_PLOT + _label_lines(chart) * LINE)


def draw_chart(canvas: Canvas, area: FRect, chart: Chart, size: float) -> None:
    if _fits_rows(chart, area.h):
        _draw_rows(canvas, area, chart, size - 1)
    else:
        _draw_columns(canvas, area, chart)


def _fits_rows(chart: Chart, height: float) -> bool:
    return not chart.caption and height >= len(chart.bars) * LEAST_ROW


def _label_lines(chart: Chart) -> int:
    return 3 if chart.caption else 2


def _axis(chart: Chart, start: float, end: float) -> Callable[[float], float]:
    """From a value to a place. Like the colours, the axis has a floor."""
    values = [value for bar in chart.bars for value in (bar.start, bar.end)]
    values += [] if chart.dot is None else [chart.dot]
    middle, span = (min(values) + max(values)) / 2, max(max(values) - min(values), SCALE_FLOOR)
    return lambda value: start + (end - start) * (0.5 + (value - middle) / span)


def _draw_bar(canvas: Canvas, rect: FRect, bar: Bar) -> None:
    change = shown(bar.end - bar.start)
    rect.normalize()
    rect.inflate_ip(max(0, 2 - rect.w), max(0, 2 - rect.h))
    canvas.box(
        rect, theme.TEXT if bar.level else theme.bright(change) if change else theme.MUTED, 2
    )
    if change < 0:
        canvas.hatch(rect)


def _draw_slot(canvas: Canvas, slot: FRect, bar: Bar, margin: float = 0) -> None:
    if bar.lit:
        canvas.box(slot.inflate(0, -2 * margin), theme.HOVER, 5)
    if bar.cell is not None:
        canvas.target(f"bar {bar.cell}", slot, None, bar=bar.cell)


def _draw_rows(canvas: Canvas, area: FRect, chart: Chart, size: float) -> None:
    pitch = area.h / len(chart.bars)
    labels = max(canvas.width(bar.label, size) for bar in chart.bars)
    left, right = area.x + labels + 12, area.right - size * 3.6
    x_of = _axis(chart, left, right)
    for index, bar in enumerate(chart.bars):
        slot = FRect(area.x - 6, area.y + index * pitch, area.w + 12, pitch)
        _draw_slot(canvas, slot, bar)
        y, thickness = slot.centery, pitch * 0.6
        canvas.text(bar.label, (area.x, y), size, theme.MUTED if bar.level else theme.TEXT)
        if bar.level:
            canvas.box(FRect(left, round(y), right - left, 1), theme.RULE)
        length = x_of(bar.end) - x_of(bar.start)
        _draw_bar(canvas, FRect(x_of(bar.start), y - thickness / 2, length, thickness), bar)
        canvas.text(bar.text, (area.right, y), size, align=RIGHT, bold=bar.level)


def _draw_columns(canvas: Canvas, area: FRect, chart: Chart) -> None:
    if chart.caption:
        foot = area.centerx, area.bottom - LINE / 2
        canvas.text(chart.caption, foot, 12, theme.MUTED, CENTRE)
        area = FRect(area.topleft, (area.w, area.h - LINE))
    slots = columns(area, len(chart.bars), gap=0)
    y_of = _axis(chart, area.bottom - LINE - 4, area.y + LINE + 4)
    for bar, slot in zip(chart.bars, slots, strict=True):
        _draw_slot(canvas, slot, bar, margin=LINE)
        thickness, length = min(slot.w * 0.7, 30), y_of(bar.end) - y_of(bar.start)
        _draw_bar(
            canvas, FRect(slot.centerx - thickness / 2, y_of(bar.start), thickness, length), bar
        )
        if bar.lit and chart.dot is not None:
            dot = FRect(0, 0, 10, 10).move_to(center=(slot.centerx, y_of(chart.dot)))
            canvas.framed_box(dot, theme.ALERT, theme.COVER, radius=5, thickness=1)
    if chart.mean is not None:
        for left in range(round(area.x), round(area.right) - 5, 10):
            canvas.box(FRect(left, round(y_of(chart.mean)) - 1, 5, 2), theme.TEXT)
    # Where some values would not fit, those of the cells can be read off the board instead.
    crowded = any(canvas.width(bar.text, 12) + 4 > slots[0].w for bar in chart.bars)
    texts = [
        "" if crowded and bar.cell is not None and not bar.lit else bar.text for bar in chart.bars
    ]
    _draw_spaced(canvas, slots, chart, texts, area.y + LINE / 2)
    labels = [bar.short_label for bar in chart.bars]
    _draw_spaced(canvas, slots, chart, labels, area.bottom - LINE / 2)


def _draw_spaced(
    canvas: Canvas, slots: list[FRect], chart: Chart, texts: list[str], y: float
) -> None:
    """A text for each column that has room. The lit bar comes first, and then the two ends."""
    taken: list[FRect] = []
    bars = chart.bars
    for index in sorted(range(len(bars)), key=lambda i: (not bars[i].lit, not bars[i].level)):
        width = canvas.width(texts[index], 12) + 2
        spot = FRect(slots[index].centerx - width / 2, y, width, 1)
        if texts[index] and spot.collidelist(taken) < 0:
            taken.append(spot)
            colour = theme.ALERT if bars[index].lit else theme.TEXT
            canvas.text(texts[index], (spot.centerx, y), 12, colour, CENTRE)
