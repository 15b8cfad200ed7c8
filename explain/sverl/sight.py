"""Partial sight: what the agent does, and can expect, when it sees only the features in C.

It cannot tell s from the states s′ that agree with s on C, so it averages over them, each with
its weight w(s′). Where they have no weight at all, the *fallback* weighs them evenly, for that
s and C only. That is the limit of the paper's 1e-16 jitter.

There are S states, each with F features and at most A actions. A *coalition* C is the set of
features that the agent sees. It is an index below 2^F whose bit i says that feature i is in C.
"""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Generic, Protocol, TypeVar

import numpy as np

from explain.sverl.arrays import Floats

States = TypeVar("States")
"""A batch of n states, in a form that the environment chooses, such as an array of row numbers.
A batch may list fewer than A actions, so long as every array for it lists the same ones."""


class Environment(Protocol[States]):
    """A problem and its policy. It supplies the weighted sums and the returns for every method."""

    @property
    def policy(self) -> Floats:
        """(S, A): π(a | s)."""

    @property
    def values(self) -> Floats:
        """(S,): V(s), the expected return of π."""

    @property
    def estimates(self) -> Floats | None:
        """(S,): the agent's own estimate of V(s), if it has one."""

    @property
    def weights(self) -> Floats:
        """(S,): w(s), how much each state counts when hidden features are averaged."""

    @property
    def even_weights(self) -> Floats:
        """(S,): 1 on each state that the fallback covers, else 0."""

    def state_sums(self, x: Floats) -> Callable[[States], Floats]:
        """From x of shape (S,) to a function that gives a new array of shape (n, 2^F):

        Σ x(s′) over the s′ that agree with s on C. `sums.over_agreeing` does this for any problem.
        """

    def action_sums(self, x: Floats) -> Callable[[States], Floats]:
        """From x of shape (S, A) to a function that gives a new array of shape (n, A, 2^F):

        Σ x(s′, a) over the s′ that agree with s on C, and 0 where a is not legal in s.
        """

    def excursions(self, states: States) -> tuple[Floats, Floats]:
        """What comes of taking a in s and then following π, until s comes round again.

        Write h(a) for the discounted chance that it does come round. This gives two (n, A) arrays:
        what is earned on the way, Q(s, a) − h(a) V(s), and the chance of not coming back, 1 − h(a).
        """

    def returns(self, states: States, policies: Callable[[States], Floats]) -> Floats:
        """(n, 2^F): the expected return from s under each of 2^F policies, of shape (n, A, 2^F).

        `policies` is always π_C, so an environment may remember what it has solved.
        """


def background(visits: Iterable[Floats]) -> Floats:
    """(S,): the weights w that several agents share, which are the mean of their visits p(s).

    Agents with the same visits count once, so it does not matter which of them is explained.
    """
    distinct = {each.tobytes(): each for each in visits}
    return np.mean([distinct[key] for key in sorted(distinct)], axis=0)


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
        """(n, 2^F): V_C(s), with the agent's own estimate of each state in place of V."""
        return self._mean(self._estimates, states)

    def _mean(self, x: WeightedSums[States], states: States) -> Floats:
        sums, total = x.weighted(states), self._weights.weighted(states)
        if not total.all():
            sums = np.where(total == 0, x.even(states), sums)
            total = np.where(total == 0, self._weights.even(states), total)
        return sums / total
