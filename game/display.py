"""Keeps the host's surface up to date with the state, doing no more than each frame needs."""

import time
from typing import Any

from . import link
from .hosts import Host
from .input.keyboard import next_stop
from .picture.canvas import Canvas
from .picture.shapes import Fade, Painter
from .screen.compose import compose
from .screen.layout import layout_for
from .screen.scene import Scene, busy_scene, scene_of, spoken
from .solver import Pausable, Solver
from .state.model import State

PATIENCE_SECONDS = 0.25
"""How long the last scene, true of its own state, may stay while the next is worked out."""


class Display:
    """Turns states into scenes, scenes into shapes, and shapes into pixels."""

    def __init__(self, host: Host, solver: Solver) -> None:
        self.scene: Scene | None = None
        self.canvas = Canvas(1.0)
        self.is_small = False
        """Whether the window has one of the layouts for phones."""
        self._host, self._solver = host, solver
        self._wanted: tuple[State | None, str] = None, ""
        self._work: Pausable[Scene] | None = None
        self._busy_since, self._is_busy = 0.0, False
        self._window = (0, 0), 1.0
        self._composed: Scene | None = None
        self._painted: Canvas | None = None
        self._fade, self._painter = Fade(), Painter()
        self.measure()

    @property
    def is_working(self) -> bool:
        """Whether the scene for the latest state is still being worked out."""
        return self._work is not None

    def measure(self) -> None:
        """Takes the host's surface at its present size."""
        self._surface = self._host.surface()
        size, ratio = window = self._surface.get_size(), self._host.ratio()
        if window != self._window:
            self._window, self._composed = window, None
            self.is_small = layout_for(size, ratio).kind != "wide"
            self.forget()

    def follow(
        self, state: State, notice: str, has_task: bool, now: float, deadline: float
    ) -> None:
        """Works towards the state's scene until the deadline, and lays out what there is."""
        if state is not self._wanted[0] or notice != self._wanted[1]:
            self._busy_since = self._busy_since if self.is_working else now
            self._wanted = state, notice
            self._work = scene_of(state, self._solver, notice, self._host)
        if self._work:
            try:
                share = next(self._work)
                while time.perf_counter() < deadline:
                    share = next(self._work)
                if now - self._busy_since >= PATIENCE_SECONDS:
                    self.scene = busy_scene(state, share, notice)
            except StopIteration as done:
                self.scene, self._work = done.value, None
        was_busy, self._is_busy = self._is_busy, self.is_working or has_task
        if self.scene and self.scene is not self._composed:
            self.canvas, self._composed = compose(self.scene, *self._window), self.scene
            self._host.show(self.report)
        elif self.scene and self._is_busy != was_busy:
            self._host.show(self.report)

    def paint(self, now: float) -> bool:
        """Draws what has changed since the last frame, and returns whether anything had."""
        if not self.scene or (self.canvas is self._painted and self._fade.is_over):
            return False
        self._painted, shapes = self.canvas, self._fade.apply(self.canvas.shapes, now)
        if parts := self._painter.paint(self._surface, shapes):
            self._host.flip(parts)
        return bool(parts)

    def forget(self) -> None:
        """Makes the next frame draw everything. It is for a surface that has lost its pixels."""
        self._painted, self._painter = None, Painter()

    def report(self) -> dict[str, Any]:
        """Describes the screen, for the page's address bar, its screen readers and its tests."""
        assert self.scene
        state, values, canvas = self.scene.state, self.scene.content.values, self.canvas
        focused = next((t.label for t in canvas.targets if t.spot.name == state.focus), "")
        return {
            "link": link.write(state),
            "spoken": spoken(self.scene, focused),
            "busy": self._is_busy or state.reply_is_due,
            "sheet": state.dialog or ("question" if state.imports else ""),
            "values": None if values is None else values.tolist(),
            "targets": {t.spot.name: tuple(t.rect) for t in reversed(canvas.targets) if t.rect},
            "scrolls": tuple(canvas.scrolling.rect) if canvas.scrolling.most else None,
            "tabs_out": {
                "forward": not next_stop(1, state, canvas),
                "backward": not next_stop(-1, state, canvas),
            },
        }
