"""Every move: Shapley the other way round, with one cell's effect on each move."""

from explain import CELL_NAMES
from explain.report import words
from explain.report.figures import decimals_for, largest_first, shown, signed
from explain.report.names import cell_phrase, listing
from explain.sverl.methods import SHAPLEY

from ..commands import open_lens
from ..picture.blocks import Buttons, Note, Paragraph, Title
from ..picture.board import Legend
from ..picture.charts import Bar, BarChart
from ..solver import Pausable, Solver
from ..state.model import WHY, State
from ..state.records import Lens
from . import content, players
from .content import Content


def every_move(state: State, solver: Solver) -> Pausable[Content]:
    """How seeing the selected cell changes the chance of each legal move."""
    decision = yield from content.decide(state, solver)
    marks, source = decision.board, state.selected
    if source is None:
        source = largest_first(decision.result.values)[0]
    values = decision.explainer.explain(marks, SHAPLEY.name).values[source]
    digits = decimals_for(values)
    board = content.with_values(content.game_board(state), values, digits)
    board = content.with_tags(board, {source: "seen"})
    figures = [figure if marks[cell] == "." else "" for cell, figure in enumerate(board.figures)]

    moves = [move for move in largest_first(values) if marks[move] == "."]
    effects = [
        f"{verb} {listing([CELL_NAMES[m] for m in moves if shown(values[m], digits) == top])}"
        for verb, top in (
            ("favours", shown(values.max(), digits)),
            ("works against", shown(values.min(), digits)),
        )
        if top
    ]
    effect = f"most {', and most '.join(effects)}" if effects else "shifts no move"
    bars = [
        Bar(f"Playing {CELL_NAMES[m]}", 0, values[m], signed(values[m], digits), m) for m in moves
    ]
    blocks = [
        Title(f"How does seeing {CELL_NAMES[source]} sway every move?"),
        Paragraph(
            f"For {players.policy_label(state)}, seeing {cell_phrase(marks, source)} {effect}."
        ),
        BarChart(bars, "The change in each move's chance"),
        Note("Each figure is a change in a move's probability. Before rounding, they add up to 0."),
        *map(Note, words.notes(decision.explainer, decision.result)),
        Buttons([open_lens(WHY, "Done")._replace(name="done with moves")]),
    ]
    meaning = f"Colours: what seeing {CELL_NAMES[source]} adds to the chance of each move."
    figure = f"seeing {CELL_NAMES[source]} adds {{}} to the chance of playing here"
    legend = Legend(meaning, SHAPLEY.lowers, SHAPLEY.raises, figure=figure)
    board = board._replace(figures=figures, legend=legend)
    hint = [f"{content.press(state)} a cell to see its effects."]
    return Content([board], blocks, hint, decision.result)


LENS = Lens(
    "moves",
    "Every move",
    every_move,
    played_by=("digit",),
    under=WHY,
    key="D",
    help="Shapley for one move or every move",
    method=SHAPLEY,
)
