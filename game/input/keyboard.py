"""From a key to an intent."""

from functools import partial

import pygame

from .. import tour
from ..commands import BY_KEY
from ..intents import Intent
from ..lenses import teller_for
from ..picture.canvas import Canvas, Target
from ..state import viewing
from ..state.model import Spot, State

# The keypad plays by its shape: 7 is the top left.
KEYPAD = [getattr(pygame, f"K_KP{digit}") for digit in "789456123"]
DIGITS = [str(digit) for digit in range(1, 10)]
KEY_NAMES = {"escape": "esc", "return": "enter"}
PLACES = {pygame.KSCAN_A + index: chr(ord("a") + index) for index in range(26)}
PLACES |= {pygame.KSCAN_LEFTBRACKET: "[", pygame.KSCAN_RIGHTBRACKET: "]"}
"""What an English keyboard has in each place, for layouts with another alphabet."""
LINE = 48


def key_intent(event: pygame.event.Event, state: State, canvas: Canvas) -> Intent | None:
    """None for a key that is not ours, and for the system's shortcuts such as Ctrl+C."""
    typed, held = event.dict.get("unicode", "").lower(), event.dict.get("mod", 0)
    name, shift = _name(event), held & pygame.KMOD_SHIFT
    needs_alt = typed in ("[", "]") and held & pygame.KMOD_ALT  # As on German keyboards.
    if held & (pygame.KMOD_CTRL | pygame.KMOD_GUI | pygame.KMOD_ALT) and not needs_alt:
        is_undo = name == "z" and not shift and not held & pygame.KMOD_ALT
        return BY_KEY["ctrl+z"].intent if is_undo else None
    if event.key in KEYPAD:
        return teller_for(state).key(KEYPAD.index(event.key))
    if name == "tab":
        return _tab(-1 if shift else 1, state, canvas)
    if name == "enter":
        return _enter(state, canvas)
    _, at, most, page = canvas.scrolling
    turn = page * 0.85 if at < most - 1 else -most  # N goes round.
    scrolls = {"up": -LINE, "down": LINE, "page up": -page * 0.85, "page down": page * 0.85}
    for key in (typed, "?" if shift and name == "/" else name):
        if key in DIGITS:
            return teller_for(state).key(DIGITS.index(key))
        if key in BY_KEY:
            return BY_KEY[key].intent
        if key in (*scrolls, "n"):
            return partial(viewing.scroll_by, scrolls.get(key, turn), most)
    return None


def next_stop(step: int, state: State, canvas: Canvas) -> Target | None:
    """Where Tab (1) or Shift+Tab (−1) goes. Past either end is None: out of the game."""
    stops = {target.spot.name: target for target in canvas.targets if target.intent}
    names = list(stops)[::step]
    here = state.focus or f"cell {state.selected}"
    after = names[names.index(here) + 1 :] if here in names else names
    return stops[after[0]] if after else None


def _name(event: pygame.event.Event) -> str:
    letter = event.dict.get("unicode", "") + (chr(event.key) if 127 < event.key < 0x3000 else "")
    if any(each.isalpha() and ord(each) >= 0x370 for each in letter):  # Greek is the first such.
        return PLACES.get(event.dict.get("scancode", 0), "")
    name = pygame.key.name(event.key)
    return KEY_NAMES.get(name, name)


def _tab(step: int, state: State, canvas: Canvas) -> Intent:
    stop = next_stop(step, state, canvas)
    scroll = state.scroll if stop is None or stop.scroll is None else stop.scroll
    return partial(viewing.focus_on, stop.spot if stop else Spot(), scroll)


def _enter(state: State, canvas: Canvas) -> Intent | None:
    if focused := next((t for t in canvas.targets if t.spot.name == state.focus), None):
        return focused.intent
    if state.tour:
        return partial(tour.start_at, state.tour.step + 1)
    return None if state.selected is None else teller_for(state).key(state.selected)
