"""Puts a scene on a canvas, for a window of any size."""

from collections.abc import Sequence

from pygame import FRect

from ..commands import COMMANDS
from ..lenses import players, review
from ..picture import buttons, theme
from ..picture.blocks import Block, Buttons, Choices, Notice, draw_blocks
from ..picture.buttons import TOUCH_SIZE
from ..picture.canvas import Canvas, columns
from ..picture.shapes import Box
from ..state.model import State
from . import controls
from .layout import GAP, Layout, layout_for
from .scene import Scene
from .sidebar import draw_bar, draw_column
from .stage import draw_stage

RADIUS = 12


def compose(scene: Scene, size: tuple[int, int], ratio: float) -> Canvas:
    """Lays a scene out for a window of `size` pixels, with `ratio` of them to a CSS pixel."""
    state, content = scene.state, scene.content
    layout = layout_for(size, ratio, content.panel_in_sight, len(content.boards))
    shows_keys = layout.kind == "wide" and not state.touch
    canvas = Canvas(layout.zoom * ratio, state.hover, state.focus, state.selected, shows_keys)
    if layout.kind == "wide":
        _draw_wide(canvas, layout, scene)
    elif scene.dialog:
        whole = layout.whole
        area = whole.inflate(-max(16, whole.w - 560), -2 * GAP)
        _draw_dialog(canvas, area, layout.text_size + 1, scene)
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
    if scene.dialog:  # First, since Tab follows the order of drawing.
        _draw_dialog(canvas, panel, layout.text_size, scene)
    draw_stage(canvas, layout, scene)
    draw_column(canvas, layout.controls, state)
    if scene.dialog:
        return
    blocks = [Notice(scene.notice), *scene.content.blocks]
    _draw_panel(canvas, panel, layout.text_size, state, blocks, foot=TOUCH_SIZE + 18)
    foot = FRect(panel.x + 14, panel.bottom - TOUCH_SIZE - 14, panel.w - 28, TOUCH_SIZE)
    if state.tour:
        _draw_top(canvas, foot, state)
    else:
        name = players.label(state.settings.opponent, state)
        is_own = state.settings.opponent in state.loaded
        expects = f"Expects {name}" if is_own else f"Expects a {name} opponent"
        buttons.plain(canvas, foot, COMMANDS["settings"]._replace(note=expects), 15)


def _draw_top(canvas: Canvas, area: FRect, state: State) -> None:
    """Draws a row of main controls: the tour's own during the tour, and otherwise a phone's."""
    if not state.tour:
        draw_bar(canvas, area, state)
        return
    for rect, control in zip(
        columns(area, 3, GAP), controls.tour_buttons(state.tour.step), strict=True
    ):
        buttons.chip(canvas, rect, control, 15, theme.BACKGROUND, theme.RULE)


def _small_panel(scene: Scene) -> list[Block]:
    """A phone's panel, which ends with what a wide screen has beside the board."""
    state, blocks = scene.state, [Notice(scene.notice), *scene.content.blocks]
    if state.history.moves and state.lens.has_position:
        key = "?? is a blunder, and ? a missed win." if review.slips(state.history) else ""
        blocks.append(Choices("Moves", key, review.move_strip(state)))
    return [*blocks, Buttons([] if state.tour else [COMMANDS["turn"], COMMANDS["settings"]])]


def _draw_page(canvas: Canvas, layout: Layout, scene: Scene, top: float) -> float:
    """Draws an upright phone's one column from `top`, and returns where it ends."""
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
    """Draws the tabs at the top of the panel, and returns the rest of it."""
    if state.tour:
        return panel.inflate(0, -8)
    row = FRect(panel.x + _margin(size) - 6, panel.y, panel.w - 2 * _margin(size) + 12, TOUCH_SIZE)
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


def _draw_dialog(canvas: Canvas, area: FRect, size: float, scene: Scene) -> None:
    dialog, margin = scene.dialog, _margin(size)
    assert dialog
    canvas.box(area, theme.PANEL, RADIUS)
    row = FRect(0, area.y + 6, 76 * len(dialog.buttons) - 4, TOUCH_SIZE).move_to(
        right=area.right - 8
    )
    title, points = canvas.fit_text(dialog.title, row.x - area.x - margin, size * 1.25, bold=True)
    canvas.text(title, (area.x + margin, row.centery), points, bold=True)
    for rect, control in zip(columns(row, len(dialog.buttons), 4), dialog.buttons, strict=True):
        buttons.chip(canvas, rect, control, 15, theme.BACKGROUND)
    inside = FRect(area.x + margin, row.bottom + 2, area.w - 2 * margin, 0)
    top = draw_blocks(canvas, inside, dialog.pinned, size)
    window = FRect(area.x, top, area.w, area.bottom - top - 6)
    _draw_scrolling(canvas, window, size, scene.state, [Notice(scene.notice), *dialog.blocks])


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
