"""What the tour says on each of its steps. Every figure comes from the screen's own numbers."""

from dataclasses import replace
from typing import NamedTuple

from explain import CELL_NAMES
from explain.report.figures import percent, signed

from .. import tour
from ..commands import Control
from ..picture.blocks import Alert, Block, Buttons, Paragraph, Title
from ..picture.charts import BarChart, ColumnChart
from ..solver import Pausable, Solver
from ..state.model import State
from ..tour import A1, B1, C1
from .content import PANEL_IN_SIGHT, Content, decide, press


class Words(NamedTuple):
    """What one step says. Each text can have gaps, which `content` fills with figures."""

    title: str
    before: str
    request: str
    """What to do: the label of the step's button, if it has one."""
    after: str
    has_chart: bool = True
    """Whether the lens's chart is shown. It waits for the step that says what it means."""


WORDS = (
    Words(
        "Hide a cell",
        "Minimax, a perfect player, has O and must block on b1. A win scores +1, a draw 0 and a "
        "loss −1. As in the paper, it expects a perfect opponent, so it scores {score}.",
        "{press} the X on a1 to hide it.",
        "Now Minimax has to guess what is on a1, going by its past games. It blocks only {blocks} "
        "of the time, and its average score falls to {score}.",
        has_chart=False,
    ),
    Words(
        "Hide them all",
        "How well does Minimax do when it sees nothing at all?",
        "Hide all",
        "Blind, it knows only which moves are legal. It blocks just {blocks} of the time and "
        "scores {score}. So seeing the board is worth {gap}. How much of that does each cell earn?",
    ),
    Words(
        "A cell's fair share",
        "Blind, Minimax scores {score}. What does one cell add?",
        "{press} the X on a1 to show it.",
        "Each bar is what seeing a1 adds when 0, 1, … 8 other cells are in sight. Alone it adds "
        "{alone}. The bars' mean, {a1}, is a1's fair share: its Shapley value.",
    ),
    Words(
        "The shares add up",
        "Each cell shows its share of the score, a method called SVERL-P. The deeper the teal, the "
        "more it helps to see that cell. Striped pink would mean that seeing it hurts.",
        "{wrong}Which cell mirrors a1? {press} it.",
        "Cells that play the same part get equal shares, here {c1}. That rule is called symmetry. "
        "All nine add up to {gap}, the whole gain from seeing. That one is called efficiency.",
    ),
    Words(
        "The move, or the score?",
        "A new board, and a new method. The one named Shapley shares out a move's chance: seeing "
        "lifts the winning c1 from {least} to {most}. A pink cell makes that move less likely.",
        "Share out the score again",
        "This is SVERL-P again. Seeing adds {gap} to the score, as all three moves win in the end. "
        "Both are Shapley values: one says what drives a move, the other whether it matters.",
    ),
    Words(
        "One move, or all of them?",
        "So far the cells were hidden for one move only, which is called local. Any first move can "
        "still draw, so here seeing is worth {gap}.",
        "Global: hide them for the whole game",
        "Blind to the end, Minimax scores {blind}. Now every cell has a share, for the threats "
        "that will appear on it later.",
    ),
    Words(
        "Guessing what is hidden",
        "Minimax guesses hidden cells from its past games, which makes a1 worth {a1}.",
        "Treat all boards as equally likely",
        "Now a1 is worth {a1} and b1 {b1}: change the guess, and the shares change. Seeing a pink "
        "cell misleads it.",
    ),
    Words(
        "Better together",
        "One X on the bottom row is no threat, but two are.",
        "Show pairs",
        "Seen together, a1 and c1 add {pair} more, on average, than they do apart. (Only by chance "
        "is that also a1's share.) Finish takes you back to your own game.",
    ),
)


def content(number: int, state: State, solver: Solver) -> Pausable[Content]:
    """A step's board and chart, with the tour's words in place of the lens's own."""
    step, said = tour.STEPS[number], WORDS[number]
    is_done = tour.is_done(step, state)
    # Tab can select any cell, but the chart must stay the one that the words are about.
    pinned = replace(state, selected=step.goal.selected if is_done else None)
    shown: Content = yield from state.lens.content(pinned, solver)
    explainer, board, _, result, _ = yield from decide(pinned, solver)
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
    blocks: list[Block] = [Title(said.title)]
    blocks.append(Paragraph((said.after if is_done else said.before).format(**figures)))
    if not is_done:
        request = said.request.format(**figures)
        button = Buttons([Control("step", request, step.action)])
        blocks.append(button if step.has_button else Alert(request))
    if said.has_chart:
        blocks += [block for block in shown.blocks if isinstance(block, BarChart | ColumnChart)]
    hint = [f"Tour, step {number + 1} of {len(tour.STEPS)}.", "It uses the paper's setting."]
    return shown._replace(blocks=blocks, hint=hint, panel_in_sight=PANEL_IN_SIGHT)
