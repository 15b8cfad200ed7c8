"""The state as a URL fragment, such as v=2_moves=a1b2c1. docs/links.md is the promise.

A link names built-in things only, so no link can make the game fetch, read or run anything.
"""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, get_args
from urllib.parse import unquote

from explain import CELL_NAMES, parse_board
from explain.sverl.methods import method_named
from explain.sverl.refusals import one_of, quoted
from explain.tictactoe.agents import BUILT_IN, STAGES, q_learner_after
from explain.tictactoe.rules import EMPTY_BOARD, assumed, to_move

from . import tour
from .state.choosing import choose, choose_method, choose_player
from .state.history import History
from .state.model import ALL_CELLS, OPENING, OWN, Lens, Match, Role, State, Walk, WalkKind

VERSION = "2"
MAX_LENGTH = 1000
STUCK = ".,;:!?)]}>'\"*…»”’。"  # What a sentence leaves on the end of a link.
PLAYERS = {name.replace("@", "-"): name for name in (*BUILT_IN, *map(q_learner_after, STAGES))}
POSITION = ("board", "moves", "at")
VERSION_1_DEFAULTS = {"mode": "analyse", "opponent": "minimax", "method": "sverl-local"}


def write(state: State) -> str:
    """Only what differs from a new game."""
    items = [f"{key}={text}" for key, text in _fields(state).items() if text != USUAL[key]]
    return "_".join([f"v={VERSION}", *items]) if items else ""


def read(text: str, state: State = OPENING) -> tuple[State, str]:
    """The screen that a fragment or a whole URL describes and what to say of it, or a ValueError.

    Of `state`, what no link holds is kept: the loaded policies, the Undo pile and the seed.
    """
    if len(text) > MAX_LENGTH:
        raise ValueError(f"It is longer than {MAX_LENGTH} characters.")
    old = state.outside_tour
    blank = State(own=old.own, put_away=old.put_away, seed=old.seed)
    fragment = unquote(text.partition("#")[2] if "#" in text or "://" in text else text).strip()
    for end in range(len(fragment), len(fragment.rstrip(STUCK)), -1):
        try:  # Those dots may belong to a board.
            return _read(_split(fragment[:end]), blank)
        except ValueError:
            continue
    return _read(_split(fragment.rstrip(STUCK)), blank)


def follow(text: str, state: State) -> tuple[State, str]:
    """Like `read`, but a broken link gives a new game, and says why."""
    try:
        return read(text, state)
    except ValueError as error:
        return read("", state)[0], f"That link is broken, so this is a new game. {error}"


def _fields(state: State) -> dict[str, str]:
    step = str(state.tour.step + 1) if state.tour else ""
    state = state.outside_tour
    match, history, settings = state.match, state.history, state.settings
    names = {name: spelt for spelt, name in PLAYERS.items()}
    return {
        "board": "" if history.start == EMPTY_BOARD else history.start.replace(".", "-"),
        "moves": _spell(*history.moves),
        "at": "" if history.is_latest else str(history.at),
        "mode": "play" if match.playing else "analyse",
        "side": match.side.lower(),
        "from": str(match.set_up if match.playing else 0),
        "policy": names.get(settings.policy, OWN),
        "opponent": names.get(settings.opponent, OWN),
        "rival": names.get(state.rival, OWN),
        "method": state.chosen_method,
        "hidden": settings.hidden,
        "gamma": _decimal(settings.gamma),
        "loss": _decimal(settings.loss),
        "seat": settings.seat,
        "view": state.lens.value,
        "hide": _spell(*filter(state.hides, range(9))),
        "move": _spell(state.move) if state.method.per_move else "",
        "cell": _spell(state.selected),
        "walk": state.walking or "",
        "guess": "on" if state.guessing else "",
        "tour": step,
    }


def _split(fragment: str) -> dict[str, str]:
    fields: dict[str, str] = {}
    for item in filter(None, re.split("[_&]", fragment.lower())):
        key, equals, value = item.partition("=")
        if not equals or not re.fullmatch("[a-z][a-z0-9-]*", key):
            raise ValueError(f"{quoted(item)} is not a setting such as moves=a1b2.")
        if fields.setdefault(key, value) != value:
            raise ValueError(f"It gives {quoted(key)} twice.")
    return fields


def _read(fields: dict[str, str], state: State) -> tuple[State, str]:
    version = one_of("link version", fields.pop("v", "1" if fields else VERSION), ("1", VERSION))
    fields = {"seat": "either"} | {key: value for key, value in fields.items() if value}
    if version == "1":
        fields = _from_version_1(fields)
    remarks = [assumed(fields["board"])] if "board" in fields else []
    if unknown := [key for key in fields if key not in READERS]:
        remarks.append(f"This version ignores the link's {quoted(', '.join(unknown))}.")
    for role in get_args(Role):
        if fields.get(role) == OWN and role not in state.own:
            fields[role] = "minimax"
            if role != "rival" or fields.get("view") == Lens.COMPARE.value:
                remarks.append(
                    f"A link cannot hold your own {role}, so Minimax stands in. Load it again."
                )
    return _applied(fields, state), " ".join(filter(None, remarks))


