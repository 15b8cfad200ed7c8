"""The Help and More sheets."""

from functools import partial
from itertools import zip_longest

from pygame import FRect

from ..input.commands import COMMANDS, DIGITS_HELP, TABLE
from ..state.model import State
from . import theme
from .buttons import button
from .canvas import Canvas
from .layout import GAP, TOUCH, Layout, columns
from .pages import Block, Card

# Each of the wide layout's other commands has a button on its first screen.
MORE = (
    *("help", "select", "overall", "moves", "less", "train", "mistake", "seat"),
    *("gamma", "loss", "load", "load opponent", "save", "copy"),
)
MORE_WHEN_COMPACT = ("blindfold", "pairs", "opponent", "hidden", *MORE, "auto")
BUTTON_WIDTH, HELP_WIDTH = 140, 300


def draw_sheet(canvas: Canvas, layout: Layout, state: State) -> None:
    card = Card(canvas, layout.sheet, layout.text_size)
    if state.sheet == "more":
        names = MORE if layout.wide else MORE_WHEN_COMPACT
        count = int(card.inside.w // BUTTON_WIDTH)
        rows = [names[start : start + count] for start in range(0, len(names), count)]
        gap = 2 * GAP if layout.wide else GAP
        blocks = [
            Block(TOUCH, partial(_draw_buttons, canvas, row, count, gap, state), gap)
            for row in rows
        ]
    else:
        lines = [DIGITS_HELP, *((command.keys, command.help) for command in TABLE)]
        depth = -(-len(lines) // max(1, int(card.inside.w // HELP_WIDTH)))
        stacks = [lines[start : start + depth] for start in range(0, len(lines), depth)]
        blocks = [Block(16.5, partial(_draw_keys, canvas, row)) for row in zip_longest(*stacks)]
    card.fill("More" if state.sheet == "more" else "Keys", blocks, state, COMMANDS["close"])


def _draw_buttons(
    canvas: Canvas, names: tuple[str, ...], count: int, gap: float, state: State, row: FRect
) -> None:
    for name, rect in zip(names, columns(row, count, gap), strict=False):
        button(canvas, rect, COMMANDS[name], state)


def _draw_keys(canvas: Canvas, lines: tuple[tuple[str, str] | None, ...], row: FRect) -> None:
    for line, rect in zip(lines, columns(row, len(lines)), strict=True):
        if line:
            canvas.text(line[0], rect.midleft, 13, theme.ALERT, bold=True)
            canvas.text(line[1], (rect.x + 50, rect.centery), 13)
