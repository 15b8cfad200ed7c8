"""How soon the self-contained site is there, and where a return visit's time goes.

It is served as a static host would, gzipped and with a ten-minute cache, at 10 Mbit/s.
"""

import functools
import gzip
import io
import statistics
import tempfile
import threading
import time
from itertools import pairwise
from pathlib import Path
from typing import Any

from playwright.sync_api import Playwright, sync_playwright
from website.command import RUNTIME, build
from website.exercises import LESSON, exercise_links
from website.hosting import Handler, hosted
from website.visit import DESKTOP, launch_options

from benchmarks import Rows

MEGABITS = 10
SLOW_MEGABITS = 0.8
CHUNK = 16_384
REPEATS = 3
SLOWDOWN = 4
VISITOR = """window.seen = {};
const note = (name) => (seen[name] ??= performance.now() / 1000);
Object.defineProperty(window, "gameHost", { configurable: true, set(host) {
    const { news } = host;  // The loop's first frame asks for it.
    host.news = () => (note("imports"), news());
    Object.defineProperty(window, "gameHost", { value: host });
} });
(function look() {
    const isLive = window.gameHost?.state && !gameHost.state.busy && cover.hidden;
    if (isLive) note("game");
    if (!seen.screen && (isLive || document.querySelector("#stage img"))) {
        note("screen");
        const key = { key: "7", code: "Digit7", keyCode: 55, bubbles: true };
        if (window.plays) canvas.dispatchEvent(new KeyboardEvent("keydown", key));
    }
    if (document.querySelector("#stage canvas")) note("mark");
    if (window.spoken?.textContent.includes("O played")) note("mark"), note("answer");
    for (const { name, startTime } of performance.getEntriesByType("mark")) {
        seen[name] = startTime / 1000;
    }
    requestAnimationFrame(look);
})()"""
"""Notes when each thing appears. With `plays`, it plays a corner once it sees the board."""
STAGES = {
    "interpreter": "the page and the interpreter",
    "numpy": "importing numpy",
    "pygame": "importing pygame",
    "imports": "our imports",
    "game": "the first solve and its screen",
}
"""In order, by the moment at which each ends. loaders/bundled.js marks the first three."""

Visit = dict[str, float]
"""When each thing was seen, in seconds from the request for the page, and the "megabytes" sent."""


class SlowHost(Handler):
    """All connections share one line. `sent` has the time and the size of each chunk."""

    cache_control = "max-age=600"
    megabits: float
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
                self.sent.append((due := free + 8e-6 * len(chunk) / self.megabits, len(chunk)))
            time.sleep(max(0, due - time.time()))
            outputfile.write(chunk)


def rows() -> Rows:
    """Times in seconds. A ratio is to something that the same visit had to do in any case."""
    exercise = "#" + exercise_links(LESSON.read_text("utf-8"))[0]
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        build(Path(folder, "web"), RUNTIME)
        visits = functools.partial(_visits, playwright, Path(folder, "web"))
        runs = [visits(count=2) for _ in range(REPEATS)]
        (linked,) = visits(link=exercise)
        (slow,) = visits(slowdown=SLOWDOWN)
        (thin,) = visits(megabits=SLOW_MEGABITS, until="answer")
    first, again = (
        {name: statistics.median(visit[name] for visit in alike) for name in alike[0]}
        for alike in zip(*runs, strict=True)
    )
    for work, seconds, target in (
        ("the coloured first screen", first["screen"], "1 s"),
        ("a first move, answered and explained", first["answer"], ""),
        ("an exercise's picture", linked["screen"], "1 s"),
        (f"slowed {SLOWDOWN} times, the first screen", slow["screen"], ""),
        (f"slowed {SLOWDOWN} times, a first move", slow["answer"], ""),
        (f"slowed {SLOWDOWN} times, the whole game", slow["game"], ""),
        (f"at {SLOW_MEGABITS} Mbit/s, the first screen", thin["screen"], ""),
        (f"at {SLOW_MEGABITS} Mbit/s, from a move to its mark", thin["mark"] - thin["screen"], ""),
        (f"at {SLOW_MEGABITS} Mbit/s, and to its answer", thin["answer"] - thin["screen"], ""),
    ):
        yield f"Site: {work}", f"{seconds:.2f} s", target
    yield "Site: bytes before the whole game", f"{first['megabytes']:.2f} MB", "5.5 MB"
    for work, seconds, least, what in (
        ("the whole game", first["game"], 8 * first["megabytes"] / MEGABITS, "its download"),
        ("a return visit", again["game"], again["pygame"], "Python, numpy and pygame alone"),
    ):
        yield f"Site: {work}", f"{seconds:.2f} s ({seconds / least:.2f} × {what})", ""
    for before, stage in pairwise(["", *STAGES]):
        seconds = statistics.median(visit[stage] - visit.get(before, 0) for _, visit in runs)
        share = f"{seconds:.2f} s ({seconds / again['game']:.0%})"
        yield f"Site: a return visit, {STAGES[stage]}", share, ""


def _visits(
    playwright: Playwright,
    site: Path,
    link: str = "",
    count: int = 1,
    slowdown: int = 1,
    megabits: float = MEGABITS,
    until: str = "game",
) -> list[Visit]:
    """Visits by one new profile, with a restart of the browser before each. The first one plays."""
    for path in site.rglob("*.*"):
        _gzipped(path)
    sent: list[tuple[float, int]] = []
    host = type("Host", (SlowHost,), {"sent": sent, "megabits": megabits})
    visits = []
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
                is_over = f"seen.{until} && (seen.answer || !plays)"
                page.wait_for_function(is_over, polling=250, timeout=120_000)
                if visit < count - 1:
                    page.wait_for_timeout(2000)  # A short stay, in which caches are written.
                seen, start = page.evaluate("[seen, performance.timeOrigin / 1000]")
            size = sum(size for at, size in sent if at <= start + seen[until])
            visits.append(seen | {"megabytes": size / 1e6})
    return visits


@functools.cache
def _gzipped(path: Path) -> bytes:
    return gzip.compress(path.read_bytes(), 6)
