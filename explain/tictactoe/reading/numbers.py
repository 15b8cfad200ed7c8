"""What a file's numbers are, and the agent that they make."""

from collections.abc import Generator
from dataclasses import dataclass
from itertools import product

import numpy as np

from explain.sverl.arrays import Flags, Floats
from explain.tictactoe.meaning import COULD_BE_Q, Meaning, looks_of
from explain.tictactoe.policy import Policy, greedy, how_read, normalised, seat_of
from explain.tictactoe.reading.moves import Moves
from explain.tictactoe.views import POSITIONS, WON, all_views, seat_rows

EXACT_FIT = 0.9
NEAR = 0.06  # How near to its start a value stays that was seldom updated.

Readings = Generator[None, None, dict[str, Policy]]
"""Returns the agent under each value of `numbers` that fits."""


@dataclass(frozen=True)
class Source:
    """A file, once its numbers are set out by our positions."""

    name: str
    said: Meaning
    moves: Moves
    notes: list[str]
    """What was assumed so far."""

    def readings(self, may_be_counts: bool) -> Readings:
        """`may_be_counts` says that files of this shape are known to hold them."""
        found = {}
        for kind in [self.said.kind] if self.said.kind else self._kinds(may_be_counts):
            yield
            said = self.said._replace(kind=kind)
            if kind == "weights":
                found[str(said)] = self.as_weights()
                continue
            sides = [said.lowest] if said.lowest is not None else (yield from self._sides())
            starts = [said.missing] if said.missing is not None else self._starts()
            for lowest, missing in product(sides, starts):
                yield
                # An answer holds only what the file leaves open.
                said = said._replace(lowest=lowest) if len(sides) > 1 else said
                said = said._replace(missing=missing) if len(starts) > 1 else said
                found[str(said)] = self._as_values(lowest, missing)
        return found

    def _kinds(self, may_be_counts: bool) -> list[str]:
        legal, numbers = all_views().legal[:POSITIONS], self.moves.numbers
        if (numbers[legal] < 0).any():
            return ["q"]
        looks = looks_of(numbers, legal)
        if looks.equal.all() and not (looks.shares.all() or looks.whole.all()):
            # Both play alike. Only values would differ from board to board.
            largest = np.where(legal, numbers, 0.0).max(axis=1)
            return ["q" if np.ptp(largest[~looks.shares]) else "weights"]
        if not looks.could_be_q:
            return ["weights"]
        if may_be_counts and looks.like_weights:
            # Counts can be anything, but are not each move's result, such as 0, 1, 2.
            fit = self.moves.fit(seat_rows("either"))
            if fit.correlation - fit.fluke < EXACT_FIT:
                self.notes.append(COULD_BE_Q)
                return ["weights"]
        stuck = np.any(numbers > 0, axis=1) & ~np.any((numbers > 0) & legal, axis=1)
        return ["q"] if stuck.any() else ["q", "weights"]  # Weights must leave it a move.

    def _sides(self) -> Generator[None, None, list[str]]:
        """Which seats may play their lowest. One whose worst moves have the highest numbers does
        if they are the other side's values, and does not if that is its fault.
        """
        against, listed = "", self._listed()
        for seat in "XO":
            yield
            rows = seat_rows(seat.lower())
            against += seat * (self.moves.fit(rows[listed[rows]]).sign < 0)
        return ["", against] if against else [""]

    def _starts(self) -> list[float]:
        """What a move that is left out may be worth. Afterstates from 0 to 1 often start at 0.5,
        and then the many boards that were seldom met are still near it.
        """
        values = self.moves.numbers[self.moves.given & (all_views().after[:POSITIONS] >= 0)]
        if not self.moves.is_after or ((values < 0) | (values > 1)).any():
            return [0.0]
        zeros, halves = (np.count_nonzero(abs(values - start) < NEAR) for start in (0, 0.5))
        return [0.0] if zeros >= 2 * halves else [0.5] if halves > 4 * zeros else [0.0, 0.5]

    def _listed(self) -> Flags:
        views, given = all_views(), self.moves.given
        # One side's table also holds the boards on which the other side ended the game.
        goes_on = given & (views.after[:POSITIONS] >= 0) if self.moves.is_after else given
        seats = _seats_with(np.any(goes_on, axis=1))
        return np.any(given & views.legal[:POSITIONS], axis=1) & seats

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

    def _as_values(self, lowest: str, missing: float) -> Policy:
        """The agent that plays its best legal moves, each as often."""
        views, notes, is_after = all_views(), [], self.moves.is_after
        given, listed, legal = self.moves.given, self._listed(), views.legal[:POSITIONS]
        if not listed.any():
            raise ValueError("No legal move has a number. List the moves that the agent can make.")
        values = np.where(given, self.moves.numbers, missing)
        low, high = values[legal].min(), values[legal].max()
        for seat in lowest:
            rows = seat_rows(seat.lower())
            values[rows] = (0 if low < 0 else high) - values[rows]
            notes.append(f"{seat}'s numbers are the other side's, so it plays the lowest")
        wins = legal & (views.after[:POSITIONS] == WON)
        if is_after and not (self.said.as_listed or given[wins].any()) and wins[listed].any():
            values[wins], given = np.nextafter(max(1.0, values[legal].max()), np.inf), given | wins
            notes.append(
                "with no won board listed, it plays any win in one (or give --numbers as-listed)"
            )
        best, estimates = greedy(values, seat_rows("either"))
        if ((legal if missing else best) & ~given)[listed].any():
            notes.append(f"a move left out is worth {missing:g} (or give --numbers missing=N)")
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
