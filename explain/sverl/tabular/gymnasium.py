"""The tables of a Gymnasium environment that lists its model in `P`, as the toy-text ones do."""

from collections.abc import Callable, Iterator
from itertools import product
from typing import Any

import numpy as np

from explain.sverl.refusals import quoted
from explain.sverl.tabular import checks

HARMLESS = (
    "TimeLimit",
    "OrderEnforcing",
    "PassiveEnvChecker",
    "RecordEpisodeStatistics",
    "RecordVideo",
    "RenderCollection",
    "HumanRendering",
)
"""Gymnasium's wrappers that change no observation, action or reward."""
TABLE_OF = {"step": "P", "reset": "initial_state_distrib"}
"""The methods of an environment, each with the attribute that lists what it does."""


def unwrap(env: Any) -> tuple[Any, int | None]:
    """The environment inside its wrappers, and its time limit in steps if it has one.

    A wrapper can change the problem and leave P as it was, so only known ones are accepted.
    """
    inner, limits = getattr(env, "unwrapped", env), []
    while env is not inner:
        name = type(env).__name__
        if name not in HARMLESS or not _is_gymnasiums(type(env)):
            raise ValueError(
                f"The wrapper {name} may change observations, actions or rewards, and P would "
                "leave that out. Give the environment without it, or its tables to MDP(...)."
            )
        if name == "TimeLimit":
            limits.append(int(env._max_episode_steps))
        env = env.env
    return inner, min(limits, default=None)


def read(env: Any, features: Callable[[int], Any]) -> tuple[Any, dict[str, Any]]:
    """The observations of the unfinished states that play can reach, and the arguments of `MDP`.

    A terminated outcome pays its reward and leads nowhere, whatever next state it names.
    """
    for name in TABLE_OF.values():
        if not hasattr(env, name):
            raise ValueError(
                f"{type(env).__name__} has no {name}, so it does not list its model as Taxi and "
                "FrozenLake do. Give its tables to MDP(...) yourself."
            )
    parents = [kind for kind in type(env).__mro__ if _is_gymnasiums(kind)]
    for parent, (method, table) in product(parents, TABLE_OF.items()):
        own = getattr(getattr(env, method, None), "__func__", None)
        if ".envs." in parent.__module__ and own is not getattr(parent, method):
            raise ValueError(
                f"{type(env).__name__} replaces the {method}() of {parent.__name__}, and {table} "
                f"may leave out what it changes. Change {table} instead of {method}(), or give "
                "its tables to MDP(...)."
            )
    if getattr(env, "fickle_passenger", False):
        raise ValueError("Taxi leaves its fickle passenger out of P. Use fickle_passenger=False.")
    if not callable(features):
        raise ValueError(f"features is {quoted(features)}. Use a function of an observation.")

    start = np.asarray(env.initial_state_distrib, dtype=np.float64)
    if start.ndim != 1 or not start.any():
        raise ValueError(f"initial_state_distrib is {quoted(start)}. It must sum to 1.")
    outcomes = _reached(env.P, set(np.flatnonzero(start).tolist()))
    observation, action, chance, following, reward, terminated = map(
        np.array, zip(*outcomes, strict=True)
    )
    observations, row = np.unique(observation, return_inverse=True)
    shape = len(observations), int(action.max()) + 1
    checks.size(*shape)
    rewards, legal = np.zeros(shape), np.zeros(shape, dtype=bool)
    np.add.at(rewards, (row, action), chance * reward)
    legal[row, action] = True
    steps = checks.Transitions(row, action, np.searchsorted(observations, following), chance)
    return observations, {
        "features": [_as_tuple(features(each)) for each in observations.tolist()],
        "transitions": steps.where(~terminated),
        "rewards": rewards,
        "start": start[observations],
        "legal": legal,
    }


def _is_gymnasiums(kind: type) -> bool:
    """Whether the class is one of Gymnasium's own, and not a user's of the same name."""
    return kind.__module__.split(".")[0] in ("gymnasium", "gym")


def _reached(table: Any, waiting: set[int]) -> list[tuple[Any, ...]]:
    """The `_outcomes` of each state of the table P that play can reach from those `waiting`."""
    found: dict[int, list[tuple[Any, ...]]] = {}
    while waiting:
        if len(found) == checks.MAX_STATES:
            raise ValueError(
                f"Play can reach more of this environment's {len(table):,} states than the limit "
                f"of {checks.MAX_STATES:,}."
            )
        observation = waiting.pop()
        try:
            found[observation] = list(_outcomes(observation, table[observation]))
        except (LookupError, TypeError, ValueError) as error:
            raise ValueError(
                f"P[{observation}] must give each action a list of (probability, next state, "
                f"reward, terminated). {type(error).__name__}: {error}"
            ) from None
        waiting |= {to for *_, to, _, ends in found[observation] if not ends and to not in found}
    return [outcome for outcomes in found.values() for outcome in outcomes]


def _outcomes(observation: int, actions: Any) -> Iterator[tuple[Any, ...]]:
    """All that can happen in one state: (observation, action, chance, next, reward, terminated).

    The chances of each action are scaled to a sum of exactly 1.
    """
    if not len(actions):
        raise ValueError("it has no action, though no step into it is marked as terminated")
    for action, given in actions.items() if isinstance(actions, dict) else enumerate(actions):
        total = sum(float(chance) for chance, *_ in given)
        if not abs(total - 1) <= checks.SUM_SLACK or any(chance < 0 for chance, *_ in given):
            raise ValueError(f"the probabilities must be from 0 to 1 and sum to 1: {quoted(given)}")
        yield from (
            (observation, int(action), float(chance) / total, int(to), float(reward), bool(ends))
            for chance, to, reward, ends in given
            if chance
        )


def _as_tuple(features: Any) -> tuple[Any, ...]:
    """What the user's `features` returned, as a tuple. A single number or word is one feature.

    So is a dict or a set, which `MDP` then refuses. Its keys must not pass for the features.
    """
    is_several = np.iterable(features) and not isinstance(features, str | dict | set)
    return tuple(features) if is_several else (features,)
