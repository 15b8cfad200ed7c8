"""Trains OpenSpiel's Q-learner against a random player, and saves its table twice on the way."""

import json
from pathlib import Path

import numpy as np
from open_spiel.python import rl_environment
from open_spiel.python.algorithms import random_agent, tabular_qlearner

CHECKPOINTS = {2_000: "early.json", 20_000: "late.json"}


def train() -> tabular_qlearner.QLearner:
    """Writes the checkpoints to the current folder, and returns the trained agent."""
    np.random.seed(0)  # noqa: NPY002 (OpenSpiel's agents draw from this generator.)
    environment = rl_environment.Environment("tic_tac_toe")
    learner = tabular_qlearner.QLearner(player_id=0, num_actions=9)
    players = [learner, random_agent.RandomAgent(player_id=1, num_actions=9)]
    for games in range(1, max(CHECKPOINTS) + 1):
        step = environment.reset()
        while not step.last():
            player = players[step.observations["current_player"]]
            step = environment.step([player.step(step).action])
        learner.step(step)
        if games in CHECKPOINTS:
            Path(CHECKPOINTS[games]).write_text(json.dumps(learner._q_values))
    return learner


if __name__ == "__main__":
    train()
