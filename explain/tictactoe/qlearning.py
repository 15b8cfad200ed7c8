"""Tabular Q-learning by self-play (Watkins, 1989).

Training uses Python floats and `random.Random.random` alone, so it is the same on every platform.
`python build/checkpoints.py` trains the stages that the game steps through and stores them here.
"""

import random
from pathlib import Path

import numpy as np

from explain.sverl.arrays import Flags
from explain.tictactoe.views import DRAWN, POSITIONS, START, WON, all_views

FULLY_TRAINED = 100_000
STAGES = (0, 100, 1_000, 10_000, FULLY_TRAINED)
CHECKPOINTS = Path(__file__).with_name("q_learner.npy")

SEED = 2023
LEARNING_RATE = 0.5
DISCOUNT = 0.9
EXPLORATION = 0.2


def train(games: int) -> Flags:
    """(4520, 9): the moves with the highest Q after this many games against itself."""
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
    return greedy


def greedy_moves(games: int) -> Flags:
    """What `train` gives, read from the checkpoints where there is one."""
    if games not in STAGES:
        return train(games)
    bits = np.load(CHECKPOINTS)[STAGES.index(games)]
    return np.unpackbits(bits).reshape(POSITIONS, 9) == 1


def save_checkpoints(path: Path) -> None:
    """Trains every stage from nothing."""
    np.save(path, [np.packbits(train(games)) for games in STAGES])
