"""The picture that Save makes: the board, its panel and the settings, with no controls."""

from dataclasses import replace

from pygame import FRect

from explain.report import words

from ..lenses import players
from ..lenses.content import before_the_move
from ..picture import theme
from ..picture.blocks import Buttons, Choices, Note, draw_blocks
from ..picture.canvas import CENTRE, Canvas
from ..picture.shapes import encode_png
from ..solver import Pausable, Solver
from ..state.lens import CHALLENGE_LENSES
from ..state.model import OPENING, State
from .compose import draw_boards
from .scene import Scene, headline, scene_of

SCALE = 1.5  # The picture is laid out in 1280 × 720 points.
AREAS = {
    1: (FRect(55, 100, 510, 510), FRect(620, 24, 628, 640)),
    2: (FRect(32, 146, 780, 404), FRect(844, 24, 404, 640)),
}
"""The rectangle for the boards and the one for the panel, by the number of boards."""


def slide(state: State, solver: Solver) -> Pausable[tuple[bytes, Scene]]:
    """A PNG of 1920 × 1080, and the scene on it. It shows the position as the agent faced it."""
    scene = yield from scene_of(state, solver)
    scene = scene._replace(content=before_the_move(scene.content, state))
    blocks = [block for block in scene.content.blocks if not isinstance(block, Buttons | Choices)]
    area, panel = AREAS[len(scene.content.boards)]
    for size in range(19, 8, -2):  # Find the largest size of text at which the blocks fit.
        yield None
        canvas = Canvas(SCALE, selected=scene.state.selected)
        canvas.box(panel, theme.PANEL, 12)
        if draw_blocks(canvas, panel.inflate(-48, -36), blocks, size) < panel.bottom - 12:
            break
    draw_boards(canvas, area, FRect(area.x, area.bottom + 12, area.w, 24), scene, 15)
    title = headline(scene, for_player=False)
    canvas.text(title, (area.centerx, area.y - 44), 26, align=CENTRE, bold=True, room=area.w)
    Note(_setup(state)).draw(canvas, FRect(32, 674, 1216, 0), 17)
    return (yield from encode_png(canvas.shapes, 1920, 1080)), scene


def _setup(state: State) -> str:
    """The method, the agents and the settings on one line, so that no number travels unlabelled."""
    agents = players.full_label(state.settings.policy, state)
    if state.lens.compares:
        agents += f" beside {players.full_label(state.rival, state)}"
    if state.lens_name in CHALLENGE_LENSES:  # These keep to the usual settings.
        return words.setup(state.method.name, OPENING.settings, agents)
    settings = replace(state.settings, opponent=state.player("opponent").name)
    return words.setup(state.method.name, settings, agents)
