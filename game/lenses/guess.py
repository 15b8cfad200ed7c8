"""For a class: no colours until the student has guessed the cell that matters most."""

from functools import partial

from explain import CELL_NAMES, Explanation
from explain.report import words
from explain.report.figures import signed
from explain.tictactoe.rules import to_move

from ..intents import Intent
from ..picture.blocks import Alert, Block, Note, Passage, Title
from ..solver import Solver, Steps
from ..state import viewing
from ..state.model import State
from . import commentary, story
from .story import Story


def tap(cell: int) -> Intent:
    return partial(viewing.guess, cell)


def tell(state: State, solver: Solver) -> Steps[Story]:
    result = (yield from story.decide(state, solver, None)).result
    board, name = result.board or "", story.agent_label(state)
    deed = "" if state.played is None else f"{commentary.deed(board, state.played)}. "
    blocks = [
        Title("Which cell matters most?"),
        Passage(f"{deed}Guess: seeing which cell matters most to {name} as {to_move(board)}?"),
        Note(words.question(result)),
    ]
    hint = [f"{story.press(state)} the cell that matters most."]
    return Story([story.bare_board(state)], blocks, hint, headline="Your guess")


def verdict(state: State, result: Explanation) -> list[Block]:
    cell = state.guesses.get(state.puzzle)
    if cell is None:
        return []
    if not (best := story.top_cells(result)):
        return [Alert("A trick question: no cell matters here.")]
    figure = signed(result.values[cell], words.decimals(result))
    opening = "Right" if cell in best else "Not quite"
    return [Alert(f"{opening}: you guessed {CELL_NAMES[cell]}, which has {figure}.")]
