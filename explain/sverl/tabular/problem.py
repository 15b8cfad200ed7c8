"""The tables of an MDP, and which of its states lead to which."""

from collections.abc import Iterable
from copy import copy
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from explain.sverl.arrays import Flags, Floats, Indices
from explain.sverl.refusals import discount, quoted
from explain.sverl.tabular import checks

MIN_LAYER = 48
"""Layers are merged up to about this many states, since numpy is slow on many tiny arrays."""
MAX_UNLAYERED = 512
"""An MDP of at most this many states is quickest to solve as one layer."""
MAX_LAYER_SHARE = 1 / 3
"""So is one in which a single layer would hold this share of the states."""


class Problem:
    """Checked copies of the tables that `MDP` describes: S states, F features and A actions."""

    time_limit: int | None = None
    """The step at which Gymnasium cuts an episode short, if it does. Only `score` applies it."""

    def __init__(
        self,
        features: ArrayLike,
        transitions: ArrayLike | checks.Transitions,
        rewards: ArrayLike,
        start: ArrayLike,
        gamma: float = 1.0,
        legal: ArrayLike | None = None,
        feature_names: Iterable[str] | None = None,
        action_names: Iterable[str] | None = None,
    ) -> None:
        self.gamma = discount(gamma)
        self.features = checks.features(features)
        states, feature_count = self.features.shape
        paid = checks.numeric("rewards", rewards, "SA", S=states)
        checks.size(*paid.shape)
        self.legal = checks.legal(legal, *paid.shape)
        self.rewards = np.where(self.legal, checks.amounts("rewards", paid), 0)
        self.nonzero, self.ending = checks.transitions(transitions, self.legal)
        """The entries of T that are not zero, and the (S, A) chance that the episode ends."""
        self.start = checks.distribution("start", checks.numeric("start", start, "S", S=states))
        self.feature_names = checks.names("feature", feature_names, feature_count)
        self.action_names = checks.names("action", action_names, paid.shape[1])
        self.observations = np.arange(states)
        """(S,): Gymnasium's number for each state. In any other MDP, the row number."""
        self.observation_count = states
        """How many observations the environment has, with those of the states left out here."""
        for array in (
            self.features,
            *self.nonzero,
            self.ending,
            self.rewards,
            self.start,
            self.legal,
        ):
            array.flags.writeable = False

    def __setattr__(self, name: str, value: object) -> None:
        """Each attribute is set only once, since explainers keep what they have solved."""
        if name in vars(self):
            raise AttributeError(f"An MDP cannot be changed. Make a new one with another {name}.")
        super().__setattr__(name, value)

    def changed(self, **attributes: Any) -> Self:
        """A copy with some attributes replaced. They are not checked."""
        other = copy(self)
        vars(other).update(attributes)
        return other

    @property
    def transitions(self) -> Floats:
        """(S, A, S): T(s, a, s′), built anew on each use."""
        dense = np.zeros((*self.legal.shape, len(self.legal)))
        np.add.at(dense, self.nonzero[:3], self.nonzero.chance)
        return dense

    def describe(self, row: int | np.intp) -> str:
        """A state as an error names it, such as "(0, 2)"."""
        return quoted(tuple(self.features[row].tolist()), limit=120)

    def expected(self, x: Floats | Flags) -> Floats:
        """(S, A): Σ T(s, a, s′) x(s′), the expected x of the next state."""
        state, action, following, chance = self.nonzero
        pairs = state * self.legal.shape[1] + action
        sums = np.bincount(pairs, chance * x[following], self.legal.size)
        return sums.astype(np.float64).reshape(self.legal.shape)

    def links(self, actions: Flags, backwards: bool = False) -> Flags:
        """(S, S): whether one of these (S, A) actions can lead from s to s′, or from s′ to s."""
        state, action, following, _ = self.nonzero
        links, taken = np.zeros((len(actions),) * 2, dtype=bool), actions[state, action]
        sources, targets = (following, state) if backwards else (state, following)
        links[sources[taken], targets[taken]] = True
        return links

    def can_end(self, actions: Flags) -> Flags:
        """(S,): the states from which these (S, A) actions have some chance to end the episode."""
        ends_at_once = np.where(actions, self.ending, 0).sum(axis=1) > 0
        return np.isfinite(distances(self.links(actions, backwards=True), ends_at_once))

    @cached_property
    def layers(self) -> list[Indices]:
        """The states in groups, such that a step stays in its group or enters one beside it.

        States are grouped by their distance from the first one. On a grid, those are diagonals.
        """
        rows = np.arange(len(self.legal))
        if len(rows) <= MAX_UNLAYERED:
            return [rows]
        links = self.links(self.legal) | self.links(self.legal, backwards=True)
        depth = np.full(len(rows), np.inf)
        while (unplaced := np.isinf(depth)).any():  # Once for each part with no link to the rest.
            placed = np.count_nonzero(~unplaced)
            depth = np.minimum(depth, placed + distances(links, rows == unplaced.argmax()))
        group = np.searchsorted(np.sort(depth), depth) // MIN_LAYER
        layers = [rows[group == number] for number in np.unique(group)]
        return layers if max(map(len, layers)) < MAX_LAYER_SHARE * len(rows) else [rows]


def distances(links: Flags, start: Flags) -> Floats:
    """(n,): the fewest (n, n) `links` from `start` to each state, or ∞ if none lead there."""
    found, new, steps = np.full(len(start), np.inf), start, 0
    while new.any():
        found[new] = steps
        new, steps = links[new].any(axis=0) & np.isinf(found), steps + 1
    return found
