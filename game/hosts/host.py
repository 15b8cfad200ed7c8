"""What the loop needs from a window or a page."""

from typing import Protocol

import pygame

from ..picture.canvas import Canvas
from ..picture.screen import Scene
from ..state.loading import File
from ..state.model import Action, State


class Host(Protocol):
    work_seconds: float
    """How long a frame may compute before it shows that it is busy."""

    def surface(self) -> pygame.Surface:
        """The surface to draw on, at the present size of the window."""

    def ratio(self) -> float:
        """Pixels to a CSS pixel."""

    def news(self) -> list[Action | File]:
        """What has happened outside pygame's events, such as an edited link."""

    def show(self, scene: Scene, canvas: Canvas) -> None:
        """Called whenever the scene or the layout has changed."""

    def copy(self, state: State) -> str:
        """Copies the way back to this screen. Like the next two, it returns a notice or ""."""

    def save(self, png: bytes) -> str: ...

    def pick_file(self, state: State) -> str: ...

    async def next_frame(self, frame_seconds: float) -> None:
        """Waits for the next frame. The last one took this long."""
