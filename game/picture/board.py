"""A board: coloured cells, marks, figures, lines between pairs, and the legend."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from pygame import FRect, Vector2

from explain import CELL_NAMES
from explain.report.colours import Colour, colour_of
from explain.report.figures import percent
from explain.sverl.arrays import Floats
from explain.tictactoe.rules import EMPTY_BOARD, winning_lines

from ..commands import Intent
from ..state.model import Spot
from . import sprites, theme
from .canvas import CENTRE, LEFT, RIGHT, Canvas, Point

LABEL_PLACES = (0.5, 0.42, 0.58, 0.34, 0.66, 0.26, 0.74, 0.18, 0.82, 0.1, 0.9, 0.0, 1.0)
"""Where a pair's number may sit, as a fraction of the way along its line, best first."""


class Pair(NamedTuple):
    """A line between two cells. `value` sets its colour and width, and `figure` is its label."""

    first: int
    second: int
    value: float
    figure: str


class Legend(NamedTuple):
    """What a board's colours mean."""

    meaning: str
    """A sentence, which stands over the board."""
    negative: str
    positive: str
    """The words at the two ends of the colour scale, or beside the two kinds of line for pairs."""
    for_pairs: bool = False
    figure: str = "seeing it adds {}"
    """How a screen reader says a cell's figure, which takes the place of the braces."""


class Board(NamedTuple):
    """What to draw as one board. Cells are numbered row by row from the top left."""

    marks: str = EMPTY_BOARD
    values: Floats | None = None
    """The nine numbers that it explains."""
    legend: Legend | None = None
    depths: Sequence[float] = (0.0,) * 9
    """The strength of each cell's colour, from −1 (most negative) to 1 (most positive)."""
    figures: Sequence[str] = ("",) * 9
    """The number written at the bottom of each cell."""
    chances: Sequence[float] | Floats = (0.0,) * 9
    """How often the policy plays each cell."""
    tags: Mapping[int | None, str] = {}
    """A word for the top right corner of some cells."""
    ringed: Collection[int] = ()
    """The cells that have a coloured frame."""
    covered: Collection[int] = ()
    """The cells that are drawn dark, because the agent cannot see them."""
    ghosts: Collection[int] = ()
    """The cells that were still empty when the agent chose. Their marks are faint."""
    pairs: Sequence[Pair] = ()
    caption: str = ""
    next_mark: str = ""
    """The mark that a click would place. It is drawn faintly in the cell under the pointer."""

    def figure(self, cell: int) -> str:
        """What is written at the bottom of a cell."""
        return "hidden" if cell in self.covered else self.figures[cell]


