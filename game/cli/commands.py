"""One function for each command. Each returns what to print, and imports what it alone needs."""

import os
import sys
from argparse import Namespace
from dataclasses import asdict
from typing import Any

from explain import compare as compare_agents
from explain.report import words
from explain.tictactoe.saving import write_whole

from . import reports
from .request import Request

SHOWN = 10


def play(options: Namespace) -> str:
    start = Request(options).start()
    from .. import launch

    launch.play(start)
    return ""


def explain(options: Namespace) -> str:
    request = Request(options)
    if options.link is not None or options.rival is not None:
        if options.json:
            raise ValueError("--json is for one BOARD. Leave out --link and --rival.")
        return reports.filled(_picture(request))
    if options.board is None:
        raise ValueError("an argument is required: BOARD, such as ....O.X.X, or --link.")
    explainer = request.explainer()
    result = explainer.explain(options.board, request.method.name)
    one_game = result.for_move(options.move)
    if options.png is not None:
        _picture(request)
    if options.json:
        return _json(asdict(result.settings) | reports.result_fields(explainer, result, one_game))
    colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    return reports.result_text(explainer, one_game, colour and os.environ.get("TERM") != "dumb")


def table(options: Namespace) -> str:
    from pathlib import Path

    from .tables import encoder_for

    request, path = Request(options), Path(options.out).expanduser()
    encode = encoder_for(path)
    values = request.explainer().explain_all(request.method.name)
    write_whole(path, encode(values))
    _tell(
        f"Wrote {len(values.boards):,} positions to {path}. The agent meets "
        f"{values.met.sum():,} of them, which `met` marks.",
        words.setup(values.method, values.settings),
        *values.caveats,
    )
    return ""


def mistakes(options: Namespace) -> str:
    request = Request(options)
    explainer = request.explainer()
    if not options.json:
        return reports.mistakes_text(explainer, request, options.top or SHOWN)
    found = (explainer.mistake(board) for board, _ in explainer.mistakes()[: options.top])
    return _json(
        asdict(explainer.settings)
        | reports.record_fields(explainer, options.top)
        | {"mistakes": [vars(mistake) for mistake in found], "notes": explainer.caveats}
    )


def compare(options: Namespace) -> str:
    request = Request(options)
    players = [request.player(role) for role in ("policy", "rival", "opponent")]
    both = compare_agents(*players, **request.settings)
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
    return _json(fields | {"disagreements": listed})


def convert(options: Namespace) -> str:
    policy = Request(options).player("policy")
    policy.save(options.out, options.seat)
    _tell(f"Wrote {options.out}.", policy.reading)
    return ""


def _picture(request: Request, **changes: Any) -> str:
    """Saves it if --png asks, and returns the screen in words."""
    from pathlib import Path

    start = request.start(**changes)
    from .. import launch

    png, spoken = launch.picture(start)
    if request.options.png is not None:
        write_whole(Path(request.options.png).expanduser(), png)
    return spoken


def _json(fields: dict[str, Any]) -> str:
    import json

    return json.dumps(fields)


def _tell(*lines: str) -> None:
    """Standard output is for results alone."""
    print(*filter(None, lines), sep="\n", file=sys.stderr)
