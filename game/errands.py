"""Work for the world outside, done a short step at a time: files, pictures and copies.

An errand yields what it has to report: a notice, a change to the state, or None to pause.
Its ValueError is shown to the user, and changes nothing.
"""

import json
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial

from explain.report import words
from explain.tictactoe.agents import Ambiguous, read_in_steps

from . import COMMAND, link
from .hosts.host import File, Host, Kept
from .intents import Share
from .screen.slide import slide
from .solver import Solver
from .state import choosing
from .state.model import OTHER, OWN, ROLES, Action, Match, Own, Question, Role, State
from .state.playing import MOST_UNDOS

Errand = Iterator[str | Action | float | None]


def open_file(file: File, role: Role) -> Errand:
    yield f"Reading {words.label(file.name)}…"
    try:
        policy = yield from read_in_steps((yield from file.read()), file.name)
    except Ambiguous as doubt:
        readings = (Own(policy, file.number, kind) for kind, policy in doubt.readings.items())
        yield partial(_ask, Question(role, tuple(readings)))
        yield ""
    else:
        yield lambda state: choosing.introduce(role, Own(policy, file.number), state.outside_tour)
        seat = policy.seat.upper()
        sides = f" It plays {seat} only." if role == "policy" and seat in OTHER else ""
        yield f"Loaded {words.label(policy.name)} as the {role}.{sides}"


def share(what: Share, state: State, solver: Solver, host: Host, options: Sequence[str]) -> Errand:
    """`options` are those of the command line that a link cannot hold."""
    state = state.as_seen
    if what is Share.PICTURE:
        host.save((yield from slide(state, solver))[0])
    elif host.is_page:
        done = "Link copied." if what is Share.LINK else "Embed code copied."
        if state.outside_tour.own_roles:
            done += " Your file does not travel with it, so send that too."
        host.copy(what.name.lower(), link.write(state), done)
    else:
        command = _command(state, options)
        host.copy("command", command, f"Copied a command that reopens this screen: {command}")


def memo(state: State) -> tuple[str, list[int]]:
    """What a reload needs besides the link, and the numbers of the files that it speaks of."""
    files = {role: own[1:] for role, own in state.own.items() if own.file is not None}
    put_away = list(map(_link_to, state.put_away))
    text = json.dumps({"files": files, "put_away": put_away})
    return text, [own.file for own in state.own.values() if own.file is not None]


def recall(kept: Kept) -> Errand:
    recalled, files = json.loads(kept.memo), {file.number: file for file in kept.files}
    put_away = tuple(link.read(text)[0].match for text in recalled["put_away"])
    yield partial(replace, put_away=put_away)
    for role, (number, numbers) in recalled["files"].items():
        if file := files.get(number):
            policy = yield from read_in_steps((yield from file.read()), file.name, numbers)
            yield partial(_restore, role, Own(policy, number, numbers))


@lru_cache(maxsize=MOST_UNDOS + 1)
def _link_to(match: Match) -> str:
    return link.write(State(match=match))


def _ask(question: Question, state: State) -> State:
    return replace(state.outside_tour, sheet="question", question=question, scroll=0.0)


def _restore(role: Role, own: Own, state: State) -> State:
    return replace(state, own={**state.own, role: own})


def _command(state: State, options: Sequence[str]) -> str:
    """Unlike a link, it can name the user's own policies, and any stage of training."""
    home = state.outside_tour
    odd = [role for role in ROLES if home.name(role) not in (OWN, *link.PLAYERS.values())]
    named = [f"--{role}={home.player(role).name}" for role in (*home.own_roles, *odd)]
    for role in home.own_roles:
        if numbers := home.own[role].numbers:
            named.append(f"--numbers={home.player(role).name}:{numbers}")
    named += options if home.own_roles else []
    return shlex.join([COMMAND, "--link", link.write(state) or f"v={link.VERSION}", *named])
