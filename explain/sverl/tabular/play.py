"""One policy in one MDP: the `Environment` that gives the methods their sums and returns."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

import numpy as np

from explain.sverl.arrays import Flags, Floats, Indices
from explain.sverl.methods import Method
from explain.sverl.refusals import quoted
from explain.sverl.shapley import members
from explain.sverl.sight import Sight
from explain.sverl.sums import over_agreeing
from explain.sverl.tabular import chains
from explain.sverl.tabular.chains import ENDLESS, ENDS, REWARD, STAKES
from explain.sverl.tabular.checks import at_most
from explain.sverl.tabular.problem import Problem

MAX_GLOBAL_WORK = 2**40
"""Of 2^F S³, since each coalition has a chain of its own to solve."""
MAX_GLOBAL_CHANCES = 2**27
"""Of 2^F S A, since π_C is held for every state and coalition at once."""
BATCH = 2**21
"""About how many numbers an array may hold for a batch of states or of coalitions."""
EXCURSION_BATCH = 2**25
"""The same for excursions. It is larger, since each of their batches eliminates all states."""


class Play:
    """Each table is solved when a method first needs it, and kept."""

    estimates = None

    def __init__(self, mdp: Problem, policy: Floats, on_policy: bool) -> None:
        self.mdp, self.policy = mdp, policy
        self.coalitions: int = 2 ** mdp.features.shape[1]
        self.codes = np.column_stack([_numbered(column.tolist()) for column in mdp.features.T])
        """(S, F): the features, with each distinct value replaced by an integer."""
        chain = mdp.chain(policy, gamma=1)
        self.met = chains.reachable(chain[:, :ENDS] > 0, mdp.start > 0)
        """(S,): whether the policy ever meets each state."""
        self.even_weights = np.ones(len(policy))
        self.weights = self._shares_of_visits(chain) if on_policy else self.even_weights
        self._excursions: dict[range, Floats] = {}
        self._returns: Floats | None = None

    def __getstate__(self) -> dict[str, Any]:
        """A `Sight` holds functions that do not pickle, and is quick to make again."""
        return {name: value for name, value in vars(self).items() if name != "sight"}

    @cached_property
    def sight(self) -> Sight[Indices]:
        return Sight(self)

    def game(self, method: Method, states: Indices) -> Floats:
        """A method's v(C), all finite.

        Within this class a return that does not exist is ∞, which is refused here if v(C) rests on
        it. NaN comes only of 0 × ∞, a state that has no weight, and 0 / 0, a loop without rewards.
        Both are worth 0.
        """
        with np.errstate(invalid="ignore"):
            game = method.game(self.sight, states)
        self._refuse_endless(states, np.isinf(game))
        return np.nan_to_num(game, copy=False)

    def batches(self) -> Iterator[Indices]:
        """All the states, in batches whose games fit in memory."""
        for part in _parts(len(self.policy), BATCH // (self.policy.shape[1] * self.coalitions)):
            yield np.array(part)

    @cached_property
    def values(self) -> Floats:
        return self._returns_of(self.policy)

    def state_sums(self, x: Floats) -> Callable[[Indices], Floats]:
        column = np.where(np.isnan(x), 0, x)[:, None]
        return lambda states: over_agreeing(self.codes, column, states)[:, 0]

    def action_sums(self, x: Floats) -> Callable[[Indices], Floats]:
        return lambda states: over_agreeing(self.codes, x, states) * self.mdp.legal[states, :, None]

    def excursions(self, states: Indices) -> tuple[Floats, Floats]:
        count, actions = self.policy.shape
        found = np.empty((count, actions, chains.TOTALS))
        for part in _parts(count, EXCURSION_BATCH // (count * (actions + 1))):
            if ((part.start <= states) & (states < part.stop)).any():
                found[part] = self._excursions_from(part)
        found = found[states]
        if self.mdp.gamma == 1:
            # Only π_C says whether the agent takes the actions that lead into endless play.
            mean = found.swapaxes(1, 2) @ self.sight.policy(states)
            never_leaves = mean[:, ENDS] < mean[:, STAKES] / chains.MAX_STAKES
            self._refuse_endless(states, never_leaves | (mean[:, ENDLESS] > 0))
        return found[..., REWARD], found[..., ENDS]

    def returns(self, states: Indices, policies: Callable[[Indices], Floats]) -> Floats:
        if self._returns is None:
            count, actions = self.policy.shape
            advice = " The other methods have no such limit."
            work, size = self.coalitions * count**3, self.coalitions * count * actions
            at_most(MAX_GLOBAL_WORK, work, "steps of work for global SVERL-P (2^F S³)", advice)
            at_most(MAX_GLOBAL_CHANCES, size, "chances for global SVERL-P (2^F S A)", advice)
            partial = np.empty((self.coalitions, count, actions))
            for batch in self.batches():
                partial[:, batch] = policies(batch).transpose(2, 0, 1)
            parts = _parts(self.coalitions, BATCH // (count * (count + chains.TOTALS)))
            self._returns = np.concatenate([self._returns_of(partial[part]) for part in parts]).T
        return self._returns[states]

    def _returns_of(self, policy: Floats) -> Floats:
        """(..., S) from (..., S, A): V = r_π + γ P V."""
        found = chains.totals(self.mdp.chain(policy, self.mdp.gamma))
        return np.where(found[..., ENDLESS] > 0, np.inf, found[..., REWARD])

    def _excursions_from(self, part: range) -> Floats:
        if part not in self._excursions:
            chain, actions = self.mdp.chain(self.policy, self.mdp.gamma), self.mdp.action_rows(part)
            self._excursions[part] = chains.excursions(chain, np.array(part), actions)
        return self._excursions[part]

    def _shares_of_visits(self, chain: Floats) -> Floats:
        """(S,): p(s), from the chain without its discount. It is positive just where `met`."""
        met = np.flatnonzero(self.met)
        kept = np.concatenate([met, np.arange(ENDS, 0)])
        with np.errstate(invalid="ignore", over="ignore"):
            visits = chains.visits(chain[np.ix_(met, kept)], self.mdp.start[met])
            length = visits.sum()
        if not np.isfinite(length):
            can_end = chains.reachable(chain[:, :ENDS].T > 0, chain[:, ENDS] > 0)
            state = self.mdp.describe(met[can_end[met].argmin()])
            raise ValueError(
                f"This policy never ends its episode from state {state}, so its visits cannot be "
                "counted for hidden='on-policy'. Use hidden='uniform' with gamma < 1."
            )
        shares = np.zeros(len(chain))
        shares[met] = np.maximum(visits / length, np.finfo(np.float64).tiny)
        return shares

    def _refuse_endless(self, states: Indices, endless: Flags) -> None:
        """`endless` has the states first and the coalitions last."""
        if endless.any():
            state, *_, coalition = np.argwhere(endless)[0]
            names = self.mdp.feature_names
            seen = np.flatnonzero(members(len(names))[coalition])
            raise ValueError(
                f"State {self.mdp.describe(states[state])} cannot be explained: with "
                f"{', '.join(quoted(names[feature]) for feature in seen) or 'no feature'} seen, "
                "play may never end, and its rewards add up for ever. Use gamma < 1."
            )


def _numbered(values: list[Any]) -> list[int]:
    numbers: dict[Any, int] = {}
    return [numbers.setdefault(value, len(numbers)) for value in values]


def _parts(count: int, size: int) -> list[range]:
    """0 to `count` in runs of `size`, or of 1 if that is 0."""
    size = max(1, size)
    return [range(count)[start : start + size] for start in range(0, count, size)]
