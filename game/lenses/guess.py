"""Guess first, for a class: no colours until the student has picked the cell that matters most."""

from functools import partial

from explain import CELL_NAMES, Explanation
from explain.report import words
from explain.report.figures import signed

from ..commands import Intent
from ..picture.blocks import Alert, Block, Note, Paragraph, Title
from ..state import viewing
from ..state.model import AGENT, State
from . import boards, commentary, content
from .content import Content


def tap(cell: int) -> Intent:
    """The intent to guess a cell."""
    return partial(viewing.guess, cell)


def ask_or_judge(shown: Content, state: State) -> Content:
    """A question in place of a lens's content or, after the guess, that content and a verdict."""
    result = shown.result
    assert result
    if not state.awaits_guess:
        verdict = _verdict(state.guesses[state.guess_key], result)
        is_same_question = result.move is None or state.chosen_move is None
        return shown._replace(blocks=[Alert(verdict if is_same_question else ""), *shown.blocks])
    board, move = boards.plain(None), ""
    if state.lens.has_position:
        board = boards.bare(state)
        if state.played is not None and result.board:
            move = f"{commentary.describe_move(result.board, state.played)}. "
    blocks: list[Block] = [
        Title("Which cell matters most?"),
        Paragraph(f"{move}Guess the cell with the largest value, whatever its sign."),
        Note(words.question(result)),
    ]
    hint = [f"{content.press(state)} a cell to guess."]
    panel = shown.blocks if state.lens_name == AGENT else blocks  # That tab's panel has no values.
    return Content([board], panel, hint, headline="Your guess")


def _verdict(cell: int, result: Explanation) -> str:
    if not (best := content.top_cells(result)):
        return "A trick question: no cell matters here."
    figure = signed(result.values[cell], words.decimals(result))
    move = "" if result.move is None else f" for the move {CELL_NAMES[result.move]}"
    opening = "Right" if cell in best else "Not quite"
    return f"{opening}: you guessed {CELL_NAMES[cell]}, which has {figure}{move}."
