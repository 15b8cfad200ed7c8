"""Pictures that a page shows while Python loads, and the one that a chat shows for its address."""

import html
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

from website.folders import Files, digest, read, write
from website.html import HERE, declare, source


class Shape(NamedTuple):
    """A window in which the game is drawn, and the windows that are then shown that drawing."""

    media: str
    """The CSS media query that a window must match."""
    width: int
    height: int
    ratio: float
    """How many of the picture's pixels make a CSS pixel."""
    touch: bool = False
    least_height: int | None = None
    """If given, the picture starts at the window's top, and may be cut off below this height."""

    def style(self) -> str:
        """CSS that makes the picture as large as will fit."""
        widest = 100 * self.width / (self.least_height or self.height)
        place = "bottom: auto; " if self.least_height else ""
        return f"{place}width: min(100cqw, {widest:.3f}cqh)"


UPRIGHT = "(max-aspect-ratio: 9999/10000)"
WIDE = "(min-width: 920px) and (min-height: 589px)"  # Where the game has three columns.
SHAPES = (
    Shape(f"{UPRIGHT} and (min-width: 480px) and (pointer: coarse)", 600, 880, 2, True, 825),
    Shape(f"{UPRIGHT} and (min-width: 480px)", 600, 880, 1.5, False, 780),
    Shape(f"{UPRIGHT} and (min-width: 402px)", 412, 840, 2, True, 580),
    Shape(f"{UPRIGHT} and (min-width: 368px)", 390, 780, 2, True, 560),
    Shape(f"{UPRIGHT} and (min-width: 340px)", 360, 740, 2, True, 530),
    Shape(UPRIGHT, 320, 568, 2, True, 490),
    Shape(f"{WIDE} and (pointer: coarse)", 1100, 720, 1.3, True),
    Shape(f"{WIDE} and (max-width: 1139px)", 1000, 640, 1.3),
    Shape(f"{WIDE} and (max-height: 679px)", 1280, 640, 1.3),
    Shape(f"{WIDE} and (max-height: 799px) and (max-resolution: 1dppx)", 1280, 720, 1),
    Shape(WIDE, 1280, 720, 1.3),
    Shape("(pointer: coarse) and (min-aspect-ratio: 11/5)", 820, 340, 2, True),
    Shape("(pointer: coarse)", 667, 350, 2, True),
    Shape("(max-aspect-ratio: 6/5)", 660, 600, 1.5),
    Shape("all", 800, 580, 1.5),
)
"""A window gets the first that it matches."""

PREVIEW = "preview.png"
BOARD_KEYS = ("board", "moves", "at", "challenge", "puzzle", "tour")
"""Two links show the same board if they agree on these keys."""

_drawn: dict[str, tuple[Files, dict[str, Any]]] = {}


def early_pictures(program: Files, exercises: list[str]) -> tuple[Files, str]:
    """The pictures that this program draws, and the script that shows them.

    They are of the opening screen, the answer to each first move, and the links in `exercises`.
    """
    key = digest(*program.values(), *map(str.encode, exercises))
    if key not in _drawn:  # Both kinds of site have the same pictures.
        _drawn[key] = _draw(program, exercises)
    files, screens = _drawn[key]
    folder = f"pictures-{digest(*files.values())}"
    shapes = [{"media": shape.media, "style": shape.style()} for shape in SHAPES]
    told = {"folder": folder, "shapes": shapes, "boardKeys": BOARD_KEYS, **screens}
    placed = {name if name == PREVIEW else f"{folder}/{name}": data for name, data in files.items()}
    return placed, declare(PICTURES=told) + source("page/pictures.js")


def preview_tags(site: str) -> str:
    """The tags that name the preview. Some chats take only a whole address, which needs `site`."""
    return f"""\
<meta property="og:image" content="{html.escape(site)}{PREVIEW}">
<meta property="og:image:alt" content="A board whose cells are coloured by how much they matter.">
<meta name="twitter:card" content="summary_large_image">
"""


def _draw(program: Files, exercises: list[str]) -> tuple[Files, dict[str, Any]]:
    """Runs painter.py on the program, in a process of its own, where no window can open."""
    windows = [[shape.width, shape.height, shape.ratio, shape.touch] for shape in SHAPES]
    with tempfile.TemporaryDirectory() as folder:
        write(Path(folder), program)
        settings = {
            "PYTHONPATH": os.pathsep.join([folder, *sys.path]),
            "SDL_VIDEODRIVER": "dummy",
            "PYGAME_HIDE_SUPPORT_PROMPT": "1",
        }
        out = Path(folder, "out")
        run = subprocess.run(
            [sys.executable, "-P", HERE / "painter.py", json.dumps(windows), out, *exercises],
            env=os.environ | settings,
            capture_output=True,
            encoding="utf-8",
            timeout=600,
        )
        if run.returncode:
            raise ValueError(f"The game could not draw its pictures:\n{run.stderr}")
        return read(out), json.loads(run.stdout)
