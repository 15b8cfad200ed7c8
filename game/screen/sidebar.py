"""The main controls: a column beside a large board, or a bar over a small one."""

from pygame import FRect

from .. import TITLE
from ..commands import COMMANDS
from ..lenses import players
from ..picture import buttons, theme
from ..picture.canvas import Canvas, columns
from ..state.history import History
from ..state.model import State
from . import controls


def draw_column(canvas: Canvas, area: FRect, state: State) -> None:
    """Draws a wide screen's controls: the mode, the policy, the method and the main buttons."""
    policies, methods = players.choices("policy", state), controls.families(state)
    unit = min(43.0, (area.h - 190) / (5 + len(policies) + len(methods)))
    y = area.y

    def take(height: float, gap: float) -> FRect:
        nonlocal y
        rect = FRect(area.x, round(y + gap), area.w, round(height))
        y = rect.bottom
        return rect

    def caption(text: str, command: str) -> None:
        rect = take(20, 13)
        canvas.text(text, (rect.x + 2, rect.centery), 13, theme.MUTED)
        buttons.key_cap(canvas, COMMANDS[command].key, rect.right, rect.centery, theme.BACKGROUND)

    canvas.text(TITLE, take(32, 0).midleft, 24, bold=True)
    buttons.switch(canvas, take(unit + 2, 12), controls.modes(state), 16)
    caption("Policy: the agent to explain", "policy")
    buttons.listed(canvas, take(unit * len(policies), 5), policies)
    caption("Method: what to explain", "method")
    buttons.listed(canvas, take(unit * len(methods), 5), methods)
    buttons.switch(canvas, take(unit - 3, 6), controls.variants(state), 14)

    y = area.bottom - 3 * unit - 20
    reset = take(unit, 0)
    if state.undo_stack:
        undo = FRect(reset.right - 62, reset.y, 62, reset.h)
        reset.w -= undo.w + 6
        buttons.outlined(canvas, reset, COMMANDS["reset"]._replace(keys=""))
        buttons.chip(canvas, undo, COMMANDS["undo"], 16, theme.BACKGROUND, theme.BORDER)
    else:
        buttons.outlined(canvas, reset, COMMANDS["reset"])
    buttons.outlined(canvas, take(unit, 8), COMMANDS["turn"])
    names = "tour", "share", "help"
    for rect, name in zip(columns(take(unit, 12), 3, 6), names, strict=True):
        lit = state.dialog == name or (name == "tour" and state.tour is not None)
        buttons.chip(canvas, rect, COMMANDS[name]._replace(lit=lit))


def draw_bar(canvas: Canvas, area: FRect, state: State) -> None:
    """Draws a phone's controls: buttons that step through the policies and methods, and more."""
    reset = COMMANDS["reset"]._replace(label="Reset")
    quiet = [COMMANDS["help"] if state.history == History() else reset, COMMANDS["menu"]]
    if state.undo_stack:
        quiet.insert(0, COMMANDS["undo"])
    width = max(buttons.TOUCH_SIZE, min(62, (area.w - 176) / len(quiet) - 4))
    left = FRect(area.topleft, (area.w - (width + 4) * len(quiet), area.h))
    policy = players.choice("policy", state.settings.policy, state)
    variant = next(control for control in controls.variants(state) if control.lit)
    main = (
        COMMANDS["policy"]._replace(label=policy.label, note=policy.note),
        COMMANDS["method"]._replace(label=state.method.family, note=variant.label.lower()),
    )
    for rect, control in zip(columns(left, 2, 4), main, strict=True):
        buttons.chip(canvas, rect, control, 15, theme.BACKGROUND, theme.BORDER)
    for index, control in enumerate(quiet):
        rect = FRect(left.right + 4 + index * (width + 4), area.y, width, area.h)
        buttons.chip(canvas, rect, control, 15 if width > 50 else 13)
