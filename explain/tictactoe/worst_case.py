"""The worst case: an opponent that knows the agent's policy, and makes its return the lowest."""

from typing import NamedTuple

import numpy as np

from explain.sverl.arrays import Floats
from explain.tictactoe.rules import CELL_NAMES
from explain.tictactoe.settings import Settings
from explain.tictactoe.views import DRAWN, POSITIONS, START, WON, all_views, batches, seat_rows

# What the pass knows of a position: the agent's return, its chance of each result, and the chance
# of the likeliest single way to lose.
RETURN, WIN, DRAW, LOSS, LINE = range(5)
TIE_DIGITS = 12
HASTE = 1 - 1e-9  # Each turn makes a line this much less likely, so the shorter wins a tie.


class WorstCase(NamedTuple):
    """The agent's exact rates against its worst opponent, and a game that it loses."""

    win: float
    draw: float
    loss: float
    line: tuple[str, ...]
    """The cell names of the likeliest lost game, from the empty board. Empty if none is lost."""
    side: str
    """The agent's mark in that game, "X" or "O"."""


def worst_case(policy: Floats, settings: Settings) -> WorstCase:
    """Finds the opponent that makes this (11093, 9) policy's return lowest, in one backward pass.

    Of replies that leave the same return, the opponent takes the one most likely to win.
    """
    after = all_views().after
    agent_faces, opponent_faces = np.zeros((2, POSITIONS + 2, 5))
    agent_faces[WON] = settings.loss, 0, 0, 1, 1
    opponent_faces[WON] = 1, 1, 0, 0, 0
    agent_faces[DRAWN] = opponent_faces[DRAWN] = 0, 0, 1, 0, 0
    own_move, reply = np.zeros((2, POSITIONS), dtype=np.intp)

    for batch in batches(seat_rows("either")):
        each, following = np.arange(len(batch.rows)), batch.pick(after)

        options = agent_faces[following]
        rough = options.round(TIE_DIGITS)
        worst = np.lexsort((-options[..., LINE], -rough[..., LOSS], rough[..., RETURN]))[:, 0]
        opponent_faces[batch.rows] = options[each, worst]
        reply[batch.rows] = batch.moves[each, worst]

        terms = batch.pick(policy)[..., None] * opponent_faces[following]
        prospects = terms.sum(axis=1)
        prospects[:, RETURN] *= settings.gamma  # As the reply that leads here will see it.
        prospects[:, LINE] = HASTE * terms[..., LINE].max(axis=1)
        agent_faces[batch.rows] = prospects
        own_move[batch.rows] = batch.moves[each, terms[..., LINE].argmax(axis=1)]

    starts = {"X": agent_faces[START], "O": opponent_faces[START]}
    starts = {mark: start for mark, start in starts.items() if settings.plays(mark)}
    ends = np.sum(list(starts.values()), axis=0)[[WIN, DRAW, LOSS]]
    win, draw, loss = (ends / ends.sum()).tolist()
    side = max(starts, key=lambda mark: starts[mark][LINE])

    turns = (own_move, reply) if side == "X" else (reply, own_move)
    row, line = START, list[str]()
    while loss and row != WON:
        move = turns[len(line) % 2][row]
        line.append(CELL_NAMES[move])
        row = after[row, move]
    return WorstCase(win, draw, loss, tuple(line), side)
