"""The picture that Save makes: the board, its story and the settings, with no controls."""

from dataclasses import replace

from pygame import FRect

from explain.report import words

from ..picture import theme
from ..picture.blocks import Note, draw_blocks
from ..picture.canvas import Canvas
from ..picture.png import png_of
from ..solver import Solver, Steps
from ..state.model import State
from .layout import WIDE, layout_for
from .scene import Scene, scene_of
from .stage import draw_stage

SCALE = 1.5
AREAS = {
    1: (FRect(55, 100, 510, 510), FRect(620, 24, 628, 640)),
    2: (FRect(32, 140, 780, 410), FRect(844, 24, 404, 640)),
}
"""The boards' and the panel's, by the number of boards."""


def slide(state: State, solver: Solver) -> Steps[tuple[bytes, Scene]]:
    """A PNG of 1920 × 1080, and the scene on it."""
    state = replace(state, sheet="", question=None)
    scene = yield from scene_of(state, solver, "", on_page=False)
    scene = scene._replace(story=scene.story._replace(hint=()))
    board, panel = AREAS[len(scene.story.boards)]
    layout = layout_for(*WIDE)._replace(
        status=FRect(board.x, board.y - 64, board.w, 62),
        board=board,
        legend=FRect(board.x, board.bottom + 12, board.w, 24),
        moves=None,
    )
    settings = replace(
        state.settings, policy=state.player("policy").name, opponent=state.player("opponent").name
    )
    for size in range(19, 8, -2):  # The largest that fits.
        yield None
        canvas = Canvas(SCALE, selected=scene.state.selected, is_still=True)
        canvas.box(panel, theme.PANEL, 12)
        if (
            draw_blocks(canvas, panel.inflate(-48, -36), scene.story.blocks, size)
            < panel.bottom - 12
        ):
            break
    draw_stage(canvas, layout, scene)
    setup = words.setup(state.method.name, settings)
    if len(scene.story.boards) > 1:
        setup += f" · beside {words.full_label(state.player('rival').name)}"
    Note(setup).draw(canvas, FRect(32, 674, WIDE[0] - 64, 0), 17)
    width, height = (round(side * SCALE) for side in WIDE)
    return (yield from png_of(canvas.shapes, width, height)), scene
