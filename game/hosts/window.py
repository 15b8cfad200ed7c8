"""The desktop: a resizable window, the clipboard and the current folder."""

import os
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path

import pygame

from explain.tictactoe.policy_file import read_file
from explain.tictactoe.saving import write_whole

from .. import COMMAND, TITLE
from ..commands import Problem
from ..picture import theme
from .host import File, Files, Host, News, Pasted

FRAME_SECONDS = 1 / 60
SHORTCUT = pygame.KMOD_CTRL | pygame.KMOD_GUI
NO_DISPLAY = f"There is no display to open the game on. `{COMMAND} explain BOARD` needs none."


class Window(Host):
    """The `Host` on the desktop."""

    work_seconds = 0.05

    def __init__(self) -> None:
        self._news: list[News] = []
        os.environ.setdefault("XDG_RUNTIME_DIR", os.devnull)  # Or Wayland's probe prints an error.
        os.environ.setdefault("SDL_WINDOWS_DPI_SCALING", "1")  # Points and pixels, as on a Mac.
        try:
            pygame.display.init()
        except pygame.error as error:
            raise ValueError(f"{NO_DISPLAY} ({error})") from None
        unseen = pygame.display.get_driver() in ("offscreen", "dummy")
        if unseen and not os.environ.get("SDL_VIDEODRIVER"):  # SDL's last resort, not a choice.
            raise ValueError(NO_DISPLAY)
        desktop = pygame.display.get_desktop_sizes()[0]
        fits = min(1, desktop[0] * 0.95 / theme.WIDE[0], desktop[1] * 0.85 / theme.WIDE[1])
        share = 1 if unseen else fits
        size = [round(side * share) for side in theme.WIDE]
        # Not set_mode, which cannot ask for all the pixels of a dense screen.
        self.window = pygame.Window(TITLE, size, resizable=True, allow_high_dpi=True)
        self.window.set_icon(pygame.image.load(theme.ASSETS / "icon.png"))

    def surface(self) -> pygame.Surface:
        return self.window.get_surface()

    def flip(self, parts: Sequence[pygame.Rect]) -> None:
        self.window.flip()

    def ratio(self) -> float:
        return self.surface().width / self.window.size[0]

    def events(self) -> list[pygame.Event]:
        events, ratio = pygame.event.get(exclude=pygame.DROPFILE), self.ratio()
        for event in events:
            if "pos" in event.dict:
                event.pos = tuple(round(points * ratio) for points in event.pos)
            if event.type == pygame.KEYDOWN and event.key == pygame.K_v and event.mod & SHORTCUT:
                with suppress(pygame.error, UnicodeError):  # The clipboard holds no text.
                    self._news.append(Pasted(pygame.scrap.get_text()))
        return events

    def news(self) -> list[News]:
        news, self._news = self._news, []
        drops = pygame.event.get(pygame.DROPFILE)  # Files dropped together arrive together.
        files = [File(drop.file, partial(read_file, drop.file)) for drop in drops]
        return [*news, Files(files)] if files else news

    def copy(self, kind: str, text: str, done: str) -> None:
        try:
            pygame.scrap.put_text(text)
        except (pygame.error, UnicodeError):
            done = Problem(f"Could not copy. This command reopens the screen: {text}")
        self._news.append(done)

    def save(self, name: str, data: bytes) -> None:
        paths = (Path(f"{Path(name).stem}-{number}{Path(name).suffix}") for number in count(1))
        path = next(path for path in paths if not os.path.lexists(path))
        write_whole(path, data, overwrite=False)
        self._news.append(f"Saved {path.absolute()}")

    def open_reference(self, name: str) -> None:
        import webbrowser  # Here, since it would slow down every start.

        address = self.references[name]
        if not webbrowser.open(address):
            self._news.append(Problem(f"No browser would open. The {name} is at {address}"))

    def pick_file(self, role: str) -> None:
        self._news.append(f"Drop a file on this window to make it the {role}.")

    def end_frame(self, frame_seconds: float) -> None:
        time.sleep(max(0.0, FRAME_SECONDS - frame_seconds))
