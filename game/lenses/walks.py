"""What goes over a lens during a walk: where the user is, why, and the way on."""

from explain.report import words

from .. import acting, commands
from ..intents import Control
from ..picture.blocks import Alert, Block, Buttons, Heading
from ..solver import Solver, Steps
from ..state import playing
from ..state.model import State, WalkKind
from . import commentary, story
from .story import Story


def over(told: Story, kind: WalkKind, state: State, solver: Solver) -> Steps[Story]:
    boards, board = (yield from acting.stops(kind, solver, state)), state.history.board
    if board not in boards:  # A link can say so of any board.
        return told
    place = f"{boards.index(board) + 1:,} of {len(boards):,}"
    explainer, title, text = (yield from solver.explainer(state)), f"Difference {place}", ""
    if kind == "mistakes" and (mistake := explainer.mistake(board) or explainer.blunder(board)):
        title, text = f"Mistake {place}", words.mistake(mistake)
        tags: dict[int | None, str] = {mistake.played: "worse", mistake.better: "better"}
        told = told._replace(boards=[story.tagged(each, tags) for each in told.boards])
    elif kind == "loss":
        title = f"A game that {story.agent_label(state)} loses as {explainer.worst_case().side}"
        text = _last_move(state)
    controls = [
        Control("previous", "Previous", commands.walk(kind, -1)),
        Control("onward", "Next", commands.walk(kind, 1)),
        Control("done", "Done", playing.end_walk),
    ]
    header: list[Block] = [Heading(title), Buttons(controls), Alert(text)]
    return told._replace(blocks=[*header, *told.blocks], watched=True, chart=None)


def _last_move(state: State) -> str:
    history = state.history
    if not history.at:
        return "Step through it with Next."
    board, cell = history.boards[history.at - 1], history.moves[history.at - 1]
    return f"{commentary.deed(board, cell)}. {commentary.verdict(board, cell)}".strip()
