"""Every move: Shapley the other way round, with one cell's effect on each move."""

from explain import CELL_NAMES
from explain.report import words
from explain.report.figures import decimals_for, largest_first, shown, signed

from ..commands import COMMANDS
from ..picture.blocks import Buttons, Note, Passage, Title
from ..picture.charts import Bar, Rows
from ..solver import Solver, Steps
from ..state.model import State
from . import story
from .story import Story


def tell(state: State, solver: Solver) -> Steps[Story]:
    decision = yield from story.decide(state, solver, state.move)
    marks, source = decision.board, state.selected
    if source is None:
        source = largest_first(decision.result.values)[0]
    values = decision.whole.values[source]
    digits = decimals_for(values)
    board = story.tagged(story.numbered(story.bare_board(state), values, digits), {source: "seen"})
    cells = [c if marks[i] == "." else c._replace(figure="") for i, c in enumerate(board.cells)]

    moves = [move for move in largest_first(values) if marks[move] == "."]
    effects = [
        f"{verb} {words.listing([CELL_NAMES[m] for m in moves if shown(values[m], digits) == top])}"
        for verb, top in (
            ("favours", shown(values.max(), digits)),
            ("works against", shown(values.min(), digits)),
        )
        if top
    ]
    effect = f"most {', and most '.join(effects)}" if effects else "shifts no move"
    chart = Rows(
        [Bar(f"Playing {CELL_NAMES[m]}", 0, values[m], signed(values[m], digits), m) for m in moves]
    )
    blocks = [
        Title(f"How does seeing {CELL_NAMES[source]} sway every move?"),
        Passage(
            f"For {story.agent_label(state)}, seeing {words.cell_phrase(marks, source)} {effect}."
        ),
        chart,
        Note("Each figure is a change in a move's probability. Before rounding, they add up to 0."),
        *map(Note, words.notes(decision.explainer, decision.result)),
        Buttons([COMMANDS["moves"]._replace(name="done with moves", label="Done")]),
    ]
    hint = [f"{story.press(state)} a cell to see its effects."]
    return Story([board._replace(cells=cells)], blocks, hint, story.legend(state), values, chart)
