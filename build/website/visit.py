"""Drives a site in Chromium, for `web.py --check`, the tests and the benchmarks."""

import base64
import os
import shutil
from typing import Any

from playwright.sync_api import Browser, BrowserContext, Error, Frame, Playwright, sync_playwright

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


def launch_options(online: bool = False) -> dict[str, Any]:
    """Playwright's options for the Chromium in $CHROMIUM or on PATH, or else for its own.

    Unless `online`, it can reach this machine alone.
    """
    only_here = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"
    return {
        "executable_path": os.environ.get("CHROMIUM") or shutil.which("chromium"),
        "args": ["--disable-background-networking", *([] if online else [only_here])],
    }


def launch(playwright: Playwright, online: bool = False) -> Browser:
    """Starts Chromium with no window. Unless `online`, it can reach this machine alone."""
    return playwright.chromium.launch(**launch_options(online))


def play_a_move(address: str, online: bool) -> str:
    """Opens a site and plays one move. Returns what the screen then says, or raises ValueError."""
    try:
        with sync_playwright() as playwright:
            return Visit(launch(playwright, online).new_context(**DESKTOP), address).check()
    except (Error, RuntimeError) as error:
        raise ValueError(f"The site did not play: {error}") from None


class Visit:
    """One tab, opened on the game or on a page that has it in a frame."""

    def __init__(self, context: BrowserContext, address: str) -> None:
        self.requests: list[str] = []
        self.complaints: list[str] = []
        """Dialogs and uncaught errors."""
        self.page = page = context.new_page()
        page.set_default_timeout(60_000)
        page.on("request", lambda request: self.requests.append(request.url))
        page.on("dialog", self._dismiss)
        page.on("pageerror", lambda error: self.complaints.append(str(error)))
        page.on("filechooser", lambda chooser: None)  # Keeps the system's dialog shut.
        page.goto(address, wait_until="commit")

    @property
    def game(self) -> Frame:
        """The frame that holds the game: the last one, or else the page itself."""
        return self.page.frames[-1]

    def settle(self, condition: str = "true") -> dict[str, Any]:
        """Waits until the game is idle and `condition` holds, and returns `gameHost.state`.

        The condition is JavaScript, in which that state is called `s`.
        """
        failure = "document.querySelector('#cover.failed')?.innerText"
        ready = f"(s => s && cover.hidden && !s.busy && ({condition}))(window.gameHost?.state)"
        self.game.wait_for_load_state("domcontentloaded")
        self.game.evaluate(FRAMES, 2)
        self.game.wait_for_function(f"{ready} || {failure}")
        if error := self.game.evaluate(failure):
            raise RuntimeError(error)
        return self.game.evaluate("gameHost.state")

    def check(self) -> str:
        """Plays a corner, and expects new colours. Returns what the screen then says."""
        before = self.settle()
        self.click("cell 6")
        after = self.settle("s.link.includes('a1') && s.values")
        if after["values"] == before["values"] or self.complaints:
            raise RuntimeError(f"{after['spoken']} {self.complaints}")
        return after["spoken"]

    def open(self, link: str) -> dict[str, Any]:
        """Opens a link by editing the address, with no reload. Returns what is then on screen."""
        for fragment in ("moves=", link):  # Two edits, in case the link is the present one.
            self.game.evaluate("text => { location.hash = text; }", fragment)
            state = self.settle()
        return state

    def press(self, *keys: str) -> dict[str, Any]:
        """Presses keys by Playwright's names for them, and returns what is then on screen."""
        for key in keys:
            self.page.keyboard.press(key)
        return self.settle()

    def centre(self, name: str) -> tuple[float, float]:
        """The middle of a target, in the tab's CSS pixels."""
        x, y, width, height = self.settle()["targets"][name]
        ratio = self.game.evaluate("gameHost.ratio()")
        canvas = self.game.locator("#canvas").bounding_box()
        assert canvas
        return canvas["x"] + (x + width / 2) / ratio, canvas["y"] + (y + height / 2) / ratio

    def click(self, *names: str) -> dict[str, Any]:
        """Clicks each of these targets, and returns what is then on screen."""
        for name in names:
            self.page.mouse.click(*self.centre(name))
        return self.settle()

    def tap(self, *names: str) -> dict[str, Any]:
        """Taps each of these targets, and returns what is then on screen."""
        for name in names:
            self.page.touchscreen.tap(*self.centre(name))
        return self.settle()

    def drop(self, name: str, contents: str | bytes) -> None:
        """Drops a file on the page."""
        self.drop_together({name: contents})

    def drop_together(self, files: dict[str, str | bytes]) -> None:
        """Drops files on the page at once. They are given as contents by name."""
        encoded = {
            name: base64.b64encode(data.encode() if isinstance(data, str) else data).decode()
            for name, data in files.items()
        }
        self.game.evaluate(
            """(files) => {
                const dataTransfer = new DataTransfer();
                for (const [name, base64] of Object.entries(files)) {
                    dataTransfer.items.add(new File([Uint8Array.fromBase64(base64)], name));
                }
                const options = { dataTransfer, bubbles: true, cancelable: true };
                document.getElementById("canvas").dispatchEvent(new DragEvent("drop", options));
            }""",
            encoded,
        )

    def _dismiss(self, dialog: Any) -> None:
        self.complaints.append(dialog.message)
        dialog.dismiss()
