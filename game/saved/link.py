"""The state as a URL fragment, such as v=2_moves=a1b2c1. docs/links.md is the promise.

A link holds data only, so no link can make the game fetch, read or run anything.
"""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, get_args
from urllib.parse import unquote

from explain import CELL_NAMES, Policy, parse_board
from explain.sverl.methods import method_named
from explain.sverl.refusals import one_of, quoted
from explain.tictactoe.agents import BUILT_IN, MYSTERIES, STAGES, q_learner_after
from explain.tictactoe.minimax import FLAWS
from explain.tictactoe.rules import EMPTY_BOARD, assumed, to_move

from .. import lenses, tour  # noqa: F401  Importing the lenses registers their names.
from ..state import challenge, loading, playing
from ..state.agents import OWN, ROLES, Role, missing_agent
from ..state.choosing import choose, choose_method, choose_player
from ..state.history import UNKNOWN, USER, History
from ..state.model import (
    AGENT,
    ALL_CELLS,
    HINT,
    LENSES,
    OPENING,
    WHY,
    Challenge,
    State,
    Walk,
    WalkKind,
)
from . import agents

VERSION = "2"
MAX_LENGTH = 4000
STUCK = ".,;:!?)]}>'\"*…»”’。"  # What a sentence leaves on the end of a link.
PLAYERS = {name.replace("@", "-"): name for name in (*BUILT_IN, *map(q_learner_after, STAGES))}
SPELLINGS = {name: spelt for spelt, name in PLAYERS.items()}
OWN_NAME = f"{OWN}[a-z0-9]{{1,30}}"
POSITION = ("board", "moves", "at")
VERSION_1_DEFAULTS = {"mode": "analyse", "opponent": "minimax", "method": "sverl-local"}


def write(state: State) -> str:
    """The fragment for a screen. It gives only what differs from a new game.

    The user's agents are named first and described last, so that a link cannot lose its end and
    still open.
    """
    fields = {key: text for key, text in _fields(state).items() if text != USUAL[key]}
    state = state.outside_tour
    with_moves = agents.with_moves(state)
    for role, agent in state.loaded_on_screen.items():
        if agent.fingerprint:
            name = state.name(role)
            described = {name: agents.write(name, state, has_room=name in with_moves)}
            fields = {role: fields[role]} | fields | described
    return "_".join(map("=".join, {"v": VERSION, **fields}.items())) if fields else ""


def read(text: str, state: State = OPENING) -> tuple[State, str]:
    """The screen that a fragment or a whole URL describes, and a remark on it for the user.

    What no link holds is kept from `state`: the user's files, the games for Undo, the finished
    challenges and the seed. A link that cannot be read is a ValueError.
    """
    fragment = text.partition("#")[2] if "#" in text or "://" in text else text
    if len(fragment) > 3 * MAX_LENGTH or len(fragment := unquote(fragment).strip()) > MAX_LENGTH:
        raise ValueError(f"It is longer than {MAX_LENGTH} characters.")
    for end in range(len(fragment), len(fragment.rstrip(STUCK)), -1)[-10:]:
        try:  # Those dots may belong to a board.
            return _read(_split(fragment[:end]), state.outside_tour)
        except ValueError:
            continue
    return _read(_split(fragment.rstrip(STUCK)), state.outside_tour)


def follow(text: str, state: State) -> tuple[State, str]:
    """Like `read`, but a broken link gives a new game, and a remark that says why."""
    try:
        return read(text, state)
    except ValueError as error:
        return read("", state)[0], f"That link is broken, so this is a new game. {error}"


def for_agent(policy: Policy, board: str | None = None) -> str:
    """A fragment that holds an agent, and opens a position if one is given, or else its record.

    It is a ValueError if the agent's moves cannot be written in a link.
    """
    state = loading.choose_policy("policy", policy, OPENING, ask_function=True)
    if state.loaded and not agents.with_moves(state):
        raise ValueError(
            "A link holds only an agent that picks one move, or splits evenly among several. "
            "Send this one as a file."
        )
    state = playing.take_free_side(state)
    return write(playing.set_up(board, state) if board else replace(state, lens_name=AGENT))


