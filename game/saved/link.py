"""The state as a URL fragment, such as v=2_moves=a1b2c1. docs/links.md is the promise.

A link holds data only, so no link can make the game fetch, read or run anything.
"""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any
from urllib.parse import unquote

from explain import CELL_NAMES, Policy, parse_board
from explain.sverl.methods import method_named
from explain.sverl.refusals import one_of, quoted
from explain.tictactoe.agents import BUILT_IN, MYSTERIES, STAGES, q_learner_after
from explain.tictactoe.rules import EMPTY_BOARD, assumed, to_move

from ..commands import Problem
from ..opening import OPENING
from ..state import activity, loading, playing, viewing
from ..state.agents import OWN, ROLES, Role, missing_agent
from ..state.choosing import choose, choose_method, choose_player
from ..state.history import UNKNOWN, USER, History
from ..state.model import AGENT, Action, Spot, State
from ..state.records import Fields
from ..state.spelling import read_cell, read_cells, read_count, spell
from . import agents, older

VERSION = "2"
MAX_LENGTH = 4000
STUCK = ".,;:!?)]}>'\"*…»”’。"  # What a sentence leaves on the end of a link.
NAMES = *BUILT_IN, *map(q_learner_after, STAGES), *MYSTERIES
PLAYERS = {name.replace("@", "-"): name for name in NAMES}
SPELLINGS = {name: spelt for spelt, name in PLAYERS.items()}
OWN_NAME = f"{OWN}[a-z0-9]{{1,30}}"


def write(state: State) -> str:
    """The fragment for a screen. It gives only what differs from a new game.

    The user's agents are named first and described last, so that a link cannot lose its end and
    still open.
    """
    state, own_fields = _unwrapped(state)
    fields = {key: text for key, text in _fields(state).items() if key not in own_fields}
    fields |= own_fields
    fields = {key: text for key, text in fields.items() if text and text != USUAL.get(key)}
    with_moves = agents.with_moves(state)
    for role, agent in state.loaded_on_screen.items():
        if agent.fingerprint:
            name = state.name(role)
            described = {name: agents.write(name, state, has_room=name in with_moves)}
            fields = {role: fields[role]} | fields | described
    return "_".join(map("=".join, {"v": VERSION, **fields}.items())) if fields else ""


def screen_in(state: State) -> State:
    """The screen that a link describes. An activity that has its own screen only adds its items."""
    return _unwrapped(state)[0]


def opens(state: State) -> str:
    """A sentence on what a link to this state opens."""
    return (state.underway and state.underway.activity.link_opens) or "It opens this screen."


def note(state: State) -> str:
    """Tells whoever shares a link what it opens, and what it does with their agents."""
    return f"{opens(state)} {agents.link_note(screen_in(state))}".strip()


def read(text: str, state: State = OPENING, then: Action = replace) -> tuple[State, str]:
    """The screen that a fragment or a whole URL describes, and a remark on it for the user.

    What no link holds is kept from `state`: the user's files, the games for Undo, what they have
    achieved and the seed. `then` may change the screen, before any activity starts on it. A link
    that cannot be read is a ValueError.
    """
    fragment = text.partition("#")[2] if "#" in text or "://" in text else text
    if len(fragment) > 3 * MAX_LENGTH or len(fragment := unquote(fragment).strip()) > MAX_LENGTH:
        raise ValueError(f"It is longer than {MAX_LENGTH} characters.")
    for end in range(len(fragment), len(fragment.rstrip(STUCK)), -1)[-10:]:
        try:  # Those dots may belong to a board.
            return _read(_split(fragment[:end]), state, then)
        except ValueError:
            continue
    return _read(_split(fragment.rstrip(STUCK)), state, then)


def follow(text: str, state: State, then: Action = replace) -> tuple[State, str]:
    """Like `read`, but a broken link gives a new game, and a remark that says why."""
    try:
        return read(text, state, then)
    except ValueError as error:
        remark = Problem(f"That link is broken, so this is a new game. {error}")
        return read("", state, then)[0], remark


def with_activities(fields: Fields, state: State, screen_of: Callable[[Fields], State]) -> State:
    """The screen of some items, inside each activity that they name. The first is outermost."""
    for each in reversed(list(state.activities.values())):
        if fields.keys() & each.link_keys:
            screen_of = partial(each.read, screen_of)
    return screen_of(fields)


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


def _unwrapped(state: State) -> tuple[State, Fields]:
    """The plain screen inside the activities, and the items by which they come back."""
    if not state.underway:
        return state, {}
    inner, fields = state.underway.activity.write(state)
    screen, inner_fields = _unwrapped(inner)
    return screen, inner_fields | fields


