"""What a file's numbers are, and the agent that they make."""

from collections.abc import Generator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from explain.sverl.arrays import Flags, Floats
from explain.tictactoe.policy import Policy, greedy, how_read, normalised, seat_of
from explain.tictactoe.reading.moves import Moves
from explain.tictactoe.views import POSITIONS, WON, all_views, seat_rows

ROUNDING = 0.05  # How far from 1 the sum of nine probabilities with two decimals can be.
CLEAR_FIT = 0.15
EXACT_FIT = 0.9


class Looks(NamedTuple):
    """Which boards' numbers look like weights, in each of three ways."""

    shares: Flags
    """They add up to 1, to 100 or to nothing."""
    whole: Flags
    equal: Flags
    """Those that are not 0."""

    @property
    def like_weights(self) -> bool:
        return bool((self.shares | self.whole | self.equal).all())


def looks_of(numbers: Floats, legal: Flags) -> Looks:
    """For (n, 9) numbers. None of them looks like weights if a legal move's is negative."""
    every = np.clip(np.nan_to_num(numbers), -1e300, 1e300)  # So that sums stay finite.
    numbers = np.where(legal, every, 0.0)
    largest, can_be = numbers.max(axis=1), numbers.min() >= 0
    shares = largest == 0
    for total in numbers.sum(axis=1), every.sum(axis=1):  # Taken cells may have a share.
        shares |= (abs(total - 1) < ROUNDING) | (abs(total - 100) < 100 * ROUNDING)
    whole = np.all(numbers == numbers.round(), axis=1)
    equal = np.all((numbers == largest[:, None]) | (numbers == 0), axis=1)
    return Looks(shares & can_be, whole & can_be, equal & can_be)


def kinds_of(moves: Moves) -> list[str]:
    """One of "q" and "weights" if the numbers settle it, and both if they do not."""
    legal = all_views().legal[:POSITIONS]
    if (moves.numbers[legal] < 0).any():
        return ["q"]
    looks = looks_of(moves.numbers, legal)
    if looks.shares.all() or (looks.equal & looks.whole).all():
        return ["weights"]
    if looks.equal.all():  # Both play alike. Only values would differ from board to board.
        largest = np.where(legal, moves.numbers, 0.0).max(axis=1)
        return ["q" if np.ptp(largest[~looks.shares]) else "weights"]
    if looks.like_weights:
        # Counts can be anything, but are not each move's result in perfect play, such as 0, 1, 2.
        fit = moves.fit(seat_rows("either"))
        if fit.correlation - fit.fluke < EXACT_FIT:
            return ["weights"]
    return ["q", "weights"]


@dataclass(frozen=True)
class Source:
    """A file, once all but the kind of its numbers is known."""

    name: str
    moves: Moves
    notes: list[str]
    """What was assumed so far."""

    def as_weights(self, what: str = "move weights", estimates: Floats | None = None) -> Policy:
        """The agent that plays each move in proportion to its number."""
        numbers, legal = self.moves.numbers, all_views().legal[:POSITIONS]
        listed = ((numbers != 0) & legal).any(axis=1)
        # Weight on taken cells alone is a fault, which `normalised` names. None at all is a gap.
        rows = np.flatnonzero(listed | (numbers > 0).any(axis=1))
        if not len(rows):
            raise ValueError("It gives every legal move the weight 0. Train the agent first.")
        weights = np.ones((POSITIONS, 9))
        weights[rows] = normalised(numbers[rows], rows)
        return self._policy(what, weights, listed, estimates, [])

    def as_values(self) -> Generator[None, None, Policy]:
        """The agent that plays its best legal moves, each as often."""
        views, notes, is_after = all_views(), [], self.moves.is_after
        values, given = self.moves.numbers.copy(), self.moves.given
        legal = views.legal[:POSITIONS]
        wins = legal & (views.after[:POSITIONS] == WON)
        # One side's table also holds the boards on which the other side ended the game.
        goes_on = given & (views.after[:POSITIONS] >= 0) if is_after else given
        listed = (given & legal).any(axis=1) & _seats_with(np.any(goes_on, axis=1))
        if not listed.any():
            raise ValueError("No legal move has a number. List the moves that the agent can make.")

        leaning = {}
        for seat in "xo":
            yield
            rows = seat_rows(seat)
            fit = self.moves.fit(rows[listed[rows]])
            leaning[seat] = fit.sign * (abs(fit.correlation) > CLEAR_FIT)
        yield
        low, high = values[legal].min(), values[legal].max()
        for seat in [seat for seat, sign in leaning.items() if sign < 0]:
            if is_after or max(leaning.values()) > 0:
                values[seat_rows(seat)] = (0 if low < 0 else high) - values[seat_rows(seat)]
                notes.append(
                    f"{seat.upper()}'s numbers are the other side's, so it plays the lowest"
                )
            else:
                notes.append(f"{seat.upper()}'s worst moves have the highest, so check their sign")
        if is_after and listed[wins.any(axis=1)].any() and not given[wins].any():
            values[wins] = np.nextafter(max(1.0, values[legal].max()), np.inf)
            notes.append("it lists no won board, so it is taken to play any move that wins")
        best, estimates = greedy(values, seat_rows("either"))
        best[~listed], estimates[~listed] = True, 0.0
        what = "values of the board after the move" if is_after else "Q-values"
        return self._policy(f"{what} (it plays the best)", best, listed, estimates, notes)

    def _policy(
        self,
        what: str,
        weights: Floats | Flags,
        listed: Flags,
        estimates: Floats | None,
        notes: list[str],
    ) -> Policy:
        seat = seat_of(np.flatnonzero(listed))
        reading = how_read(what, seat, self.moves.boards, self.notes + notes)
        return Policy(
            self.name, weights.__getitem__, listed, seat=seat, reading=reading, estimates=estimates
        )


def _seats_with(positions: Flags) -> Flags:
    """(4520,): all positions of each seat that has one of these, or of both if neither has."""
    kept = np.zeros(POSITIONS, dtype=bool)
    for rows in map(seat_rows, "xo"):
        kept[rows] = positions[rows].any() or not positions.any()
    return kept
