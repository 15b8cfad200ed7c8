"""How controls look: outlined as in the demo, quiet, in a list, as a switch, or as tabs."""

from collections.abc import Sequence

from pygame import FRect

from explain.report.colours import Colour

from ..intents import Control
from ..state.model import Spot
from . import theme
from .canvas import CENTRE, RIGHT, Canvas, columns

TOUCH = 44  # The least that a finger can hit.
RADIUS = 8


def outlined(canvas: Canvas, rect: FRect, control: Control, size: float = 16) -> None:
    """With the label on the left, and its note or its key on the right."""
    canvas.box(rect, theme.BORDER, RADIUS)
    _row(canvas, rect, rect.inflate(-4, -4), control, size)


def plain(canvas: Canvas, rect: FRect, control: Control, size: float) -> None:
    """The same, with no outline."""
    _row(canvas, rect, rect, control, size)


def listed(canvas: Canvas, rect: FRect, controls: Sequence[Control], size: float = 16) -> None:
    """One choice above another, in one outline."""
    canvas.framed_box(rect, theme.BACKGROUND, theme.BORDER, RADIUS)
    height = (rect.h - 4) / len(controls)
    for index, control in enumerate(controls):
        row = FRect(rect.x + 2, rect.y + 2 + index * height, rect.w - 4, height)
        _row(canvas, row, row.inflate(-4, -4), control, size)


def chip(
    canvas: Canvas,
    rect: FRect,
    control: Control,
    size: float = 15,
    fill: Colour = theme.PANEL,
    frame: Colour | None = None,
) -> None:
    """With the label in the middle, and the note under it."""
    if frame:
        canvas.box(rect, frame, RADIUS)
    _face(canvas, rect, rect.inflate(-4, -4) if frame else rect, control, fill)
    _centred(canvas, rect, control, size)


def switch(
    canvas: Canvas,
    rect: FRect,
    controls: Sequence[Control],
    size: float = 15,
    fill: Colour = theme.PANEL,
) -> None:
    """Choices side by side, each as wide as its label asks."""
    canvas.box(rect, fill, RADIUS)
    needs = [canvas.width(control.label, size, bold=True) for control in controls]
    spare, left = (rect.w - sum(needs)) / len(controls), rect.x
    for control, need in zip(controls, needs, strict=True):
        part = FRect(left, rect.y, need + spare, rect.h)
        _face(canvas, part, part.inflate(-6, -6), control, fill)
        _centred(canvas, part, control, size, theme.TEXT if control.lit else theme.MUTED)
        left = part.right


def tabs(canvas: Canvas, rect: FRect, controls: Sequence[Control], size: float) -> None:
    canvas.box(FRect(rect.x, rect.bottom - 1, rect.w, 1), theme.RULE)
    for part, control in zip(columns(rect, len(controls), 0), controls, strict=True):
        _face(canvas, part, part.inflate(0, -10), control._replace(lit=False), theme.PANEL)
        _centred(canvas, part, control, size, theme.TEXT if control.lit else theme.MUTED)
        if control.lit:
            canvas.box(FRect(part.x + 6, part.bottom - 3, part.w - 12, 3), theme.BRIGHT_POSITIVE)


def key_cap(canvas: Canvas, key: str, right: float, y: float, fill: Colour) -> float:
    """Returns the room that it took, which is none where no key is named."""
    if not (key and canvas.names_keys):
        return 0
    cap = FRect(0, 0, canvas.width(key, 12) + 12, 18).move_to(midright=(right, y))
    canvas.framed_box(cap, fill, theme.RULE, 4, thickness=1)
    canvas.text(key, cap.center, 12, theme.MUTED, CENTRE)
    return cap.w + 6


def _face(canvas: Canvas, rect: FRect, face: FRect, control: Control, fill: Colour) -> Colour:
    """Makes `rect` the control's target, and fills `face` with the colour that it returns."""
    fill = _colour(canvas, control, fill)
    if canvas.focus == control.name:
        canvas.framed_box(face, fill, theme.TEXT, RADIUS - 2)
    else:
        canvas.box(face, fill, RADIUS - 2)
    if control.enabled:
        label = f"{control.label} {control.note}".strip() + (", chosen" if control.lit else "")
        canvas.target(Spot(control.name), rect, control.intent, label)
    return fill


def _colour(canvas: Canvas, control: Control, fill: Colour) -> Colour:
    hovered = control.enabled and canvas.hover.name == control.name
    return theme.LIT if control.lit else theme.HOVER if hovered else fill


def _row(canvas: Canvas, rect: FRect, face: FRect, control: Control, size: float) -> None:
    fill = _face(canvas, rect, face, control, theme.BACKGROUND)
    right = face.right - 10 - key_cap(canvas, control.key, face.right - 8, rect.centery, fill)
    canvas.text(control.note, (right, rect.centery), size - 2, theme.MUTED, RIGHT)
    room = right - canvas.width(control.note, size - 2) - face.x - 14
    label, size = canvas.fitted(control.label, room, size, bold=True)
    ink = theme.TEXT if control.enabled else theme.FAINT
    canvas.text(label, (face.x + 10, rect.centery), size, ink, bold=True)


def _centred(
    canvas: Canvas,
    rect: FRect,
    control: Control,
    size: float,
    ink: Colour = theme.TEXT,
) -> None:
    label, size = canvas.fitted(control.label, rect.w - 8, size, bold=True)
    y = rect.centery
    if control.note:
        note, _ = canvas.fitted(control.note, rect.w - 6, 12)
        canvas.text(note, (rect.centerx, y + 9), 12, theme.MUTED, CENTRE)
        y -= 8
    canvas.text(
        label, (rect.centerx, y), size, ink if control.enabled else theme.FAINT, CENTRE, True
    )
