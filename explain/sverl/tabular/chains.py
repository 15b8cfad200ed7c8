"""Exact totals of a Markov chain with rewards, found by eliminating its states.

A chain of n states is an array of shape (..., n, n + 4). Row s holds the chance of stepping to
each state, and then the four columns named below. Any axes before it hold separate chains.

To eliminate a state, send each step into it straight on to where that state leads. This is
Gaussian elimination, but the chance of leaving a state is summed from its ways out, where a
solver would take 1 − the chance of staying (Grassmann, Taksar and Heyman, 1985). No chance is
ever subtracted. So play that barely ends keeps all its digits, and a chance is exactly zero just
when no steps of positive probability lead that way, which is how endless play is found.

`LayeredChain` makes the chain of a policy, and solves it with the functions below it.
"""

from functools import cached_property

import numpy as np

from explain.sverl.arrays import Floats, Indices
from explain.sverl.tabular.problem import Problem

ENDS = -4
"""The chance that no more rewards come. A discount counts as a chance 1 − γ of that."""
ENDLESS = -3
"""The chance of entering a loop whose rewards never stop. If there is any, there is no return."""
STAKES = -2
"""The expected sum of |reward|. It tells a loop without rewards from one where they cancel."""
REWARD = -1
"""The expected sum of rewards."""
TOTALS = 4

MAX_STAKES = 1e200
"""A loop that gathers more than this before it ends counts as endless, so nothing overflows."""
NO_STATES = np.zeros(0, dtype=np.intp)


class LayeredChain:
    """The Markov chain of an (S, A) policy, solved one layer of states at a time.

    A step leads only to the same layer or to one beside it (`Problem.layers`). So eliminating a
    layer changes the rows of the next layer alone, and no array is ever as wide as the whole MDP.
    For `totals` and `returns`, the policy may have more axes in front, which hold more policies.
    """

    def __init__(self, mdp: Problem, policy: Floats, layers: list[Indices] | None = None) -> None:
        """`layers` may leave out states that the policy never leads to. By default it has all."""
        self._mdp, self._policy = mdp, policy
        self.layers = layers or mdp.layers

    def totals(self) -> Floats:
        """(..., S, 4): the totals of all play from each state. The last one is the return."""
        found = np.empty((*self._policy.shape[:-1], TOTALS))
        after = NO_STATES  # Work back from the last layer, whose only exit is the end.
        for layer, _, exits in reversed(self._sweep([*self.layers, NO_STATES])):
            found[..., layer, :], after = bypass(exits, found[..., after, :]), layer
        return found

    def returns(self) -> Floats:
        """(..., S): V(s) = r_π + γ P V. It is ∞ where the rewards may go on for ever."""
        found = self.totals()
        return np.where(found[..., ENDLESS] > 0, np.inf, found[..., REWARD])

    def visits(self) -> Floats:
        """(S,): the expected visits, n = start + Pᵀ n. Not finite if play may not end."""
        start, counts = self._mdp.start, np.zeros(len(self._policy))
        # Where play first enters each layer: it starts there, or arrives from either side.
        entries = start.copy()
        for sweep in self._sweeps:
            arriving = np.zeros(0)
            for before, layer, exits in sweep:
                arriving = (start[before] + arriving) @ exits[:, :ENDS]
                entries[layer] += arriving
        for number, layer in enumerate(self.layers):
            # In place of REWARD, each state gets a column that counts the visits there. STAKES is 1
            # for every step, so that a loop which is never left counts as ENDLESS.
            steps, size = self._steps_within(number, self._policy, layer), len(layer)
            chain = np.hstack([steps[:, :STAKES], np.ones((size, 1)), np.eye(size)])
            _ends, endless, _stakes, stays = np.hsplit(totals(chain, sums=1 + size), [1, 2, 3])
            counts[layer] = entries[layer] @ np.where(endless > 0, np.inf, stays)
        return counts

    def excursions(self, number: int, places: Indices) -> Floats:
        """(k, A, 4): what the function `excursions` gives, for these places in one layer."""
        layer, count = self.layers[number], self._policy.shape[1]
        # One policy for each action, which always takes that action.
        always = np.broadcast_to(np.eye(count)[:, None], (count, *self._policy.shape))
        chain = self._steps_within(number, self._policy, layer)
        return excursions(chain, places, self._steps_within(number, always, layer[places]))

    def _steps(self, policy: Floats, rows: Indices, columns: Indices) -> Floats:
        """(..., n, m + 4): the discounted steps of a (..., S, A) policy, from n states to m."""
        mdp, width = self._mdp, len(columns) + TOTALS
        row, column = np.full((2, len(mdp.legal)), -1)
        row[rows], column[columns] = np.arange(len(rows)), np.arange(len(columns))
        is_between = (row[mdp.nonzero.state] >= 0) & (column[mdp.nonzero.next] >= 0)
        state, action, following, chance = mdp.nonzero.where(is_between)
        chain = np.zeros((*policy.shape[:-2], len(rows), width))
        places, discounted = row[state] * width + column[following], mdp.gamma * chance
        for one in np.ndindex(policy.shape[:-2]):
            np.add.at(chain[one].ravel(), places, discounted * policy[one][state, action])
        ends, rewards = 1 - mdp.gamma + mdp.gamma * mdp.ending[rows], mdp.rewards[rows]
        one_step = np.stack([ends, np.zeros_like(ends), abs(rewards), rewards], axis=-1)
        chain[..., ENDS:] = np.einsum("...sa,sat->...st", policy[..., rows, :], one_step)
        return chain

    def _steps_within(self, number: int, policy: Floats, rows: Indices) -> Floats:
        """`_steps` from some states of a layer to all of it, with the other layers eliminated.

        A step out of the layer goes straight on to where the chain's own policy comes back in.
        """
        forward, backward = self._sweeps
        before, layer, from_before = forward[number]
        after, _, from_after = backward[-1 - number]
        steps = self._steps(policy, rows, np.concatenate([before, after, layer]))
        return bypass(steps, np.concatenate([from_before, from_after]))

    @cached_property
    def _sweeps(self) -> list[list[tuple[Indices, Indices, Floats]]]:
        """The `_sweep` from the first layer on, and the one from the last layer back."""
        return [self._sweep(self.layers), self._sweep(self.layers[::-1])]

    def _sweep(self, layers: list[Indices]) -> list[tuple[Indices, Indices, Floats]]:
        """Eliminates the layers in turn, up to the last. For each it gives (before, layer, exits).

        `before` is the layer before it, of n states. `exits` is (..., n, m + 4), and says where
        play from there first enters the m states of this layer.
        """
        found = [(NO_STATES, layers[0], np.zeros((0, len(layers[0]) + TOTALS)))]
        for after in layers[1:]:
            before, layer, exits = found[-1]
            chain = self._steps(self._policy, layer, np.concatenate([before, layer, after]))
            back = np.insert(exits, [len(layer)] * len(after), 0, axis=-1)
            found.append((layer, after, totals(bypass(chain, back))))
        return found


