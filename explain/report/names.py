"""What agents and cells are called, and how a user's own names are made safe to print."""

import re
import sys
from collections.abc import Sequence
from itertools import zip_longest

from explain.tictactoe.agents import BUILT_IN, MYSTERIES, Q_LEARNER, games_trained
from explain.tictactoe.qlearning import FULLY_TRAINED
from explain.tictactoe.rules import CELL_NAMES
from explain.tictactoe.settings import Settings

MAX_LABEL = 16
MAX_FULL_LABEL = 32
WORD = re.compile(r"[^\W\d_][^\W\d_A-Z]*(?:\d+(?:\.\d+)?)?|\d+(?:\.\d+)?")
"""One word of a name, with the number that follows it: "run", "lr0.01", "Epoch7" or "100"."""
NUMBER = re.compile(r"(?<!\d)\d{1,9}(\.\d{1,6})?(?!\d)")
ASCII_SIGNS = str.maketrans({"−": "-", "·": "|", "…": "...", "×": "x", "’": "'"})


def label(name: str, limit: int = MAX_LABEL) -> str:
    """A policy's name for a sentence: such as "Minimax", or a file's or a function's own name.

    A long one loses its extension and then its middle. To show several, use `distinct_labels`.

    >>> label("runs/tictactoe_policy_epoch_100.json")
    'tictac…epoch_100'
    """
    if games_trained(name) is not None:
        name = Q_LEARNER
    if name in BUILT_IN:
        return name.capitalize()
    if name in MYSTERIES:
        return f"Mystery {MYSTERIES[name]}"
    own = re.split(r"[/\\:]", name)[-1]
    if len(own) > limit:
        own = re.sub(r"(?<=.)\.[A-Za-z]{1,5}$", "", own)
    return shortened(own, limit)


def full_label(name: str, limit: int = MAX_FULL_LABEL) -> str:
    """A policy's `label` with more room, and with the Q-learner's stage of training."""
    games = games_trained(name)
    if games is None:
        return label(name, limit)
    stage = {0: "untrained", FULLY_TRAINED: "fully trained"}.get(games, f"{games:,} games")
    return f"{label(name)} ({stage})"


def distinct_labels(names: Sequence[str], limit: int = MAX_FULL_LABEL) -> list[str]:
    """A `full_label` for each of these policies, with no two the same.

    Labels that would be the same get the words in which the names differ, or failing that a number.

    >>> distinct_labels(["runs/a/policy.json", "runs/b/policy.json", "minimax"])
    ['policy.json (a)', 'policy.json (b)', 'Minimax']
    >>> distinct_labels(["tictactoe_lr0.1_q_epoch_100", "tictactoe_lr0.5_q_epoch_100"], 20)
    ['tict…och_100 (lr0.1)', 'tict…och_100 (lr0.5)']
    """
    plain = [full_label(name, limit) for name in names]
    labels = plain.copy()
    for shared in {text for text in plain if plain.count(text) > 1}:
        places = [place for place, text in enumerate(plain) if text == shared]
        tags = _tags([names[place] for place in places], room=limit - 7)
        room = limit - max(map(len, tags)) - len(" ()")
        for place, tag in zip(places, tags, strict=True):
            labels[place] = f"{full_label(names[place], room)} ({tag})"
    return labels


def players(settings: Settings, full: bool = False, beside: Sequence[str] = ()) -> list[str]:
    """The labels of the policy and its opponent, told apart from each other and from `beside`.

    Each is a short `label`, unless `full` is set or another agent has the same one.
    """
    names = sorted({settings.policy, settings.opponent, *beside})
    short, long = list(map(label, names)), distinct_labels(names)
    places = names.index(settings.policy), names.index(settings.opponent)
    return [long[n] if full or short.count(short[n]) > 1 else short[n] for n in places]


def cell_phrase(board: str | None, cell: int) -> str:
    """A cell with what it holds, such as "the X on a1" or "the empty b3". With no board, "a1"."""
    name = CELL_NAMES[cell]
    if board is None:
        return name
    return f"the empty {name}" if board[cell] == "." else f"the {board[cell]} on {name}"


def listing(items: list[str], joint: str = "and") -> str:
    """The items as a sentence lists them, such as "a1, b1 and c1"."""
    return f" {joint} ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def counted(count: int, noun: str) -> str:
    """A number of things, such as "1 state" or "4,520 positions"."""
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def shortened(text: str, limit: int = MAX_FULL_LABEL) -> str:
    """A user's text on one line of at most `limit` letters. A long one loses its middle."""
    if len(text) > limit:
        start = limit * 2 // 5
        end = len(text) + start + 1 - limit
        for number in NUMBER.finditer(text):  # A part of a number would read as another number.
            if number.start() < end and start < number.end():
                start, end = min(start, number.start()), max(end, number.end())
        text = f"{text[:start]}…{text[end:]}"
    return "".join(letter if letter.isprintable() else "?" for letter in text) or "?"


def printable(text: str) -> str:
    """Text that `print` can write in any encoding, such as to a pipe on Windows.

    Our own signs become ASCII. Other letters that the output cannot hold become escapes.
    """
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    return text.translate(ASCII_SIGNS).encode(encoding, "backslashreplace").decode(encoding)


def _tags(names: list[str], room: int) -> list[str]:
    """For each name, the first words that tell it from the others. If none do, its number."""
    tags = [""] * len(names)
    for column in zip_longest(*map(WORD.findall, names), fillvalue=""):
        longer = [f"{tag} {word}".strip() for tag, word in zip(tags, column, strict=True)]
        if len(set(longer)) > len(set(tags)):
            tags = longer
    tags = [shortened(tag or "-", max(room, 3)) for tag in tags]
    return tags if len(set(tags)) == len(tags) else [str(n + 1) for n in range(len(tags))]
