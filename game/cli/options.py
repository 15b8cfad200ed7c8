"""What the command line accepts."""

import argparse
import re
from collections.abc import Sequence
from typing import Any, NoReturn

from explain.sverl.methods import BY_NAME, DEFAULT_METHOD
from explain.sverl.refusals import one_of
from explain.tictactoe.agents import BUILT_IN, MYSTERIES

from .. import COMMAND, __version__

SUMMARIES = {
    "play": "open the game (the default)",
    "explain": "explain one position",
    "table": "write the values of every position to a file",
    "mistakes": "show the policy's record, how to beat it, and its costliest mistakes",
    "compare": "show two agents' records, and where they differ most",
    "convert": "save the policy as a file that opens anywhere with no options",
    "link": "print the part after # of a link that holds the policy",
}
EXAMPLES = {
    "play": ["", "--board ....O.X.X --policy q-learner@1000"],
    "explain": [
        "explain ....O.X.X",
        "explain x--/-o-/--x --method shapley --json",
        "explain ....O.X.X --policy my_agent:act --png why.png",
        "explain --link moves=a1b2c1_view=pairs --png pairs.png",
    ],
    "table": ["table --method sverl-global --out values.csv"],
    "mistakes": [
        "mistakes --policy policy.json --opponent random",
        "mistakes --policy my_agent:policy --plays o",
    ],
    "compare": ["compare old.json new.json", "compare q-learner@1000 q-learner X...O...."],
    "convert": [
        "convert --policy q_table.csv --numbers q,first-tie --out agent.json",
        "convert --policy my_agent:act --samples 50 --out agent.json",
    ],
    "link": ["link --policy my_agent:act --board ....O.X.X"],
}
FIRST_FLAWED, *_, LAST_FLAWED = MYSTERIES
PLAYER = (
    f"{', '.join(BUILT_IN)}, q-learner@GAMES, {FIRST_FLAWED} to {LAST_FLAWED}, "
    "a .json, .csv or .npy file, or module:function"
)
EXPLAINING = "play explain table mistakes compare"
WRITING = "explain table compare convert"
EVERY = f"{EXPLAINING} convert link"
ARGUMENTS: list[tuple[str, str, str, dict[str, Any]]] = [
    ("compare", "policy", f"the first agent: {PLAYER}", {"metavar": "A"}),
    ("compare", "rival", "the second agent", {"metavar": "B"}),
    (
        "explain compare",
        "board",
        "nine of X, O and . in reading order",
        {"metavar": "BOARD", "nargs": "*"},
    ),
    ("play link", "--board", "the position to open", {}),
    ("play explain", "--link", "a share link, or the part of it after #", {}),
    ("play explain table mistakes", "--policy", f"the agent: {PLAYER} (default: minimax)", {}),
    ("convert link", "--policy", f"the agent: {PLAYER}", {"required": True}),
    ("play explain", "--rival", "an agent to compare it with on screen", {}),
    (
        EVERY,
        "--numbers",
        "how the agent's numbers become moves, as in q,first-tie. You are asked where this is "
        "needed. For one of two agents, write AGENT:WORDS",
        {"metavar": "WORDS", "action": "append"},
    ),
    (
        EVERY,
        "--plays",
        "the mark that a function in from_marks takes itself for: o, x or both. For one of two "
        "agents, write AGENT:MARK",
        {"metavar": "MARK", "action": "append"},
    ),
    (
        EVERY,
        "--samples",
        "estimate a function that answers at random, from N answers in each position",
        {"metavar": "N", "type": int},
    ),
    (
        "explain compare",
        "--move",
        "for shapley, the move to show, such as b1 (default: the likeliest)",
        {"metavar": "CELL"},
    ),
    ("explain compare", "--png", "also save the picture", {"metavar": "FILE"}),
    ("table", "--out", "a .csv or .npz file to write", {"metavar": "FILE", "required": True}),
    ("convert", "--out", "a .json file to write", {"metavar": "FILE", "required": True}),
    (WRITING, "--force", "replace the file if it exists", {"action": "store_true"}),
    ("mistakes compare", "--top", "how many to list (default: 10; all with --json)", {"type": int}),
    ("explain mistakes compare", "--json", "print one JSON object", {"action": "store_true"}),
    (
        EXPLAINING,
        "--method",
        f"{', '.join(BY_NAME)} (default: {DEFAULT_METHOD}; in the game sverl-global)",
        {},
    ),
    (
        EXPLAINING,
        "--opponent",
        "whom it plays, chosen as the agent is (default: minimax; in the game casual)",
        {},
    ),
    (
        EXPLAINING,
        "--hidden",
        "how hidden cells are averaged: on-policy (the default) or uniform",
        {},
    ),
    (EXPLAINING, "--gamma", "the discount, above 0 and at most 1 (default: 1)", {"type": float}),
    (EXPLAINING, "--loss", "the reward for losing (default: -1)", {"type": float}),
    (EVERY, "--seat", "the side that the agent plays: either, x or o (default: its own)", {}),
]
"""Each argument: the commands that take it, its name, its help, and the rest for argparse."""
FLAGS = ("--json", "--force")
OPTIONS = ("board", "link", "move", "policy", "opponent", "rival", "method")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ValueError(f"{message}. See `{self.prog} --help`.")


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    """The command and its options. An option that was not given, or is not taken, is None."""
    # A leading space keeps argparse from taking a board such as ----O-X-X for an option.
    words = [f" {word}" if _is_dashed_value(word) else word for word in arguments]
    command = "play"
    for index, word in enumerate(words):  # The command is the first word that is no option's value.
        before = words[index - 1] if index else ""
        is_value = before.startswith("--") and "=" not in before and before not in FLAGS
        if not word.startswith("-") and not is_value:
            command = one_of("command", words.pop(index), list(SUMMARIES))
            break
    parser = _parser(command)
    chosen = parser.parse_intermixed_args(words)
    if isinstance(getattr(chosen, "board", None), list):
        chosen.board = "\t".join(chosen.board) or None  # A space would be an empty cell.
    return argparse.Namespace(**dict.fromkeys(OPTIONS) | vars(chosen), command=command)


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
    parser.add_argument("--version", action="version", version=f"{COMMAND} {__version__}")
    for commands, name, meaning, details in ARGUMENTS:
        if command in commands.split():
            parser.add_argument(name, help=meaning, **details)
    return parser
