"""The options of a command, checked, and turned into what the library and the game take."""

import os
import re
from argparse import Namespace
from contextlib import suppress
from functools import cached_property
from typing import Any

from explain import CELL_NAMES, AmbiguousPolicy, Explainer, Policy, Settings, as_policy, parse_board
from explain.sverl.methods import DEFAULT_METHOD, Method, method_named
from explain.tictactoe.agents import BUILT_IN
from explain.tictactoe.habits import MisfitError
from explain.tictactoe.policy_file import read_file

ROLES = ("policy", "opponent", "rival")
OUR_FILES = (
    rb'\Z|\{\s*"format": \d+,\s*"(samples|probabilities)"'  # An empty file, or a policy.
    rb"|board,a3[\w,]*,baseline[\w,]*,full|PK(?s:.*)baseline\.npy"  # A table, as CSV or .npz.
)


class Request:
    """The quick checks come first, since a user's module can take long to import."""

    def __init__(self, options: Namespace) -> None:
        self.options = options
        self.given = given = {k: value for k, value in vars(options).items() if value is not None}
        self.settings: dict[str, Any] = {
            k: given[k] for k in ("hidden", "gamma", "loss", "seat") if k in given
        }
        Settings(**self.settings)
        self.numbers: dict[str, str] = {}
        """By the agent that each --numbers names, or by "" if it names none."""
        for agent, _, words in (text.rpartition(":") for text in options.numbers or ()):
            if agent and agent not in (given.get(role) for role in ROLES):
                raise ValueError(f"--numbers names {agent!r}. Name one of the agents as given.")
            self.numbers[agent] = words
        for numbers in None, *self.numbers.values():
            as_policy(Settings.policy, numbers=numbers, samples=options.samples)
        self.method: Method = method_named(given.get("method", DEFAULT_METHOD))
        if "board" in given:
            parse_board(given["board"])
        if given.get("top", 1) < 1:
            raise ValueError(f"--top is {options.top}. Use 1 or more.")
        if "move" in given:
            self._check_move(options.move.strip())
        for option in given.keys() & {"out", "png"}:
            _check_output(option, given[option], given)

    def _check_move(self, move: str) -> None:
        if not self.method.per_move and self.options.link is None:
            raise ValueError("--move picks one of Shapley's games. Add --method shapley.")
        if re.fullmatch("[0-9]", move):
            key, index = CELL_NAMES[max(int(move) - 1, 0)], CELL_NAMES[min(int(move), 8)]
            meant = key if key == index else f"{key} as the game's keys count, or {index} from 0"
            raise ValueError(f"--move {move} could be counted from 0 or 1. Name the cell: {meant}.")

    @cached_property
    def players(self) -> dict[str, Policy]:
        """By role, for those that were given. One function in two roles is asked once."""
        texts = {role: text for role in ROLES if (text := getattr(self.options, role)) is not None}
        own = set(texts.values()) - set(BUILT_IN)
        found = {text: self._open(text, len(own) > 1) for text in dict.fromkeys(texts.values())}
        return {role: found[text] for role, text in texts.items()}

    def _open(self, text: str, is_one_of_two: bool) -> Policy:
        """A --numbers that names no agent is for those explained, and for an opponent in doubt."""
        if text in BUILT_IN:
            return as_policy(text)
        from .players import ask_and_open, source_of

        source, samples, policy = source_of(text), self.options.samples, None
        prefix, is_named = f"{text}:" if is_one_of_two else "", text in self.numbers
        numbers = answers = self.numbers.get(text, self.numbers.get(""))
        if not is_named and text not in (self.options.policy, self.options.rival):
            with suppress(AmbiguousPolicy):
                policy = as_policy(source, samples=samples)
        try:
            if policy is None:
                policy, answers = ask_and_open(source, numbers, samples, prefix)
        except MisfitError:  # The words may be meant for the other agent alone.
            if is_named or not is_one_of_two:
                raise
            policy, answers = ask_and_open(source, None, samples, prefix)
        if answers and answers != numbers:
            self.numbers[text] = answers
        if source is not text:
            policy.name = text
        return policy

    def player(self, role: str) -> Policy:
        """The "policy", "opponent" or "rival" that was given, or else the library's default."""
        return self.players.get(role) or as_policy(getattr(Settings, role))

    def explainer(self) -> Explainer:
        """The explainer of the policy against the opponent, with the settings that were given."""
        return Explainer(self.player("policy"), self.player("opponent"), **self.settings)

    @property
    def reading_options(self) -> tuple[str, ...]:
        """The options that another command needs to read the agents in the same way."""
        samples = [] if self.options.samples is None else [f"--samples={self.options.samples}"]
        numbers = (f"--numbers={agent and agent + ':'}{w}" for agent, w in self.numbers.items())
        return (*numbers, *samples)

    @property
    def screen(self) -> dict[str, Any]:
        """The arguments of `launch.opening`, for the screen that the options describe."""
        shown = {name: getattr(self.options, name) for name in ("link", "board", "method", "move")}
        return shown | self.players | {"settings": self.settings}


def _check_output(option: str, path: str, given: dict[str, Any]) -> None:
    """Refuses a name with the wrong ending, a policy's own file, and an --out that is not ours.

    --force allows the last.
    """
    endings = {"png": (".png",), "table": (".csv", ".npz"), "convert": (".json",)}
    allowed = endings[given["command"] if option == "out" else option]
    if not path.lower().endswith(allowed):
        raise ValueError(
            f"--{option} is {path!r}. Give a name that ends in {' or '.join(allowed)}."
        )
    if not os.path.isfile(file := os.path.expanduser(path)):  # noqa: PTH111, PTH113
        return
    for role in given.keys() & ROLES:
        with suppress(OSError):
            if os.path.samefile(file, os.path.expanduser(given[role])):  # noqa: PTH111, PTH121
                raise ValueError(
                    f"--{option} {path!r} would overwrite the {role}'s own file. Give another name."
                )
    if option == "out" and not given["force"] and not re.match(OUR_FILES, read_file(path)):
        raise ValueError(
            f"--out {path!r} exists, and is not in our format. Give another name, or add --force "
            "to replace it."
        )
