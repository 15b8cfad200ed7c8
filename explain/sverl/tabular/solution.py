"""The numbers of one explanation in an MDP."""

from dataclasses import dataclass
from numbers import Integral
from typing import Any, Self

from explain.sverl.refusals import quoted
from explain.sverl.solution import Solution


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class StateSolution(Solution):
    """It carries its names and settings, and none of the MDP's tables."""

    state: tuple[Any, ...]
    """(F,): the features of the state."""
    row: int
    feature_names: tuple[str, ...]
    action_names: tuple[str, ...]
    hidden: str
    gamma: float

    def for_move(self, move: int | str | None = None) -> Self:
        """`one_game` for an action's number or name. The default is the most probable action."""
        names = self.action_names
        if move is None or not self.per_move:
            return self.one_game()
        if isinstance(move, str) and move in names:
            return self.one_game(names.index(move))
        if isinstance(move, Integral) and move in range(len(names)):
            return self.one_game(int(move))
        raise ValueError(
            f"Unknown action {quoted(move)}. Use 0 to {len(names) - 1}, or one of {quoted(names)}."
        )