def _fields(state: State) -> Fields:
    """The value of every key for a screen."""
    match, history, settings = state.match, state.history, state.settings
    is_usual = history.movers == _usual_movers(state)
    return {
        "board": "" if history.start == EMPTY_BOARD else history.start.replace(".", "-"),
        "moves": spell(*history.moves),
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
        "view": state.lens_name,
        "hide": spell(*state.hidden_cells),
        "move": spell(state.move) if state.method.per_move else "",
        "cell": spell(state.selected),
    }


def _spell_player(role: Role, state: State) -> str:
    """A role's value. An agent that a link can neither hold nor recognise is just "own"."""
    name = state.name(role)
    if name in state.loaded and role not in state.loaded_on_screen:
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


def _split(fragment: str) -> Fields:
    fields: Fields = {}
    for item in filter(None, re.split("[_&]", fragment.lower())):
        key, equals, value = item.partition("=")
        if not equals or not re.fullmatch("[a-z][a-z0-9-]*", key):
            raise ValueError(f"{quoted(item)} is not a setting such as moves=a1b2.")
        if fields.setdefault(key, value) != value:
            raise ValueError(f"It gives {quoted(key)} twice.")
    return fields


def _read(fields: Fields, old: State, then: Action) -> tuple[State, str]:
    version = one_of("link version", fields.pop("v", "1" if fields else VERSION), ("1", VERSION))
    fields = {"seat": "either", "from": "0"} | {key: text for key, text in fields.items() if text}
    loaded = {name: agent for name, agent in old.loaded.items() if not agent.is_missing}
    new = replace(activity.fresh(old), loaded=loaded, dialog="", scroll=0.0, hover=Spot(), focus="")
    if version == "1":
        fields = older.link_from_version_1(fields, lambda some: _screen(some, new).history)
    state = with_activities(fields, new, lambda some: then(_screen(some, new)))

    remarks = [assumed(fields["board"])] if "board" in fields else []
    known = {*READERS, *USUAL, *map(fields.get, ROLES)}
    known.update(*(each.link_keys for each in old.activities.values()))
    if unknown := [key for key in fields if key not in known]:
        remarks.append(f"This version ignores the link's {quoted(', '.join(unknown))}.")
    return state, " ".join(filter(None, remarks))


def _screen(fields: Fields, state: State) -> State:
    """A new game's screen, changed by each item that is not an activity's."""
    fields = dict(fields)
    for role in [role for role in ROLES if role in fields]:
        state = _with_player(role, fields, state)
        if "by" in fields and fields[role] in fields:  # A user's agent may have a new name here.
            fields["by"] = fields["by"].replace(fields[role], state.name(role))
    for key, apply in READERS.items():
        if key in fields:
            state = apply(fields[key], state)
    return state


def _as_one_word(name: str) -> str:
    return re.sub("[-@]", "", name)


def _mover(word: str) -> str:
    """The name that `_as_one_word` made this word of."""
    names = (USER, UNKNOWN, *NAMES)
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


def _change_match(state: State, **changes: Any) -> State:
    return replace(state, match=state.match._replace(**changes))


def _with_moves(text: str, state: State) -> State:
    history = state.history
    for number, cell in enumerate(read_cells(text), 1):
        if not history.allows(cell):
            why = "the game is over" if history.board[cell] == "." else "the cell is taken"
            raise ValueError(f"Move {number}, {CELL_NAMES[cell]}, cannot be played: {why}.")
        history = history.then(cell, USER)
    return _change_match(state, history=history)


def _with_usual_movers(by_hand: str, state: State) -> State:
    state = playing.take_free_side(state) if state.match.playing else state
    movers = _usual_movers(state, read_count("from", by_hand, 0, len(state.history.moves)))
    return _change_match(state, history=replace(state.history, movers=movers))


def _with_movers(text: str, state: State) -> State:
    movers = tuple(map(_mover, text.split("-")))
    if len(movers) != len(state.history.moves):
        raise ValueError(f"by is {quoted(text)}. Give one player for each move.")
    return _change_match(state, history=replace(state.history, movers=movers))


def _with_player(role: Role, fields: Fields, state: State) -> State:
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
    "board": lambda text, s: _change_match(s, history=History(parse_board(text))),
    "moves": _with_moves,
    "at": lambda text, s: playing.go_to(read_count("at", text, 0, len(s.history.moves)), s),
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
    "view": lambda text, s: replace(s, lens_name=one_of("view", text, list(s.lenses))),
    "hide": lambda text, s: viewing.hide_only(read_cells(text), s),
    "move": lambda text, s: replace(s, move=read_cell(text)),
    "cell": lambda text, s: replace(s, selected=read_cell(text)),
}
"""For each key that stands by itself, in order: how its value changes a state."""
