"""Puts a scene on a canvas, for a window of any size or for a saved picture."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from pygame import FRect

from explain.report import words

from ..commands import COMMANDS, cell_intent
from ..lenses import players, review
from ..lenses.content import before_the_move
from ..picture import buttons, theme
from ..picture.blocks import Block, Buttons, Choices, Note, Notice, draw_blocks
from ..picture.board import cell_rect, draw_board, draw_legend, draw_meaning
from ..picture.canvas import CENTRE, Canvas, columns
from ..picture.outline import PANEL, TITLE, Part
from ..picture.shapes import encode_png
from ..solver import Pausable, Solver
from ..state.history import History
from ..state.model import State
from . import controls
from .layout import GAP, Layout, layout_for
from .scene import Scene, headline, scene_of
from .speech import cell_name

RADIUS = 12
SLIDE_AREAS = {
    1: (FRect(55, 110, 510, 510), FRect(620, 24, 628, 640)),
    2: (FRect(32, 146, 780, 404), FRect(844, 24, 404, 640)),
}
"""Where a saved picture has its boards and its panel, by the number of boards."""


def compose(
    scene: Scene, size: tuple[int, int], ratio: float, last: Canvas | None = None
) -> Canvas:
    """Lays a scene out for a window of `size` pixels, with `ratio` of them to a CSS pixel.

    What the `last` canvas has drawn already may be used again.
    """
    state, content = scene.state, scene.content
    layout = layout_for(size, ratio, content.panel_in_sight, len(content.boards))
    shows_keys = layout.kind == "wide" and state.shortcuts and not state.touch
    canvas = Canvas(layout.zoom * ratio, state.hover, state.focus, state.selected, shows_keys)
    canvas.reusable = last.reusable if last else {}
    canvas.box(layout.whole, theme.BACKGROUND)
    if layout.kind == "wide":
        _draw_wide(canvas, layout, scene)
    elif scene.dialog:
        area = layout.whole.inflate(-max(16, layout.whole.w - 560), -2 * GAP)
        _draw_dialog(canvas, area, layout.text_size + 1, scene)
    elif layout.kind == "landscape":
        _draw_phone(canvas, layout, scene)
    else:
        page = canvas.blank()
        bottom = _draw_phone(page, layout, scene)
        canvas.add_scrolled(page, bottom + GAP, layout.whole, state.scroll)
        # Where the game is embedded, a swipe over the board scrolls the page round the game.
        panel = canvas.area(layout.panel.move(0, -canvas.scrolling.at))
        canvas.scrolling = canvas.scrolling._replace(rect=canvas.scrolling.rect.clip(panel))
    return canvas


def slide(state: State, solver: Solver) -> Pausable[tuple[bytes, Scene]]:
    """The picture that Save makes, as a PNG of 1920 × 1080, and the scene on it.

    It shows the position as the agent faced it, the panel and the settings, and no controls.
    """
    scene = yield from scene_of(state, solver)
    scene = scene._replace(content=before_the_move(scene.content, state))
    blocks = [block for block in scene.content.blocks if not isinstance(block, Buttons | Choices)]
    area, panel = SLIDE_AREAS[len(scene.content.boards)]
    for size in range(19, 8, -2):  # Find the largest size of text at which the blocks fit.
        yield None
        canvas = Canvas(1.5, selected=scene.state.selected)  # So it is 1280 × 720 points.
        canvas.box(FRect((0, 0), theme.WIDE), theme.BACKGROUND)
        canvas.box(panel, theme.PANEL, RADIUS)
        if draw_blocks(canvas, panel.inflate(-48, -36), blocks, size) < panel.bottom - 12:
            break
    meaning, legend = (
        FRect(area.x - 24, y, area.w + 48, 40) for y in (area.y - 42, area.bottom + 4)
    )
    _draw_boards(canvas, meaning, area, legend, scene, 15)
    title = headline(scene, for_player=False)
    canvas.text(title, (area.centerx, area.y - 60), 26, align=CENTRE, bold=True, room=area.w)
    Note(_setup(state)).draw(canvas, FRect(32, 674, 1216, 0), 17)
    return (yield from encode_png(canvas.shapes, 1920, 1080)), scene


def _setup(state: State) -> str:
    """The method, the agents and the settings on one line, so that no number travels unlabelled."""
    agents = players.full_label(state.settings.policy, state)
    if state.lens.compares:
        agents += f" beside {players.full_label(state.rival, state)}"
    settings = replace(state.settings, opponent=state.player("opponent").name)
    return words.setup(state.method.name, settings, agents)


def _draw_boards(
    canvas: Canvas, meaning: FRect, area: FRect, legend: FRect, scene: Scene, size: float
) -> None:
    """Draws the scene's boards side by side in `area`, between the two parts of their legend."""
    boards = scene.content.boards
    parts = columns(area, len(boards), 24)
    squares = [FRect(part.x, part.bottom - part.w, part.w, part.w) for part in parts]
    for index, square in enumerate(squares):
        top = square.centerx, area.y + 11
        canvas.text(boards[index].caption, top, size + 1, align=CENTRE, bold=True, room=square.w)
        draw_board(
            canvas, square, boards[index], partial(cell_intent, "tap", scene.state), tiles=9 * index
        )
    if boards[0].legend:
        canvas.add_reusable(draw_meaning, meaning, boards[0].legend, size + (meaning.w > 370))
        canvas.add_reusable(draw_legend, legend, boards[0].legend, size)
        canvas.outline.append(Part("paragraph", boards[0].legend.meaning, canvas.area(meaning)))
    with canvas.group("group", "Board"):  # One set of cells speaks for both boards.
        for cell in range(9):
            text, rect = cell_name(cell, boards, canvas.selected), cell_rect(squares[0], cell)
            canvas.outline.append(Part("button", text, canvas.area(rect), f"cell {cell}"))


