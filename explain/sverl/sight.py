"""Partial sight: what the agent does, and can expect, when it sees only the features in C.

It cannot tell s from the states s′ that agree with s on C, so it averages over them, each with
its weight w(s′). Where they have no weight at all, the *fallback* weighs them evenly, for that
s and C only. That is the limit of the paper's 1e-16 jitter.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Generic

import numpy as np

from explain.sverl.arrays import Floats
from explain.sverl.environment import Environment, States


class WeightedSums(Generic[States]):
    """Σ w(s′) x(s′), and Σ x(s′) for the fallback. Each is set up when it is first asked for."""

    def __init__(
        self, environment: Environment[States], sums: Callable[[Floats], Callable[[States], Floats]]
    ) -> None:
        self._environment, self._sums = environment, sums

    @cached_property
    def weighted(self) -> Callable[[States], Floats]:
        """The sums in which each state counts with its weight w."""
        return self._sums(self._environment.weights)

    @cached_property
    def even(self) -> Callable[[States], Floats]:
        """The fallback's sums, in which every state counts the same."""
        return self._sums(self._environment.even_weights)


class Sight(Generic[States]):
    """π_C and V_C in one environment, for a batch of n states and every coalition at once."""

    def __init__(self, environment: Environment[States]) -> None:
        env = self.environment = environment
        self._chances = WeightedSums(env, lambda w: env.action_sums(w[:, None] * env.policy))
        self._weights = WeightedSums(env, env.state_sums)
        self._values = WeightedSums(env, lambda w: env.state_sums(w * env.values))
        self._estimates = WeightedSums(env, lambda w: env.state_sums(w * np.asarray(env.estimates)))

    def policy(self, states: States) -> Floats:
        """(n, A, 2^F): π_C(a | s) ∝ Σ w(s′) π(a | s′), over the actions that are legal in s."""
        sums = self._chances.weighted(states)
        total = sums.sum(axis=1, keepdims=True)
        if not total.all():
            np.copyto(sums, self._chances.even(states), where=total == 0)
            total = sums.sum(axis=1, keepdims=True)
        sums /= total
        return sums

    def value(self, states: States) -> Floats:
        """(n, 2^F): V_C(s) = Σ w(s′) V(s′) / Σ w(s′)."""
        return self._mean(self._values, states)

    def estimate(self, states: States) -> Floats:
        """(n, 2^F): the weighted mean of the agent's own estimates, over the states like s."""
        return self._mean(self._estimates, states)

    def _mean(self, x: WeightedSums[States], states: States) -> Floats:
        sums, total = x.weighted(states), self._weights.weighted(states)
        if not total.all():
            sums = np.where(total == 0, x.even(states), sums)
            total = np.where(total == 0, self._weights.even(states), total)
        return sums / total
