"""What the agent would do without some cells: one sentence, and the boards that it imagines."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from explain.report.figures import denoised, percent
from explain.sverl.methods import SHAPLEY
from explain.tictactoe.rules import legal_moves

from ..commands import COMMANDS, Control
from ..picture.blocks import Block, Buttons, Paragraph
from ..picture.imagined import Imagined
from ..solver import Pausable
from ..state import viewing
from ..state.model import BLINDFOLD, State
from . import commentary, content
from .content import Decision

MOST_HIDDEN = 3
MOST_IMAGINED = 3
NOTICEABLE = 0.8
"""Hiding makes a difference once the agent's usual moves have only this share of their chance."""


def story(state: State, decision: Decision) -> Pausable[list[Block]]:
    """The cells that decide the move, or those under the blindfold, and what hiding them does."""
    if state.hidden_cells:
        off = COMMANDS["show"]._replace(label="Take the blindfold off")
        return [*picture(decision, state.hidden_cells), Buttons([off])]
    if hidden := (yield from fewest_that_matter(decision)):
        button = Control("try blindfold", "Try this blindfold", partial(_open_blindfold, hidden))
        return [*picture(decision, hidden), Buttons([button])]
    if len(legal_moves(decision.board)) == 1 or not content.top_cells(decision.result):
        return []  # The reason why the board is blank comes next.
    if has_preference(decision):
        return [Paragraph("No few cells decide this move: it can spare the three strongest.")]
    quality = "good" if commentary.all_end_alike(decision.board) else "likely"
    return [Paragraph(f"Any move {'is' if state.played is None else 'was'} as {quality}.")]


def usual_moves(decision: Decision) -> list[int]:
    """The moves that the agent plays most often when it sees everything."""
    chances = denoised(decision.chances)
    return np.flatnonzero(chances == chances.max()).tolist()


def has_preference(decision: Decision) -> bool:
    """Whether the agent plays some moves more often than others."""
    return len(usual_moves(decision)) < len(legal_moves(decision.board))


def strongest(decision: Decision) -> list[int]:
    """The cells from the largest Shapley value to the smallest."""
    return np.argsort(-denoised(decision.result.values), kind="stable").tolist()


def fewest_that_matter(decision: Decision) -> Pausable[list[int]]:
    """The strongest one, two or three cells, as few as make a difference. If none do, no cells."""
    if not has_preference(decision) or not content.top_cells(decision.result):
        return []
    yield from decision.explainer.prepare(SHAPLEY.name)
    by_coalition = decision.explainer.explain(decision.board, SHAPLEY.name).game
    chances, ranked = by_coalition[:, usual_moves(decision)].sum(axis=1), strongest(decision)
    for count in range(1, MOST_HIDDEN + 1):
        if chances[viewing.seeing_all_but(ranked[:count])] <= NOTICEABLE * chances[-1] + 1e-9:
            return sorted(ranked[:count])
    return []


def picture(decision: Decision, hidden: Sequence[int], lead: str = "") -> list[Block]:
    """Says how often the agent keeps to its usual moves, and shows what it sees and imagines."""
    explainer, board, _, chances = decision
    seen, moves = viewing.seeing_all_but(hidden), usual_moves(decision)
    blind, sighted = explainer.partial_policy(board, seen)[moves].sum(), chances[moves].sum()
    habit = commentary.habit(board, moves)
    how_often = f"{percent(blind)} of the time"
    if sighted < 1 - 1e-9:
        how_often += f", against {percent(sighted)} with all in sight"
    effect = f"{habit} only" if blind <= NOTICEABLE * sighted + 1e-9 else f"still {habit}"
    return [
        Paragraph(f"{lead} {without(board, hidden)}, it {effect} {how_often}.".strip()),
        Imagined(explainer.guesses(board, seen, MOST_IMAGINED), hidden, board),
    ]


def without(board: str | None, hidden: Sequence[int]) -> str:
    """Says which cells the agent sees, in as few words as will do."""
    seen = [cell for cell in range(9) if cell not in hidden]
    if not hidden or not seen:
        return "Seeing nothing" if hidden else "Seeing everything"
    if len(hidden) <= MOST_HIDDEN:
        return f"Without {content.cells_phrase(board, hidden)}"
    few = content.cells_phrase(None, seen) if len(seen) <= 3 else f"{len(seen)} cells"
    return f"Seeing only {few}"


def _open_blindfold(hidden: list[int], state: State) -> State:
    return viewing.hide_only(hidden, viewing.choose_lens(BLINDFOLD, state))