def _draw_status(canvas: Canvas, area: FRect, scene: Scene, size: float, hint_size: float) -> None:
    """Draws the headline, and under it as many sentences of the hint as there is room for."""
    x, sentences = area.centerx, scene.content.hint
    title = headline(scene)
    canvas.text(title, (x, area.y + area.h * 0.33), size, align=CENTRE, bold=True, room=area.w)
    hints = (" ".join(sentences[:count]).strip() for count in range(len(sentences), 0, -1))
    hint = next((hint for hint in hints if canvas.width(hint, hint_size) <= area.w), "")
    canvas.text(hint, (x, area.y + area.h * 0.77), hint_size, theme.MUTED, CENTRE)
    upper = area.move_to(h=area.h * 0.6)
    lower = FRect(upper.bottomleft, (area.w, area.h - upper.h))
    if text := " ".join(sentences).strip():
        canvas.outline.insert(0, Part("paragraph", text, canvas.area(lower)))
    canvas.outline.insert(0, Part("title", title, canvas.area(upper), TITLE))


def _draw_wide(canvas: Canvas, layout: Layout, scene: Scene) -> None:
    state, panel = scene.state, layout.panel
    if scene.dialog:  # First, so that its targets are the first with their names.
        _draw_dialog(canvas, panel, layout.text_size, scene)
    _draw_boards(canvas, layout.meaning, layout.boards, layout.legend, scene, 14)
    _draw_status(canvas, layout.status, scene, 26, 16)
    if scene.has_moves:
        controls.draw_moves(canvas, layout.moves, state)
    canvas.add_reusable(controls.draw_column, layout.controls, state.without_moves)
    if scene.dialog:  # The mouse can reach what is beside it, but it holds the focus.
        canvas.outline = [part for part in canvas.outline if part.role == "dialog"]
        return
    foot = FRect(panel.x + 14, panel.bottom - 58, panel.w - 28, theme.TOUCH_SIZE)
    _draw_panel(canvas, layout, scene, scene.content.blocks, bottom=foot.y - 4)
    if scene.content.bar:
        buttons.row(canvas, foot, scene.content.bar, 15, theme.BACKGROUND, theme.RULE)
    else:
        name = players.label(state.settings.opponent, state)
        is_own = state.settings.opponent in state.loaded
        expects = f"Expects {name}" if is_own else f"Expects a {name} opponent"
        buttons.wide_button(canvas, foot, COMMANDS["settings"]._replace(note=expects), 15)


