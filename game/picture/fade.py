"""Eases the cells from one set of colours to the next."""

from collections.abc import Sequence

from explain.report.colours import Colour, mix

from .shapes import Box, Shape

SECONDS = 0.15
HEAD_START = 1 / 60  # So that the very frame of a move already shows a change.


class Fade:
    def __init__(self) -> None:
        self._start: dict[int, Colour] = {}
        self._goal: dict[int, Colour] = {}
        self._since = 0.0
        self.is_over = True

    def apply(self, shapes: Sequence[Shape], now: float) -> list[Shape]:
        """The shapes as they look now. New colours take over from wherever the old ones are."""
        tiles = [
            (index, shape, shape.tile)
            for index, shape in enumerate(shapes)
            if type(shape) is Box and shape.tile is not None
        ]
        goal = {tile: box.colour for _, box, tile in tiles}
        if goal != self._goal:
            self._start = {**goal, **self._at(now)}
            self._goal, self._since = goal, now - HEAD_START
        self.is_over = now - self._since >= SECONDS
        eased, colours = list(shapes), self._at(now)
        for index, box, tile in tiles:
            eased[index] = Box(box.area, colours[tile], box.radius, tile)
        return eased

    def _at(self, now: float) -> dict[int, Colour]:
        left = max(0.0, 1 - (now - self._since) / SECONDS)
        return {tile: mix(goal, self._start[tile], left**2) for tile, goal in self._goal.items()}
