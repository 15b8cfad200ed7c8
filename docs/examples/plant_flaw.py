"""Writes flawed.json: Minimax, but it moves at random under a threat on the bottom row."""

import json
from pathlib import Path

from explain import as_policy, positions


def weights(board: str) -> list[float]:
    theirs = "O" if board.count("X") == board.count("O") else "X"
    bottom = board[6:]
    if bottom.count(theirs) == 2 and "." in bottom:
        return [1] * 9
    return as_policy("minimax").probabilities(board).tolist()


def save(path: Path) -> None:
    path.write_text(json.dumps({board: weights(board) for board in positions()}))


if __name__ == "__main__":
    save(Path("flawed.json"))
