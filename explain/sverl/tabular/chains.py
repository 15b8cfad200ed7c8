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
ABS_REWARD = -2
"""The expected sum of |reward|. It tells a loop without rewards from one where they cancel."""
REWARD = -1
"""The expected sum of rewards."""
TOTALS = 4

MAX_ABS_REWARD = 1e200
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
        for layer, exits in zip(self.layers[::-1], self._exits(self.layers)[::-1], strict=True):
            found[..., layer, :], after = bypass(exits, found[..., after, :]), layer
        return found

    def returns(self) -> Floats:
        """(..., S): V(s) = r_π + γ P V. It is ∞ where the rewards may go on for ever."""
        found = self.totals()
        return np.where(found[..., ENDLESS] > 0, np.inf, found[..., REWARD])

    def visits(self) -> Floats:
        """(S,): the expected visits to each state. Not finite if play may not end."""
        start, counts = self._mdp.start, np.zeros(len(self._policy))
        # Where play first enters each layer: it starts there, or arrives from either side.
        entries = start.copy()
        for layers, exits in (self.layers, self._forward), (self.layers[::-1], self._backward):
            arriving = np.zeros(len(layers[0]))
            for layer, after, leaving in zip(layers, layers[1:], exits, strict=False):
                arriving = (start[layer] + arriving) @ leaving[:, :ENDS]
                entries[after] += arriving
        for number, layer in enumerate(self.layers):
            columns, back = self._ways_back(number)
            chain = bypass(self._steps(self._policy, layer, columns), back)
            counts[layer] = visits(chain, entries[layer])
        return counts

    def excursions(self, number: int, places: Indices) -> Floats:
        """(k, A, 4): what the function `excursions` gives, for these places in one layer."""
        layer, (columns, back) = self.layers[number], self._ways_back(number)
        chain = self._steps(self._policy, layer, columns)
        count = self._policy.shape[1]
        # One policy for each action, which always takes that action.
        always = np.broadcast_to(np.eye(count)[:, None], (count, *self._policy.shape))
        actions = bypass(self._steps(always, layer[places], columns), back).swapaxes(0, 1)
        return excursions(bypass(chain, back), places, actions)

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

    def _ways_back(self, number: int) -> tuple[Indices, Floats]:
        """What `bypass` needs to eliminate everything outside one layer.

        The first array lists the states of the two layers beside it, and then its own. The second
        has a row for each state beside it, which says where play from there enters the layer.
        """
        layers, none = self.layers, [np.zeros((0, len(self.layers[number]) + TOTALS))]
        before, after = [NO_STATES, *layers][number], [*layers, NO_STATES][number + 1]
        back = (none + self._forward)[number], (self._backward[::-1] + none)[number]
        return np.concatenate([before, after, layers[number]]), np.concatenate(back)

    @cached_property
    def _forward(self) -> list[Floats]:
        return self._exits(self.layers, len(self.layers) - 1)

    @cached_property
    def _backward(self) -> list[Floats]:
        return self._exits(self.layers[::-1], len(self.layers) - 1)

    def _exits(self, layers: list[Indices], count: int | None = None) -> list[Floats]:
        """For each of the first `count` layers, where play from it first enters the next layer.

        Each is (..., n, m + 4), for a layer of n states and a next one of m.
        """
        found = [np.zeros((0, len(layers[0]) + TOTALS))]
        padded = [NO_STATES, *layers, NO_STATES]
        for before, layer, after in zip(padded, layers[:count], padded[2:], strict=False):
            chain = self._steps(self._policy, layer, np.concatenate([before, layer, after]))
            back = np.insert(found[-1], [len(layer)] * len(after), 0, axis=-1)
            found.append(totals(bypass(chain, back)))
        return found[1:]


def totals(chain: Floats, sums: int = 2) -> Floats:
    """Eliminates all n states of a chain of shape (..., n, n + m), and gives (..., n, m).

    That is the sum of each of the last m columns, over all play from each state until it leaves.
    The last `sums` columns, from ABS_REWARD on, are amounts. The others are chances.

    >>> totals(np.array([[0.75, 0.25, 0, 1, -1]])).tolist()  # Pay 1 a step, and end one time in 4.
    [[1.0, 0.0, 4.0, -4.0]]
    """
    if chain.shape[-2] == 1:
        return _until_it_leaves(chain[..., 1:], sums)
    half = chain.shape[-2] // 2
    first = totals(chain[..., :half, :], sums)
    rest = totals(bypass(chain[..., half:, :], first), sums)
    return np.concatenate([bypass(first, rest), rest], axis=-2)


