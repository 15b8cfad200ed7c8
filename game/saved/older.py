"""What earlier releases wrote, translated into today's formats. This handles data alone."""

from collections.abc import Callable
from typing import Any

from explain.tictactoe.rules import to_move

from ..state.history import History
from ..state.records import Fields
from ..state.spelling import is_on

VERSION_1_KEYS = (
    "board|moves|at|policy|opponent|method|hidden|gamma|loss|seat|view|hide|move|cell|auto|review"
    "|tour"
)


def link_from_version_1(old: Fields, history_of: Callable[[Fields], History]) -> Fields:
    """Version 1 had the paper's defaults, Auto Reply in place of Play, and one kind of walk."""
    fields = {"mode": "analyse", "opponent": "minimax", "method": "sverl-local", **old}
    if is_on("review", fields.pop("review", "off")):
        fields["walk"] = "mistakes"
    was_paused = "walk" in fields or fields.get("view") in ("blindfold", "overall")
    if is_on("auto", fields.pop("auto", "off")) and not was_paused:
        fields["mode"] = "play"
        if fields["seat"] == "either":  # The next move was always the user's.
            history = history_of({key: old[key] for key in old.keys() & {"board", "moves", "at"}})
            fields |= {"side": to_move(history.board).lower(), "from": str(len(history.moves))}
    if fields.get("view") != "blindfold":
        fields.pop("hide", None)
    return fields


def store_from_version_2(old: dict[str, Any]) -> tuple[dict[str, Any], Fields]:
    """Version 2 had a field for each activity. They are now one inside another.

    The tour's steps have changed, so its step comes back as an item of a link, to start afresh.
    """
    own = old["tour"][1] if old["tour"] else old
    stages = {"hint": "overall", "naming": "naming", "answer": "answer"}
    stage, challenge = stages.get(own["lens_name"], "game"), own["challenge"]
    screen = own | {"match": own["games"][0], "underway": None}
    if stage != "game":
        screen["lens_name"] = "cells"
    noted = []
    if challenge:
        agent, picked, is_checked, is_named, is_beaten = challenge
        number = int(agent.removeprefix("mystery"))
        noted = [f"met{number}", *[f"named{number}"] * is_named, *[f"beaten{number}"] * is_beaten]
        if own["settings"]["policy"] == agent:
            home = screen | {"settings": own["settings"] | {"policy": "minimax"}}
            progress = [number, is_named, is_beaten, stage, picked, is_checked]
            screen = screen | {"underway": ["mystery", progress, home]}
    if own["walk"]:
        kind, match = own["walk"]
        screen = screen | {"underway": ["walk", [kind], screen | {"match": match}]}
    if own["guessing"]:  # A guess was kept under its board, its method and the settings.
        guesses = {" ".join(key.split()[:8]): cell for key, cell in own["guesses"].items()}
        screen = screen | {"lens_name": "cells", "underway": ["guess", [guesses], screen]}
    new = own | {"screen": screen, "undo": own["games"][1:], "achieved": noted}
    return new, {"tour": str(old["tour"][0] + 1)} if old["tour"] else {}
