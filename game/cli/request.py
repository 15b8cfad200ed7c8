"""The options of a command, checked, and turned into what the library and the game take."""

import re
import shlex
from argparse import Namespace
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any

from explain import CELL_NAMES, Explainer, Policy, Settings, as_policy, parse_board
from explain.sverl.methods import DEFAULT_METHOD, Method, method_named
from explain.tictactoe.agents import BUILT_IN, Ambiguous, Misfit

if TYPE_CHECKING:
    from ..launch import Start

ROLES = ("policy", "opponent", "rival")


class Request:
    """The quick checks come first, since a user's module can take long to import."""

    def __init__(self, options: Namespace) -> None:
        self.options = options
        given = {name: value for name, value in vars(options).items() if value is not None}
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
        if not given.get("png", ".png").lower().endswith(".png"):
            raise ValueError(f"--png is {options.png!r}. Give a file name that ends in .png.")
        for output in given.keys() & {"out", "png"}:
            for role in given.keys() & ROLES:
                if _is_same_file(given[output], given[role]):
                    raise ValueError(
                        f"--{output} {given[output]!r} would overwrite the {role}'s own file. "
                        "Give another name."
                    )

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
        found = {
            text: self._read(text, set(texts.values())) for text in dict.fromkeys(texts.values())
        }
        return {role: found[text] for role, text in texts.items()}

    def _read(self, text: str, texts: set[str]) -> Policy:
        """A --numbers that names no agent is for those explained, and for an opponent in doubt."""
        options, others = self.options, texts - {text, *BUILT_IN}
        tries = [self.numbers.get(text, self.numbers.get(""))]
        if text not in self.numbers and tries[0]:
            if text not in (options.policy, options.rival):
                tries.insert(0, None)
            elif others:  # It may be meant for the other alone.
                tries.append(None)
        try:
            for numbers in tries[:-1]:
                with suppress(Misfit if numbers else Ambiguous):
                    return _find(text, numbers, options.samples)
            return _find(text, tries[-1], options.samples)
        except Ambiguous as doubt:
            if not others:
                raise
            raise ValueError(doubt.asked(lambda words: shlex.quote(f"{text}:{words}"))) from None

    def player(self, role: str) -> Policy:
        return self.players.get(role) or as_policy(getattr(Settings, role))

    def explainer(self) -> Explainer:
        return Explainer(self.player("policy"), self.player("opponent"), **self.settings)

    @property
    def reading_options(self) -> tuple[str, ...]:
        """Those that another command needs to read the agents in the same way."""
        samples = [f"--samples={self.options.samples}"] * (self.options.samples is not None)
        return (*(f"--numbers={text}" for text in self.options.numbers or ()), *samples)

    def start(self, **changes: Any) -> "Start":
        """For `launch`, which imports pygame."""
        from ..launch import Start

        shown = {name: getattr(self.options, name) for name in ("link", "board", "method", "move")}
        details: dict[str, Any] = shown | self.players | changes
        return Start(**details, settings=self.settings, options=self.reading_options)


def _find(text: str, numbers: str | None, samples: int | None) -> Policy:
    if text in BUILT_IN:
        return as_policy(text)
    from .players import find_player

    return find_player(text, numbers, samples)


def _is_same_file(first: str, second: str) -> bool:
    from pathlib import Path

    try:
        return Path(first).expanduser().samefile(Path(second).expanduser())
    except (OSError, RuntimeError, ValueError):
        return False
