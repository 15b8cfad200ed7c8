"""The review of a game: which moves gave something away, and where the result was decided."""

from functools import lru_cache, partial

from explain import CELL_NAMES
from explain.tictactoe.rules import is_finished, to_move

from ..commands import Control
from ..state import playing
from ..state.history import USER, History
from ..state.model import State
from . import commentary
from .commentary import Slip

PAST_TENSE = {"win": "won", "draw": "drawn"}


@lru_cache(maxsize=4)
def slips(history: History) -> dict[int, Slip]:
    """Both sides' slips, by their index in the game's moves."""
    judged = map(commentary.slip, history.boards, history.moves)
    return {index: slip for index, slip in enumerate(judged) if slip}


def turning_point(history: History) -> int | None:
    """The index of a finished game's last slip. After it, the result never changed."""
    return max(slips(history), default=None) if is_finished(history.board) else None


def where_it_turned(history: History) -> str:
    """For a finished game, such as "a2 lost the game; a1 would have drawn"."""
    if (index := turning_point(history)) is None:
        return "" if history.winner else "Neither side made a blunder."
    cell, slip = CELL_NAMES[history.moves[index]], slips(history)[index]
    return f"{cell} {slip.effect}; {slip.better} would have {PAST_TENSE[slip.best]}."


def go_back(history: History) -> list[Control]:
    """A button that goes back to the turning point, if there is one.

    If the slip was the user's, they can play again from there. If not, it is explained.
    """
    if (index := turning_point(history)) is None:
        return []
    if history.movers[index] == USER:
        return [
            Control("retry", "Try that again", partial(playing.with_history, history.cut_at(index)))
        ]
    return [Control("retry", "See that move", partial(playing.go_to, index + 1))]


def move_strip(state: State) -> list[Control]:
    """A control for the start and for each move. A slip has its symbol, and its name as help."""
    history = state.history
    controls = [Control("move 0", "start", partial(playing.go_to, 0), lit=not history.at)]
    for index, cell in enumerate(history.moves):
        slip, at = slips(history).get(index), index + 1
        label = f"{to_move(history.boards[index])} {CELL_NAMES[cell]}{slip.symbol if slip else ''}"
        control = Control(f"move {at}", label, partial(playing.go_to, at), lit=at == history.at)
        controls.append(control._replace(help=slip.name) if slip else control)
    return controls
