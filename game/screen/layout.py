"""Where each part of the screen goes, in points. At a zoom of 1 a point is a CSS pixel."""

from typing import Literal, NamedTuple

from pygame import FRect

from ..picture.theme import TOUCH_SIZE, WIDE

GAP = 6
LEGEND = 24  # The height of the legend.
MEANING = 34  # The height of the two lines that say what the colours are.
LEAST_PANEL = 232
"""On an upright phone, at least this much of the panel is in sight."""


class Layout(NamedTuple):
    """The rectangle of each part of the screen."""

    kind: Literal["wide", "landscape", "portrait"]
    zoom: float
    whole: FRect
    controls: FRect
    """The column on the left, or the bar along the top."""
    status: FRect
    """The headline and the hint, over the board."""
    meaning: FRect
    """What the colours are, between the status and the board."""
    boards: FRect
    """One board, or two side by side under their captions."""
    legend: FRect
    panel: FRect
    text_size: float
    moves: FRect = FRect()
    """The strip of moves, which a wide screen has under the board."""


def layout_for(size: tuple[int, int], ratio: float, panel: float = 0, boards: int = 1) -> Layout:
    """The layout for a window of `size` pixels, with `ratio` of them to a CSS pixel.

    `panel` is how much of the panel an upright phone must keep in sight. A window that is
    too small for two columns, as after zooming far in, gets the one column, which scrolls.
    """
    width, height = (max(side, 1) / ratio for side in size)

    def fit(across: float, down: float) -> float:
        """The largest zoom at which this many points fit in the window."""
        return min(width / across, height / down)

    if height > width or fit(568, 300) < 0.9:
        zoom = min(width / 320, max(1.0, fit(430, 800)))
        return _portrait(zoom, FRect(0, 0, width / zoom, height / zoom), panel, boards)
    if fit(1000, 640) >= 0.92:
        zoom = max(fit(*WIDE), min(1.0, fit(1000, 640)))
        return _wide(zoom, FRect(0, 0, width / zoom, height / zoom), boards)
    zoom = min(fit(568, 300), max(1.0, fit(800, 480)))
    return _landscape(zoom, FRect(0, 0, width / zoom, height / zoom), boards)


def _boards(width: float, count: int) -> FRect:
    """A rectangle of this width for one board, or for two with a line of captions over them."""
    return FRect(0, 0, width, width if count == 1 else width / 2 + 14)


def _wide(zoom: float, whole: FRect, count: int) -> Layout:
    """Three columns: the controls, `count` boards side by side, and the panel."""
    frame = FRect(0, 0, min(whole.w, WIDE[0]), min(whole.h, WIDE[1])).move_to(center=whole.center)
    room = (frame.w - 1000) / 280  # From 0 in the narrowest window to 1 in a full one.
    inner = frame.inflate(-32 - 36 * room, -2 * (12 + (frame.h - 640) / 5))
    controls = FRect(inner.topleft, (204 + 32 * room, inner.h))
    panel = FRect(0, inner.y, 334 + 76 * room, inner.h).move_to(right=inner.right)
    middle = FRect(controls.right, inner.y, panel.x - controls.right, inner.h).inflate(-32, 0)
    side = min(middle.w, 484, inner.h - 180)
    x, y = middle.centerx, middle.centery + 10
    boards = _boards(side if count == 1 else middle.w, count).move_to(center=(x, y))
    meaning = FRect(middle.x, boards.y - 42, middle.w, 40)
    status = FRect(middle.x, y - side / 2 - 102, middle.w, 60)
    legend = FRect(middle.x, boards.bottom + 6, middle.w, LEGEND)
    moves = FRect(x - side / 2, y + side / 2 + 36, side, TOUCH_SIZE)
    return Layout("wide", zoom, whole, controls, status, meaning, boards, legend, panel, 16, moves)


def _landscape(zoom: float, whole: FRect, count: int) -> Layout:
    """Two columns: the board on the left, and the controls over the panel on the right."""
    inner = whole.inflate(-16, -12)
    tall = inner.h - TOUCH_SIZE - MEANING - LEGEND + 10
    width = min(inner.w - 310, tall if count == 1 else inner.w / 2)
    status = FRect(inner.x, inner.y - 4, max(width, min(300, inner.w - 306)), TOUCH_SIZE)
    boards = _boards(width, count).move_to(center=(status.centerx, inner.centery + 26))
    meaning = FRect(status.x, boards.y - MEANING, status.w, MEANING)
    legend = FRect(status.x, boards.bottom, status.w, LEGEND)
    controls = FRect(status.right + 8, inner.y, inner.right - status.right - 8, TOUCH_SIZE)
    panel = FRect(controls.x, controls.bottom + GAP, controls.w, inner.h - TOUCH_SIZE - GAP)
    return Layout("landscape", zoom, whole, controls, status, meaning, boards, legend, panel, 14)


def _portrait(zoom: float, whole: FRect, in_sight: float, count: int) -> Layout:
    """One column, which scrolls as a whole. So the panel runs on, far below the window."""
    across = min(whole.w - 16, 560)
    controls = FRect((whole.w - across) / 2, GAP, across, TOUCH_SIZE)
    status = controls.move(0, TOUCH_SIZE)
    meaning = FRect(controls.x, status.bottom - 2, across, MEANING)
    spare = whole.h - meaning.bottom - LEGEND - max(LEAST_PANEL, in_sight)
    width = min(across, max(192, spare)) if count == 1 else across
    boards = _boards(width, count).move_to(midtop=meaning.midbottom)
    legend = FRect(controls.x, boards.bottom, across, LEGEND)
    panel = FRect(controls.x, legend.bottom, across, 100_000)
    size = 15 if across > 340 else 14
    return Layout("portrait", zoom, whole, controls, status, meaning, boards, legend, panel, size)
