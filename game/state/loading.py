"""Turns a dropped or picked file into actions, a short step at a time."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from explain import Policy
from explain.report import words
from explain.tictactoe.policy_file import read_file, read_in_steps

from .choosing import adopt
from .model import Action, Role, State
from .viewing import tell


class File(NamedTuple):
    name: str
    data: bytes | None = None
    """Without it, the name is a path."""


def load(file: File, role: Role) -> Iterator[Action | None]:
    """A bad file changes nothing but the notice."""
    yield partial(tell, f"Reading {words.label(file.name)}…")
    try:
        data = read_file(file.name) if file.data is None else file.data
        policy = yield from read_in_steps(data, file.name)
    except ValueError as error:
        yield partial(tell, str(error))
    else:
        yield None
        yield partial(_loaded, role, policy)


def _loaded(role: Role, policy: Policy, state: State) -> State:
    state = adopt(role, policy, state.outside_tour)
    return tell(f"Loaded {words.label(policy.name)} as the {role}.", state)
