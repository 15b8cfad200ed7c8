"""Exact totals of a Markov chain with rewards, found by eliminating its states.

A chain of n states is an array of shape (..., n, n + 4). Row s holds the chance of stepping to
each state, and then the four columns named below. Any axes before it hold separate chains.

To eliminate a state, send each step into it straight on to where that state leads. This is
Gaussian elimination, but the chance of leaving a state is summed from its ways out, where a
solver would take 1 − the chance of staying (Grassmann, Taksar and Heyman, 1985). No chance is
ever subtracted. So play that barely ends keeps all its digits, and a chance is exactly zero just
when no steps of positive probability lead that way, which is how endless play is found.
"""

import numpy as np

from explain.sverl.arrays import Flags, Floats, Indices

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


def visits(chain: Floats, start: Floats) -> Floats:
    """(n,): the expected visits to each state, n = start + Pᵀ n. Not finite if play may not end."""
    if not len(chain):
        return start
    half = (len(chain) + 1) // 2
    # Let each step in the first half stake 1, and add 1 to a column of that state's own.
    counted = np.hstack([chain[:half, :STAKES], np.ones((half, 1)), np.eye(half)])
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


def distances(links: Flags, start: Flags) -> Floats:
    """(n,): the fewest (n, n) `links` from `start` to each state, or ∞ if none lead there."""
    found, new, steps = np.full(len(start), np.inf), start, 0
    while new.any():
        found[new] = steps
        new, steps = links[new].any(axis=0) & np.isinf(found), steps + 1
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
    stakes = row[..., -sums, None]
    free = leaving > stakes / MAX_STAKES
    if free.all():
        return row / leaving
    # A loop without rewards is as good as an end.
    stuck = np.zeros_like(row)
    stuck[..., -sums - 2 : -sums] = np.concatenate([stakes == 0, stakes > 0], axis=-1)
    return np.divide(row, leaving, out=stuck, where=free)
