"""Retrains the Q-learner's stored stages: python build/checkpoints.py [FILE]"""

import sys
from pathlib import Path

sys.path.insert(1, str(Path(__file__).resolve().parents[1]))  # To import this checkout's code.

from explain.tictactoe.qlearning import CHECKPOINTS, save_checkpoints

if __name__ == "__main__":
    save_checkpoints(sys.argv[1] if len(sys.argv) > 1 else CHECKPOINTS)
