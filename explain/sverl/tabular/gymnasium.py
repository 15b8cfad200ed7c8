"""The tables of a Gymnasium environment that lists its model in `P`, as the toy-text ones do."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

import numpy as np

from explain.sverl.refusals import quoted
from explain.sverl.tabular.checks import MAX_STATES, SUM_SLACK, check_size
from explain.sverl.tabular.problem import Transitions

Outcome = tuple[float, int, float, bool]
"""Its chance, the next observation, the reward, and whether the episode has terminated."""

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


def read(env: Any, features: Callable[[int], Any]) -> tuple[list[int], dict[str, Any]]:
    """The observations of the unfinished states that play can reach, and the arguments of `MDP`.

    A terminated outcome pays its reward and leads nowhere, whatever next state it names.
    """
    for name in "P", "initial_state_distrib":
        if not hasattr(env, name):
            raise ValueError(
                f"{type(env).__name__} has no {name}, so it does not list its model as Taxi and "
                "FrozenLake do. Give its tables to MDP(...) yourself."
            )
    for parent in filter(_is_gymnasiums, type(env).__mro__):
        if ".envs." in parent.__module__ and type(env).step is not parent.step:  # type: ignore[attr-defined]
            raise ValueError(
                f"{type(env).__name__} replaces the step() of {parent.__name__}, and P may leave "
                "out what it changes. Change P instead of step(), or give its tables to MDP(...)."
            )
    if getattr(env, "fickle_passenger", False):
        raise ValueError("Taxi leaves its fickle passenger out of P. Use fickle_passenger=False.")
    if not callable(features):
        raise ValueError(f"features is {quoted(features)}. Use a function of an observation.")

    start = np.asarray(env.initial_state_distrib, dtype=np.float64)
    if start.ndim != 1 or not start.any():
        raise ValueError(f"initial_state_distrib is {quoted(start)}. It must sum to 1.")
    model = _reached(env.P, np.flatnonzero(start).tolist())
    observations = sorted(model)
    rows = {observation: row for row, observation in enumerate(observations)}
    shape = len(rows), 1 + max(max(actions, default=0) for actions in model.values())
    check_size(*shape)

    rewards, legal = np.zeros(shape), np.zeros(shape, dtype=bool)
    steps: dict[tuple[int, int, int], float] = defaultdict(float)
    for observation, row in rows.items():
        for action, outcomes in model[observation].items():
            legal[row, action] = True
            rewards[row, action] = sum(chance * reward for chance, _, reward, _ in outcomes)
            for chance, following, _, terminated in outcomes:
                if not terminated:
                    steps[row, action, rows[following]] += chance
    places = np.array(list(steps), dtype=np.intp).reshape(-1, 3).T
    return observations, {
        "features": [_as_tuple(features(observation)) for observation in observations],
        "transitions": Transitions(places[0], places[1], places[2], np.array([*steps.values()])),
        "rewards": rewards,
        "start": start[observations],
        "legal": legal,
    }


def _is_gymnasiums(kind: type) -> bool:
    return kind.__module__.split(".")[0] in ("gymnasium", "gym")


def _reached(table: Any, waiting: list[int]) -> dict[int, dict[int, list[Outcome]]]:
    """The part of P that play from the `waiting` observations can reach."""
    model: dict[int, dict[int, list[Outcome]]] = {}
    while waiting:
        if (observation := waiting.pop()) in model:
            continue
        if len(model) == MAX_STATES:
            raise ValueError(
                f"Play can reach more of this environment's {len(table):,} states than the limit "
                f"of {MAX_STATES:,}."
            )
        try:
            actions = table[observation]
            listed = actions.items() if isinstance(actions, dict) else enumerate(actions)
            model[observation] = {int(action): _outcomes(given) for action, given in listed}
        except (LookupError, TypeError, ValueError) as error:
            raise ValueError(
                f"P[{observation}] must give each action a list of (probability, next state, "
                f"reward, terminated). {type(error).__name__}: {error}"
            ) from None
        for outcomes in model[observation].values():
            waiting += [following for _, following, _, terminated in outcomes if not terminated]
    return model


def _outcomes(given: Any) -> list[Outcome]:
    """One action's outcomes that can happen, with their chances scaled to a sum of exactly 1."""
    total = sum(float(chance) for chance, *_ in given)
    if not abs(total - 1) <= SUM_SLACK or any(chance < 0 for chance, *_ in given):
        raise ValueError(f"the probabilities must be from 0 to 1 and sum to 1: {quoted(given)}")
    return [
        (float(chance) / total, int(following), float(reward), bool(terminated))
        for chance, following, reward, terminated in given
        if chance
    ]


def _as_tuple(features: Any) -> tuple[Any, ...]:
    """What the user's `features` returned, as a tuple. A single number or word is one feature."""
    return (
        tuple(features) if np.iterable(features) and not isinstance(features, str) else (features,)
    )
