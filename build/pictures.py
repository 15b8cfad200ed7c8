"""Remakes the icon and the docs' pictures from the real game: python build/pictures.py

Needs Pillow.
"""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

import pygame
from PIL import Image

sys.path.insert(1, str(Path(__file__).resolve().parents[1]))  # To import this checkout's code.

from explain.report.colours import NEGATIVE, POSITIVE
from game.app import App
from game.picture import theme
from game.picture.canvas import Canvas
from game.saved import link

ROOT = Path(__file__).resolve().parents[1]
FRAME_MS = 50
ICON = 512
# A key, and how long the animation rests after it. With no key, the agent answers.
SCRIPT = [
    ("", 1500),
    ("7", 400),
    ("", 2000),
    ("9", 400),
    ("", 3000),
    ("b", 800),
    ("7", 3000),
    ("9", 3000),
]
SCREENSHOT = 4  # The line of SCRIPT whose last frame is the README's picture.


def icon() -> pygame.Surface:
    """The app's icon: four cells, with a margin because a phone may crop it to a circle."""
    canvas = Canvas(ICON / 100)
    canvas.box(pygame.FRect(0, 0, 100, 100), theme.BACKGROUND)
    for index, mark in enumerate("X..O"):
        rect = pygame.FRect(12 + index % 2 * 39, 12 + index // 2 * 39, 37, 37)
        canvas.box(rect, NEGATIVE if mark == "." else POSITIVE, 6)
        if mark != ".":
            canvas.mark(mark, rect.center, 26)
    surface = pygame.Surface((ICON, ICON), depth=32)
    for shape in canvas.shapes:
        shape.paint(surface)
    return surface


def film() -> Iterator[tuple[Image.Image, int]]:
    """Plays SCRIPT in the real game. Yields four frames for each line, with their lengths in ms."""
    now = 0.0
    app = App(clock=lambda: now)
    app.host.work_seconds = float("inf")
    for key, rest in SCRIPT:
        if key:
            pygame.event.post(pygame.Event(pygame.KEYDOWN, key=pygame.key.key_code(key)))
        for length in (FRAME_MS, FRAME_MS, FRAME_MS, rest):
            app.frame()
            now += length / 1000
            yield _image(app.host.surface()), length


def screenshot(fragment: str) -> Image.Image:
    """The screen that a link opens."""
    app = App(link.read(fragment)[0])
    app.host.work_seconds = float("inf")
    app.frame()
    return _image(app.host.surface())


def _image(surface: pygame.Surface) -> Image.Image:
    return Image.frombytes("RGB", surface.get_size(), pygame.image.tobytes(surface, "RGB"))


def main() -> None:
    """Overwrites the icon, the screenshots and the animation."""
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    _image(icon()).quantize(64).save(theme.ASSETS / "icon.png", optimize=True)
    screenshot("v=2_puzzle=9_hide=a3b3_verdict=on").save(ROOT / "docs/puzzle.png", optimize=True)
    frames, lengths = zip(*film(), strict=True)
    frames[4 * SCREENSHOT + 3].save(ROOT / "docs/screenshot.png", optimize=True)
    frames[0].save(
        ROOT / "docs/animation.gif",
        save_all=True,
        append_images=frames[1:],
        duration=lengths,
        loop=0,
    )


if __name__ == "__main__":
    main()
