"""Any small MDP: Taxi, and one with ten times its states. The unit is the library's."""

import tracemalloc
from functools import partial
from types import SimpleNamespace

import gymnasium
import numpy as np

from benchmarks import Rows, in_units, median_seconds
from benchmarks.library import unit_seconds
from explain import MDP, METHODS
from explain.sverl.arrays import Floats

TARGETS = {"sverl-local": "20", "sverl-global": "60"}


def taxi() -> MDP:
    env = gymnasium.make("Taxi-v4")
    return MDP.from_gymnasium(env, features=env.unwrapped.decode, gamma=0.99)  # type: ignore[attr-defined]


def ten_taxis() -> MDP:
    """4,000 states, 4 features and 6 actions. Each action has three random next states."""
    luck = np.random.default_rng(0)

    def outcomes() -> list[tuple[float, int, float, bool]]:
        onward = [(0.33, int(state), luck.normal(), False) for state in luck.integers(4000, size=3)]
        return [*onward, (0.01, 0, 0.0, True)]

    table = [[outcomes() for _ in range(6)] for _ in range(4000)]
    env = SimpleNamespace(P=table, initial_state_distrib=np.full(4000, 1 / 4000))
    return MDP.from_gymnasium(env, lambda state: np.unravel_index(state, (10, 10, 10, 4)), 0.99)


def explain_all(mdp: MDP, policy: Floats, method: str) -> object:
    return mdp.explainer(policy).explain_all(method)


def rows() -> Rows:
    unit = unit_seconds()

    figure = partial(in_units, unit)

    mdp = taxi()
    policy = mdp.optimal_policy()
    yield "Taxi: `optimal_policy`", figure(median_seconds(mdp.optimal_policy, 9)), ""
    for method, target in TARGETS.items():
        seconds = median_seconds(partial(explain_all, mdp, policy, method), 9)
        yield f"Taxi: new explainer and `explain_all`, {method}", figure(seconds), target

    mdp = ten_taxis()
    policy = mdp.optimal_policy()
    for method in METHODS:
        tracemalloc.start()
        seconds = median_seconds(partial(explain_all, mdp, policy, method), 1)
        megabytes = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        yield f"4,000 states: the same, {method}", f"{seconds:.2g} s, peak {megabytes:.0f} MB", ""
