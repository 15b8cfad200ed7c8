"""The tour's steps: live positions in the paper's setting, each of which asks for one action.

Their words have gaps, which `lenses.tour_guide` fills with the figures on screen.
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
    """A screen, the action that the user is asked to take on it, and what is said of both."""

    title: str
    start: State
    action: Action
    before: str
    request: str
    """What to do: the label of the step's button, if it has one."""
    after: str
    has_chart: bool = True
    """Whether the lens's chart is shown. It waits for the step that says what it means."""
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
    Step(
        "Hide a cell",
        BLINDFOLDED,
        partial(viewing.toggle_seen, A1),
        "Minimax, a perfect player, has O and must block on b1. A win scores +1, a draw 0 and a "
        "loss −1. As in the paper, it expects a perfect opponent, so it scores {score}.",
        "{press} the X on a1 to hide it.",
        "Now Minimax has to guess what is on a1, going by its past games. It blocks only {blocks} "
        "of the time, and its average score falls to {score}.",
        has_button=False,
        has_chart=False,
    ),
    Step(
        "Hide them all",
        BLINDFOLDED,
        viewing.toggle_all_seen,
        "How well does Minimax do when it sees nothing at all?",
        "Hide all",
        "Blind, it knows only which moves are legal. It blocks just {blocks} of the time and "
        "scores {score}. So seeing the board is worth {gap}. How much of that does each cell earn?",
    ),
    Step(
        "A cell's fair share",
        replace(BLINDFOLDED, seen=0),
        partial(viewing.toggle_seen, A1),
        "Blind, Minimax scores {score}. What does one cell add?",
        "{press} the X on a1 to show it.",
        "Each bar is what seeing a1 adds when 0, 1, … 8 other cells are in sight. Alone it adds "
        "{alone}. The bars' mean, {a1}, is a1's fair share: its Shapley value.",
        has_button=False,
    ),
    Step(
        "The shares add up",
        THREAT,
        partial(viewing.select, C1),
        "Each cell shows its share of the score, a method called SVERL-P. The deeper the teal, the "
        "more it helps to see that cell. Striped pink would mean that seeing it hurts.",
        "{wrong}Which cell mirrors a1? {press} it.",
        "Cells that play the same part get equal shares, here {c1}. That rule is called symmetry. "
        "All nine add up to {gap}, the whole gain from seeing. That one is called efficiency.",
        has_button=False,
    ),
    Step(
        "The move, or the score?",
        replace(_on("XOO.X.OX."), chosen_method="shapley", variants={"SVERL-P": "sverl-local"}),
        choosing.next_family,
        "A new board, and a new method. The one named Shapley shares out a move's chance: seeing "
        "lifts the winning c1 from {least} to {most}. A pink cell makes that move less likely.",
        "Share out the score again",
        "This is SVERL-P again. Seeing adds {gap} to the score, as all three moves win in the end. "
        "Both are Shapley values: one says what drives a move, the other whether it matters.",
    ),
    Step(
        "One move, or all of them?",
        PAPER,
        choosing.toggle_global,
        "So far the cells were hidden for one move only, which is called local. Any first move can "
        "still draw, so here seeing is worth {gap}.",
        "Global: hide them for the whole game",
        "Blind to the end, Minimax scores {blind}. Now every cell has a share, for the threats "
        "that will appear on it later.",
    ),
    Step(
        "Guessing what is hidden",
        THREAT,
        partial(choosing.next_choice, "hidden"),
        "Minimax guesses hidden cells from its past games, which makes a1 worth {a1}.",
        "Treat all boards as equally likely",
        "Now a1 is worth {a1} and b1 {b1}: change the guess, and the shares change. Seeing a pink "
        "cell misleads it.",
    ),
    Step(
        "Better together",
        THREAT,
        partial(viewing.toggle_lens, "pairs"),
        "One X on the bottom row is no threat, but two are.",
        "Show pairs",
        "Seen together, a1 and c1 add {pair} more, on average, than they do apart. (Only by chance "
        "is that also a1's share.) Finish takes you back to your own game.",
    ),
)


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
