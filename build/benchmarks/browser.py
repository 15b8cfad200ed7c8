"""The built site in Chromium: the work in each frame, from reading input to the finished canvas."""

import json
import random
import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain

import numpy as np
from playwright.sync_api import sync_playwright
from website.command import built_site
from website.visit import DESKTOP, PHONE, Visit, launch

from benchmarks import Rows, agent_file
from benchmarks.startup import SLOWDOWN
from explain import positions
from explain.tictactoe.rules import is_finished, legal_moves
from game.saved import link

Action = Callable[[], object]
QUICK_REPLIES = "import game.app; game.app.REPLY_SECONDS = 0.17"  # Just after the fade.
THREAT = "v=2_moves=a1b2c1_mode=analyse"
NO_OUTLINE = """
import contextlib, game.display, game.picture.blocks, game.picture.canvas, game.screen.compose
for kind in game.picture.blocks.Block.__subclasses__():
    kind.part = lambda block: None
game.picture.canvas.Canvas.group = lambda *_: contextlib.nullcontext()
game.screen.compose.cell_name = game.display.spoken = game.display.happened = lambda *_: ""
game.display.Display._screen = property(lambda display: (display.scene, []))
"""
"""Stops a game from describing its screens, so that its page has no elements."""
OTHER_METHODS = ("shapley", "sverl-local", "value")


def rows() -> Rows:
    """Plays the self-contained site in a desktop window and on an emulated phone."""
    with built_site() as site, sync_playwright() as playwright:
        for device, options in ("1280 × 720", DESKTOP), ("phone", PHONE):
            with launch(playwright) as browser, launch(playwright) as other:
                timer, bare = (
                    Timer(Visit(b.new_context(**options), site)) for b in (browser, other)
                )
                for work, figure, target in chain(outline_cost(timer, bare), _measure(timer)):
                    yield f"Browser, {device}: {work}", figure, target


class Timer:
    """Times the frames of one tab, in milliseconds."""

    def __init__(self, tab: Visit) -> None:
        self.tab, self._luck = tab, random.Random(0)
        tab.settle()
        tab.page.evaluate("code => gameHost.pyodide.runPython(code)", QUICK_REPLIES)
        tab.page.evaluate("window.frames_ms = []; gameHost.onFrame = ms => frames_ms.push(ms); 0")

    def longest(self, start: str, actions: Iterable[Action]) -> list[float]:
        """For each action, the longest frame from it to the end of the reply and of the fade."""
        found, page = [], self.tab.page
        self.tab.open(start)
        page.wait_for_timeout(700)  # A person looks before moving.
        for action in actions:
            page.evaluate("frames_ms.length = 0")
            action()
            self.tab.settle()
            page.wait_for_timeout(170)
            found.append(page.evaluate("Math.max(...frames_ms)"))
        return found

    def keys(self, start: str, names: Iterable[str]) -> list[float]:
        """The longest frame for each key, pressed in turn from the link `start`."""
        return self.longest(start, (partial(self.tab.page.keyboard.press, n) for n in names))

    def clicks(self, start: str, *names: str) -> list[float]:
        """The longest frame for each control, clicked in turn from the link `start`."""
        return self.longest(start, (partial(self.tab.click, name) for name in names))

    def moves(self, start: str, count: int) -> list[float]:
        """The longest frame for each of `count` random moves. A finished game is started again."""

        def actions() -> Iterator[Action]:
            for _ in range(count):
                board = link.read(self.tab.settle()["link"])[0].history.board
                if is_finished(board):
                    board = link.read(self.tab.press("r")["link"])[0].history.board
                yield partial(
                    self.tab.page.keyboard.press, str(self._luck.choice(legal_moves(board)) + 1)
                )

        return self.longest(start, actions())


def _usual(times: list[float]) -> str:
    median, high = np.percentile(times, [50, 95])
    return f"{high:.1f} ms at the 95th percentile, median {median:.1f}"


def _worst(times: list[float]) -> str:
    return f"longest frame {max(times):.0f} ms"


def outline_cost(timer: Timer, bare: Timer) -> Rows:
    """Plays in two browsers by turns. `bare` has no page behind its canvas, and is then closed."""
    bare.tab.page.evaluate("code => gameHost.pyodide.runPython(code)", NO_OUTLINE)
    session = timer.tab.page.context.new_cdp_session(timer.tab.page)
    session.send("Performance.enable")
    times: dict[Timer, list[float]] = {timer: [], bare: []}
    for _ in range(16):
        for each, found in times.items():
            found += each.moves("", 6)
    bare.tab.page.close()
    spent = {
        each["name"]: each["value"] for each in session.send("Performance.getMetrics")["metrics"]
    }
    layout = 1000 * (spent["LayoutDuration"] + spent["RecalcStyleDuration"]) / len(times[timer])
    ratio = np.median(times[timer]) / np.median(times[bare])
    yield "a move with the page behind the canvas, over one without", f"{ratio:.2f} times", "1.1"
    yield "the browser's layout of that page, for a move and the answer", f"{layout:.1f} ms", ""