def visits(chain: Floats, start: Floats) -> Floats:
    """(n,): the expected visits to each state, n = start + Pᵀ n. Not finite if play may not end."""
    if not len(chain):
        return start
    half = (len(chain) + 1) // 2
    # Eliminate the first half, with a column for each of its states that counts the visits there.
    # ABS_REWARD is 1 for every step, so that a loop which is never left counts as ENDLESS.
    counted = np.hstack([chain[:half, :ABS_REWARD], np.ones((half, 1)), np.eye(half)])
    first, stays = np.hsplit(totals(counted, sums=1 + half), [-half])
    first = np.hstack([first, np.zeros((half, 1))])  # In place of REWARD.
    rest = visits(bypass(chain[half:], first), start[half:] + start[:half] @ first[:, :ENDS])
    entries = start[:half] + rest @ chain[half:, :half]
    return np.concatenate([np.where(first[:, ENDLESS] > 0, np.inf, entries @ stays), rest])


def excursions(chain: Floats, states: Indices, actions: Floats) -> Floats:
    """(k, A, 4): the totals from taking a in s, and following the chain until it is back at s.

    `chain` is (n, n + 4), `states` holds k rising row numbers, and `actions` is (k, A, n + 4): the
    row that each of those states would have if it always took one action.

    Each state needs all the others eliminated. To share that work, one half of the states is
    eliminated for the sake of the other half, both ways round, and so on down to single states.
    """
    others = np.delete(np.arange(len(chain)), states)
    if len(others):
        order = np.concatenate([others, states, np.arange(-TOTALS, 0)])
        onward = totals(chain[np.ix_(others, order)])
        chain = bypass(chain[np.ix_(states, order)], onward)
        actions = _bypass_actions(actions.take(order, axis=-1)[None], onward)[0]
    rows = np.concatenate([chain[:, None], actions], axis=1)[None]
    places = np.arange(len(states))[None]
    while (count := places.shape[1]) > 1:
        half = count // 2
        backwards = np.concatenate([rows[:, ::-1, :, count - 1 :: -1], rows[:, ::-1, :, ENDS:]], -1)
        rows = np.concatenate(
            [_bypass_actions(way[:, half:], totals(way[:, :half, 0])) for way in (rows, backwards)]
        )
        places = np.concatenate([places, places[:, ::-1]])[:, half:]
    found = np.empty((*actions.shape[:2], TOTALS))
    found[places[:, 0]] = rows[:, 0, 1:, ENDS:]
    return found


def bypass(rows: Floats, onward: Floats) -> Floats:
    """Removes the first k columns of `rows`, by sending each step into those k states straight on.

    `onward` has a row for each of the k states, which says where that state leads.
    """
    count = onward.shape[-2]
    if not count:
        return rows
    passed = rows[..., :count] @ onward
    passed += rows[..., count:]
    return passed


def _bypass_actions(rows: Floats, onward: Floats) -> Floats:
    """`bypass` for rows of shape (chains, states, actions, columns), with one product a chain."""
    flat = rows.reshape(len(rows), -1, rows.shape[-1])
    return bypass(flat, onward).reshape(*rows.shape[:-1], -1)


def _until_it_leaves(row: Floats, sums: int) -> Floats:
    """One state's row without its step to itself, which is taken until another step comes."""
    leaving = row[..., :-sums].sum(axis=-1, keepdims=True)
    abs_reward = row[..., -sums, None]
    free = leaving > abs_reward / MAX_ABS_REWARD
    if free.all():
        return row / leaving
    # A loop without rewards is as good as an end.
    stuck = np.zeros_like(row)
    stuck[..., -sums - 2 : -sums] = np.concatenate([abs_reward == 0, abs_reward > 0], axis=-1)
    return np.divide(row, leaving, out=stuck, where=free)
