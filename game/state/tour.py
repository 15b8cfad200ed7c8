"""The tour: short steps on live positions, each of which asks for one action."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial

from explain import CELL_NAMES, Explanation
from explain.report.figures import percent, signed
from explain.sverl.shapley import gains_by_size
from explain.tictactoe.rules import EMPTY_BOARD

from . import choosing, viewing
from .history import History
from .model import Action, State, Tour

THREAT = State(history=History("....O.X.X"))
A1, B1, C1 = 6, 7, 8


@dataclass(frozen=True)
class Step:
    title: str
    start: State
    action: Action
    button: str
    """The command that makes the action, or "" where a cell does."""
    ask: Callable[[State], str]
    """What is said before the action, and `tell` after it. Both get the state on screen."""
    tell: Callable[[State], str]
    needs_chart: bool = False
    """Whether the words speak of the lens's last chart. Otherwise its first is shown if it fits."""

    @cached_property
    def goal(self) -> State:
        return self.action(self.start)


def _result(state: State) -> Explanation:
    return state.explainer.explain(state.history.board, state.method).for_move()


def _worth(state: State, cell: int) -> str:
    return signed(_result(state).values[cell])


def _score(state: State) -> str:
    return signed(_result(state).game[state.seen])


def _blocks(state: State) -> str:
    return percent(state.explainer.partial_policy(state.history.board, state.seen)[B1])


def _gap(state: State) -> str:
    result = _result(state)
    return signed(result.full - result.baseline)


def _mirror_hint(state: State) -> str:
    guess = "" if state.selected is None else f"Not {CELL_NAMES[state.selected]}. "
    return f"{guess}Which cell mirrors a1? Click or tap it (keys 1 to 9 count from the top left)."


STEPS = (
    Step(
        "Hide a cell",
        replace(THREAT, lens="blindfold"),
        partial(viewing.toggle_seen, A1),
        "",
        lambda s: (
            "Minimax, a perfect player, has O and must block on b1. A win scores +1, a draw 0 and "
            f"a loss −1. Seeing everything, it blocks {_blocks(s)} of the time and scores "
            f"{_score(s)}.\nHide the X on a1: click or tap it (key 7)."
        ),
        lambda s: (
            "Now Minimax has to guess what is on a1, going by its past games. It blocks only "
            f"{_blocks(s)} of the time, and its average score falls to {_score(s)}."
        ),
    ),
    Step(
        "Hide them all",
        replace(THREAT, lens="blindfold"),
        viewing.toggle_all_seen,
        "hide",
        lambda s: "How well does Minimax do when it sees nothing at all?\nPress Hide all.",
        lambda s: (
            "Blind, it still knows the legal moves, but only so as to skip taken cells. It blocks "
            f"just {_blocks(s)} of the time and scores {_score(s)}. So seeing the board is worth "
            f"{_gap(s)}. How much of that does each cell earn?"
        ),
    ),
    Step(
        "A cell's fair share",
        replace(THREAT, lens="blindfold", seen=0),
        partial(viewing.toggle_seen, A1),
        "",
        lambda s: (
            f"Blind, Minimax scores {_score(s)}. What does one cell add?\n"
            "Show it the X on a1: click or tap it (key 7)."
        ),
        lambda s: (
            f"Alone, a1 adds just {signed(gains_by_size(_result(s).game, A1)[0])}. With other "
            "cells in sight it adds more. The mean of these nine bars, "
            f"{_worth(s, A1)}, is a1's fair share: its Shapley value."
        ),
        needs_chart=True,
    ),
    Step(
        "The shares add up",
        THREAT,
        partial(viewing.select, C1),
        "",
        lambda s: (
            "Each cell shows its share: the deeper the teal, the more seeing it helps.\n"
            + _mirror_hint(s)
        ),
        lambda s: (
            f"Cells that play the same part get equal shares, here {_worth(s, C1)}. That rule is "
            f"called symmetry. All nine add up to {_gap(s)}, the whole gain from seeing. That one "
            "is called efficiency."
        ),
    ),
    Step(
        "The move, or the score?",
        State(history=History("XOO.X.OX."), method="shapley"),
        choosing.next_method,
        "method",
        lambda s: (
            "A new board, and a new method. The one named Shapley shares out a move's chance: "
            f"seeing lifts the winning c1 from {percent(_result(s).baseline)} to "
            f"{percent(_result(s).full)}.\nPress Method to share out the score again."
        ),
        lambda s: (
            f"This is SVERL-P, the method we began with. Seeing adds {_gap(s)} to the score, as "
            "all three moves win in the end. Both are Shapley values: one says what drives a "
            "move, the other whether it matters."
        ),
    ),
    Step(
        "One move, or all of them?",
        State(history=History(EMPTY_BOARD)),
        choosing.toggle_global,
        "global",
        lambda s: (
            "So far the cells were hidden for one move only. Any first move can still draw, so "
            f"here seeing is worth {_gap(s)}.\nPress Global to hide them for the whole game."
        ),
        lambda s: (
            f"Blind to the end, Minimax scores {signed(_result(s).baseline)}. Now every cell has "
            "a share, for the threats that will appear on it later."
        ),
    ),
    Step(
        "Guessing what is hidden",
        THREAT,
        partial(choosing.next_setting, "hidden"),
        "hidden",
        lambda s: (
            "Minimax guesses hidden cells from its past games, which makes "
            f"a1 worth {_worth(s, A1)}.\n"
            "Press Hidden cells to have it treat all boards as equally likely."
        ),
        lambda s: (
            f"Now a1 is worth {_worth(s, A1)} and b1 {_worth(s, B1)}: change the guess, and the "
            "shares change. Striped pink is negative. Seeing that cell misleads."
        ),
    ),
    Step(
        "Better together",
        THREAT,
        partial(viewing.toggle_lens, "pairs"),
        "pairs",
        lambda s: "One X on the bottom row is no threat, but two are.\nPress Pairs.",
        lambda s: (
            f"Seen together, a1 and c1 add {signed(_result(s).interactions()[A1, C1])} more, on "
            "average, than they do apart. (Only by chance is that also a1's share.) Press Finish "
            "to go back to your own game."
        ),
    ),
)


def toggle(state: State) -> State:
    return state.tour.saved if state.tour else start_at(0, state)


def start_at(step: int, state: State) -> State:
    """Past the last step, the user has their game back."""
    saved = state.tour.saved if state.tour else replace(state, sheet="", hover=None, over="")
    return replace(STEPS[step].start, tour=Tour(step, saved)) if step < len(STEPS) else saved


def is_done(step: Step, state: State) -> bool:
    if _essence(step.goal) == _essence(step.start):  # The step asks for a selection.
        return state.selected == step.goal.selected
    return _essence(state) == _essence(step.goal)


def keep_on_track(before: State, after: State) -> State:
    """Refuses a change that would make the step's words untrue of the screen."""
    if not after.tour:
        return after
    step = STEPS[after.tour.step]
    if _essence(after) in (_essence(step.start), _essence(step.goal)):
        return after
    return viewing.tell("That is not part of this step. Leave the tour to play freely.", before)


def _essence(state: State) -> object:
    blindfold = (state.seen, state.selected) if state.lens == "blindfold" else None
    return state.settings, state.method, state.history, state.lens, state.auto, blindfold
