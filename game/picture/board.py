"""The board: coloured cells, marks, numbers and the winning line."""

from collections.abc import Sequence

from pygame import FRect

from explain import CELL_NAMES
from explain.report.colours import colour_of, scale_of
from explain.report.figures import percent, settled, shown, signed
from explain.tictactoe.rules import EMPTY_BOARD, to_move, winning_lines

from ..input.commands import press_cell
from ..state.model import State
from ..state.reading import Reading
from . import theme
from .canvas import CENTRE, RIGHT, Canvas
from .marks import cell_rect, draw_ghost, draw_mark, mark_centre
from .pairs import draw_pair_labels, draw_pair_lines


def strengths(state: State, reading: Reading | None) -> tuple[float, ...]:
    """How deep each cell's colour is, from −1 to 1."""
    if reading is None or state.lens == "pairs":
        return (0.0,) * 9
    return tuple((settled(reading.values) / scale_of(reading.values)).tolist())


def draw_board(
    canvas: Canvas, area: FRect, state: State, reading: Reading | None, depths: Sequence[float]
) -> None:
    """`depths` are `strengths`, or on their way there in a fade."""
    board = EMPTY_BOARD if state.lens == "overall" else state.history.board
    if state.lens == "blindfold" and reading and reading.result.board:
        board = reading.result.board
    rects = [cell_rect(area, cell) for cell in range(9)]
    for cell, rect in enumerate(rects):
        _draw_tile(canvas, rect, cell, state, reading, depths[cell])
        canvas.target(f"cell {cell}", rect, press_cell(cell), cell=cell)
    _draw_grid(canvas, area)
    pairs = reading.pairs if reading else ()
    draw_pair_lines(canvas, area, pairs)
    for first, _, last in winning_lines(board):
        ends = [mark_centre(rects[cell]) for cell in (first, last)]
        canvas.strokes((0, 0), [ends], area.w * 0.02, theme.ACTIVE)
    for cell, rect in enumerate(rects):
        if board[cell] != ".":
            opacity = 0.25 if state.hides(cell) else 1.0
            draw_mark(canvas, mark_centre(rect), rect.w, board[cell], opacity)
        _draw_labels(canvas, rect, cell, state, reading)
        if reading and board == reading.result.board and board[cell] == "." and not pairs:
            _draw_chance(canvas, rect, cell, state, reading)
    draw_pair_labels(canvas, area, pairs)


def _draw_tile(
    canvas: Canvas, rect: FRect, cell: int, state: State, reading: Reading | None, depth: float
) -> None:
    tile, radius = rect.inflate(-rect.w * 0.09, -rect.h * 0.09), rect.w * 0.06
    colour = theme.COVER if state.hides(cell) else colour_of(depth)
    if cell in (state.selected, state.hover, state.pointed, reading and reading.source):
        frame = theme.ACTIVE if cell == state.selected else theme.TEXT
        canvas.framed_box(tile, colour, frame, radius)
        tile = tile.inflate(-4, -4)
    else:
        canvas.box(tile, colour, radius)
    numbered = state.lens != "pairs" and not state.hides(cell)
    if reading and numbered and shown(reading.values[cell]) < 0:
        canvas.hatch(tile.inflate(-radius / 2, -radius / 2))


def _draw_grid(canvas: Canvas, area: FRect) -> None:
    thickness = max(3, round(area.w / 80))
    for third in (area.w / 3, area.w * 2 / 3):
        offset = round(third - thickness / 2)
        canvas.box(FRect(area.x + offset, area.y, thickness, area.h), theme.TEXT, thickness / 2)
        canvas.box(FRect(area.x, area.y + offset, area.w, thickness), theme.TEXT, thickness / 2)


def _draw_labels(
    canvas: Canvas, rect: FRect, cell: int, state: State, reading: Reading | None
) -> None:
    margin, size = rect.w * 0.095, max(12, rect.w * 0.09)
    top = rect.y + margin + size * 0.4
    if reading and reading.pairs:  # Keeps the lines from running through the name.
        backing = FRect(rect.x + margin - 1, top - size / 2, size * 1.3, size)
        canvas.box(backing, theme.BACKGROUND, 3)
    canvas.text(CELL_NAMES[cell], (rect.x + margin, top), size, theme.CELL_TEXT)
    if reading is None:
        return
    tag = _tag(cell, state, reading)
    canvas.text(tag, (rect.right - margin, top), size, theme.CELL_TEXT, RIGHT, bold=True)
    if state.lens != "pairs":
        size = max(13, rect.w * 0.125)
        foot = rect.centerx, rect.bottom - rect.h * 0.06 - size * 0.62
        no_move = state.lens == "moves" and (reading.result.board or EMPTY_BOARD)[cell] != "."
        if no_move or state.hides(cell):
            word = "taken" if no_move else "hidden"
            canvas.text(word, foot, max(12, size * 0.8), theme.CELL_TEXT, CENTRE)
        else:
            canvas.text(signed(reading.values[cell]), foot, size, theme.CELL_TEXT, CENTRE, True)


def _tag(cell: int, state: State, reading: Reading) -> str:
    """A word in the corner of the cell that the panel speaks of."""
    if reading.source is not None:
        return "seen" if cell == reading.source else ""
    if cell == reading.result.move:
        return "move"
    if reading.mistake:
        return {reading.mistake.played: "plays", reading.mistake.better: "better"}.get(cell, "")
    return ""


def _draw_chance(canvas: Canvas, rect: FRect, cell: int, state: State, reading: Reading) -> None:
    """How often the policy plays an empty cell, and a ghost on the move in question."""
    centre, chance = mark_centre(rect), reading.chances[cell]
    in_question = cell in (state.focus, reading.result.move) and state.lens == "cells"
    if in_question or round(chance, 9) > 0.5:
        draw_ghost(canvas, centre, rect.w, to_move(reading.result.board or EMPTY_BOARD))
    if round(chance, 12):
        canvas.text(percent(chance), centre, max(12, rect.w * 0.11), theme.CELL_TEXT, CENTRE)
