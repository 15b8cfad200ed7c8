"""Every move: Shapley the other way round, with one cell's effect on each move."""

from explain import CELL_NAMES
from explain.report import words
from explain.report.figures import decimals_for, largest_first, shown, signed
from explain.report.names import cell_phrase, listing
from explain.sverl.methods import SHAPLEY

from ..commands import open_lens, play, select
from ..picture.blocks import Buttons, Note, Paragraph, Title
from ..picture.charts import Bar, BarChart
from ..solver import Pausable, Solver
from ..state.model import WHY, Lens, State, register
from . import boards, content, players
from .content import Content


def every_move(state: State, solver: Solver) -> Pausable[Content]:
    """How seeing the selected cell changes the chance of each legal move."""
    decision = yield from content.decide(state, solver)
    marks, source = decision.board, state.selected
    if source is None:
        source = largest_first(decision.result.values)[0]
    values = decision.whole.values[source]
    digits = decimals_for(values)
    board = boards.with_values(boards.bare(state), values, digits)
    board = boards.with_tags(board, {source: "seen"})
    cells = [c if marks[i] == "." else c._replace(figure="") for i, c in enumerate(board.cells)]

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
        BarChart(bars),
        Note("Each figure is a change in a move's probability. Before rounding, they add up to 0."),
        *map(Note, words.notes(decision.explainer, decision.result)),
        Buttons([open_lens(WHY, "Done")._replace(name="done with moves")]),
    ]
    hint, legend = [f"{content.press(state)} a cell to see its effects."], content.legend(state)
    shown_now = Content(
        [board._replace(cells=cells)], blocks, hint, legend, values, decision.result
    )
    return content.before_the_move(shown_now, state)


register(
    Lens(
        "moves",
        "Every move",
        every_move,
        tap=select,
        digit=play,
        under=WHY,
        key="D",
        help="Shapley for one move or every move",
        walks=("mistakes", "loss"),
        method=SHAPLEY,
    )
)
