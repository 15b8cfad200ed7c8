"""The ways to draw controls: as single buttons, as a list, as a switch or as tabs."""

from collections.abc import Sequence

from pygame import FRect

from explain.report.colours import Colour

from ..intents import Control
from ..state.model import Spot
from . import theme
from .canvas import CENTRE, RIGHT, Canvas, columns

TOUCH_SIZE = 44  # The side of the smallest square that a finger can hit, in points.
RADIUS = 8


def outlined(canvas: Canvas, rect: FRect, control: Control, size: float = 16) -> None:
    """Draws a wide button in an outline, with its label on the left and its key on the right."""
    canvas.box(rect, theme.BORDER, RADIUS)
    plain(canvas, rect, control, size, inset=2)


def plain(canvas: Canvas, rect: FRect, control: Control, size: float, inset: float = 0) -> None:
    """Draws a wide button with no outline: its label on the left, its note and key on the right.

    All of `rect` can be clicked. The button is drawn smaller by `inset` on each side.
    """
    face = rect.inflate(-2 * inset, -2 * inset)
    fill = _draw_face(canvas, rect, face, control, theme.BACKGROUND)
    right = face.right - 10 - key_cap(canvas, control.key, face.right - 8, rect.centery, fill)
    canvas.text(control.note, (right, rect.centery), size - 2, theme.MUTED, RIGHT)
    room = right - canvas.width(control.note, size - 2) - face.x - 14
    label, size = canvas.fit_text(control.label, room, size, bold=True)
    ink = theme.TEXT if control.enabled else theme.FAINT
    canvas.text(label, (face.x + 10, rect.centery), size, ink, bold=True)


def listed(canvas: Canvas, rect: FRect, controls: Sequence[Control], size: float = 16) -> None:
    """Draws the controls as wide buttons, one below another, inside one outline."""
    canvas.framed_box(rect, theme.BACKGROUND, theme.BORDER, RADIUS)
    height = (rect.h - 4) / len(controls)
    for index, control in enumerate(controls):
        row = FRect(rect.x + 2, rect.y + 2 + index * height, rect.w - 4, height)
        plain(canvas, row, control, size, inset=2)


def chip(
    canvas: Canvas,
    rect: FRect,
    control: Control,
    size: float = 15,
    fill: Colour = theme.PANEL,
    frame: Colour | None = None,
) -> None:
    """Draws a small button with its label in the middle and its note below the label."""
    if frame:
        canvas.box(rect, frame, RADIUS)
    _draw_face(canvas, rect, rect.inflate(-4, -4) if frame else rect, control, fill)
    _draw_centred_label(canvas, rect, control, size)


def switch(
    canvas: Canvas,
    rect: FRect,
    controls: Sequence[Control],
    size: float = 15,
    fill: Colour = theme.PANEL,
) -> None:
    """Draws the controls side by side in one box. A longer label gets more of the width."""
    canvas.box(rect, fill, RADIUS)
    widths = [canvas.width(control.label, size, bold=True) for control in controls]
    spare, left = (rect.w - sum(widths)) / len(controls), rect.x
    for control, width in zip(controls, widths, strict=True):
        part = FRect(left, rect.y, width + spare, rect.h)
        _draw_face(canvas, part, part.inflate(-6, -6), control, fill)
        _draw_centred_label(canvas, part, control, size, theme.TEXT if control.lit else theme.MUTED)
        left = part.right


def tabs(canvas: Canvas, rect: FRect, controls: Sequence[Control], size: float) -> None:
    """Draws the controls as a row of tabs, with a line under the one that is chosen."""
    canvas.box(FRect(rect.x, rect.bottom - 1, rect.w, 1), theme.RULE)
    for part, control in zip(columns(rect, len(controls), 0), controls, strict=True):
        _draw_face(canvas, part, part.inflate(0, -10), control._replace(lit=False), theme.PANEL)
        _draw_centred_label(canvas, part, control, size, theme.TEXT if control.lit else theme.MUTED)
        if control.lit:
            canvas.box(FRect(part.x + 6, part.bottom - 3, part.w - 12, 3), theme.BRIGHT_POSITIVE)


def key_cap(canvas: Canvas, key: str, right: float, y: float, fill: Colour) -> float:
    """Draws the name of a keyboard key in a small box that ends at `right`.

    Returns the width that it took. That is 0 if there is no key, or if the canvas shows no keys.
    """
    if not (key and canvas.shows_keys):
        return 0
    cap = FRect(0, 0, canvas.width(key, 12) + 12, 18).move_to(midright=(right, y))
    canvas.framed_box(cap, fill, theme.RULE, 4, thickness=1)
    canvas.text(key, cap.center, 12, theme.MUTED, CENTRE)
    return cap.w + 6


def _draw_face(canvas: Canvas, rect: FRect, face: FRect, control: Control, fill: Colour) -> Colour:
    """Fills `face` as the background of a button, and makes `rect` clickable.

    The colour is `fill`, unless the control is chosen or under the pointer. Returns the colour
    used.
    """
    if control.lit:
        fill = theme.LIT
    elif control.enabled and canvas.hover.name == control.name:
        fill = theme.HOVER
    if canvas.focus == control.name:
        canvas.framed_box(face, fill, theme.TEXT, RADIUS - 2)
    else:
        canvas.box(face, fill, RADIUS - 2)
    if control.enabled:
        spoken = [
            f"{control.label} {control.note}".strip(),
            control.help,
            "chosen" if control.lit else "",
        ]
        canvas.target(Spot(control.name), rect, control.intent, ", ".join(filter(None, spoken)))
    return fill


def _draw_centred_label(
    canvas: Canvas,
    rect: FRect,
    control: Control,
    size: float,
    ink: Colour = theme.TEXT,
) -> None:
    label, size = canvas.fit_text(control.label, rect.w - 8, size, bold=True)
    y = rect.centery
    if control.note:
        note, _ = canvas.fit_text(control.note, rect.w - 6, 12)
        canvas.text(note, (rect.centerx, y + 9), 12, theme.MUTED, CENTRE)
        y -= 8
    canvas.text(
        label, (rect.centerx, y), size, ink if control.enabled else theme.FAINT, CENTRE, True
    )
