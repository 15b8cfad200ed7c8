"""What the tour says on each of its steps. Every figure comes from the screen's own numbers."""

from dataclasses import replace

from explain import CELL_NAMES
from explain.report.figures import percent, signed

from ..commands import Control
from ..picture.blocks import Alert, Block, Buttons, Paragraph, Title
from ..picture.charts import BarChart, ColumnChart
from ..solver import Pausable, Solver
from ..state.model import State
from ..tour import A1, B1, C1, STEPS, is_done
from .content import PANEL_IN_SIGHT, Content, decide, press


def content(number: int, state: State, solver: Solver) -> Pausable[Content]:
    """A step's board and chart, with the tour's words in place of the lens's own."""
    step = STEPS[number]
    done = is_done(step, state)
    # Tab can select any cell, but the chart must stay the one that the words are about.
    pinned = replace(state, selected=step.goal.selected if done else None)
    shown: Content = yield from state.lens.content(pinned, solver)
    explainer, board, result, _ = yield from decide(pinned, solver)
    figures = {
        "press": press(state),
        "wrong": "" if state.selected is None else f"Not {CELL_NAMES[state.selected]}. ",
        "blocks": percent(explainer.partial_policy(board, state.seen)[B1]),
        "score": signed(result.game[state.seen]),
        "blind": signed(result.baseline),
        "gap": signed(result.full - result.baseline),
        "least": percent(result.baseline),
        "most": percent(result.full),
        "alone": signed(result.gains_by_size(A1)[0]),
        "pair": signed(result.interactions()[A1, C1]),
        **{CELL_NAMES[cell]: signed(result.values[cell]) for cell in (A1, B1, C1)},
    }
    text = step.after if done else step.before
    blocks: list[Block] = [Title(step.title), Paragraph(text.format(**figures))]
    if not done:
        request = step.request.format(**figures)
        button = Buttons([Control("step", request, step.action)])
        blocks.append(button if step.has_button else Alert(request))
    if step.has_chart:
        blocks += [block for block in shown.blocks if isinstance(block, BarChart | ColumnChart)]
    hint = [f"Tour, step {number + 1} of {len(STEPS)}.", "It uses the paper's setting."]
    return shown._replace(blocks=blocks, hint=hint, panel_in_sight=PANEL_IN_SIGHT)
