"""Keeps the host's surface up to date with the state, doing no more than each frame needs."""

import time
from typing import Any

from .hosts.host import Host
from .picture.canvas import Canvas
from .picture.outline import Part
from .picture.shapes import Painter
from .saved import link
from .screen.compose import compose
from .screen.scene import Scene, busy_scene, scene_of
from .screen.speech import happened, spoken
from .solver import Pausable, Solver
from .state.model import State

PATIENCE_SECONDS = 0.25
"""How long the last scene, true of its own state, may stay while the next is worked out."""
UNHURRIED_SHARE = 0.05
"""How much of a frame's time goes to a screen that nobody is waiting for."""


class Display:
    """Turns states into scenes, scenes into shapes, and shapes into pixels."""

    def __init__(self, host: Host, solver: Solver) -> None:
        self.scene: Scene | None = None
        self.canvas = Canvas(1.0)
        self.painter = Painter()
        """A new one draws everything again, for a surface that has lost its pixels."""
        self._host, self._solver = host, solver
        self._wanted: tuple[State, str] | None = None
        self._work: Pausable[None] | None = None
        self._busy_since, self._is_busy = 0.0, False
        self._unhurried: tuple[State, str] | None = None
        self._composed_for: tuple[tuple[int, int], float] | None = None
        """The window that the canvas was laid out for."""
        self._has_changed = self._report_is_due = False
        self._told: tuple[Scene, list[Part]] | None = None
        """The last finished screen that the host has had a report of."""
        self.measure()

    @property
    def is_working(self) -> bool:
        """Whether the scene for the latest state is still being worked out."""
        return self._work is not None

    def measure(self) -> None:
        """Takes the host's surface at its present size. In a page that is slow, so it is kept."""
        self._surface = self._host.surface()
        self.window = self._surface.size, self._host.ratio()
        """The size of the surface in pixels, and how many of them make a point."""
        self.has_motion = self._host.allows_motion()

    def take_time_over(self, state: State, notice: str) -> None:
        """Nobody is waiting for this state's screen, so it may take three short frames."""
        self._unhurried = None if self.is_working else (state, notice)

    def follow(
        self, state: State, notice: str, has_task: bool, now: float, deadline: float
    ) -> None:
        """Works towards the state's scene until the deadline, and lays out what there is."""
        if (state, notice) != self._wanted:
            self._busy_since = self._busy_since if self.is_working else now
            self._wanted = state, notice
            self._work = self._make_screen(state, notice)
        if self._wanted == self._unhurried:
            deadline = time.perf_counter() + UNHURRIED_SHARE * self._host.work_seconds
        for share in self._work or ():
            if time.perf_counter() >= deadline:
                if now - self._busy_since >= PATIENCE_SECONDS:
                    self._lay_out(busy_scene(state, share, notice))
                break
        else:
            self._work = None
        was_busy, self._is_busy = self._is_busy, self.is_working or has_task or state.reply_is_due
        if self.scene and self._composed_for != self.window:
            self._lay_out(self.scene)
        elif self.scene and self._is_busy != was_busy:
            self._has_changed = True

    def _make_screen(self, state: State, notice: str) -> Pausable[None]:
        """Works out the scene and lays it out. If there is no hurry, it pauses after each."""
        pause = [None] if (state, notice) == self._unhurried else []
        scene = yield from scene_of(state, self._solver, notice, self._host)
        yield from pause
        window, canvas = self.window, compose(scene, *self.window, self.canvas)
        yield from pause
        self.scene, self.canvas, self._composed_for, self._has_changed = scene, canvas, window, True

    def _lay_out(self, scene: Scene) -> None:
        self.scene, self.canvas = scene, compose(scene, *self.window, self.canvas)
        self._composed_for, self._has_changed = self.window, True

    def tell_host(self) -> None:
        """Call this once a frame. A change is reported in the next, which has less to paint."""
        if self._report_is_due:
            self._host.show(self.report)
            self._told = self._told if self.is_working else self._screen
        self._report_is_due = self._has_changed and not self._report_is_due
        self._has_changed = False

    def paint(self, now: float) -> bool:
        """Draws what has changed since the last frame, and returns whether anything had."""
        if parts := self.painter.paint(self._surface, self.canvas.shapes, now, self.has_motion):
            self._host.flip(parts)
        return bool(parts)

    def report(self) -> dict[str, Any]:
        """Describes the screen, for the page's address bar, its screen readers and its tests."""
        (scene, outline), canvas = self._screen, self.canvas
        state, values = scene.state, scene.content.boards[0].values
        news = happened(*self._told, scene, outline) if self._told else scene.notice
        return {
            "link": link.write(state),
            "spoken": spoken(scene, outline),
            "happened": "" if self.is_working else news,
            "busy": self._is_busy,
            "sheet": state.dialog or ("question" if state.imports else ""),
            "values": None if values is None else values.tolist(),
            "targets": {t.spot.name: tuple(t.rect) for t in reversed(canvas.targets) if t.rect},
            "scrolls": tuple(canvas.scrolling.rect) if canvas.scrolling.most else None,
            "outline": outline,
            "focus": self._wanted and self._wanted[0].focus,
        }

    @property
    def _screen(self) -> tuple[Scene, list[Part]]:
        assert self.scene
        return self.scene, self.canvas.outline
