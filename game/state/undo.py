"""A game that leaves the board is kept, and Undo brings it back."""

from dataclasses import replace

from explain.tictactoe.rules import EMPTY_BOARD

from . import playing
from .history import USER, History
from .model import Match, State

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
    return replace(playing.with_match(earlier, state), undo_stack=tuple(stack), undo_depth=depth)


def keep_dropped_game(before: State, after: State) -> State:
    """Puts the game of `before` on the stack of `after`, if its moves would otherwise be lost.

    This follows every change of state, so that no action has to remember to offer an Undo.
    """
    has_got_its_file = before.missing and not after.missing  # That only renames a player.
    if after.history == before.history or (
        has_got_its_file and before.history.moves == after.history.moves
    ):
        return after
    stack, depth = [match for match in after.undo_stack if match != after.match], after.undo_depth
    if _would_lose_moves(before, after.match) and before.match not in stack[-1:]:
        stack, depth = [*(match for match in stack if match != before.match), before.match], 0
    return replace(after, undo_stack=tuple(stack[-MOST_GAMES:]), undo_depth=depth)


def _would_lose_moves(state: State, successor: Match) -> bool:
    """Whether the successor lacks anything that the user has played or set up."""
    history = state.history
    is_activitys_board = state.underway and "match" in state.underway.activity.gives_back
    is_opening = state.match.playing and history.start == EMPTY_BOARD and len(history.moves) == 1
    is_not_the_users = USER not in history.movers and (is_activitys_board or is_opening)
    return not (history == History() or is_not_the_users or successor.history.contains(history))
