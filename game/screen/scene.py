"""A state with all that follows from it, ready to be drawn or spoken."""

from typing import NamedTuple

from explain.report.figures import percent
from explain.tictactoe.rules import is_finished, to_move

from .. import lenses
from ..commands import COMMANDS, SolverAction, cell_intent
from ..hosts.host import Host
from ..lenses import players
from ..lenses.content import Content, without_numbers
from ..solver import Pausable, Solver
from ..state.history import UNKNOWN, USER
from ..state.model import State
from . import dialogs, questions


class Scene(NamedTuple):
    """All that is on screen, before it is laid out for a window."""

    state: State
    content: Content
    dialog: dialogs.DialogContent | None = None
    notice: str = ""

    @property
    def has_moves(self) -> bool:
        """Whether the board is that of the user's game, so that one can step through its moves."""
        return self.state.lens.has_position and not self.content.bar


def scene_of(
    state: State, solver: Solver, notice: str = "", host: Host | None = None
) -> Pausable[Scene]:
    """Works out the scene for a state. Without a host it is for a picture, and has no dialog."""
    state = state.with_preview
    make = state.underway.activity.content if state.underway else lenses.content_of
    try:
        content = (
            lenses.waiting_for_file(state) if state.missing else (yield from make(state, solver))
        )
    except ValueError as error:  # A user's function fails under these settings.
        content = without_numbers(state, "There are no values to show", str(error))
        content = content._replace(bar=[COMMANDS["leave"]] if state.underway else [])
    board = state.history.board
    is_move = isinstance(cell_intent("tap", state, 0), SolverAction)
    if is_move and not (is_finished(board) or state.awaits_answer):
        content = content._replace(boards=[content.boards[0]._replace(next_mark=to_move(board))])
    dialog = dialogs.open_dialog(state, host) if host else None
    if host and state.imports and not dialog:
        dialog = yield from questions.ask(state, solver)
    return Scene(state, content, dialog, notice)


def busy_scene(state: State, share: float | None, notice: str) -> Scene:
    """The scene for while the real one is slow to work out. `share` is how much of that is done."""
    text = "Working out the exact values."
    if share is not None:
        text = f"Asking your agent about each position: {percent(share)}."
    return Scene(state, without_numbers(state, "Computing…", text), notice=notice)


def headline(scene: Scene, for_player: bool = True) -> str:
    """The words over the board. With `for_player` False, as in a picture, they never say "you"."""
    state, history = scene.state, scene.state.history
    if scene.content.headline:
        return scene.content.headline
    if history.winner:
        winner = players.side_label(history.winner, state) if for_player else history.winner
        return "You win" if winner == "You" else f"{winner} wins"
    if is_finished(history.board):
        return "Draw"
    if state.match.playing and for_player:
        if not state.awaits_answer:
            return "Your move"
        mover = state.settings.policy if history.is_latest else history.movers[history.at]
        if mover not in (USER, UNKNOWN):
            return f"{players.label(mover, state)}'s move"
    return f"{to_move(history.board)} to move"
