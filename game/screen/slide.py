"""The picture that Save makes: the board, its panel and the settings, with no controls."""

from dataclasses import replace

from pygame import FRect

from explain.report import words

from ..lenses import players
from ..lenses.content import before_the_move
from ..picture import theme
from ..picture.blocks import Note, draw_blocks
from ..picture.canvas import Canvas
from ..picture.shapes import encode_png
from ..solver import Pausable, Solver
from ..state.lens import CHALLENGE_LENSES
from ..state.model import OPENING, State
from .layout import WIDE, layout_for
from .scene import Scene, scene_of
from .stage import draw_stage

SCALE = 1.5
AREAS = {
    1: (FRect(55, 100, 510, 510), FRect(620, 24, 628, 640)),
    2: (FRect(32, 140, 780, 410), FRect(844, 24, 404, 640)),
}
"""The boards' and the panel's, by the number of boards."""


def slide(state: State, solver: Solver) -> Pausable[tuple[bytes, Scene]]:
    """A PNG of 1920 × 1080, and the scene on it. It shows the position as the agent faced it."""
    scene = yield from scene_of(state, solver)
    scene = scene._replace(content=before_the_move(scene.content, state)._replace(hint=()))
    board, panel = AREAS[len(scene.content.boards)]
    layout = layout_for(WIDE, 1)._replace(
        status=FRect(board.x, board.y - 64, board.w, 62),
        board=board,
        legend=FRect(board.x, board.bottom + 12, board.w, 24),
        moves=None,
    )
    for size in range(19, 8, -2):  # The largest that fits.
        yield None
        canvas = Canvas(SCALE, selected=scene.state.selected, for_export=True)
        canvas.box(panel, theme.PANEL, 12)
        if (
            draw_blocks(canvas, panel.inflate(-48, -36), scene.content.blocks, size)
            < panel.bottom - 12
        ):
            break
    draw_stage(canvas, layout, scene)
    Note(_setup(state)).draw(canvas, FRect(32, 674, WIDE[0] - 64, 0), 17)
    width, height = (round(side * SCALE) for side in WIDE)
    return (yield from encode_png(canvas.shapes, width, height)), scene


def _setup(state: State) -> str:
    """The method, the agents and the settings on one line, so that no number travels unlabelled."""
    agents = players.full_label(state.settings.policy, state)
    if state.lens.compares:
        agents += f" beside {players.full_label(state.rival, state)}"
    if state.lens_name in CHALLENGE_LENSES:  # These keep to the usual settings.
        return words.setup(state.method.name, OPENING.settings, agents)
    settings = replace(state.settings, opponent=state.player("opponent").name)
    return words.setup(state.method.name, settings, agents)
