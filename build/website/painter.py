"""painter.py WINDOWS FOLDER LINK...: has the game draw the screens that a visit can begin with.

Those are the opening screen, the answer to each first move, and each link. WINDOWS is a JSON list
of [width, height, ratio, touch]. For window W and screen S it writes W-S.webp, and W.json holds
each screen's words and controls. It also writes preview.png. It prints, as JSON, the screens'
links, each cell's answer as a screen and in words, and the cell that each key plays.
"""

import base64
import io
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
from game.picture import sprites
from game.picture.shapes import Sprite
from game.saved.link import read

KEYS = {str(digit): getattr(pygame, f"K_{digit}") for digit in range(1, 10)}
KEYS |= {f"Numpad{digit}": getattr(pygame, f"K_KP{digit}") for digit in range(1, 10)}
"""pygame's keys, by what the page calls them."""
MOST_FRAMES = 10_000
CELLS = [f"cell {cell}" for cell in range(9)]
PREVIEW_LINK = "v=2_moves=a3b2a2a1"  # Not an exercise, whose answer a class's chat would then show.
PREVIEW_WINDOW = 1400, 735, 6 / 7  # That is 1200 × 630 pixels.


class HiddenPage:
    """A host like the self-contained site's page, which draws on a surface that nobody sees."""

    work_seconds = 0.002
    is_page = can_embed = offers_one_file = True
    references = dict.fromkeys(["paper", "lab", "source"], "")

    def __init__(self, touch: bool) -> None:
        self.is_touched = touch
        self.new_events: list[pygame.Event] = []
        self.new_news: list[News] = []
        self.happened = ""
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

    def allows_motion(self) -> bool:
        return False

    def show(self, report: Callable[[], dict[str, Any]]) -> None:
        self.happened = report()["happened"] or self.happened

    def __getattr__(self, name: str) -> Callable[..., None]:
        """Whatever else the game tells its host is ignored."""
        return lambda *arguments: None


class Visitor:
    """A new visit to a link. Time passes only while the visitor waits."""

    def __init__(self, link: str, touch: bool = False) -> None:
        self.page, self._now = HiddenPage(touch), 0.0
        self._app = App(host=self.page, seed=0, clock=lambda: self._now)  # type: ignore[arg-type]
        self.page.new_news.append(Link(link))

    def wait(self) -> dict[str, Any]:
        """The game's report, once it has replied and its colours have stopped changing."""
        calm_frames = 0
        while calm_frames < 3:
            self._now += 1
            self._app.frame()
            is_busy = not self._app.display.scene or self._app.display.report()["busy"]
            calm_frames = 0 if is_busy else calm_frames + 1
        return self._app.display.report()

    def next_link(self, old: str | None) -> str:
        """The link of the next screen that has another than `old`. No time passes."""
        for _ in range(MOST_FRAMES):
            self._app.frame()
            if self._app.display.scene and (link := self._app.display.report()["link"]) != old:
                return link
        raise ValueError(f"The game stayed at the link {old!r}.")

    def marks(self) -> dict[str, Sprite]:
        """The X or the O that is drawn in each cell that has one."""
        targets = self._app.display.report()["targets"]
        return {
            name: shape
            for shape in self._app.display.canvas.shapes
            if isinstance(shape, Sprite) and shape.make is sprites.mark
            for name in CELLS
            if pygame.Rect(targets[name]).contains(shape.area)
        }

    def picture(self) -> Image.Image:
        surface = self.page.surface()
        return Image.frombytes("RGB", surface.size, pygame.image.tobytes(surface, "RGB"))

    def first_move(self, *events: pygame.Event) -> tuple[str, str]:
        """The links after these events in a new game: before the agent's reply, and after it."""
        self.page.new_news.append(Link(""))
        self.wait()
        self.page.new_events += events
        return self.next_link(""), self.wait()["link"]


