"""From pygame's events to actions."""

from collections.abc import Callable, Sequence
from functools import partial

import pygame

from ..picture.canvas import Target
from ..state import viewing
from ..state.model import Action
from . import commands

LONG_PRESS_SECONDS = 0.45
# The keypad plays by its shape: 7 is the top left.
KEYPAD = [getattr(pygame, f"K_KP{digit}") for digit in "789456123"]
DIGITS = [str(digit) for digit in range(1, 10)]
KEY_NAMES = {"escape": "esc", "return": "enter"}


def key_action(event: pygame.event.Event) -> Action | None:
    """None for a key that is not ours, and for the system's shortcuts such as Ctrl+C."""
    typed, held = getattr(event, "unicode", "").lower(), getattr(event, "mod", 0)
    needs_alt = typed in ("[", "]") and held & pygame.KMOD_ALT  # As on German keyboards.
    if held & (pygame.KMOD_CTRL | pygame.KMOD_GUI | pygame.KMOD_ALT) and not needs_alt:
        return None
    if event.key in KEYPAD:
        return commands.press_cell(KEYPAD.index(event.key))
    name = pygame.key.name(event.key)
    if held & pygame.KMOD_SHIFT:
        if name == "tab":
            return commands.unlisted("select previous", partial(viewing.select_next, -1))
        name = "?" if name == "/" else name
    for key in (typed, KEY_NAMES.get(name, name)):
        if key in DIGITS:
            return commands.press_cell(DIGITS.index(key))
        if key in commands.BY_KEY:
            return commands.BY_KEY[key]
    return None


class Pointer:
    """The mouse, or a finger. A tap arrives as mouse events too, so finger events are ignored."""

    def __init__(self, targets: Callable[[], Sequence[Target]]) -> None:
        self._targets = targets
        self._pressed: Target | None = None
        self._pressed_at = 0.0

    def action(self, event: pygame.event.Event, now: float) -> Action | None:
        if event.type == pygame.WINDOWLEAVE:
            return _pointing_at(None)
        if event.type == pygame.MOUSEMOTION and not getattr(event, "touch", False):
            return _pointing_at(self._under(event.pos))
        if event.type not in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            return None
        target = self._under(event.pos)
        if event.type == pygame.MOUSEBUTTONDOWN:
            if event.button == pygame.BUTTON_LEFT:
                self._pressed, self._pressed_at = target, now
            elif event.button == pygame.BUTTON_RIGHT and target and target.cell is not None:
                return commands.select_cell(target.cell)
        elif event.button == pygame.BUTTON_LEFT:
            pressed, self._pressed = self._pressed, None
            if target and pressed and target.name == pressed.name:
                return target.action or _pointing_at(target)
        return None

    def long_press(self, now: float) -> Action | None:
        """Holding a cell selects it, and letting go then does nothing."""
        cell = self._pressed.cell if self._pressed else None
        if cell is None or now - self._pressed_at < LONG_PRESS_SECONDS:
            return None
        self._pressed = None
        return commands.select_cell(cell)

    def _under(self, position: tuple[int, int]) -> Target | None:
        return next((t for t in self._targets() if t.rect.collidepoint(position)), None)


def _pointing_at(target: Target | None) -> Action:
    if target is None:
        return partial(viewing.point, None, None, "")
    return partial(viewing.point, target.cell, target.bar, target.name)
