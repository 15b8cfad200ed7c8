"""A state with all that follows from it, ready to be drawn or spoken."""

from collections.abc import Sequence
from typing import NamedTuple

from explain import CELL_NAMES
from explain.report import words
from explain.report.figures import percent
from explain.tictactoe.rules import is_finished, to_move, winning_lines

from .. import lenses
from ..lenses.story import Story, agent_label, without_numbers
from ..picture.blocks import Block, Title
from ..solver import Solver, Steps
from ..state.model import State
from . import sheets


class Scene(NamedTuple):
    state: State
    story: Story
    sheet: Sequence[Block] = ()
    notice: str = ""


def scene_of(state: State, solver: Solver, notice: str, on_page: bool) -> Steps[Scene]:
    state = state.as_seen
    try:
        story = yield from lenses.tell(state, solver)
    except ValueError as error:  # A user's function fails under these settings.
        story = without_numbers(state, "There are no values to show", str(error))
    return Scene(state, story, (yield from sheets.blocks(state, solver, on_page)), notice)


def busy_scene(state: State, share: float | None, notice: str) -> Scene:
    text = "Working out the exact values."
    if share is not None:
        text = f"Asking your agent about each position: {percent(share)}."
    return Scene(state, without_numbers(state, "Computing…", text), notice=notice)


def headline(scene: Scene, for_player: bool = True) -> str:
    """A picture is for others, so there it does not say "you"."""
    state = scene.state
    board, playing = state.history.board, state.match.playing and for_player
    if scene.story.headline:
        return scene.story.headline
    if lines := winning_lines(board):
        winner = board[lines[0][0]]
        if playing:
            return "You win" if winner == state.you else f"{agent_label(state)} wins"
        return f"{winner} wins"
    if is_finished(board):
        return "Draw"
    if playing:
        return f"{agent_label(state)}'s move" if state.awaits_answer else "Your move"
    return f"{to_move(board)} to move"


def spoken(scene: Scene, focused: str) -> str:
    """For a screen reader: what has just happened or is in focus, and then the panel."""
    state, history = scene.state, scene.state.history
    parts = [scene.notice, focused and f"{focused}."]
    if state.selected is not None:
        cells = scene.story.boards[0].cells
        phrase = words.cell_phrase("".join(cell.mark for cell in cells), state.selected)
        figure = cells[state.selected].figure
        parts.append(f"Selected {phrase}, {figure}." if figure else f"Selected {phrase}.")
    if scene.sheet:
        parts += [Title(sheets.title(state)).spoken(), *(block.spoken() for block in scene.sheet)]
        return " ".join(filter(None, parts))
    if history.at:
        mover = to_move(history.boards[history.at - 1])
        parts.append(f"{mover} on {CELL_NAMES[history.moves[history.at - 1]]}.")
    parts += [f"{headline(scene)}.", *(block.spoken() for block in scene.story.blocks)]
    return " ".join(filter(None, parts))
