"""X and O, and the places of the cells."""

from math import cos, sin, tau

from pygame import FRect

from . import theme
from .canvas import Canvas, Point

DIAGONALS = ((-1, -1), (1, 1), (1, -1), (-1, 1))
CIRCLE = tuple((cos(tau * step / 48), sin(tau * step / 48)) for step in range(49))


def cell_rect(board: FRect, cell: int) -> FRect:
    side = board.w / 3
    return FRect(board.x + cell % 3 * side, board.y + cell // 3 * side, side, side)


def mark_centre(rect: FRect) -> Point:
    """A little above the middle, to leave room for the number."""
    return rect.centerx, rect.y + rect.h * 0.46


def draw_mark(canvas: Canvas, centre: Point, side: float, mark: str, opacity: float = 1.0) -> None:
    """For a cell of this side."""
    reach = side * (0.17 if side < 100 else 0.2)
    if mark == "X":
        ends = [(x * reach, y * reach) for x, y in DIAGONALS]
        paths = [ends[:2], ends[2:]]
    else:
        paths = [_circle(reach * 1.12)]
    canvas.strokes(centre, paths, side * 0.064, theme.TEXT, opacity)


def draw_ghost(canvas: Canvas, centre: Point, side: float, mark: str) -> None:
    """A mark that is not played yet. It is hollow, so that a percentage fits inside."""
    reach = side * 0.2
    paths = [_circle(side * 0.255)]
    if mark == "X":
        paths = [[(x * reach * 0.6, y * reach * 0.6), (x * reach, y * reach)] for x, y in DIAGONALS]
    canvas.strokes(centre, paths, side * (0.04 if mark == "X" else 0.022), theme.TEXT, 0.55)


def _circle(radius: float) -> list[Point]:
    return [(x * radius, y * radius) for x, y in CIRCLE]
