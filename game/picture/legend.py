"""The colour scale under the board."""

from pygame import FRect

from explain.report.colours import Colour, colour_of, scale_of
from explain.report.figures import signed

from ..state.model import State
from ..state.reading import Reading
from . import theme
from .canvas import CENTRE, RIGHT, Canvas

SHADES = 40
# What the negative and the positive colour say: the subject, where there is room, and the rest.
MEANINGS = {
    "shapley": ("move", "less likely", "more likely"),
    "sverl": ("seeing it", "hurts", "helps"),
    "value": ("forecast", "lower", "higher"),
}


def draw_legend(canvas: Canvas, area: FRect, state: State, reading: Reading, wide: bool) -> None:
    subject, negative, positive = MEANINGS[state.shown_method.partition("-")[0]]
    y, size = area.y + 9, 14 if wide else 12
    if state.lens == "pairs":
        middle = area.centerx
        canvas.text("less together", (middle - 46, y), size, theme.MUTED, RIGHT)
        canvas.strokes((middle - 38, y), [[(x, 0)] for x in range(0, 29, 7)], 4, theme.bright(-1))
        canvas.strokes((middle + 10, y), [[(0, 0), (28, 0)]], 4, theme.bright(1))
        canvas.text("more together", (middle + 46, y), size, theme.MUTED)
        return
    scale = scale_of(reading.values)
    left, right = signed(-scale), signed(scale)
    if not wide:
        left, right = f"{negative} {left}", f"{right} {positive}"
    beside = max(canvas.width(left, size), canvas.width(right, size)) + 8
    bar = FRect(0, 0, min(260 if wide else 150, area.w - 2 * beside), 10).move_to(
        center=(area.centerx, y)
    )
    for shade in range(SHADES):
        slab = FRect(bar.x + bar.w * shade / SHADES, bar.y, bar.w / SHADES + 1, bar.h)  # No seams.
        canvas.box(slab, colour_of(2 * shade / (SHADES - 1) - 1))
    canvas.hatch(FRect(bar.topleft, (bar.w * 0.45, bar.h)))
    canvas.text(left, (bar.x - 8, y), size, theme.MUTED, RIGHT)
    canvas.text(right, (bar.right + 8, y), size, theme.MUTED)
    if wide:
        canvas.text(f"{subject} {negative}", (bar.x, y + 19), 13, theme.MUTED)
        canvas.text(f"{subject} {positive}", (bar.right, y + 19), 13, theme.MUTED, RIGHT)


def draw_caption(canvas: Canvas, area: FRect, text: str, colour: Colour) -> None:
    """The line that the wide layout has under its legend."""
    canvas.text(text, (area.centerx, area.bottom - 12), 15, colour, CENTRE)
