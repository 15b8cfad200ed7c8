"""One policy in one MDP: the `Environment` that gives the methods their sums and returns."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

import numpy as np

from explain.sverl.arrays import Flags, Floats, Indices, ranks
from explain.sverl.methods import Method
from explain.sverl.refusals import quoted
from explain.sverl.sight import Sight
from explain.sverl.sums import over_agreeing
from explain.sverl.tabular import chains, checks
from explain.sverl.tabular.problem import Problem, distances

MAX_GLOBAL_WORK = 2**40
"""The limit on 2^F S³, since each coalition has a chain of its own to solve."""
MAX_GLOBAL_CHANCES = 2**27
"""The limit on 2^F S A, since π_C is held for every state and coalition at once."""
MAX_TIME_LIMIT = 100_000
"""The most steps for which visits are counted one step at a time."""
BATCH = 2**21
"""About how many numbers an array may hold for a batch of states or of coalitions."""
EXCURSION_BATCH = 2**25
"""The same for excursions. It is larger, since each of their batches eliminates a whole layer."""


class TabularEnvironment:
    """An MDP with its policy. Each table is solved when a method first needs it, and is kept."""

    def __init__(
        self,
        mdp: Problem,
        policy: Floats,
        estimates: Floats | None = None,
        name: str = "This policy",
    ) -> None:
        """`name` is what errors and caveats call the policy."""
        self.mdp, self.policy, self.estimates, self.name = mdp, policy, estimates, name
        self.rows, self.even_weights = np.arange(len(policy)), np.ones(len(policy))
        self.coalitions: int = 2 ** mdp.features.shape[1]
        self._codes = np.column_stack([ranks(column) for column in mdp.features.T])
        self._chain = chains.LayeredChain(mdp, policy)
        self._excursions = np.full((*policy.shape, chains.TOTALS), np.nan)
        self._returns: Floats | None = None

        steps_away = distances(mdp.links(policy > 0), mdp.start > 0)
        self._trapped = np.flatnonzero(np.isfinite(steps_away) & ~mdp.can_end(policy > 0))
        """The states that the policy can reach, and from which it never ends the episode."""
        self.may_never_end = len(self._trapped) > 0
        self._time_limit = mdp.time_limit if self.may_never_end else None
        self.met = steps_away < (self._time_limit or np.inf)
        """(S,): whether the policy ever meets each state."""
        self.weights = self.even_weights
        """(S,): w(s). An explainer that averages on policy puts the visits here."""

    def game(self, method: Method, states: Indices) -> Floats:
        """A method's v(C) for these states, all finite, or a ValueError if play may never end.

        Within this class, a return that does not exist is ∞. It is refused here if v(C) depends on
        it. NaN has two causes, and both are worth 0: a state with no weight gives 0 × ∞, and a loop
        without rewards gives 0 / 0.
        """
        with np.errstate(invalid="ignore"):
            game = method.game(Sight(self), states)
        self._refuse_endless(states, np.isinf(game))
        return np.nan_to_num(game, copy=False)

    def batches(self, states: Indices) -> Iterator[Indices]:
        """These states, in batches whose games fit in memory."""
        return _parts(states, BATCH // (self.policy.shape[1] * self.coalitions))

    @cached_property
    def values(self) -> Floats:
        """(S,): V(s), the policy's expected return."""
        return self._chain.returns()

    @cached_property
    def visits(self) -> Floats:
        """(S,): p(s), each state's share of the agent's decisions. It is positive just where met.

        If play may never end, visits are counted up to the time limit, or else are discounted.
        """
        mdp = self.mdp if self.may_never_end else self.mdp.changed(gamma=1.0)
        layers = [layer[self.met[layer]] for layer in mdp.layers if self.met[layer].any()]
        with np.errstate(invalid="ignore", over="ignore"):
            if self._time_limit:
                counts = self._visits_in_time
            else:
                counts = chains.LayeredChain(mdp, self.policy, layers).visits()
            total = counts.sum()
        if not np.isfinite(total):
            state = mdp.describe(self._trapped[0] if self.may_never_end else self.met.argmax())
            advice = "gamma < 1" if self.may_never_end else "hidden='uniform' with gamma < 1"
            raise ValueError(
                f"{self.name} never ends its episode from state {state}, so its visits to each "
                f"state cannot be counted. Use {advice}."
            )
        return np.where(self.met, np.maximum(counts / total, np.finfo(np.float64).tiny), 0)

    @cached_property
    def score(self) -> float:
        """The expected sum of an episode's rewards, with no discount, up to any time limit."""
        if self.mdp.time_limit:
            return float(self._visits_in_time @ (self.policy * self.mdp.rewards).sum(axis=1))
        returns = chains.LayeredChain(self.mdp.changed(gamma=1.0), self.policy).returns()
        returns[self.mdp.start == 0] = 0
        if np.isinf(returns).any():
            raise ValueError(
                f"This policy has no score: from state {self.mdp.describe(returns.argmax())} it "
                "may never end its episode, and there is no time limit to stop its rewards."
            )
        return float(self.mdp.start @ returns)

    def state_sums(self, x: Floats) -> Callable[[Indices], Floats]:
        """A function from n states to (n, 2^F): Σ x(s′) over the s′ that agree with s on C."""
        column = np.where(np.isnan(x), 0, x)[:, None]
        return lambda states: over_agreeing(self._codes, column, states)[:, 0]

    def action_sums(self, x: Floats) -> Callable[[Indices], Floats]:
        """A function from n states to (n, A, 2^F): Σ x(s′, a) likewise, for the legal actions."""
        legal = self.mdp.legal[..., None]
        return lambda states: np.where(legal[states], over_agreeing(self._codes, x, states), 0)

    def excursions(self, states: Indices) -> tuple[Floats, Floats]:
        """(n, A) twice: what each action earns until s comes round, and the chance it doesn't."""
        wanted = np.isin(self.rows, states) & np.isnan(self._excursions[:, 0, 0])
        for number, layer in enumerate(self.mdp.layers):
            size = EXCURSION_BATCH // (len(layer) * (self.policy.shape[1] + 1))
            for places in _parts(np.arange(len(layer)), size):
                if wanted[layer[places]].any():
                    self._excursions[layer[places]] = self._chain.excursions(number, places)
        found = self._excursions[states]
        if self.mdp.gamma == 1:
            # Only π_C says whether the agent takes the actions that lead into endless play.
            mean = found.swapaxes(1, 2) @ Sight(self).policy(states)
            never_leaves = mean[:, chains.ENDS] < mean[:, chains.ABS_REWARD] / chains.MAX_ABS_REWARD
            self._refuse_endless(states, never_leaves | (mean[:, chains.ENDLESS] > 0))
        return found[..., chains.REWARD], found[..., chains.ENDS]

    def returns(self, states: Indices, policies: Callable[[Indices], Floats]) -> Floats:
        """(n, 2^F): the return from each state under each π_C. The first call solves them all."""
        if self._returns is None:
            count, actions = self.policy.shape
            advice = " The other methods have no such limit."
            work, size = self.coalitions * count**3, self.coalitions * count * actions
            checks.at_most(
                MAX_GLOBAL_WORK, work, "steps of work for global SVERL-P (2^F S³)", advice
            )
            checks.at_most(MAX_GLOBAL_CHANCES, size, "chances for global SVERL-P (2^F S A)", advice)
            partial = np.empty((self.coalitions, count, actions))
            for batch in self.batches(self.rows):
                partial[:, batch] = policies(batch).transpose(2, 0, 1)
            parts = _parts(partial, BATCH // (count * max(map(len, self.mdp.layers))))
            self._returns = np.concatenate(
                [chains.LayeredChain(self.mdp, p).returns() for p in parts]
            ).T
        return self._returns[states]

    @cached_property
    def _visits_in_time(self) -> Floats:
        """(S,): the expected visits to each state before the time limit stops an episode."""
        mdp, steps = self.mdp, self.mdp.time_limit or 0
        is_taken = self.policy[mdp.nonzero.state, mdp.nonzero.action] > 0
        state, action, following, chance = mdp.nonzero.where(is_taken)
        chance, counts = chance * self.policy[state, action], mdp.start
        for _ in range(min(steps, MAX_TIME_LIMIT) - 1):
            longer = mdp.start + np.bincount(following, chance * counts[state], len(counts))
            if (longer == counts).all():  # Every episode has ended, so more time changes nothing.
                return counts
            counts = longer
        checks.at_most(MAX_TIME_LIMIT, steps, "steps in its time limit", " Use a lower time limit.")
        return counts

    def _refuse_endless(self, states: Indices, endless: Flags) -> None:
        """Raises if any of `endless` is true. Its first axis is the state and its last is C."""
        if endless.any():
            state, *_, coalition = np.argwhere(endless)[0]
            seen = [
                quoted(name)
                for bit, name in enumerate(self.mdp.feature_names)
                if coalition >> bit & 1
            ]
            message = (
                f"This method cannot explain state {self.mdp.describe(states[state])}: with "
                f"{', '.join(seen) or 'no feature'} seen, play may never end, and its rewards add "
                "up for ever."
            )
            if self.may_never_end:
                message += (
                    " The policy itself, with every feature seen, never ends its episode from "
                    f"state {self.mdp.describe(self._trapped[0])}."
                )
            raise ValueError(f"{message} Give the MDP a gamma < 1, such as 0.99.")


def _parts(items: Any, size: int) -> Iterator[Any]:
    """An array in slices of `size` rows, or of one row if that is 0."""
    size = max(1, size)
    return (items[start : start + size] for start in range(0, len(items), size))
