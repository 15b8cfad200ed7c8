"""The desktop: a resizable window, the clipboard and the current folder."""

import os
import time
import types
from collections.abc import Generator
from itertools import count
from pathlib import Path

import pygame

from .. import COMMAND
from ..files import write_whole
from ..picture import theme
from ..picture.canvas import Canvas
from ..picture.layout import WIDE
from ..picture.screen import Scene
from ..state import link
from ..state.loading import File
from ..state.model import Action, State

FRAME_SECONDS = 1 / 60
NO_DISPLAY = f"There is no display to open the game on. `{COMMAND} explain BOARD` needs none."


class Window:
    work_seconds = 0.1

    def __init__(self) -> None:
        os.environ.setdefault("XDG_RUNTIME_DIR", os.devnull)  # Or Wayland's probe prints an error.
        try:
            pygame.display.init()
        except pygame.error as error:
            raise ValueError(f"{NO_DISPLAY} ({error})") from None
        unseen = pygame.display.get_driver() in ("offscreen", "dummy")
        if unseen and not os.environ.get("SDL_VIDEODRIVER"):  # SDL's last resort, not a choice.
            raise ValueError(NO_DISPLAY)
        desktop = pygame.display.get_desktop_sizes()[0]
        share = 1 if unseen else min(1, desktop[0] * 0.95 / WIDE[0], desktop[1] * 0.85 / WIDE[1])
        pygame.display.set_icon(pygame.image.load(theme.ASSETS / "icon.png"))
        pygame.display.set_mode([round(side * share) for side in WIDE], pygame.RESIZABLE)

    def surface(self) -> pygame.Surface:
        surface = pygame.display.get_surface()
        assert surface is not None
        return surface

    def ratio(self) -> float:
        return 1.0

    def news(self) -> list[Action | File]:
        return []

    def show(self, scene: Scene, canvas: Canvas) -> None:
        """A window has no address bar or screen reader to keep up to date."""

    def copy(self, state: State) -> str:
        command = link.as_command(state)
        try:
            pygame.scrap.put_text(command)
        except (pygame.error, UnicodeError):
            return f"Could not copy. This command reopens the screen: {command}"
        return f"Copied a command that reopens this screen: {command}"

    def save(self, png: bytes) -> str:
        names = (Path(f"{COMMAND}-{number}.png") for number in count(1))
        path = next(path for path in names if not os.path.lexists(path))
        try:
            write_whole(path, png, overwrite=False)
        except ValueError as error:
            return str(error)
        return f"Saved {path.absolute()}"

    def pick_file(self, state: State) -> str:
        return f"Drop a policy file on this window to make it the {state.loading_as}."

    async def next_frame(self, frame_seconds: float) -> None:
        time.sleep(max(0.0, FRAME_SECONDS - frame_seconds))
        await _pause()


@types.coroutine
def _pause() -> Generator[None, None, None]:
    """What asyncio.sleep(0) does. Importing asyncio would be a fifth of the time to open."""
    yield
