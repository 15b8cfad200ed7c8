"""The built site in Chromium: the work in each frame, from reading input to the finished canvas."""

import random
import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial

import numpy as np
from playwright.sync_api import sync_playwright
from website.command import built_site
from website.visit import DESKTOP, PHONE, Visit, launch

from benchmarks import Rows, agent_file
from explain.tictactoe.rules import is_finished, legal_moves
from game import link

Deed = Callable[[], object]
THREAT = "v=2_moves=a1b2c1_mode=analyse"
OTHER_METHODS = ("shapley", "sverl-local", "value")


def rows() -> Rows:
    with built_site() as site, sync_playwright() as playwright:
        browser = launch(playwright)
        for device, options in ("1280 × 720", DESKTOP), ("phone", PHONE):
            with browser.new_context(**options) as context:
                for work, figure, target in _measure(Timer(Visit(context, site))):
                    yield f"Browser, {device}: {work}", figure, target


class Timer:
    def __init__(self, tab: Visit) -> None:
        self.tab, self._luck = tab, random.Random(0)
        tab.settle()
        tab.page.evaluate("window.frames_ms = []; gameHost.onFrame = ms => frames_ms.push(ms); 0")

    def longest(self, start: str, deeds: Iterable[Deed]) -> list[float]:
        """For each deed, the longest frame from it to the end of the reply and of the fade."""
        found, page = [], self.tab.page
        self.tab.open(start)
        page.wait_for_timeout(700)  # A person looks before moving.
        for deed in deeds:
            page.evaluate("frames_ms.length = 0")
            deed()
            self.tab.settle()
            page.wait_for_timeout(170)
            found.append(page.evaluate("Math.max(...frames_ms)"))
        return found

    def keys(self, start: str, names: Iterable[str]) -> list[float]:
        return self.longest(start, (partial(self.tab.page.keyboard.press, n) for n in names))

    def moves(self, start: str, count: int) -> list[float]:
        """Random games, each played to its end."""

        def deeds() -> Iterator[Deed]:
            for _ in range(count):
                board = link.read(self.tab.settle()["link"])[0].history.board
                if is_finished(board):
                    board = link.read(self.tab.press("r")["link"])[0].history.board
                yield partial(
                    self.tab.page.keyboard.press, str(self._luck.choice(legal_moves(board)) + 1)
                )

        return self.longest(start, deeds())


def _usual(times: list[float]) -> str:
    median, high = np.percentile(times, [50, 95])
    return f"{high:.1f} ms at the 95th percentile, median {median:.1f}"


def _worst(times: list[float]) -> str:
    return f"longest frame {max(times):.0f} ms"


def _measure(timer: Timer) -> Rows:
    tab, keys = timer.tab, timer.keys
    yield "a move and the answer", _usual(timer.moves("", 100)), "8 ms"
    others = [ms for name in OTHER_METHODS for ms in timer.moves(f"v=2_method={name}", 20)]
    yield "the same with other methods", _usual(others), "16 ms"
    yield "the same with pairs", _usual(timer.moves("v=2_view=pairs", 20)), ""
    yield "the blindfold", _usual(keys(f"{THREAT}_view=blindfold", "123456789" * 2)), ""
    yield "changes of settings", _worst(keys(THREAT, "p[[]oupomupomgmykl")), "50 ms"
    agent = keys("v=2_view=agent", "p[[ovww") + keys("v=2_view=compare_moves=a1b2", "p[[o")
    yield "the Agent tab, mistakes and comparing", _worst(agent), "50 ms"
    wheel = [partial(tab.page.mouse.wheel, 0, by) for by in [40] * 8 + [-40] * 8]
    tab.page.mouse.move(
        tab.page.evaluate("innerWidth") - 100, tab.page.evaluate("innerHeight") - 150
    )
    scrolls = timer.longest("v=2_policy=q-learner_view=agent", wheel) + keys(THREAT, "hnnnenn")
    yield "scrolling", _worst(scrolls), "50 ms"
    for size in 0.5, 5:
        waits: list[float] = []
        frames = timer.longest("", [partial(_load, tab, agent_file(size), waits)] * 3)
        yield f"opening a {size} MB file", f"{np.median(waits):.2f} s, {_worst(frames)}", "50 ms"
    yield "saving a picture", _worst(timer.longest(THREAT, [partial(_save, tab)] * 2)), "50 ms"
    width, height = tab.page.evaluate("[innerWidth, innerHeight]")
    resize = tab.page.set_viewport_size
    resizes = [partial(resize, {"width": width - by, "height": height - by}) for by in (10, 30, 0)]
    yield "resizing", _worst(timer.longest(THREAT, resizes)), "50 ms"


def _load(tab: Visit, text: str, waits: list[float]) -> None:
    """Adds to `waits` the seconds from the drop to the agent's record."""
    tab.press("Escape")
    tab.drop("policy.json", text)
    started = time.perf_counter()
    tab.settle("s.spoken.includes('Loaded')")
    waits.append(time.perf_counter() - started)


def _save(tab: Visit) -> None:
    with tab.page.expect_download():
        tab.page.keyboard.press("s")
