"""The panel: the story of the position, around its chart."""

from functools import partial

from pygame import FRect

from explain.report.colours import Colour
from explain.tictactoe.rules import EMPTY_BOARD

from ..state.model import State
from ..state.reading import Reading
from ..state.story import Passage, Story
from . import theme
from .bars import chart_for
from .canvas import Canvas
from .chart import best_height, draw_chart, least_height
from .pages import Block, Card

COLOURS = {"plain": theme.TEXT, "alert": theme.ALERT, "note": theme.MUTED, "aside": theme.MUTED}
MOST_LINES_KEPT_TOGETHER = 5


def fill_panel(card: Card, story: Story, state: State, reading: Reading | None) -> None:
    gap, blocks = 12 if card.roomy else 4, []
    for part in story.parts:
        if isinstance(part, Passage):
            blocks += _paragraph(card, part, gap * 0.6 if part.tone in ("note", "aside") else gap)
            continue
        assert reading is not None
        chart = chart_for(part, state, reading)
        # On a small screen or the very first one, a waterfall of zeros would only be clutter.
        has_room = card.roomy and state.history.board != EMPTY_BOARD
        is_flat = all(bar.text == "0.00" for bar in chart.bars if not bar.level)
        if chart.bars and (has_room or part.kind != "waterfall" or not is_flat):
            draw = partial(draw_chart, card.canvas, chart=chart, size=card.size)
            grow = partial(best_height, chart)
            blocks.append(Block(least_height(chart), draw, gap, part.optional, grow))
    card.fill(story.title, blocks, state)


def _paragraph(card: Card, passage: Passage, gap: float) -> list[Block]:
    size = card.size if passage.tone in ("plain", "alert") else max(12, card.size - 2.5)
    pitch = size * (1.35 if card.roomy else 1.24)
    lines = card.canvas.wrap(passage.text, card.inside.w, size)
    pieces = [lines] if len(lines) <= MOST_LINES_KEPT_TOGETHER else [[line] for line in lines]
    return [
        Block(
            len(piece) * pitch,
            partial(_draw_lines, card.canvas, piece, size, COLOURS[passage.tone]),
            gap=0 if index else gap,
            optional=passage.tone == "aside",
        )
        for index, piece in enumerate(pieces)
    ]


def _draw_lines(canvas: Canvas, lines: list[str], size: float, colour: Colour, rect: FRect) -> None:
    for index, line in enumerate(lines):
        canvas.text(line, (rect.x, rect.y + (index + 0.5) * rect.h / len(lines)), size, colour)
