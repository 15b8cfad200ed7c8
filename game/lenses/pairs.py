"""The Pairs tab: cells that add more, or less, together than apart."""

from itertools import combinations

import numpy as np

from explain import CELL_NAMES, Explanation
from explain.report import words
from explain.report.figures import decimals_for, largest_first, shown, signed

from ..picture.blocks import Note, Passage, Title
from ..picture.board import Legend, Pair
from ..picture.charts import Bar, Rows
from ..solver import Solver, Steps
from ..state.model import State
from . import story
from .story import Story

MOST = 4
LEGEND = Legend("less together", "more together", for_pairs=True)


def tell(state: State, solver: Solver) -> Steps[Story]:
    decision = yield from story.decide(state, solver, state.move)
    result, pairs = decision.result, strongest(decision.result, state.selected)
    scope = "" if state.selected is None else f" with {CELL_NAMES[state.selected]}"
    title, text = f"No pair{scope} interacts", "No two add more or less together than apart."
    if pairs:
        first, second, value, figure = pairs[0]
        both = story.cells_phrase(decision.board, [first, second])
        names = f"{CELL_NAMES[first]} and {CELL_NAMES[second]}"
        title = f"Cells {names} {'work together' if value > 0 else 'overlap'}"
        text = (
            f"Seen together, {both} add {figure[1:]} {'more' if value > 0 else 'less'} than apart."
        )
    chart = Rows(
        [Bar(f"{CELL_NAMES[a]} with {CELL_NAMES[b]}", 0, v, figure) for a, b, v, figure in pairs]
    )
    blocks = [
        Title(title),
        Passage(text),
        chart,
        Note("A negative pair overlaps: one cell tells some of what the other would."),
        Note(f"{words.question(result)} {words.units(result)}"),
        *map(Note, words.notes(decision.explainer, result)),
    ]
    wish = "a cell to see its own pairs" if state.selected is None else "it again for all pairs"
    board = story.tagged(story.bare_board(state), {result.move: "move"})._replace(pairs=pairs)
    return Story([board], blocks, [f"{story.press(state)} {wish}."], LEGEND, result.values, chart)


def strongest(result: Explanation, cell: int | None) -> list[Pair]:
    """Half of each sign where there are enough, those that work together first."""
    interactions = result.interactions()
    cells = [pair for pair in combinations(range(9), 2) if cell in (None, *pair)]
    values = np.array([interactions[pair] for pair in cells])
    digits = decimals_for(values)
    ranked = [i for i in largest_first(values) if shown(values[i], digits)]
    more, less = ([i for i in ranked if values[i] * sign > 0] for sign in (1, -1))
    chosen = more[: max(MOST // 2, MOST - len(less))]
    chosen += less[: MOST - len(chosen)]
    return [Pair(*cells[i], float(values[i]), signed(values[i], digits)) for i in chosen]
