"""All that the game knows, as one immutable value."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

from explain import Explainer, Policy, Settings, as_policy
from explain.tictactoe.rules import is_finished, to_move
from explain.tictactoe.settings import DEFAULT_METHOD

from .history import History

LENSES = ("cells", "moves", "blindfold", "pairs", "overall")
ALL_CELLS = 0b111_111_111
Role = Literal["policy", "opponent"]
ROLES: tuple[Role, ...] = ("policy", "opponent")


@dataclass(frozen=True)
class Tour:
    step: int
    saved: "State"
    """The user's own game, given back at the end."""


@dataclass(frozen=True)
class State:
    settings: Settings = field(default_factory=Settings)
    method: str = DEFAULT_METHOD
    sverl: str = DEFAULT_METHOD
    """Local or global: what the SVERL-P button comes back to."""
    own_policy: Policy | None = None
    own_opponent: Policy | None = None
    """The user's files or functions, kept while a built-in policy has their place."""

    history: History = field(default_factory=History)
    discarded: History | None = None
    """The game that a reset put away."""
    auto: bool = False
    last_mover: Literal["", "user", "computer"] = ""
    seed: int = 0
    """Decides the policy's next move, so that actions need no other source of chance."""

    lens: str = "cells"
    """One of LENSES. "moves" is Shapley the other way round: one cell's effect on every move."""
    seen: int = ALL_CELLS
    """The blindfold's coalition, a bit for each cell."""
    pinned: int | None = None
    """The move that Shapley explains while the blindfold or pairs use the selection."""
    reviewing: bool = False
    """Whether the panel shows the board as one of the policy's mistakes."""
    last_mistake: str = ""
    """The board that the walk through the mistakes has got to."""
    tour: Tour | None = None
    sheet: Literal["", "help", "more"] = ""
    page: int = 0

    selected: int | None = None
    hover: int | None = None
    pointed: int | None = None
    """The cell whose bar the user points at."""
    over: str = ""
    """The name of the button under the mouse."""

    notice: str = ""
    loading_as: Role = "policy"
    """The role that the next file takes."""
    request: Literal["", "copy", "save", "open"] = ""
    """Something for the loop to do in the outside world."""

    @property
    def shown_method(self) -> str:
        """The method behind the numbers on screen. Two lenses exist for one method only."""
        return {"overall": "sverl-global", "moves": "shapley"}.get(self.lens, self.method)

    @property
    def outside_tour(self) -> "State":
        """The user's own game, whether it is on screen or waits behind the tour."""
        return self.tour.saved if self.tour else self

    def hides(self, cell: int) -> bool:
        """Whether the blindfold is on, and covers this cell."""
        return self.lens == "blindfold" and not self.seen >> cell & 1

    @property
    def focus(self) -> int | None:
        guided = self.tour and self.lens == "blindfold"  # The tour speaks of one cell's bars.
        return self.selected if self.hover is None or guided else self.hover

    @property
    def decision(self) -> int | None:
        """Where in the history the agent last had to move: the position that is explained."""
        for index in range(self.history.at, -1, -1):
            board = self.history.boards[index]
            if not is_finished(board) and self.settings.plays(to_move(board)):
                return index
        return None

    @property
    def mover(self) -> Role:
        """Who would make the next move for the user."""
        return "policy" if self.settings.plays(to_move(self.history.board)) else "opponent"

    @property
    def reply_is_due(self) -> bool:
        """Whether the computer is about to move by itself."""
        paused = self.tour or self.sheet or self.reviewing or self.lens in ("blindfold", "overall")
        if paused or not self.history.is_latest or is_finished(self.history.board):
            return False
        if self.settings.seat == "either":
            return self.auto and self.last_mover == "user"
        return self.auto == (self.mover == "policy")

    def own(self, role: Role) -> Policy | None:
        return self.own_policy if role == "policy" else self.own_opponent

    def player(self, role: Role) -> Policy:
        name, own = getattr(self.settings, role), self.own(role)
        return own if own and own.name == name else as_policy(name)

    @property
    def explainer(self) -> Explainer:
        """Raises ValueError if a user's function fails on a board that these settings need."""
        return _explainer(self.player("policy"), self.player("opponent"), self.settings)


Action = Callable[[State], State]


@lru_cache(maxsize=1)  # It can hold 30 MB of tables.
def _explainer(policy: Policy, opponent: Policy, settings: Settings) -> Explainer:
    return Explainer(
        policy, opponent, settings.hidden, settings.gamma, settings.loss, settings.seat
    )
