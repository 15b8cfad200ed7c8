"""How soon the self-contained site is there, beside the site of an earlier commit.

Both are served as a static host would, gzipped and with a ten-minute cache, at 10 Mbit/s.
"""

import functools
import gzip
import io
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from playwright.sync_api import Playwright, sync_playwright
from website.command import RUNTIME, build
from website.hosting import Handler, hosted
from website.visit import DESKTOP, launch_options

from benchmarks import ROOT, Rows

BASELINE = "e77a0cf"
BYTES_A_SECOND = 10e6 / 8
CHUNK = 16_384
REPEATS = 3
LINK = "#v=2_moves=a1b2c1b1"
SLOWDOWN = 4
VISITOR = """window.seen = {};
(function look() {
    const note = (name) => (seen[name] ??= performance.now() / 1000);
    const isLive = window.gameHost?.state?.values && !gameHost.state.busy && cover.hidden;
    if (isLive) note("game");
    if (!seen.screen && (isLive || document.querySelector("#stage img"))) {
        note("screen");
        const key = { key: "7", code: "Digit7", keyCode: 55, bubbles: true };
        if (window.plays) canvas.dispatchEvent(new KeyboardEvent("keydown", key));
    }
    if (window.spoken?.textContent.includes("O played")) note("answer");
    requestAnimationFrame(look);
})()"""
"""Notes when each thing appears. With `plays`, it plays a corner once it sees the board."""


class Timing(NamedTuple):
    """Seconds from the request for the page, and the megabytes sent before the whole game."""

    screen: float
    answer: float
    game: float
    megabytes: float


class SlowHost(Handler):
    """All connections share one line. `sent` has the time and the size of each chunk."""

    cache_control = "max-age=600"
    sent: list[tuple[float, int]]
    _lock = threading.Lock()

    def send_head(self) -> Any:
        """Answers with the file gzipped, or with 304 if the browser has it."""
        path = Path(self.translate_path(self.path))
        path = path / "index.html" if path.is_dir() else path
        if not path.is_file():
            return self.send_error(404)
        body, tag = _gzipped(path), f'"{path.stat().st_mtime_ns}"'
        unchanged = self.headers["If-None-Match"] == tag
        self.send_response(304 if unchanged else 200)
        self.send_header("Content-Type", self.guess_type(path))
        self.send_header("Content-Encoding", "gzip")
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", tag)
        self.end_headers()
        return None if unchanged else io.BytesIO(body)

    def copyfile(self, source: Any, outputfile: Any) -> None:
        """Sends each chunk when the line is free."""
        while chunk := source.read(CHUNK):
            with self._lock:
                # A late wake-up is made good, so the line keeps its rate on a busy machine.
                free = max(self.sent[-1][0] if self.sent else 0, time.time() - 0.02)
                self.sent.append((due := free + len(chunk) / BYTES_A_SECOND, len(chunk)))
            time.sleep(max(0, due - time.time()))
            outputfile.write(chunk)


def rows() -> Rows:
    """Visits the two sites in turns, so that both meet the same load on the machine."""
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        sites = Path(folder, "ours"), Path(folder, "baseline")
        build(sites[0], RUNTIME)
        _build_baseline(Path(folder, "source"), sites[1])
        runs = [[_visits(playwright, site, "", 3) for site in sites] for _ in range(REPEATS)]
        linked, old_linked = (_visits(playwright, site, LINK)[0] for site in sites)
        slow, old_slow = (_visits(playwright, site, "", slowdown=SLOWDOWN)[0] for site in sites)
    (first, again, third), (old, old_again, old_third) = (
        [_median(visit) for visit in zip(*site, strict=True)] for site in zip(*runs, strict=True)
    )
    for work, ours, theirs, target in (
        ("the coloured first screen", first.screen, old.screen, "0.1"),
        ("a first move, answered and explained", first.answer, old.answer, "0.2"),
        ("the whole game", first.game, old.game, "0.8"),
        ("the whole game, from a link", linked.game, old_linked.game, "0.8"),
        ("the whole game, on a return visit", again.game, old_again.game, "0.8"),
        ("the whole game, on a third visit", third.game, old_third.game, ""),
        (f"slowed {SLOWDOWN} times, the first screen", slow.screen, old_slow.screen, ""),
        (f"slowed {SLOWDOWN} times, a first move", slow.answer, old_slow.answer, ""),
        (f"slowed {SLOWDOWN} times, the whole game", slow.game, old_slow.game, ""),
    ):
        figure = f"{ours / theirs:.2f} of {BASELINE} ({ours:.2f} s against {theirs:.2f})"
        yield f"Site: {work}", figure, target
    sent = f"{first.megabytes:.2f} MB against {old.megabytes:.2f}"
    yield "Site: bytes before the whole game", sent, "5.5 MB"


def _median(timings: Sequence[Timing]) -> Timing:
    return Timing(*map(statistics.median, zip(*timings, strict=True)))


def _build_baseline(source: Path, site: Path) -> None:
    """The earlier commit's site, on the same runtime as ours."""
    run = functools.partial(subprocess.run, check=True, stdout=subprocess.PIPE)
    source.mkdir()
    run(["tar", "-x", "-C", source], input=run(["git", "-C", ROOT, "archive", BASELINE]).stdout)
    run([sys.executable, source / "build/web.py", "--runtime", RUNTIME, "--out", site])


def _visits(
    playwright: Playwright, site: Path, link: str, count: int = 1, slowdown: int = 1
) -> list[Timing]:
    """Visits by one new profile, with a restart of the browser before each. The first one plays."""
    for path in site.rglob("*.*"):
        _gzipped(path)
    sent: list[tuple[float, int]] = []
    host = type("Host", (SlowHost,), {"sent": sent})
    timings = []
    with hosted(site, handler=host) as address, tempfile.TemporaryDirectory() as profile:
        for visit in range(count):
            plays = visit == 0 and not link
            options = launch_options() | DESKTOP
            with playwright.chromium.launch_persistent_context(profile, **options) as context:
                page = context.pages[0]
                page.add_init_script(f"window.plays = {int(plays)}; {VISITOR}")
                session = context.new_cdp_session(page)
                session.send("Emulation.setCPUThrottlingRate", {"rate": slowdown})
                page.wait_for_timeout(1000)  # The browser's own start.
                page.goto(address + link, wait_until="commit")
                page.wait_for_function("seen.game && (seen.answer || !plays)", polling=250)
                if visit < count - 1:
                    page.wait_for_timeout(2000)  # A short stay, in which caches are written.
                seen, start = page.evaluate("[seen, performance.timeOrigin / 1000]")
            size = sum(size for at, size in sent if at <= start + seen["game"])
            timings.append(Timing(seen["screen"], seen.get("answer", 0), seen["game"], size / 1e6))
    return timings


@functools.cache
def _gzipped(path: Path) -> bytes:
    return gzip.compress(path.read_bytes(), 6)
