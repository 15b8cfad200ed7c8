"""The tables of an MDP, and the chain that a policy makes of them."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from explain.sverl.arrays import Flags, Floats, Indices
from explain.sverl.refusals import quoted
from explain.sverl.tabular.chains import ENDS, REWARD, STAKES, TOTALS


class Steps(NamedTuple):
    """The entries of T(s, a, s′) that are not zero, each listed once. Few are, in most MDPs."""

    state: Indices
    action: Indices
    next: Indices
    chance: Floats

    def where(self, kept: Flags) -> "Steps":
        """Only those that are flagged."""
        return Steps(self.state[kept], self.action[kept], self.next[kept], self.chance[kept])


@dataclass(frozen=True, eq=False, repr=False)
class Problem:
    """S unfinished states with F features and A actions. `checks` builds it from a user's input."""

    features: NDArray[Any]
    """(S, F): numbers, or text."""
    steps: Steps
    ending: Floats
    """(S, A): the chance that the episode ends, which is what a row of T lacks of 1."""
    rewards: Floats
    """(S, A): the expected reward."""
    start: Floats
    """(S,): the chance that an episode starts in each state."""
    gamma: float
    legal: Flags
    """(S, A). The tables hold nothing for an action that is not legal."""
    feature_names: tuple[str, ...]
    action_names: tuple[str, ...]

    @property
    def transitions(self) -> Floats:
        """(S, A, S): T(s, a, s′), built anew on each use."""
        dense = np.zeros((*self.legal.shape, len(self.legal)))
        dense[self.steps[:3]] = self.steps.chance
        return dense

    def describe(self, row: int) -> str:
        """A state as an error names it, such as "(0, 2)"."""
        return quoted(tuple(self.features[row].tolist()), limit=120)

    def expected(self, x: Floats | Flags) -> Floats:
        """(S, A): Σ T(s, a, s′) x(s′)."""
        state, action, following, chance = self.steps
        pairs = state * self.legal.shape[1] + action
        sums = np.bincount(pairs, chance * x[following], self.legal.size)
        return sums.astype(np.float64).reshape(self.legal.shape)

    def chain(self, policy: Floats, gamma: float) -> Floats:
        """(..., S, S + 4) from (..., S, A): the chain of each policy, as `chains` takes them."""
        state, action, following, chance = self.steps
        count = len(self.legal)
        chain = np.zeros((*policy.shape[:-1], count + TOTALS))
        cells, discounted = state * (count + TOTALS) + following, gamma * chance
        for one in np.ndindex(policy.shape[:-2]):
            np.add.at(chain[one].ravel(), cells, discounted * policy[one][state, action])
        chain[..., ENDS:] = np.einsum("...sa,sat->...st", policy, self._one_step(gamma))
        return chain

    def action_rows(self, states: range) -> Floats:
        """(k, A, S + 4): the row in a chain of each of these states, if it took one action."""
        theirs = (states.start <= self.steps.state) & (self.steps.state < states.stop)
        state, action, following, chance = self.steps.where(theirs)
        rows = np.zeros((len(states), self.legal.shape[1], len(self.legal) + TOTALS))
        rows[state - states.start, action, following] = self.gamma * chance
        rows[..., ENDS:] = self._one_step(self.gamma)[states]
        return rows

    def _one_step(self, gamma: float) -> Floats:
        """(S, A, 4): the totals of a single step."""
        step = np.zeros((*self.legal.shape, TOTALS))
        step[..., ENDS] = 1 - gamma + gamma * self.ending
        step[..., STAKES], step[..., REWARD] = abs(self.rewards), self.rewards
        return step
