"""The moves played, and how far into them the user is looking."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate

from explain.tictactoe.rules import EMPTY_BOARD, is_finished, play


@dataclass(frozen=True)
class History:
    start: str = EMPTY_BOARD
    moves: tuple[int, ...] = ()
    at: int = 0
    """How many of the moves are on the board."""

    @cached_property
    def boards(self) -> tuple[str, ...]:
        """The start, and the board after each move."""
        return tuple(accumulate(self.moves, play, initial=self.start))

    @property
    def board(self) -> str:
        return self.boards[self.at]

    @property
    def is_latest(self) -> bool:
        return self.at == len(self.moves)

    def allows(self, cell: int) -> bool:
        return self.board[cell] == "." and not is_finished(self.board)

    def holds(self, other: "History") -> bool:
        """Whether all of the other's moves are here too."""
        return (self.start, self.moves[: len(other.moves)]) == (other.start, other.moves)

    def then(self, cell: int) -> "History":
        """Plays an allowed move. The later moves stay if it is the one that was played before."""
        played = History(self.start, (*self.moves[: self.at], cell), self.at + 1)
        return self.go_to(played.at) if self.holds(played) else played

    def go_to(self, at: int) -> "History":
        return replace(self, at=min(max(at, 0), len(self.moves)))
