"""What goes over a lens during a walk: where the user is, why, and the way on."""

from explain.report import words
from explain.tictactoe.rules import to_move

from .. import acting, commands
from ..intents import Control
from ..picture.blocks import Alert, Block, Buttons, Heading
from ..solver import Solver, Steps
from ..state import playing
from ..state.model import Lens, State, WalkKind
from . import commentary, story
from .story import Story

TITLES = {"mistakes": "Mistakes", "differences": "Differences", "loss": "How to beat it"}
ONE_BOARD = Lens.WHY, Lens.MOVES, Lens.BLINDFOLD, Lens.PAIRS
LENSES = {"mistakes": ONE_BOARD, "differences": (Lens.COMPARE,), "loss": ONE_BOARD}
"""Where each kind of walk shows."""


def over(told: Story, kind: WalkKind, state: State, solver: Solver) -> Steps[Story]:
    """It stays when the user plays on from a stop, so that there is always a way on and back."""
    boards, board = (yield from acting.stops(kind, solver, state)), state.history.board
    explainer, title, text = (yield from solver.explainer(state)), TITLES[kind], ""
    place = boards.index(board) if state.walking and board in boards else None
    is_first = is_last = False
    if place is not None and kind == "loss":
        title += f": move {place} of {len(boards) - 1}"
        text, is_first, is_last = _winners_move(state), place == 0, place == len(boards) - 1
    elif place is not None:
        title = f"{title.removesuffix('s')} {place + 1:,} of {len(boards):,}"
        if kind == "mistakes" and (mistake := explainer.mistake(board) or explainer.blunder(board)):
            tags: dict[int | None, str] = {mistake.played: "worse", mistake.better: "better"}
            told = told._replace(boards=[story.tagged(each, tags) for each in told.boards])
            text = words.mistake(mistake)
    controls = [
        Control("previous", "Previous", commands.walk(kind, -1), enabled=not is_first),
        Control("onward", "Next", commands.walk(kind, 1), enabled=not is_last),
        Control("done", "Done", playing.end_walk),
    ]
    header: list[Block] = [Heading(title), Buttons(controls), Alert(text)]
    return told._replace(blocks=[*header, *told.blocks], watched=True, chart=None)


def _winners_move(state: State) -> str:
    """The agent's own moves are the panel's to tell."""
    history = state.history
    if not history.at or to_move(history.board) == state.you:
        return ""
    return f"{commentary.deed(history.boards[history.at - 1], history.moves[history.at - 1])}."
