"""The games that have left the board, and Undo, which brings them back."""

from dataclasses import replace

from explain.tictactoe.rules import EMPTY_BOARD

from .history import USER, History
from .model import Match, State
from .playing import with_match

MOST_GAMES = 30


def undo(state: State) -> State:
    """Brings back an earlier game, and goes further back each time.

    The game on the board goes onto the stack, so that Undo itself loses nothing.
    """
    if not state.undo_stack:
        return state
    stack = list(state.undo_stack)
    earlier = stack.pop(max(len(stack) - 1 - state.undo_depth, 0))
    depth = min(state.undo_depth, len(stack))
    if _would_lose_moves(state, earlier):
        stack.append(state.match)
        depth += 1
    return replace(with_match(earlier, state), undo_stack=tuple(stack), undo_depth=depth, walk=None)


def keep_dropped_game(before: State, after: State) -> State:
    """Puts the game of `before` on the stack of `after`, if its moves would otherwise be lost.

    This follows every change of state, so that no action has to remember to offer an Undo.
    """
    before = before.outside_tour
    if after.tour:
        saved = keep_dropped_game(before, after.tour.saved)
        return replace(after, tour=after.tour._replace(saved=saved))
    if after.history == before.history:
        return after
    stack, depth = [match for match in after.undo_stack if match != after.match], after.undo_depth
    if _would_lose_moves(before, after.match) and before.match not in stack[-1:]:
        stack, depth = [*(match for match in stack if match != before.match), before.match], 0
    return replace(after, undo_stack=tuple(stack[-MOST_GAMES:]), undo_depth=depth)


def _would_lose_moves(state: State, successor: Match) -> bool:
    """Whether the successor lacks anything that the user has played or set up."""
    history = state.history
    is_untouched_stop = state.walk and USER not in history.movers
    has_not_begun = history == History() or (state.match.playing and _only_opened(history))
    return not (has_not_begun or is_untouched_stop or successor.history.contains(history))


def _only_opened(history: History) -> bool:
    """Whether the game holds nothing but an agent's first move."""
    return history.start == EMPTY_BOARD and len(history.moves) == 1 and USER not in history.movers
