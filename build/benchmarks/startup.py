"""From asking for the self-contained site to its first colours, beside an earlier commit's.

Both are served as a static host would, gzipped and with a ten-minute cache, at 10 Mbit/s.
"""

import functools
import gzip
import io
import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import Any

from playwright.sync_api import Playwright, sync_playwright
from website.command import RUNTIME, build
from website.hosting import Handler, hosted
from website.visit import DESKTOP, Visit, launch_options

from benchmarks import ROOT, Rows

BASELINE = "bfd1c5c"
BASELINE_RUNTIME = Path(os.environ.get("SVERL_BASELINE_RUNTIME", f"{RUNTIME}-{BASELINE}"))
BYTES_A_SECOND = 10e6 / 8
CHUNK = 16_384
REPEATS = 3
NOTE_FIRST_COLOURS = """(function look() {
    const shown = window.gameHost?.state;
    if (shown?.values && !shown.busy && cover.hidden) window.firstColours = Date.now() / 1000;
    else requestAnimationFrame(look);
})()"""


class SlowHost(Handler):
    """All connections share one line. `sent` has the time and the size of each chunk."""

    cache_control = "max-age=600"
    sent: list[tuple[float, int]]
    _lock = threading.Lock()

    def send_head(self) -> Any:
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
        while chunk := source.read(CHUNK):
            with self._lock:
                # A late wake-up is made good, so the line keeps its rate on a busy machine.
                free = max(self.sent[-1][0] if self.sent else 0, time.time() - 0.02)
                self.sent.append((due := free + len(chunk) / BYTES_A_SECOND, len(chunk)))
            time.sleep(max(0, due - time.time()))
            outputfile.write(chunk)


def rows() -> Rows:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        sites = Path(folder, "ours"), Path(folder, "baseline")
        build(sites[0], RUNTIME)
        _build_baseline(Path(folder, "source"), sites[1])
        runs = [[_two_visits(playwright, site) for site in sites] for _ in range(REPEATS)]
    (size, first, again), (old_size, old_first, old_again) = (
        map(statistics.median, zip(*site, strict=True)) for site in zip(*runs, strict=True)
    )

    def beside(ours: float, theirs: float) -> str:
        return f"{ours / theirs:.2f} of {BASELINE} ({ours:.1f} s against {theirs:.1f})"

    yield "Site: bytes before play", f"{size:.1f} MB against {old_size:.1f}", "7.5 MB"
    yield "Site: first visit at 10 Mbit/s", beside(first, old_first), "0.55"
    yield "Site: return visit", beside(again, old_again), "0.45"


def _build_baseline(source: Path, site: Path) -> None:
    run = functools.partial(subprocess.run, check=True, stdout=subprocess.PIPE)
    source.mkdir()
    run(["tar", "-x", "-C", source], input=run(["git", "-C", ROOT, "archive", BASELINE]).stdout)
    run([source / "build/runtime.sh", BASELINE_RUNTIME])
    run([sys.executable, source / "build/web.py", "--runtime", BASELINE_RUNTIME, "--out", site])


def _two_visits(playwright: Playwright, site: Path) -> tuple[float, float, float]:
    """Megabytes and seconds for a first visit, then seconds once the browser has been restarted."""
    for path in site.rglob("*.*"):
        _gzipped(path)
    sent: list[tuple[float, int]] = []
    host = type("Host", (SlowHost,), {"sent": sent})
    with hosted(site, handler=host) as address, tempfile.TemporaryDirectory() as profile:
        (start, end), (restart, reend) = (_visit(playwright, profile, address) for _ in range(2))
    return sum(size for at, size in sent if at <= end) / 1e6, end - start, reend - restart


def _visit(playwright: Playwright, profile: str, address: str) -> tuple[float, float]:
    """The times of the request and of the first colours."""
    options = launch_options() | DESKTOP
    with playwright.chromium.launch_persistent_context(profile, **options) as context:
        context.add_init_script(NOTE_FIRST_COLOURS)
        context.pages[0].wait_for_timeout(1000)  # The browser's own start.
        page = Visit(context, f"{address}#moves=a1b2c1").page
        end = page.wait_for_function("window.firstColours", polling=250).json_value()
        page.wait_for_timeout(2000)  # A short stay, in which caches are written.
        return page.evaluate("performance.timeOrigin / 1000"), end


@functools.cache
def _gzipped(path: Path) -> bytes:
    return gzip.compress(path.read_bytes(), 6)
