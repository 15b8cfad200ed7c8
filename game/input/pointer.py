"""From the mouse, or a finger, to an intent. A touch arrives as mouse events, marked as such."""

from dataclasses import dataclass
from functools import partial
from math import dist, exp

import pygame

from ..commands import Intent
from ..picture.canvas import Canvas, Target
from ..state import viewing
from ..state.model import Spot

EVENTS = (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP, pygame.MOUSEWHEEL)
LONG_PRESS_SECONDS = 0.45
DOUBLE_TAP_SECONDS = 0.35
GLIDE_SECONDS = 0.3  # After a swipe, the speed falls to about a third in this time.
TAP_POINTS = 10  # How far a finger can wander and still be tapping.
NOTCH_POINTS = 60  # How far one notch of the wheel scrolls.
NOTHING = Target(Spot(), pygame.Rect(), None)
"""Stands for the target where there is none."""


@dataclass
class Press:
    """One press of the mouse's button or of a finger."""

    target: Target
    position: tuple[int, int]
    time: float
    """When it began, last moved or ended, whichever is latest."""
    touch: bool
    dragging: bool = False
    speed: float = 0.0
    """How fast it is dragging upwards, in points a second."""


class Pointer:
    """Follows presses over time, to tell taps from drags, long presses and double taps."""

    def __init__(self) -> None:
        self._press: Press | None = None  # The press that is down now.
        self._last: Press | None = None  # The press before it, if that was a tap or a swipe.

    def intent(self, event: pygame.event.Event, canvas: Canvas, now: float) -> Intent | None:
        """What an event of one of the types in `EVENTS` asks for, if anything."""
        if event.type == pygame.MOUSEWHEEL:
            return _scroll(-NOTCH_POINTS * event.dict.get("precise_y", event.y), canvas)
        target = next((t for t in canvas.targets if t.rect.collidepoint(event.pos)), NOTHING)
        touch, is_down = bool(event.dict.get("touch")), event.type == pygame.MOUSEBUTTONDOWN
        if event.type == pygame.MOUSEMOTION:
            return self._drag(event.pos, canvas, now) if touch else _point_at(target)
        if is_down and event.button == pygame.BUTTON_RIGHT and target.spot.cell is not None:
            return partial(viewing.select, target.spot.cell)
        if event.button != pygame.BUTTON_LEFT:
            return None
        if not is_down:
            return self._release(target, canvas, now)
        self._press = Press(target, event.pos, now, touch)
        return partial(viewing.press_down, target.spot, touch)

    def leave(self) -> Intent:
        """Cancels the press, because the mouse has left or the system has taken the touch."""
        self._press = None
        return _point_at(NOTHING)

    def stop_glide(self) -> None:
        """Ends the glide after a swipe, because the screen that it was scrolling has gone."""
        if self._last:
            self._last.speed = 0.0

    def tick(self, canvas: Canvas, now: float, glides: bool) -> Intent | None:
        """Call this once a frame: a finger held on a cell selects it, and a swipe may glide."""
        press, last = self._press, self._last
        if press and press.touch and not press.dragging and press.target.spot.cell is not None:
            if now - press.time >= LONG_PRESS_SECONDS:
                self._press = None
                return partial(viewing.select, press.target.spot.cell)
        elif glides and not press and last and abs(last.speed) > 30:
            decay = exp((last.time - now) / GLIDE_SECONDS)
            points = last.speed * GLIDE_SECONDS * (1 - decay)
            last.speed, last.time = last.speed * decay, now
            return _scroll(points, canvas)
        return None

    def _drag(self, position: tuple[int, int], canvas: Canvas, now: float) -> Intent | None:
        """Scrolls with a finger, once it has moved too far to be tapping."""
        press = self._press
        if not press or (not press.dragging and _is_near(position, press, canvas)):
            return None
        points = (press.position[1] - position[1]) / canvas.scale
        press.speed = (press.speed + points / max(now - press.time, 1 / 60)) / 2
        press.position, press.time, press.dragging = position, now, True
        return _scroll(points, canvas)

    def _release(self, target: Target, canvas: Canvas, now: float) -> Intent | None:
        """Ends the press. It is a click if it ends on the target where it began."""
        press, last, self._press = self._press, self._last, None
        if press is None:
            return None
        if press.dragging or target is NOTHING or target.spot != press.target.spot:
            # A swipe glides on, unless the finger had come to rest.
            self._last = press if press.dragging and now - press.time <= 0.1 else None
            return None
        if (
            last
            and not last.dragging
            and now - last.time < DOUBLE_TAP_SECONDS
            and _is_near(press.position, last, canvas)
            and _purpose(last.target) != _purpose(target)
        ):
            return None  # A double tap, whose first half put a different control under the finger.
        press.time, self._last = now, press
        return target.intent or _point_at(target)


def _is_near(position: tuple[int, int], press: Press, canvas: Canvas) -> bool:
    return dist(position, press.position) <= TAP_POINTS * canvas.scale


def _purpose(target: Target) -> object:
    """What pressing a target would do, in a form that can be compared between two screens."""
    if isinstance(target.intent, partial):
        return target.spot, target.intent.func, target.intent.args
    return target.spot, type(target.intent)


def _point_at(target: Target) -> Intent:
    return partial(viewing.point_at, target.spot)


def _scroll(points: float, canvas: Canvas) -> Intent:
    return partial(viewing.scroll_by, points, canvas.scrolling.most)
