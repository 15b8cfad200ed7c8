"""The icon and the docs' pictures, drawn by the real game."""

import os
from collections.abc import Iterator
from pathlib import Path

import pygame
from PIL import Image

from explain.report.colours import NEGATIVE, POSITIVE
from game.app import App
from game.picture import theme
from game.picture.canvas import Canvas
from game.picture.marks import cell_rect, draw_mark

ROOT = Path(__file__).resolve().parents[2]
FRAME_MS = 50
# A key, and how long the animation rests after it.
SCRIPT = [
    ("7", 700),
    ("5", 700),
    ("9", 3000),
    ("b", 800),
    ("7", 2500),
    ("escape", 400),
    ("i", 2500),
]


def icon() -> pygame.Surface:
    canvas = Canvas(1.0)
    canvas.box(pygame.FRect(0, 0, 96, 96), theme.BACKGROUND)
    corner = pygame.FRect(2, 2, 138, 138)  # The top left of a board that is larger than the icon.
    for cell, colour, mark in (
        (0, POSITIVE, "X"),
        (1, NEGATIVE, ""),
        (3, NEGATIVE, ""),
        (4, POSITIVE, "O"),
    ):
        rect = cell_rect(corner, cell).inflate(-4, -4)
        canvas.box(rect, colour, 7)
        if mark:
            draw_mark(canvas, rect.center, 70, mark)
    surface = pygame.Surface((96, 96), depth=32)
    for shape in canvas.shapes:
        shape.paint(surface)
    return surface


def film() -> Iterator[tuple[str, Image.Image, int]]:
    """Each frame, with the key before it and its length in milliseconds."""
    now = 0.0
    app = App(clock=lambda: now)
    for key, rest in [("", 1200), *SCRIPT]:
        if key:
            pygame.event.post(pygame.Event(pygame.KEYDOWN, key=pygame.key.key_code(key)))
        for length in (FRAME_MS, FRAME_MS, FRAME_MS, rest):
            app.frame()
            now += length / 1000
            screen = app.host.surface()
            pixels = pygame.image.tobytes(screen, "RGB")
            yield key, Image.frombytes("RGB", screen.get_size(), pixels), length


def main() -> None:
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    pygame.image.save(icon(), theme.ASSETS / "icon.png")
    keys, frames, lengths = zip(*film(), strict=True)
    dict(zip(keys, frames, strict=True))["9"].save(ROOT / "docs/screenshot.png", optimize=True)
    frames[0].save(
        ROOT / "docs/animation.gif",
        save_all=True,
        append_images=frames[1:],
        duration=lengths,
        loop=0,
    )
