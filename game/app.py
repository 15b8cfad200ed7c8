"""The one loop, for the desktop and the browser: input, then a new state, then the picture."""

import random
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import pygame

from . import TITLE
from .hosts import this_host
from .input.events import Pointer, key_action
from .picture.canvas import Canvas
from .picture.fade import Fade
from .picture.screen import Scene, compose, slide_png
from .picture.shapes import Painter
from .state import playing, viewing
from .state.loading import File, load
from .state.model import Action, State

REPLY_SECONDS = 0.9  # Long enough to see the colours that the policy is about to act on.
REPAINT_EVENTS = (pygame.WINDOWEXPOSED, pygame.WINDOWSIZECHANGED, pygame.VIDEORESIZE)


class App:
    def __init__(
        self, state: State | None = None, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self.host = this_host()
        pygame.font.init()
        pygame.display.set_caption(TITLE)
        # A fresh generator, because pygbag seeds the module's own with 1 on every visit.
        self.state = replace(state or State(), seed=random.Random().getrandbits(64))
        self.scene = Scene.of(self.state, busy=True)
        self.canvas = Canvas(1.0)
        self.running = True
        self._clock = clock
        self._pointer = Pointer(lambda: self._compose().targets)
        self._fade, self._painter = Fade(), Painter()
        self._now = self._changed_at = clock()
        self._deadline = 0.0
        self._job: object = None
        self._steps: Iterator[None] = iter(())
        self._loads: list[Iterator[Action | None]] = []
        self._view: object = None
        self._depths: tuple[float, ...] = ()
        self._painted: Canvas | None = None

    async def run(self) -> None:
        while self.running:
            started = time.perf_counter()
            self.frame()
            await self.host.next_frame(time.perf_counter() - started)

    def rehearse(self) -> None:
        """Draws a short game off screen, so that the first real moves find their sprites made."""
        surface, state = self.host.surface().copy(), self.state
        for cell in (6, 4, 8, 7):
            state = playing.press_cell(cell, state)
            scene = Scene.of(state)
            canvas = compose(scene, surface.get_size(), self.host.ratio(), scene.strengths)
            Painter().paint(surface, canvas.shapes)

    def frame(self) -> bool:
        """One turn of the loop. Returns whether anything was drawn."""
        self._now = self._clock()
        self._deadline = time.perf_counter() + self.host.work_seconds
        for news in self.host.news():
            self._receive(news)
        for event in pygame.event.get():
            self._receive(self._meaning_of(event))
        self._keep_loading()
        self.dispatch(self._pointer.long_press(self._now))
        if self.state.reply_is_due and self._now - self._changed_at >= REPLY_SECONDS:
            self.dispatch(playing.computer_moves)

        canvas = self._compose()
        if canvas is self._painted:
            return False
        self._painted = canvas
        if drawn := self._painter.paint(self.host.surface(), canvas.shapes):
            pygame.display.flip()
        return drawn

    def dispatch(self, action: Action | None) -> None:
        """The only place where the state changes."""
        if action is None:
            return
        old, new = self.state, action(self.state)
        try:
            _ = new.explainer
        except ValueError as error:  # The user's function fails under these settings.
            new = viewing.tell(str(error), old)
        if (new.history, new.reply_is_due) != (old.history, old.reply_is_due):
            self._changed_at = self._now
        self.state = replace(new, request="")
        if new.request:
            self.dispatch(partial(viewing.tell, self._carry_out(new)))

    def _receive(self, news: Action | File | None) -> None:
        if isinstance(news, File):
            self._loads.append(load(news, self.state.loading_as))
            self.dispatch(partial(replace, loading_as="policy"))
        else:
            self.dispatch(news)

    def _keep_loading(self) -> None:
        while self._loads:
            for action in self._loads[0]:
                self.dispatch(action)
                if time.perf_counter() > self._deadline:
                    return
            del self._loads[0]

    def _meaning_of(self, event: pygame.event.Event) -> Action | File | None:
        if event.type == pygame.QUIT:
            self.running = False
        elif event.type in REPAINT_EVENTS:
            self._repaint()
        elif event.type == pygame.KEYDOWN:
            return key_action(event)
        elif event.type == pygame.DROPFILE:
            return File(event.file)
        return self._pointer.action(event, self._now)

    def _carry_out(self, state: State) -> str:
        if state.request == "save":
            return self.host.save(slide_png(state))
        return self.host.copy(state) if state.request == "copy" else self.host.pick_file(state)

    def _is_ready(self) -> bool:
        """Works on the explainer's tables until they are done or this frame's time is up."""
        job = self.state.explainer, self.state.shown_method
        if job != self._job:
            self._job, self._steps = job, job[0].prepare(job[1])
        return all(time.perf_counter() < self._deadline for _ in self._steps)

    def _compose(self) -> Canvas:
        """The canvas for the present state, made anew only if something on it can differ."""
        changed = False
        if self.scene.state != self.state or self.scene.busy:
            self.scene, changed = Scene.of(self.state, busy=not self._is_ready()), True
        size, ratio = view = self.host.surface().get_size(), self.host.ratio()
        if view != self._view:
            self._view, changed = view, True
            self._repaint()
        depths = self._fade.towards(self.scene.strengths, self._now)
        if changed or depths != self._depths:
            self._depths, self.canvas = depths, compose(self.scene, size, ratio, depths)
        if changed:
            self.host.show(self.scene, self.canvas)
        return self.canvas

    def _repaint(self) -> None:
        self._painted = None
        self._painter.forget()
