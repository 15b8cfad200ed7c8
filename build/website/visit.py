"""Drives a built site in Chromium, for the browser tests and the benchmarks. Needs Playwright.

No socket is opened: every request is answered from the disk, and pythons.js plays pygbag's CDN.
"""

import mimetypes
import os
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from playwright.sync_api import Browser, BrowserContext, Playwright, Route

HERE = Path(__file__).resolve().parent
RUNTIME = Path(os.environ.get("SVERL_RUNTIME", HERE.parent / "pyodide"))
SITE = "https://game.test/some/folder/"
CDN = "https://pygame-web.github.io/cdn/0.9.3/"
DESKTOP: dict[str, Any] = {"viewport": {"width": 1280, "height": 720}}
PHONE: dict[str, Any] = {
    "viewport": {"width": 390, "height": 844},
    "device_scale_factor": 3,
    "is_mobile": True,
    "has_touch": True,
}
FRAMES = (
    "n => new Promise(done => (function next() { n-- ? requestAnimationFrame(next) : done(); })())"
)

Tamper = Callable[[Route, bytes | None], bool]
"""Gets each request and its usual answer, and returns whether it answered instead."""


def launch(playwright: Playwright) -> Browser:
    """The Chromium on PATH or in $CHROMIUM, and otherwise Playwright's own."""
    return playwright.chromium.launch(
        executable_path=os.environ.get("CHROMIUM") or shutil.which("chromium"),
        args=[
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
            "--disable-background-networking",
        ],
    )


class Visit:
    """One tab, opened on the site."""

    def __init__(
        self, context: BrowserContext, site: Path, suffix: str = "", tamper: Tamper | None = None
    ) -> None:
        self.site, self._tamper = site, tamper
        self.requests: list[str] = []
        self.complaints: list[str] = []
        """Dialogs and uncaught errors."""
        context.route("**/*", self._answer)
        self.page = page = context.new_page()
        page.set_default_timeout(60_000)
        page.on("dialog", self._dismiss)
        page.on("pageerror", lambda error: self.complaints.append(str(error)))
        page.on("filechooser", lambda chooser: None)  # Keeps the system's dialog shut.
        page.goto(SITE + suffix)

    def settle(self, condition: str = "true") -> dict[str, Any]:
        """What is on screen, `s`, once input has been handled and a condition in JS holds."""
        failure = "document.getElementById('cover-detail').textContent"
        self.page.evaluate(FRAMES, 2)
        self.page.wait_for_function(
            f"(s => (s && !s.busy && ({condition})) || {failure})(gameHost.state)"
        )
        if error := self.page.evaluate(failure):
            raise RuntimeError(error)
        return self.page.evaluate("gameHost.state")

    def open(self, link: str) -> dict[str, Any]:
        """Edits the fragment, which needs no new page load."""
        for fragment in ("moves=", link):  # Two edits, in case the link is the present one.
            self.page.evaluate("text => { location.hash = text; }", fragment)
            state = self.settle()
        return state

    def press(self, *keys: str) -> dict[str, Any]:
        for key in keys:
            self.page.keyboard.press(key)
        return self.settle()

    def centre(self, name: str) -> tuple[float, float]:
        """Of a target, in CSS pixels."""
        x, y, width, height = self.settle()["targets"][name]
        ratio = self.page.evaluate("gameHost.ratio()")
        return (x + width / 2) / ratio, (y + height / 2) / ratio

    def click(self, *names: str) -> dict[str, Any]:
        for name in names:
            self.page.mouse.click(*self.centre(name))
        return self.settle()

    def tap(self, *names: str) -> dict[str, Any]:
        for name in names:
            self.page.touchscreen.tap(*self.centre(name))
        return self.settle()

    def drop(self, name: str, text: str) -> None:
        """Drops a file on the page."""
        self.page.evaluate(
            """([name, text]) => {
                const dataTransfer = new DataTransfer();
                dataTransfer.items.add(new File([text], name));
                const options = { dataTransfer, bubbles: true, cancelable: true };
                document.getElementById("canvas").dispatchEvent(new DragEvent("drop", options));
            }""",
            [name, text],
        )

    def _dismiss(self, dialog: Any) -> None:
        self.complaints.append(dialog.message)
        dialog.dismiss()

    def _answer(self, route: Route) -> None:
        self.requests.append(route.request.url)
        url, path = route.request.url.split("?")[0], None
        if url.startswith(SITE):
            path = self.site / (url.removeprefix(SITE) or "index.html")
        elif url == CDN + "pythons.js":
            path = HERE / "pythons.js"
        elif url.startswith(CDN + "pyodide/"):
            path = RUNTIME / url.removeprefix(CDN + "pyodide/")
        body = path.read_bytes() if path and path.is_file() else None
        if not (self._tamper and self._tamper(route, body)):
            route.fulfill(
                status=404 if body is None else 200,
                body=body or b"",
                content_type=mimetypes.guess_type(urlsplit(url).path)[0] or "text/html",
                headers={"Access-Control-Allow-Origin": "*"},
            )
