"""Actions that change the board."""

import random
from dataclasses import replace

from explain import words
from explain.board import is_finished
from game.state.history import History
from game.state.model import State
from game.state.viewing import select, toggle_seen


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
    return replace(_showing(state.history.then(cell), state), user_moved_last=True)


def computer_moves(state: State) -> State:
    """The policy moves, or the opponent where the policy has the other seat."""
    board = state.history.board
    if is_finished(board):
        return state
    luck = random.Random(state.seed)
    (cell,) = luck.choices(range(9), state.player(state.mover).probabilities(board).tolist())
    return replace(_showing(state.history.then(cell), state), seed=luck.getrandbits(64))


def go_to(at: int, state: State) -> State:
    return _showing(state.history.go_to(at), state)


def forward(state: State) -> State:
    return go_to(state.history.at + 1, state)


def back(state: State) -> State:
    """One move back or, from the start, to the game that was put away."""
    if state.history.at == 0 and state.discarded:
        return replace(_showing(state.discarded, state), discarded=None)
    return go_to(state.history.at - 1, state)


def reset(state: State) -> State:
    fresh = _put_away(History(), state)
    return replace(fresh, notice="Board reset. ‹ brings the game back." if fresh.discarded else "")


def next_mistake(state: State) -> State:
    """The costliest mistake, and from there the next one."""
    boards = [board for board, _ in state.explainer.mistakes()]
    if not boards:
        return replace(state, notice=words.no_mistakes(state.settings))
    here = state.history.board
    index = boards.index(here) + 1 if state.reviewing and here in boards else 0
    return replace(_put_away(History(boards[index % len(boards)]), state), reviewing=True)


def toggle_auto(state: State) -> State:
    return replace(state, auto=not state.auto, user_moved_last=False)


def _put_away(history: History, state: State) -> State:
    """Starts afresh. A second reset or mistake does not lose the game that the first one kept."""
    worth_keeping = state.history != History() and not state.reviewing
    kept = state.history if worth_keeping else state.discarded
    return replace(_showing(history, state), discarded=kept)


def _showing(history: History, state: State) -> State:
    return replace(
        state,
        history=history,
        lens="cells" if state.lens == "overall" else state.lens,
        selected=None,
        pinned=None,
        user_moved_last=False,
        reviewing=False,
    )
