"""The Pairs tab: cells that add more, or less, together than apart."""

from itertools import combinations, groupby

import numpy as np

from explain import CELL_NAMES, Explanation
from explain.report import words
from explain.report.figures import decimals_for, denoised, largest_first, shown, signed

from ..picture.blocks import Note, Paragraph, Title
from ..picture.board import Legend, Pair
from ..picture.charts import Bar, BarChart
from ..solver import Pausable, Solver
from ..state.model import PAIRS, State
from ..state.records import Lens
from . import content
from .content import Content

USUAL_PAIRS = 4
LEGEND = Legend(
    "Lines: what seeing two cells together adds, beyond seeing each apart.",
    "less together",
    "more together",
    for_pairs=True,
)


def pairs(state: State, solver: Solver) -> Pausable[Content]:
    """Lines between the cells that interact most, or between the selected cell and others."""
    decision = yield from content.decide(state, solver)
    result, chosen = decision.result, strongest(decision.result, state.selected)
    scope = "" if state.selected is None else f" with {CELL_NAMES[state.selected]}"
    title, text = f"No pair{scope} interacts", "No two add more or less together than apart."
    if chosen:
        largest = max(chosen, key=lambda pair: round(abs(pair.value), 9))
        first, second, value, figure = chosen[0] if state.selected is None else largest
        both = content.cells_phrase(decision.board, [first, second])
        verb, amount = ("work together", "more") if value > 0 else ("overlap", "less")
        title = f"Cells {CELL_NAMES[first]} and {CELL_NAMES[second]} {verb}"
        text = f"Seen together, {both} add {figure[1:]} {amount} than apart."
    blocks = [
        Title(title),
        Paragraph(text),
        BarChart(
            [
                Bar(f"{CELL_NAMES[a]} with {CELL_NAMES[b]}", 0, v, shows)
                for a, b, v, shows in chosen
            ],
            "What each pair adds beyond its cells apart",
        ),
        Note("A negative pair overlaps: one cell tells some of what the other would."),
        Note(f"{words.question(result)} {words.units(result)}"),
        *map(Note, words.notes(decision.explainer, result)),
    ]
    wish = "a cell to see its own pairs" if state.selected is None else "it again for all pairs"
    board = content.with_tags(content.game_board(state), {result.move: "move"})
    board = board._replace(pairs=chosen, values=result.values, legend=LEGEND)
    return Content([board], blocks, [f"{content.press(state)} {wish}."], result)


def strongest(result: Explanation, cell: int | None) -> list[Pair]:
    """The pairs that interact most: about two of each sign, those that work together first.

    Pairs with the same value, such as mirror images, are shown together or not at all. With `cell`,
    only its own pairs count.
    """
    interactions = result.interactions()
    cells = [pair for pair in combinations(range(9), 2) if cell in (None, *pair)]
    values = denoised(np.array([interactions[pair] for pair in cells]))
    digits = decimals_for(values)
    ranked = [i for i in largest_first(values) if shown(values[i], digits)]
    more, less = ([i for i in ranked if values[i] * sign > 0] for sign in (1, -1))
    chosen: list[int] = []
    for same_sign, other_sign in (more, less), (less, more):
        wanted, taken = max(USUAL_PAIRS // 2, USUAL_PAIRS - len(other_sign)), list[int]()
        for tied in (list(group) for _, group in groupby(same_sign, key=values.__getitem__)):
            if len(taken) >= wanted or (taken and len(taken) + len(tied) > USUAL_PAIRS):
                break
            taken += tied
        chosen += taken
    return [Pair(*cells[i], float(values[i]), signed(values[i], digits)) for i in chosen]


LENS = Lens(PAIRS, "Pairs", pairs, played_by=("digit",), key="I", help="Cells that work together")
