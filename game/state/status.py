"""The one-line texts above and below the board."""

from explain import CELL_NAMES
from explain.report import words
from explain.tictactoe.minimax import evaluation
from explain.tictactoe.rules import is_finished, to_move, winning_lines

from . import tour
from .model import State
from .reading import Reading


def headline(state: State) -> str:
    board = state.history.board
    if state.lens == "overall":
        return "The policy overall"
    if lines := winning_lines(board):
        return f"{board[lines[0][0]]} wins"
    return "Draw" if is_finished(board) else f"{to_move(board)} to move"


def hint(state: State, wide: bool) -> str:
    """What the user can do next."""
    history, mover = state.history, words.label(getattr(state.settings, state.mover))
    if state.tour:
        return f"Tour, step {state.tour.step + 1} of {len(tour.STEPS)}"
    if state.lens == "overall":
        return "Averaged over the positions that it meets"
    if state.lens == "blindfold":
        return f"{'Click' if wide else 'Tap'} a cell to hide or show it"
    if state.lens in ("pairs", "moves"):
        whose = "pairs" if state.lens == "pairs" else "effects"
        return f"{'Point at or Tab to' if wide else 'Hold'} a cell to see its own {whose}"
    if is_finished(history.board):
        return "The colours explain the last decision"
    if state.reply_is_due:
        return f"{mover} is about to move"
    if state.auto and state.last_mover == "computer":
        return "Your turn. Step back (‹) to see why it moved"
    if not wide:
        return "Tap a cell. % is how often the policy plays it"
    return f"Click a cell, or press Space to let {mover} play"


def evaluation_line(state: State) -> str:
    """How the cell in focus would end with perfect play, if it can be played."""
    cell = state.focus
    if cell is None or state.tour or state.lens == "overall" or not state.history.allows(cell):
        return ""
    return f"Minimax evaluation of {CELL_NAMES[cell]}: {evaluation(state.history.board, cell)}"


def chances_line(state: State, reading: Reading) -> str:
    """What the percentages on the board are, if there are any."""
    on_board = state.lens == "blindfold" or reading.result.board == state.history.board
    if not on_board or reading.pairs:
        return ""
    return f"% is how often {words.label(state.settings.policy)} would play there"
