"""The one loop, for the desktop and the browser: input, then a new state, then the picture."""

import gc
import random
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain

import pygame

from . import acting, errands, link, tour
from .display import Display
from .hosts import this_host
from .hosts.host import Blurred, Cancelled, File, Host, Kept, Link, News, Notice
from .input import pointer
from .input.keyboard import key_intent
from .intents import Ask, Intent, PickFile, Share
from .picture.canvas import Canvas
from .solver import Solver
from .state import playing, viewing
from .state.model import OPENING, Role, State

REPLY_SECONDS = 0.4  # Long enough to see one's own move land.
REPAINT_EVENTS = (pygame.WINDOWEXPOSED, pygame.WINDOWSIZECHANGED, pygame.VIDEORESIZE)


class App:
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
        pygame.font.init()
        self._touch = self.host.is_touched()
        # A fresh generator, because pygbag seeds the module's own with 1 on every visit.
        self.state = replace(state, seed=random.Random(seed).getrandbits(64), touch=self._touch)
        self.notice = notice
        self.running = True
        self._options, self._clock = options, clock
        self._now = self._moved_at = clock()
        self._deadline = 0.0
        self._pointer = pointer.Pointer()
        self._errands: deque[errands.Errand] = deque()
        self._has_address = not self.host.is_page
        self._loading_as: Role = "policy"
        self._ahead = self.solver.get_ahead(self.state)
        self._rehearsal = self.display.rehearse() if self.host.is_page else iter(())

    async def run(self) -> None:
        gc.freeze()  # What the imports made stays for good, so no collection need go through it.
        while self.running:
            started = time.perf_counter()
            self.frame()
            await self.host.next_frame(time.perf_counter() - started)

    def frame(self) -> bool:
        """One turn of the loop. Returns whether anything was drawn."""
        self._now = self._clock()
        self._deadline = time.perf_counter() + self.host.work_seconds
        self._run_errands()
        if not self._has_address:
            return False
        for event in self.host.events():
            self.handle(self._meaning_of(event))
        self.handle(self._pointer.tick(self.display.canvas, self._now))
        self._run_errands()
        if self.state.reply_is_due and self._now - self._moved_at >= REPLY_SECONDS:
            self._reply()
        self._canvas()
        drawn = self.display.paint(self._now)
        if not (drawn or self.display.is_busy or self._errands):
            self._get_ahead()
        return drawn

    def handle(self, intent: Intent | None) -> None:
        """Does what the user asked for. What cannot be done changes nothing but the notice."""
        if intent is None:
            return
        before = self.state
        try:
            if isinstance(intent, Ask):
                after = self._answer(intent)
            elif isinstance(intent, PickFile | Share):
                after = viewing.toggle_sheet("", before)
            else:
                after = intent(before)
            tour.check(after)
        except ValueError as error:
            self._say(str(error))
            return
        if viewing.is_deed(before, after):
            self.notice, self._loading_as = "", "policy"
        self.change(viewing.tidied(before, after))
        if isinstance(intent, PickFile):
            self._loading_as = intent.role
            self.host.pick_file(intent.role)
        elif isinstance(intent, Share):
            self._errands.append(
                errands.share(intent, after, self.solver, self.host, self._options)
            )

    def change(self, state: State) -> None:
        """The only place where the state changes."""
        old, new = self.state, playing.keeping_dropped_moves(self.state, state)
        self.state = new if new.touch == self._touch else replace(new, touch=self._touch)
        if (new.history, new.reply_is_due) != (old.history, old.reply_is_due):
            self._moved_at = self._now
        if (new.subject, new.method, new.lens) != (old.subject, old.method, old.lens):
            self._ahead = self.solver.get_ahead(new)
        old, new = old.outside_tour, new.outside_tour
        if self._has_address and (new.own, new.put_away) != (old.own, old.put_away):
            self.host.keep(*errands.memo(new))

    def _meaning_of(self, event: pygame.event.Event) -> Intent | None:
        if event.type == pygame.QUIT:
            self.running = False
        elif event.type in REPAINT_EVENTS:
            self.display.forget()
        elif event.type == pygame.WINDOWLEAVE:
            return self._pointer.leave()
        elif event.type == pygame.KEYDOWN:
            self._touch = False
            return key_intent(event, self.state, self._canvas())
        elif event.type in pointer.EVENTS:
            if event.type == pygame.MOUSEBUTTONDOWN:
                self._touch = bool(event.dict.get("touch"))
            return self._pointer.intent(event, self.display.canvas, self._now)
        return None

    def _hear(self, news: News) -> None:
        match news:
            case File():
                self._errands.append(errands.open_file(news, self._loading_as))
                self._loading_as = "policy"
            case Link(fragment):
                self._errands.append(self._open_link(fragment))
            case Kept():
                self._errands.append(errands.recall(news))
            case Notice(text):
                self._say(text)
            case Cancelled():
                self._loading_as = "policy"
            case Blurred():
                self.change(viewing.lose_focus(self.state))

    def _open_link(self, fragment: str) -> errands.Errand:
        state, remark = link.follow(fragment, self.state)
        self.change(state)
        self._has_address = True
        yield remark

    def _run_errands(self) -> None:
        for news in self.host.news():
            self._hear(news)
        while self._errands:
            try:
                for report in self._errands[0]:
                    if isinstance(report, str):
                        self._say(report)
                    elif callable(report):
                        self.change(viewing.tidied(self.state, report(self.state)))
                    elif time.perf_counter() > self._deadline:
                        return
            except ValueError as error:
                self._say(str(error))
            self._errands.popleft()

    def _answer(self, ask: Ask) -> State:
        steps = ask.action(self.solver, self.state)
        try:
            while next(steps) is None or time.perf_counter() < self._deadline:
                pass
        except StopIteration as done:
            return done.value
        raise ValueError("Your agent is still being asked about each position.")

    def _reply(self) -> None:
        self._moved_at = self._now  # If the user's function fails, it is not asked on every frame.
        try:
            self.change(self._answer(Ask(acting.computer_moves)))
        except ValueError as error:
            self._say(str(error))

    def _get_ahead(self) -> None:
        with suppress(ValueError):  # The scene has said why.
            for _ in chain(self._ahead, self._rehearsal):
                if time.perf_counter() > self._deadline:
                    return

    def _say(self, notice: str) -> None:
        """At the top of the panel, so that is brought into sight."""
        self.notice = notice
        if notice and self.state.scroll:
            self.change(replace(self.state, scroll=0.0))

    def _canvas(self) -> Canvas:
        return self.display.follow(self.state, self.notice, self._now, self._deadline)
