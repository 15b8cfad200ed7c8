"""Which positions the agent reaches (a forward pass), and what it earns (a backward pass).

Every move adds a mark, so no position occurs twice in a game. One pass over the views, in order of
their number of marks, therefore gives exact answers. A policy here is an (11093, 9) array of the
probability of each move in each view.
"""

from collections.abc import Callable, Iterator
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
)


class Outcomes(NamedTuple):
    """The exact shares of games that the agent wins, draws and loses."""

    win: float
    draw: float
    loss: float


class WorstCase(NamedTuple):
    """The agent's exact rates against its worst opponent, and a game that it loses."""

    win: float
    draw: float
    loss: float
    line: tuple[str, ...]
    """The cell names of the likeliest lost game, from the empty board. Empty if none is lost."""
    side: str
    """The agent's mark in that game, "X" or "O"."""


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
    for batch in reversed(list(batches(np.arange(POSITIONS, dtype=np.intp)))):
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


def backward_pass(
    rows: Indices,
    choose: Chooser,
    opponent: Floats,
    settings: Settings,
    values: Floats,
    symmetric: bool = False,
) -> Iterator[Indices]:
    """Fills in `values` with V(s), the agent's expected return, from the end of the game back.

    After each short step it yields the rows that it has just solved. `rows` must include each of
    the agent's later turns that is not solved already.

    `values` has a row for each position or each view, and then for DRAWN and WON. It has a column
    for each of several agents, which are solved side by side.

    `symmetric` says that the agents are the 512 coalitions, and that the game is played alike on
    turned and mirrored boards. Only one of each set of such boards is then solved, and is copied.
    """
    views, size, width = all_views(), len(values) - 2, values.shape[1]
    values[WON], values[DRAWN] = settings.loss, 0.0
    images = views.images[:, : 8 if symmetric else 1]
    distinct = np.fromiter(dict.fromkeys(images[rows].min(axis=1).tolist()), dtype=np.intp)
    # For each symmetry: which coalition on a board matches each coalition on its image.
    matching = (members(9) @ 2**SYMMETRIES.T).T.astype(np.intp, order="C")

    # Q(s, a) is the value of the *afterstate*: the view that the opponent faces after move a.
    # To save memory, the afterstate in row r is kept in slot r mod `slots`. A batch needs
    # afterstates from one layer only, and those lie in adjacent rows, so they never clash.
    slots = LARGEST_LAYER if size == POSITIONS else size
    afterstates = np.empty((slots + 2, width))
    afterstates[WON], afterstates[DRAWN] = 1.0, 0.0
    # The row that each slot holds. START stands for none, since no move leads to it.
    held = np.append(np.full(slots, START, dtype=np.intp), [DRAWN, WON])

    for batch in batches(distinct, width):
        following = batch.pick(views.after)
        places = np.fmod(following, slots)  # Unlike %, it leaves WON and DRAWN as they are.
        missing = np.flatnonzero(np.bincount(following[held[places] != following]))
        for part in batches(missing, width):
            afterstates[part.rows % slots] = _after_reply(part, opponent, settings.gamma, values)
            held[part.rows % slots] = part.rows
        values[batch.rows] = found = choose(batch, afterstates.take(places.T, 0).swapaxes(0, 1))
        for turned, coalitions in zip(images[batch.rows, 1:].T, matching[1:], strict=False):
            values[turned] = found.take(coalitions, axis=1, mode="wrap")
        yield images[batch.rows]


def _after_reply(batch: Batch, opponent: Floats, gamma: float, values: Floats) -> Floats:
    """(n, width): the agent's expected return from views in which the opponent is to move.

    A reply that wins is worth `loss` to the agent, one that draws 0, and any other γ V(s′).
    """
    following = batch.pick(all_views().after)
    chances = batch.pick(opponent) * np.where(following < 0, 1.0, gamma)
    following[chances == 0] = DRAWN  # A reply that is never made needs no fetching.
    return _average(chances, values.take(following, axis=0))


def action_values(
    rows: Indices, policy: Floats | None, opponent: Floats, settings: Settings
) -> Floats:
    """(11093, 9): Q(s, a) in `rows`, if the agent then follows `policy`, or plays best for None."""
    table = np.zeros((VIEWS, 9))

    def choose(batch: Batch, q: Floats) -> Floats:
        table[batch.rows[:, None], batch.moves] = q[..., 0]
        return q.max(axis=1) if policy is None else _average(batch.pick(policy), q)

    list(backward_pass(rows, choose, opponent, settings, np.empty((VIEWS + 2, 1))))
    return table


def _average(chances: Floats, by_move: Floats) -> Floats:
    """(n, width): Σ_a chance(a) · x(a), for chances of shape (n, k) and x of (n, k, width)."""
    return np.matmul(chances[:, None, :], by_move)[:, 0]
