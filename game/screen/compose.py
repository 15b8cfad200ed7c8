"""Puts a scene on a canvas, for a window of any size."""

from collections.abc import Sequence

from pygame import FRect

from explain.report import words

from ..commands import COMMANDS
from ..picture import buttons, theme
from ..picture.blocks import Block, Buttons, Notice, draw_blocks
from ..picture.buttons import TOUCH
from ..picture.canvas import Canvas, columns
from ..picture.shapes import Box
from ..state.model import OWN, State
from . import controls, sheets
from .layout import GAP, Layout, layout_for
from .scene import Scene
from .sidebar import draw_bar, draw_column
from .stage import draw_stage

RADIUS = 12


def compose(scene: Scene, size: tuple[int, int], ratio: float, last: Canvas) -> Canvas:
    """For a window of `size` pixels, with `ratio` of them to a CSS pixel."""
    state, story = scene.state, scene.story
    width, height = (max(side, 1) / ratio for side in size)
    layout = layout_for(width, height, story.watched, len(story.boards))
    names_keys = layout.kind == "wide" and not state.touch
    canvas = Canvas(layout.zoom * ratio, state.hover, state.focus, state.selected, names_keys)
    canvas.reused = last.reused
    if layout.kind == "wide":
        _draw_wide(canvas, layout, scene)
    elif scene.sheet:
        whole = layout.whole
        area = whole.inflate(-max(16, whole.w - 560), -2 * GAP)
        _draw_sheet(canvas, area, layout.text_size + 1, scene)
    elif layout.kind == "landscape":
        draw_stage(canvas, layout, scene)
        _draw_top(canvas, layout.controls, state)
        _draw_panel(canvas, layout.panel, layout.text_size, state, _small_panel(scene))
    else:
        canvas.scroll(
            layout.whole, state.scroll, lambda top: _draw_page(canvas, layout, scene, top)
        )
        if canvas.scrolling.most:  # In a frame, a swipe over the board is the host page's.
            panel = FRect(layout.panel.move(0, -canvas.scrolling.at).topleft, layout.whole.size)
            rect = canvas.scrolling.rect.clip(canvas.area(panel))
            canvas.scrolling = canvas.scrolling._replace(rect=rect)
    return canvas


def _draw_wide(canvas: Canvas, layout: Layout, scene: Scene) -> None:
    state, panel = scene.state, layout.panel
    if scene.sheet:  # First, since Tab follows the order of drawing.
        _draw_sheet(canvas, panel, layout.text_size, scene)
    draw_stage(canvas, layout, scene)
    draw_column(canvas, layout.controls, state)
    if scene.sheet:
        return
    blocks = [Notice(scene.notice), *scene.story.blocks]
    _draw_panel(canvas, panel, layout.text_size, state, blocks, foot=TOUCH + 18)
    foot = FRect(panel.x + 14, panel.bottom - TOUCH - 14, panel.w - 28, TOUCH)
    if state.tour:
        _draw_top(canvas, foot, state)
    else:
        name = words.label(state.player("opponent").name)
        expects = (
            f"Expects {name}" if state.name("opponent") == OWN else f"Expects a {name} opponent"
        )
        buttons.plain(canvas, foot, COMMANDS["settings"]._replace(note=expects), 15)


def _draw_top(canvas: Canvas, area: FRect, state: State) -> None:
    if not state.tour:
        draw_bar(canvas, area, state)
        return
    for rect, control in zip(
        columns(area, 3, GAP), controls.tour_steps(state.tour.step), strict=True
    ):
        buttons.chip(canvas, rect, control, 15, theme.BACKGROUND, theme.RULE)


def _small_panel(scene: Scene) -> list[Block]:
    """A chart that taps on the board change goes first, so that it can be watched."""
    state, story = scene.state, scene.story
    blocks = list(story.blocks)
    if story.watched and story.chart:
        blocks.remove(story.chart)
        blocks.insert(1, story.chart)
    more = [] if state.tour else [COMMANDS["turn"], COMMANDS["settings"]]
    return [Notice(scene.notice), *blocks, Buttons(more)]


def _draw_page(canvas: Canvas, layout: Layout, scene: Scene, top: float) -> float:
    """An upright phone's one column."""
    moved = {name: getattr(layout, name).move(0, top) for name in ("status", "board", "legend")}
    draw_stage(canvas, layout._replace(**moved), scene)
    _draw_top(canvas, layout.controls.move(0, top), scene.state)
    panel, behind = layout.panel.move(0, top), len(canvas.shapes)
    inside = _draw_tabs(canvas, panel, layout.text_size, scene.state).inflate(-28, -16)
    bottom = draw_blocks(canvas, inside, _small_panel(scene), layout.text_size) + 14
    panel.h = max(panel.h, bottom - panel.y)
    canvas.shapes.insert(behind, Box(canvas.area(panel), theme.PANEL, round(RADIUS * canvas.scale)))
    return panel.bottom + GAP


def _draw_tabs(canvas: Canvas, panel: FRect, size: float, state: State) -> FRect:
    """Returns the rest of the panel."""
    if state.tour:
        return panel.inflate(0, -8)
    row = FRect(panel.x + _margin(size) - 6, panel.y, panel.w - 2 * _margin(size) + 12, TOUCH)
    if size > 15:
        row.h += 6
    buttons.tabs(canvas, row, controls.tabs(state), min(size, 15))
    return FRect(panel.x, row.bottom, panel.w, panel.bottom - row.bottom)


def _draw_panel(
    canvas: Canvas,
    panel: FRect,
    size: float,
    state: State,
    blocks: Sequence[Block],
    foot: float = 0,
) -> None:
    canvas.box(panel, theme.PANEL, RADIUS)
    window = _draw_tabs(canvas, panel, size, state)
    window.h -= foot
    _draw_scrolling(canvas, window, size, state, blocks)


def _draw_sheet(canvas: Canvas, area: FRect, size: float, scene: Scene) -> None:
    canvas.box(area, theme.PANEL, RADIUS)
    close = FRect(area.right - 72 - 8, area.y + 6, 72, TOUCH)
    title, points = canvas.fitted(sheets.title(scene.state), area.w - 110, size * 1.25, bold=True)
    canvas.text(title, (area.x + _margin(size), close.centery), points, bold=True)
    buttons.chip(canvas, close, COMMANDS["close"], 15, theme.BACKGROUND)
    window = FRect(area.x, close.bottom + 2, area.w, area.bottom - close.bottom - 8)
    _draw_scrolling(canvas, window, size, scene.state, [Notice(scene.notice), *scene.sheet])


def _draw_scrolling(
    canvas: Canvas, window: FRect, size: float, state: State, blocks: Sequence[Block]
) -> None:
    def draw(top: float) -> float:
        margin = _margin(size)
        inside = FRect(window.x + margin, top + margin * 0.6, window.w - 2 * margin, 0)
        return draw_blocks(canvas, inside, blocks, size) + 8

    canvas.scroll(window, state.scroll, draw)


def _margin(size: float) -> float:
    return 22 if size > 15 else 14
