"""The Blindfold tab: hide cells, and see what the agent imagines, plays and scores."""

from functools import partial

from explain import CELL_NAMES, Explanation, Guess
from explain.report import words
from explain.report.figures import decimals_for, percent, settled, signed

from ..commands import COMMANDS
from ..intents import Intent
from ..picture.blocks import Block, Buttons, Note, Passage, Title
from ..picture.board import Board
from ..picture.charts import Bar, Columns, Sketch, Sketches
from ..solver import Solver, Steps
from ..state import viewing
from ..state.model import State
from . import commentary, story
from .story import Story

MOST_SKETCHES = 4


def tap(cell: int) -> Intent:
    return partial(viewing.toggle_seen, cell)


def tell(state: State, solver: Solver) -> Steps[Story]:
    decision = yield from story.decide(state, solver, state.move)
    result, name = decision.result, story.agent_label(state)
    hidden = list(filter(state.hides, range(9)))
    chances = decision.explainer.partial_policy(decision.board, state.seen)
    move = int(settled(decision.chances).argmax()) if result.move is None else result.move
    habit = f"{commentary.habit(decision.board, move)} {percent(chances[move])} of the time"
    claim = words.claim(result, result.game[state.seen])
    if hidden:
        full = words.amount(result, result.full)
        text = f"Blindfolded{words.span(result)}, {claim}. Seeing all nine cells, {full}."
    else:
        text = f"With nothing hidden, {claim}. Hide a cell to find out what seeing it adds."
    chart = None if state.selected is None else _gains(result, state.selected, state.seen)
    guesses = decision.explainer.guesses(decision.board, state.seen, MOST_SKETCHES)
    shares = [guess.share for guess in guesses]
    shares.append(round(1 - sum(shares), 9))
    toggle = COMMANDS["hide"]._replace(label="Hide all" if state.seen else "Show all")
    blocks = [
        Title(f"{_sight(hidden)}, it {habit}"),
        Passage(text),
        *(_imagined(guesses, shares[-1], hidden) if hidden else []),
        *([chart, _caption(state.selected or 0, chart)] if chart else []),
        Buttons([toggle]),
        Note(
            "Its real moves obey the blindfold. It knows which moves are legal, and drops the rest."
        ),
        *story.footnotes(decision.explainer, result, chances, shares),
    ]
    board = story.faced_board(decision)
    board = story.with_chances(
        story.numbered(board, result.values, words.decimals(result)), chances
    )
    board = story.tagged(board, {result.move: "move", state.played: "played"})
    cells = [
        cell._replace(covered=True, figure="hidden") if index in hidden else cell
        for index, cell in enumerate(board.cells)
    ]
    hint = [f"{story.press(state)} a cell to hide or show it.", f"{name} must guess what is there."]
    told = Story([Board(cells)], blocks, hint, story.legend(state), result.values, chart)
    return told._replace(watched=True, headline=story.faced_headline(state))


def _sight(hidden: list[int]) -> str:
    seen = [cell for cell in range(9) if cell not in hidden]
    if not hidden or not seen:
        return "Seeing nothing" if hidden else "Seeing everything"
    if len(hidden) <= 3:
        return f"Without {story.cells_phrase(None, hidden)}"
    return (
        f"Seeing only {story.cells_phrase(None, seen) if len(seen) <= 3 else f'{len(seen)} cells'}"
    )


def _imagined(guesses: list[Guess], rest: float, hidden: list[int]) -> list[Block]:
    sketches = [Sketch(board, moves.tolist(), percent(share)) for board, share, moves in guesses]
    others = f" Other boards share {percent(rest)}." if rest else ""
    return [
        Note(f"What it imagines, and where it would play there.{others}"),
        Sketches(sketches, hidden),
    ]


def _gains(result: Explanation, cell: int, seen: int) -> Columns:
    """The Shapley formula as a picture: the mean of these bars is the cell's value."""
    gains, others = result.gains_by_size(cell), seen & ~(1 << cell)
    digits = min(3, decimals_for(gains))
    bars = [
        Bar(str(size), 0, gain, signed(gain, digits)) for size, gain in enumerate(gains.tolist())
    ]
    now = result.game[others | 1 << cell] - result.game[others]
    return Columns(bars, float(result.values[cell]), others.bit_count(), float(now))


def _caption(cell: int, chart: Columns) -> Note:
    digits = len(chart.bars[0].figure.partition(".")[2])
    return Note(
        f"What seeing {CELL_NAMES[cell]} adds with 0 to 8 other cells in sight. Just now (the dot) "
        f"it adds {signed(chart.dot, digits)}. The bars' mean (dashed), "
        f"{signed(chart.mean, digits)}, is its Shapley value."
    )
