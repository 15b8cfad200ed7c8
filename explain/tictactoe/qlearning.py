"""Tabular Q-learning by self-play (Watkins, 1989).

Training uses Python floats and `random.Random.random` alone, so it is the same on every platform.
`python build/checkpoints.py` trains the stages that the game steps through and stores them here.
"""

import os

import numpy as np
from numpy.typing import NDArray

from explain.sverl.arrays import Flags, Floats
from explain.tictactoe.views import DRAWN, POSITIONS, START, WON, all_views

FULLY_TRAINED = 100_000
STAGES = (0, 100, 300, 1_000, 3_000, 10_000, 30_000, FULLY_TRAINED)
CHECKPOINTS = os.path.join(os.path.dirname(__file__), "q_learner.npy")  # noqa: PTH118, PTH120

SEED = 2023
LEARNING_RATE = 0.5
DISCOUNT = 0.9
EXPLORATION = 0.2
ESTIMATE_STEPS = 10_000  # Estimates keep four decimals, so that the checkpoints stay small.


def train(games: int) -> NDArray[np.int16]:
    """The checkpoint after this many games against itself.

    (2, 4520): in each position the moves with the highest Q, a bit for each cell, and that Q.
    """
    import random  # Late, like pathlib, so that importing the library stays quick.

    views = all_views()
    legal = views.legal[:POSITIONS]
    after = [row[free].tolist() for row, free in zip(views.after, legal, strict=False)]
    q = [[0.0] * len(moves) for moves in after]  # q[position][i] is for its i-th legal move.
    luck = random.Random(SEED).random

    for _ in range(games):
        position, steps = START, []
        while position not in (WON, DRAWN):
            values = q[position]
            good_enough = min(values) if luck() < EXPLORATION else max(values)
            choices = [move for move, value in enumerate(values) if value >= good_enough]
            move = choices[int(luck() * len(choices))]
            position = after[position][move]
            steps.append((values, move, position))
        for values, move, reached in reversed(steps):  # Last first, so that news travels faster.
            if reached in (WON, DRAWN):
                target = 1.0 if reached == WON else 0.0
            else:
                target = -DISCOUNT * max(q[reached])  # The other player's gain is our loss.
            values[move] += LEARNING_RATE * (target - values[move])

    greedy = np.zeros_like(legal)
    greedy[legal] = [value == max(values) for values in q for value in values]
    estimates = [round(max(values) * ESTIMATE_STEPS) for values in q]
    return np.array([greedy @ 2 ** np.arange(9), estimates], dtype="<i2")


def trained(games: int) -> tuple[Flags, Floats]:
    """The greedy moves, (4520, 9), and their Q, (4520,). A stage is read from the checkpoints."""
    bits, steps = np.load(CHECKPOINTS)[STAGES.index(games)] if games in STAGES else train(games)
    return bits[:, None] >> np.arange(9) & 1 == 1, steps / ESTIMATE_STEPS


def save_checkpoints(path: str) -> None:
    """Trains every stage from nothing."""
    np.save(path, [train(games) for games in STAGES])
