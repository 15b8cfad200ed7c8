"""The numbers of one Tic-Tac-Toe explanation."""

from dataclasses import dataclass
from typing import Self

from explain.sverl.solution import Solution
from explain.tictactoe.rules import legal_move
from explain.tictactoe.settings import Settings


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class BoardSolution(Solution):
    """The features are the nine cells, and the point of view is that of the player to move."""

    board: str | None
    """None for the policy overall."""
    settings: Settings

    def for_move(self, move: int | str | None = None) -> Self:
        """`one_game` for a cell's number or name. The default is the most probable move."""
        if move is None or not self.per_move:
            return self.one_game()
        return self.one_game(legal_move(self.board or "", move))
