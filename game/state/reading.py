"""The numbers that a state puts on the screen."""

from dataclasses import dataclass

import numpy as np

from explain import Explanation, Mistake
from explain.report.figures import largest_first, settled, shown
from explain.sverl.arrays import Floats

from .model import State

Pair = tuple[int, int, float]
MOST_PAIRS = 4


@dataclass(frozen=True, eq=False)
class Reading:
    result: Explanation
    """One game: for Shapley, that of the move being explained."""
    values: Floats
    """(9,): the number on each cell."""
    chances: Floats
    """(9,): the policy's move probabilities; under the blindfold, π_C."""
    source: int | None = None
    """For the "moves" lens, the cell whose effect on every move `values` holds."""
    pairs: tuple[Pair, ...] = ()
    """For the "pairs" lens, the strongest few that do not round to zero."""
    mistake: Mistake | None = None

    def without_and_with(self, cell: int, seen: int) -> tuple[float, float]:
        """v(C) and v(C + cell), where C is the other cells in `seen`."""
        return self.result.game[seen & ~(1 << cell)], self.result.game[seen | 1 << cell]


def read(state: State) -> Reading | None:
    """None where the agent has had no turn to explain."""
    explainer = state.explainer
    if state.lens == "overall":
        result = explainer.overall()
        return Reading(result, result.values, np.zeros(9))
    if state.decision is None:
        return None
    board = state.history.boards[state.decision]
    if state.lens == "blindfold":
        chances = explainer.partial_policy(board, state.seen)
    else:
        chances = explainer.policy.probabilities(board)
    mistake = explainer.mistake(board) if state.reviewing else None
    result = whole = explainer.explain(board, state.shown_method)
    if whole.method == "shapley":
        result = whole.for_move(_move_to_explain(state, board, mistake))
    if state.lens == "moves":
        source = largest_first(result.values)[0] if state.focus is None else state.focus
        return Reading(result, whole.values[source], chances, source, mistake=mistake)
    pairs = _strongest_pairs(result, state.focus) if state.lens == "pairs" else ()
    return Reading(result, result.values, chances, pairs=pairs, mistake=mistake)


def _move_to_explain(state: State, board: str, mistake: Mistake | None) -> int | None:
    """The user's choice, else a move that the policy made or could have, else its likeliest."""
    if state.tour:
        return None
    chosen = (state.hover, state.selected) if state.lens == "cells" else (state.pinned,)
    chances = state.explainer.policy.probabilities(board)
    played = [cell for cell in state.history.moves[state.decision :][:1] if chances[cell]]
    for cell in (*chosen, mistake.played if mistake else None, *played):
        if cell is not None and board[cell] == ".":
            return cell
    return None


def _strongest_pairs(result: Explanation, cell: int | None) -> tuple[Pair, ...]:
    first, second = np.triu_indices(9, 1)
    values = settled(result.interactions()[first, second])
    pairs = ((int(first[i]), int(second[i]), float(values[i])) for i in largest_first(values))
    visible = [pair for pair in pairs if shown(pair[2]) and cell in (None, *pair[:2])]
    return tuple(visible[:MOST_PAIRS])
