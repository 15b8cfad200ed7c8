"""The whole state as JSON, which a page keeps so that a reload gives the same screen.

This is version 3 of the browser's store. Later releases must still open it, and versions 1 and 2.
"""

import json
from dataclasses import replace
from functools import partial
from typing import Any

from explain import Settings
from explain.sverl.refusals import one_of

from ..commands import Problem
from ..hosts.host import Kept
from ..state import undo
from ..state.history import UNKNOWN, USER, History
from ..state.model import Match, State, Underway
from ..state.records import SCREEN
from . import files, link, older

VERSION = 3
PLAIN_FIELDS = [name for name in SCREEN if name not in ("settings", "match")]
"""The fields of a screen that JSON holds as they are."""


def write(state: State) -> tuple[str, list[int]]:
    """The text to keep, and the numbers of the files that must be kept with it."""
    saved = {
        "version": VERSION,
        "link": link.write(state),
        "screen": _screen_as_json(state),
        "dialog": state.dialog,
        "shortcuts": state.shortcuts,
        "undo": [_match_as_json(match) for match in state.undo_stack],
        "undo_depth": state.undo_depth,
        "achieved": sorted(state.achieved),
        **files.as_json(state),
    }
    return json.dumps(saved), files.to_keep(state)


def restore(kept: Kept, fragment: str, state: State) -> tuple[State, str]:
    """The screen from before a reload, and a remark on it. `fragment` is the page's address now.

    If the address has changed meanwhile, it is followed, and the game from before is kept for Undo.
    """
    try:
        saved = json.loads(kept.memo)
        if "version" not in saved:
            return _from_version_1(saved, kept, fragment, state)
        restored = _from_json(saved, kept, state)
        if fragment.removeprefix("#") == saved["link"]:
            return restored, ""
    except (ValueError, LookupError, TypeError):
        lost = Problem("What this page kept could not be opened again.")
        return link.follow(fragment, state)[0], lost
    followed, remark = link.follow(fragment, restored)
    return undo.keep_dropped_game(restored, followed), remark


def _from_json(saved: dict[str, Any], kept: Kept, state: State) -> State:
    on_top: dict[str, str] = {}
    if saved["version"] == 2:
        saved, on_top = older.store_from_version_2(saved)
    state = replace(
        files.from_json(saved, kept, state),
        dialog=saved["dialog"],
        shortcuts=saved.get("shortcuts", True),
        undo_stack=tuple(map(_match_from_json, saved["undo"])),
        undo_depth=saved["undo_depth"],
        achieved=state.achieved.union(saved["achieved"]),
    )
    state = _screen_from_json(saved["screen"], state)
    return link.with_activities(on_top, state, lambda _: state)


def _screen_as_json(state: State) -> dict[str, Any]:
    underway = state.underway
    return {
        **{name: getattr(state, name) for name in PLAIN_FIELDS},
        "settings": vars(state.settings),
        "match": _match_as_json(state.match),
        "underway": underway
        and [underway.activity.name, underway.progress, _screen_as_json(underway.home)],
    }


def _screen_from_json(saved: dict[str, Any], state: State) -> State:
    one_of("view", saved["lens_name"], list(state.lenses))
    underway = None
    if saved["underway"]:
        name, progress, home = saved["underway"]
        underway = Underway(state.activities[name], tuple(progress), _screen_from_json(home, state))
    return replace(
        state,
        **{name: saved[name] for name in PLAIN_FIELDS},
        settings=Settings(**{name: saved["settings"][name] for name in vars(Settings())}),
        match=_match_from_json(saved["match"]),
        underway=underway,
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
    with_files = partial(files.from_version_1, saved["files"], kept)
    return link.follow(fragment, replace(state, undo_stack=tuple(undo_stack)), then=with_files)
