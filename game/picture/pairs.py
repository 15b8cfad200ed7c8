"""Lines between the cells that work together most."""

from collections.abc import Sequence

from pygame import FRect, Vector2

from explain.report.figures import signed

from ..state.reading import Pair
from . import theme
from .canvas import CENTRE, Canvas, Point
from .marks import cell_rect, mark_centre

LABEL_SPOTS = (0.5, 0.42, 0.58, 0.34, 0.66, 0.26, 0.74, 0.18, 0.82, 0.1, 0.9, 0.0, 1.0)


def draw_pair_lines(canvas: Canvas, board: FRect, pairs: Sequence[Pair]) -> None:
    """Thicker for stronger, and dotted for negative."""
    for pair in reversed(pairs):
        width = board.w * (0.007 + 0.013 * abs(pair[2] / pairs[0][2]))
        length = Vector2(_along(board, pair, 0)).distance_to(_along(board, pair, 1))
        steps = round(length / (2 * width)) if pair[2] < 0 else 16
        points = [_along(board, pair, step / steps) for step in range(steps + 1)]
        paths = [[point] for point in points] if pair[2] < 0 else [points]
        canvas.strokes((0, 0), paths, width, theme.bright(pair[2]))
        for end in points[0], points[-1]:
            canvas.strokes(end, [[(0, 0)]], board.w * 0.034, theme.bright(pair[2]))


def draw_pair_labels(canvas: Canvas, board: FRect, pairs: Sequence[Pair]) -> None:
    """Each value sits on its line, as near the middle as the other labels allow."""
    size, side = max(12, board.w / 28), board.w / 3
    corner = side * 0.095 + max(12, side * 0.09) * 1.2
    taken = [FRect(cell_rect(board, cell).topleft, (corner, corner)) for cell in range(9)]
    for pair in pairs:
        text = signed(pair[2])
        label = FRect(0, 0, canvas.width(text, size, bold=True) + 10, size * 1.2 + 4)
        spots = (label.move_to(center=_along(board, pair, share)) for share in LABEL_SPOTS)
        if spot := next((spot for spot in spots if spot.collidelist(taken) < 0), None):
            taken.append(spot.inflate(2, 2))
            canvas.framed_box(spot, theme.COVER, theme.bright(pair[2]), 6, thickness=1)
            canvas.text(text, spot.center, size, theme.CELL_TEXT, CENTRE, bold=True)


def _along(board: FRect, pair: Pair, share: float) -> Point:
    """A point of the pair's line, which bows where a straight one would cross a third cell."""
    start, end = (Vector2(mark_centre(cell_rect(board, cell))) for cell in pair[:2])
    point = start.lerp(end, share)
    rows, columns = pair[1] // 3 - pair[0] // 3, pair[1] % 3 - pair[0] % 3
    if rows % 2 == 0 and columns % 2 == 0:
        sideways = (end - start).normalize().rotate(90) * board.w / 3 * 0.46
        inwards = 1 if sideways.dot(board.center - start.lerp(end, 0.5)) >= 0 else -1
        point += sideways * inwards * 4 * share * (1 - share)
    return point.x, point.y
