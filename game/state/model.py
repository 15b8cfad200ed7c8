"""All that the game knows, as one immutable value."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple

from explain import Policy, Settings, as_policy
from explain.sverl.methods import BY_NAME, SVERL_GLOBAL, SVERL_LOCAL, Method
from explain.tictactoe.agents import MYSTERIES, Q_LEARNER
from explain.tictactoe.rules import LINES, is_finished, to_move

from .agents import ROLES, Import, LoadedAgent, Role
from .history import USER, History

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
    played_by: tuple[Literal["tap", "digit"], ...] = ()
    """The ways of pressing a cell that play it."""
    press: "Callable[[int, State], State] | None" = None
    """What any other press on a cell does. Without one, it selects the cell."""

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


ALL_CELLS = 0b111_111_111
OTHER = {"X": "O", "O": "X"}

Dialog = Literal["", "menu", "settings", "share", "help"]


class Match(NamedTuple):
    """A game, and how its next move is made."""

    history: History = History()
    playing: bool = True
    """In Play the agent answers the user's moves. In Analyse the user plays both sides."""
    side: str = "X"
    """The user's mark in Play."""


class Walk(NamedTuple):
    """A visit to a list of positions, such as the policy's mistakes."""

    kind: WalkKind
    home: Match
    """The user's own game, which comes back when the walk ends."""


class Challenge(NamedTuple):
    """How far the user has got with one mystery agent."""

    agent: str
    picked: tuple[int, ...] = ()
    """The cells that the user has picked out as its blind spot: one, or several of a line."""
    is_checked: bool = False
    """Whether the user has asked if those are right."""
    is_named: bool = False
    """Whether the user has named the blind spot. Until then nothing may give it away."""
    is_beaten: bool = False

    @property
    def number(self) -> int:
        """From 1 to 17."""
        return MYSTERIES[self.agent]

    @property
    def suspect(self) -> tuple[int, ...]:
        """What the picked cells stand for: one cell, a whole line, or nothing."""
        if len(self.picked) == 1:
            return self.picked
        return next((line for line in LINES if self.picked and set(self.picked) <= set(line)), ())


class Spot(NamedTuple):
    """Something on screen that can be pointed at."""

    name: str = ""
    cell: int | None = None
    """The cell that it is, or whose bar it is."""


class Tour(NamedTuple):
    """Where the tour has got to."""

    step: int
    saved: "State"
    """The user's own screen, given back at the end."""


