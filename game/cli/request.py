"""The options of a command, checked, and turned into what the library and the game take."""

import os
import re
from argparse import Namespace
from contextlib import suppress
from functools import cached_property, partial
from typing import Any

from explain import CELL_NAMES, AmbiguousPolicy, Explainer, Policy, Settings, as_policy, parse_board
from explain.sverl.methods import DEFAULT_METHOD, Method, method_named
from explain.sverl.refusals import one_of
from explain.tictactoe.agents import is_built_in
from explain.tictactoe.calling import checked_samples
from explain.tictactoe.functions import FunctionPolicy
from explain.tictactoe.habits import MisfitError, parse_habits
from explain.tictactoe.marks import PLAYS
from explain.tictactoe.saving import write_whole

from .players import Answers, ask_and_open, open_agent

ROLES = ("policy", "opponent", "rival")


class Request:
    """The quick checks come first, since a user's module can take long to import."""

    def __init__(self, options: Namespace) -> None:
        self.options = options
        self.given = given = {k: value for k, value in vars(options).items() if value is not None}
        self.settings: dict[str, Any] = {
            k: given[k] for k in ("hidden", "gamma", "loss", "seat") if k in given
        }
        Settings(**self.settings)
        self.answers: dict[str, Answers] = {}
        """By the agent that each --numbers or --plays names, or by "" if it names none."""
        for option in "numbers", "plays":
            for text in given.get(option, ()):
                self._add_answer(option, text)
        self._applied: set[str] = set()
        checked_samples(options.samples)
        self.method: Method = method_named(given.get("method", DEFAULT_METHOD))
        if "board" in given:
            parse_board(given["board"])
        if given.get("top", 1) < 1:
            raise ValueError(f"--top is {options.top}. Use 1 or more.")
        if "move" in given:
            self._check_move(options.move.strip())
        for option in given.keys() & {"out", "png"}:
            _check_output(option, given[option], given)

    def _add_answer(self, option: str, text: str) -> None:
        agent, _, words = text.rpartition(":")
        if agent and agent not in (self.given.get(role) for role in ROLES):
            raise ValueError(f"--{option} names {agent!r}. Name one of the agents as given.")
        if option == "plays":
            words = one_of("--plays", words, list(PLAYS))
        else:
            parse_habits(words)
        self.answers.setdefault(agent, {})[option] = words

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
        own = [text for text in dict.fromkeys(texts.values()) if not is_built_in(text)]
        found: dict[str, Policy] = {}
        for text in own:
            found[text] = self._open(text, len(own) > 1, [each.name for each in found.values()])
        unused = self.answers.get("", {}).keys() - self._applied
        if unused and found.keys() & {self.options.policy, self.options.rival}:
            raise ValueError(f"--{min(unused)} fits neither agent. Leave it out.")
        return {role: found.get(text) or as_policy(text) for role, text in texts.items()}

    def _open(self, text: str, is_one_of_two: bool, names_in_use: list[str]) -> Policy:
        """Answers that name no agent are for those explained, and for an opponent in doubt."""
        from .modules import source_of

        source = source_of(text)
        name = source.function.name if isinstance(source, FunctionPolicy) else None
        # The game writes an agent's name into the commands that it copies.
        if not name or self.options.command == "play" or name in names_in_use or is_built_in(name):
            name = None if source is text else text
        open_with = partial(open_agent, source, name, self.options.samples, self._seats(text))
        named, shared = self.answers.get(text, {}), self.answers.get("", {})
        if text not in (self.options.policy, self.options.rival):
            with suppress(AmbiguousPolicy):
                return open_with(named)
        attempts = [shared | named]
        if is_one_of_two:  # Either shared answer, or both, may be meant for the other agent alone.
            attempts += [*({option: words} | named for option, words in shared.items()), named]
        for given in attempts:
            try:
                policy, answers = ask_and_open(open_with, given, f"{text}:" * is_one_of_two)
                break
            except MisfitError:
                if given is attempts[-1]:
                    raise
        self._applied |= given.keys()
        self.answers[text] = named | dict(answers.items() - given.items())
        return policy

    def _seats(self, text: str) -> str:
        """The seats that this agent may have to play in: "x", "o" or "xo"."""
        seat = self.settings.get("seat", "either").lower()
        roles = [role for role in ROLES if self.given.get(role) == text]
        if seat == "either" or len(roles) > 1:
            return "xo"
        return "xo".replace(seat, "") if roles == ["opponent"] else seat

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
        answers = [
            f"--{option}={agent and agent + ':'}{words}"
            for agent, given in self.answers.items()
            for option, words in given.items()
        ]
        return (*answers, *samples)

    def write(self, path: str, data: bytes) -> None:
        """Writes a file whole or not at all. It replaces one only with --force."""
        write_whole(path, data, overwrite=self.options.force)

    @property
    def screen(self) -> dict[str, Any]:
        """The arguments of `launch.opening`, for the screen that the options describe."""
        shown = {name: getattr(self.options, name) for name in ("link", "board", "method", "move")}
        return shown | self.players | {"settings": self.settings}


def _check_output(option: str, path: str, given: dict[str, Any]) -> None:
    """Refuses a name with the wrong ending, a policy's own file, and any other file that exists.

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
    if not given["force"]:
        raise ValueError(
            f"--{option} {path!r} exists. Give another name, or add --force to replace it."
        )
