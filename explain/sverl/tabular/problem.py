"""The tables of an MDP, and the Markov chain that a policy makes of them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from explain.sverl.arrays import Flags, Floats, Indices
from explain.sverl.refusals import quoted
from explain.sverl.tabular.chains import ENDS, TOTALS, distances

MIN_LAYER = 48
"""Layers are merged up to about this many states, since numpy is slow on many tiny arrays."""
MAX_UNLAYERED = 512
"""An MDP of at most this many states is quickest to solve as one layer."""
MAX_LAYER_SHARE = 1 / 3
"""So is one in which a single layer would hold this share of the states."""


class Transitions(NamedTuple):
    """The entries of T(s, a, s′) that are not zero, each listed once. Few are, in most MDPs."""

    state: Indices
    action: Indices
    next: Indices
    chance: Floats

    def where(self, kept: Flags) -> "Transitions":
        """The entries for which `kept` is true."""
        return Transitions(self.state[kept], self.action[kept], self.next[kept], self.chance[kept])


@dataclass(frozen=True, eq=False, repr=False)
class Problem:
    """S unfinished states with F features and A actions. `checks` builds it from a user's input."""

    features: NDArray[Any]
    """(S, F): numbers, or text."""
    nonzero: Transitions
    ending: Floats
    """(S, A): the chance that the episode ends, which is what a row of T lacks of 1."""
    rewards: Floats
    """(S, A): the expected reward."""
    start: Floats
    """(S,): the chance that an episode starts in each state."""
    gamma: float
    legal: Flags
    """(S, A): which actions each state allows."""
    feature_names: tuple[str, ...]
    action_names: tuple[str, ...]
    time_limit: int | None = None
    """The step at which Gymnasium cuts an episode short, if it does. Returns leave this out."""

    @property
    def transitions(self) -> Floats:
        """(S, A, S): T(s, a, s′), built anew on each use."""
        dense = np.zeros((*self.legal.shape, len(self.legal)))
        dense[self.nonzero[:3]] = self.nonzero.chance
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

    def chain(self, policy: Floats, rows: Indices, columns: Indices) -> Floats:
        """(..., n, m + 4): the steps of each (..., S, A) policy from n states to m states.

        The last four columns hold the totals of one step, as the module `chains` describes.
        """
        row, action, column, chance = self._between(rows, columns)
        chances, width = policy[..., rows, :], len(columns) + TOTALS
        chain = np.zeros((*chances.shape[:-1], width))
        for one in np.ndindex(policy.shape[:-2]):
            np.add.at(chain[one].ravel(), row * width + column, chance * chances[one][row, action])
        chain[..., ENDS:] = np.einsum("...sa,sat->...st", chances, self._one_step(rows))
        return chain

    def action_rows(self, rows: Indices, columns: Indices) -> Floats:
        """(n, A, m + 4): the row that each state would have in a `chain` if it took one action."""
        row, action, column, chance = self._between(rows, columns)
        steps = np.zeros((len(rows), self.legal.shape[1], len(columns) + TOTALS))
        steps[row, action, column], steps[..., ENDS:] = chance, self._one_step(rows)
        return steps

    def _between(self, rows: Indices, columns: Indices) -> Transitions:
        """The discounted transitions from some states to others, numbered by place in each list."""
        row, column = np.full((2, len(self.legal)), -1)
        row[rows], column[columns] = np.arange(len(rows)), np.arange(len(columns))
        found = self.nonzero.where(
            (row[self.nonzero.state] >= 0) & (column[self.nonzero.next] >= 0)
        )
        discounted = self.gamma * found.chance
        return Transitions(row[found.state], found.action, column[found.next], discounted)

    def _one_step(self, rows: Indices) -> Floats:
        """(n, A, 4): ENDS, ENDLESS, STAKES and REWARD for a single step."""
        ends, rewards = 1 - self.gamma + self.gamma * self.ending[rows], self.rewards[rows]
        return np.stack([ends, np.zeros_like(ends), abs(rewards), rewards], axis=-1)

    def changed(self, **fields: Any) -> "Problem":
        """A copy with other rewards, fewer legal actions or another discount."""
        other = object.__new__(Problem)
        vars(other).update(vars(self) | fields, layers=self.layers)
        return other
