"""Actions that start and end an activity."""

from dataclasses import replace
from typing import Any

from .agents import OWN, ROLES
from .model import Action, State, Underway
from .records import SCREEN, Activity


def fresh(state: State) -> State:
    """The screen of a new game, with no activity. What belongs to the user stays."""
    new = State(state.lenses)
    return replace(state, underway=None, **{name: getattr(new, name) for name in SCREEN})


def enter(activity: Activity, progress: tuple[Any, ...], screen: State, state: State) -> State:
    """Shows `screen` as part of an activity, which will give `state` back when it ends.

    If `state` is in that activity already, or has put it aside, the screen from before it is kept.
    """
    home, outer = state, state.underway
    while outer:
        home = outer.home if outer.activity is activity else home
        outer = outer.home.underway
    return replace(screen, underway=Underway(activity, progress, home), dialog="")


def advance(progress: tuple[Any, ...], state: State) -> State:
    """Notes how far the user has got in the activity."""
    assert state.underway
    return replace(state, underway=state.underway._replace(progress=progress))


def leave(state: State) -> State:
    """Ends the activity, and gives back what it put aside. Another activity comes back whole."""
    if not state.underway:
        return state
    activity, _, home = state.underway
    if any(name.startswith(OWN) and name not in state.loaded for name in map(home.name, ROLES)):
        home = replace(home, settings=state.settings, rival=state.rival)  # Its agent was replaced.
    back = {
        name: getattr(home, name) for name in (SCREEN if home.underway else activity.gives_back)
    }
    return replace(state, underway=home.underway, **back)


def leave_and(action: Action, state: State) -> State:
    """Ends the activity, and then acts, unless that would disturb another that has come back."""
    back = leave(state)
    return back if back.underway else action(back)


def leave_all(state: State) -> State:
    """Goes back to free play, or to the first screen on the way that waits for a file."""
    return leave_all(leave(state)) if state.underway and not state.missing else state


def dismiss(state: State) -> State:
    """Ends the activity, and stays on its screen."""
    return replace(state, underway=None)


def is_same_screen(first: State, second: State) -> bool:
    """Whether two states show the same numbers on the same board."""
    fields = "settings", "chosen_method", "match", "lens_name", "seen"
    return all(getattr(first, name) == getattr(second, name) for name in fields)


def starts_another(before: State, after: State) -> bool:
    """Whether another activity has started, and has put aside the one that was under way."""
    return bool(after.underway and after.underway.home.underway == before.underway)


def builds_on(before: State, after: State) -> bool:
    """Whether another activity has started, of a kind that goes on from the screen it finds."""
    new = after.underway
    return bool(new and starts_another(before, after) and new.activity.gives_back != SCREEN)
