"""The tour's steps: live positions in the paper's setting, each of which asks for one action.

What is said on each is in `lenses.guide`.
"""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from .state import choosing, viewing
from .state.history import History
from .state.model import PAPER, Action, Lens, Match, Spot, State, Tour

A1, B1, C1 = 6, 7, 8


class Step(NamedTuple):
    start: State
    action: Action
    command: str = ""
    """The command that makes the action, where a cell does not."""


def _on(board: str) -> State:
    return replace(PAPER, match=Match(History(board), playing=False))


THREAT = _on("....O.X.X")
STEPS = (
    Step(replace(THREAT, lens=Lens.BLINDFOLD), partial(viewing.toggle_seen, A1)),
    Step(replace(THREAT, lens=Lens.BLINDFOLD), viewing.toggle_all_seen, "hide"),
    Step(replace(THREAT, lens=Lens.BLINDFOLD, seen=0), partial(viewing.toggle_seen, A1)),
    Step(THREAT, partial(viewing.select, C1)),
    Step(replace(_on("XOO.X.OX."), chosen_method="shapley", variants={"SVERL-P": "sverl-local"}),
         choosing.next_family, "method"),
    Step(PAPER, choosing.toggle_global, "global"),
    Step(THREAT, partial(choosing.next_choice, "hidden"), "hidden"),
    Step(THREAT, partial(viewing.toggle_lens, Lens.PAIRS), "pairs"),
)  # fmt: skip


def toggle(state: State) -> State:
    return state.tour.saved if state.tour else start_at(0, state)


def start_at(step: int, state: State) -> State:
    """Past the last step, the user has their own screen back."""
    saved = state.tour.saved if state.tour else replace(state, sheet="", hover=Spot(), focus="")
    if step >= len(STEPS):
        return saved
    return replace(STEPS[step].start, tour=Tour(step, saved), focus=state.focus)


def is_done(step: Step, state: State) -> bool:
    goal = step.action(step.start)
    if _essence(goal) == _essence(step.start):  # The step asks for a selection.
        return state.selected == goal.selected
    return _essence(state) == _essence(goal)


def check(state: State) -> None:
    """Refuses a state that would make the step's words untrue of the screen."""
    if state.tour:
        step = STEPS[state.tour.step]
        if _essence(state) not in (_essence(step.start), _essence(step.action(step.start))):
            raise ValueError("That is not part of this step. Leave the tour to play freely.")


def _essence(state: State) -> object:
    return state.settings, state.chosen_method, state.match, state.lens, state.seen, state.guessing
