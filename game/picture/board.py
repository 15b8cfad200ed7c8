"""A board: coloured cells, marks, figures, lines between pairs, and the legend."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from pygame import FRect, Vector2

from explain import CELL_NAMES
from explain.report.colours import Colour, colour_of
from explain.tictactoe.rules import winning_lines

from ..intents import Intent
from ..state.model import Spot
from . import theme
from .canvas import CENTRE, LEFT, RIGHT, Canvas, Point

LABEL_SPOTS = (0.5, 0.42, 0.58, 0.34, 0.66, 0.26, 0.74, 0.18, 0.82, 0.1, 0.9, 0.0, 1.0)


class Cell(NamedTuple):
    mark: str
    depth: float = 0.0
    """Of its colour, from −1 to 1."""
    figure: str = ""
    chance: str = ""
    """How often the policy plays it."""
    tag: str = ""
    """A word in its corner."""
    ringed: bool = False
    covered: bool = False


class Pair(NamedTuple):
    first: int
    second: int
    value: float
    figure: str


class Board(NamedTuple):
    cells: Sequence[Cell]
    pairs: Sequence[Pair] = ()
    caption: str = ""
    ghost: str = ""
    """The mark that a click would place."""


class Legend(NamedTuple):
    negative: str
    positive: str
    for_pairs: bool = False


def cell_rect(board: FRect, cell: int) -> FRect:
    side = board.w / 3
    return FRect(board.x + cell % 3 * side, board.y + cell // 3 * side, side, side)


def draw_board(
    canvas: Canvas, area: FRect, board: Board, tap: Callable[[int], Intent] | None, tiles: int = 0
) -> None:
    """`tiles` is the first of the nine numbers by which its cells fade."""
    rects = [cell_rect(area, cell) for cell in range(9)]
    for index, (cell, rect) in enumerate(zip(board.cells, rects, strict=True)):
        _draw_tile(canvas, rect, cell, index, tiles + index)
        if tap:
            canvas.target(Spot(f"cell {index}", index), rect, tap(index))
    thickness = max(2, round(area.w / 90))
    for third in (area.w / 3, area.w * 2 / 3):
        offset = round(third - thickness / 2)
        canvas.box(FRect(area.x + offset, area.y, thickness, area.h), theme.TEXT, thickness / 2)
        canvas.box(FRect(area.x, area.y + offset, area.w, thickness), theme.TEXT, thickness / 2)
    won = winning_lines("".join(cell.mark for cell in board.cells))
    for first, _, last in won:
        _draw_line(canvas, area, first, last)
    _draw_pair_lines(canvas, area, board.pairs)
    for index, (cell, rect) in enumerate(zip(board.cells, rects, strict=True)):
        hovered = canvas.hover.name == f"cell {index}"
        _draw_middle(canvas, rect, cell, board.ghost if hovered else "")
        _draw_labels(canvas, rect, cell, index, tiles + index if won or board.pairs else None)
    if board.pairs:
        _draw_pair_labels(canvas, area, board.pairs)


def draw_legend(canvas: Canvas, area: FRect, legend: Legend, size: float) -> None:
    left, right = (canvas.width(end, size) + 8 for end in (legend.negative, legend.positive))
    length = min(area.w - left - right, 72 if legend.for_pairs else 180)
    bar = FRect(area.centerx + (left - right - length) / 2, area.centery - 4.5, length, 9)
    canvas.text(legend.negative, (bar.x - 8, bar.centery), size, theme.MUTED, RIGHT)
    canvas.text(legend.positive, (bar.right + 8, bar.centery), size, theme.MUTED)
    if legend.for_pairs:
        for x in range(0, 29, 7):
            canvas.dot((bar.x + 2 + x, bar.centery), 4, theme.bright(-1))
        canvas.box(FRect(bar.right - 30, bar.centery - 2, 30, 4), theme.bright(1), 2)
    else:
        canvas.gradient(bar)
        canvas.hatch(FRect(bar.topleft, (bar.w * 0.45, bar.h)))


def _colour(cell: Cell) -> Colour:
    return theme.COVER if cell.covered else colour_of(cell.depth)


def _centre(rect: FRect) -> Point:
    """A little above the middle, to leave room for the figure."""
    return rect.centerx, rect.y + rect.h * (0.46 if rect.h > 64 else 0.36)


def _draw_tile(canvas: Canvas, rect: FRect, cell: Cell, index: int, tile: int) -> None:
    face, radius = rect.inflate(-rect.w * 0.08, -rect.h * 0.08), rect.w * 0.06
    edge = 3 if rect.w > 56 else 1
    if index == canvas.selected:
        canvas.framed_box(face, _colour(cell), theme.CELL_TEXT, radius, edge, tile)
    elif cell.ringed:
        canvas.framed_box(face, _colour(cell), theme.ACTIVE, radius, edge, tile)
    elif index == canvas.hover.cell:
        canvas.framed_box(face, _colour(cell), theme.MUTED, radius, min(2, edge), tile)
    else:
        canvas.box(face, _colour(cell), radius, tile)
    if cell.figure.startswith("−"):
        canvas.hatch(face.inflate(-6 - radius / 2, -6 - radius / 2))


def _draw_middle(canvas: Canvas, rect: FRect, cell: Cell, ghost: str) -> None:
    side = rect.w * (0.46 if rect.w > 110 else 0.4)
    if cell.mark != ".":
        canvas.mark(cell.mark, _centre(rect), side, theme.TEXT, 0.25 if cell.covered else 1)
    elif ghost:
        canvas.mark(ghost, _centre(rect), side, theme.TEXT, 0.25)
    if cell.chance:
        text = f"plays {cell.chance}" if rect.w > 84 else cell.chance
        canvas.text(text, _centre(rect), max(12, rect.w * 0.11), theme.CELL_TEXT, CENTRE)


def _draw_labels(canvas: Canvas, rect: FRect, cell: Cell, index: int, tile: int | None) -> None:
    """With a `tile`, each label has a backing that keeps the lines off it."""

    def label(text: str, at: Point, size: float, align: float, bold: bool = False) -> None:
        if text and tile is not None:
            width = canvas.width(text, size, bold)
            backing = FRect(at[0] - align * width - 2, at[1] - size * 0.55, width + 4, size * 1.1)
            canvas.box(backing, _colour(cell), 3, tile)
        canvas.text(text, at, size, theme.CELL_TEXT, align, bold)

    margin, size = max(rect.w * 0.1, rect.w * 0.04 + 5), max(12, rect.w * 0.082)
    top = rect.y + margin + size * 0.4
    has_room = canvas.width(f"b1 {cell.tag}", size) < rect.w - 2 * margin
    if rect.w > 62 and (has_room or not cell.tag):
        label(CELL_NAMES[index], (rect.x + margin, top), size, LEFT)
    if rect.w > 62:
        label(cell.tag, (rect.right - margin, top), size, RIGHT)
    size = max(12, rect.w * 0.135)
    is_wide = canvas.width(cell.figure, size, bold=True) > rect.w * 0.92 - 2
    figure = cell.figure.replace("0.", ".") if is_wide and cell.figure[1:3] == "0." else cell.figure
    label(figure, (rect.centerx, rect.bottom - margin * 0.8 - size / 2), size, CENTRE, True)


def _draw_line(canvas: Canvas, area: FRect, first: int, last: int) -> None:
    """In short pieces that share one sprite, since a long slanting one is slow to make."""
    start, end = (Vector2(_centre(cell_rect(area, cell))) for cell in (first, last))
    piece = (end - start) / 8
    step = Vector2([round(part * canvas.scale) / canvas.scale for part in piece])
    for index in range(8):
        origin = start + step * index
        canvas.strokes(
            (origin.x, origin.y), [[(0, 0), (step.x, step.y)]], area.w / 60, theme.ACTIVE
        )


def _draw_pair_lines(canvas: Canvas, area: FRect, pairs: Sequence[Pair]) -> None:
    """Thicker for stronger, and dotted for negative."""
    for pair in reversed(pairs):
        strongest = max(abs(each.value) for each in pairs)
        width = area.w * (0.007 + 0.013 * abs(pair.value) / strongest)
        length = Vector2(_along(area, pair, 0)).distance_to(_along(area, pair, 1))
        steps = max(1, round(length / (2 * width))) if pair.value < 0 else 16
        points = [_along(area, pair, step / steps) for step in range(steps + 1)]
        paths = [[point] for point in points] if pair.value < 0 else [points]
        canvas.strokes(area.topleft, paths, width, theme.bright(pair.value))
        for x, y in points[0], points[-1]:
            canvas.dot((area.x + x, area.y + y), area.w * 0.034, theme.bright(pair.value))


def _draw_pair_labels(canvas: Canvas, area: FRect, pairs: Sequence[Pair]) -> None:
    """Each value sits on its line, as near the middle as the other labels allow."""
    size, side = max(12, area.w / 28), area.w / 3
    top = side * 0.1 + max(12, side * 0.082) * 1.2
    taken = [FRect(cell_rect(area, cell).topleft, (top + 4, top)) for cell in range(9)]
    for pair in pairs:
        label = FRect(0, 0, canvas.width(pair.figure, size, bold=True) + 10, size * 1.2 + 4)
        spots = (label.move_to(center=_along(area, pair, at)) for at in LABEL_SPOTS)
        placed = (spot.move(area.topleft) for spot in spots)
        if spot := next((spot for spot in placed if spot.collidelist(taken) < 0), None):
            taken.append(spot.inflate(2, 2))
            canvas.framed_box(spot, theme.COVER, theme.bright(pair.value), 6, thickness=1)
            canvas.text(pair.figure, spot.center, size, theme.CELL_TEXT, CENTRE, bold=True)


def _along(area: FRect, pair: Pair, share: float) -> Point:
    """A point of the pair's line, from the board's corner. It bows round a cell between the two."""
    board = FRect((0, 0), area.size)
    start, end = (Vector2(_centre(cell_rect(board, cell))) for cell in (pair.first, pair.second))
    point = start.lerp(end, share)
    rows, columns = pair.second // 3 - pair.first // 3, pair.second % 3 - pair.first % 3
    if rows % 2 == 0 and columns % 2 == 0:
        sideways = (end - start).normalize().rotate(90) * board.w / 3 * 0.46
        inwards = 1 if sideways.dot(board.center - start.lerp(end, 0.5)) >= 0 else -1
        point += sideways * inwards * 4 * share * (1 - share)
    return point.x, point.y
