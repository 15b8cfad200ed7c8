"""From a key to an intent."""

from functools import partial

import pygame

from .. import commands
from ..commands import Intent, cell_intent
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
LINE_POINTS = 48  # How far Up and Down scroll.


def key_intent(event: pygame.event.Event, state: State, canvas: Canvas) -> Intent | None:
    """What a key asks for. It is None for a key that is not ours, or a shortcut such as Ctrl+C."""
    typed, held = event.dict.get("unicode", "").lower(), event.dict.get("mod", 0)
    name, shift = _name(event), held & pygame.KMOD_SHIFT
    needs_alt = typed in ("[", "]") and held & pygame.KMOD_ALT  # As on German keyboards.
    if held & (pygame.KMOD_CTRL | pygame.KMOD_GUI | pygame.KMOD_ALT) and not needs_alt:
        is_undo = name == "z" and not shift and not held & pygame.KMOD_ALT
        return commands.COMMANDS["undo"].intent if is_undo else None
    if pressed := _on_screen(f"key {typed or name}", canvas):  # A dialog's keypad.
        return pressed
    if event.key in KEYPAD:
        return cell_intent("digit", state, KEYPAD.index(event.key))
    if name == "tab":
        return _tab(-1 if shift else 1, state, canvas)
    focused = next((t for t in canvas.targets if t.spot.name == state.focus), None)
    if focused and focused.spot.cell is None and name in ("enter", "space"):
        return focused.intent
    if name == "enter":
        return _enter(state, canvas)
    _, _, most, page = canvas.scrolling
    scrolls = {"up": -LINE_POINTS, "down": LINE_POINTS, "page up": -page, "page down": page}
    # What the key types comes first, since a French keyboard types 1 with a key named "&".
    for key in (typed, "?" if shift and name == "/" else name):
        if key in DIGITS:
            return cell_intent("digit", state, DIGITS.index(key))
        for command in commands.with_keys(state):
            if key in command.keys.lower().split():
                return command.intent
        if key in scrolls:
            return partial(viewing.scroll_by, scrolls[key], most)
    return None


def next_stop(step: int, state: State, canvas: Canvas) -> Target | None:
    """The target that Tab (`step` 1) or Shift+Tab (−1) goes to, or None if it leaves the game."""
    stops = {target.spot.name: target for target in canvas.targets if target.intent}
    names = list(stops)[::step]
    here = state.focus or f"cell {state.selected}"
    after = names[names.index(here) + 1 :] if here in names else names
    return stops[after[0]] if after else None


def _name(event: pygame.event.Event) -> str:
    """The key's name. A letter of another alphabet has the name of its place on the keyboard."""
    letter = event.dict.get("unicode", "") + (chr(event.key) if 127 < event.key < 0x3000 else "")
    if any(each.isalpha() and ord(each) >= 0x370 for each in letter):  # Greek is the first such.
        return PLACES.get(event.dict.get("scancode", 0), "")
    name = pygame.key.name(event.key)
    return KEY_NAMES.get(name, name)


def _tab(step: int, state: State, canvas: Canvas) -> Intent:
    """Moves the focus to the next stop, and scrolls if that is out of sight."""
    stop = next_stop(step, state, canvas)
    scroll = state.scroll if stop is None or stop.scroll is None else stop.scroll
    return partial(viewing.focus_on, stop.spot if stop else Spot(), scroll)


def _on_screen(name: str, canvas: Canvas) -> Intent | None:
    """The intent of the control with this name, if there is one."""
    return next((target.intent for target in canvas.targets if target.spot.name == name), None)


def _enter(state: State, canvas: Canvas) -> Intent | None:
    """What Enter does when no control has the focus."""
    if state.imports and not state.dialog:
        return _on_screen("open file", canvas) or _on_screen("use number", canvas)
    if canvas.default and not state.focus.startswith("cell"):
        return canvas.default
    return None if state.selected is None else cell_intent("digit", state, state.selected)