def _fields(state: State) -> dict[str, str]:
    """The value of every key for this state."""
    step = str(state.tour.step + 1) if state.tour else ""
    state = state.outside_tour
    if state.challenge:  # Whoever opens the link has yet to find the blind spot.
        fresh = Challenge(state.challenge.agent)
        state = challenge.without_spoilers(replace(state, latest_challenge=fresh))
    match, history, settings = state.match, state.history, state.settings
    is_usual = history.movers == _usual_movers(state)
    return {
        "challenge": str(state.challenge.number) if state.challenge else "",
        "board": "" if history.start == EMPTY_BOARD else history.start.replace(".", "-"),
        "moves": _spell(*history.moves),
        "by": "" if is_usual else "-".join(map(_as_one_word, history.movers)),
        "at": "" if history.is_latest else str(history.at),
        "mode": "play" if match.playing else "analyse",
        "side": match.side.lower(),
        **{role: _spell_player(role, state) for role in ROLES},
        "method": state.chosen_method,
        "hidden": settings.hidden,
        "gamma": _decimal(settings.gamma),
        "loss": _decimal(settings.loss),
        "seat": settings.seat,
        "view": WHY if state.lens_name == HINT else state.lens_name,
        "hint": "on" if state.lens_name == HINT else "",
        "hide": _spell(*state.hidden_cells),
        "move": _spell(state.move) if state.method.per_move else "",
        "cell": _spell(state.selected),
        "walk": state.walk.kind if state.walk else "",
        "guess": "on" if state.guessing else "",
        "tour": step,
    }


def _spell_player(role: Role, state: State) -> str:
    """A role's value. An agent that a link can neither hold nor recognise is just "own"."""
    name = state.name(role)
    if name in MYSTERIES or (name in state.loaded and role not in state.loaded_on_screen):
        name = OPENING.name(role)
    if name in state.loaded and state.loaded[name].fingerprint:
        return name
    return SPELLINGS.get(name, OWN)


def _usual_movers(state: State, by_hand: int = 0) -> tuple[str, ...]:
    """Who made each move, if a link does not say: in Play the policy has the other side."""
    match = state.match
    return tuple(
        state.settings.policy
        if match.playing and to_move(board) != match.side and index >= by_hand
        else USER
        for index, board in enumerate(state.history.boards[:-1])
    )


def _split(fragment: str) -> dict[str, str]:
    fields: dict[str, str] = {}
    for item in filter(None, re.split("[_&]", fragment.lower())):
        key, equals, value = item.partition("=")
        if not equals or not re.fullmatch("[a-z][a-z0-9-]*", key):
            raise ValueError(f"{quoted(item)} is not a setting such as moves=a1b2.")
        if fields.setdefault(key, value) != value:
            raise ValueError(f"It gives {quoted(key)} twice.")
    return fields


def _read(fields: dict[str, str], old: State) -> tuple[State, str]:
    version = one_of("link version", fields.pop("v", "1" if fields else VERSION), ("1", VERSION))
    fields = {"seat": "either", "from": "0"} | {key: text for key, text in fields.items() if text}
    if version == "1":
        fields = _from_version_1(fields)
    loaded = {name: agent for name, agent in old.loaded.items() if not agent.is_missing}
    state = State(
        loaded=loaded, imports=old.imports, undo_stack=old.undo_stack, done=old.done, seed=old.seed
    )
    for role in [role for role in ROLES if role in fields]:
        state = _with_player(role, fields, state)
        if "by" in fields and fields[role] in fields:  # A user's agent may have a new name here.
            fields["by"] = fields["by"].replace(fields[role], state.name(role))
    state = _applied(fields, state)
    if "walk" in fields:
        kind: Any = one_of("walk", fields["walk"], get_args(WalkKind))
        state = replace(state, walk=Walk(kind, old.walk.home if old.walk else old.match))
    state = challenge.without_spoilers(state)
    if "tour" in fields:
        state = tour.start_at(_count("tour", fields["tour"], 1, len(tour.STEPS)) - 1, state)

    remarks = [assumed(fields["board"])] if "board" in fields else []
    known = {*READERS, *USUAL, *map(fields.get, ROLES)}
    if unknown := [key for key in fields if key not in known]:
        remarks.append(f"This version ignores the link's {quoted(', '.join(unknown))}.")
    return state, " ".join(filter(None, remarks))


def _applied(fields: dict[str, str], state: State) -> State:
    for key, apply in READERS.items():
        if key in fields:
            state = apply(fields[key], state)
    return state


def _from_version_1(old: dict[str, str]) -> dict[str, str]:
    """Version 1 had the paper's defaults, Auto Reply in place of Play, and one kind of walk."""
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


