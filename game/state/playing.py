"""Actions that change the board, or who plays on it."""

from dataclasses import replace

from explain.tictactoe.rules import to_move

from .history import History
from .model import OTHER, Lens, Match, State, Walk, WalkKind

MOST_UNDOS = 30


def place(cell: int, state: State) -> State:
    """The user's move, on an allowed cell."""
    by_hand = to_move(state.history.board) != state.you
    state = make_move(cell, state)
    return _with(state, state.match._replace(set_up=state.history.at)) if by_hand else state


def make_move(cell: int, state: State) -> State:
    match, history = state.match, state.history.then(cell)
    set_up = match.set_up if history.holds(match.history) else min(match.set_up, history.at - 1)
    return _with(state, match._replace(history=history, set_up=set_up))


def go_to(at: int, state: State) -> State:
    return _with(state, state.match._replace(history=state.history.go_to(at)))


def forward(state: State) -> State:
    return go_to(state.history.at + 1, state)


def back(state: State) -> State:
    """One move back or, from the start, over to the match that was put away."""
    return go_to(state.history.at - 1, state) if state.history.at else undo(state)


def reset(state: State) -> State:
    """From a walk, the user has their own mode and side back."""
    match = state.walk.home if state.walk else state.match
    return replace(_with(state, match._replace(history=History(), set_up=0)), guesses={}, walk=None)


def choose_mode(playing: bool, state: State) -> State:
    return replace(state, match=state.match._replace(playing=playing))


def toggle_mode(state: State) -> State:
    return choose_mode(not state.match.playing, state)


def choose_side(side: str, state: State) -> State:
    """An agent with a seat moves over to the other one."""
    if side == state.you:
        return state
    seat = state.settings.seat if state.settings.seat == "either" else OTHER[side].lower()
    match = state.match._replace(side=side, set_up=state.history.at)
    return replace(state, match=match, settings=replace(state.settings, seat=seat))


def start_as(side: str, state: State) -> State:
    return choose_side(side, reset(state))


def visit(kind: WalkKind, stop: Match, state: State) -> State:
    """Shows one stop of a walk."""
    home = state.walk.home if state.walk else state.match
    return replace(_with(state, stop), walk=Walk(kind, state.subject, stop.history, home))


def end_walk(state: State) -> State:
    return replace(_with(state, state.walk.home), walk=None) if state.walk else state


def undo(state: State) -> State:
    """What is on the board goes to the bottom of the pile, so that Undo loses nothing either."""
    if not state.put_away:
        return state
    *older, latest = state.put_away
    left = [state.match] if _drops(state, latest) else []
    return replace(_with(state, latest), put_away=(*left, *older), walk=None)


def keeping_sides(before: State, after: State) -> State:
    """A seat can take the user's side. Then a new match begins, and the other side stays theirs."""
    if before.settings.seat == after.settings.seat or before.you == after.you:
        return after
    after = replace(after, match=after.match._replace(side=after.you))
    return reset(after) if after.match.playing else after


def keeping_dropped_moves(before: State, after: State) -> State:
    """Follows every action, so that none has to remember to offer an Undo."""
    before = before.outside_tour
    if after.outside_tour.history == before.history:
        return after
    if after.tour:
        saved = keeping_dropped_moves(before, after.tour.saved)
        return replace(after, tour=replace(after.tour, saved=saved))
    pile = [match for match in after.put_away if match != after.match]
    if _drops(before, after.match) and before.match not in after.put_away[:1]:
        pile = [match for match in pile if match != before.match] + [before.match]
    return replace(after, put_away=tuple(pile[-MOST_UNDOS:]))


def _drops(state: State, successor: Match) -> bool:
    """Whether anything that the user played or set up is missing from the successor."""
    history = state.history
    return history != History() and not state.is_at_stop and not successor.history.holds(history)


def _with(state: State, match: Match) -> State:
    lens = Lens.WHY if state.lens is Lens.OVERALL else state.lens  # That one has no board.
    return replace(state, match=match, lens=lens, selected=None, move=None)
