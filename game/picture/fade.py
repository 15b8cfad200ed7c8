"""Eases the cells from one set of colours to the next."""

SECONDS = 0.15
HEAD_START = 1 / 60  # So that the very frame of a move already shows a change.


class Fade:
    def __init__(self) -> None:
        self._start: tuple[float, ...] = ()
        self._goal: tuple[float, ...] = ()
        self._since = 0.0

    def towards(self, goal: tuple[float, ...], now: float) -> tuple[float, ...]:
        """Where the nine strengths stand now. A new goal takes over from wherever they are."""
        if goal != self._goal:
            self._start = self._at(now) or goal
            self._goal, self._since = goal, now - HEAD_START
        return self._at(now)

    def _at(self, now: float) -> tuple[float, ...]:
        left = 1 - (now - self._since) / SECONDS
        if left <= 0:
            return self._goal
        pairs = zip(self._start, self._goal, strict=True)
        return tuple(goal + (start - goal) * left**2 for start, goal in pairs)