def _as_one_word(name: str) -> str:
    return re.sub("[-@]", "", name)


def _mover(word: str) -> str:
    """The name that `_as_one_word` made this word of."""
    names = (USER, UNKNOWN, *MYSTERIES, *SPELLINGS)
    if re.fullmatch(OWN_NAME, word):
        return word
    return next((name for name in names if _as_one_word(name) == word), UNKNOWN)


def _decimal(number: float) -> str:
    """A number with p for its point, which keeps a link to letters, digits and -_=."""
    return repr(number).removesuffix(".0").replace(".", "p")


def _number(key: str, text: str) -> float:
    try:
        return float(text.replace("p", "."))
    except ValueError:
        raise ValueError(f"{key} is {quoted(text)}. Use a number, such as 0p9.") from None


def _count(key: str, text: str, least: int, most: int) -> int:
    return int(one_of(key, text, [str(count) for count in range(least, most + 1)]))


def _is_on(key: str, text: str) -> bool:
    return one_of(key, text, ("on", "off")) == "on"


def _change_match(state: State, **changes: Any) -> State:
    return replace(state, match=state.match._replace(**changes))


def _with_moves(text: str, state: State) -> State:
    history = state.history
    for number, cell in enumerate(_cells(text), 1):
        if not history.allows(cell):
            why = "the game is over" if history.board[cell] == "." else "the cell is taken"
            raise ValueError(f"Move {number}, {CELL_NAMES[cell]}, cannot be played: {why}.")
        history = history.then(cell, USER)
    return _change_match(state, history=history)


def _with_usual_movers(by_hand: str, state: State) -> State:
    state = playing.take_free_side(state) if state.match.playing else state
    movers = _usual_movers(state, _count("from", by_hand, 0, len(state.history.moves)))
    return _change_match(state, history=replace(state.history, movers=movers))


def _with_movers(text: str, state: State) -> State:
    movers = tuple(map(_mover, text.split("-")))
    if len(movers) != len(state.history.moves):
        raise ValueError(f"by is {quoted(text)}. Give one player for each move.")
    return _change_match(state, history=replace(state.history, movers=movers))


def _with_player(role: Role, fields: dict[str, str], state: State) -> State:
    text = fields[role]
    if text == OWN:
        return loading.adopt(role, missing_agent(f"No {role}"), state)
    if not re.fullmatch(OWN_NAME, text):
        return choose_player(role, PLAYERS[one_of(role, text, list(PLAYERS))], state)
    agent = agents.read(fields.get(text, ""))
    if text in state.loaded:  # Its own file has more in it than a link has.
        return choose_player(role, text, state)
    return loading.adopt(role, agent, state)


USUAL = _fields(OPENING)
READERS: dict[str, Callable[[str, State], State]] = {
    "challenge": lambda text, s: challenge.choose_agent(
        _count("challenge", text, 1, len(FLAWS)), s
    ),
    "board": lambda text, s: _change_match(s, history=History(parse_board(text))),
    "moves": _with_moves,
    "at": lambda text, s: playing.go_to(_count("at", text, 0, len(s.history.moves)), s),
    "mode": lambda text, s: _change_match(
        s, playing=one_of("mode", text, ("play", "analyse")) == "play"
    ),
    "side": lambda text, s: _change_match(s, side=one_of("side", text, ("x", "o")).upper()),
    "method": lambda text, s: choose_method(method_named(text), s),
    "hidden": partial(choose, "hidden"),
    "gamma": lambda text, s: choose("gamma", _number("gamma", text), s),
    "loss": lambda text, s: choose("loss", _number("loss", text), s),
    "seat": partial(choose, "seat"),
    "from": _with_usual_movers,
    "by": _with_movers,
    "view": lambda text, s: replace(s, lens_name=one_of("view", text, list(LENSES))),
    "hint": lambda text, s: replace(s, lens_name=HINT) if _is_on("hint", text) else s,
    "hide": lambda text, s: replace(s, seen=ALL_CELLS - sum({1 << c for c in _cells(text)})),
    "move": lambda text, s: replace(s, move=_cell(text)),
    "cell": lambda text, s: replace(s, selected=_cell(text)),
    "guess": lambda text, s: replace(s, guessing=_is_on("guess", text)),
}
"""For each key that stands by itself, in order: how its value changes a state."""
