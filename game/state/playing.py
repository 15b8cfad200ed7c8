"""Actions that change the board."""

import random
from dataclasses import replace

from explain.report import words
from explain.tictactoe.rules import EMPTY_BOARD, is_finished

from .history import History
from .model import State
from .viewing import select, toggle_seen


def press_cell(cell: int, state: State) -> State:
    """A click, a tap or a digit. It plays the cell, unless the lens has another use for it."""
    if state.lens == "blindfold":
        return toggle_seen(cell, state)
    if state.lens == "overall" or state.tour:
        return select(cell, state)
    if state.reply_is_due and state.history.allows(cell):  # Quick hands need not wait for it.
        state = computer_moves(state)
    if not state.history.allows(cell):
        return select(cell, state)
    return replace(_showing(state.history.then(cell), state), last_mover="user")


def computer_moves(state: State) -> State:
    """The policy moves, or the opponent where the policy has the other seat."""
    board = state.history.board
    if is_finished(board):
        return state
    luck = random.Random(state.seed)
    (cell,) = luck.choices(range(9), state.player(state.mover).probabilities(board).tolist())
    moved = _showing(state.history.then(cell), state)
    return replace(moved, last_mover="computer", seed=luck.getrandbits(64))


def go_to(at: int, state: State) -> State:
    return _showing(state.history.go_to(at), state)


def forward(state: State) -> State:
    return go_to(state.history.at + 1, state)


def back(state: State) -> State:
    """One move back or, from the start, over to the game that was put away."""
    if state.history.at or not state.discarded:
        return go_to(state.history.at - 1, state)
    left = state.history.go_to(9) if _is_users_game(state) else None
    notice = "This is the game that was put away."
    return replace(_showing(state.discarded, state), discarded=left, notice=notice)


def reset(state: State) -> State:
    fresh = _put_away(History(), state)
    notice = "Board reset. To undo that, step back (‹) past the start."
    return replace(fresh, notice=notice if fresh.discarded else "")


def next_mistake(state: State) -> State:
    """The costliest mistake, and from there the next one."""
    boards = [board for board, _ in state.explainer.mistakes()]
    if not boards:
        return replace(state, notice=words.no_mistakes(state.settings))
    here = state.history.start
    index = boards.index(here) + 1 if _shows_mistake(state) and here in boards else 0
    board = boards[index % len(boards)]
    return replace(_put_away(History(board), state), reviewing=True, last_mistake=board)


def toggle_auto(state: State) -> State:
    return replace(state, auto=not state.auto, last_mover="")


def _shows_mistake(state: State) -> bool:
    """Also once the user has played on from it. The empty board alone proves nothing."""
    return state.reviewing or state.history.start == state.last_mistake != EMPTY_BOARD


def _is_users_game(state: State) -> bool:
    return state.history != History() and not _shows_mistake(state)


def _put_away(history: History, state: State) -> State:
    """Starts afresh. A second reset or mistake does not lose the game that the first one kept."""
    kept = state.history if _is_users_game(state) else state.discarded
    return replace(_showing(history, state), discarded=kept)


def _showing(history: History, state: State) -> State:
    return replace(
        state,
        history=history,
        lens="cells" if state.lens == "overall" else state.lens,
        selected=None,
        pinned=None,
        last_mover="",
        reviewing=False,
    )
