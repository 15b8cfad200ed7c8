"""Any small MDP: Taxi, one with ten times its states, and two sizes of FrozenLake."""

import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from types import SimpleNamespace

import gymnasium
import numpy as np
from gymnasium.envs.toy_text.frozen_lake import generate_random_map

from benchmarks import Rows, in_units, median_seconds
from benchmarks.library import ten_against_one, unit_seconds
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


def lake(size: int) -> MDP:
    """Slippery, with a hole on one square in ten."""
    env = gymnasium.make("FrozenLake-v1", desc=generate_random_map(size, p=0.9, seed=0))
    return MDP.from_gymnasium(env, lambda square: divmod(square, size), gamma=0.99)


def growth() -> Rows:
    """How much longer a lake takes with ten times the states."""
    lakes = lake(20), lake(64)
    works: dict[str, list[Callable[[], object]]] = {
        "`optimal_policy`": [mdp.optimal_policy for mdp in lakes]
    }
    policies = [mdp.optimal_policy() for mdp in lakes]
    for method in METHODS:
        calls = (partial(explain_all, *pair, method) for pair in zip(lakes, policies, strict=True))
        works[f"new explainer and `explain_all`, {method}"] = list(calls)
    for work, (on_small, on_large) in works.items():
        small, large = median_seconds(on_small, 9), median_seconds(on_large, 3)
        times = f"{1000 * large:.0f} ms against {1000 * small:.1f} ms, peak {peak(on_large):.0f} MB"
        yield f"Lake of 64 × 64 against 20 × 20: {work}", f"{large / small:.0f} × ({times})", "40"


def peak(work: Callable[[], object]) -> float:
    """The most megabytes that the work holds at once."""
    tracemalloc.start()
    work()
    megabytes = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    return megabytes


def explain_all(mdp: MDP, policy: Floats, method: str) -> object:
    return mdp.explainer(policy).explain_all(method)


def taxi_story(mdp: MDP, policy: Floats, count: int) -> object:
    """Explains one state for each of some new agents, each with its own rate of exploration."""
    agents = [(1 - noise) * policy + noise / 6 for noise in np.random.default_rng().random(count)]
    beside = agents if count > 1 else None
    return [mdp.explainer(agent, beside=beside).explain(73) for agent in agents]


def rows() -> Rows:
    unit = unit_seconds()

    figure = partial(in_units, unit)

    mdp = taxi()
    policy = mdp.optimal_policy()
    yield "Taxi: `optimal_policy`", figure(median_seconds(mdp.optimal_policy, 9)), ""
    for method, target in TARGETS.items():
        seconds = median_seconds(partial(explain_all, mdp, policy, method), 9)
        yield f"Taxi: new explainer and `explain_all`, {method}", figure(seconds), target

    story = partial(taxi_story, mdp, policy)
    yield "Taxi: ten checkpoints on one background, against one alone", ten_against_one(story), "12"
    actions = dict(zip(mdp.observations.tolist(), policy.argmax(axis=1).tolist(), strict=True))
    seconds = median_seconds(lambda: mdp.explainer(actions.__getitem__).score(), 9)
    yield "Taxi: new explainer of a function, and `score`", figure(seconds), ""

    mdp = ten_taxis()
    policy = mdp.optimal_policy()
    for method in METHODS:
        started = time.perf_counter()
        megabytes = peak(partial(explain_all, mdp, policy, method))
        seconds = time.perf_counter() - started
        yield (
            f"4,000 states: new explainer and `explain_all`, {method}",
            f"{seconds:.2g} s, peak {megabytes:.0f} MB",
            "",
        )
    yield from growth()
