"""Times the desktop window. Unless SDL_VIDEODRIVER is set, it is SDL's invisible dummy window."""

import compileall
import contextlib
import multiprocessing
import random
import tempfile
import time
from functools import partial
from pathlib import Path

import pygame

from benchmarks import ROOT, Rows, median_seconds, process_ratio
from game.app import App
from game.state.model import COMPARE
from game.state.viewing import toggle_lens

TO_FIRST_FRAME = f"""
import os, sys, pygame
sys.path.insert(0, {str(ROOT)!r})
pygame.Window = type("Window", (pygame.Window,), {{"flip": lambda self: os._exit(0)}})
from game.cli import main
sys.exit(main(sys.argv[1:]) or 1)
"""
KEYS = {
    "a move": ("a", "5 1 9 3 2 r"),
    "the blindfold": ("a 7 5 9 b", "1 2 3 4 5 6 7"),
    "a move with pairs": ("a i", "5 1 9 3 2 r"),
    "a stage of training": ("a 7 5 9 p", "[ [ [ [ [ ] ] ] ] ]"),
    "saving a picture": ("a 7 5 9", "s"),
}


def rows() -> Rows:
    """Measures the window's start, its answer to keys, its idle load and its memory."""
    for package in "explain", "game":  # As an install does. numpy and pygame are compiled too.
        compileall.compile_dir(ROOT / package, quiet=1)
    both = ["-c", "import os, numpy, pygame; os._exit(0)"]
    for opening, options in ("a position", ["--board", "....O.X.X"]), ("a new game", []):
        work = f"Window, to the first colours of {opening}, against importing numpy and pygame"
        yield work, process_ratio(["-c", TO_FIRST_FRAME, *options], both), "2 ×"
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for work, (setup, keys) in KEYS.items():
            yield f"Window: {work}", f"{1000 * _key_seconds(setup, keys):.1f} ms", ""
    app, sizes = _app(), random.Random(0)

    def resize() -> None:
        app.host.window.size = sizes.randint(700, 1900), sizes.randint(500, 1100)  # type: ignore[attr-defined]
        app.frame()

    yield "Window: resizing", f"{1000 * median_seconds(resize, 31):.1f} ms", ""
    yield "Window: idle", f"{_idle_share():.1%} of a core", "2%"
    with multiprocessing.get_context("spawn").Pool(1) as pool:  # A process without shapiq in it.
        early, late = pool.apply(_peak_megabytes)
    figure = f"{early:.0f} MB after 2,000, {late:.0f} MB after 10,000"
    yield "Window: peak memory over changes of settings", figure, "200 MB, flat"


def _app() -> App:
    """A game that does all its work within one frame, so that a frame's time is the whole wait."""
    app = App()
    app.host.work_seconds = float("inf")
    for _ in "draw", "get ahead":
        app.frame()
        time.sleep(0.2)
    app.frame()
    return app


def _press(app: App, key: str) -> None:
    pygame.event.post(pygame.Event(pygame.KEYDOWN, key=pygame.key.key_code(key)))
    app.frame()


def _key_seconds(setup: str, keys: str) -> float:
    app = _app()
    for key in setup.split():
        _press(app, key)
    presses = iter(keys.split() * 24)
    return median_seconds(lambda: _press(app, next(presses)), 24)


def _idle_share(seconds: float = 4) -> float:
    app = _app()
    started = time.process_time()
    pygame.time.set_timer(pygame.QUIT, round(1000 * seconds), loops=1)
    app.run()
    return (time.process_time() - started) / seconds


def _peak_megabytes() -> tuple[float, float]:
    app, luck, peaks = _app(), random.Random(0), []
    for key in "a759":
        _press(app, key)
    for count in range(10_000):
        if count % 500 == 0:  # A comparison holds two more explainers.
            app.handle(partial(toggle_lens, COMPARE))
        _press(app, luck.choice("pmgou[]"))
        peaks.append(_high_water_mark())
    return peaks[1999], peaks[-1]


def _high_water_mark() -> float:
    """In megabytes, on Linux. getrusage would count the parent's peak too."""
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e6
