"""Opens an agent with the answers that were given, and asks a terminal for any that are missing."""

import re
import sys
from collections.abc import Callable

from explain import AmbiguousPolicy, Policy, as_policy
from explain.tictactoe.agents import PolicyLike
from explain.tictactoe.functions import FunctionPolicy
from explain.tictactoe.habits import NUMBER, MisfitError
from explain.tictactoe.marks import MarksFunction
from explain.tictactoe.policy import OptionError
from explain.tictactoe.views import seat_rows

from ..shell import command_line

Answers = dict[str, str]
"""The words of --numbers and of --plays for one agent, under "numbers" and "plays"."""


def open_agent(
    source: PolicyLike, name: str | None, samples: int | None, seats: str, answers: Answers
) -> Policy:
    """The agent's policy, or `AmbiguousPolicy`, or a `MisfitError` if an answer cannot be true.

    Only a function's answers show what is in doubt, so it is asked now, in `seats` such as "xo".
    """
    policy = as_policy(source, numbers=answers.get("numbers"), samples=samples, name=name)
    if plays := answers.get("plays"):
        policy = _with_mark(policy, plays)
    if not isinstance(policy, FunctionPolicy):
        return policy
    for seat in sorted(seats, key=policy.function.first_seat.__ne__):
        try:
            policy.table(seat_rows(seat))
        except (OptionError, MisfitError):
            raise
        except ValueError:  # It may know one seat only. If this one is needed, it fails again.
            continue
    return policy


def _with_mark(policy: Policy, plays: str) -> Policy:
    """The policy with --plays applied, or a `MisfitError`."""
    if not (isinstance(policy, FunctionPolicy) and isinstance(policy.function, MarksFunction)):
        raise MisfitError(f"--plays is for a policy of from_marks, and {policy.name} is not one.")
    if (own := policy.function.plays) not in (None, plays):
        raise MisfitError(f"The policy {policy.name} says plays={own!r}. Leave --plays out.")
    return policy.with_options(plays=plays)


def ask_and_open(
    open_with: Callable[[Answers], Policy], given: Answers, prefix: str
) -> tuple[Policy, Answers]:
    """The agent's policy, and the given answers with those to any questions added.

    Only a terminal is asked. `prefix` is what an option's value for this agent must start with.
    """
    answers = dict(given)
    while True:
        try:
            policy = open_with(answers)
            break
        except AmbiguousPolicy as doubt:
            so_far = f"{answers[doubt.option]}," if doubt.option in answers else ""
            if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
                doubt.value = f"{prefix}{so_far}{doubt.value}"
                raise
            answers[doubt.option] = so_far + _answer(doubt)
    for option, words in sorted(answers.items() - given.items()):
        shortcut = command_line([f"--{option}", f"{prefix}{words}"])
        print(f"To skip this next time, add {shortcut}\n", file=sys.stderr)
    return policy, answers


def _answer(doubt: AmbiguousPolicy) -> str:
    """Asks the first question until the user gives an answer's number or its word."""
    text, meanings, code = doubt.questions[0]
    choices = {str(place): word for place, word in enumerate(meanings, 1)}
    print(f"{doubt.subject}: {text}", file=sys.stderr)
    for place, word in choices.items():
        print(f"  {place}. {f'{meanings[word]} ({word})':52} {code[word]}", file=sys.stderr)
    takes_any_value = any(word.startswith("missing=") for word in meanings)
    prompt = f"Choose 1 to {len(choices)}{', or type missing=NUMBER' * takes_any_value}: "
    while True:
        print(prompt, end="", file=sys.stderr, flush=True)
        if not (line := sys.stdin.readline()):
            raise ValueError(f"The question was not answered. Answer it, or give --{doubt.option}.")
        word = choices.get(line.strip(), line.strip().lower())
        if word in meanings or (takes_any_value and re.fullmatch(f"missing={NUMBER}", word)):
            return word
