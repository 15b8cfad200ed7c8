"""Actions that make a move. They need the solver, since a blindfolded agent plays by π_C."""

import random
from dataclasses import replace

from explain.tictactoe.rules import EMPTY_BOARD, is_finished, to_move

from .solver import Pausable, Solver
from .state import playing, viewing
from .state.agents import Role
from .state.history import UNKNOWN, USER
from .state.model import ALL_CELLS, WHY, State


def user_move(cell: int, solver: Solver, state: State) -> Pausable[State]:
    """Plays a cell for the user, or selects it if it cannot be played.

    If the computer's reply is still due, that comes first: quick hands never take its turn.
    """
    if not state.history.allows(cell):
        return viewing.select(cell, state)
    if state.reply_is_due:
        state = yield from computer_move(solver, state)
    state = _replay_answer(state)
    if state.history.allows(cell) and not state.awaits_answer:
        state = _replay_answer(playing.make_move(cell, USER, state))
    return state


def policy_turn(solver: Solver, state: State) -> Pausable[State]:
    """The user asks the computer for the next move. To let it open in Play is to take O."""
    is_opening = state.match.playing and state.history.board == EMPTY_BOARD
    if is_opening and state.settings.seat == "either":
        state = playing.choose_side("O", state)
    return (yield from computer_move(solver, state))


def computer_move(solver: Solver, state: State) -> Pausable[State]:
    """The policy moves, as far as its blindfold lets it see. Off its seat, the opponent moves."""
    board = state.history.board
    if is_finished(board):
        return state
    role: Role = "policy" if state.settings.plays(to_move(board)) else "opponent"
    if role == "opponent" or state.seen == ALL_CELLS:
        mover, chances = state.name(role), state.player(role).probabilities(board)
    else:  # Blindfolded it is another agent, and the move is not credited to the policy.
        explainer = yield from solver.explainer(replace(state, lens_name=WHY))
        mover, chances = UNKNOWN, explainer.partial_policy(board, state.seen)
    luck = random.Random(state.seed)
    (cell,) = luck.choices(range(9), chances.tolist())
    return replace(playing.make_move(cell, mover, state), seed=luck.getrandbits(64))


def _replay_answer(state: State) -> State:
    """In the past, the agent's answer is the one that it gave."""
    return playing.step(1, state) if state.awaits_answer and not state.history.is_latest else state
