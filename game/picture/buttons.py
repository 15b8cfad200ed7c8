"""How a control is drawn: as a button, alone or in a row with others."""

from collections.abc import Sequence

from pygame import FRect

from explain.report.colours import Colour

from ..commands import Control, PickFile
from ..state.model import Spot
from . import theme
from .canvas import CENTRE, RIGHT, Canvas, columns
from .outline import Part

RADIUS = 8


def button(
    canvas: Canvas,
    rect: FRect,
    control: Control,
    size: float = 15,
    fill: Colour = theme.PANEL,
    frame: Colour | None = None,
    ink: Colour = theme.TEXT,
) -> None:
    """Draws a button with its label in the middle, and its note below the label.

    `ink` is the colour of the label, unless the control is chosen or disabled.
    """
    face(canvas, rect, control, fill, frame)
    has_stars = control.stars is not None
    x, y = rect.centerx, rect.centery - 8 if control.note or has_stars else rect.centery
    if has_stars:
        canvas.stars(control.stars or 0, (x, y + 18), 14)
    canvas.text(control.note, (x, y + 17), 12, theme.MUTED, CENTRE, room=rect.w - 6)
    canvas.text(control.label, (x, y), size, _ink(control, ink), CENTRE, True, rect.w - 8)


def wide_button(
    canvas: Canvas, rect: FRect, control: Control, size: float = 16, frame: Colour | None = None
) -> None:
    """Draws a button with its label on the left, and its note and its key on the right."""
    face(canvas, rect, control, theme.BACKGROUND, frame)
    left, y = rect.x + 12, rect.centery
    right = rect.right - 10 - key_cap(canvas, control.key, rect.right - 10, y)
    canvas.text(control.note, (right, y), size - 2, theme.MUTED, RIGHT)
    room = right - canvas.width(control.note, size - 2) - 4 - left
    canvas.text(control.label, (left, y), size, _ink(control, theme.TEXT), bold=True, room=room)


def row(
    canvas: Canvas,
    rect: FRect,
    controls: Sequence[Control],
    size: float = 15,
    fill: Colour = theme.PANEL,
    frame: Colour | None = None,
    gap: float = 6,
) -> None:
    """Draws the controls as buttons of one width, side by side."""
    for part, control in zip(columns(rect, len(controls), gap), controls, strict=True):
        button(canvas, part, control, size, fill, frame)


def switch(
    canvas: Canvas, rect: FRect, controls: Sequence[Control], size: float, fill: Colour
) -> None:
    """Draws controls of which one is chosen, side by side in one box."""
    canvas.box(rect, fill, RADIUS)
    for part, control in zip(columns(rect, len(controls), 0), controls, strict=True):
        is_choice = not isinstance(control.intent, PickFile)
        control = control._replace(role="choice" if is_choice else "button")
        button(canvas, part, control, size, fill, ink=theme.MUTED)


def face(
    canvas: Canvas, rect: FRect, control: Control, fill: Colour, frame: Colour | None = None
) -> None:
    """Draws the background of a button, makes it clickable, and adds it to the outline.

    The colour is `fill`, unless the control is lit or under the pointer. `frame` is the colour of
    its border, unless it has the keyboard's focus, is a choice in force or is disabled.
    """
    name, role, lit, enabled = control.name, control.role, control.lit, control.enabled
    text = control.spoken or ", ".join(filter(None, (control.label, control.note)))
    if control.stars is not None:
        text += f", {control.stars} of 3 stars"
    canvas.outline.append(Part(role, text, canvas.area(rect), name, lit, enabled))
    colour = fill
    if enabled:
        canvas.target(Spot(name), rect, control.intent)
        colour = theme.HOVER if canvas.hover.name == name else fill
    elif frame:
        frame = theme.RULE
    if lit and role == "choice":
        frame = theme.CHOSEN
    frame = theme.TEXT if canvas.focus == name else frame or fill
    canvas.box(rect, theme.LIT if lit and role != "tab" else colour, RADIUS, frame)


def key_cap(canvas: Canvas, key: str, right: float, y: float) -> float:
    """Draws the name of a keyboard key in a small box that ends at `right`.

    Returns the width that it took. That is 0 if there is no key, or if the canvas shows no keys.
    """
    if not (key and canvas.shows_keys):
        return 0
    cap = FRect(0, 0, canvas.width(key, 12) + 12, 18).move_to(midright=(right, y))
    canvas.box(cap, theme.PANEL, 4, theme.RULE, thickness=1)
    canvas.text(key, cap.center, 12, theme.MUTED, CENTRE)
    return cap.w + 6


def _ink(control: Control, usual: Colour) -> Colour:
    if not control.enabled:
        return theme.FAINT
    return theme.TEXT if control.lit else usual
