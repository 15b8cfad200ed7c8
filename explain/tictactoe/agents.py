"""The built-in policies, and the one way from what a user passes to a `Policy`."""

import os
import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from explain.sverl.arrays import Floats, Indices
from explain.sverl.refusals import one_of, quoted
from explain.tictactoe import minimax, qlearning
from explain.tictactoe.functions import FunctionPolicy, PolicyFunction, checked_samples
from explain.tictactoe.meaning import KINDS, Misfit, meaning_of
from explain.tictactoe.policy import Policy
from explain.tictactoe.policy_file import (
    MAX_BYTES,
    Ambiguous,
    load_policy,
    read_file,
    read_in_steps,
)
from explain.tictactoe.qlearning import STAGES
from explain.tictactoe.saving import write_whole
from explain.tictactoe.views import POSITIONS

__all__ = [
    "BUILT_IN",
    "KINDS",
    "MAX_BYTES",
    "Q_LEARNER",
    "STAGES",
    "Ambiguous",
    "Misfit",
    "PolicyLike",
    "as_policy",
    "games_trained",
    "meaning_of",
    "q_learner_after",
    "read_file",
    "read_in_steps",
    "write_whole",
]

PolicyLike = str | os.PathLike[str] | Mapping[Any, Any] | PolicyFunction | Policy


def _random(rows: Indices) -> Floats:
    return np.ones((len(rows), 9))


def _casual(rows: Indices) -> Floats:
    """Half Minimax and half Random, move by move."""
    return (as_policy("minimax").table(rows)[rows] + as_policy("random").table(rows)[rows]) / 2


Q_LEARNER = "q-learner"
RULES: dict[str, Callable[[Indices], Floats]] = {
    "random": _random,
    "casual": _casual,
    "minimax": minimax.best_moves,
}
BUILT_IN = (*RULES, Q_LEARNER)


def as_policy(
    source: PolicyLike, *, numbers: str | None = None, samples: int | None = None
) -> Policy:
    """The policy for a built-in name, a function, a dict or the path of a policy file.

    numbers: what a file, a dict or a function gives: "q", "weights" or "afterstates". For a
        table, more words can follow, as in "q,o-first". docs/formats.md lists them.
    samples: for a function that answers at random, how often to ask it about each view.
    """
    said = meaning_of(numbers)
    samples = checked_samples(samples)
    if isinstance(source, Policy):
        return source
    if callable(source):
        name = getattr(source, "__name__", type(source).__name__)
        name = f"{getattr(source, '__module__', '')}:{name}"
        if numbers is not None and str(said) != said.kind:
            raise ValueError(f"numbers is {numbers!r}. For a function, use {', '.join(KINDS)}.")
        return FunctionPolicy(source, name, said.kind, samples)
    if isinstance(source, Mapping):
        return load_policy(source, "dict", numbers)
    if isinstance(source, os.PathLike) or (isinstance(source, str) and looks_like_path(source)):
        return load_policy(read_file(os.fspath(source)), os.fspath(source), numbers)
    return _built_in(built_in_name(source))


def looks_like_path(text: str) -> bool:
    """Whether a text has a folder or an extension, which no built-in name has."""
    return re.search(r"[/\\]|\.[A-Za-z]\w*$", text) is not None


def built_in_name(text: str) -> str:
    """The standard spelling of a built-in policy's name, or a ValueError."""
    kind, at, games = text.partition("@") if isinstance(text, str) else (text, "", "")
    kind = one_of("policy", kind, BUILT_IN, ", q-learner@GAMES, a policy file or a function")
    if not at:
        return kind
    count = re.sub(r"[,_ ]", "", games)
    most = qlearning.FULLY_TRAINED
    if kind != Q_LEARNER or not re.fullmatch(r"[0-9]{1,9}", count) or int(count) > most:
        raise ValueError(f"Unknown policy {quoted(text)}. Use q-learner@GAMES, from 0 to {most}.")
    return q_learner_after(int(count))


def q_learner_after(games: int) -> str:
    """The name of the Q-learner at a stage of its training."""
    return Q_LEARNER if games == qlearning.FULLY_TRAINED else f"{Q_LEARNER}@{games}"


def games_trained(name: str) -> int | None:
    """The reverse of `q_learner_after`, and None for any other policy."""
    found = re.fullmatch(rf"{Q_LEARNER}(?:@([0-9]+))?", name)
    return int(found[1] or qlearning.FULLY_TRAINED) if found else None


@lru_cache(maxsize=16)
def _built_in(name: str) -> Policy:
    games = games_trained(name)
    if games is None:
        return Policy(name, RULES[name])
    greedy, estimates = qlearning.trained(games)
    return Policy(name, greedy.__getitem__, np.ones(POSITIONS, dtype=bool), estimates=estimates)
