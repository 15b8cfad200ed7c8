"""The built site in Chromium: the work in each frame, from reading input to the finished canvas."""

import random
from collections.abc import Callable, Iterable
from functools import partial

import numpy as np
from playwright.sync_api import sync_playwright
from website.command import built_site
from website.visit import DESKTOP, PHONE, Visit, launch

from benchmarks import Rows, full_policy_file

METHOD_LINKS = ["method=sverl-global", "method=shapley", "method=value", ""]


def rows() -> Rows:
    with built_site() as site, sync_playwright() as playwright:
        browser = launch(playwright)
        for device, options in ("1280 × 720", DESKTOP), ("phone", PHONE):
            with browser.new_context(**options) as context:
                for work, figure, target in _measure(Visit(context, site)):
                    yield f"Browser, {device}: {work}", figure, target


def _measure(tab: Visit) -> Rows:
    luck = random.Random(0)
    tab.settle()
    tab.page.evaluate("window.frames_ms = []; gameHost.onFrame = ms => frames_ms.push(ms); 0")

    def longest(link: str, actions: Iterable[Callable[[], object]]) -> list[float]:
        """For each action, the longest frame from it to the end of its fade."""
        found = []
        tab.open(link)
        for action in actions:
            tab.page.evaluate("frames_ms.length = 0")
            action()
            tab.settle()
            tab.page.wait_for_timeout(170)
            found.append(tab.page.evaluate("Math.max(...frames_ms)"))
        return found

    def keys(link: str, names: Iterable[str]) -> list[float]:
        return longest(link, (partial(tab.page.keyboard.press, name) for name in names))

    def moves(link: str, games: int) -> list[float]:
        return [ms for _ in range(games) for ms in keys(link, luck.sample("123456789", 5))]

    def usual(times: list[float]) -> str:
        median, high = np.percentile(times, [50, 95])
        return f"{high:.1f} ms at the 95th percentile, median {median:.1f}"

    def worst(times: list[float]) -> str:
        return f"longest frame {max(times):.0f} ms"

    by_method = [moves(link, 12) for link in METHOD_LINKS]
    yield "a move", usual(max(by_method, key=lambda times: np.percentile(times, 95))), "16 ms"
    changes = [ms for link in METHOD_LINKS for ms in keys(f"moves=a1b2c1_{link}", "p[[]oupoupomg")]
    yield "policy, method, opponent, training", worst(changes), "50 ms"
    yield "the blindfold", usual(keys("moves=a1b2c1_view=blindfold", "123456789" * 2)), ""
    yield "a move with pairs", usual(moves("view=pairs", 4)), ""
    yield "overall and mistakes", worst(keys("policy=random", "vovww")), ""
    yield "loading a policy file", worst(longest("", [partial(_load, tab)] * 3)), "50 ms"
    yield "saving a picture", worst(keys("moves=a1b2c1", "ss")), ""
    width, height = tab.page.evaluate("[innerWidth, innerHeight]")
    resize = tab.page.set_viewport_size
    resizes = [partial(resize, {"width": width - by, "height": height - by}) for by in (10, 30, 0)]
    yield "resizing", worst(longest("moves=a1b2c1", resizes)), ""


def _load(tab: Visit) -> None:
    tab.press("Escape")
    tab.drop("policy.json", full_policy_file())
    tab.settle("s.spoken.includes('Loaded')")
