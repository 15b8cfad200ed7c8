"""The block that shows what a blindfolded agent imagines, as a row of small boards."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import pygame
from pygame import FRect

from explain import CELL_NAMES, Guess
from explain.report.figures import percent

from . import theme
from .blocks import Block
from .board import cell_rect
from .canvas import CENTRE, Canvas
from .outline import Part
from .shapes import Sprite

GAP = 10
ARROW = 12  # The room for the arrow after the board that the agent sees.


@dataclass(eq=False, repr=False)
class Imagined(Block):
    """The likeliest imagined boards, each over its share. The `hidden` cells are dark.

    Each move that the agent would play there is a dot, whose area grows with its chance. It is
    grey if that cell is really taken.
    """

    guesses: Sequence[Guess]
    hidden: Sequence[int]
    board: str
    """The real one."""
    move: int | None = None
    """The move whose chance is written under each board. Without one, what it sees comes first."""
    gap = 0.4

    def draw(self, canvas: Canvas, area: FRect, size: float) -> float:
        small, shows_sight = max(12, size - 3), self.move is None
        count, line = len(self.guesses) + shows_sight, small * 1.45
        room = area.w - GAP * (count - 1) - ARROW * shows_sight
        side = min(room / count, size * (4.6 if size < 16 else 9.4)) // 3 * 3
        rect, heads = FRect(area.x, area.y + line, side, side), area.y + line * 0.45
        if shows_sight:
            canvas.text("It sees", (rect.x, heads), small, theme.MUTED)
            self._draw_board(canvas, rect, None)
            arrow = rect.right + (GAP + ARROW) / 2, rect.centery
            canvas.text("›", arrow, size * 1.6, theme.MUTED, CENTRE)
            rect.x += side + GAP + ARROW
        canvas.text(f"{self._caption} (dots: its moves)", (rect.x, heads), small, theme.MUTED)
        for guess in self.guesses:
            self._draw_board(canvas, rect, guess)
            foot = rect.bottom + line * 0.6
            canvas.text(f"{percent(guess.share)} likely", (rect.centerx, foot), small, align=CENTRE)
            if self.move is not None:
                chance = f"{CELL_NAMES[self.move]}: {percent(guess.chances[self.move])}"
                canvas.text(chance, (rect.centerx, foot + line), small, theme.MUTED, CENTRE)
            rect.x += side + GAP
        return side + line * (2.1 if shows_sight else 3.1)

    def part(self) -> Part:
        return Part("paragraph", " ".join([f"{self._caption}:", *map(self._words, self.guesses)]))

    @property
    def _caption(self) -> str:
        are_all = sum(guess.share for guess in self.guesses) > 1 - 1e-9
        return "It imagines" if are_all else "Its top guesses"

    def _words(self, guess: Guess) -> str:
        """One imagined board in a sentence."""
        held = " and ".join(
            f"{CELL_NAMES[cell]} {guess.board[cell].replace('.', 'empty')}" for cell in self.hidden
        )
        moves = ", ".join(
            f"{name} {percent(chance)}{'' if mark == '.' else ' (really taken)'}"
            for name, chance, mark in zip(
                CELL_NAMES, guess.chances.tolist(), self.board, strict=True
            )
            if chance > 1e-9
        )
        return f"{held}, {percent(guess.share)} likely, where it plays {moves}."

    def _draw_board(self, canvas: Canvas, board: FRect, guess: Guess | None) -> None:
        """Draws an imagined board or, for None, the real one with its hidden cells unknown."""
        area, side = canvas.area(board), board.w / 3
        canvas.shapes.append(Sprite(area, _grid, (area[2:], tuple(self.hidden))))
        chances = guess.chances.tolist() if guess else [0.0] * 9
        for cell, mark in enumerate(guess.board if guess else self.board):
            centre = board.x + (cell % 3 + 0.5) * side, board.y + (cell // 3 + 0.5) * side
            if not guess and cell in self.hidden:
                canvas.text("?", centre, max(12, side * 0.6), theme.ALERT, CENTRE, bold=True)
            elif mark != ".":
                canvas.mark(mark, centre, side * 0.66)
            elif chances[cell] > 1e-9:
                width = max(3, side * 0.55 * chances[cell] ** 0.5)
                is_legal = self.board[cell] == "."
                canvas.dot(centre, width, theme.BRIGHT_POSITIVE if is_legal else theme.FAINT)


@lru_cache(maxsize=16)
def _grid(size: tuple[int, int], hidden: tuple[int, ...]) -> pygame.Surface:
    """The nine cells of a small board. All the boards of a row share this one image."""
    canvas, surface, gap = Canvas(1), pygame.Surface(size, depth=32), max(2, size[0] / 45)
    surface.fill(theme.PANEL)
    for cell in range(9):
        rect = cell_rect(FRect((0, 0), size), cell).inflate(-gap, -gap)
        canvas.box(rect, theme.COVER if cell in hidden else theme.HOVER, 1.5 * gap)
    for shape in canvas.shapes:
        shape.paint(surface)
    return surface
