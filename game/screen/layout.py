"""Where each part of the screen goes, in points. At a zoom of 1 a point is a CSS pixel."""

from typing import Literal, NamedTuple

from pygame import FRect

from ..picture.buttons import TOUCH_SIZE

WIDE = (1280, 720)
GAP = 6
LEGEND = 24
LEAST_PANEL = 92
"""On an upright phone, at least this much of the panel is in sight."""


class Layout(NamedTuple):
    """The rectangle of each part of the screen."""

    kind: Literal["wide", "landscape", "portrait"]
    zoom: float
    whole: FRect
    controls: FRect
    """The column on the left, or the bar along the top."""
    status: FRect
    board: FRect
    legend: FRect
    panel: FRect
    text_size: float
    moves: FRect | None = None
    """The move strip, where there is room for it under the board."""


def layout_for(size: tuple[int, int], ratio: float, panel: float = 0, boards: int = 1) -> Layout:
    """The layout for a window of `size` pixels, with `ratio` of them to a CSS pixel.

    `panel` is how much of the panel an upright phone must keep in sight. In a window that is
    smaller than a small phone, everything shrinks.
    """
    width, height = (max(side, 1) / ratio for side in size)

    def fit(across: float, down: float) -> float:
        return min(width / across, height / down)

    if height > width:
        zoom = min(fit(320, 480), max(1.0, fit(430, 800)))
        return _portrait(zoom, FRect(0, 0, width / zoom, height / zoom), panel, boards)
    if fit(1000, 640) >= 0.92:
        zoom = max(fit(*WIDE), min(1.0, fit(1000, 640)))
        return _wide(zoom, FRect(0, 0, width / zoom, height / zoom), boards)
    zoom = min(fit(568, 300), max(1.0, fit(800, 480)))
    return _landscape(zoom, FRect(0, 0, width / zoom, height / zoom), boards)


def _board_height(width: float, boards: int) -> float:
    """Two boards stand side by side, each under its name."""
    return width if boards == 1 else width / 2 + 20


def _wide(zoom: float, whole: FRect, boards: int) -> Layout:
    frame = FRect(0, 0, min(whole.w, WIDE[0]), min(whole.h, WIDE[1])).move_to(center=whole.center)
    room = (frame.w - 1000) / 280  # From 0 in the narrowest window to 1 in a full one.
    inner = frame.inflate(-32 - 36 * room, -2 * (12 + (frame.h - 640) / 5))
    controls = FRect(inner.topleft, (204 + 32 * room, inner.h))
    panel = FRect(0, inner.y, 334 + 76 * room, inner.h).move_to(right=inner.right)
    middle = FRect(controls.right, inner.y, panel.x - controls.right, inner.h).inflate(-32, 0)
    side = min(middle.w, 490, inner.h - 164)
    width = side if boards == 1 else middle.w
    top = inner.y + (inner.h - side - 164) / 2
    board = FRect(0, 0, width, _board_height(width, boards))
    board.center = middle.centerx, top + 72 + side / 2
    status = FRect(middle.x, top, middle.w, 62)
    legend = FRect(middle.x, board.bottom + 8, middle.w, LEGEND)
    moves = FRect(middle.centerx - side / 2, top + side + 160 - TOUCH_SIZE, side, TOUCH_SIZE)
    return Layout("wide", zoom, whole, controls, status, board, legend, panel, 16, moves)


def _landscape(zoom: float, whole: FRect, boards: int) -> Layout:
    inner = whole.inflate(-16, -12)
    width = min(inner.w - 310, inner.h - TOUCH_SIZE - LEGEND + 4 if boards == 1 else inner.w / 2)
    status = FRect(inner.x, inner.y - 4, max(width, min(264, inner.w - 306)), TOUCH_SIZE)
    board = FRect(0, 0, width, _board_height(width, boards))
    board.center = status.centerx, (status.bottom + inner.bottom - LEGEND + 4) / 2
    legend = FRect(status.x, board.bottom, status.w, LEGEND)
    controls = FRect(status.right + 8, inner.y, inner.right - status.right - 8, TOUCH_SIZE)
    panel = FRect(controls.x, controls.bottom + GAP, controls.w, inner.h - TOUCH_SIZE - GAP)
    return Layout("landscape", zoom, whole, controls, status, board, legend, panel, 14)


def _portrait(zoom: float, whole: FRect, in_sight: float, boards: int) -> Layout:
    """One column, which scrolls as a whole. The panel is as long as what it holds."""
    across = min(whole.w - 16, 560)
    controls = FRect((whole.w - across) / 2, GAP, across, TOUCH_SIZE)
    status = controls.move(0, TOUCH_SIZE)
    spare = whole.h - status.bottom - LEGEND - max(LEAST_PANEL, in_sight)
    width = min(across, max(200, spare)) if boards == 1 else across
    board = FRect(0, 0, width, _board_height(width, boards)).move_to(midtop=status.midbottom)
    legend = FRect(controls.x, board.bottom, across, LEGEND)
    panel = FRect(controls.x, legend.bottom, across, whole.h - legend.bottom - GAP)
    size = 15 if across > 340 else 14
    return Layout("portrait", zoom, whole, controls, status, board, legend, panel, size)
