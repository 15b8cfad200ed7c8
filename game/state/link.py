"""The state as a URL fragment, such as moves=a1b2c1_policy=random. docs/links.md is the promise.

A link names built-in things only, so no link can make the game fetch, read or run anything.
"""

import re
import shlex
from collections.abc import Callable
from dataclasses import replace
from urllib.parse import unquote

from explain import CELL_NAMES, METHODS, parse_board
from explain.sverl.refusals import one_of, quoted
from explain.tictactoe.agents import BUILT_IN, q_learner_after
from explain.tictactoe.qlearning import STAGES
from explain.tictactoe.rules import EMPTY_BOARD

from .. import COMMAND
from . import tour
from .choosing import choose_method, choose_player, with_settings
from .history import History
from .model import ALL_CELLS, LENSES, ROLES, Role, State

MAX_LENGTH = 1000
OWN = "own"  # Stands for a policy that a link cannot hold.
PLAYERS = {name.replace("@", "-"): name for name in (*BUILT_IN, *map(q_learner_after, STAGES))}


def write(state: State) -> str:
    """Only what differs from a new game."""
    return "_".join(f"{key}={text}" for key, text in _fields(state).items() if text != USUAL[key])


def as_command(state: State) -> str:
    """A command that reopens this screen. Unlike a link, it can name the user's own policies."""
    settings = state.outside_tour.settings
    own = [role for role in ROLES if getattr(settings, role) not in PLAYERS.values()]
    options = [f"--{role}={getattr(settings, role)}" for role in own]
    return shlex.join([COMMAND, "--link", write(state) or "moves=", *options])


def read(text: str, state: State | None = None) -> State:
    """The screen that a fragment or a whole URL describes, or a ValueError.

    Of `state`, only the loaded policies and the seed are kept.
    """
    old = (state or State()).outside_tour
    state = State(own_policy=old.own_policy, own_opponent=old.own_opponent, seed=old.seed)
    fields = _split(text)
    for key, apply in READERS.items():
        if value := fields.pop(key, ""):
            state = apply(value, state)
    if fields:
        state = _noting(f"This version ignores the link's {quoted(', '.join(fields))}.", state)
    return state


def follow(text: str, state: State) -> State:
    """The action of opening a link. A broken one gives a new game, and says why."""
    try:
        return read(text, state)
    except ValueError as error:
        return _noting(f"That link is broken, so this is a new game. {error}", read("", state))


def _fields(state: State) -> dict[str, str]:
    step = str(state.tour.step + 1) if state.tour else ""
    state = state.outside_tour
    history, settings = state.history, state.settings
    names = {name: spelt for spelt, name in PLAYERS.items()}
    return {
        "board": "" if history.start == EMPTY_BOARD else history.start.replace(".", "-"),
        "moves": _spell(*history.moves),
        "at": "" if history.is_latest else str(history.at),
        "policy": names.get(settings.policy, OWN),
        "opponent": names.get(settings.opponent, OWN),
        "method": state.method,
        "hidden": settings.hidden,
        "gamma": _decimal(settings.gamma),
        "loss": _decimal(settings.loss),
        "seat": settings.seat,
        "view": state.lens,
        "hide": _spell(*filter(state.hides, range(9))),
        "move": _spell(state.pinned) if state.method == "shapley" else "",
        "cell": _spell(state.selected),
        "auto": "on" if state.auto else "",
        "review": "on" if state.reviewing else "",
        "tour": step,
    }


def _split(text: str) -> dict[str, str]:
    if len(text) > MAX_LENGTH:
        raise ValueError(f"It is longer than {MAX_LENGTH} characters.")
    fragment = text.partition("#")[2] if "#" in text or "://" in text else text
    fields: dict[str, str] = {}
    for item in filter(None, re.split("[_&]", unquote(fragment).strip().lower())):
        key, equals, value = item.partition("=")
        if not equals or not re.fullmatch("[a-z][a-z0-9-]*", key):
            raise ValueError(f"{quoted(item)} is not a setting such as moves=a1b2.")
        if fields.setdefault(key, value) != value:
            raise ValueError(f"It gives {quoted(key)} twice.")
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


def _is_on(key: str, text: str) -> bool:
    return one_of(key, text, ("on", "off")) == "on"


def _noting(notice: str, state: State) -> State:
    return replace(state, notice=f"{state.notice} {notice}".strip())


def _with_moves(text: str, state: State) -> State:
    history = state.history
    for number, cell in enumerate(_cells(text), 1):
        if not history.allows(cell):
            why = "the game is over" if history.board[cell] == "." else "the cell is taken"
            raise ValueError(f"Move {number}, {CELL_NAMES[cell]}, cannot be played: {why}.")
        history = history.then(cell)
    return replace(state, history=history)


def _with_player(role: Role, text: str, state: State) -> State:
    if text != OWN:
        return choose_player(role, PLAYERS[one_of(role, text, list(PLAYERS))], state)
    if own := state.own(role):
        return choose_player(role, own.name, state)
    return _noting(
        f"A link cannot hold your own {role}, so Minimax stands in. Load it again.", state
    )


USUAL = _fields(State())
READERS: dict[str, Callable[[str, State], State]] = {
    "board": lambda text, s: replace(s, history=History(parse_board(text))),
    "moves": _with_moves,
    "at": lambda text, s: replace(
        s, history=s.history.go_to(_count("at", text, range(len(s.history.boards))))
    ),
    "policy": lambda text, s: _with_player("policy", text, s),
    "opponent": lambda text, s: _with_player("opponent", text, s),
    "method": lambda text, s: choose_method(one_of("method", text, METHODS), s),
    "hidden": lambda text, s: with_settings(s, hidden=text),
    "gamma": lambda text, s: with_settings(s, gamma=_number("gamma", text)),
    "loss": lambda text, s: with_settings(s, loss=_number("loss", text)),
    "seat": lambda text, s: with_settings(s, seat=text),
    "view": lambda text, s: replace(s, lens=one_of("view", text, LENSES)),
    "hide": lambda text, s: replace(s, seen=ALL_CELLS - sum({1 << c for c in _cells(text)})),
    "move": lambda text, s: replace(s, pinned=_cell(text)),
    "cell": lambda text, s: replace(s, selected=_cell(text)),
    "auto": lambda text, s: replace(s, auto=_is_on("auto", text)),
    "review": lambda text, s: replace(s, reviewing=_is_on("review", text)),
    "tour": lambda text, s: tour.start_at(
        _count("tour", text, range(1, len(tour.STEPS) + 1)) - 1, s
    ),
}
