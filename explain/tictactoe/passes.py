"""Where the agent gets to (a forward pass) and what it earns (a backward pass).

No position comes round twice, so one pass over the views, by their number of marks, is exact.
Policies are (11093, 9) arrays of move chances.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from explain.sverl.arrays import Flags, Floats, Indices
from explain.tictactoe.settings import Settings
from explain.tictactoe.views import (
    DRAWN,
    START,
    VIEWS,
    WON,
    Batch,
    all_views,
    batches,
    layer,
    places_in_layers,
    seat_rows,
)


class Outcomes(NamedTuple):
    """The exact shares of games that the agent wins, draws and loses."""

    win: float
    draw: float
    loss: float


class Play(NamedTuple):
    """What happens when the agent plays an opponent."""

    visits: Floats
    """(11093,): p(s), the share of the agent's decisions that it takes in each view."""
    opponent_meets: Flags
    """(11093,)"""
    outcomes: Outcomes


def play(policy: Floats, opponent: Floats, settings: Settings) -> Play:
    """Follows every possible game at once, from the empty board on."""
    after = all_views().after
    agent_faces, opponent_faces = np.zeros((2, VIEWS + 2))
    agent_faces[START] = settings.plays("X")
    opponent_faces[START] = settings.plays("O")
    games = agent_faces[START] + opponent_faces[START]
    turns = (policy, agent_faces, opponent_faces), (opponent, opponent_faces, agent_faces)
    real = seat_rows("either")
    for empties in range(9, 0, -1):
        for batch in layer(real, empties):
            for chances, here, there in turns:
                flow = here[batch.rows, None] * batch.pick(chances)
                np.add.at(there, batch.pick(after).ravel(), flow.ravel())
    ends = opponent_faces[WON], opponent_faces[DRAWN] + agent_faces[DRAWN], agent_faces[WON]
    visits = agent_faces[:VIEWS]
    outcomes = Outcomes(*(float(end / games) for end in ends))
    return Play(visits / visits.sum(), opponent_faces[:VIEWS] > 0, outcomes)


Chooser = Callable[[Batch, Floats], Floats]
"""How the agent moves: from Q(s, a), of shape (n, k, width), to V(s), of shape (n, width)."""


class BackwardPass:
    """V(s) for `width` agents side by side. It can stop and go on, and solves no view twice."""

    def __init__(self, opponent: Floats, settings: Settings, size: int, width: int = 1) -> None:
        """It covers the first `size` views."""
        self._opponent, self._gamma, self._width = opponent, settings.gamma, width
        self.values = np.empty((size + 2, width))
        """The agent's return in each view where it is to move."""
        self.values[WON], self.values[DRAWN] = settings.loss, 0.0
        self.solved = np.zeros(size, dtype=bool)

        # Its returns where the opponent is to move are needed for one number of marks at a time,
        # so the views with each number take turns in the same few slots.
        self._slots = np.append(places_in_layers()[:size], [DRAWN, WON])
        self._moved = np.empty((self._slots.max() + 3, width))
        self._moved[WON], self._moved[DRAWN] = 1.0, 0.0
        self._holders = np.full(len(self._moved), START, dtype=np.intp)  # No move leads to START.
        self._holders[[WON, DRAWN]] = WON, DRAWN

    def steps(self, rows: Indices, choose: Chooser) -> Iterator[Callable[[], None]]:
        """What is left to do for `rows`, which include their own later turns, in short pieces."""
        for batch in batches(rows[~self.solved[rows]], self._width):
            yield partial(self._move, batch, choose)

    def run(self, rows: Indices, choose: Chooser) -> None:
        """Does all the steps."""
        for step in self.steps(rows, choose):
            step()

    def _reply(self, batch: Batch) -> None:
        """Q(s, a) = Σ_b opponent(b) · (`loss` if b wins, 0 if it draws, else γ V(s after a, b))."""
        following = batch.pick(all_views().after)
        discount = np.where(following < 0, 1.0, self._gamma)
        chances = batch.pick(self._opponent) * discount
        following[chances == 0] = DRAWN  # A reply that is never made needs no fetching.
        slots = self._slots[batch.rows]
        self._moved[slots] = _average(chances, self.values.take(following, axis=0))
        self._holders[slots] = batch.rows

    def _move(self, batch: Batch, choose: Chooser) -> None:
        """V(s) from Q(s, a), which is 1 if a wins and 0 if it draws."""
        following = batch.pick(all_views().after)
        slots = self._slots[following]
        wanted = np.zeros(len(self.solved), dtype=bool)
        wanted[following[self._holders[slots] != following]] = True
        if empties := batch.moves.shape[1] - 1:
            for replies in layer(np.flatnonzero(wanted), empties, self._width):
                self._reply(replies)
        q = self._moved.take(slots.T, axis=0).swapaxes(0, 1)
        self.values[batch.rows] = choose(batch, q)
        self.solved[batch.rows] = True


def action_values(
    rows: Indices, policy: Floats | None, opponent: Floats, settings: Settings
) -> Floats:
    """(11093, 9): Q(s, a) when the agent goes on by `policy`, or for None by best play."""
    table = np.zeros((VIEWS, 9))

    def choose(batch: Batch, q: Floats) -> Floats:
        table[batch.rows[:, None], batch.moves] = q[..., 0]
        return q.max(axis=1) if policy is None else _average(batch.pick(policy), q)

    BackwardPass(opponent, settings, VIEWS).run(rows, choose)
    return table


def _average(chances: Floats, by_move: Floats) -> Floats:
    """(n, width): Σ_a chance(a) · x(a), for chances of shape (n, k) and x of (n, k, width)."""
    return np.matmul(chances[:, None, :], by_move)[:, 0]
