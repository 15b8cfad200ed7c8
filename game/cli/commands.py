"""One function for each command. Each returns what to print, and imports what it alone needs."""

import copy
import json
import os
import sys
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from explain import AmbiguousPolicy, Explainer
from explain import compare as compare_agents
from explain.report import words
from explain.report.display import as_text
from explain.report.names import printable
from explain.tictactoe.policy import OptionError

from ..shell import command_line
from . import reports
from .options import parse
from .request import Request

SHOWN = 10


def run(arguments: Sequence[str]) -> None:
    """Runs the command that the arguments name, and prints its result."""
    options = parse(arguments)
    try:
        text = COMMANDS[options.command](Request(options))
    except OptionError as error:
        option = command_line([f"--{error.option}", str(error.value)])
        if isinstance(error, AmbiguousPolicy):
            raise ValueError(f"{error}\nChoose a word for each question, as in {option}") from None
        raise ValueError(f"{error} For example, add {option}") from None
    if text:
        print(printable(text), flush=True)


def play(request: Request) -> None:
    """Opens the game."""
    from .. import launch

    launch.play(**request.screen, options=request.reading_options)


def explain(request: Request) -> str:
    """One position's explanation, or any screen of the game in words."""
    options = request.options
    is_screen = options.link is not None or options.rival is not None
    if is_screen and not options.json:
        return reports.filled(_picture(request))
    if is_screen:
        explainer, board, method = _on_screen(request)
    elif options.board is None:
        raise ValueError("an argument is required: BOARD, such as ....O.X.X, or --link.")
    else:
        explainer, board, method = request.explainer(), options.board, request.method.name
    result = explainer.explain(board, method)
    one_game = result.for_move(options.move)
    if options.png is not None:
        _picture(request)
    if options.json:
        return json.dumps(
            asdict(result.settings) | reports.result_fields(explainer, result, one_game)
        )
    wants_colour = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    notes = reports.notes(explainer, one_game)
    return as_text(one_game, notes, wants_colour and sys.stdout.isatty())


def _on_screen(request: Request) -> tuple[Explainer, str, str]:
    """The explainer, the board and the method of the screen that the options open."""
    from .. import launch

    state, remark = launch.opening(**request.screen)
    _tell(remark)
    if state.missing:
        raise ValueError(
            f"The link does not hold its {state.missing}. Give --{state.missing} FILE."
        )
    if state.explained is None:
        raise ValueError("The link shows no move to explain. Give a BOARD as well.")
    players: dict[str, Any] = {
        "policy": state.player("policy"),
        "opponent": state.player("opponent"),
    }
    beside = state.player("rival") if state.lens.compares else None
    explainer = Explainer(**asdict(state.settings) | players, beside=beside)
    return explainer, state.explained, request.options.method or state.method.name


def table(request: Request) -> None:
    """Writes the values of every position to a file."""
    path, values = request.options.out, request.explainer().explain_all(request.method.name)
    is_csv = path.lower().endswith(".csv")
    request.write(path, reports.as_csv(values) if is_csv else reports.as_npz(values))
    _tell(
        f"Wrote {len(values.boards):,} positions to {path}. The agent meets "
        f"{values.met.sum():,} of them, which `met` marks.",
        words.setup(values.method, values.settings),
        *values.caveats,
    )


def mistakes(request: Request) -> str:
    """The agent's record, a game that it loses, and its costliest mistakes."""
    options, explainer = request.options, request.explainer()
    if not options.json:
        return reports.mistakes_text(explainer, request, options.top or SHOWN)
    found = (explainer.mistake(board) for board, _ in explainer.mistakes()[: options.top])
    return json.dumps(
        asdict(explainer.settings)
        | reports.record_fields(explainer, options.top)
        | {"mistakes": [vars(mistake) for mistake in found], "notes": explainer.caveats}
    )


def compare(request: Request) -> str:
    """Two agents' records, the positions where they differ most, and an explanation of each."""
    options = request.options
    policy, rival, opponent = map(request.player, ("policy", "rival", "opponent"))
    both = compare_agents(policy, rival, opponent=opponent, **request.settings)
    differences = both.disagreements()
    board = options.board or next((board for board, _ in differences), None)
    results = both.explain(board, request.method.name) if board else ()
    # Side by side, Shapley's values must be for the same move.
    move = options.move or (results[0].for_move().move if results else None)
    if options.png is not None:
        _picture(request, board=board, move=None if move is None else str(move))
    if not options.json:
        games = [result.for_move(move) for result in results]
        return reports.comparison_text(both, games, options.top or SHOWN)

    fields: dict[str, Any] = asdict(both.first.settings) | {"method": request.method.name}
    del fields["policy"]
    for at, (name, explainer) in enumerate({"first": both.first, "second": both.second}.items()):
        side = {"policy": explainer.policy.name, "notes": explainer.caveats}
        fields[name] = side | reports.record_fields(explainer, options.top)
        if results:
            fields[name] |= reports.result_fields(
                explainer, results[at], results[at].for_move(move)
            )
    listed = [{"board": board, "weight": weight} for board, weight in differences[: options.top]]
    return json.dumps(fields | {"disagreements": listed})


def convert(request: Request) -> None:
    """Saves the agent in our own format."""
    options, policy = request.options, request.player("policy")
    request.write(options.out, policy.to_json(options.seat).encode())
    _tell(f"Wrote {options.out}.", policy.reading)


def link(request: Request) -> str:
    """The part after # of a link that holds the agent."""
    from ..saved.link import for_agent

    policy = copy.copy(request.player("policy"))
    policy.seat = request.settings.get("seat", policy.seat).lower()
    fragment = for_agent(policy, request.options.board)
    if policy.estimates is not None and "policy=own" in fragment:
        _tell("The link holds the agent's moves. Its own estimates, for belief, are left behind.")
    return fragment


COMMANDS = {f.__name__: f for f in (play, explain, table, mistakes, compare, convert, link)}


def _picture(request: Request, **changes: Any) -> str:
    """The screen that the options open, in words. With --png, its picture is saved too."""
    from .. import launch

    png, spoken = launch.picture(**request.screen | changes)
    if request.options.png is not None:
        request.write(request.options.png, png)
    return spoken


def _tell(*lines: str) -> None:
    """Prints on standard error, since standard output is for results alone."""
    sys.stderr.writelines(f"{line}\n" for line in lines if line)
