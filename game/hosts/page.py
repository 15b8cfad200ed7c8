"""The browser: Python's side of the page's window.gameHost.

Only numbers and ASCII text cross that bridge intact, so everything else goes as JSON.
"""

import base64
import json
import platform
from collections.abc import Callable, Sequence
from typing import Any

import pygame

from .. import TITLE
from ..commands import Problem
from .host import (
    Cancelled,
    File,
    Files,
    Focused,
    Host,
    Kept,
    Link,
    News,
    Pasted,
    Pressed,
    Remembered,
    Scrolled,
)

FRAME_WORK = 0.012


class Page(Host):
    """The `Host` in a browser."""

    work_seconds = 0.2
    """Long until the first screen, since there is nothing to animate yet. Then FRAME_WORK."""
    is_page = True

    def __init__(self) -> None:
        self._page: Any = platform.window.gameHost  # type: ignore[attr-defined]
        self.can_embed = bool(self._page.canEmbed())
        self.offers_one_file = bool(self._page.offersOneFile())
        self.is_touched = bool(self._page.coarse())
        self.references = {**self.references, **json.loads(self._page.references())}
        pygame.display.init()
        pygame.display.set_caption(TITLE)  # Or SDL would retitle the tab.

    def surface(self) -> pygame.Surface:
        # No resize events arrive under pygbag, so each frame asks, with one call for all.
        width, height, self._ratio, self._allows_motion = json.loads(self._page.measure())
        size, surface = (width, height), pygame.display.get_surface()
        return surface if surface and surface.size == size else pygame.display.set_mode(size)

    def flip(self, parts: Sequence[pygame.Rect]) -> None:
        pygame.display.update(parts)

    def ratio(self) -> float:
        return float(self._ratio)

    def allows_motion(self) -> bool:
        return self._allows_motion

    def news(self) -> list[News]:
        kinds: dict[str, Callable[..., News]] = {
            "link": Link,
            "pasted": Pasted,
            "notice": str,
            "problem": Problem,
            "cancelled": Cancelled,
            "focused": Focused,
            "pressed": Pressed,
            "scrolled": Scrolled,
            "remembered": Remembered,
            "files": lambda files: Files([self._file(*file) for file in files]),
            "kept": lambda memo, files: Kept(memo, [self._file(*file) for file in files]),
        }
        return [kinds[kind](*details) for kind, *details in json.loads(self._page.news())]

    def show(self, report: Callable[[], dict[str, Any]]) -> None:
        self.work_seconds = FRAME_WORK
        self._page.show(json.dumps(report()))

    def keep(self, memo: str, files: Sequence[int]) -> None:
        self._page.keep(json.dumps({"memo": memo, "files": files}))

    def remember(self, text: str) -> None:
        self._page.remember(json.dumps(text))

    def copy(self, kind: str, text: str, done: str) -> None:
        self._page.copy(json.dumps({"kind": kind, "link": text, "done": done}))

    def save(self, name: str, data: bytes) -> None:
        self._page.save(json.dumps(name), base64.b64encode(data).decode())

    def download_one_file(self) -> None:
        self._page.downloadOneFile()

    def open_reference(self, name: str) -> None:
        self._page.open(json.dumps(self.references[name]))

    def pick_file(self, role: str) -> None:
        self._page.pickFile()

    def end_frame(self, frame_seconds: float) -> None:
        self._page.frame(1000 * frame_seconds)

    def _file(self, number: int, name: str) -> File:
        return File(name, lambda: base64.b64decode(self._page.read(number)), number)
