"""All that the game knows, as one immutable value."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from explain import Policy, Settings, as_policy
from explain.sverl.methods import BY_NAME, SVERL_GLOBAL, SVERL_LOCAL, Method
from explain.tictactoe.agents import Q_LEARNER
from explain.tictactoe.rules import is_finished, to_move

from .agents import ROLES, Import, LoadedAgent, Role
from .history import USER, History
from .records import Activity, Dialog, Lens

# The lenses that are opened by name.
WHY, BLINDFOLD, PAIRS, AGENT, COMPARE = "cells", "blindfold", "pairs", "agent", "compare"
ALL_CELLS = 0b111_111_111
OTHER = {"X": "O", "O": "X"}


class Preset(NamedTuple):
    """Settings with the method that suits them."""

    settings: Settings
    method: Method


FOR_PLAY = Preset(Settings(opponent="casual"), SVERL_GLOBAL)
PAPER = Preset(Settings(), SVERL_LOCAL)
"""That of Beechey, Smith and Şimşek, which the library keeps."""


class Match(NamedTuple):
    """A game, and how its next move is made."""

    history: History = History()
    playing: bool = True
    """In Play the agent answers the user's moves. In Analyse the user plays both sides."""
    side: str = "X"
    """The user's mark in Play."""


class Spot(NamedTuple):
    """Something on screen that can be pointed at."""

    name: str = ""
    cell: int | None = None
    """The cell that it is, or whose bar it is."""


class Underway(NamedTuple):
    """The activity that the user is in."""

    activity: Activity
    progress: tuple[Any, ...]
    """How far they have got. Only the activity knows what this means, and JSON can hold it."""
    home: "State"
    """The screen that it has put aside."""


@dataclass(frozen=True)
class State:
    """The screen is drawn from this alone. An action returns a changed copy."""

    lenses: Mapping[str, Lens] = field(repr=False)
    """Those on offer, by name, in the order of their tabs."""
    activities: Mapping[str, Activity] = field(default_factory=dict, repr=False)

    settings: Settings = FOR_PLAY.settings
    rival: str = f"{Q_LEARNER}@1000"
    loaded: Mapping[str, LoadedAgent] = field(default_factory=dict)
    """The user's agents by name, oldest first."""
    imports: tuple[Import, ...] = ()
    """Files that wait for the user to say how they play. The first is being asked about."""
    learners: Mapping[Role, str] = field(default_factory=dict)
    """For each role, the stage of training that the Q-learner comes back at."""
    chosen_method: str = FOR_PLAY.method.name
    variants: Mapping[str, str] = field(default_factory=dict)
    """For each family of methods, the method that it comes back to."""

    match: Match = field(default_factory=Match)
    undo_stack: tuple[Match, ...] = ()
    """The games that Undo can bring back, in the order that they left the board."""
    undo_depth: int = 0
    """How many games at the end of that stack were put there by Undo itself."""
    underway: Underway | None = None
    achieved: frozenset[str] = frozenset()
    """Words by which activities note what the user has done. A browser keeps them for good."""
    seed: int = 0
    """Decides the policy's next move, so that actions need no other source of chance."""

    lens_name: str = WHY
    seen: int = ALL_CELLS
    """The cells that the blindfold leaves in sight, a bit for each."""
    selected: int | None = None
    move: int | None = None
    """The move that Shapley explains in lenses that have another use for the selection."""
    dialog: Dialog = ""

    scroll: float = 0.0
    hover: Spot = field(default_factory=Spot)
    focus: str = ""
    """The name of the part of the screen that has the keyboard's focus."""
    shortcuts: bool = True
    """Whether a key that types a character is a command. Speech input can type them by mistake."""
    touch: bool = False
    """Whether the latest input was a finger."""
    is_small: bool = False
    """Whether the window has one of the layouts for phones."""

    @property
    def history(self) -> History:
        """The moves of the game on the board."""
        return self.match.history

    @property
    def lens(self) -> Lens:
        """The lens on screen."""
        lens = self.lenses[self.lens_name]
        return self.lenses[lens.on_phone] if self.is_small and lens.on_phone else lens

    def progress_in(self, activity: Activity) -> tuple[Any, ...]:
        """How far the user has got in an activity. It is empty unless that one is under way."""
        underway = self.underway
        return underway.progress if underway and underway.activity is activity else ()

    def name(self, role: Role) -> str:
        """The name of the agent that has a role."""
        return self.rival if role == "rival" else getattr(self.settings, role)

    def agent(self, name: str) -> Policy:
        """The policy of a loaded or built-in agent."""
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

    @cached_property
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

    @cached_property
    def explained(self) -> str | None:
        """The board of the position to explain, if there is one."""
        return None if (index := self.decision) is None else self.history.boards[index]

    @cached_property
    def played(self) -> int | None:
        """The move that was made on the explained board. In Play, not until it is on screen."""
        made = self.history.at if self.match.playing else len(self.history.moves)
        index = self.decision
        return self.history.moves[index] if index is not None and index < made else None

    @property
    def chosen_move(self) -> int | None:
        """The move that the user wants Shapley to explain, if they have picked one."""
        return self.selected if self.lens.selects_move else self.move

    @cached_property
    def awaits_answer(self) -> bool:
        """Whether, in Play, it is the agent's turn."""
        board = self.history.board
        return self.match.playing and not is_finished(board) and to_move(board) != self.match.side

    @property
    def reply_is_due(self) -> bool:
        """Whether the computer is about to move by itself. In Analyse it never is."""
        return self.awaits_answer and self.history.is_latest and not self.missing

    @cached_property
    def without_moves(self) -> "State":
        """The state with an empty board. What is drawn from this alone outlasts a move."""
        return replace(self, match=Match(playing=self.match.playing), seed=0, scroll=0.0)

    @property
    def with_preview(self) -> "State":
        """The state in which the move under the pointer is selected, for Shapley to explain.

        Screens, links and pictures are all made from this, so none depends on the pointer again.
        """
        cell = self.hover.cell if self.hover.name.startswith("cell") else None
        previews = self.lens_name == WHY and not self.match.playing
        if cell is not None and previews and self.method.per_move and self.history.allows(cell):
            return replace(self, selected=cell)
        return self


Action = Callable[[State], State]