def cell_rect(board: FRect, cell: int) -> FRect:
    """The square that a cell (0 to 8, row by row from the top left) takes on a square board."""
    side = board.w / 3
    return FRect(board.x + cell % 3 * side, board.y + cell // 3 * side, side, side)


def draw_board(
    canvas: Canvas, area: FRect, board: Board, tap: Callable[[int], Intent], tiles: int
) -> None:
    """Draws a board in the square `area`.

    `tap` gives what a click on each cell does. The cells fade under the ids `tiles` to `tiles + 8`,
    so two boards on one screen need different `tiles`.
    """
    for cell in range(9):
        _draw_background(canvas, cell_rect(area, cell), board, cell, tiles + cell)
        canvas.target(Spot(f"cell {cell}", cell), cell_rect(area, cell), tap(cell))
    thickness = max(2, round(area.w / 90))
    for third in (area.w / 3, area.w * 2 / 3):
        offset = round(third - thickness / 2)
        canvas.box(FRect(area.x + offset, area.y, thickness, area.h), theme.TEXT, thickness / 2)
        canvas.box(FRect(area.x, area.y + offset, area.w, thickness), theme.TEXT, thickness / 2)
    won = winning_lines(board.marks)
    for first, _, last in won:
        _draw_winning_line(canvas, area, first, last)
    for pair in reversed(board.pairs):
        _draw_pair_line(canvas, area, pair, max(abs(each.value) for each in board.pairs))
    for cell in range(9):
        _draw_mark(canvas, cell_rect(area, cell), board, cell)
        tile = tiles + cell if won or board.pairs else None
        _draw_labels(canvas, cell_rect(area, cell), board, cell, tile)
    _draw_pair_labels(canvas, area, board.pairs)


def draw_meaning(canvas: Canvas, area: FRect, legend: Legend, size: float) -> None:
    """Writes what the colours are, beside the eye that marks each figure."""
    indent, (first, *others) = 1.5 * size, legend.meaning.replace(". ", ".\n").splitlines()
    wrapped = partial(canvas.wrap, room=area.w - indent, size=size)
    # One line if it fits, or else a line for each sentence. If those run on, the second may go.
    whole = wrapped(legend.meaning)
    ways = whole if len(whole) == 1 else (*wrapped(first), *others), whole, wrapped(first)
    lines = next((way for way in ways if len(way) <= 2), ways[-1])
    left = area.centerx - (max(canvas.width(line, size) for line in lines) - indent) / 2
    canvas.icon(sprites.eye, (left - indent / 2 - 2, area.centery), 1.15 * size, theme.TEXT)
    for index, line in enumerate(lines):
        canvas.text(line, (left, area.centery + (index - (len(lines) - 1) / 2) * size * 1.25), size)


def draw_legend(canvas: Canvas, area: FRect, legend: Legend, size: float) -> None:
    """Draws the key to a board's colours, centred in `area`, with negative on the left."""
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


def _colour(board: Board, cell: int) -> Colour:
    return theme.COVER if cell in board.covered else colour_of(board.depths[cell])


def _centre(rect: FRect) -> Point:
    """Where a cell's mark goes: a little above the middle, to leave room for the number."""
    return rect.centerx, rect.y + rect.h * (0.46 if rect.h > 62 else 0.36)


def _draw_background(canvas: Canvas, rect: FRect, board: Board, cell: int, tile: int) -> None:
    """Draws a cell's colour, its frame if it has one, and stripes if its number is negative."""
    face, radius = rect.inflate(-rect.w * 0.08, -rect.h * 0.08), rect.w * 0.06
    frame = theme.MUTED if cell == canvas.hover.cell else None
    if cell == canvas.selected or canvas.focus == f"cell {cell}":
        frame = theme.CELL_TEXT
    elif cell in board.ringed:
        frame = theme.ACTIVE
    canvas.box(face, _colour(board, cell), radius, frame, 3 if rect.w > 56 else 1, tile)
    if board.figure(cell).startswith("−"):
        canvas.hatch(face.inflate(-6 - radius / 2, -6 - radius / 2))


def _draw_mark(canvas: Canvas, rect: FRect, board: Board, cell: int) -> None:
    """Draws the middle of a cell: its X or O, and how often the policy plays there."""
    side = rect.w * (0.46 if rect.w > 110 else 0.4)
    has_chance = board.chances[cell] > 1e-12
    if board.marks[cell] != "." and not has_chance:  # A ghost gives way to its percentage.
        opacity = 0.25 if cell in board.covered else 0.4 if cell in board.ghosts else 1
        canvas.mark(board.marks[cell], _centre(rect), side, opacity)
    elif board.next_mark and canvas.hover.name == f"cell {cell}":
        canvas.mark(board.next_mark, _centre(rect), side, 0.15)
    if has_chance:
        text = f"{'plays ' if rect.w > 84 else ''}{percent(board.chances[cell])}"
        canvas.text(text, _centre(rect), max(12, rect.w * 0.11), theme.CELL_TEXT, CENTRE)


def _draw_labels(canvas: Canvas, rect: FRect, board: Board, cell: int, tile: int | None) -> None:
    """Draws a cell's name, tag and number.

    If lines cross the board, pass the cell's fade id as `tile`. Each label then gets a small box of
    the cell's colour behind it, which hides the lines.
    """

    def label(text: str, at: Point, size: float, align: float, bold: bool = False) -> None:
        if text and tile is not None:
            width = canvas.width(text, size, bold)
            backing = FRect(at[0] - align * width - 2, at[1] - size * 0.55, width + 4, size * 1.1)
            canvas.box(backing, _colour(board, cell), 3, tile=tile)
        canvas.text(text, at, size, theme.CELL_TEXT, align, bold)

    margin, size = max(rect.w * 0.1, rect.w * 0.04 + 5), max(12, rect.w * 0.082)
    top = rect.y + margin + size * 0.4
    tag = board.tags.get(cell, "")
    if rect.w <= 80 and board.marks[cell] != "." and len(tag) > 2:
        tag = ""  # It would run into the mark.
    if rect.w > 62:
        if not tag or canvas.width(f"b1 {tag}", size) < rect.w - 2 * margin:
            label(CELL_NAMES[cell], (rect.x + margin, top), size, LEFT)
        label(tag, (rect.right - margin, top), size, RIGHT)
    size = max(12, rect.w * 0.125)
    figure, room = board.figure(cell), rect.w * 0.92 - 2
    if figure[1:3] == "0." and canvas.width(figure, size, bold=True) > room - 1.2 * size:
        figure = figure.replace("0.", ".")  # It is too wide, so "+0.281" becomes "+.281".
    x, y = rect.centerx, rect.bottom - margin * 0.8 - size / 2
    width = canvas.width(figure, size, bold=True)
    if figure and cell not in board.covered and width <= room - 1.2 * size:
        x += 0.6 * size  # The eye says that this is the worth of seeing the cell, not of a move.
        canvas.icon(sprites.eye, (x - width / 2 - 0.7 * size, y), size, theme.CELL_TEXT)
    label(figure, (x, y), size, CENTRE, True)


def _draw_winning_line(canvas: Canvas, area: FRect, first: int, last: int) -> None:
    """Draws the line as eight pieces that share one sprite, since a large one is slow to make."""
    start, end = (Vector2(_centre(cell_rect(area, cell))) for cell in (first, last))
    step = Vector2([round(part * canvas.scale) / canvas.scale for part in (end - start) / 8])
    for index in range(8):
        piece = start + step * index, start + step * (index + 1)
        canvas.strokes([[(end.x, end.y) for end in piece]], area.w / 60, theme.ACTIVE)


def _draw_pair_line(canvas: Canvas, area: FRect, pair: Pair, strongest: float) -> None:
    """Draws a pair's line: dotted if negative, and thicker the nearer it is to `strongest`."""
    width = area.w * (0.007 + 0.013 * abs(pair.value) / strongest)
    ends = _point_on_line(area, pair, 0), _point_on_line(area, pair, 1)
    steps = (
        max(1, round(Vector2(ends[0]).distance_to(ends[1]) / (2 * width))) if pair.value < 0 else 16
    )
    points = [_point_on_line(area, pair, step / steps) for step in range(steps + 1)]
    paths = [[point] for point in points] if pair.value < 0 else [points]
    canvas.strokes(paths, width, theme.bright(pair.value))
    for end in ends:
        canvas.dot(end, area.w * 0.034, theme.bright(pair.value))


def _draw_pair_labels(canvas: Canvas, area: FRect, pairs: Sequence[Pair]) -> None:
    """Writes each pair's number on its line, as near the middle as the other labels allow."""
    size, side = max(12, area.w / 28), area.w / 3
    top = side * 0.1 + max(12, side * 0.082) * 1.2
    # The corners with the cells' names are taken from the start.
    taken = [FRect(cell_rect(area, cell).topleft, (top + 4, top)) for cell in range(9)]
    for pair in pairs:
        label = FRect(0, 0, canvas.width(pair.figure, size, bold=True) + 10, size * 1.2 + 4)
        spots = (label.move_to(center=_point_on_line(area, pair, at)) for at in LABEL_PLACES)
        if spot := next((spot for spot in spots if spot.collidelist(taken) < 0), None):
            taken.append(spot.inflate(2, 2))
            canvas.box(spot, theme.COVER, 6, theme.bright(pair.value), thickness=1)
            canvas.text(pair.figure, spot.center, size, theme.CELL_TEXT, CENTRE, bold=True)


def _point_on_line(board: FRect, pair: Pair, share: float) -> Point:
    """The point that is `share` of the way along a pair's line.

    The line curves round any cell that lies between the two, towards the middle of the board.
    """
    start, end = (Vector2(_centre(cell_rect(board, cell))) for cell in (pair.first, pair.second))
    point = start.lerp(end, share)
    rows, columns = pair.second // 3 - pair.first // 3, pair.second % 3 - pair.first % 3
    if rows % 2 == 0 and columns % 2 == 0:  # Another cell lies halfway between them.
        sideways = (end - start).normalize().rotate(90) * board.w / 3 * 0.46
        # Not 0, or rounding errors would choose the side for a line through the middle.
        inwards = 1 if sideways.dot(board.center - start.lerp(end, 0.5)) >= -1 else -1
        point += sideways * inwards * 4 * share * (1 - share)
    return point.x, point.y