def _applied(fields: dict[str, str], state: State) -> State:
    for key, apply in READERS.items():
        if key in fields:
            state = apply(fields[key], state)
    return state


def _from_version_1(old: dict[str, str]) -> dict[str, str]:
    """It had the paper's defaults, Auto Reply in place of Play, and one kind of walk."""
    fields = {**VERSION_1_DEFAULTS, **old}
    if _is_on("review", fields.pop("review", "off")):
        fields["walk"] = "mistakes"
    was_paused = "walk" in fields or fields.get("view") in ("blindfold", "overall")
    if _is_on("auto", fields.pop("auto", "off")) and not was_paused:
        fields["mode"] = "play"
        if fields["seat"] == "either":  # The next move was always the user's.
            history = _applied({k: old[k] for k in old.keys() & POSITION}, OPENING).history
            fields |= {"side": to_move(history.board).lower(), "from": str(len(history.moves))}
    if fields.get("view") != "blindfold":
        fields.pop("hide", None)
    return fields


def _spell(*cells: int | None) -> str:
    return "".join(CELL_NAMES[cell] for cell in cells if cell is not None)


def _cell(text: str) -> int:
    return CELL_NAMES.index(one_of("cell", text, CELL_NAMES))


def _cells(text: str) -> list[int]:
    return [_cell(text[start : start + 2]) for start in range(0, len(text), 2)]


def _decimal(number: float) -> str:
    """With p for the point, which keeps a link to letters, digits and -_=."""
    return repr(number).removesuffix(".0").replace(".", "p")


def _number(key: str, text: str) -> float:
    try:
        return float(text.replace("p", "."))
    except ValueError:
        raise ValueError(f"{key} is {quoted(text)}. Use a number, such as 0p9.") from None


def _count(key: str, text: str, counts: range) -> int:
    return int(one_of(key, text, [str(count) for count in counts]))


def _move_count(key: str, text: str, state: State) -> int:
    return _count(key, text, range(len(state.history.boards)))


def _is_on(key: str, text: str) -> bool:
    return one_of(key, text, ("on", "off")) == "on"


def _with_match(state: State, **changes: Any) -> State:
    return replace(state, match=state.match._replace(**changes))


def _with_moves(text: str, state: State) -> State:
    history = state.history
    for number, cell in enumerate(_cells(text), 1):
        if not history.allows(cell):
            why = "the game is over" if history.board[cell] == "." else "the cell is taken"
            raise ValueError(f"Move {number}, {CELL_NAMES[cell]}, cannot be played: {why}.")
        history = history.then(cell)
    return _with_match(state, history=history)


def _with_mode(text: str, state: State) -> State:
    if one_of("mode", text, ("play", "analyse")) == "play":
        return state
    return _with_match(state, playing=False, set_up=len(state.history.moves))


def _with_player(role: Role, text: str, state: State) -> State:
    name = OWN if text == OWN else PLAYERS[one_of(role, text, list(PLAYERS))]
    return choose_player(role, name, state)


def _with_walk(text: str, state: State) -> State:
    kind: Any = one_of("walk", text, get_args(WalkKind))
    home = state.put_away[-1] if state.put_away else Match()
    return replace(state, walk=Walk(kind, state.subject, state.history, home))


USUAL = _fields(OPENING)
READERS: dict[str, Callable[[str, State], State]] = {
    "board": lambda text, s: _with_match(s, history=History(parse_board(text))),
    "moves": _with_moves,
    "at": lambda text, s: _with_match(s, history=s.history.go_to(_move_count("at", text, s))),
    "mode": _with_mode,
    "side": lambda text, s: _with_match(s, side=one_of("side", text, ("x", "o")).upper()),
    "from": lambda text, s: _with_match(s, set_up=_move_count("from", text, s)),
    "policy": partial(_with_player, "policy"),
    "opponent": partial(_with_player, "opponent"),
    "rival": partial(_with_player, "rival"),
    "method": lambda text, s: choose_method(method_named(text), s),
    "hidden": partial(choose, "hidden"),
    "gamma": lambda text, s: choose("gamma", _number("gamma", text), s),
    "loss": lambda text, s: choose("loss", _number("loss", text), s),
    "seat": partial(choose, "seat"),
    "view": lambda text, s: replace(s, lens=Lens(one_of("view", text, [e.value for e in Lens]))),
    "hide": lambda text, s: replace(s, seen=ALL_CELLS - sum({1 << c for c in _cells(text)})),
    "move": lambda text, s: replace(s, move=_cell(text)),
    "cell": lambda text, s: replace(s, selected=_cell(text)),
    "walk": _with_walk,
    "guess": lambda text, s: replace(s, guessing=_is_on("guess", text)),
    "tour": lambda text, s: tour.start_at(
        _count("tour", text, range(1, len(tour.STEPS) + 1)) - 1, s
    ),
}
