"""Walks: visits to a policy's mistakes, to a game that it loses, or to where two agents differ."""

from typing import NamedTuple

from explain import CELL_NAMES
from explain.tictactoe.rules import EMPTY_BOARD, to_move

from .solver import Pausable, Solver
from .state import challenge, playing, viewing
from .state.history import UNKNOWN, History
from .state.model import LENSES, OTHER, Match, State, WalkKind

TITLES = {"mistakes": "Mistakes", "differences": "Differences", "loss": "How to beat it"}
NO_STOPS = {
    "mistakes": "It makes no mistakes",
    "differences": "They never play differently",
    "loss": "Nobody can beat it",
}


class Route(NamedTuple):
    """The stops of a walk, for the agents and the settings as they are now."""

    boards: list[str]
    place: int | None
    """The index of the stop that is on the board, if one is."""
    lost_game: Match | None
    """For a walk through a lost game: that game, with the user on the winning side."""


def route(kind: WalkKind, solver: Solver, state: State) -> Pausable[Route]:
    """Works out the stops of one kind of walk, in order."""
    history, lost_game = state.history, None
    if kind == "loss":
        lost_game = yield from _lost_game(solver, state)
        boards = list(lost_game.history.boards) if lost_game.history.moves else []
    elif kind == "differences":
        boards = [board for board, _ in (yield from solver.comparison(state)).disagreements()]
    else:
        explainer = yield from solver.explainer(state)
        costly = [board for board, _ in explainer.mistakes()]
        yield None
        boards = list(dict.fromkeys([*costly, *explainer.blunders()]))
    has_played_on = history.moves and history.start != EMPTY_BOARD
    is_at_stop = history.board in boards and not has_played_on
    return Route(boards, boards.index(history.board) if is_at_stop else None, lost_game)


def go(kind: WalkKind, step: int, solver: Solver, state: State) -> Pausable[State]:
    """Goes to the next stop (1) or the previous one (−1). A new walk starts at its first stop."""
    if challenge.keeps_secret(state):
        raise ValueError("That would give the answer away. Name its blind spot first.")
    if kind not in state.lens.walks:
        suitable = next(lens for lens in LENSES.values() if kind in lens.walks)
        state = viewing.choose_lens(suitable.name, state)
    boards, place, lost_game = yield from route(kind, solver, state)
    if not boards:
        raise ValueError(f"{NO_STOPS[kind]}.")
    if place is None and not lost_game and state.history.start in boards:
        place = boards.index(state.history.start)  # The user has played on from that stop.
    is_new = place is None or not state.walk or state.walk.kind != kind
    index = 0 if is_new else ((place or 0) + step) % len(boards)
    if lost_game:
        return playing.visit(
            kind, lost_game._replace(history=lost_game.history.go_to(index)), state
        )
    return playing.visit(kind, Match(History(boards[index]), False, state.match.side), state)


def _lost_game(solver: Solver, state: State) -> Pausable[Match]:
    """The policy's likeliest lost game against the worst case. It has no moves if there is none."""
    worst, history = (yield from solver.explainer(state)).worst_case(), History()
    for cell in map(CELL_NAMES.index, worst.line):
        is_policy = to_move(history.board) == worst.side
        history = history.then(cell, state.settings.policy if is_policy else UNKNOWN)
    return Match(history, side=OTHER[worst.side])
