"""The moves of a game, who made each, and how many of them are on the board."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate

from explain.tictactoe.rules import EMPTY_BOARD, is_finished, play, to_move, winning_lines

USER = "you"
UNKNOWN = "other"
"""A move is made by the user, by an agent with a name, or by an agent whose name is not known."""


@dataclass(frozen=True)
class History:
    """A game from some starting board. Stepping back keeps the later moves."""

    start: str = EMPTY_BOARD
    moves: tuple[int, ...] = ()
    movers: tuple[str, ...] = ()
    """Who made each move: USER, UNKNOWN or an agent's name."""
    at: int = 0
    """How many of the moves are on the board."""

    @cached_property
    def boards(self) -> tuple[str, ...]:
        """The starting board, and the board after each move."""
        return tuple(accumulate(self.moves, play, initial=self.start))

    @property
    def board(self) -> str:
        """The board that the user is looking at."""
        return self.boards[self.at]

    @property
    def is_latest(self) -> bool:
        """Whether all of the moves are on the board."""
        return self.at == len(self.moves)

    @property
    def winner(self) -> str | None:
        """The mark that has three in a row on the board, if either has."""
        lines = winning_lines(self.board)
        return self.board[lines[0][0]] if lines else None

    def movers_of(self, mark: str) -> set[str]:
        """Everyone who has made a move with this mark."""
        moves = zip(self.boards, self.movers, strict=False)
        return {mover for board, mover in moves if to_move(board) == mark}

    def allows(self, cell: int) -> bool:
        """Whether the cell can be played on the board."""
        return self.board[cell] == "." and not is_finished(self.board)

    def contains(self, other: "History") -> bool:
        """Whether this game begins with all of the other game's moves, by the same players."""
        count = len(other.moves)
        return self.cut_at(count) == other.cut_at(count)

    def then(self, cell: int, mover: str) -> "History":
        """The game after an allowed move. Repeating the move that came next only steps forward."""
        if self.moves[self.at : self.at + 1] == (cell,):
            return self.go_to(self.at + 1)
        past = self.cut_at(self.at)
        return History(self.start, (*past.moves, cell), (*past.movers, mover), self.at + 1)

    def go_to(self, at: int) -> "History":
        """The same game, with this many of its moves on the board."""
        return replace(self, at=min(max(at, 0), len(self.moves)))

    def cut_at(self, count: int) -> "History":
        """The game with its first `count` moves only."""
        return History(self.start, self.moves[:count], self.movers[:count], count)