@dataclass(frozen=True)
class State:
    """The screen is drawn from this alone. An action returns a changed copy."""

    settings: Settings = field(default_factory=lambda: Settings(opponent="casual"))
    rival: str = f"{Q_LEARNER}@1000"
    loaded: Mapping[str, LoadedAgent] = field(default_factory=dict)
    """The user's agents by name, oldest first."""
    imports: tuple[Import, ...] = ()
    """Files that wait for the user to say how they play. The first is being asked about."""
    learners: Mapping[Role, str] = field(default_factory=dict)
    """For each role, the stage of training that the Q-learner comes back at."""
    chosen_method: str = SVERL_GLOBAL.name
    variants: Mapping[str, str] = field(default_factory=dict)
    """For each family of methods, the method that it comes back to."""

    match: Match = field(default_factory=Match)
    undo_stack: tuple[Match, ...] = ()
    """The games that Undo can bring back, in the order that they left the board."""
    undo_depth: int = 0
    """How many games at the end of that stack were put there by Undo itself."""
    walk: Walk | None = None
    latest_challenge: Challenge | None = None
    done: frozenset[int] = frozenset()
    """The numbers of the challenges that have been finished."""
    seed: int = 0
    """Decides the policy's next move, so that actions need no other source of chance."""

    lens_name: str = WHY
    seen: int = ALL_CELLS
    """The cells that the blindfold leaves in sight, a bit for each."""
    selected: int | None = None
    move: int | None = None
    """The move that Shapley explains in lenses that have another use for the selection."""
    guessing: bool = False
    guesses: Mapping[str, int] = field(default_factory=dict)
    """The cell that the student took to matter most, for each `guess_key`."""
    tour: Tour | None = None
    dialog: Dialog = ""

    scroll: float = 0.0
    hover: Spot = field(default_factory=Spot)
    focus: str = ""
    """The name of the control that Tab has reached."""
    touch: bool = False
    """Whether the latest input was a finger."""
    is_small: bool = False
    """Whether the window has one of the layouts for phones."""

    @property
    def history(self) -> History:
        """The moves of the game on the board."""
        return self.match.history

    @property
    def outside_tour(self) -> "State":
        """The user's own screen, whether it is showing or waits behind the tour."""
        return self.tour.saved if self.tour else self

    @property
    def lens(self) -> Lens:
        """The lens on screen."""
        lens = LENSES[self.lens_name]
        return LENSES[lens.on_phone] if self.is_small and lens.on_phone else lens

    @property
    def challenge(self) -> Challenge | None:
        """The challenge in progress, if the policy is a mystery agent."""
        return self.latest_challenge if self.settings.policy in MYSTERIES else None

    def name(self, role: Role) -> str:
        """The name of the agent that has a role."""
        return self.rival if role == "rival" else getattr(self.settings, role)

    def agent(self, name: str) -> Policy:
        """The policy of a loaded, mystery or built-in agent."""
        if name in self.loaded:
            return self.loaded[name].policy
        return as_policy(name)

    def player(self, role: Role) -> Policy:
        """The policy of the agent that has a role."""
        return self.agent(self.name(role))

    @property
    def loaded_on_screen(self) -> dict[Role, LoadedAgent]:
        """By role, the user's agents that the numbers on screen depend on."""
        roles = ROLES if self.lens.compares else ROLES[:2]
        return {
            role: self.loaded[name] for role in roles if (name := self.name(role)) in self.loaded
        }

    @property
    def missing(self) -> Role | None:
        """A role on screen whose agent's file the game is waiting for."""
        return next((role for role, own in self.loaded_on_screen.items() if own.is_missing), None)

    @cached_property
    def marks(self) -> str:
        """The marks whose turns can be explained: "XO", one of them, or "" if there is none.

        Two agents are compared only on the turns that both of them know.
        """
        seats = [self.settings.seat]
        if self.lens.compares:
            seats += [self.player("policy").seat, self.player("rival").seat]
        return "".join(mark for mark in "XO" if set(seats) <= {"either", mark.lower()})

    def supports(self, method: Method) -> bool:
        """Whether the method can explain each agent on screen."""
        roles: tuple[Role, ...] = ("policy", "rival") if self.lens.compares else ("policy",)
        return not method.needs_estimate or all(self.player(r).estimates is not None for r in roles)

    @cached_property
    def method(self) -> Method:
        """The method behind the numbers: the chosen one, or the nearest that can be shown."""
        wanted = self.lens.method or BY_NAME[self.chosen_method]
        if self.supports(wanted):
            return wanted
        family = (method for method in BY_NAME.values() if method.family == wanted.family)
        return next(filter(self.supports, family), SVERL_GLOBAL)

    @property
    def hidden_cells(self) -> list[int]:
        """The cells that the blindfold covers."""
        return [cell for cell in range(9) if not self.seen >> cell & 1]

    @cached_property
    def decision(self) -> int | None:
        """The index in `history.boards` of the position to explain, if there is one.

        In Play that is the agent's latest answer. Otherwise it is the latest turn of its seat.
        """
        history = self.history
        turns = [
            index
            for index, board in enumerate(history.boards[: history.at + 1])
            if not is_finished(board) and to_move(board) in self.marks
        ]
        answers = [index for index in turns if to_move(history.boards[index]) != self.match.side]
        by_user = [index for index, mover in enumerate(history.movers) if mover == USER]
        if self.match.playing and answers and answers[-1] not in by_user:
            return answers[-1]
        return turns[-1] if turns else None

    @property
    def explained(self) -> str | None:
        """The board of the position to explain, if there is one."""
        return None if (index := self.decision) is None else self.history.boards[index]

    @property
    def played(self) -> int | None:
        """The move that was made on the explained board, if it is on screen."""
        index = self.decision
        return None if index is None or index == self.history.at else self.history.moves[index]

    @property
    def chosen_move(self) -> int | None:
        """The move that the user wants Shapley to explain, if they have picked one."""
        return self.selected if self.lens.selects_move else self.move

    @property
    def awaits_answer(self) -> bool:
        """Whether, in Play, it is the agent's turn."""
        board = self.history.board
        return self.match.playing and not is_finished(board) and to_move(board) != self.match.side

    @property
    def reply_is_due(self) -> bool:
        """Whether the computer is about to move by itself."""
        board = self.history.board
        if self.tour or self.missing or not self.history.is_latest or is_finished(board):
            return False
        if self.match.playing:
            return self.awaits_answer
        is_paused = self.walk or self.dialog or self.lens.pauses_opponent
        return not is_paused and not self.settings.plays(to_move(board))

    @property
    def guess_key(self) -> str:
        """All that the right answer to a student's guess depends on, as a text."""
        board = self.explained if self.lens.has_position else "overall"
        rival = f"{self.lens.name} {self.rival}" if self.lens.compares else ""
        settings = *vars(self.settings).values(), None  # The keys of stored guesses end in None.
        return " ".join(map(str, [board, self.method.name, rival, *settings]))

    @property
    def awaits_guess(self) -> bool:
        """Whether the colours are hidden until the student has guessed."""
        has_values = self.explained is not None or not self.lens.has_position
        is_asked = self.guessing and has_values and self.lens_name not in CHALLENGE_LENSES
        return is_asked and self.guess_key not in self.guesses

    @property
    def with_preview(self) -> "State":
        """The state in which the move under the pointer is selected, for Shapley to explain.

        Screens, links and pictures are all made from this, so none depends on the pointer again.
        """
        cell = self.hover.cell if self.hover.name.startswith("cell") else None
        previews = self.lens_name == WHY and not (self.match.playing or self.tour)
        if cell is not None and previews and self.method.per_move and self.history.allows(cell):
            return replace(self, selected=cell)
        return self


Action = Callable[[State], State]

OPENING = State()
PAPER = State(Settings(), chosen_method=SVERL_LOCAL.name, match=Match(playing=False))
"""The setting of Beechey, Smith and Şimşek, which the library and the tour keep."""
