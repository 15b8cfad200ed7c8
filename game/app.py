"""The one loop, for the desktop and the browser: input, then a new state, then the picture."""

import random
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

import pygame

from . import turns
from .commands import Intent, PickFile, Problem, Reference, Share, SolverAction
from .display import Display
from .hosts import this_host
from .hosts.host import (
    Cancelled,
    Files,
    Focused,
    Host,
    Kept,
    Link,
    News,
    Pasted,
    Pressed,
    Remembered,
    Scrolled,
)
from .input import focus, keyboard, pointer
from .opening import OPENING
from .picture.canvas import Canvas
from .picture.shapes import Painter
from .saved import link, pasted, snapshot
from .screen.layout import layout_for
from .solver import Solver, run_to_end
from .state import invariants, undo
from .state.agents import Role
from .state.model import State
from .tasks import Task
from .tasks.load import open_files
from .tasks.share import share

REPLY_SECONDS = 0.4  # Long enough to see one's own move land.
REPAINT_EVENTS = (pygame.WINDOWEXPOSED, pygame.WINDOWSIZECHANGED, pygame.VIDEORESIZE)


class App:
    """Holds the state, and runs the loop that changes it and shows it."""

    def __init__(
        self,
        state: State = OPENING,
        notice: str = "",
        options: Sequence[str] = (),
        clock: Callable[[], float] = time.monotonic,
        host: Host | None = None,
        seed: int | None = None,
    ) -> None:
        """`options` are those of the command line that a copied command must repeat."""
        self.host, self.solver = host or this_host(), Solver()
        self.display = Display(self.host, self.solver)
        self._touch = self.host.is_touched
        # A fresh generator, because pygbag seeds the module's own with 1 on every visit.
        self.state = replace(state, seed=random.Random(seed).getrandbits(64))
        self.notice = notice
        self.running = True
        self._options, self._clock = options, clock
        self._now = self._moved_at = clock()
        self._deadline = 0.0
        self._pointer, self._focus = pointer.Pointer(), focus.Keeper()
        self._tasks: deque[Task] = deque()
        self._has_address = not self.host.is_page
        self._before_reload: Kept | None = None
        self._kept: State | None = None
        self._loading_as: Role = "policy"
        self._idle_work = self.solver.precompute(self.state)

    def run(self) -> None:
        """Runs until the window is closed. A page takes each `step` itself: see main.py."""
        while self.running:
            self.step()

    def step(self) -> None:
        """Makes a frame, and tells the host how long that took."""
        started = time.perf_counter()
        self.frame()
        self.host.end_frame(time.perf_counter() - started)

    def frame(self) -> bool:
        """One turn of the loop. Returns whether anything was drawn."""
        self._now = self._clock()
        self._deadline = time.perf_counter() + self.host.work_seconds
        self.display.measure()
        for news in self.host.news():
            self._hear(news)
        if not self._has_address:
            return False
        if self.host.is_page:  # Before the input, so that it is not in a move's frame.
            self._keep_for_reload(self.state.with_preview)
        for event in self.host.events():
            self.handle(self._intent_of(event))
        self.handle(self._pointer.tick(self.display.canvas, self._now, self.display.has_motion))
        self._run_tasks()
        if self.state.reply_is_due and self._now - self._moved_at >= REPLY_SECONDS:
            self._reply()
        self._canvas()
        drawn = self.display.paint(self._now)
        self.display.tell_host()
        if not (drawn or self.display.is_working or self._tasks):
            self._use_idle_time()
        return drawn

    def handle(self, intent: Intent | None) -> None:
        """Does what the user asked for. What cannot be done changes nothing but the notice."""
        if intent is None:
            return
        before = self.state
        try:
            if isinstance(intent, SolverAction):
                after = self._solve(intent)
            elif isinstance(intent, PickFile | Share | Reference):
                after = replace(before, dialog="")
            else:
                after = intent(before)
            after = invariants.after_action(before, after)
        except ValueError as error:
            self._say(Problem(error))
            return
        if not invariants.only_moves_pointer(before, after):
            self.notice, self._loading_as = "", "policy"
        self.change(after)
        if isinstance(intent, PickFile):
            self._loading_as = intent.role
            self.host.pick_file(intent.role)
        elif isinstance(intent, Reference):
            self.host.open_reference(intent.name)
        elif isinstance(intent, Share):
            self._tasks.append(share(intent, after, self.solver, self.host, self._options))

    def change(self, state: State) -> None:
        """The only place where the state changes."""
        if state is self.state:
            return
        old, new = self.state, undo.keep_dropped_game(self.state, state)
        self.state = new
        if (new.history, new.reply_is_due) != (old.history, old.reply_is_due):
            self._moved_at = self._now
        if not invariants.only_moves_pointer(old, new):
            self._idle_work = self.solver.precompute(new)
            self._pointer.stop_glide()
        if new.achieved != old.achieved:
            self.host.remember(" ".join(sorted(new.achieved)))

    def _intent_of(self, event: pygame.event.Event) -> Intent | None:
        if event.type == pygame.QUIT:
            self.running = False
        elif event.type in REPAINT_EVENTS:
            self.display.measure()
            self.display.painter = Painter()
        elif event.type == pygame.WINDOWLEAVE:
            return self._pointer.leave()
        elif event.type == pygame.KEYDOWN:
            self._touch = False
            return keyboard.key_intent(event, self.state, self._canvas())
        elif event.type in pointer.EVENTS:
            if event.type == pygame.MOUSEBUTTONDOWN:
                self._touch = bool(event.dict.get("touch"))
            return self._pointer.intent(event, self.display.canvas, self._now)
        return None

    def _hear(self, news: News) -> None:
        match news:
            case Files(files):
                self._tasks.append(open_files(files, self._loading_as, lambda: self.state))
                self._loading_as = "policy"
            case Link(fragment):
                self._open_link(fragment)
            case Pasted(text):
                state, remark = pasted.follow(text, self.state)
                self.change(state)
                self._say(remark)
            case Kept():
                self._before_reload = news
            case Remembered(text):
                self.state = replace(self.state, achieved=self.state.achieved.union(text.split()))
            case str():
                self._say(news)
            case Cancelled():
                self._loading_as = "policy"
            case Focused(name):
                canvas = self._canvas()
                self.change(focus.move_to(name, self.state, canvas)(self.state))
            case Pressed(name):
                self.handle(keyboard.press(name, self._canvas()))
            case Scrolled(pixels):
                self.change(replace(self.state, scroll=pixels / self.display.canvas.scale))

    def _open_link(self, fragment: str) -> None:
        """Opens the page's address. After a reload, that brings back all that was kept."""
        kept, self._before_reload, self._has_address = self._before_reload, None, True
        if kept:
            state, self.notice = snapshot.restore(kept, fragment, self.state)
        else:
            state, self.notice = link.follow(fragment, self.state)
        self.change(state)

    def _keep_for_reload(self, state: State) -> None:
        if not (self._kept and invariants.only_moves_pointer(self._kept, state)):
            self._kept = state
            self.host.keep(*snapshot.write(state))

    def _run_tasks(self) -> None:
        """Runs tasks until the frame's time is up, or until one has a notice to be seen."""
        while self._tasks:
            try:
                for report in self._tasks[0]:
                    if isinstance(report, str):
                        self._say(report)
                        return
                    if isinstance(report, State):
                        self.change(invariants.after_action(self.state, report))
                    elif time.perf_counter() > self._deadline:
                        return
            except ValueError as error:
                self._say(Problem(error))
            self._tasks.popleft()

    def _solve(self, intent: SolverAction) -> State:
        work = intent.action(self.solver, self.state)
        return run_to_end(work, lambda: time.perf_counter() < self._deadline)

    def _reply(self) -> None:
        self._moved_at = self._now  # If the user's function fails, it is not asked on every frame.
        try:
            self.change(self._solve(SolverAction(turns.computer_move)))
            self.display.take_time_over(self.state, self.notice)
        except ValueError as error:
            self._say(Problem(error))

    def _use_idle_time(self) -> None:
        with suppress(ValueError):  # The scene has said why.
            for _ in self._idle_work:
                if time.perf_counter() > self._deadline:
                    return

    def _say(self, notice: str) -> None:
        """Shows a notice at the top of the panel, and scrolls there."""
        self.notice = notice
        if notice and self.state.scroll:
            self.change(replace(self.state, scroll=0.0))

    def _canvas(self) -> Canvas:
        """The canvas, brought as far up to date with the state as this frame allows."""
        is_small = layout_for(*self.display.window).kind != "wide"
        if (self.state.touch, self.state.is_small) != (self._touch, is_small):
            self.change(replace(self.state, touch=self._touch, is_small=is_small))
        self.display.follow(self.state, self.notice, bool(self._tasks), self._now, self._deadline)
        if not (self.display.is_working or self.state.reply_is_due):
            self.change(self._focus.keep(self.state, self.display.canvas))
        return self.display.canvas
