"""Which positions the agent reaches (a forward pass), and what it earns (a backward pass).

Every move adds a mark, so no position occurs twice in a game. One pass over the views, in order of
their number of marks, therefore gives exact answers. A policy here is an (11093, 9) array of the
probability of each move in each view.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from explain.sverl.arrays import Flags, Floats, Indices
from explain.sverl.shapley import members
from explain.tictactoe.settings import Settings
from explain.tictactoe.views import (
    DRAWN,
    POSITIONS,
    START,
    SYMMETRIES,
    VIEWS,
    WON,
    Batch,
    all_views,
    batches,
    layer,
)


class Outcomes(NamedTuple):
    """The exact shares of games that the agent wins, draws and loses."""

    win: float
    draw: float
    loss: float


class Games(NamedTuple):
    """What happens over all the games that the agent can play against an opponent."""

    visits: Floats
    """(11093,): p(s), the share of the agent's decisions that it takes in each view."""
    opponent_meets: Flags
    """(11093,): whether the opponent ever has to move in each view."""
    outcomes: Outcomes


def play(policy: Floats, opponent: Floats, settings: Settings) -> Games:
    """Plays every possible game between two policies at once, each weighted by its probability."""
    # How many games reach each view, with the agent to move and with the opponent to move.
    agent_faces, opponent_faces = np.zeros((2, VIEWS + 2))
    agent_faces[START] = 1.0 if settings.plays("X") else 0.0
    opponent_faces[START] = 1.0 if settings.plays("O") else 0.0
    games = agent_faces[START] + opponent_faces[START]
    for empties in range(9, 0, -1):
        for batch in layer(np.arange(POSITIONS, dtype=np.intp), empties):
            for chances, mover_faces, other_faces in (
                (policy, agent_faces, opponent_faces),
                (opponent, opponent_faces, agent_faces),
            ):
                flow = mover_faces[batch.rows, None] * batch.pick(chances)
                np.add.at(other_faces, batch.pick(all_views().after).ravel(), flow.ravel())
    ends = opponent_faces[WON], opponent_faces[DRAWN] + agent_faces[DRAWN], agent_faces[WON]
    visits = agent_faces[:VIEWS] / agent_faces[:VIEWS].sum()
    return Games(visits, opponent_faces[:VIEWS] > 0, Outcomes(*(float(n / games) for n in ends)))


Chooser = Callable[[Batch, Floats], Floats]
"""How the agent moves: it takes a batch and its Q(s, a), (n, k, width), to V(s), (n, width)."""
LARGEST_LAYER = 1372
"""The most positions that have the same number of marks."""


class BackwardPass:
    """Works out V(s), the agent's expected return, from the end of the game to its start.

    It solves `width` agents side by side, on the first `size` views. It can be stopped and resumed,
    and never solves a view twice.

    `symmetric` says that the agents are the 512 coalitions, and that the game is played alike on
    turned and mirrored boards. Only one of each set of such boards is then solved, and is copied.
    """

    def __init__(
        self,
        opponent: Floats,
        settings: Settings,
        size: int,
        width: int = 1,
        symmetric: bool = False,
    ) -> None:
        self._opponent, self._gamma, self._width = opponent, settings.gamma, width
        self.values = np.empty((size + 2, width))
        """V(s) in each view where the agent is to move. Only the `solved` rows are filled in."""
        self.values[WON], self.values[DRAWN] = settings.loss, 0.0
        self.solved = np.zeros(size, dtype=bool)
        self._images = all_views().images[:, : 8 if symmetric else 1]
        # For each symmetry: which coalition on a board matches each coalition on its image.
        self._matching_coalitions = (members(9) @ 2**SYMMETRIES.T).T.astype(np.intp, order="C")

        # Q(s, a) is the value of the *afterstate*: the view that the opponent faces after move a.
        # To save memory, the afterstate in row r is kept in slot r mod `_slots`. A batch needs
        # afterstates from one layer only, and those lie in adjacent rows, so they never clash.
        self._slots = LARGEST_LAYER if size == POSITIONS else size
        self._afterstates = np.empty((self._slots + 2, width))
        self._afterstates[WON], self._afterstates[DRAWN] = 1.0, 0.0
        # The row that each slot holds. START stands for none, since no move leads to it.
        self._held = np.append(np.full(self._slots, START, dtype=np.intp), [DRAWN, WON])

    def steps(self, rows: Indices, choose: Chooser) -> Iterator[Callable[[], None]]:
        """Yields short functions that solve `rows`. Call each before you take the next.

        `rows` must include every later turn of the agent that can follow from them.
        """
        first_images = self._images[rows[~self.solved[rows]]].min(axis=1)
        distinct = np.fromiter(dict.fromkeys(first_images.tolist()), dtype=np.intp)
        for batch in batches(distinct, self._width):
            yield partial(self._solve, batch, choose)

    def _solve(self, batch: Batch, choose: Chooser) -> None:
        """Stores V(s) for a batch and its images. Q(s, a) is 1 if a wins, and 0 if it draws."""
        following = batch.pick(all_views().after)
        slots = np.fmod(following, self._slots)  # Unlike %, it leaves WON and DRAWN as they are.
        missing = np.zeros(len(self.solved), dtype=bool)
        missing[following[self._held[slots] != following]] = True
        for afterstates in layer(np.flatnonzero(missing), batch.moves.shape[1] - 1, self._width):
            self._solve_afterstates(afterstates)
        q = self._afterstates.take(slots.T, axis=0).swapaxes(0, 1)
        self.values[batch.rows] = values = choose(batch, q)
        images = self._images[batch.rows].T
        for rows, coalitions in zip(images[1:], self._matching_coalitions[1:], strict=False):
            self.values[rows] = values.take(coalitions, axis=1, mode="wrap")
        self.solved[images] = True

    def _solve_afterstates(self, batch: Batch) -> None:
        """Q(s, a) = Σ_b opponent(b) · (`loss` if b wins, 0 if it draws, else γ V(s after a, b))."""
        following = batch.pick(all_views().after)
        chances = batch.pick(self._opponent) * np.where(following < 0, 1.0, self._gamma)
        following[chances == 0] = DRAWN  # A reply that is never made needs no fetching.
        slots = batch.rows % self._slots
        self._afterstates[slots] = _average(chances, self.values.take(following, axis=0))
        self._held[slots] = batch.rows


def action_values(
    rows: Indices, policy: Floats | None, opponent: Floats, settings: Settings
) -> Floats:
    """(11093, 9): Q(s, a) in `rows`, if the agent then follows `policy`, or plays best for None."""
    table = np.zeros((VIEWS, 9))

    def choose(batch: Batch, q: Floats) -> Floats:
        table[batch.rows[:, None], batch.moves] = q[..., 0]
        return q.max(axis=1) if policy is None else _average(batch.pick(policy), q)

    for step in BackwardPass(opponent, settings, VIEWS).steps(rows, choose):
        step()
    return table


def _average(chances: Floats, by_move: Floats) -> Floats:
    """(n, width): Σ_a chance(a) · x(a), for chances of shape (n, k) and x of (n, k, width)."""
    return np.matmul(chances[:, None, :], by_move)[:, 0]
