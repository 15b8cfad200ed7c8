"""The Q-learner's stored stages."""

import sys

from explain.tictactoe.qlearning import CHECKPOINTS, save_checkpoints


def main() -> None:
    save_checkpoints(sys.argv[1] if sys.argv[1:] else CHECKPOINTS)
