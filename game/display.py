"""Keeps the host's surface up to date with the state, doing no more than each frame needs."""

import time
from dataclasses import replace
from typing import Any

from . import link
from .hosts.host import Host
from .input.keyboard import next_stop
from .picture.canvas import Canvas
from .picture.fade import Fade
from .picture.shapes import Painter
from .screen.compose import compose
from .screen.scene import Scene, busy_scene, scene_of, spoken
from .solver import Solver, Steps
from .state.history import History
from .state.model import Match, State

PATIENCE_SECONDS = 0.25
"""How long the last scene, true of its own state, may stay while the next is worked out."""
REHEARSED = (
    (6, 4, 8, 7, 0, 1),
    (4, 0, 2, 6, 5, 3),
    (1, 2, 3, 4, 5, 6),
    (0, 4, 7, 3, 5, 2, 6, 8, 1),
)


class Display:
    def __init__(self, host: Host, solver: Solver) -> None:
        self.scene: Scene | None = None
        self.canvas = Canvas(1.0)
        self._host, self._solver, self._surface = host, solver, host.surface()
        self._wanted: tuple[State | None, str] = None, ""
        self._steps: Steps[Scene] | None = None
        self._busy_since = 0.0
        self._composed: object = None
        self._painted: Canvas | None = None
        self._fade, self._painter = Fade(), Painter()

    @property
    def is_busy(self) -> bool:
        return self._steps is not None

    def follow(self, state: State, notice: str, now: float, deadline: float) -> Canvas:
        """Works towards the state's scene until the deadline, and lays out what there is."""
        was_busy, scene = self.is_busy, self.scene
        if state is not self._wanted[0] or notice != self._wanted[1]:
            self._wanted = state, notice
            self._steps = scene_of(state, self._solver, notice, self._host.is_page)
            self._busy_since = self._busy_since if was_busy else now
        if self._steps:
            try:
                share = next(self._steps)
                while time.perf_counter() < deadline:
                    share = next(self._steps)
                if now - self._busy_since >= PATIENCE_SECONDS:
                    self.scene = busy_scene(state, share, notice)
            except StopIteration as done:
                self.scene, self._steps = done.value, None
        self._surface = self._host.surface()  # Before `show`, after which a page must lay out anew.
        window = self._surface.get_size(), self._host.ratio()
        if window != self._composed:
            self.forget()
        if self.scene and (self.scene is not scene or window != self._composed):
            self.canvas, self._composed = compose(self.scene, *window, self.canvas), window
            self._host.show(self.report)
        elif self.scene and self.is_busy != was_busy:
            self._host.show(self.report)
        return self.canvas

    def paint(self, now: float) -> bool:
        """Returns whether anything was drawn."""
        if not self.scene or (self.canvas is self._painted and self._fade.is_over):
            return False
        self._painted, shapes = self.canvas, self._fade.apply(self.canvas.shapes, now)
        if parts := self._painter.paint(self._surface, shapes):
            self._host.flip(parts)
        return bool(parts)

    def rehearse(self) -> Steps[None]:
        """Draws a few games off screen, since a browser is slow at whatever it does for the first
        time."""
        assert self.scene
        state, canvas = self.scene.state, self.canvas
        surface, painter = self._surface.copy(), Painter()
        for moves in REHEARSED:
            for at in range(1, len(moves) + 1):
                state = replace(state, match=Match(History(moves=moves[:at], at=at)), tour=None)
                scene = yield from scene_of(state, self._solver, "", self._host.is_page)
                canvas = compose(scene, surface.get_size(), self._host.ratio(), canvas)
                yield None
                painter.paint(surface, canvas.shapes)
                yield None

    def forget(self) -> None:
        """For when the surface is new, or has lost its pixels."""
        self._painted = None
        self._painter.forget()

    def report(self) -> dict[str, Any]:
        """The screen, for the page's address bar, its screen readers and its tests."""
        assert self.scene
        state, values, canvas = self.scene.state, self.scene.story.values, self.canvas
        focused = next((t.label for t in canvas.targets if t.spot.name == state.focus), "")
        return {
            "link": link.write(state),
            "spoken": spoken(self.scene, focused),
            "busy": self.is_busy or state.reply_is_due,
            "sheet": state.sheet,
            "values": None if values is None else values.tolist(),
            "targets": {t.spot.name: tuple(t.rect) for t in reversed(canvas.targets) if t.rect},
            "scrolls": tuple(canvas.scrolling.rect) if canvas.scrolling.most else None,
            "tabs_out": {
                "forward": not next_stop(1, state, canvas),
                "backward": not next_stop(-1, state, canvas),
            },
        }
