"""The options of a command, checked, and turned into what the library and the game take."""

import re
import sys
from argparse import Namespace
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any

from explain import CELL_NAMES, AmbiguousPolicy, Explainer, Policy, Settings, as_policy, parse_board
from explain.sverl.methods import DEFAULT_METHOD, Method, method_named
from explain.tictactoe.agents import BUILT_IN, PolicyLike
from explain.tictactoe.habits import MisfitError
from explain.tictactoe.policy_file import Question

from ..shell import command_line

if TYPE_CHECKING:
    from ..launch import Start

ROLES = ("policy", "opponent", "rival")
OUR_FILES = (
    rb'\Z|\{\s*"format": \d+,\s*"(samples|probabilities)"'  # An empty file, or a policy.
    rb"|board,a3[\w,]*,baseline[\w,]*,full|PK(?s:.*)baseline\.npy"  # A table, as CSV or .npz.
)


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
        if "out" in given and not options.force and not _is_ours(options.out):
            raise ValueError(
                f"--out {options.out!r} exists, and is not a file that this command writes. "
                "Give another name, or add --force to replace it."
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
        if text in BUILT_IN:
            return as_policy(text)
        from .players import find_source

        source, others = find_source(text), texts - {text, *BUILT_IN}
        numbers = self.numbers.get(text, self.numbers.get(""))
        if text not in self.numbers and numbers:
            if text not in (self.options.policy, self.options.rival):
                with suppress(AmbiguousPolicy):
                    return self._policy(source, text, None)
            elif others:  # It may be meant for the other alone.
                with suppress(AmbiguousPolicy):
                    try:
                        return self._policy(source, text, numbers)
                    except MisfitError:
                        numbers = None
        return self._asking(source, text, numbers, f"{text}:" if others else "")

    def _asking(self, source: PolicyLike, text: str, numbers: str | None, prefix: str) -> Policy:
        """The policy, once the user has answered its questions. Only a terminal is asked."""
        words = [numbers] if numbers else []
        while True:
            try:
                policy = self._policy(source, text, ",".join(words) or None)
                break
            except AmbiguousPolicy as doubt:
                if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
                    doubt.value = prefix + ",".join([*words, str(doubt.value)])
                    raise
                words.append(_ask(f"{doubt.subject}: ", doubt.questions[0]))
        if words and words != [numbers]:
            self.numbers[text] = ",".join(words)
            option = command_line(["--numbers", prefix + self.numbers[text]])
            print(f"To skip these questions next time, add {option}\n", file=sys.stderr)
        return policy

    def _policy(self, source: PolicyLike, text: str, numbers: str | None) -> Policy:
        policy = as_policy(source, numbers=numbers, samples=self.options.samples)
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

    def start(self, **changes: Any) -> "Start":
        """What the game should open with. This imports pygame."""
        from ..launch import Start

        shown = {name: getattr(self.options, name) for name in ("link", "board", "method", "move")}
        details: dict[str, Any] = shown | self.players | changes
        return Start(**details, settings=self.settings, options=self.reading_options)


def _ask(subject: str, question: Question) -> str:
    """Asks at the terminal until the user gives an answer's number or word. Enter is the first."""
    words = list(question.answers)
    print(subject + question.text, file=sys.stderr)
    for number, (word, meaning) in enumerate(question.answers.items(), 1):
        print(f"  {number}. {meaning} ({word})", file=sys.stderr)
    choices = {"": words[0]} | {str(n): w for n, w in enumerate(words, 1)} | {w: w for w in words}
    while True:
        print(f"Choose 1 to {len(words)} [1]: ", end="", file=sys.stderr, flush=True)
        if not (line := sys.stdin.readline()):
            raise ValueError("The question was not answered. Answer it, or give --numbers.")
        if word := choices.get(line.strip().lower(), ""):
            return word


def _is_ours(path: str) -> bool:
    """Whether a file may be replaced unasked: it is absent or empty, or in a format of ours."""
    from pathlib import Path

    from explain.tictactoe.policy_file import read_file

    file = Path(path).expanduser()
    return not file.is_file() or bool(re.match(OUR_FILES, read_file(path)))


def _is_same_file(first: str, second: str) -> bool:
    from pathlib import Path

    try:
        return Path(first).expanduser().samefile(Path(second).expanduser())
    except (OSError, RuntimeError, ValueError):
        return False
