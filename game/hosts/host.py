"""What the loop needs from a window or a page, and what it hears from them."""

from collections.abc import Callable, Generator, Sequence
from typing import Any, NamedTuple, Protocol

import pygame


class File(NamedTuple):
    name: str
    read: Callable[[], Generator[None, None, bytes]]
    """A part at a time. It can raise ValueError."""
    number: int | None = None
    """By which a page can give it back after a reload."""


class Link(NamedTuple):
    fragment: str


class Notice(NamedTuple):
    text: str


class Kept(NamedTuple):
    """What `Host.keep` was given before a reload."""

    memo: str
    files: Sequence[File]


class Cancelled:
    """The file picker closed with no file."""


class Blurred:
    """The keyboard has gone elsewhere."""


News = File | Link | Notice | Kept | Cancelled | Blurred


class Host(Protocol):
    work_seconds: float
    """How long a frame may compute."""
    is_page: bool
    """A page has an address, which it sends as its first `Link`, and can be embedded."""

    def surface(self) -> pygame.Surface:
        """The surface to draw on, at the present size of the window."""

    def flip(self, parts: Sequence[pygame.Rect]) -> None:
        """Shows the surface, of which these parts have changed."""

    def ratio(self) -> float:
        """Pixels to a point, which in a page is a CSS pixel."""

    def is_touched(self) -> bool:
        """Whether the first input is likely to be a finger."""

    def events(self) -> list[pygame.Event]:
        """pygame's, with positions in the surface's pixels."""

    def news(self) -> list[News]:
        """What has happened outside pygame's keys and clicks."""

    def show(self, report: Callable[[], dict[str, Any]]) -> None:
        """Called whenever the screen has changed. docs/web.md describes the report."""

    def keep(self, memo: str, files: Sequence[int]) -> None:
        """What a reload must bring back, besides the link."""

    def copy(self, kind: str, text: str, done: str) -> None:
        """A page's "link" or "embed" for a fragment, or a window's "command".

        Like the next two, it answers through `news`: here with `done`, if it worked.
        """

    def save(self, png: bytes) -> None: ...

    def pick_file(self, role: str) -> None: ...

    async def next_frame(self, frame_seconds: float) -> None:
        """Waits for the next frame. The last one took this long."""
