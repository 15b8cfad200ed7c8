"""The controls round the board: a column on a wide screen, a bar on a phone, and the tabs."""

from functools import partial

from pygame import FRect

from explain.report.colours import Colour

from .. import TITLE
from ..commands import COMMANDS, Control, offered, open_lens
from ..lenses import players, review
from ..picture import buttons, theme
from ..picture.canvas import Canvas, columns
from ..state import choosing, playing
from ..state.model import State


def modes(state: State) -> list[Control]:
    """Play and Analyse."""
    return [
        Control(
            label.lower(), label, partial(playing.choose_mode, on), lit=on == state.match.playing
        )
        for label, on in (("Play", True), ("Analyse", False))
    ]


def variants(state: State) -> list[Control]:
    """A control for each method in the family on screen, and for Shapley one for Every move."""
    every_move = open_lens("moves", "Every move")._replace(lit=state.lens_name == "moves")
    controls = [
        Control(
            f"variant {method.name}",
            method.variant,
            partial(choosing.choose_method, method),
            lit=method is state.method and not every_move.lit,
            enabled=state.supports(method),
        )
        for method in choosing.families()[state.method.family]
    ]
    return [*controls, every_move] if state.method.per_move else controls


def draw_column(canvas: Canvas, area: FRect, state: State) -> None:
    """Draws a wide screen's controls: the mode, the policy, the method and the main buttons."""
    policies = players.choices("policy", state)
    methods = [
        Control(
            f"method {family.lower()}",
            family,
            partial(choosing.choose_family, family),
            note=members[0].about,
            lit=family == state.method.family,
        )
        for family, members in choosing.families().items()
    ]
    unit = int(min(43, (area.h - 204) / (6 + len(policies) + len(methods))))  # A button's height.
    y = round(area.y)

    def take(height: int, gap: int) -> FRect:
        """The next strip of the column, `gap` below the last one."""
        nonlocal y
        y += gap + height
        return FRect(area.x, y - height, area.w, height)

    canvas.text(TITLE, take(32, 0).midleft, 24, bold=True)
    with canvas.group("group", "Mode"):
        buttons.switch(canvas, take(unit + 2, 12), modes(state), 16, theme.PANEL)
    for caption, key, controls in (
        ("Policy: the agent to explain", COMMANDS["policy"].key, policies),
        ("Method: what to explain", COMMANDS["method"].key, methods),
    ):
        line = take(20, 13)
        canvas.text(caption, (line.x + 2, line.centery), 13, theme.MUTED)
        buttons.key_cap(canvas, key, line.right, line.centery)
        border = take(unit * len(controls) + 8, 5)
        canvas.box(border, theme.BACKGROUND, buttons.RADIUS + 4, theme.BORDER)
        with canvas.group("group", caption.partition(":")[0]):
            for index, control in enumerate(controls):
                rect = FRect(border.x + 4, border.y + 4 + index * unit, border.w - 8, unit)
                buttons.wide_button(canvas, rect, control._replace(role="choice"))
    with canvas.group("group", f"Kind of {state.method.family}"):
        buttons.switch(canvas, take(unit - 3, 6), variants(state), 14, theme.PANEL)

    y = round(area.bottom) - 4 * unit - 26  # The rest stands at the foot of the column.
    reset = take(unit, 0)
    if state.undo_stack:
        reset, undo = _split(reset, 58)
        buttons.button(canvas, undo, COMMANDS["undo"])
    buttons.wide_button(canvas, reset, COMMANDS["reset"], frame=theme.BORDER)
    buttons.wide_button(canvas, take(unit, 8), COMMANDS["turn"], frame=theme.BORDER)
    challenge, *others = (
        COMMANDS[name]._replace(lit=state.dialog == name) for name in ("challenge", "share", "help")
    )
    buttons.button(canvas, take(unit, 12), challenge)
    buttons.row(canvas, take(unit, 6), [*offered("menu", state), *others])


def draw_bar(canvas: Canvas, area: FRect, state: State, is_new: bool) -> None:
    """Draws a phone's controls: buttons that step through the policies and methods, and more.

    `is_new` says that the game has no move yet, so that Help can have the place of Reset.
    """
    policy = players.choice("policy", state.settings.policy, state)
    variant = next(control for control in variants(state) if control.lit)
    main = [
        COMMANDS[name]._replace(
            label=label, note=note, spoken=", ".join(filter(None, (label, note, f"next {name}")))
        )
        for name, label, note in (
            ("policy", policy.label, policy.note),
            ("method", state.method.family, variant.label.lower()),
        )
    ]
    reset = COMMANDS["reset"]._replace(label="Reset")
    rest = [COMMANDS["help"] if is_new else reset, COMMANDS["menu"]]
    if state.undo_stack:
        rest.insert(0, COMMANDS["undo"])
    width = max(theme.TOUCH_SIZE + 4, min(66, (area.w - 176) / len(rest)))
    left, right = _split(area, width * len(rest) - 4)
    buttons.row(canvas, left, main, 15, theme.BACKGROUND, theme.BORDER, gap=4)
    buttons.row(canvas, right, rest, 15 if width > 54 else 13, gap=4)


def draw_tabs(canvas: Canvas, area: FRect, state: State, size: float) -> None:
    """Draws a tab for each lens that has one, with a line under the one that is open."""
    lenses = [lens for lens in state.lenses.values() if not lens.under]
    for rect, lens in zip(columns(area, len(lenses), 0), lenses, strict=True):
        is_open = lens.name in (state.lens.name, state.lens.under)
        tab = open_lens(lens.name, lens.label)
        tab = tab._replace(name=lens.label.lower(), lit=is_open, role="tab")
        buttons.button(canvas, rect, tab, size, ink=theme.MUTED)
        if is_open:
            canvas.box(FRect(rect.x + 6, rect.bottom - 3, rect.w - 12, 3), theme.BRIGHT_POSITIVE)
    canvas.box(FRect(area.bottomleft, (area.w, 1)), theme.RULE)


def draw_arrows(canvas: Canvas, area: FRect, state: State, fill: Colour) -> FRect:
    """Draws the arrows that step through the moves, at the two ends of `area`.

    Returns the space between them.
    """
    back = COMMANDS["back"]._replace(enabled=state.history.at > 0)
    forward = COMMANDS["forward"]._replace(enabled=not state.history.is_latest)
    square = FRect(area.topleft, (theme.TOUCH_SIZE, theme.TOUCH_SIZE))
    buttons.button(canvas, square, back, 24, fill)
    buttons.button(canvas, square.move_to(right=area.right), forward, 24, fill)
    return area.inflate(-2 * (square.w + 2), 0)


def draw_moves(canvas: Canvas, area: FRect, state: State) -> None:
    """Draws a button for each move so far. The arrows stay put, to be clicked again and again."""
    strip, moves = draw_arrows(canvas, area, state, theme.PANEL), review.move_strip(state)
    strip.w = min(strip.w, 66 * len(moves))
    if strip.w < 56 * len(moves):  # The order tells whose move it was, and ?? goes under the cell.
        cells = [move.label.split()[-1].replace("start", "0") for move in moves]
        moves = [m._replace(label=c[:2], note=c[2:]) for m, c in zip(moves, cells, strict=True)]
    with canvas.group("group", "Moves"):
        buttons.row(canvas, strip, moves, 14, gap=2)


def _split(area: FRect, width: float) -> tuple[FRect, FRect]:
    """Splits a rectangle into a left part and a right part, of which the right is `width` wide."""
    right = FRect(area.right - width, area.y, width, area.h)
    return FRect(area.topleft, (area.w - width - 4, area.h)), right
