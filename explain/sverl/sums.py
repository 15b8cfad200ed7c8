"""Sums over the states that an agent cannot tell apart, for any features and all coalitions."""

import numpy as np

from explain.sverl.arrays import Floats, Indices
from explain.sverl.shapley import members


def over_agreeing(features: Indices, x: Floats, states: Indices) -> Floats:
    """(n, K, 2^F): Σ x(s′) over the s′ that agree with s on C.

    `features` is (S, F), `x` is (S, K) and `states` holds n row numbers. Nothing is subtracted,
    so a sum of weights is exactly zero only if each of them is.

    >>> features, x = np.array([[0, 0], [0, 1], [1, 1]]), np.array([[1.0], [10.0], [100.0]])
    >>> over_agreeing(features, x, np.array([1])).tolist()  # Seeing neither, each, and both.
    [[[111.0, 11.0, 110.0, 10.0]]]
    """
    count = features.shape[1]
    if len(states) > 2**count:
        return _by_coalition(features, x, states)
    bits = 1 << np.arange(count)
    sums = np.empty((len(states), x.shape[1], 2**count))
    # Group the states by exactly where they agree with s.
    for groups, state in zip(sums, states, strict=True):
        agreement = (features == features[state]) @ bits
        groups[:] = [np.bincount(agreement, column, minlength=2**count) for column in x.T]
    # A state that agrees on C and on one more feature agrees on C.
    for feature, bit in enumerate(bits):
        without = np.flatnonzero(~members(count)[:, feature])
        sums[..., without] += sums[..., without | bit]
    return sums


def _by_coalition(features: Indices, x: Floats, states: Indices) -> Floats:
    """`over_agreeing` with one pass for each coalition, which is quicker for many states."""
    # For each coalition, number the states so that two share a number just if they agree on it.
    numberings = [np.zeros(len(features), dtype=np.intp)]
    for feature in features.T:
        pairs = [each * (int(np.ptp(feature)) + 1) + feature for each in numberings]
        numberings += [np.unique(pair, return_inverse=True)[1] for pair in pairs]
    sums = [[np.bincount(each, column)[each[states]] for column in x.T] for each in numberings]
    return np.array(sums, dtype=np.float64).T.copy()
