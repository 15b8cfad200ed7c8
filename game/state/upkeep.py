"""The rules that hold after every action, written once so that no action has to remember them."""

from dataclasses import replace

from . import challenge, choosing, playing, viewing
from .agents import MINIMAX
from .lens import AGENT
from .model import OTHER, State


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
