"""How a button looks."""

from pygame import FRect

from ..input.commands import Command
from ..state.model import State
from . import theme
from .canvas import CENTRE, RIGHT, Canvas
from .layout import TOUCH

ROOMY_WIDTH = 135


def button(canvas: Canvas, rect: FRect, command: Command, state: State) -> None:
    """Shows the command's label, value and key: on one line, or on two in a tall button."""
    active, value = command.active(state), command.value(state)
    fill = theme.HOVER if active or state.over == command.name else theme.BACKGROUND
    canvas.framed_box(rect, fill, theme.ACTIVE if active else theme.BORDER, radius=7)
    canvas.target(command.name, rect, command)
    text = f"{command.label}: {value}" if value else command.label
    if rect.h >= TOUCH:
        caption = command.key
        if value and (rect.w < ROOMY_WIDTH or canvas.width(text, 13, bold=True) > rect.w - 8):
            text, caption = value, f"{command.label} · {command.key}"
        text = canvas.shortened(text, rect.w - 8, 13, bold=True)
        canvas.text(text, (rect.centerx, rect.centery - 8), 13, align=CENTRE, bold=True)
        canvas.text(caption, (rect.centerx, rect.centery + 9), 12, theme.MUTED, CENTRE)
    else:
        room = rect.w - 26 - canvas.width(command.key, 13)
        text = canvas.shortened(text, room, 16, bold=True)
        canvas.text(text, (rect.x + 12, rect.centery), 16, bold=True)
        canvas.text(command.key, (rect.right - 10, rect.centery), 13, theme.MUTED, RIGHT)


def chip(canvas: Canvas, rect: FRect, command: Command, state: State, size: float = 13) -> None:
    """A quieter button, with its label alone."""
    lit = command.active(state) or state.over == command.name
    if command.active(state):
        canvas.framed_box(rect, theme.HOVER, theme.ACTIVE, radius=7, thickness=1)
    else:
        canvas.box(rect, theme.HOVER if lit else theme.PANEL, radius=7)
    canvas.text(command.label, rect.center, size, align=CENTRE)
    canvas.target(command.name, rect, command)
