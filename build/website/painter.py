"""painter.py WINDOWS FOLDER: has the game draw its opening screen and answer each first move.

WINDOWS is a JSON list of [width, height, ratio, touch]. For window W and screen S it writes
W-S.webp, and W.json holds each screen's words and controls. It prints, as JSON, the screens' links
and the screen that each key and each control leads to.
"""

import json
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import pygame
from PIL import Image

from game.app import App
from game.hosts.host import Link, News

KEYS = {str(digit): getattr(pygame, f"K_{digit}") for digit in range(1, 10)}
KEYS |= {f"Numpad{digit}": getattr(pygame, f"K_KP{digit}") for digit in range(1, 10)}
"""pygame's keys, by what the page calls them."""
MOST_FRAMES = 10_000
CELLS = [f"cell {cell}" for cell in range(9)]


class HiddenPage:
    """A host like the self-contained site's page, which draws on a surface that nobody sees."""

    work_seconds = 0.002
    is_page = can_embed = offers_one_file = True

    def __init__(self, touch: bool) -> None:
        self.is_touched = touch
        self.new_events: list[pygame.Event] = []
        self.new_news: list[News] = []
        self.resize(1280, 720, 1)

    def resize(self, width: int, height: int, ratio: float) -> None:
        self._surface = pygame.Surface((round(width * ratio), round(height * ratio)))
        self._ratio = ratio

    def surface(self) -> pygame.Surface:
        return self._surface

    def ratio(self) -> float:
        return self._ratio

    def events(self) -> list[pygame.Event]:
        events, self.new_events = self.new_events, []
        return events

    def news(self) -> list[News]:
        news, self.new_news = self.new_news, []
        return news

    def __getattr__(self, name: str) -> Callable[..., None]:
        """Whatever else the game tells its host is ignored."""
        return lambda *arguments: None


class Visitor:
    """A new visit to a link. Time passes only while the visitor waits."""

    def __init__(self, link: str, touch: bool = False) -> None:
        self.page, self._now = HiddenPage(touch), 0.0
        self._app = App(host=self.page, seed=0, clock=lambda: self._now)  # type: ignore[arg-type]
        self.open(link)

    def open(self, link: str) -> None:
        self.page.new_news.append(Link(link))
        self.wait()

    def wait(self) -> dict[str, Any]:
        """The game's report, once it has replied and its colours have stopped changing."""
        calm_frames = 0
        while calm_frames < 3:
            self._now += 1
            self._app.frame()
            is_busy = not self._app.display.scene or self._app.display.report()["busy"]
            calm_frames = 0 if is_busy else calm_frames + 1
        return self._app.display.report()

    def first_move(self, *events: pygame.Event) -> tuple[str, str]:
        """The links after these events in a new game: before the agent's reply, and after it."""
        self.open("")
        self.page.new_events += events
        for _ in range(MOST_FRAMES):
            self._app.frame()
            if link := self._app.display.report()["link"]:
                return link, self.wait()["link"]
        raise ValueError(f"No move was played by {events}")


def first_moves() -> dict[str, Any]:
    """The screens' links, and the number of the screen that each key and each cell leads to."""
    visitor = Visitor("")
    targets = visitor.wait()["targets"]
    moves, links = [""], [""]

    def screen_after(*events: pygame.Event) -> int:
        move, answer = visitor.first_move(*events)
        if move not in moves:  # The agent may have several answers. Its first one stands.
            moves.append(move)
            links.append(answer)
        return moves.index(move)

    cells = {}
    for name in CELLS:
        click = partial(pygame.Event, pos=pygame.Rect(targets[name]).center, button=1)
        cells[name] = screen_after(click(pygame.MOUSEBUTTONDOWN), click(pygame.MOUSEBUTTONUP))
    keys = {name: screen_after(pygame.Event(pygame.KEYDOWN, key=key)) for name, key in KEYS.items()}
    return {"links": links, "cells": cells, "keys": keys}


def draw(links: list[str], windows: list[list[Any]], folder: Path) -> None:
    """Writes a picture of each link in each window, and each window's words and controls."""
    screens: list[list[dict[str, Any]]] = [[] for _ in windows]
    with ThreadPoolExecutor() as encoders:
        saved = []
        for screen, link in enumerate(links):
            visitors = {touch: Visitor(link, touch) for touch in (False, True)}
            for window, (width, height, ratio, touch) in enumerate(windows):
                visitors[touch].page.resize(width, height, ratio)
                report, surface = visitors[touch].wait(), visitors[touch].page.surface()
                screens[window].append({name: report[name] for name in ("spoken", "targets")})
                image = Image.frombytes("RGB", surface.size, pygame.image.tobytes(surface, "RGB"))
                path = folder / f"{window}-{screen}.webp"
                saved.append(encoders.submit(image.save, path, lossless=True, method=6, quality=80))
    for saving in saved:
        saving.result()
    for window, described in enumerate(screens):
        (folder / f"{window}.json").write_text(json.dumps(described, separators=(",", ":")))


if __name__ == "__main__":
    pygame.display.init()
    found = first_moves()
    Path(sys.argv[2]).mkdir()
    draw(found["links"], json.loads(sys.argv[1]), Path(sys.argv[2]))
    print(json.dumps(found))
