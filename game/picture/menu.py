"""The main buttons: on the left, or on top in portrait."""

from dataclasses import replace
from functools import partial

from pygame import FRect

from explain.report import words
from explain.tictactoe.agents import games_trained

from .. import TITLE
from ..input.commands import COMMANDS, Command, method_label, unlisted
from ..state import choosing
from ..state.model import Action, State
from . import theme
from .buttons import button
from .canvas import CENTRE, Canvas
from .layout import GAP, TOUCH, Layout, columns

COMPACT_ROWS = (("policy", "method", "global"), ("reset", "turn", "tour", "more"))
ROW_HEIGHT, ROW_PITCH, COLUMN = 38, 46, 190


def draw_menu(canvas: Canvas, layout: Layout, state: State) -> None:
    menu = layout.menu
    if layout.wide:
        _draw_wide(canvas, menu, state)
        return
    singly = [(name,) for row in COMPACT_ROWS for name in row]
    for index, row in enumerate(COMPACT_ROWS if layout.kind == "portrait" else singly):
        line = FRect(menu.x, menu.y + index * (TOUCH + GAP), menu.w, TOUCH)
        for name, rect in zip(row, columns(line, len(row)), strict=True):
            button(canvas, rect, COMMANDS[name], state)


def _draw_wide(canvas: Canvas, menu: FRect, state: State) -> None:
    canvas.text(TITLE, (menu.x, menu.y + 20), 24, bold=True)
    groups = [
        [_policy_row(name, state) for name in choosing.players("policy", state)],
        [_method_row(method, state) for method in choosing.methods(state)],
        [[COMMANDS[name]] for name in ("reset", "turn", "auto")],
    ]
    top, modes_top = menu.y + 70, menu.bottom - ROW_HEIGHT - ROW_PITCH
    gap = (modes_top - top - ROW_PITCH * sum(map(len, groups))) / len(groups)
    for group in groups:
        for first, *extras in group:
            button(canvas, FRect(menu.x, top, COLUMN, ROW_HEIGHT), first, state)
            beside = FRect(menu.x + COLUMN + 8, top, 124, ROW_HEIGHT)
            if len(extras) == 2:
                canvas.text("Training", (beside.centerx, top - 11), 13, theme.MUTED, CENTRE)
            for extra, rect in zip(extras, columns(beside, len(extras) or 1, 8), strict=False):
                button(canvas, rect, extra, state)
            top += ROW_PITCH
        top += gap
    for row in ("blindfold", "pairs"), ("tour", "more"):
        for name, rect in zip(row, columns(FRect(menu.x, top, 236, ROW_HEIGHT), 2, 8), strict=True):
            button(canvas, rect, COMMANDS[name], state)
        top += ROW_PITCH


def _policy_row(name: str, state: State) -> list[Command]:
    chosen = name == state.settings.policy
    action = partial(choosing.choose_player, "policy", name)
    row = [_choice("policy", name, words.label(name), action, chosen)]
    if chosen and games_trained(name) is not None:
        row += [replace(COMMANDS["less"], label="−"), replace(COMMANDS["train"], label="+")]
    return row


def _method_row(method: str, state: State) -> list[Command]:
    chosen, action = method == state.shown_method, partial(choosing.choose_method, method)
    label = method_label(method)
    row = [_choice("method", label.lower(), label, action, chosen)]
    if method.startswith("sverl"):
        row.append(COMMANDS["global"])
    elif chosen and method == "shapley":
        row.append(COMMANDS["moves"])
    return row


def _choice(group: str, name: str, label: str, action: Action, chosen: bool) -> Command:
    """One of a group of buttons. The chosen one shows the key that moves on from it."""
    cycle = COMMANDS[group]
    command = unlisted(f"{group} {name}", action, f"{cycle.label}: {label}", cycle.key * chosen)
    return replace(command, active=lambda state: chosen)
