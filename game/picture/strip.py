"""The row under the board: the moves so far, and the buttons of the present mode."""

from dataclasses import replace
from functools import partial

from pygame import FRect

from explain import CELL_NAMES
from explain.tictactoe.rules import to_move

from ..input.commands import COMMANDS, Command, unlisted
from ..state import playing, tour
from ..state.model import State
from .buttons import button, chip
from .canvas import Canvas
from .layout import GAP, TOUCH, Layout, columns


def draw_strip(canvas: Canvas, layout: Layout, state: State) -> None:
    room = layout.strip.copy()
    alone = state.tour or state.lens == "overall"  # Neither has a use for the history.
    commands = _tour_buttons(state.tour.step, state) if state.tour else _mode_buttons(state)
    if commands:
        each = 160 if state.tour else 112 if layout.wide else 76
        width = min(room.w, len(commands) * (each + GAP) - GAP)
        left = room.centerx - width / 2 if alone else room.right - width
        rects = columns(FRect(left, room.y, width, room.h), len(commands))
        for command, rect in zip(commands, rects, strict=True):
            button(canvas, rect, command, state)
        room.w -= width + GAP
    if not alone:
        _draw_history(canvas, room, state)


def _mode_buttons(state: State) -> list[Command]:
    done = replace(COMMANDS["close"], label="Done", name="done")
    if state.lens == "blindfold":
        return [replace(COMMANDS["hide"], label="Hide all" if state.seen else "Show all"), done]
    if state.reviewing:
        return [replace(COMMANDS["mistake"], label="Next", name="next mistake"), done]
    return [] if state.lens == "cells" else [done]


def _tour_buttons(index: int, state: State) -> list[Command]:
    step = tour.STEPS[index]
    done = tour.is_done(step, state)
    onward = "Finish" if index == len(tour.STEPS) - 1 else "Next" if done else "Skip"
    buttons = [
        replace(COMMANDS["next"], label=onward, active=lambda state: done),
        replace(COMMANDS["close"], label="Leave tour", name="leave"),
    ]
    if step.button and not done:
        asked = COMMANDS[step.button]
        plain = unlisted("step", asked.action, asked.label, asked.key)
        buttons.insert(0, replace(plain, active=lambda state: True))
    return buttons


def _draw_history(canvas: Canvas, room: FRect, state: State) -> None:
    """As many moves as fit, around the one on the board, between the two arrows."""
    history = state.history
    slots = int((room.w + GAP) // (TOUCH + GAP))
    if slots < 2:
        return
    count = min(slots - 2, len(history.boards))
    first = min(max(0, history.at - count // 2), len(history.boards) - count)
    moves = [_move_chip(index, state) for index in range(first, first + count)]
    chips = [COMMANDS["back"], *moves, COMMANDS["forward"]]
    left = room.centerx - (len(chips) * (TOUCH + GAP) - GAP) / 2
    for index, command in enumerate(chips):
        rect = FRect(round(left) + index * (TOUCH + GAP), room.y, TOUCH, room.h)
        chip(canvas, rect, command, state, size=13 if command in moves else 22)


def _move_chip(index: int, state: State) -> Command:
    history, label = state.history, "start"
    if index:
        label = f"{to_move(history.boards[index - 1])} {CELL_NAMES[history.moves[index - 1]]}"
    command = unlisted(f"move {index}", partial(playing.go_to, index), label)
    return replace(command, active=lambda state: state.history.at == index)
