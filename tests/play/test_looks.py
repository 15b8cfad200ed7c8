"""Nothing is clipped, nothing overlaps, and everything can be read and hit."""

from itertools import combinations

import pygame
import pytest
from player import SIZES

from explain.report.colours import colour_of
from game.picture import theme
from game.picture.shapes import Box, Hatch, Painter
from game.state.tour import STEPS

PAPER = "moves=a1b2c1"
WORDY = "moves=a3b3c2_policy=q-learner-10000_opponent=q-learner-1000_hidden=uniform_gamma=0p9"
SCREENS = [
    ("", ""),
    (PAPER, "tab"),
    (PAPER, "e"),
    (WORDY, "e"),
    (PAPER, "h"),
    (PAPER, "c"),
    (PAPER, "b"),
    (PAPER, "b 7 9"),
    (PAPER, "i"),
    (PAPER, "i tab tab"),
    (PAPER, "d"),
    (PAPER, "v"),
    (PAPER, "m m"),
    (PAPER, "p p w"),
    (PAPER, "p p m m w"),
    (PAPER, "a 8"),
    (PAPER, "a 2 space"),
    *[(WORDY, keys) for keys in ("", "m", "m m", "g b 1 2", "i", "d", "v", "w")],
    ("moves=a3a2b3b2c3", ""),
    ("moves=a3b3c3b2a2c2b1a1c1", "m m"),
    (PAPER + "_loss=-1000", "b 7"),
    (PAPER + "_loss=-1000_hidden=uniform", ""),
    ("seat=o", ""),
    ("moves=" + "z" * 300, ""),
    *[(f"tour={step + 1}", key) for step in range(len(STEPS)) for key in ("", "7x79mgui"[step])],
]


def luminance(colour):
    parts = [
        c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4
        for c in [v / 255 for v in colour]
    ]
    return 0.2126 * parts[0] + 0.7152 * parts[1] + 0.0722 * parts[2]


def contrast(first, second):
    darker, lighter = sorted(map(luminance, (first, second)))
    return (lighter + 0.05) / (darker + 0.05)


def ink(text):
    """A line's box without the font's blank margins above and below."""
    return pygame.Rect(text.area).inflate(0, -text.area[3] // 4)


def check_screen(game, size):
    window, under = pygame.Rect((0, 0), size), []
    for shape in game.app.canvas.shapes:
        assert window.contains(shape.area), shape
        if isinstance(shape, Box):
            under.append(shape)
        elif hasattr(shape, "text"):
            boxes = [box for box in under if ink(shape).colliderect(box.area)]
            assert not boxes or pygame.Rect(boxes[-1].area).contains(ink(shape)), (shape, boxes[-1])
            assert contrast(shape.colour, boxes[-1].colour if boxes else theme.BACKGROUND) >= 4.5
            assert shape.pixels >= 12, shape
            assert not shape.text.endswith("…") or game.state.notice, shape
    for first, second in combinations(game.texts, 2):
        assert not ink(first).colliderect(ink(second)), (first, second)
    for (name, first), (other, second) in combinations(game.targets.items(), 2):
        assert not first.colliderect(second), (name, other)
    if min(size) < 400:  # The chart is one wide control, which picks the bar under the finger.
        small = [name for name, rect in game.targets.items() if min(rect.size) < 44]
        assert all(name.startswith("bar ") for name in small), small


@pytest.mark.parametrize("size", [*SIZES, (390, 844), (375, 553), (667, 375), (1024, 768)])
def test_every_screen_is_tidy(game, size):
    game.resize(size)
    for link, keys in SCREENS:
        game.open(link).press(keys).wait(0.2)
        for _ in range(4):
            check_screen(game, size)
            if "page" not in game.targets:
                break
            game.press("n")


def test_partial_repaints_give_the_same_picture_as_whole_ones(game):
    for link, keys in SCREENS:
        game.open(link).press(keys).wait(0.05)
        fresh = game.app.host.surface().copy()
        Painter().paint(fresh, game.app.canvas.shapes)
        assert pygame.image.tobytes(fresh, "RGB") == game.pixels(), (link, keys)


def test_text_is_legible_on_every_cell_colour():
    assert min(contrast(theme.CELL_TEXT, colour_of(step / 100)) for step in range(-100, 101)) >= 4.5


def test_negative_cells_are_striped(game):
    game.press("7 5 9 u")
    stripes = [shape.area for shape in game.app.canvas.shapes if isinstance(shape, Hatch)]
    striped = [game.targets[f"cell {cell}"].collidelist(stripes) >= 0 for cell in range(9)]
    assert striped == [number.startswith("−") for number in game.numbers] and any(striped)


def test_the_font_has_every_character_that_we_show(game):
    for link, keys in SCREENS:
        assert None not in theme.font(12, False).metrics(game.open(link).press(keys).words)
