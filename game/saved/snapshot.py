"""The whole state as JSON, which a page keeps so that a reload gives the same screen.

This is version 2 of the browser's store. Later releases must still open it, and version 1.
"""

import json
from dataclasses import replace
from typing import Any

from explain import Settings
from explain.sverl.refusals import one_of

from .. import tour
from ..hosts.host import Kept
from ..state import upkeep
from ..state.history import UNKNOWN, USER, History
from ..state.model import LENSES, Challenge, Match, State, Tour, Walk
from . import files, link

VERSION = 2
PLAIN_FIELDS = (
    *("rival", "learners", "chosen_method", "variants", "undo_depth", "lens_name"),
    *("seen", "selected", "move", "guessing", "guesses", "dialog"),
)
"""The fields of `State` that JSON holds as they are."""


def write(state: State) -> tuple[str, list[int]]:
    """The text to keep, and the numbers of the files that must be kept with it."""
    text = json.dumps({"version": VERSION, "link": link.write(state), **_as_json(state)})
    return text, files.to_keep(state.outside_tour)


def restore(kept: Kept, fragment: str, state: State) -> tuple[State, str]:
    """The screen from before a reload, and a remark on it. `fragment` is the page's address now.

    If the address has changed meanwhile, it is followed, and the game from before is kept for Undo.
    """
    try:
        saved = json.loads(kept.memo)
        if "version" not in saved:
            return _from_version_1(saved, kept, fragment, state)
        restored = _from_json(saved, kept, state)
        one_of("view", restored.lens_name, list(LENSES))
        if fragment.removeprefix("#") == saved["link"]:
            return restored, ""
    except (ValueError, LookupError, TypeError):
        return link.follow(fragment, state)[0], "What this page kept could not be opened again."
    followed, remark = link.follow(fragment, restored)
    return upkeep.keep_dropped_game(restored, followed), remark


def _as_json(state: State) -> dict[str, Any]:
    return {
        **{name: getattr(state, name) for name in PLAIN_FIELDS},
        "settings": vars(state.settings),
        "games": [_match_as_json(match) for match in (state.match, *state.undo_stack)],
        "walk": state.walk and [state.walk.kind, _match_as_json(state.walk.home)],
        "challenge": state.latest_challenge,
        **files.as_json(state),
        "tour": state.tour and [state.tour.step, _as_json(state.tour.saved)],
    }


def _from_json(saved: dict[str, Any], kept: Kept, state: State) -> State:
    """An agent whose file the browser has lost comes back as it would from a link."""
    match, *undo_stack = map(_match_from_json, saved["games"])
    walk, progress, touring = saved["walk"], saved["challenge"], saved["tour"]
    return replace(
        files.from_json(saved, kept, state),
        **{name: saved[name] for name in PLAIN_FIELDS},
        settings=Settings(**{name: saved["settings"][name] for name in vars(Settings())}),
        match=match,
        undo_stack=tuple(undo_stack),
        walk=walk and Walk(walk[0], _match_from_json(walk[1])),
        latest_challenge=progress and Challenge(progress[0], tuple(progress[1]), *progress[2:]),
        tour=touring and Tour(touring[0], _from_json(touring[1], kept, state)),
    )


def _match_as_json(match: Match) -> list[Any]:
    history = match.history
    return [history.start, history.moves, history.movers, history.at, match.playing, match.side]


def _match_from_json(saved: list[Any]) -> Match:
    start, moves, movers, at, playing, side = saved
    return Match(History(start, tuple(moves), tuple(movers), at), playing, side)


def _from_version_1(
    saved: dict[str, Any], kept: Kept, fragment: str, state: State
) -> tuple[State, str]:
    """Version 1 kept a file for each role, and a link to each game for Undo.

    It did not record which agent played those games.
    """
    undo_stack = []
    for match in (link.read(text)[0].match for text in saved["put_away"]):
        movers = tuple(mover if mover == USER else UNKNOWN for mover in match.history.movers)
        undo_stack.append(match._replace(history=replace(match.history, movers=movers)))
    state, remark = link.follow(fragment, replace(state, undo_stack=tuple(undo_stack)))
    touring, state = state.tour, files.from_version_1(saved["files"], kept, state.outside_tour)
    return tour.start_at(touring.step, state) if touring else state, remark
