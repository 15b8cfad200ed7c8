"""A policy's Markov chain, solved one layer of states at a time.

A step leads only to the same layer or to one beside it (`Problem.layers`). So eliminating a layer
changes the rows of the next layer alone, and no array is ever as wide as the whole MDP. The
elimination itself is that of `chains`, and is just as exact.
"""

from functools import cached_property

import numpy as np

from explain.sverl.arrays import Floats, Indices
from explain.sverl.tabular import chains
from explain.sverl.tabular.chains import ENDS, TOTALS
from explain.sverl.tabular.problem import Problem

NO_STATES = np.zeros(0, dtype=np.intp)


class LayeredChain:
    """The chain of an (S, A) policy. For `totals`, the policy may have more axes in front."""

    def __init__(self, mdp: Problem, policy: Floats, layers: list[Indices] | None = None) -> None:
        """`layers` may leave out states that the policy never leads to. By default it has all."""
        self._mdp, self._policy = mdp, policy
        self.layers = layers or mdp.layers

    def totals(self) -> Floats:
        """(..., S, 4): the totals of all play from each state. The last one is the return."""
        found = np.empty((*self._policy.shape[:-1], TOTALS))
        after = NO_STATES  # Work back from the last layer, whose only exit is the end.
        for layer, exits in zip(self.layers[::-1], self._exits(self.layers)[::-1], strict=True):
            found[..., layer, :], after = chains.bypass(exits, found[..., after, :]), layer
        return found

    def returns(self) -> Floats:
        """(..., S): V(s) = r_π + γ P V. It is ∞ where the rewards may go on for ever."""
        found = self.totals()
        return np.where(found[..., chains.ENDLESS] > 0, np.inf, found[..., chains.REWARD])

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
            chain = chains.bypass(self._mdp.chain(self._policy, layer, columns), back)
            counts[layer] = chains.visits(chain, entries[layer])
        return counts

    def excursions(self, number: int, places: Indices) -> Floats:
        """(k, A, 4): `chains.excursions` for the states at these places in one layer."""
        layer, (columns, back) = self.layers[number], self._ways_back(number)
        chain = self._mdp.chain(self._policy, layer, columns)
        actions = self._mdp.action_rows(layer[places], columns)
        return chains.excursions(chains.bypass(chain, back), places, chains.bypass(actions, back))

    def _ways_back(self, number: int) -> tuple[Indices, Floats]:
        """The states of the two layers beside a layer, followed by its own.

        With them comes a row for each state beside it: where play from there enters the layer.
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
            chain = self._mdp.chain(self._policy, layer, np.concatenate([before, layer, after]))
            back = np.insert(found[-1], [len(layer)] * len(after), 0, axis=-1)
            found.append(chains.totals(chains.bypass(chain, back)))
        return found[1:]
