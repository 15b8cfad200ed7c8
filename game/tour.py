"""The tour's steps: live positions in the paper's setting, each of which asks for one action.

What is said on each is in `lenses.tour_guide`.
"""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from .state import choosing, viewing
from .state.history import History
from .state.model import BLINDFOLD, PAPER, Action, Match, Spot, State, Tour

A1, B1, C1 = 6, 7, 8
OFF_TRACK = "That is not part of this step. Leave the tour to play freely."


class Step(NamedTuple):
    """A screen, and the action that the user is asked to take on it."""

    start: State
    action: Action
    has_button: bool = True
    """Whether a button makes the action. Otherwise a tap on a cell does."""

    @property
    def goal(self) -> State:
        """The screen after the action."""
        return self.action(self.start)

    @property
    def asks_to_select(self) -> bool:
        """Whether the action does nothing but select a cell."""
        return _essence(self.goal) == _essence(self.start)


def _on(board: str) -> State:
    return replace(PAPER, match=Match(History(board), playing=False))


THREAT = _on("....O.X.X")
BLINDFOLDED = replace(THREAT, lens_name=BLINDFOLD)
STEPS = (
    Step(BLINDFOLDED, partial(viewing.toggle_seen, A1), has_button=False),
    Step(BLINDFOLDED, viewing.toggle_all_seen),
    Step(replace(BLINDFOLDED, seen=0), partial(viewing.toggle_seen, A1), has_button=False),
    Step(THREAT, partial(viewing.select, C1), has_button=False),
    Step(replace(_on("XOO.X.OX."), chosen_method="shapley", variants={"SVERL-P": "sverl-local"}),
         choosing.next_family),
    Step(PAPER, choosing.toggle_global),
    Step(THREAT, partial(choosing.next_choice, "hidden")),
    Step(THREAT, partial(viewing.toggle_lens, "pairs")),
)  # fmt: skip


def toggle(state: State) -> State:
    """Starts the tour, or leaves it."""
    return state.tour.saved if state.tour else start_at(0, state)


def start_at(step: int, state: State) -> State:
    """Goes to a step, counted from 0. Past the last one, the user has their own screen back."""
    saved = state.tour.saved if state.tour else replace(state, dialog="", hover=Spot(), focus="")
    if step >= len(STEPS):
        return saved
    return replace(STEPS[step].start, tour=Tour(step, saved), focus=state.focus)


def is_done(step: Step, state: State) -> bool:
    """Whether the user has done what the step asks."""
    if step.asks_to_select:
        return state.selected == step.goal.selected
    return _essence(state) == _essence(step.goal)


def select(cell: int, state: State) -> State:
    """Selects a cell. During the tour that is a ValueError, unless the step asks for it."""
    if state.tour and not STEPS[state.tour.step].asks_to_select:
        raise ValueError(OFF_TRACK)
    return viewing.select(cell, state)


def check(state: State) -> None:
    """Raises ValueError for a state that would make the step's words untrue of the screen."""
    if state.tour:
        step = STEPS[state.tour.step]
        if _essence(state) not in (_essence(step.start), _essence(step.goal)):
            raise ValueError(OFF_TRACK)


def _essence(state: State) -> object:
    """The parts of a state that decide which numbers a step shows."""
    looked_at = state.lens_name, state.seen, state.guessing
    return state.settings, state.chosen_method, state.match, looked_at
