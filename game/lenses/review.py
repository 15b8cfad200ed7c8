"""The review of a game: which moves gave something away, and where the result was decided."""

from functools import lru_cache, partial

from explain import CELL_NAMES
from explain.tictactoe.rules import is_finished, to_move

from ..commands import Control
from ..state import playing
from ..state.history import USER, History
from ..state.model import State
from . import commentary, players
from .commentary import Blunder

PAST_TENSE = {"win": "won", "draw": "drawn"}


@lru_cache(maxsize=4)
def blunders(history: History) -> dict[int, Blunder]:
    """Both sides' blunders, by their index in the game's moves."""
    judged = map(commentary.blunder, history.boards, history.moves)
    return {index: blunder for index, blunder in enumerate(judged) if blunder}


def turning_point(history: History) -> int | None:
    """The index of a finished game's last blunder. After it, the result never changed."""
    return max(blunders(history), default=None) if is_finished(history.board) else None


def where_it_turned(state: State) -> str:
    """For a finished game, such as "Your a2 lost the game; a1 would have drawn"."""
    history = state.history
    if (index := turning_point(history)) is None:
        return "" if history.winner else "Neither side made a blunder."
    cell, blunder = CELL_NAMES[history.moves[index]], blunders(history)[index]
    mover = players.side_label(to_move(history.boards[index]), state)
    whose = "Your" if mover == "You" else f"{mover}'s"
    return (
        f"{whose} {cell} {blunder.effect}; {blunder.better} would have {PAST_TENSE[blunder.best]}."
    )


def go_back(state: State) -> list[Control]:
    """A button that goes back to the turning point, if there is one.

    If the blunder was the user's, they can play again from there. If not, it is explained.
    """
    history = state.history
    if (index := turning_point(history)) is None:
        return []
    if history.movers[index] == USER:
        again = partial(playing.with_history, history.cut_at(index))
        return [Control("retry", "Try that again", again)]
    can_explain = to_move(history.boards[index]) in state.marks
    return [Control("retry", "See that move", partial(_explain_move, index))] if can_explain else []


def _explain_move(index: int, state: State) -> State:
    """Play explains the agent's last answer, and Analyse the move that is to come."""
    is_answer = state.match.playing and to_move(state.history.boards[index]) != state.match.side
    return playing.go_to(index + is_answer, playing.choose_mode(is_answer, state))


def move_strip(state: State) -> list[Control]:
    """A control for the start and for each move. A blunder has its symbol, or aloud its kind."""
    history = state.history
    labels = [("start", "start")]
    for index, cell in enumerate(history.moves):
        move = f"{to_move(history.boards[index])} {CELL_NAMES[cell]}"
        blunder = blunders(history).get(index)
        labels.append(
            (move + blunder.symbol, f"{move}, {blunder.kind}") if blunder else (move, move)
        )
    return [
        Control(
            f"move {at}",
            label,
            partial(playing.go_to, at),
            lit=at == history.at,
            role="choice",
            spoken=spoken,
        )
        for at, (label, spoken) in enumerate(labels)
    ]
