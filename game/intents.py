"""What input can ask for, and the control that offers it."""

from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

from .solver import Pausable, Solver
from .state.agents import Role
from .state.model import Action, State


class SolverAction(NamedTuple):
    """An action that needs the agent's numbers. Its ValueError is shown to the user."""

    action: Callable[[Solver, State], Pausable[State]]


class PickFile(NamedTuple):
    """Asks the user for an agent's file, to give it this role."""

    role: Role


class Share(Enum):
    """Something to copy or to save."""

    LINK = auto()
    EMBED = auto()
    PICTURE = auto()
    LINK_AND_FILES = auto()
    WHOLE_GAME = auto()


Intent = Action | SolverAction | PickFile | Share


class Control(NamedTuple):
    """A button, a key or both."""

    name: str
    label: str
    intent: Intent
    keys: str = ""
    """As they are written on screen, with spaces between."""
    help: str = ""
    note: str = ""
    """Quieter words beside the label."""
    lit: bool = False
    """Whether it is the choice that is in force."""
    enabled: bool = True

    @property
    def key(self) -> str:
        """The first of its keys, or "" if it has none."""
        return self.keys.partition(" ")[0]
