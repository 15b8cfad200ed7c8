"""The decision problem: where the agent gets to (forwards) and what it earns (backwards)."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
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
    layer,
    replies_to,
    seat_rows,
)

Chooser = Callable[[Batch, Floats], Floats]
"""How the agent moves: from the worth of each legal move, (n, k, width), to that of each view."""


class Outcomes(NamedTuple):
    """The exact shares of games that the agent wins, draws and loses."""

    win: float
    draw: float
    loss: float


class Play(NamedTuple):
    """What happens when the agent plays its opponent."""

    visits: Floats
    """(11093,): p(s), the share of the agent's decisions that it takes in each view."""
    opponent_meets: Flags
    """(11093,)"""
    outcomes: Outcomes


def average(chances: Floats, by_move: Floats) -> Floats:
    """(n, width): Σ_a chance(a) · x(a), for chances of shape (n, k) and x of (n, k, width)."""
    return np.matmul(chances[:, None, :], by_move)[:, 0]


@dataclass(frozen=True)
class Environment:
    """Everything but the agent. One step is the agent's move and the opponent's reply."""

    opponent: Floats
    """(11093, 9): the opponent's move probabilities."""
    settings: Settings

    def play(self, policy: Floats) -> Play:
        """Follows every possible game at once, from the empty board on."""
        after = all_views().after
        agent_faces, opponent_faces = np.zeros((2, VIEWS + 2))
        agent_faces[START] = self.settings.plays("X")
        opponent_faces[START] = self.settings.plays("O")
        games = agent_faces[START] + opponent_faces[START]
        turns = (policy, agent_faces, opponent_faces), (self.opponent, opponent_faces, agent_faces)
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

    def back_up(self, rows: Indices, choose: Chooser, values: Floats) -> Iterator[None]:
        """Writes V(s) into `values` for `rows`, which must include their own later turns.

        Q(s, a) = 1 if a wins, else Σ_b opponent(b) · (`loss` if b wins, else γ · V(s after a, b)),
        where a draw is worth 0. `values` has a column for each way of choosing, and two spare
        rows. This is a generator that pauses after each batch.
        """
        after = all_views().after
        width = values.shape[1]
        moved = np.empty_like(values)  # The agent's return once the opponent is to move.
        moved[WON], moved[DRAWN] = 1.0, 0.0
        values[WON], values[DRAWN] = self.settings.loss, 0.0
        replies = replies_to(rows)
        for empties in range(1, 10):
            for batch in layer(replies, empties, width):
                following = batch.pick(after)
                discount = np.where(following < 0, 1.0, self.settings.gamma)
                chances = batch.pick(self.opponent) * discount
                moved[batch.rows] = average(chances, values.take(following, axis=0))
                yield
            for batch in layer(rows, empties, width):
                values[batch.rows] = choose(batch, moved.take(batch.pick(after), axis=0))
                yield

    def action_values(self, rows: Indices, policy: Floats | None) -> Floats:
        """(11093, 9): Q(s, a) when the agent goes on by `policy`, or for None by best play."""
        q = np.zeros((VIEWS, 9))

        def choose(batch: Batch, by_move: Floats) -> Floats:
            q[batch.rows[:, None], batch.moves] = by_move[..., 0]
            return by_move.max(axis=1) if policy is None else average(batch.pick(policy), by_move)

        for _ in self.back_up(rows, choose, np.zeros((VIEWS + 2, 1))):
            pass
        return q
