"""A user's agent for an MDP, as a table with a row for each state.

It may come as a function of the observation, as a dict by observation, or as an array.
"""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from explain.sverl.arrays import Floats, Indices
from explain.sverl.refusals import quoted
from explain.sverl.tabular import checks
from explain.sverl.tabular.problem import Problem

ByState = ArrayLike | Mapping[Any, Any] | Callable[[int], Any]

MIN_CALLS = 5_000
"""With two actions, this many calls notice an exploration of ε = 0.001 nine times in ten."""
GREEDY_OF_ARRAY = "mdp.explainer(q.argmax(axis=1), estimates=q.max(axis=1))"
GREEDY = "mdp.explainer(lambda s: q[s].argmax(), estimates=lambda s: q[s].max())"


def policy(mdp: Problem, name: str, given: ByState, calls: int = 0) -> Floats:
    """(S, A): π(a | s), from one action for each state or from the chances of all its actions.

    A function is called at least `calls` times in all, to see that its answers do not change.
    """
    (states, actions), (table, rows) = mdp.legal.shape, _table(mdp, name, given, calls)
    if table.ndim == 1:
        is_action = np.isin(checks.numeric(name, table, "S", S=states), range(actions))
        checks.each(name, table, is_action, f"an action from 0 to {actions - 1}", rows)
        table = np.eye(actions)[table.astype(int)]
    checks.numeric(name, table, "SA", S=states, A=actions)
    line = GREEDY if callable(given) or isinstance(given, Mapping) else GREEDY_OF_ARRAY
    advice = f". If this is a table q of Q-values, explain its greedy policy with {line}"
    chances = checks.distribution(name, table, rows, advice)
    is_allowed = mdp.legal | (chances == 0)
    checks.each(name, chances, is_allowed, "0, since that action is not legal there", rows)
    return chances


def estimates(mdp: Problem, given: ByState) -> Floats:
    """(S,): an agent's own value of each state."""
    table, rows = _table(mdp, "estimates", given)
    if table.ndim == 2:
        raise ValueError("estimates needs one number a state. For Q-values, give q.max(axis=1).")
    return checks.amounts("estimates", checks.numeric("estimates", table, "S", S=len(rows)), rows)


def _table(mdp: Problem, name: str, given: ByState, calls: int = 0) -> tuple[NDArray[Any], Indices]:
    """An array with a row for each state, and the number that the user knows each row by."""
    observations, states = mdp.observations.tolist(), len(mdp.observations)
    if hasattr(given, "loc"):  # A pandas Series or DataFrame, whose index holds the observations.
        given = {label: given.loc[label] for label in given.index}  # type: ignore[union-attr]
    if callable(given):
        return _answers(name, given, observations, calls), mdp.observations
    if isinstance(given, Mapping):
        if missing := [each for each in observations if each not in given]:
            raise ValueError(
                f"{name} has nothing for the observations {quoted(missing)}, and every state "
                f"needs an entry. If it is a defaultdict q of Q-values, write {GREEDY}."
            )
        entries = [_by_action(given[each]) for each in observations]
        return checks.as_array(name, entries), mdp.observations
    table = checks.as_array(name, given)
    if table.shape[:1] == (mdp.observation_count,):
        return table[mdp.observations], mdp.observations
    if table.ndim and len(table) != states and states < mdp.observation_count:
        raise ValueError(
            f"{name} has shape {table.shape}. Give it a row for each of the "
            f"{mdp.observation_count:,} observations, or for each of the {states:,} states."
        )
    return table, np.arange(states)


def _answers(
    name: str, function: Callable[[int], Any], observations: list[int], calls: int
) -> NDArray[Any]:
    """A function's answer for each observation, or a ValueError if it answers at random.

    One draw of an agent that still explores would be explained as if it always acted that way.
    """
    # A function may fill in the same array on every call, so each answer is copied.
    asked = observations * (2 + calls // len(observations))
    copies = [np.array(_by_action(function(each))) for each in asked]
    answers = checks.as_array(name, copies)
    if answers.dtype.kind not in "biuf":
        bad = next((n for n, each in enumerate(copies) if each.dtype.kind not in "biuf"), 0)
        raise ValueError(
            f"{name} returns {quoted(function(asked[bad]))} for observation {asked[bad]}. It must "
            "return a number, or one for each action."
        )
    rounds = answers.reshape(-1, len(observations), *answers.shape[1:])
    if not (is_same := np.isclose(rounds, rounds[0], equal_nan=True)).all():
        raise ValueError(
            f"{name} gives different answers for observation "
            f"{observations[np.argwhere(~is_same)[0, 1]]}. Turn its exploration off. If it is "
            "meant to act at random, return the chance of each action."
        )
    return rounds[0]


def _by_action(row: Any) -> Any:
    """One state's entry. A pandas Series whose index holds the actions is put in their order."""
    is_numbered = hasattr(row, "loc") and set(row.index) == set(range(len(row)))
    return row.sort_index() if is_numbered else row