def _measure(timer: Timer) -> Rows:
    tab, keys = timer.tab, timer.keys
    yield "a move and the answer", _usual(timer.moves("", 100)), "8 ms"
    others = [ms for name in OTHER_METHODS for ms in timer.moves(f"v=2_method={name}", 7)]
    yield "the same with other methods", _usual(others), "16 ms"
    yield "the same with pairs", _usual(timer.moves("v=2_view=pairs", 10)), ""
    yield "the blindfold", _usual(keys(f"{THREAT}_view=blindfold", "123456789")), ""
    yield "changes of settings", _worst(keys(THREAT, "p[[]oupomupomgm")), "50 ms"
    agent = keys("v=2_view=agent", "p[[ovww") + keys("v=2_view=compare_moves=a1b2", "p[[o")
    yield "the Agent tab, mistakes and comparing", _worst(agent), "50 ms"
    wheel = [partial(tab.page.mouse.wheel, 0, by) for by in [40] * 8 + [-40] * 8]
    tab.page.mouse.move(
        tab.page.evaluate("innerWidth") - 100, tab.page.evaluate("innerHeight") - 150
    )
    scrolls = timer.longest("v=2_policy=q-learner_view=agent", wheel) + keys(
        THREAT, ["h", *["PageDown"] * 3, "e", *["PageDown"] * 2]
    )
    yield "scrolling", _worst(scrolls), "50 ms"
    yield "a puzzle", _worst(keys("v=2_puzzle=9", ["1", "2", "Enter", "Enter"])), "50 ms"
    mysteries = (f"v=2_challenge={number}" for number in (3, 7, 16))
    hints = [ms for start in mysteries for ms in timer.clicks(start, "example", "overall")]
    yield "a mystery agent's hints", _worst(hints), "50 ms"
    differences = keys("v=2_moves=a1b2_view=difference", "p[9m")
    differences += keys("v=2_view=overall-difference", "p[")
    yield "the difference views", _worst(differences), "50 ms"
    for size in 0.5, 5:
        waits: list[float] = []
        frames = timer.longest("", [partial(_load, tab, agent_file(size), waits)] * 3)
        yield f"opening a {size} MB file", f"{np.median(waits):.2f} s, {_worst(frames)}", "250 ms"
    yield "answering a question about a file", _worst(_changes_of_answer(timer)), "50 ms"
    yield "saving a picture", _worst(timer.longest(THREAT, [partial(_save, tab)] * 2)), "50 ms"
    width, height = tab.page.evaluate("[innerWidth, innerHeight]")
    resize = tab.page.set_viewport_size
    resizes = [partial(resize, {"width": width - by, "height": height - by}) for by in (10, 30, 0)]
    yield "resizing", _worst(timer.longest(THREAT, resizes)), "50 ms"
    session = tab.page.context.new_cdp_session(tab.page)
    session.send("Emulation.setCPUThrottlingRate", {"rate": SLOWDOWN})
    yield f"a move, slowed {SLOWDOWN} times", _usual(timer.moves("", 12)), ""


def _changes_of_answer(timer: Timer) -> list[float]:
    """The longest frame for each click on an answer, in the dialog about a 0.5 MB file."""
    tab, luck = timer.tab, random.Random(0)
    table = {board: [luck.random() for _ in range(9)] for board in positions()}

    def actions() -> Iterator[Action]:
        tab.drop("doubt.json", json.dumps(table))
        while "open file" not in (targets := tab.settle("s.sheet == 'question'")["targets"]):
            yield partial(tab.click, next(name for name in targets if name.startswith("answer ")))
            tab.page.wait_for_timeout(200)  # Slower than a double click.
        tab.press("Escape")

    return timer.longest("", actions())


def _load(tab: Visit, text: str, waits: list[float]) -> None:
    """Adds to `waits` the seconds from the drop to the first question, or to the agent's record."""
    tab.press("Escape")
    tab.drop("policy.json", text)
    started = time.perf_counter()
    tab.settle("s.sheet || s.spoken.includes('Loaded')")
    waits.append(time.perf_counter() - started)


def _save(tab: Visit) -> None:
    with tab.page.expect_download():
        tab.page.keyboard.press("s")
