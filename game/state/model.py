"""All that the game knows, as one immutable value."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cached_property
from typing import Literal, NamedTuple

from explain import Policy, Settings, as_policy
from explain.sverl.methods import BY_NAME, SHAPLEY, SVERL_GLOBAL, SVERL_LOCAL, Method
from explain.tictactoe.agents import Q_LEARNER
from explain.tictactoe.rules import is_finished, to_move

from .history import History

ALL_CELLS = 0b111_111_111
OTHER = {"X": "O", "O": "X"}
OWN = "own"
"""In place of a built-in policy's name: the user's file or function for that role."""

Role = Literal["policy", "opponent", "rival"]
"""The agent that is explained, whom it expects to face, and whom it is compared with."""
ROLES: tuple[Role, ...] = ("policy", "opponent", "rival")
Sheet = Literal["", "menu", "settings", "share", "help", "question"]
WalkKind = Literal["mistakes", "differences", "loss"]


class Lens(Enum):
    """A way of looking at the position. Each has a module in `lenses`, and this name in links."""

    WHY = "cells"
    MOVES = "moves"
    BLINDFOLD = "blindfold"
    PAIRS = "pairs"
    AGENT = "agent"
    OVERALL = "overall"
    COMPARE = "compare"


ONLY_METHOD = {Lens.MOVES: SHAPLEY, Lens.OVERALL: SVERL_GLOBAL}
"""Two lenses exist for one method only."""


class Own(NamedTuple):
    """A user's file or function."""

    policy: Policy
    file: int | None = None
    """The number by which a page can give the file back after a reload."""
    numbers: str | None = None
    """What the user said that the file's numbers are."""


class Match(NamedTuple):
    """The moves, and who makes them."""

    history: History = History()
    playing: bool = True
    """In Play the agent answers the user's moves. In Analyse the user plays both sides."""
    side: str = "X"
    """The user's mark in Play."""
    set_up: int = 0
    """How many of the first moves were placed by hand, and so are not the agent's decisions."""


class Walk(NamedTuple):
    """A visit to a list of positions, such as the policy's mistakes."""

    kind: WalkKind
    subject: object
    """The `State.subject` whose list it is."""
    stop: History
    home: Match
    """What the user left for it."""


class Question(NamedTuple):
    """A file whose numbers can be read in more than one way."""

    role: Role
    readings: tuple[Own, ...]


class Spot(NamedTuple):
    """Something on screen that can be pointed at."""

    name: str = ""
    cell: int | None = None
    """The cell that it is, or whose bar it is."""


@dataclass(frozen=True)
class Tour:
    step: int
    saved: "State"
    """The user's own screen, given back at the end."""


