"""The colour scale under the board."""

from pygame import FRect

from explain.colours import colour_of, scale_of
from explain.figures import signed
from game.picture import theme
from game.picture.canvas import CENTRE, RIGHT, Canvas
from game.state.model import State
from game.state.reading import Reading

SHADES = 40


def meanings(state: State) -> tuple[str, str]:
    """What the negative and the positive colour say."""
    if state.lens == "pairs":
        return "less together", "more together"
    if state.shown_method == "shapley":
        return "less likely", "more likely"
    return ("lowers it", "raises it") if state.shown_method == "value" else ("hurts", "helps")


def draw_legend(canvas: Canvas, area: FRect, state: State, reading: Reading, wide: bool) -> None:
    negative, positive = meanings(state)
    y, size = area.y + 9, 14 if wide else 12
    if state.lens == "pairs":
        middle = area.centerx
        canvas.text(negative, (middle - 46, y), size, theme.MUTED, RIGHT)
        canvas.strokes((middle - 38, y), [[(x, 0)] for x in range(0, 29, 7)], 4, theme.bright(-1))
        canvas.strokes((middle + 10, y), [[(0, 0), (28, 0)]], 4, theme.bright(1))
        canvas.text(positive, (middle + 46, y), size, theme.MUTED)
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
        if state.shown_method.startswith("sverl"):
            negative, positive = f"seeing it {negative}", f"seeing it {positive}"
        elif state.shown_method == "value":
            negative, positive = "lowers the forecast", "raises the forecast"
        else:
            negative, positive = f"move {negative}", f"move {positive}"
        canvas.text(negative, (bar.x, y + 19), 13, theme.MUTED)
        canvas.text(positive, (bar.right, y + 19), 13, theme.MUTED, RIGHT)


def draw_caption(canvas: Canvas, area: FRect, text: str, colour: tuple[int, int, int]) -> None:
    """The line that the wide layout has under its legend."""
    canvas.text(text, (area.centerx, area.bottom - 12), 15, colour, CENTRE)
