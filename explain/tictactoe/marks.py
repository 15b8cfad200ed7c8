"""A function of a board of marks, and the question of which mark it takes itself for."""

from collections.abc import Generator, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from explain.sverl.arrays import Floats
from explain.sverl.refusals import one_of
from explain.tictactoe.calling import Function, UserFunction
from explain.tictactoe.functions import FunctionPolicy
from explain.tictactoe.habits import Question
from explain.tictactoe.policy import MAX_VALUE, Policy
from explain.tictactoe.policy_file import AmbiguousPolicy
from explain.tictactoe.rules import SWAP, play, to_move
from explain.tictactoe.views import POSITIONS, all_views

PLAYS = {
    "o": "It always takes itself for O",
    "x": "It always takes itself for X",
    "both": "It works out whose turn it is",
}
WHICH_MARK = Question(
    "It ignores the mark that it is given. Which mark does it play?",
    PLAYS,
    {
        "o": 'board[cell] = "O"',
        "x": 'board[cell] = "X"',
        "both": 'board.count("X") > board.count("O")',
    },
)
SURE = 5  # Standard deviations. Chance alone gets this far about once in 100,000 checks.


def from_marks(
    choose: Function,
    x: Any = "X",
    o: Any = "O",
    empty: Any = " ",
    *,
    plays: str | None = None,
    numbers: str | None = None,
    samples: int | None = None,
    estimates: Function | None = None,
    name: str | None = None,
) -> Policy:
    """The policy of a function `choose(board, mark)`. The last four options are `as_policy`'s.

    `board` is a list of nine of `x`, `o` and `empty` in reading order, and `mark` is the one to
    move. It returns a cell from 0 to 8, (row, column), or nine numbers.

    plays: "o" or "x" if it always takes itself for that mark. It then gets every board with the
        mover's marks as its own. "both" if it works out whose turn it is, in a game that `x`
        began. Only a function whose answers never depend on `mark` needs this.
    """
    if x == o or empty in (x, o):
        raise ValueError(f"x, o and empty are {x!r}, {o!r} and {empty!r}. Give three that differ.")
    return FunctionPolicy(
        MarksFunction(choose, numbers, samples, estimates, name, signs=(x, o, empty), plays=plays)
    )


@dataclass
class MarksFunction(UserFunction):
    """The function of `from_marks`. `signs` are its own for X, O and an empty cell."""

    signs: tuple[Any, Any, Any] = ("X", "O", " ")
    plays: str | None = None
    swaps_board: bool = False
    swaps_mark: bool = False
    """These two turn X into O and O into X, so that `check` can see what the function looks at."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self.plays = None if self.plays is None else one_of("plays", self.plays, list(PLAYS))
        self._sign_of = dict(zip("XO.", self.signs, strict=True))
        self._is_checked = self.plays is not None

    def arguments(self, row: int, move: int | None) -> tuple[Any, ...]:
        board = all_views().boards[row]
        mark, board = to_move(board), board if move is None else play(board, move)
        is_other_mark = self.plays in ("x", "o") and self.plays != mark.lower()
        if is_other_mark or self.swaps_board:
            board = board.translate(SWAP)
        if is_other_mark or self.swaps_mark:
            mark = mark.translate(SWAP)
        return [self._sign_of[cell] for cell in board], self._sign_of[mark]

    @property
    def first_seat(self) -> str:
        """Its own, so that the other seat's boards cannot spoil a search that remembers boards."""
        return "x" if self.plays == "x" else "o"

    def notes(self) -> list[str]:
        return [PLAYS[self.plays].replace("It", "it")] if self.plays else []

    def check(self, answers: Mapping[int, Floats]) -> Iterator[None]:
        """Asks which mark it plays, if it ignores `mark` and yet tells X from O on the board."""
        if self._is_checked:
            return
        told_wrong = replace(self, swaps_mark=True)
        if not (yield from self._differs_from(told_wrong, answers)):
            as_other_mark = replace(told_wrong, swaps_board=True)
            if (yield from self._differs_from(as_other_mark, answers)):
                raise AmbiguousPolicy(f"The policy {self.label}", [WHICH_MARK], "plays")
        self._is_checked = True

    def _differs_from(
        self, other: "MarksFunction", answers: Mapping[int, Floats]
    ) -> Generator[None, None, bool]:
        """Whether the two answer differently in some position, by more than chance explains.

        Where their first answers differ, both are asked again, for as long as ours is the nearer
        to our first answer. If the two are alike, either is as likely to be nearer: a sign test.
        """
        lead = trials = 0
        # A search is quickest on the fullest boards, which are the last.
        for row in sorted(range(POSITIONS), key=lambda row: (row not in answers, -row)):
            first = answers[row][:9] if row in answers else self._attempt(row)
            goes_on = other._attempt(row).tobytes() != first.tobytes()
            yield
            while goes_on:
                ours, theirs = (_distance(f._attempt(row), first, row) for f in (self, other))
                lead += (ours < theirs) - (ours > theirs)
                trials += ours != theirs
                if lead > SURE * trials**0.5:
                    return True
                goes_on = ours < theirs
                yield
        return False

    def _attempt(self, row: int) -> Floats:
        """(9,): its answer. A failure counts as one more answer, unlike any other."""
        try:
            return self.ask(row)[:9]
        except ValueError:
            return np.full(9, MAX_VALUE)


def _distance(one: Floats, other: Floats, row: int) -> float:
    """How far apart two answers are, on the legal moves."""
    both = np.fmax([one, other], -MAX_VALUE).clip(max=MAX_VALUE)  # fmax also replaces NaN.
    return float(abs(both[0] - both[1]) @ all_views().legal[row])
