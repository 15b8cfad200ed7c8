"""The rules that hold after every action, written once so that no action has to remember them."""

from dataclasses import replace
from operator import attrgetter

from . import choosing, playing
from .agents import MINIMAX
from .model import OTHER, State

_ALL_BUT_POINTER = attrgetter(*State.__annotations__.keys() - {"hover", "scroll", "focus"})


def after_action(before: State, after: State) -> State:
    """The state that an action gave, put right where one change calls for another.

    It is a ValueError if the activity that is under way refuses the action.
    """
    has_got_its_file = before.missing and not after.missing
    if before.underway and after.underway and not has_got_its_file:
        after = before.underway.activity.check(before, after)
    after = _keep_sides_apart(before, after)
    was, now = ((each.history, each.lens_name, each.underway) for each in (before, after))
    if was != now:
        return replace(after, dialog="", scroll=0.0)
    is_same_panel = (before.dialog, len(before.imports)) == (after.dialog, len(after.imports))
    return after if is_same_panel else replace(after, scroll=0.0)


def only_moves_pointer(before: State, after: State) -> bool:
    """Whether an action did no more than point, scroll or move the focus."""
    return _ALL_BUT_POINTER(before) == _ALL_BUT_POINTER(after)


def _keep_sides_apart(before: State, after: State) -> State:
    """In Play, the user and an agent with a seat never have the same mark.

    A seat that takes the user's side starts a new game. A game that comes back, or a side that the
    user asks for, takes its side back from the agent. If the policy knows that side only, the agent
    that played the game comes back too.
    """
    match = after.match
    if not match.playing or after.settings.seat != match.side.lower():
        return after
    is_same_game = (match.history, match.side) == (before.history, before.match.side)
    if is_same_game or after.settings.seat != before.settings.seat:
        return playing.choose_side(OTHER[match.side], after)
    if after.player("policy").seat == after.settings.seat:  # It cannot play the other side.
        played = match.history.movers_of(OTHER[match.side]) & {*choosing.players("policy", after)}
        able = [name for name in played if after.agent(name).seat != match.side.lower()]
        after = choosing.choose_player("policy", min(able, default=MINIMAX), after)
    return choosing.choose("seat", after.player("policy").seat, after)
