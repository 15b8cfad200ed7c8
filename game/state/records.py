"""The two records that the game is extended by: a `Lens` and an `Activity`.

A state carries those that are on offer. What their functions take and return is made further up,
so it is imported here for the type checker alone.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from explain.sverl.methods import Method

    from ..commands import Control
    from ..lenses.content import Content
    from ..picture.blocks import Block
    from ..solver import Pausable, Solver
    from .model import Action, State

Dialog = Literal["", "menu", "settings", "share", "help", "challenge"]
Place = Literal[
    "menu",  # Beside Share and Help.
    "help",
    "opening",  # The panel of the first screen.
    "phone's opening",  # The same, where the menu is out of sight.
    "blindfold",
    "agent that can lose",  # The Agent tab.
    "agent that errs",
    "agents that differ",  # Compare.
]
Fields = dict[str, str]
"""A link's items, such as {"moves": "a1b2"}."""

SCREEN = (
    *("settings", "rival", "learners", "chosen_method", "variants"),
    *("match", "lens_name", "seen", "selected", "move"),
)
"""The fields of `State` that say what is on screen. The others stay with the user throughout."""


class Lens(NamedTuple):
    """One way of looking at a position. Tabs, keys, Help and links are built from this."""

    name: str
    """Its `view` in a link."""
    label: str
    content: Callable[[State, Solver], Pausable[Content]]
    played_by: tuple[Literal["tap", "digit"], ...] = ()
    """The ways of pressing a cell that play it."""
    press: Callable[[int, State], State] | None = None
    """What any other press on a cell does. Without one, it selects the cell."""

    under: str = ""
    """The name of the lens whose tab it is under. Without one, it has a tab of its own."""
    key: str = ""
    help: str = ""
    """What Help says of the key."""
    method: Method | None = None
    """The method that it always uses. Without one, it uses the method that the user chose."""

    compares: bool = False
    """Whether it explains the rival as well as the policy."""
    has_position: bool = True
    """Whether it explains the game on the board. If not, a move goes back to the Why tab."""
    selects_move: bool = False
    """Whether the selected cell is the move that Shapley explains."""
    on_phone: str = ""
    """The name of the lens that takes its place on a small screen."""


class Activity(NamedTuple):
    """Something to do in place of free play. It puts the user's screen aside while it lasts."""

    name: str

    # What it shows, and what it allows.
    content: Callable[[State, Solver], Pausable[Content]]
    """Takes the place of the lens's content, which it can get from `lenses.content_of`."""
    check: Callable[[State, State], State]
    """Takes the states before and after an action, and returns the one to go on with.

    Its ValueError refuses the action, and is shown to the user.
    """

    # What it writes in a link.
    link_keys: tuple[str, ...]
    write: Callable[[State], tuple[State, Fields]]
    """Gives the screen that the link describes, which is outside this activity, and its items."""
    read: Callable[[Callable[[Fields], State], Fields], State]
    """Takes a function that makes the screen which some items describe, and a link's items."""
    link_opens: str = ""
    """A sentence on what the link opens, if that is not just what its sender sees."""

    # How it is set up, and how it ends.
    offers: Mapping[Place, Control] = {}
    """The controls that start it, by where they stand."""
    sections: Mapping[Dialog, Callable[[State], Sequence[Block]]] = {}
    """What it adds to dialogs, whether or not it is under way."""
    gives_back: tuple[str, ...] = SCREEN
    """The fields of `State` that are put back when it ends."""

    press: Callable[[int, State], Action | None] = lambda cell, state: None
    """What a press on a cell does. None leaves that to the lens."""
    reset: Action | None = None
    """What Reset does, if not to start a new game."""
