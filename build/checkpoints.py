"""Retrains the Q-learner's stored stages: python build/checkpoints.py [FILE]"""

import sys
from pathlib import Path

from explain.tictactoe.qlearning import CHECKPOINTS, save_checkpoints

if __name__ == "__main__":
    save_checkpoints(Path(sys.argv[1]) if sys.argv[1:] else CHECKPOINTS)
