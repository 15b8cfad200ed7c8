"""Actions that need the agent's numbers: its moves, and the walks through its faults."""

import random
from dataclasses import replace

from explain import CELL_NAMES
from explain.report import words
from explain.tictactoe.rules import is_finished, to_move

from .solver import Solver, Steps
from .state import playing, viewing
from .state.history import History
from .state.model import ALL_CELLS, OTHER, Lens, Match, State, WalkKind


def play(cell: int, solver: Solver, state: State) -> Steps[State]:
    """The user's move. It never takes the computer's turn: quick hands hurry the reply instead."""
    if not state.history.allows(cell):
        return viewing.select(cell, state)
    if state.reply_is_due:
        state = yield from computer_moves(solver, state)
    state = _with_answer_replayed(state)
    if state.history.allows(cell):
        state = _with_answer_replayed(playing.place(cell, state))
    return state


def policy_turn(solver: Solver, state: State) -> Steps[State]:
    """The policy makes the next move. To let it open in Play is to ask for the other side."""
    if state.match.playing and state.history == History() and state.settings.seat == "either":
        state = playing.choose_side("O", state)
    return (yield from computer_moves(solver, state))


def computer_moves(solver: Solver, state: State) -> Steps[State]:
    """The policy moves, as far as its blindfold lets it see. Off its seat, the opponent moves."""
    board = state.history.board
    if is_finished(board):
        return state
    if not state.settings.plays(to_move(board)):
        chances = state.player("opponent").probabilities(board)
    elif state.seen == ALL_CELLS:
        chances = state.player("policy").probabilities(board)
    else:
        chances = (yield from solver.explainer(state)).partial_policy(board, state.seen)
    luck = random.Random(state.seed)
    (cell,) = luck.choices(range(9), chances.tolist())
    moved = playing.make_move(cell, state)
    return replace(moved, seed=luck.getrandbits(64), last_mover=state.player("policy").name)


def stops(kind: WalkKind, solver: Solver, state: State) -> Steps[list[str]]:
    """The boards of a walk, in order."""
    if kind == "differences":
        return [board for board, _ in (yield from solver.comparison(state)).disagreements()]
    if kind == "loss":
        return list((yield from lost_match(solver, state)).boards)
    explainer = yield from solver.explainer(state)
    costly = [board for board, _ in explainer.mistakes()]
    yield None
    return list(dict.fromkeys([*costly, *explainer.blunders()]))


def lost_match(solver: Solver, state: State) -> Steps[History]:
    line = (yield from solver.explainer(state)).worst_case().line
    return History(moves=tuple(map(CELL_NAMES.index, line)))


def walk(kind: WalkKind, step: int, solver: Solver, state: State) -> Steps[State]:
    """The next or the previous stop. A walk starts again when its agent or settings change."""
    boards = yield from stops(kind, solver, state)
    if not boards:
        label = words.label(state.player("policy").name)
        raise ValueError(f"No {kind}: {label} has none to show.")
    last, index = state.walk, 0
    if last and (last.kind, last.subject) == (kind, state.subject):
        here = state.history.board if state.walking else last.stop.board
        index = (boards.index(here) + step) % len(boards) if here in boards else 0
    stop = Match(History(boards[index]), playing=False, side=state.match.side)
    if kind == "loss":  # The user is given the winner's side, so the agent's moves are explained.
        side = (yield from solver.explainer(state)).worst_case().side
        stop = Match((yield from lost_match(solver, state)).go_to(index), side=OTHER[side])
    if state.walking != kind or state.lens in (Lens.AGENT, Lens.OVERALL):
        state = viewing.choose_lens(Lens.COMPARE if kind == "differences" else Lens.WHY, state)
    return playing.visit(kind, stop, state)


def _with_answer_replayed(state: State) -> State:
    """In the past, the agent's answer is the one that it gave."""
    return playing.forward(state) if state.awaits_answer and not state.history.is_latest else state
