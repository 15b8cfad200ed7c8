"""What a lens is: one way of looking at a position. The lenses themselves are in `game/lenses`."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from explain.sverl.methods import Method

WalkKind = Literal["mistakes", "differences", "loss"]

# The lenses that actions open by name.
WHY, BLINDFOLD, AGENT, COMPARE = "cells", "blindfold", "agent", "compare"
CHALLENGE_LENSES = HINT, NAMING, ANSWER = "hint", "naming", "answer"


class Lens(NamedTuple):
    """All that there is to know about a lens. Tabs, keys, Help and links are built from this."""

    name: str
    """Its `view` in a link."""
    label: str
    content: Callable[[Any, Any], Any]
    """Takes the state and the solver, and works out the `Content` to show."""
    tap: Callable[[int], Any]
    """Gives the intent of a click or a tap on a cell."""
    digit: Callable[[int], Any] | None = None
    """Gives the intent of a cell's digit key, where that is not the same as a tap."""

    under: str = ""
    """The name of the lens whose tab it is under. Without one, it has a tab of its own."""
    key: str = ""
    help: str = ""
    """What Help says of the key."""
    walks: tuple[WalkKind, ...] = ()
    """The walks that it can show the stops of."""
    method: Method | None = None
    """The method that it always uses. Without one, it uses the method that the user chose."""

    compares: bool = False
    """Whether it explains the rival as well as the policy."""
    has_position: bool = True
    """Whether it explains the game on the board. If not, a move goes back to the Why tab."""
    selects_move: bool = False
    """Whether the selected cell is the move that Shapley explains."""
    pauses_opponent: bool = False
    """Whether, in Analyse, the opponent waits while this lens is open."""
    on_phone: str = ""
    """The name of the lens that takes its place on a small screen."""


LENSES: dict[str, Lens] = {}
"""By name, in the order of their tabs. Importing `game.lenses` fills it."""


def register(lens: Lens) -> Lens:
    """Adds a lens to the game."""
    LENSES[lens.name] = lens
    return lens
