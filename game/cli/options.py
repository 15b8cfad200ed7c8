"""What the command line accepts."""

import argparse
import re
from collections.abc import Sequence
from typing import NoReturn

from explain import METHODS, Settings
from explain.sverl.methods import DEFAULT_METHOD
from explain.sverl.refusals import one_of

from .. import COMMAND, __version__

SUMMARIES = {
    "play": "open the game (the default)",
    "explain": "explain one position",
    "table": "write the values of every position to a file",
    "mistakes": "show the policy's record and its costliest mistakes",
}
EXAMPLES = {
    "play": ["", "--board ....O.X.X --policy q-learner@1000"],
    "explain": [
        "explain ....O.X.X",
        "explain x--/-o-/--x --method shapley --json",
        "explain ....O.X.X --policy my_agent:act --png why.png",
    ],
    "table": ["table --method sverl-global --out values.csv"],
    "mistakes": ["mistakes --policy policy.json --opponent random"],
}
PLAYER = "random, minimax, q-learner, q-learner@GAMES, a .json or .npy file, or module:function"
SETTINGS = {
    "policy": (str, f"the agent to explain: {PLAYER}"),
    "opponent": (str, "whom it plays, chosen in the same way"),
    "hidden": (str, "how hidden cells are averaged: on-policy or uniform"),
    "gamma": (float, "the discount for each step, above 0 and at most 1"),
    "loss": (float, "the reward for losing"),
    "seat": (str, "the side that the agent plays: either, x or o"),
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ValueError(f"{message}. See `{self.prog} --help`.")


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    """A setting that was not given is None."""
    # A leading space keeps argparse from taking a board such as ----O-X-X for an option.
    words = [f" {word}" if _is_dashed_value(word) else word for word in arguments]
    command = "play"
    for index, word in enumerate(words):  # The command is the first word that is no option's value.
        before = words[index - 1] if index else ""
        is_value = before.startswith("--") and "=" not in before and before != "--json"
        if not word.startswith("-") and not is_value:
            command = one_of("command", words.pop(index), list(SUMMARIES))
            break
    parser = _parser(command)
    chosen = parser.parse_intermixed_args(words)
    chosen.command = command
    return chosen


def _is_dashed_value(word: str) -> bool:
    is_option = word == "--" or re.match(r"--?[ox]*[a-np-wyz]", word, re.IGNORECASE)
    return word.startswith("-") and not is_option


def _parser(command: str) -> _Parser:
    is_main = command == "play"
    examples = [line for name in (EXAMPLES if is_main else [command]) for line in EXAMPLES[name]]
    listed = "".join(f"\n  {name:10}{summary}" for name, summary in SUMMARIES.items())
    about = f"Tic-Tac-Toe with exact Shapley and SVERL-P explanations.\n\ncommands:{listed}"
    parser = _Parser(
        prog=COMMAND if is_main else f"{COMMAND} {command}",
        usage="%(prog)s [COMMAND] [options]" if is_main else None,
        description=about if is_main else SUMMARIES[command].capitalize() + ".",
        epilog="examples:" + "".join(f"\n  {COMMAND} {line}".rstrip() for line in examples),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("--version", action="version", version=f"{COMMAND} {__version__}")
    if command == "play":
        add("--board", help="the position to open")
        add("--link", help="a share link, or the part of it after #")
    if command == "explain":
        add("board", nargs="+", metavar="BOARD", help="nine of X, O and . in reading order")
        add("--move", metavar="CELL", help="for shapley, the move to show (default: the likeliest)")
        add("--png", metavar="FILE", help="also save the picture")
    if command == "table":
        add("--out", required=True, metavar="FILE", help="a .csv or .npz file to write")
    if command == "mistakes":
        add("--top", type=int, metavar="N", help="how many to list (default: 10; all with --json)")
    if command in ("explain", "mistakes"):
        add("--json", action="store_true", help="print one JSON object")
    add("--method", help=f"{', '.join(METHODS)} (default: {DEFAULT_METHOD})")
    for name, (kind, meaning) in SETTINGS.items():
        add(f"--{name}", type=kind, help=f"{meaning} (default: {getattr(Settings, name)})")
    return parser
