"""What policies and cells are called in a sentence."""

import re

from explain.tictactoe.agents import BUILT_IN, Q_LEARNER, games_trained
from explain.tictactoe.qlearning import FULLY_TRAINED
from explain.tictactoe.rules import CELL_NAMES

MAX_LABEL = 16
MAX_FULL_LABEL = 32


def label(name: str, limit: int = MAX_LABEL) -> str:
    """Such as "Minimax", or a file's or a function's own name.

    A long one loses its extension and then its middle, since checkpoints differ at the end.

    >>> label("runs/tictactoe_policy_epoch_100.json")
    'tictac…epoch_100'
    """
    if games_trained(name) is not None:
        name = Q_LEARNER
    if name in BUILT_IN:
        return name.capitalize()
    own = re.split(r"[/\\:]", name)[-1]
    if len(own) > limit:
        own = re.sub(r"(?<=.)\.[A-Za-z]{1,5}$", "", own)
    return shortened(own, limit)


def full_label(name: str) -> str:
    """The label with more room, and with the Q-learner's stage of training."""
    games = games_trained(name)
    if games is None:
        return label(name, MAX_FULL_LABEL)
    stage = {0: "untrained", FULLY_TRAINED: "fully trained"}.get(games, f"{games:,} games")
    return f"{label(name)} ({stage})"


def labels(first: str, second: str) -> tuple[str, str]:
    """Full labels for two agents side by side, which always differ.

    >>> labels("runs/a/policy.json", "runs/b/policy.json")
    ('policy.json (a)', 'policy.json (b)')
    """
    one, other = full_label(first), full_label(second)
    if one != other:
        return one, other
    parts = (
        [shortened(part, MAX_LABEL) for part in re.split(r"[\W_]+", name)]
        for name in (first, second)
    )
    tags = next(((a, b) for a, b in zip(*parts, strict=False) if a != b), ("first", "second"))
    return f"{one} ({tags[0]})", f"{other} ({tags[1]})"


def cell_phrase(board: str | None, cell: int) -> str:
    """Such as "the X on a1" or "the empty b3"."""
    name = CELL_NAMES[cell]
    if board is None:
        return name
    return f"the empty {name}" if board[cell] == "." else f"the {board[cell]} on {name}"


def listing(items: list[str], joint: str = "and") -> str:
    """Such as "a1, b1 and c1"."""
    return f" {joint} ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def shortened(text: str, limit: int) -> str:
    """A user's text on one line of at most `limit` letters, with more of its tail than its head."""
    if len(text) > limit:
        head = limit * 2 // 5
        text = f"{text[:head]}…{text[head + 1 - limit :]}"
    return "".join(letter if letter.isprintable() else "?" for letter in text) or "?"
