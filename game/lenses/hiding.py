"""What the agent would do without some cells: one sentence, and the boards that it imagines."""

from collections.abc import Sequence
from functools import partial
from itertools import chain, combinations

import numpy as np

from explain.report.figures import denoised, percent
from explain.sverl.arrays import Floats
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
    kept = yield from habit_by_sight(decision)
    if state.hidden_cells:
        off = COMMANDS["show"]._replace(label="Take the blindfold off")
        return [*picture(decision, state.hidden_cells, kept), Buttons([off])]
    moves = legal_moves(decision.board)
    if len(moves) == 1 or not content.top_cells(decision.result):
        return []  # The reason why the board is blank comes next.
    if hidden := fewest_that_matter(decision, kept):
        button = Control("try blindfold", "Try this blindfold", partial(_open_blindfold, hidden))
        return [*picture(decision, hidden, kept), Buttons([button])]
    if len(decision.usual_moves) < len(moves):
        return [Paragraph("No few cells decide this move: it can spare any three.")]
    quality = "good" if commentary.all_end_alike(decision.board) else "likely"
    return [Paragraph(f"Any move {'is' if state.played is None else 'was'} as {quality}.")]


def habit_by_sight(decision: Decision) -> Pausable[Floats]:
    """(512,): for each coalition C, the chance under π_C that it makes one of its usual moves."""
    yield from decision.explainer.prepare(SHAPLEY.name)
    chances = decision.explainer.explain(decision.board, SHAPLEY.name).game
    return chances.T[decision.usual_moves].sum(axis=0)


def strongest(decision: Decision) -> list[int]:
    """The cells from the largest Shapley value to the smallest."""
    return np.argsort(-denoised(decision.result.values), kind="stable").tolist()


def fewest_that_matter(decision: Decision, kept: Floats) -> list[int]:
    """The strongest one, two or three cells, as few as make a difference.

    Failing those, it is any other such cells, or else none. `kept` is what `habit_by_sight` gives.
    """
    ranked, sizes = strongest(decision), range(1, MOST_HIDDEN + 1)
    matters = (kept <= NOTICEABLE * kept[-1] + 1e-9).tolist()
    others = (cells for size in sizes for cells in combinations(ranked, size))
    tried = chain((ranked[:size] for size in sizes), others if any(matters) else ())
    return sorted(next((each for each in tried if matters[viewing.seeing_all_but(each)]), []))


def picture(decision: Decision, hidden: Sequence[int], kept: Floats, lead: str = "") -> list[Block]:
    """Says how often the agent keeps to its usual moves, and shows what it sees and imagines."""
    board, seen = decision.board, viewing.seeing_all_but(hidden)
    blind, sighted, habit = kept[seen], kept[-1], commentary.habit(board, decision.usual_moves)
    how_often = f"{percent(blind)} of the time"
    if sighted < 1 - 1e-9:
        how_often += f", against {percent(sighted)} with all in sight"
    effect = f"{habit} only" if blind <= NOTICEABLE * sighted + 1e-9 else f"still {habit}"
    claim = f"it {effect} {how_often}."
    if len(decision.usual_moves) == len(legal_moves(board)):
        claim = "it must guess. But it has no favourite move here anyway."
    return [
        Paragraph(f"{lead} {without(board, hidden)}, {claim}".strip()),
        Imagined(decision.explainer.guesses(board, seen, MOST_IMAGINED), hidden, board),
    ]


def without(board: str | None, hidden: Sequence[int]) -> str:
    """Says which cells the agent sees, in as few words as will do.

    With a board it names their marks too, and then says "seeing": the marks have not gone.
    """
    seen = [cell for cell in range(9) if cell not in hidden]
    if not hidden or not seen:
        return "Seeing nothing" if hidden else "Seeing everything"
    if len(hidden) <= MOST_HIDDEN:
        return f"Without {'seeing ' if board else ''}{content.cells_phrase(board, hidden)}"
    few = content.cells_phrase(None, seen) if len(seen) <= 3 else f"{len(seen)} cells"
    return f"Seeing only {few}"


def _open_blindfold(hidden: list[int], state: State) -> State:
    return viewing.hide_only(hidden, viewing.choose_lens(BLINDFOLD, state))
