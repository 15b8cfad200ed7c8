"""What goes above a lens's panel during a walk: where the user is, why, and the way on."""

from explain.report import verdicts
from explain.tictactoe.rules import to_move

from .. import commands, walks
from ..commands import Control
from ..picture.blocks import Alert, Block, Buttons, Heading
from ..solver import Pausable, Solver
from ..state import playing
from ..state.model import State, WalkKind
from . import boards, commentary, content
from .content import Content

TITLES = {"mistakes": "Mistakes", "differences": "Differences", "loss": "How to beat it"}


def added_to(shown: Content, kind: WalkKind, state: State, solver: Solver) -> Pausable[Content]:
    """The content with the header. That stays when the user plays on, so there is a way back."""
    stops, place, lost_game = yield from walks.route(kind, solver, state)
    explainer, board = (yield from solver.explainer(state)), state.history.board
    title, text = TITLES[kind] if stops else walks.NO_STOPS[kind], ""
    has_previous = has_next = bool(stops)
    if place is not None and lost_game:
        title += f": move {place} of {len(stops) - 1}"
        text, has_previous, has_next = _winners_move(state), place > 0, place < len(stops) - 1
    elif place is not None:
        title = f"{title.removesuffix('s')} {place + 1:,} of {len(stops):,}"
        mistake = kind == "mistakes" and (explainer.mistake(board) or explainer.blunder(board))
        if mistake and not state.awaits_guess:
            tags: dict[int | None, str] = {mistake.played: "worse", mistake.better: "better"}
            shown = shown._replace(boards=[boards.with_tags(each, tags) for each in shown.boards])
            text = verdicts.mistake(mistake)
    controls = [
        Control("previous", "Previous", commands.walk(kind, -1), enabled=has_previous),
        Control("onward", "Next", commands.walk(kind, 1), enabled=has_next),
        Control("done", "Done", playing.end_walk),
    ]
    header: list[Block] = [Heading(title), Buttons(controls), Alert(text)]
    return shown._replace(blocks=[*header, *shown.blocks], panel_in_sight=content.PANEL_IN_SIGHT)


def _winners_move(state: State) -> str:
    """Describes the last move if it was the winner's. The panel describes the agent's own moves."""
    history = state.history
    if not history.at or to_move(history.board) == state.match.side:
        return ""
    last = history.at - 1
    return f"{commentary.describe_move(history.boards[last], history.moves[last])}."
