"""The whole screen, and the slide that Save makes of it."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import pygame
from pygame import FRect

from explain.report import words

from ..input.commands import COMMANDS
from ..state import status, story
from ..state.model import State
from ..state.reading import Reading, read
from . import theme
from .board import draw_board, strengths
from .buttons import button
from .canvas import CENTRE, Canvas
from .layout import WIDE, Layout, layout_for
from .legend import draw_caption, draw_legend
from .menu import ROW_HEIGHT, ROW_PITCH, draw_menu
from .pages import Card
from .panel import fill_panel
from .shapes import Painter
from .sheets import draw_sheet
from .strip import draw_strip

SLIDE_SCALE = 1.5


@dataclass(frozen=True)
class Scene:
    """A state with all that follows from it, so that numbers and labels always travel together."""

    state: State
    reading: Reading | None
    story: story.Story
    strengths: tuple[float, ...]
    busy: bool

    @classmethod
    def of(cls, state: State, busy: bool = False) -> "Scene":
        reading = None if busy else read(state)
        return cls(
            state, reading, story.story(state, reading, busy), strengths(state, reading), busy
        )


def compose(scene: Scene, size: tuple[int, int], ratio: float, depths: Sequence[float]) -> Canvas:
    """The screen for a window of `size` pixels, with `ratio` of them to a CSS pixel."""
    state = scene.state
    layout = layout_for(max(size[0], 1) / ratio, max(size[1], 1) / ratio)
    canvas = Canvas(layout.zoom * ratio)
    if layout.wide or not state.sheet:
        draw_menu(canvas, layout, state)
        _draw_position(canvas, layout, scene, depths, status.hint(state, layout.wide))
        draw_strip(canvas, layout, state)
    if state.sheet:
        draw_sheet(canvas, layout, state)
        return canvas
    card = Card(canvas, layout.panel, layout.text_size)
    if layout.wide:
        for name in ("hidden", "opponent"):
            rect = FRect(card.inside.x, card.inside.bottom - ROW_HEIGHT, card.inside.w, ROW_HEIGHT)
            button(canvas, rect, COMMANDS[name], state)
            card.inside.h -= ROW_PITCH
    fill_panel(card, scene.story, state, scene.reading)
    return canvas


def slide_png(state: State) -> bytes:
    """1920 × 1080: the board, its legend, the story, the chart and the settings."""
    scene = Scene.of(replace(state, notice="", page=0, tour=None, pointed=None))
    layout = replace(
        layout_for(*WIDE),
        status=FRect(56, 30, 480, 64),
        board=FRect(66, 110, 460, 460),
        legend=FRect(66, 586, 460, 72),
    )
    canvas = Canvas(SLIDE_SCALE)
    _draw_position(canvas, layout, scene, scene.strengths, "")
    fill_panel(Card(canvas, FRect(590, 32, 650, 626), 18), scene.story, scene.state, scene.reading)
    setup = words.setup(state.shown_method, state.settings)
    canvas.text(setup, (WIDE[0] / 2, 688), 15, theme.MUTED, CENTRE)
    surface = pygame.Surface([round(side * SLIDE_SCALE) for side in WIDE], depth=32)
    Painter().paint(surface, canvas.shapes)
    with tempfile.TemporaryDirectory() as folder:  # In the browser, pygame can only use paths.
        pygame.image.save(surface, path := Path(folder, "slide.png"))
        return path.read_bytes()


def _draw_position(
    canvas: Canvas, layout: Layout, scene: Scene, depths: Sequence[float], hint: str
) -> None:
    state, reading, top_area = scene.state, scene.reading, layout.status
    evaluation = status.evaluation_line(state)
    title, small = (26, 15) if layout.wide else (17, 12)
    line = canvas.shortened(hint if layout.wide else evaluation or hint, top_area.w, small)
    top = top_area.centerx, top_area.y + top_area.h * 0.3
    canvas.text(status.headline(state), top, title, align=CENTRE, bold=True)
    canvas.text(
        line, (top_area.centerx, top_area.y + top_area.h * 0.79), small, theme.MUTED, CENTRE
    )
    draw_board(canvas, layout.board, state, reading, depths)
    if reading:
        draw_legend(canvas, layout.legend, state, reading, layout.wide)
        if layout.wide:
            caption = evaluation or status.chances_line(state, reading)
            draw_caption(canvas, layout.legend, caption, theme.TEXT if evaluation else theme.MUTED)
