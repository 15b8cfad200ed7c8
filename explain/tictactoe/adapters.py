"""Agents that were written for another environment. Each is asked in that environment's terms."""

from functools import cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from explain.tictactoe.functions import Function, FunctionPolicy, name_of
from explain.tictactoe.policy import Policy
from explain.tictactoe.rules import play, to_move
from explain.tictactoe.views import POSITIONS, all_views

DOWN_THE_COLUMNS = [0, 3, 6, 1, 4, 7, 2, 5, 8]  # PettingZoo's action for each cell.


def from_pettingzoo(
    act: Function,
    *,
    numbers: str | None = None,
    samples: int | None = None,
    estimates: Function | None = None,
) -> Policy:
    """The policy of an agent for PettingZoo's tictactoe_v3.

    `act` gets the environment's dict of "observation" and "action_mask". It returns an action, or
    nine numbers in the order of the actions. The options are those of `as_policy`.
    """
    return FunctionPolicy(
        act, numbers, samples, estimates, _pettingzoo_observation, DOWN_THE_COLUMNS
    )


def from_marks(
    choose: Function,
    x: Any = "X",
    o: Any = "O",
    empty: Any = " ",
    *,
    numbers: str | None = None,
    samples: int | None = None,
    estimates: Function | None = None,
) -> Policy:
    """The policy of a function `choose(board, mark)`, in a game that `x` began.

    `board` is a list of nine of `x`, `o` and `empty` in reading order, and `mark` is the one to
    move. It returns a cell from 0 to 8, (row, column), or nine numbers. The options are those of
    `as_policy`.
    """
    if x == o or empty in (x, o):
        raise ValueError(f"x, o and empty are {x!r}, {o!r} and {empty!r}. Give three that differ.")
    arguments = partial(_board_and_mark, {"X": x, "O": o, ".": empty})
    return FunctionPolicy(choose, numbers, samples, estimates, arguments)


def from_open_spiel(
    agent: Any,
    *,
    numbers: str | None = None,
    samples: int | None = None,
    estimates: Function | None = None,
) -> Policy:
    """The policy of an agent for OpenSpiel's tic_tac_toe. The options are those of `as_policy`.

    `agent` is a policy with `action_probabilities(state)`, a function of the state, or an
    `rl_agent`. An `rl_agent` gets a time step, does not learn from it, and has its player's seat.
    """
    player = getattr(agent, "player_id", getattr(agent, "_player_id", None))
    seat = "xo"[player] if player in (0, 1) else "either"
    # A policy may depend on the order of the moves. Shuffling it lets that be noticed.
    arguments = partial(_open_spiel_state, np.random.default_rng(0))
    act = getattr(agent, "action_probabilities", agent)
    if act is agent and hasattr(agent, "step"):
        act, arguments = partial(_evaluate, agent), partial(_open_spiel_time_step, arguments)
    return FunctionPolicy(
        act, numbers, samples, estimates, arguments, seat=seat, name=name_of(agent)
    )


def _board_and_mark(signs: dict[str, Any], row: int, move: int | None) -> tuple[list[Any], Any]:
    """The arguments of a function in `from_marks`, for a position or the board after a move."""
    board = all_views().boards[row]
    shown = board if move is None else play(board, move)
    return [signs[mark] for mark in shown], signs[to_move(board)]


def _pettingzoo_observation(row: int, move: int | None) -> tuple[dict[str, NDArray[np.int8]]]:
    every_planes, every_mask = _pettingzoo_arrays()
    planes, mask = every_planes[row].copy(), every_mask[row].copy()
    if move is not None:  # After its move it is the other's turn, so no action is allowed.
        planes[move % 3, move // 3, 0], mask[:] = 1, 0
    return ({"observation": planes, "action_mask": mask},)


@cache
def _pettingzoo_arrays() -> tuple[NDArray[np.int8], NDArray[np.int8]]:
    """For each position: the (3, 3, 2) planes of my marks and of theirs, and the action mask."""
    squares = all_views().cells[:POSITIONS, DOWN_THE_COLUMNS]
    planes = np.stack([squares == 1, squares == -1], axis=-1).reshape(-1, 3, 3, 2)
    return planes.astype(np.int8), (squares == 0).astype(np.int8)


def _open_spiel_state(luck: "np.random.Generator", row: int, move: int | None) -> tuple[Any]:
    """OpenSpiel's state for a position, reached by its moves in a random order."""
    board, cells = all_views().boards[row], luck.permutation(9).tolist()
    history = [0] * (9 - board.count("."))
    history[::2], history[1::2] = ([at for at in cells if board[at] == mark] for mark in "XO")
    state = _open_spiel_environment().game.new_initial_state()
    for cell in history if move is None else [*history, move]:
        state.apply_action(cell)
    return (state,)


def _open_spiel_time_step(state_of: Function, row: int, move: int | None) -> tuple[Any]:
    _open_spiel_environment().set_state(*state_of(row, move))
    return (_open_spiel_environment().get_time_step(),)


@cache
def _open_spiel_environment() -> Any:
    from open_spiel.python import rl_environment  # type: ignore[import-untyped]

    return rl_environment.Environment("tic_tac_toe", include_full_state=True)


def _evaluate(agent: Any, time_step: Any) -> Any:
    """The chances of an `rl_agent`'s moves. It does not learn from the step."""
    return agent.step(time_step, is_evaluation=True).probs
