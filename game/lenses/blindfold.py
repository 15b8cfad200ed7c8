"""The Blindfold tab: hide cells, and see what the agent imagines, plays and scores."""

from explain import CELL_NAMES, Explanation, Guess
from explain.report import words
from explain.report.figures import decimals_for, percent, signed

from ..commands import COMMANDS, Control, offered
from ..picture.blocks import Block, Buttons, Heading, Note, Paragraph
from ..picture.board import Board
from ..picture.charts import Bar, ColumnChart
from ..picture.imagined import Imagined
from ..solver import Pausable, Solver
from ..state import playing, viewing
from ..state.model import ALL_CELLS, BLINDFOLD, WHY, State
from ..state.records import Lens
from . import commentary, content, hiding, players
from .content import Content

GUESSES_SHOWN = 4
PANEL_IN_SIGHT = 290


def blindfold(state: State, solver: Solver) -> Pausable[Content]:
    """What the agent plays and scores when it sees only the cells that are left in sight."""
    decision = yield from content.decide(state, solver)
    explainer, marks, result, *_ = decision
    hidden, chances = state.hidden_cells, explainer.partial_policy(marks, state.seen)
    candidates = result.move, state.played, decision.usual_moves[0]
    move = next(cell for cell in candidates if cell is not None)
    habit = f"{commentary.habit(marks, [move])} {percent(chances[move])} of the time"
    guesses = explainer.guesses(marks, state.seen, GUESSES_SHOWN)

    imagined = (
        [Imagined(guesses, hidden, marks, move), _sum(guesses, marks, move)] if hidden else []
    )
    gains = [] if state.selected is None else _gains(result, state.selected, state.seen)
    # Hiding a cell changes what it imagines, and showing one asks what that cell adds.
    has_just_shown = state.selected not in hidden
    blocks = [
        Heading(f"{hiding.without(None, hidden)}, it {habit}"),
        *([*gains, *imagined] if has_just_shown else [*imagined, *gains]),
        Paragraph(_score(result, state.seen)),
        Buttons(_controls(state)),
        Note("Its real moves obey the blindfold. It still knows which moves are legal."),
        *content.footnotes(explainer, result, chances),
    ]
    board = content.with_result(Board(marks, chances=chances, covered=hidden), result)
    board = content.with_tags(board, {state.played: "played"})
    hint = [
        f"{content.press(state)} a cell to hide or show it.",
        f"{players.policy_label(state)} must guess what is there.",
    ]
    return Content([board], blocks, hint, result, panel_in_sight=PANEL_IN_SIGHT)


def _score(result: Explanation, seen: int) -> str:
    claim = words.claim(result, result.game[seen])
    if seen == ALL_CELLS:
        return f"With nothing hidden, {claim}. Hide a cell to find out what seeing it adds."
    full = words.amount(result, result.full)
    return f"Blindfolded{words.span(result)}, {claim}. Seeing all nine cells, {full}."


def _sum(guesses: list[Guess], board: str, move: int) -> Block:
    """How the chance of a move comes from the imagined boards, worked out if all are shown."""
    if sum(guess.share for guess in guesses) < 1 - 1e-9:
        return Note("It averages its moves over all its guesses, and drops any on a taken cell.")
    mean = [sum(guess.share * guess.chances[cell] for guess in guesses) for cell in range(9)]
    legal = sum(chance for chance, mark in zip(mean, board, strict=True) if mark == ".")
    terms = [f"{percent(g.share)} × {percent(g.chances[move])}" for g in guesses]
    text = f"{CELL_NAMES[move]} gets {' + '.join(terms)} = {percent(mean[move])}."
    if legal < 1 - 1e-9:
        text += (
            f" A move on a taken cell (grey) is dropped, which leaves {percent(legal)}, and "
            f"{percent(mean[move])} / {percent(legal)} = {percent(mean[move] / legal)}."
        )
    return Note(f"{text} Figures are rounded.")


def _gains(result: Explanation, cell: int, seen: int) -> list[Block]:
    """The Shapley formula as a picture: the mean of these nine bars is the cell's value."""
    gains, others = result.gains_by_size(cell), seen & ~(1 << cell)
    now, mean = result.game[others | 1 << cell] - result.game[others], result.values[cell]
    digits = min(3, decimals_for(gains))
    bars = [Bar(str(n), 0, gain, signed(gain, digits)) for n, gain in enumerate(gains.tolist())]
    return [
        Note(f"What {CELL_NAMES[cell]} adds, with 0 to 8 other cells in sight:"),
        ColumnChart(bars, float(mean), Bar(str(others.bit_count()), 0, now, signed(now, digits))),
        Note(
            f"Just now (in pink) it adds {signed(now, digits)}. The bars' mean (dashed), "
            f"{signed(mean, digits)}, is its Shapley value."
        ),
    ]


def _controls(state: State) -> list[Control]:
    controls = [COMMANDS["hide"]] if state.seen else []
    if state.seen != ALL_CELLS:
        controls += [COMMANDS["show"], Control("play blind", "Play against it", _play_against)]
    return [*controls, *offered("blindfold", state)]


def _play_against(state: State) -> State:
    """Starts a game in Play, with the blindfold left on the agent."""
    return viewing.choose_lens(WHY, playing.choose_mode(True, playing.reset(state)))


LENS = Lens(
    BLINDFOLD,
    "Blindfold",
    blindfold,
    press=viewing.toggle_seen,
    key="B",
    help="Hide cells from the agent",
)
