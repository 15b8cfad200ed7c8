"""The built-in policies, and the one way from what a user passes to a `Policy`."""

import copy
import os
import re
from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from typing import Any

import numpy as np

from explain.sverl.arrays import Floats, Indices
from explain.sverl.refusals import one_of, quoted
from explain.tictactoe import minimax, qlearning
from explain.tictactoe.calling import Function, UserFunction, checked_name, checked_samples
from explain.tictactoe.functions import FunctionPolicy
from explain.tictactoe.habits import MisfitError, parse_habits
from explain.tictactoe.policy import Policy
from explain.tictactoe.policy_file import AgentFile, read_file
from explain.tictactoe.qlearning import STAGES as STAGES
from explain.tictactoe.views import POSITIONS

PolicyLike = str | os.PathLike[str] | Mapping[Any, Any] | Function | Policy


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
MYSTERIES = {f"mystery{number}": number for number in minimax.FLAWS}
"""The names of the agents that play like Minimax but for one flaw, each with its number."""


def as_policy(
    source: PolicyLike,
    *,
    numbers: str | None = None,
    samples: int | None = None,
    estimates: Function | None = None,
    name: str | None = None,
) -> Policy:
    """The policy for a built-in name, a function, a dict or the path of a policy file.

    numbers: how the agent's numbers become moves, as in "q,first-tie". A function gives "weights",
        "q", "logits" or "afterstates". Where this is needed, `AmbiguousPolicy` lists the words.
    samples: for a function that answers at random, how often to ask it about each view.
    estimates: a critic for a function. It gets the same view, and returns the agent's own value.
    name: what results and figures call the agent.

    For a policy that was made from a function, these are added to the options that it has.
    """
    if callable(source):
        return FunctionPolicy(UserFunction(source, numbers, samples, estimates, name))
    parse_habits(numbers)
    checked_samples(samples)
    if isinstance(source, FunctionPolicy):
        return source.with_options(numbers=numbers, samples=samples, critic=estimates, name=name)
    if estimates is not None:
        raise ValueError("estimates is for an agent that is a function. Leave it out.")
    policy = _policy_of(source, numbers)
    if checked_name(name):
        policy = copy.copy(policy)
        policy.name = str(name)
    return policy


def _policy_of(source: PolicyLike, numbers: str | None) -> Policy:
    """The policy for any source but a function."""
    if isinstance(source, Policy):
        if numbers:
            raise MisfitError(f"The policy {source.name} is already read. Leave numbers out.")
        return source
    if isinstance(source, Mapping):
        return AgentFile(source, "dict").policy(numbers)
    # No built-in name has a folder or an extension.
    if isinstance(source, os.PathLike) or re.search(r"[/\\]|\.[A-Za-z]\w*$", str(source)):
        path = os.fspath(source) if isinstance(source, os.PathLike) else str(source)
        return AgentFile(read_file(path), path).policy(numbers)
    return _built_in(_standard_name(source))


def _standard_name(text: object) -> str:
    """The standard spelling of a built-in policy's name, or a ValueError."""
    if isinstance(text, str) and text.strip().lower().startswith("mystery"):
        return one_of("mystery agent", text, list(MYSTERIES))
    kind, at, games = text.partition("@") if isinstance(text, str) else (text, "", "")
    kind = one_of("policy", kind, BUILT_IN, ", q-learner@GAMES, a policy file or a function")
    if not at:
        return kind
    count = re.sub(r"[,_ ]", "", games)
    most = qlearning.FULLY_TRAINED
    if kind != Q_LEARNER or not re.fullmatch(r"[0-9]{1,9}", count) or int(count) > most:
        raise ValueError(f"Unknown policy {quoted(text)}. Use q-learner@GAMES, from 0 to {most}.")
    return q_learner_after(int(count))


def is_built_in(name: str) -> bool:
    """Whether this is the standard name of one of our own agents."""
    return name in RULES or name in MYSTERIES or games_trained(name) is not None


def q_learner_after(games: int) -> str:
    """The name of the Q-learner after this many games of training."""
    return Q_LEARNER if games == qlearning.FULLY_TRAINED else f"{Q_LEARNER}@{games}"


def games_trained(name: str) -> int | None:
    """How many games the Q-learner of this name has trained for. None for any other policy."""
    found = re.fullmatch(rf"{Q_LEARNER}(?:@([0-9]+))?", name)
    return int(found[1] or qlearning.FULLY_TRAINED) if found else None


@lru_cache(maxsize=32)
def _built_in(name: str) -> Policy:
    if name in MYSTERIES:
        return Policy(name, partial(minimax.best_moves, flaw=minimax.FLAWS[MYSTERIES[name]]))
    games = games_trained(name)
    if games is None:
        return Policy(name, RULES[name])
    greedy, estimates = qlearning.trained(games)
    return Policy(name, greedy.__getitem__, np.ones(POSITIONS, dtype=bool), estimates=estimates)
