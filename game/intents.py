"""What input can ask for, and the control that offers it."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from .solver import Solver, Steps
from .state.model import Action, Role, State


@dataclass(frozen=True)
class Ask:
    """An action that needs the agent's numbers. Its ValueError is shown to the user."""

    action: Callable[[Solver, State], Steps[State]]


@dataclass(frozen=True)
class PickFile:
    role: Role


class Share(Enum):
    LINK = auto()
    EMBED = auto()
    PICTURE = auto()


Intent = Action | Ask | PickFile | Share


class Control(NamedTuple):
    """A button, a key or both. Screens vary the table's controls with `_replace`."""

    name: str
    label: str
    intent: Intent
    keys: str = ""
    """As they are written on screen, with spaces between."""
    help: str = ""
    note: str = ""
    """Quieter words beside the label."""
    lit: bool = False
    enabled: bool = True

    @property
    def key(self) -> str:
        return self.keys.partition(" ")[0]
