"""From a key to an intent."""

from functools import partial

import pygame

from .. import commands
from ..commands import Intent, cell_intent
from ..picture.canvas import Canvas
from ..picture.outline import CONTROLS, PANEL, find, flatten
from ..state import viewing
from ..state.model import State
from . import focus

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
    if pressed := press(f"key {typed or name}", canvas):  # A dialog's keypad.
        return pressed
    if name == "tab":
        return focus.step(-1 if shift else 1, state, canvas)
    focused = find(state.focus, canvas.outline) if state.focus else None
    if focused and focused.role == "tab" and name in ("left", "right"):
        return focus.step(-1 if name == "left" else 1, state, canvas, roles=("tab",))
    if focused and focused.role in CONTROLS and name in ("enter", "space"):
        return press(state.focus, canvas)
    if name == "enter" and state.focus != PANEL:  # There, it would skip what has just appeared.
        return _enter(state, canvas)
    if event.key in KEYPAD and state.shortcuts:
        return cell_intent("digit", state, KEYPAD.index(event.key))
    _, _, most, page = canvas.scrolling
    scrolls = {"up": -LINE_POINTS, "down": LINE_POINTS, "page up": -page, "page down": page}
    # What the key types comes first, since a French keyboard types 1 with a key named "&".
    for key in (typed, "?" if shift and name == "/" else name):
        if not state.shortcuts and (len(key) == 1 or key == "space"):
            continue
        if key in DIGITS:
            return cell_intent("digit", state, DIGITS.index(key))
        for command in commands.with_keys(state):
            if key in command.keys.lower().split():
                return command.intent
        if key in scrolls:
            return partial(viewing.scroll_by, scrolls[key], most)
    return None


def press(name: str | None, canvas: Canvas) -> Intent | None:
    """What a press on the control with this name does, if it is on screen and enabled."""
    target = canvas.target_named(name)
    return target.intent if target else None


def _name(event: pygame.event.Event) -> str:
    """The key's name. A letter of another alphabet has the name of its place on the keyboard."""
    letter = event.dict.get("unicode", "") + (chr(event.key) if 127 < event.key < 0x3000 else "")
    if any(each.isalpha() and ord(each) >= 0x370 for each in letter):  # Greek is the first such.
        return PLACES.get(event.dict.get("scancode", 0), "")
    name = pygame.key.name(event.key)
    return KEY_NAMES.get(name, name)


def _enter(state: State, canvas: Canvas) -> Intent | None:
    """While no control has the focus, Enter presses the lit button or else the selected cell."""
    for part in flatten(canvas.outline):
        if part.role == "button" and part.lit:
            return press(part.name, canvas)
    if state.selected is None or state.dialog or state.imports:
        return None
    return cell_intent("digit", state, state.selected)