@dataclass(frozen=True)
class State:
    settings: Settings = field(default_factory=lambda: Settings(opponent="casual"))
    rival: str = f"{Q_LEARNER}@1000"
    own: Mapping[Role, Own] = field(default_factory=dict)
    """Kept while a built-in policy has the role, as `learners` keeps the Q-learner's stage."""
    learners: Mapping[Role, str] = field(default_factory=dict)
    chosen_method: str = SVERL_GLOBAL.name
    variants: Mapping[str, str] = field(default_factory=dict)
    """The method that each family comes back to."""

    match: Match = field(default_factory=Match)
    put_away: tuple[Match, ...] = ()
    """What Undo brings back, the latest last."""
    walk: Walk | None = None
    last_mover: str | None = None
    """The name of the policy that last made a move here, if one has."""
    seed: int = 0
    """Decides the policy's next move, so that actions need no other source of chance."""

    lens: Lens = Lens.WHY
    seen: int = ALL_CELLS
    """The cells that the blindfold leaves in sight, a bit for each."""
    selected: int | None = None
    move: int | None = None
    """The move that Shapley explains in lenses that have another use for the selection."""
    guessing: bool = False
    guesses: Mapping[object, int] = field(default_factory=dict)
    """The cell that the student took to matter most, for each `puzzle`."""
    tour: Tour | None = None
    sheet: Sheet = ""
    question: Question | None = None

    scroll: float = 0.0
    hover: Spot = field(default_factory=Spot)
    focus: str = ""
    """The name of the control that Tab has reached."""
    touch: bool = False
    """Whether the latest input was a finger."""

    @property
    def history(self) -> History:
        return self.match.history

    @property
    def outside_tour(self) -> "State":
        """The user's own screen, whether it is showing or waits behind the tour."""
        return self.tour.saved if self.tour else self

    def name(self, role: Role) -> str:
        """A built-in policy's name, or OWN."""
        settings = self.settings
        return {"policy": settings.policy, "opponent": settings.opponent, "rival": self.rival}[role]

    def player(self, role: Role) -> Policy:
        return self.own[role].policy if self.name(role) == OWN else as_policy(self.name(role))

    @property
    def subject(self) -> object:
        """All that a list of mistakes or differences depends on."""
        return self.settings, self.rival, self.own

    @property
    def own_roles(self) -> list[Role]:
        """Those on screen that the user's own files or functions have."""
        shown = ROLES if self.lens is Lens.COMPARE else ROLES[:2]
        return [role for role in shown if self.name(role) == OWN]

    def supports(self, method: Method) -> bool:
        roles: tuple[Role, ...] = ("policy", "rival") if self.lens is Lens.COMPARE else ("policy",)
        return not method.needs_estimate or all(self.player(r).estimates is not None for r in roles)

    @cached_property
    def method(self) -> Method:
        """The one behind the numbers: that which was chosen, or the nearest that can be shown."""
        wanted = ONLY_METHOD.get(self.lens, BY_NAME[self.chosen_method])
        if self.supports(wanted):
            return wanted
        family = (method for method in BY_NAME.values() if method.family == wanted.family)
        return next(filter(self.supports, family), SVERL_GLOBAL)

    def hides(self, cell: int) -> bool:
        return not self.seen >> cell & 1

    @property
    def you(self) -> str:
        """The user's mark in Play. An agent that has one seat leaves them the other."""
        return OTHER.get(self.settings.seat.upper(), self.match.side)

    @cached_property
    def decision(self) -> int | None:
        """Where in the history the explained position is: the agent's latest turn, if any."""
        history, match = self.history, self.match
        turns = [
            (index, to_move(board))
            for index, board in enumerate(history.boards[: history.at + 1])
            if not is_finished(board) and self.settings.plays(to_move(board))
        ]
        answers = [(index, mark) for index, mark in turns if mark != self.you]
        if match.playing and answers and answers[-1][0] >= match.set_up:
            return answers[-1][0]
        return turns[-1][0] if turns else None

    @property
    def explained(self) -> str | None:
        """The board of that decision."""
        return None if (index := self.decision) is None else self.history.boards[index]

    @property
    def played(self) -> int | None:
        """The move that was made on the explained board, if it is on screen."""
        index = self.decision
        return None if index is None or index == self.history.at else self.history.moves[index]

    @property
    def is_at_stop(self) -> bool:
        """Whether the moves are still those that the latest walk put there."""
        return self.walk is not None and self.walk.stop.go_to(0) == self.history.go_to(0)

    @property
    def walking(self) -> WalkKind | None:
        """The walk that the board is a stop of."""
        if self.walk and self.walk.subject == self.subject and self.is_at_stop:
            return self.walk.kind
        return None

    @property
    def awaits_answer(self) -> bool:
        """Whether, in Play, it is the agent's turn."""
        board = self.history.board
        return self.match.playing and not is_finished(board) and to_move(board) != self.you

    @property
    def reply_is_due(self) -> bool:
        """Whether the computer is about to move by itself."""
        board = self.history.board
        if self.tour or not self.history.is_latest or is_finished(board):
            return False
        if self.match.playing:
            return self.awaits_answer
        studying = self.walking or self.sheet or self.lens in (Lens.BLINDFOLD, Lens.OVERALL)
        return not studying and not self.settings.plays(to_move(board))

    @property
    def puzzle(self) -> object:
        """All that the answer to a student's guess depends on."""
        return self.explained, self.method.name, self.settings

    @property
    def awaits_guess(self) -> bool:
        return self.guessing and self.explained is not None and self.puzzle not in self.guesses

    @property
    def as_seen(self) -> "State":
        """Pointing at a move that Shapley could explain is as good as selecting it.

        Screens, links and pictures are all made from this, so none depends on the pointer again.
        """
        cell = self.hover.cell if self.hover.name.startswith("cell") else None
        previews = self.lens is Lens.WHY and not (self.match.playing or self.tour)
        if cell is not None and previews and self.method.per_move and self.history.allows(cell):
            return replace(self, selected=cell)
        return self


Action = Callable[[State], State]

OPENING = State()
PAPER = State(Settings(), chosen_method=SVERL_LOCAL.name, match=Match(playing=False))
"""The setting of Beechey, Smith and Şimşek, which the library and the tour keep."""
