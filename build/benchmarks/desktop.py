"""The command and the window. Without SDL_VIDEODRIVER set, the window is SDL's dummy one."""

import contextlib
import multiprocessing
import random
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import pygame

from benchmarks import ROOT, Rows, median_seconds
from game.app import App

MAIN = str(ROOT / "main.py")
TO_FIRST_FRAME = f"""
import os, sys, pygame
sys.path.insert(0, {str(ROOT)!r})
pygame.display.flip = lambda: os._exit(0)
from game.cli import main
main(["--board", "....O.X.X"])
"""
KEYS = {
    "a move": ("", "5 1 9 3 2 r"),
    "the blindfold": ("7 5 9 b", "1 2 3 4 5 6 7"),
    "a move with pairs": ("i", "5 1 9 3 2 r"),
    "overall": ("", "v"),
    "a stage of training": ("7 5 9", "] ] ] ] [ [ [ ["),
    "saving a picture": ("7 5 9", "s"),
}


def rows() -> Rows:
    numpy = ["-c", "import numpy"]
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for line, target in (
            ("explain X...O.... --method sverl-global", "2 ×"),
            ("explain X...O.... --png why.png", ""),
            ("table --out values.csv", ""),
            ("table --out values.csv --method shapley", ""),
            ("mistakes --policy random", ""),
        ):
            yield f"`{line}`, against importing numpy", _ratio([MAIN, *line.split()], numpy), target
        both = ["-c", "import os, numpy, pygame; os._exit(0)"]
        work = "Window, to the first coloured frame, against importing numpy and pygame"
        yield work, _ratio(["-c", TO_FIRST_FRAME], both), "2 ×"
        for work, (setup, keys) in KEYS.items():
            yield f"Window: {work}", f"{1000 * _frame_seconds(setup, keys):.1f} ms", ""
    app, sizes = App(), random.Random(0)

    def resize() -> None:
        pygame.display.set_mode((sizes.randint(700, 1900), sizes.randint(500, 1100)))
        app.frame()

    yield "Window: resizing", f"{1000 * median_seconds(resize, 31):.1f} ms", ""
    yield "Window: idle", f"{_idle_share():.1%} of a core", "2%"
    with multiprocessing.get_context("spawn").Pool(1) as pool:  # A process without shapiq in it.
        early, late = pool.apply(_peak_megabytes)
    figure = f"{early:.0f} MB after 2,000, {late:.0f} MB after 10,000"
    yield "Window: peak memory over changes of settings", figure, "200 MB, flat"


def _ratio(ours: list[str], theirs: list[str]) -> str:
    """Whole processes, in turns, so that both meet the same load."""
    run = partial(subprocess.run, check=True, capture_output=True)
    calls = [partial(run, [sys.executable, *arguments]) for arguments in (ours, theirs)]
    times = [[median_seconds(call, 1) for call in calls] for _ in range(15)]
    mine, base = map(statistics.median, zip(*times, strict=True))
    return f"{mine / base:.2f} × ({1000 * mine:.0f} ms)"


def _press(app: App, key: str) -> None:
    pygame.event.post(pygame.Event(pygame.KEYDOWN, key=pygame.key.key_code(key)))
    app.frame()


def _frame_seconds(setup: str, keys: str) -> float:
    app = App()
    for key in setup.split():
        _press(app, key)
    presses = iter(keys.split() * 24)
    return median_seconds(lambda: _press(app, next(presses)), 24)


def _idle_share(seconds: float = 4) -> float:
    app = App()
    app.frame()
    started = time.process_time()
    end = time.monotonic() + seconds
    for _frame in app.run().__await__():
        app.running = time.monotonic() < end
    return (time.process_time() - started) / seconds


def _peak_megabytes() -> tuple[float, float]:
    app, luck, peaks = App(), random.Random(0), []
    for key in "759":
        _press(app, key)
    for _ in range(10_000):
        _press(app, luck.choice("pmgouyl[]"))
        peaks.append(_high_water_mark())
    return peaks[1999], peaks[-1]


def _high_water_mark() -> float:
    """In megabytes, on Linux. getrusage would count the parent's peak too."""
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e6
