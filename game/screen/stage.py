"""The middle of the screen: whose move it is, the board, its legend and the moves so far."""

from pygame import FRect

from ..lenses import cell_intent, review
from ..picture import buttons, theme
from ..picture.board import draw_board, draw_legend
from ..picture.buttons import TOUCH_SIZE
from ..picture.canvas import CENTRE, Canvas, columns
from . import controls
from .layout import Layout
from .scene import Scene, headline


def draw_stage(canvas: Canvas, layout: Layout, scene: Scene) -> None:
    """Draws the headline and the hint, the board or boards, the legend and the move strip."""
    state, content, wide = scene.state, scene.content, layout.kind == "wide"
    areas = columns(layout.board, len(content.boards), 10)
    for index, (area, board) in enumerate(zip(areas, content.boards, strict=True)):
        square = FRect(area.x, area.bottom - area.w, area.w, area.w)
        caption, size = canvas.fit_text(board.caption, area.w, layout.text_size - 1, bold=True)
        canvas.text(caption, (area.centerx, area.y + 11), size, align=CENTRE, bold=True)
        draw_board(canvas, square, board, cell_intent(state), tiles=9 * index)
    if content.legend:
        draw_legend(canvas, layout.legend, content.legend, 14 if wide else 12)

    status = layout.status
    if layout.moves:
        _draw_moves(canvas, layout.moves, scene)
    elif not (wide or state.tour):
        ends = (
            FRect(status.topleft, (TOUCH_SIZE, TOUCH_SIZE)),
            FRect(status.right - TOUCH_SIZE, status.y, TOUCH_SIZE, TOUCH_SIZE),
        )
        for rect, control in zip(ends, controls.arrows(state), strict=True):
            buttons.chip(canvas, rect, control, 24, theme.BACKGROUND)
        status = status.inflate(-2 * TOUCH_SIZE, 0)
    title = headline(scene, for_player=not canvas.for_export)
    title, size = canvas.fit_text(title, status.w, 26 if wide else 17, bold=True)
    canvas.text(title, (status.centerx, status.y + status.h * 0.33), size, align=CENTRE, bold=True)
    size = 16 if wide else 12
    hints = (" ".join(content.hint[:count]).strip() for count in range(len(content.hint), 0, -1))
    hint = next((hint for hint in hints if canvas.width(hint, size) <= status.w), "")
    canvas.text(hint, (status.centerx, status.y + status.h * 0.77), size, theme.MUTED, CENTRE)


def _draw_moves(canvas: Canvas, area: FRect, scene: Scene) -> None:
    """Draws the move strip. Its arrows stay at the ends, to be clicked again and again."""
    back, forward = controls.arrows(scene.state)
    moves, inner = review.move_strip(scene.state), area.inflate(-2 * (36 + 3), 0)
    width = min(66, inner.w / len(moves))
    buttons.chip(canvas, FRect(area.topleft, (36, area.h)), back, 22)
    for index, move in enumerate(moves):
        if width < 56:  # The order tells whose move it was, and ?? goes under the cell.
            cell = move.label.split()[-1].replace("start", "0")
            move = move._replace(label=cell[:2], note=cell[2:])
        buttons.chip(
            canvas, FRect(inner.x + index * width + 1, area.y, width - 2, area.h), move, 14
        )
    buttons.chip(canvas, FRect(area.right - 36, area.y, 36, area.h), forward, 22)
