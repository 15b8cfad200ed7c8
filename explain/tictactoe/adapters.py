"""Agents that were written for another library. Each is asked in that library's terms."""

import random
from functools import cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from explain.tictactoe.calling import Function, UserFunction, name_of
from explain.tictactoe.functions import FunctionPolicy
from explain.tictactoe.policy import Policy
from explain.tictactoe.views import POSITIONS, all_views


def from_pettingzoo(
    act: Function,
    *,
    numbers: str | None = None,
    samples: int | None = None,
    estimates: Function | None = None,
    name: str | None = None,
) -> Policy:
    """The policy of an agent for PettingZoo's tictactoe_v3.

    `act` gets the environment's dict of "observation" and "action_mask". It returns an action, or
    nine numbers in the order of the actions. The options are those of `as_policy`.
    """
    return FunctionPolicy(_OfObservation(act, numbers, samples, estimates, name))


def from_open_spiel(
    agent: Any,
    *,
    numbers: str | None = None,
    samples: int | None = None,
    estimates: Function | None = None,
    name: str | None = None,
) -> Policy:
    """The policy of an agent for OpenSpiel's tic_tac_toe. The options are those of `as_policy`.

    `agent` is a policy with `action_probabilities(state)`, a function of the state, a `Bot`, or an
    `rl_agent`. An `rl_agent` gets a time step, does not learn from it, and has its player's seat.
    """
    player = getattr(agent, "_player_id", getattr(agent, "player_id", None))
    seat = "xo"[player] if player in (0, 1) else "either"
    act, terms = getattr(agent, "action_probabilities", agent), _OfState
    if hasattr(agent, "restart_at"):  # A Bot. Its step takes a state, and gives a move.
        act = agent.step
    elif act is agent and hasattr(agent, "step"):
        act, terms = partial(_evaluate, agent), _OfTimeStep
    function = terms(act, numbers, samples, estimates, name, seat)
    function.label = name or name_of(agent)
    return FunctionPolicy(function)


class _OfObservation(UserFunction):
    """A function of PettingZoo's observation. Its actions go down the columns."""

    actions = np.array([0, 3, 6, 1, 4, 7, 2, 5, 8])

    def arguments(self, row: int, move: int | None) -> tuple[Any, ...]:
        every_planes, every_mask = _pettingzoo_arrays()
        planes, mask = every_planes[row].copy(), every_mask[row].copy()
        if move is not None:  # After its move it is the other's turn, so no action is allowed.
            planes[move % 3, move // 3, 0], mask[:] = 1, 0
        return ({"observation": planes, "action_mask": mask},)


@cache
def _pettingzoo_arrays() -> tuple[NDArray[np.int8], NDArray[np.int8]]:
    """For each position: the (3, 3, 2) planes of my marks and of theirs, and the action mask."""
    squares = all_views().cells[:POSITIONS, _OfObservation.actions]
    planes = np.stack([squares == 1, squares == -1], axis=-1).reshape(-1, 3, 3, 2)
    return planes.astype(np.int8), (squares == 0).astype(np.int8)


class _OfState(UserFunction):
    """A function of OpenSpiel's state, which holds the order of the moves as well as the board.

    The order is shuffled for each call, so that a policy that depends on it is noticed.
    """

    def __post_init__(self) -> None:
        super().__post_init__()
        self._luck = random.Random(0)

    def arguments(self, row: int, move: int | None) -> tuple[Any, ...]:
        board, cells = all_views().boards[row], self._luck.sample(range(9), 9)
        history = [0] * (9 - board.count("."))
        history[::2], history[1::2] = ([at for at in cells if board[at] == mark] for mark in "XO")
        state = _open_spiel_environment().game.new_initial_state()
        for cell in history if move is None else [*history, move]:
            state.apply_action(cell)
        return (state,)


class _OfTimeStep(_OfState):
    """A function of OpenSpiel's time step."""

    def arguments(self, row: int, move: int | None) -> tuple[Any, ...]:
        _open_spiel_environment().set_state(*super().arguments(row, move))
        return (_open_spiel_environment().get_time_step(),)


@cache
def _open_spiel_environment() -> Any:
    from open_spiel.python import rl_environment  # type: ignore[import-untyped]

    return rl_environment.Environment("tic_tac_toe", include_full_state=True)


def _evaluate(agent: Any, time_step: Any) -> Any:
    """The chances of an `rl_agent`'s moves. It does not learn from the step."""
    return agent.step(time_step, is_evaluation=True).probs
