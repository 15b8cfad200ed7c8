"""Where each part of the screen goes, in points. At a zoom of 1 a point is a CSS pixel."""

from dataclasses import dataclass
from typing import Literal

from pygame import FRect

WIDE = (1280, 720)
TOUCH = 44  # The least that a finger can hit.
GAP = 4


@dataclass(frozen=True)
class Layout:
    kind: Literal["wide", "landscape", "portrait"]
    zoom: float
    menu: FRect
    status: FRect
    board: FRect
    legend: FRect
    strip: FRect
    panel: FRect
    sheet: FRect
    text_size: float

    @property
    def wide(self) -> bool:
        return self.kind == "wide"


def layout_for(width: float, height: float) -> Layout:
    """For a window of this many CSS pixels. Below a phone's size, everything shrinks together."""

    def fit(size: tuple[int, int]) -> float:
        return min(width / size[0], height / size[1])

    def zoom_between(least: tuple[int, int], roomy: tuple[int, int]) -> float:
        return min(fit(least), max(1.0, fit(roomy)))

    if height > width:
        zoom = zoom_between((340, 540), (400, 760))
        return _portrait(zoom, width / zoom, height / zoom)
    # Tablets, which are squarer than laptops, keep the layout that is made for fingers.
    if fit(WIDE) >= 1 or (fit(WIDE) >= 0.8 and width > 1.6 * height):
        return _wide(fit(WIDE), width / fit(WIDE), height / fit(WIDE))
    zoom = zoom_between((640, 348), (900, 440))
    return _landscape(zoom, width / zoom, height / zoom)


def columns(rect: FRect, count: int, gap: float = GAP) -> list[FRect]:
    """Equal parts, side by side."""
    width = (rect.w - gap * (count - 1)) / count
    return [FRect(rect.x + index * (width + gap), rect.y, width, rect.h) for index in range(count)]


def _wide(zoom: float, width: float, height: float) -> Layout:
    def at(x: float, y: float, w: float, h: float) -> FRect:
        return FRect(x + (width - WIDE[0]) / 2, y + (height - WIDE[1]) / 2, w, h)

    panel = at(872, 32, 376, 656)
    return Layout(
        "wide",
        zoom,
        menu=at(48, 32, 300, 656),
        status=at(370, 46, 480, 64),
        board=at(400, 128, 420, 420),
        legend=at(400, 566, 420, 72),
        strip=at(362, 650, 496, 38),
        panel=panel,
        sheet=panel,
        text_size=16,
    )


def _landscape(zoom: float, width: float, height: float) -> Layout:
    whole = FRect(8, 6, width - 16, height - 12)
    menu = FRect(whole.x, whole.centery - 166, 104, 332)
    column = max(264, min(whole.h - 112, (width - 136) * 0.48))
    side = min(column, whole.h - 112)
    middle = FRect(menu.right + 10, whole.centery - (side + 112) / 2, column, side + 112)
    panel = FRect(middle.right + 10, whole.y, whole.right - middle.right - 10, whole.h)
    return _compact("landscape", zoom, menu, middle, side, panel, whole)


def _portrait(zoom: float, width: float, height: float) -> Layout:
    across = min(width - 16, 520)
    whole = FRect((width - across) / 2, 6, across, height - 12)
    menu = FRect(whole.x, whole.y, across, 2 * TOUCH + GAP)
    side = min(across - 16, max(192, 210 + (height - 640) * 0.45))
    middle = FRect(whole.x, menu.bottom + 2, across, side + 112)
    panel = FRect(whole.x, middle.bottom + GAP, across, whole.bottom - middle.bottom - GAP)
    return _compact("portrait", zoom, menu, middle, side, panel, whole)


def _compact(
    kind: Literal["landscape", "portrait"],
    zoom: float,
    menu: FRect,
    middle: FRect,
    side: float,
    panel: FRect,
    whole: FRect,
) -> Layout:
    """`middle` holds the board, with 112 points for the status, the legend and the strip."""
    board = FRect(middle.centerx - side / 2, middle.y + 43, side, side)
    return Layout(
        kind,
        zoom,
        menu=menu,
        status=FRect(middle.x, middle.y, middle.w, 40),
        board=board,
        legend=FRect(middle.x, board.bottom + 4, middle.w, 18),
        strip=FRect(middle.x, middle.bottom - TOUCH, middle.w, TOUCH),
        panel=panel,
        sheet=whole,
        text_size=14 if panel.h > 280 and panel.w > 300 else 13,
    )