def _draw_phone(canvas: Canvas, layout: Layout, scene: Scene) -> float:
    """Draws a phone's screen, whose panel ends with what a wide screen has beside the board.

    Returns the y at which the panel's blocks end.
    """
    state, status, blocks = scene.state, layout.status, list(scene.content.blocks)
    _draw_boards(canvas, layout.meaning, layout.boards, layout.legend, scene, 12)
    if scene.content.bar:
        bar = [*scene.content.bar, COMMANDS["menu"]]
        buttons.row(canvas, layout.controls, bar, 15, theme.BACKGROUND, theme.RULE, gap=4)
    else:
        if scene.has_moves:
            status = controls.draw_arrows(canvas, status, state, theme.BACKGROUND)
        is_new = state.history == History()
        canvas.add_reusable(controls.draw_bar, layout.controls, state.without_moves, is_new)
        if not state.reply_is_due:  # Or they would jump into sight under the short panel.
            blocks += _panel_foot(scene)
    _draw_status(canvas, status, scene, 17, 12)
    return _draw_panel(canvas, layout, scene, blocks, layout.panel.bottom)


def _panel_foot(scene: Scene) -> list[Block]:
    """The moves so far, Policy Turn and Settings, for the end of a phone's panel."""
    if not scene.has_moves:
        return [Buttons([COMMANDS["settings"]])]
    history = scene.state.history
    key = "?? is a losing move, and ? a missed win." if review.blunders(history) else ""
    moves = [Choices("Moves", key, review.move_strip(scene.state))] if history.moves else []
    return [*moves, Buttons([COMMANDS["turn"], COMMANDS["settings"]])]


def _draw_panel(
    canvas: Canvas, layout: Layout, scene: Scene, blocks: Sequence[Block], bottom: float
) -> float:
    """Draws the panel and its tabs, with blocks that scroll between those and the y `bottom`.

    Returns the y at which the blocks would end if they were not scrolled.
    """
    panel, size = layout.panel, layout.text_size
    canvas.box(panel, theme.PANEL, RADIUS)
    tabs = FRect(panel.topleft, (panel.w, 4)).inflate(12 - 2 * _margin(size), 0)
    if not scene.content.bar:
        tabs.h = 50 if layout.kind == "wide" else theme.TOUCH_SIZE
        with canvas.group("tablist", "Views"):
            canvas.add_reusable(controls.draw_tabs, tabs, scene.state.without_moves, min(size, 15))
    window = FRect(panel.x, tabs.bottom + 1, panel.w, bottom - tabs.bottom - 1)
    called = headline(scene) if scene.content.bar else scene.state.lens.label
    with canvas.group("region" if scene.content.bar else "tabpanel", called, PANEL):
        return _draw_scrolling(canvas, window, size, scene, blocks)


def _draw_dialog(canvas: Canvas, area: FRect, size: float, scene: Scene) -> None:
    """Draws a dialog's title and buttons, its pinned blocks, and below them those that scroll."""
    assert scene.dialog
    title, blocks, pinned, actions = scene.dialog
    canvas.box(area, theme.PANEL, RADIUS)
    width = 76 * len(actions) - 4
    row = FRect(area.right - 8 - width, area.y + 6, width, theme.TOUCH_SIZE)
    inside = area.inflate(-2 * _margin(size), 0).move_to(y=row.bottom + 2)
    canvas.text(title, (inside.x, row.centery), size * 1.25, bold=True, room=row.x - inside.x)
    with canvas.group("dialog", title):
        beside = FRect(inside.x, row.y, row.x - inside.x, row.h)
        canvas.outline.append(Part("title", title, canvas.area(beside), TITLE))
        buttons.row(canvas, row, actions, 15, theme.BACKGROUND, gap=4)
        top = draw_blocks(canvas, inside, pinned, size)
        window = FRect(area.x, top, area.w, area.bottom - top - 6)
        _draw_scrolling(canvas, window, size, scene, blocks)


def _draw_scrolling(
    canvas: Canvas, window: FRect, size: float, scene: Scene, blocks: Sequence[Block]
) -> float:
    """Draws the scene's notice and the blocks in a window that scrolls. Returns where they end."""
    contents = canvas.blank()
    inside = window.inflate(-2 * _margin(size), -1.1 * _margin(size))
    blocks = [Notice(scene.notice), *blocks] if scene.notice else blocks
    bottom = draw_blocks(contents, inside, blocks, size) + 8
    canvas.add_scrolled(contents, bottom, window, scene.state.scroll)
    return bottom


def _margin(size: float) -> float:
    """The space at each side of a panel whose text has this size."""
    return 22 if size > 15 else 14
