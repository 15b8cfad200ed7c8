"""The browser: Python's side of window.gameHost in build/index.tmpl.

Only numbers and ASCII text cross that bridge intact, so everything else goes as JSON.
"""

import asyncio
import base64
import json
import platform
from functools import partial
from typing import Any

import pygame

from .. import COMMAND
from ..picture.canvas import Canvas
from ..picture.screen import Scene
from ..state import link, status, viewing
from ..state.loading import File
from ..state.model import Action, State


class Page:
    work_seconds = 0.02

    def __init__(self) -> None:
        self._page: Any = platform.window.gameHost  # type: ignore[attr-defined]
        self._surface: pygame.Surface | None = None
        pygame.display.init()

    def surface(self) -> pygame.Surface:
        size = self._page.width(), self._page.height()  # No resize events arrive under pygbag.
        if self._surface is None or self._surface.get_size() != size:
            self._surface = pygame.display.set_mode(size)
        return self._surface

    def ratio(self) -> float:
        return float(self._page.ratio())

    def news(self) -> list[Action | File]:
        news: list[Action | File] = []
        for kind, text, *contents in json.loads(self._page.news()):
            if kind == "file":
                news.append(File(text, base64.b64decode(contents[0])))
            else:
                news.append(partial(link.follow if kind == "link" else viewing.tell, text))
        return news

    def show(self, scene: Scene, canvas: Canvas) -> None:
        state, reading = scene.state, scene.reading
        shown = {
            "link": link.write(state),
            "spoken": f"{status.headline(state)}. {scene.story.text()}",
            "busy": scene.busy,
            "sheet": state.sheet,
            "values": reading.values.tolist() if reading else None,
            "targets": {target.name: tuple(target.rect) for target in canvas.targets},
        }
        self._page.show(json.dumps(shown))

    def copy(self, state: State) -> str:
        self._page.copyLink(json.dumps(link.write(state)))
        return ""  # The page answers through `news`.

    def save(self, png: bytes) -> str:
        name = f"{COMMAND}.png"
        self._page.savePng(json.dumps(name), json.dumps(base64.b64encode(png).decode()))
        return f"Sent {name} to your downloads."

    def pick_file(self, state: State) -> str:
        self._page.pickFile()
        return ""

    async def next_frame(self, frame_seconds: float) -> None:
        self._page.frame(1000 * frame_seconds)
        await asyncio.sleep(0)  # Under pygbag, that is one animation frame.