def first_moves() -> dict[str, Any]:
    """The first screens' links, each cell's answer as a screen and in words, and the keys."""
    visitor = Visitor("")
    targets = visitor.wait()["targets"]
    links, answers, happened, cell_of_move = [""], {}, {}, {}
    for name in CELLS:
        click = partial(pygame.Event, pos=pygame.Rect(targets[name]).center, button=1)
        move, answer = visitor.first_move(
            click(pygame.MOUSEBUTTONDOWN), click(pygame.MOUSEBUTTONUP)
        )
        cell_of_move[move], answers[name] = name, len(links)
        happened[name] = visitor.page.happened
        links.append(answer)
    keys = {
        name: cell_of_move[visitor.first_move(pygame.Event(pygame.KEYDOWN, key=key))[0]]
        for name, key in KEYS.items()
    }
    return {"links": links, "answers": answers, "happened": happened, "keys": keys}


def stands_still(link: str) -> bool:
    """Whether a link opens one screen. If the agent is to move, chance may decide what it does."""
    try:
        read(link)
    except ValueError as error:
        sys.exit(f"#{link} is broken. {error}")
    visitor = Visitor(link)
    return visitor.next_link(None) == visitor.wait()["link"]


def users_mark(visitor: Visitor, cell: str) -> str:
    """The mark in a cell, on a clear picture of the cell's size, as a data address."""
    mark, place = visitor.marks()[cell], pygame.Rect(visitor.wait()["targets"][cell])
    surface, file = pygame.Surface(place.size, pygame.SRCALPHA), io.BytesIO()
    mark._replace(area=pygame.Rect(mark.area).move(-place.x, -place.y)).paint(surface)  # type: ignore[arg-type]
    image = Image.frombytes("RGBA", place.size, pygame.image.tobytes(surface, "RGBA"))
    image.save(file, "webp", lossless=True)
    return f"data:image/webp;base64,{base64.b64encode(file.getvalue()).decode()}"


def draw(links: list[str], answers: dict[str, int], windows: list[list[Any]], folder: Path) -> None:
    """Writes a picture of each link in each window, and each window's words and controls."""
    described: list[dict[str, Any]] = [{"screens": []} for _ in windows]
    with ThreadPoolExecutor() as encoders:
        saved = []
        for screen, link in enumerate(links):
            is_users_move = screen == 0 or screen in answers.values()
            visitors = {touch: Visitor(link, touch) for touch in (False, True)}
            for window, (width, height, ratio, touch) in enumerate(windows):
                visitor = visitors[touch]
                visitor.page.resize(width, height, ratio)
                report = visitor.wait()
                told = {name: report[name] for name in ("link", "spoken", "targets")}
                told["free"] = sorted(CELLS - visitor.marks().keys()) if is_users_move else []
                described[window]["screens"].append(told)
                if screen == answers[CELLS[0]]:
                    described[window]["mark"] = users_mark(visitor, CELLS[0])
                path = folder / f"{window}-{screen}.webp"
                saved.append(encoders.submit(visitor.picture().save, path, lossless=True))
    for saving in saved:
        saving.result()
    for window, description in enumerate(described):
        (folder / f"{window}.json").write_text(json.dumps(description, separators=(",", ":")))


def main(windows: str, folder: str, *exercises: str) -> None:
    """Draws everything, and prints what the page must know of it."""
    pygame.display.init()
    found = first_moves()
    found["links"] = list(dict.fromkeys([*found["links"], *filter(stands_still, exercises)]))
    Path(folder).mkdir()
    draw(found["links"], found["answers"], json.loads(windows), Path(folder))
    visitor = Visitor(PREVIEW_LINK)
    visitor.page.resize(*PREVIEW_WINDOW)
    visitor.wait()
    visitor.picture().save(Path(folder, "preview.png"))
    print(json.dumps(found))


if __name__ == "__main__":
    main(*sys.argv[1:])
