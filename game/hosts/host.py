"""What the loop needs from a window or a page, and the news that it hears from them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import pygame

PAPER = "https://arxiv.org/abs/2306.05810"


class File(NamedTuple):
    """A file of the user's."""

    name: str
    read: Callable[[], bytes]
    """Returns the contents, or raises a ValueError that says why it cannot."""
    number: int | None = None
    """What to give `Host.keep`, so that the file survives a reload. None in a window."""


class Files(NamedTuple):
    """The user has dropped or picked these files, all at once."""

    files: Sequence[File]


class Link(NamedTuple):
    """The page has opened with this text after its "#", or the user has changed that text."""

    fragment: str


class Pasted(NamedTuple):
    """The user has pasted this text on the game."""

    text: str


class Kept(NamedTuple):
    """What `Host.keep` was given before a reload. It comes before the first `Link`."""

    memo: str
    files: Sequence[File]


class Remembered(NamedTuple):
    """Every word that `Host.remember` has been given, on any visit and in any tab.

    It comes before the first `Link`, and again whenever another tab adds a word.
    """

    text: str


class Cancelled:
    """The user has closed the file picker without picking a file."""


class Focused(NamedTuple):
    """The browser has moved the focus to this part of the outline or, with "", out of the game."""

    name: str


class Pressed(NamedTuple):
    """This control has been pressed with no pointer: by a key, a screen reader or the voice."""

    name: str


class Scrolled(NamedTuple):
    """The browser has scrolled this far from the top, to show what a screen reader has reached."""

    pixels: float


News = Files | Link | Pasted | Kept | Remembered | Cancelled | Focused | Pressed | Scrolled | str
"""A text is a notice to show to the user, such as whether a copy worked. A failure is a
`Problem`."""


class Host(ABC):
    """A window or a page. Copying, saving and picking a file answer later, through `news`.

    What only a page can do is left undone by default.
    """

    work_seconds: float
    """How long a frame may compute."""
    is_page = False
    """A page has an address, which it sends as its first `Link`."""
    can_embed = False
    """Whether another page could show this one in a frame. One on the user's disk cannot be."""
    offers_one_file = False
    """Whether `download_one_file` has anything to download."""
    is_touched = False
    """Whether the first input is likely to be a finger."""
    references: Mapping[str, str] = {"paper": PAPER}
    """The addresses that `open_reference` can open here: some of "paper", "lab" and "source"."""

    @abstractmethod
    def surface(self) -> pygame.Surface:
        """The surface to draw on, at the present size of the window."""

    @abstractmethod
    def flip(self, parts: Sequence[pygame.Rect]) -> None:
        """Shows the surface, of which these parts have changed."""

    @abstractmethod
    def ratio(self) -> float:
        """How many of the surface's pixels make a point, which in a page is a CSS pixel."""

    def allows_motion(self) -> bool:
        """Whether colours may fade and swipes may glide. Some users ask for less motion."""
        return True

    def events(self) -> list[pygame.Event]:
        """pygame's new events, with positions in the surface's pixels."""
        return pygame.event.get()

    @abstractmethod
    def news(self) -> list[News]:
        """What has happened since the last call, other than keys and clicks."""

    def show(self, report: Callable[[], dict[str, Any]]) -> None:
        """Called whenever the screen has changed. docs/web.md describes the report."""

    def keep(self, memo: str, files: Sequence[int]) -> None:
        """Sets what a reload brings back as `Kept`: any text, and files by their numbers."""

    def remember(self, text: str) -> None:
        """Adds these words to those that come as `Remembered`, if the browser allows storage."""

    @abstractmethod
    def copy(self, kind: str, text: str, done: str) -> None:
        """Copies to the clipboard, and sends `done` as a notice if that worked.

        In a page, `text` is a fragment, and `kind` is "link" or "embed". A window copies `text`.
        """

    @abstractmethod
    def save(self, name: str, data: bytes) -> None:
        """Saves a file under a name like this one. It never replaces another file."""

    def download_one_file(self) -> None:
        """Downloads the whole game as one HTML file."""

    @abstractmethod
    def open_reference(self, name: str) -> None:
        """Opens one of the `references` in a browser's tab, or downloads it if it is a file."""

    @abstractmethod
    def pick_file(self, role: str) -> None:
        """Asks the user for a file, which is to be the policy, the opponent or the rival."""

    @abstractmethod
    def end_frame(self, frame_seconds: float) -> None:
        """Ends a frame that took this long. A window waits here until the next is due."""
