"""One function for each command. Each returns what to print, and imports what it alone needs."""

import json
import os
import sys
import textwrap
from argparse import Namespace
from contextlib import redirect_stdout
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path
from typing import Any

from explain import METHODS, parse_board
from explain.report import words
from explain.report.display import TEXT_WIDTH, as_text
from explain.sverl.refusals import one_of

from ..files import write_whole
from ..state import choosing
from ..state.history import History
from ..state.model import ROLES, State
from .players import find_player

MISTAKES_SHOWN = 10


def play(options: Namespace) -> str:
    state = _state(options)
    from ..app import App

    for _frame in App(state).run().__await__():  # A window waits by itself, with no event loop.
        pass
    return ""


def explain(options: Namespace) -> str:
    options.board = " ".join(options.board)
    state = _state(options)
    explainer, board = state.explainer, state.history.board
    result = explainer.explain(board, state.method)
    if options.move is not None and state.method != "shapley":
        raise ValueError("--move picks one of Shapley's games. Add --method shapley.")
    one_game = result.for_move(options.move)
    notes = [*filter(None, [words.blank(explainer, one_game)]), *words.notes(explainer, one_game)]
    if options.png is not None:
        if not options.png.lower().endswith(".png"):
            raise ValueError(f"--png is {options.png!r}. Give a file name that ends in .png.")
        import pygame

        from ..picture.screen import slide_png

        pygame.font.init()
        write_whole(
            Path(options.png),
            slide_png(replace(state, selected=None if options.move is None else one_game.move)),
        )
    if options.json:
        numbers = {name: getattr(result, name).tolist() for name in ("values", "baseline", "full")}
        head = {"board": board, "method": result.method, **asdict(result.settings)}
        return json.dumps({**head, **numbers, "met": result.met, "notes": notes})
    colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    return as_text(one_game, notes, colour and os.environ.get("TERM") != "dumb")


def table(options: Namespace) -> str:
    from .tables import encoder_for

    path = Path(options.out)
    encode = encoder_for(path)
    state = _state(options)
    values = state.explainer.explain_all(state.method)
    write_whole(path, encode(values))
    written = f"Wrote {len(values.boards):,} positions to {path}."
    for line in (written, words.setup(state.method, state.settings), *state.explainer.caveats):
        print(line, file=sys.stderr)
    return ""


def mistakes(options: Namespace) -> str:
    if options.top is not None and options.top < 1:
        raise ValueError(f"--top is {options.top}. Use 1 or more.")
    state = _state(options)
    explainer = state.explainer
    ranked, settings = explainer.mistakes(), explainer.settings
    top = options.top or (len(ranked) if options.json else MISTAKES_SHOWN)
    found = [mistake for board, _ in ranked[:top] if (mistake := explainer.mistake(board))]
    if options.json:
        head = {**asdict(settings), "rates": explainer.outcomes()._asdict()}
        listed = [asdict(mistake) for mistake in found]
        return json.dumps({**head, "mistakes": listed, "notes": explainer.caveats})
    opening = [words.record(settings, explainer.outcomes()), *explainer.caveats]
    if ranked:
        opening.append(f"It errs in {len(ranked):,} of the positions that it meets. The costliest:")
    else:
        opening.append(words.verdict(settings, 0, len(explainer.blunders())))
    lines = [textwrap.fill(line, TEXT_WIDTH) for line in opening]
    for place, mistake in enumerate(found, 1):
        why = explainer.explain(mistake.board, state.method).for_move(mistake.played).sentence()
        lines += ["", f"{place}. {mistake.board}  cost {mistake.cost:.3g}"]
        lines += [
            textwrap.indent(textwrap.fill(t, TEXT_WIDTH - 3), "   ") for t in (str(mistake), why)
        ]
    return "\n".join(lines)


def _state(options: Namespace) -> State:
    """The link if there is one, and then whatever the other options say."""
    given = {name: value for name, value in vars(options).items() if value is not None}
    state = State()
    if "link" in given:
        from ..state import link

        text = given["link"]
        for role in given.keys() & ROLES:  # The option supplies what the link cannot hold.
            text = text.replace(f"{role}={link.OWN}", "")
        state = link.read(text)
        if state.tour:  # The options are for the user's own game, which waits behind the tour.
            from ..state import tour

            return tour.start_at(state.tour.step, _with_options(state.tour.saved, given))
    return _with_options(state, given)


def _with_options(state: State, given: dict[str, Any]) -> State:
    # The quick checks come first, since a user's module can take long to import.
    if "board" in given:
        state = replace(state, history=History(parse_board(given["board"])))
    if "method" in given:
        state = choosing.choose_method(one_of("method", given["method"], METHODS), state)
    state = choosing.with_settings(state, **{k: given[k] for k in choosing.CHOICES if k in given})
    with redirect_stdout(sys.stderr):  # What a user's code prints is not our result.
        find = cache(find_player)  # One function in both roles is asked once.
        for role in ROLES:
            if role in given:
                state = choosing.adopt(role, find(given[role]), state)
        _ = state.explainer
    return state
