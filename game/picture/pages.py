"""Sets a title and a column of blocks on a card, in pages if they do not fit on one."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from pygame import FRect

from ..input.commands import COMMANDS, Command
from ..state.model import State
from . import theme
from .buttons import button
from .canvas import Canvas
from .layout import GAP, TOUCH

CORNER_BUTTON = 52


class Block(NamedTuple):
    height: float
    """The least that it needs."""
    draw: Callable[[FRect], None]
    gap: float = 0
    """The space above it, unless it opens a page."""
    optional: bool = False
    """Left out if that saves a page."""
    grow: Callable[[float], float] | None = None
    """From the height on offer to the height that it takes."""


class Card:
    def __init__(self, canvas: Canvas, area: FRect, text_size: float) -> None:
        self.canvas, self.size = canvas, text_size
        self.roomy = text_size >= 16
        canvas.box(area, theme.PANEL, radius=12)
        self.area = area
        self.inside = area.inflate(-40, -36) if self.roomy else area.inflate(-20, -12)

    def fill(
        self, title: str, blocks: Sequence[Block], state: State, close: Command | None = None
    ) -> None:
        corner = [close] if close else []
        needed = [block for block in blocks if not block.optional]
        room = self._body(title, len(corner)).h
        pages = _paginate(blocks, room)
        if len(pages) > 1:
            pages = _paginate(needed, room)
        if len(pages) > 1:
            pages = _paginate(needed, self._body(title, len(corner) + 1).h)
            label = f"{state.page % len(pages) + 1}/{len(pages)} ›"
            corner.append(replace(COMMANDS["page"], label=label))
        self._draw_head(title, corner, state)
        _draw_page(pages[state.page % len(pages)], self._body(title, len(corner)))

    def _title_lines(self, title: str, buttons: int) -> list[str]:
        room = self.inside.w - buttons * (CORNER_BUTTON + GAP)
        return self.canvas.wrap(title, room, self.size + 2, bold=True)

    def _head_height(self, title: str, buttons: int) -> float:
        lines = len(self._title_lines(title, buttons))
        return max(lines * (self.size + 2) * 1.3, TOUCH if buttons else 0)

    def _body(self, title: str, buttons: int) -> FRect:
        head, inside = self._head_height(title, buttons) + (10 if self.roomy else 3), self.inside
        return FRect(inside.x, inside.y + head, inside.w, inside.h - head)

    def _draw_head(self, title: str, corner: list[Command], state: State) -> None:
        inside, pitch = self.inside, (self.size + 2) * 1.3
        lines = self._title_lines(title, len(corner))
        top = inside.y + (self._head_height(title, len(corner)) - len(lines) * pitch) / 2
        for index, line in enumerate(lines):
            self.canvas.text(
                line, (inside.x, top + (index + 0.5) * pitch), self.size + 2, bold=True
            )
        for index, command in enumerate(corner):
            left = inside.right - CORNER_BUTTON - index * (CORNER_BUTTON + GAP)
            button(self.canvas, FRect(left, inside.y, CORNER_BUTTON, TOUCH), command, state)


def _paginate(blocks: Sequence[Block], room: float) -> list[list[Block]]:
    pages: list[list[Block]] = [[]]
    for block in blocks:
        if pages[-1] and _height([*pages[-1], block]) > room:
            pages.append([])
        pages[-1].append(block)
    return pages


def _height(page: list[Block]) -> float:
    return sum(block.gap + block.height for block in page) - (page[0].gap if page else 0)


def _draw_page(page: list[Block], body: FRect) -> None:
    spare, top = body.h - _height(page), body.y
    for index, block in enumerate(page):
        top += block.gap if index else 0
        height = block.grow(block.height + spare) if block.grow else block.height
        spare -= height - block.height
        block.draw(FRect(body.x, top, body.w, height))
        top += height
