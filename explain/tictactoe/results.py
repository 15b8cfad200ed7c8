"""What an `Explainer` returns. Every array is the caller's own, and safe to change."""

from dataclasses import dataclass, replace
from typing import Any

from explain.report import display, words
from explain.report.figures import settled
from explain.sverl.arrays import Floats
from explain.sverl.shapley import pair_interactions
from explain.tictactoe.rules import legal_move
from explain.tictactoe.settings import Settings


@dataclass(frozen=True, eq=False, repr=False)
class Explanation:
    """One game and its solution, from the point of view of the player to move.

    baseline + Σ values = full. For "shapley" there is a game for each move, along a last axis.
    """

    board: str | None
    """None for the policy overall."""
    method: str
    settings: Settings
    values: Floats
    """(9,) by cell; for "shapley" (9, 9) as [cell, move]."""
    baseline: Any
    """v(no cell): a float; for "shapley" (9,) by move."""
    full: Any
    """v(all nine cells), likewise."""
    game: Floats
    """(512,) or (512, 9): v(C), where bit i of the index says that cell i is seen."""
    met: bool
    """Whether the agent ever meets this position in its own play."""
    caveats: tuple[str, ...]
    """What a reader should know about the policies, such as the boards that a file leaves out."""
    move: int | None = None
    """Set by `for_move`."""

    def interactions(self) -> Floats:
        """(9, 9), or (9, 9, 9) as [cell, cell, move]: what two cells add beyond their parts."""
        return pair_interactions(self.game.T).T

    def for_move(self, move: int | str | None = None) -> "Explanation":
        """The "shapley" game of one move, shaped like the other methods', which are unchanged.

        `move` is a cell's number or name. The default is the most probable move, and of a tie the
        first in reading order.
        """
        if self.values.ndim == 1:
            return self
        move = (
            int(settled(self.full).argmax()) if move is None else legal_move(self.board or "", move)
        )
        return replace(
            self,
            values=self.values[:, move].copy(),
            baseline=float(self.baseline[move]),
            full=float(self.full[move]),
            game=self.game[:, move].copy(),
            move=move,
        )

    def sentence(self) -> str:
        """What the numbers say, in plain words."""
        return words.sentence(self.for_move())

    def __repr__(self) -> str:
        return display.as_text(self.for_move())

    def _repr_html_(self) -> str:
        return display.as_html(self.for_move())


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """An `Explanation`'s numbers for every position, one row each."""

    boards: tuple[str, ...]
    method: str
    settings: Settings
    values: Floats
    """(n, 9); for "shapley" (n, 9, 9) as [position, cell, move]."""
    baseline: Floats
    """(n,); for "shapley" (n, 9)."""
    full: Floats
    """Like `baseline`."""

    def __repr__(self) -> str:
        return f"<Table of {self.method} for {len(self.boards):,} positions, {self.settings}>"
