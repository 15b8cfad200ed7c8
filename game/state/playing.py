"""Actions that change the board, or who plays on it."""

from dataclasses import replace

from explain.tictactoe.rules import parse_board, to_move

from .history import History
from .model import OTHER, WHY, Match, State


def with_match(match: Match, state: State) -> State:
    """Puts a game on the board, clears the selection, and opens a lens that shows the board."""
    lens_name = state.lens_name if state.lens.has_position else WHY
    return replace(state, match=match, lens_name=lens_name, selected=None, move=None)


def with_history(history: History, state: State) -> State:
    """Like `with_match`, but the mode and the user's side stay as they are."""
    return with_match(state.match._replace(history=history), state)


def make_move(cell: int, mover: str, state: State) -> State:
    """Plays an allowed cell, and records who played it."""
    return with_history(state.history.then(cell, mover), state)


def go_to(at: int, state: State) -> State:
    """Shows the board after this many moves."""
    return with_history(state.history.go_to(at), state)


def step(moves: int, state: State) -> State:
    """Goes forward by this many moves, or back if it is negative."""
    return go_to(state.history.at + moves, state)


def reset(state: State) -> State:
    """Starts a new game."""
    return with_history(History(), state)


def choose_mode(playing: bool, state: State) -> State:
    """Chooses Play (True) or Analyse (False)."""
    return replace(state, match=state.match._replace(playing=playing))


def toggle_mode(state: State) -> State:
    """Goes from Play to Analyse, or back."""
    return choose_mode(not state.match.playing, state)


def choose_side(side: str, state: State) -> State:
    """Gives the user a mark. Taking the other side starts a new game in Play."""
    if side == state.match.side:
        return state
    return with_match(Match(side=side), state)


def take_free_side(state: State) -> State:
    """Gives the user the mark that the agent's seat leaves free, when a screen is being set up."""
    side = OTHER.get(state.settings.seat.upper(), state.match.side)
    return replace(state, match=state.match._replace(side=side))


def set_up(board: str, state: State) -> State:
    """Puts a position on the board in Analyse. A board that is misspelt is a ValueError."""
    position = parse_board(board)
    match = Match(History(position), playing=False, side=to_move(position))
    return take_free_side(replace(state, match=match))