def totals(chain: Floats, sums: int = 2) -> Floats:
    """Eliminates all n states of a chain of shape (..., n, n + m), and gives (..., n, m).

    That is the sum of each of the last m columns, over all play from each state until it leaves.
    The last `sums` columns, from STAKES on, are amounts. The others are chances.

    >>> totals(np.array([[0.75, 0.25, 0, 1, -1]])).tolist()  # Pay 1 a step, and end one time in 4.
    [[1.0, 0.0, 4.0, -4.0]]
    """
    if chain.shape[-2] == 1:
        return _until_it_leaves(chain[..., 1:], sums)
    half = chain.shape[-2] // 2
    first = totals(chain[..., :half, :], sums)
    rest = totals(bypass(chain[..., half:, :], first), sums)
    return np.concatenate([bypass(first, rest), rest], axis=-2)


def excursions(chain: Floats, states: Indices, actions: Floats) -> Floats:
    """(k, A, 4): the totals from taking a in s, and following the chain until it is back at s.

    `chain` is (n, n + 4), `states` holds k rising row numbers, and `actions` is (A, k, n + 4): the
    row that each of those states would have if it always took one action.

    Each state needs all the others eliminated. To share that work, one half of the states is
    eliminated for the sake of the other half, both ways round, and so on down to single states.
    """
    # The axes of `rows` are the chain, the policy and then each action, the state, and the column.
    rows = np.concatenate([chain[None, states], actions])[None]
    places = np.arange(len(states))[None]
    others = np.delete(np.arange(len(chain)), states)
    if len(others):
        order = np.concatenate([others, states, np.arange(-TOTALS, 0)])
        rows = bypass(rows.take(order, axis=-1), totals(chain[np.ix_(others, order)]))
    while (count := places.shape[1]) > 1:
        half = count // 2
        backwards = np.concatenate([rows[..., ::-1, count - 1 :: -1], rows[..., ::-1, ENDS:]], -1)
        rows = np.concatenate(
            [bypass(way[:, :, half:], totals(way[:, :1, :half])) for way in (rows, backwards)]
        )
        places = np.concatenate([places, places[:, ::-1]])[:, half:]
    _, chain_of_state = np.unique(places, return_index=True)
    return rows[chain_of_state, 1:, 0, ENDS:]


def bypass(rows: Floats, onward: Floats) -> Floats:
    """Removes the first k columns of `rows`, by sending each step into those k states straight on.

    `onward` has a row for each of the k states, which says where that state leads.
    """
    count = onward.shape[-2]
    return rows[..., :count] @ onward + rows[..., count:]


def _until_it_leaves(row: Floats, sums: int) -> Floats:
    """One state's row without its step to itself, which is taken until another step comes."""
    leaving = row[..., :-sums].sum(axis=-1, keepdims=True)
    stakes = row[..., -sums, None]
    # A loop without rewards is as good as an end.
    stuck = np.zeros_like(row)
    stuck[..., -sums - 2 : -sums] = np.concatenate([stakes == 0, stakes > 0], axis=-1)
    return np.divide(row, leaving, out=stuck, where=leaving > stakes / MAX_STAKES)
