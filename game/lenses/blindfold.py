"""The Blindfold tab: hide cells, and see what the agent imagines, plays and scores."""

from explain import CELL_NAMES, Explanation, Guess
from explain.report import words
from explain.report.figures import decimals_for, percent, signed

from ..commands import COMMANDS, Control
from ..picture.blocks import Block, Buttons, Note, Paragraph, Title
from ..picture.board import Board
from ..picture.charts import Bar, ColumnChart, SmallBoards
from ..solver import Pausable, Solver
from ..state import playing, viewing
from ..state.model import ALL_CELLS, BLINDFOLD, WHY, Lens, State, register
from . import commentary, content, players
from .content import Content

MOST_IMAGINED = 4
PANEL_IN_SIGHT = 326


def blindfold(state: State, solver: Solver) -> Pausable[Content]:
    """What the agent plays and scores when it sees only the cells that are left in sight."""
    decision = yield from content.decide(state, solver)
    explainer, result, hidden = decision.explainer, decision.result, state.hidden_cells
    chances = explainer.partial_policy(decision.board, state.seen)
    move = content.likeliest_move(decision) if result.move is None else result.move
    habit = f"{commentary.habit(decision.board, move)} {percent(chances[move])} of the time"
    guesses = explainer.guesses(decision.board, state.seen, MOST_IMAGINED)
    shares = [guess.share for guess in guesses]
    shares.append(round(1 - sum(shares), 9))

    imagined = _imagined(guesses, shares[-1], hidden) if hidden else []
    gains = [] if state.selected is None else _gains(result, state.selected, state.seen)
    # Hiding a cell changes what it imagines, and showing one asks what that cell adds.
    has_just_shown = state.selected not in hidden
    charts = [*gains, *imagined] if has_just_shown else [*imagined, *gains]
    score = Paragraph(_score(result, state.seen))
    blocks = [
        Title(f"{_sight(hidden)}, it {habit}"),
        *([*charts, score] if state.is_small else [score, *imagined, *gains]),
        Buttons(_controls(state)),
        Note("Its real moves obey the blindfold. It still knows which moves are legal."),
        *content.footnotes(explainer, result, chances, shares),
    ]
    board = content.with_result(Board(decision.board, chances=chances, covered=hidden), result)
    board = content.with_tags(board, {state.played: "played"})
    hint = [
        f"{content.press(state)} a cell to hide or show it.",
        f"{players.policy_label(state)} must guess what is there.",
    ]
    return Content([board], blocks, hint, result, panel_in_sight=PANEL_IN_SIGHT)


def _sight(hidden: list[int]) -> str:
    """Says which cells the agent sees, in as few words as will do."""
    seen = [cell for cell in range(9) if cell not in hidden]
    if not hidden or not seen:
        return "Seeing nothing" if hidden else "Seeing everything"
    if len(hidden) <= 3:
        return f"Without {content.cells_phrase(None, hidden)}"
    few = content.cells_phrase(None, seen) if len(seen) <= 3 else f"{len(seen)} cells"
    return f"Seeing only {few}"


def _score(result: Explanation, seen: int) -> str:
    claim = words.claim(result, result.game[seen])
    if seen == ALL_CELLS:
        return f"With nothing hidden, {claim}. Hide a cell to find out what seeing it adds."
    full = words.amount(result, result.full)
    return f"Blindfolded{words.span(result)}, {claim}. Seeing all nine cells, {full}."


def _imagined(guesses: list[Guess], rest: float, hidden: list[int]) -> list[Block]:
    others = f" Other boards share {percent(rest)}." if rest else ""
    return [
        Note(f"What it imagines, and where it would play.{others}"),
        SmallBoards(guesses, hidden),
    ]


def _gains(result: Explanation, cell: int, seen: int) -> list[Block]:
    """The Shapley formula as a picture: the mean of these nine bars is the cell's value."""
    gains, others = result.gains_by_size(cell), seen & ~(1 << cell)
    now, mean = result.game[others | 1 << cell] - result.game[others], result.values[cell]
    digits = min(3, decimals_for(gains))
    bars = [Bar(str(n), 0, gain, signed(gain, digits)) for n, gain in enumerate(gains.tolist())]
    return [
        Note(f"What {CELL_NAMES[cell]} adds, with 0 to 8 other cells in sight:"),
        ColumnChart(bars, float(mean), others.bit_count(), float(now)),
        Note(
            f"Just now (the dot) it adds {signed(now, digits)}. The bars' mean (dashed), "
            f"{signed(mean, digits)}, is its Shapley value."
        ),
    ]


def _controls(state: State) -> list[Control]:
    controls = [COMMANDS["hide"]] if state.seen else []
    if state.seen != ALL_CELLS:
        controls += [COMMANDS["show"], Control("play blind", "Play against it", _play_against)]
    return controls


def _play_against(state: State) -> State:
    """Starts a game in Play, with the blindfold left on the agent."""
    return viewing.choose_lens(WHY, playing.choose_mode(True, playing.reset(state)))


register(
    Lens(
        BLINDFOLD,
        "Blindfold",
        blindfold,
        press=viewing.toggle_seen,
        key="B",
        help="Hide cells from the agent",
        walks=("mistakes", "loss"),
        pauses_opponent=True,
    )
)
