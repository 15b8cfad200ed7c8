"""The review of a game: which moves gave something away, and where the result was decided."""

from functools import lru_cache, partial
from typing import NamedTuple

from explain import CELL_NAMES
from explain.tictactoe.minimax import evaluation
from explain.tictactoe.rules import is_finished, to_move

from ..intents import Control
from ..state import playing
from ..state.history import USER, History
from ..state.model import State
from . import commentary

PAST_TENSE = {"win": "won", "draw": "drawn"}


class Slip(NamedTuple):
    """A move that gave up the result which its player could have forced."""

    place: int
    """Its index in the game's moves."""
    result: str
    """The best that its player could force after it: "draw" or "loss"."""
    best: str
    """The best that its player could force before it: "win" or "draw"."""
    better: list[int]
    """The moves that would have kept that."""

    @property
    def symbol(self) -> str:
        """As in chess: "??" for a blunder that loses, and "?" for a missed win."""
        return "??" if self.result == "loss" else "?"

    @property
    def name(self) -> str:
        """The same in words."""
        return "blunder" if self.result == "loss" else "missed win"


@lru_cache(maxsize=4)
def slips(history: History) -> dict[int, Slip]:
    """Both sides' slips, by their index in the game's moves."""
    found = {}
    for index, (board, cell) in enumerate(zip(history.boards, history.moves, strict=False)):
        best, better = commentary.best_moves(board)
        if cell not in better:
            found[index] = Slip(index, evaluation(board, cell), best, better)
    return found


def turning_point(history: History) -> Slip | None:
    """The last slip of a finished game. After it, the result never changed."""
    found = list(slips(history).values())
    return found[-1] if found and is_finished(history.board) else None


def where_it_turned(history: History) -> str:
    """For a finished game, such as "a2 lost the game; a1 would have drawn"."""
    if (slip := turning_point(history)) is None:
        return "" if history.winner else "Neither side made a blunder."
    cell = CELL_NAMES[history.moves[slip.place]]
    effect = "lost the game" if slip.result == "loss" else "missed a win"
    better = commentary.either(slip.better[:3])
    return f"{cell} {effect}; {better} would have {PAST_TENSE[slip.best]}."


def go_back(history: History) -> list[Control]:
    """A button that goes back to the turning point, if there is one.

    If the slip was the user's, they can play again from there. If not, it is explained.
    """
    if (slip := turning_point(history)) is None:
        return []
    if history.movers[slip.place] == USER:
        return [Control("retry", "Try that again", partial(playing.try_again, slip.place))]
    return [Control("retry", "See that move", partial(playing.go_to, slip.place + 1))]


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
