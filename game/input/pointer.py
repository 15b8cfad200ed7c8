"""From the mouse, or a finger, to an intent. A touch arrives as mouse events, marked as such."""

from dataclasses import dataclass
from functools import partial
from math import dist, exp

import pygame

from .. import commands
from ..intents import Intent
from ..picture.canvas import Canvas, Target
from ..state import viewing
from ..state.model import Spot

EVENTS = (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP, pygame.MOUSEWHEEL)
LONG_PRESS_SECONDS = 0.45
DOUBLE_SECONDS = 0.35
GLIDE_SECONDS = 0.3
SLOP = 10  # How many points a finger can wander and still be tapping.
NOTCH = 60


@dataclass
class Press:
    """A button or a finger that is down, or that was the last to go up."""

    target: Target | None
    position: tuple[int, int]
    time: float
    touch: bool
    dragging: bool = False
    speed: float = 0.0
    """Of a drag, in points a second."""


class Pointer:
    """Follows presses over time, to tell taps from drags, long presses and double taps."""

    def __init__(self) -> None:
        self._press: Press | None = None
        self._last: Press | None = None

    def intent(self, event: pygame.event.Event, canvas: Canvas, now: float) -> Intent | None:
        """What one of `EVENTS` asks for."""
        if event.type == pygame.MOUSEWHEEL:
            return _scroll(-NOTCH * event.dict.get("precise_y", event.y), canvas)
        target = next((t for t in canvas.targets if t.rect.collidepoint(event.pos)), None)
        touch = bool(event.dict.get("touch"))
        if event.type == pygame.MOUSEMOTION:
            return self._drag(event.pos, canvas, now) if touch else point_at(target)
        if event.button == pygame.BUTTON_RIGHT and event.type == pygame.MOUSEBUTTONDOWN:
            return _select(target)
        if event.button != pygame.BUTTON_LEFT:
            return None
        if event.type == pygame.MOUSEBUTTONUP:
            return self._release(target, canvas, now)
        self._press = Press(target, event.pos, now, touch)
        return partial(viewing.press_down, touch)

    def leave(self) -> Intent:
        """The pointer has gone, or the system has taken the touch, so a press is void."""
        self._press = None
        return point_at(None)

    def tick(self, canvas: Canvas, now: float) -> Intent | None:
        """What time alone brings: a finger held on a cell selects it, and a swipe glides on."""
        press, last = self._press, self._last
        if press and press.touch and not press.dragging and now - press.time >= LONG_PRESS_SECONDS:
            intent = _select(press.target)
            self._press = None if intent else press
            return intent
        if last and abs(last.speed) > 30 and not press:
            left = exp((last.time - now) / GLIDE_SECONDS)
            points = last.speed * GLIDE_SECONDS * (1 - left)
            last.speed, last.time = last.speed * left, now
            return _scroll(points, canvas)
        return None

    def _drag(self, position: tuple[int, int], canvas: Canvas, now: float) -> Intent | None:
        press = self._press
        if not press or not (
            press.dragging or dist(position, press.position) > SLOP * canvas.scale
        ):
            return None
        points = (press.position[1] - position[1]) / canvas.scale
        press.speed = (press.speed + points / max(now - press.time, 1 / 60)) / 2
        press.position, press.time, press.dragging = position, now, True
        return _scroll(points, canvas)

    def _release(self, target: Target | None, canvas: Canvas, now: float) -> Intent | None:
        press, last, self._press = self._press, self._last, None
        if press is None:
            return None
        if now - press.time > 0.1:  # A finger that has come to rest throws nothing.
            press.speed = 0.0
        if press.dragging or not (target and press.target and target.spot == press.target.spot):
            self._last = press if press.dragging else None
            return None
        if last and last.target and _purpose(last.target) != _purpose(target) and not last.dragging:
            in_place = dist(press.position, last.position) < SLOP * canvas.scale
            if in_place and now - last.time < DOUBLE_SECONDS:
                return None  # The first tap put this under the finger, so it was not meant.
        press.time, self._last = now, press
        return target.intent or point_at(target)


def point_at(target: Target | None) -> Intent:
    """The intent to note that the mouse is over a target, or over none."""
    return partial(viewing.point_at, target.spot if target else Spot())


def _purpose(target: Target) -> object:
    """What pressing a target would do, in a form that can be compared between two screens."""
    intent = target.intent
    if isinstance(intent, partial):
        return target.spot, intent.func, intent.args
    return target.spot, type(intent)


def _select(target: Target | None) -> Intent | None:
    return None if not target or target.spot.cell is None else commands.select(target.spot.cell)


def _scroll(points: float, canvas: Canvas) -> Intent:
    return partial(viewing.scroll_by, points, canvas.scrolling.most)
