"""The rules that hold after every action, written once so that no action has to remember them.

One is that a game which leaves the board is kept. Undo brings it back.
"""

from dataclasses import replace

from explain.tictactoe.rules import EMPTY_BOARD

from . import challenge, choosing, playing, viewing
from .agents import MINIMAX
from .history import USER, History
from .model import AGENT, OTHER, Match, State

MOST_GAMES = 30


def after_action(before: State, after: State) -> State:
    """The state that an action gave, put right where one change calls for another."""
    if not after.tour:  # An action that ends the tour can change the screen that it gives back.
        after = _end_old_loss(before.outside_tour, challenge.without_spoilers(after))
        after = _keep_sides_apart(before.outside_tour, after)
    if (before.history, before.lens_name, before.tour) != (
        after.history,
        after.lens_name,
        after.tour,
    ):
        return replace(after, dialog="", scroll=0.0)
    is_same_panel = (before.dialog, len(before.imports)) == (after.dialog, len(after.imports))
    return after if is_same_panel else replace(after, scroll=0.0)


def only_moves_pointer(before: State, after: State) -> bool:
    """Whether an action did no more than point, scroll or move the focus."""
    return after == replace(before, hover=after.hover, scroll=after.scroll, focus=after.focus)


def _end_old_loss(before: State, after: State) -> State:
    """ "How to beat it" shows one agent's lost game, so it ends when another becomes the policy."""
    is_other_agent = before.settings.policy != after.settings.policy and not before.missing
    if is_other_agent and after.walk and after.walk.kind == "loss":
        return viewing.choose_lens(AGENT, playing.end_walk(after))
    return after


def _keep_sides_apart(before: State, after: State) -> State:
    """In Play, the user and an agent with a seat never have the same mark.

    A seat that takes the user's side starts a new game. A game that comes back, or a side that the
    user asks for, takes its side back from the agent. If the policy knows that side only, the agent
    that played the game comes back too.
    """
    match = after.match
    if not match.playing or after.settings.seat != match.side.lower():
        return after
    if (match.history, match.side) == (before.history, before.match.side):
        return playing.choose_side(OTHER[match.side], after)
    if after.player("policy").seat == after.settings.seat:  # It cannot play the other side.
        played = match.history.movers_of(OTHER[match.side]) & {*choosing.players("policy", after)}
        able = [name for name in played if after.agent(name).seat != match.side.lower()]
        after = choosing.choose_player("policy", min(able, default=MINIMAX), after)
    return choosing.choose("seat", after.player("policy").seat, after)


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
    return replace(
        playing.with_match(earlier, state), undo_stack=tuple(stack), undo_depth=depth, walk=None
    )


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
    is_agents_opening = (
        history.start == EMPTY_BOARD and len(history.moves) == 1 and USER not in history.movers
    )
    has_not_begun = history == History() or (state.match.playing and is_agents_opening)
    return not (has_not_begun or is_untouched_stop or successor.history.contains(history))
