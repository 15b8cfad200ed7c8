"""How a file is played: its contents and one set of habits give the agent's moves.

A file's two marks are +1 and −1 here. A *seating* is a seat and the mark that the agent has in it:
("o", 1) is the agent as second player, with the file's first mark.
"""

from functools import cache
from itertools import permutations, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from explain.sverl.arrays import Flags, Floats, Indices
from explain.tictactoe.habits import LISTED_TIES, Habits, after_ties
from explain.tictactoe.policy import MAX_VALUE
from explain.tictactoe.reading.contents import Contents
from explain.tictactoe.views import (
    PLACE_VALUES,
    POSITIONS,
    SYMMETRIES,
    WON,
    all_views,
    codes_of,
    is_turn_of,
    seat_rows,
)

Seating = tuple[str, int]
SEATINGS = (("x", -1), ("x", 1), ("o", 1), ("o", -1))
"""Of two seatings in one seat, the later is the one in a game that +1 began."""
ORDERS = {
    "by-rows": SYMMETRIES[0],
    "by-columns": SYMMETRIES[4],
    "keypad": SYMMETRIES[5],
    "letter-rows": SYMMETRIES[3],
}
"""The file's number for each cell in reading order."""
RANDOM_IF_UNLISTED = ("split-ties", "first-or-random", *LISTED_TIES)
"""The answers about ties under which a board that is not in the file is played at random."""


class Boards(NamedTuple):
    """A file's m boards, once it is known which sign is the empty cell."""

    names: tuple[str, str]
    """The marks +1 and −1, as the file writes them."""
    marks: NDArray[np.int8]
    """(m, 9)"""
    lead: Indices
    """(m,): how many more marks +1 has than −1."""
    movers: Indices
    """(m,): the mark that the key names, or 0."""
    is_open: Flags
    """(m,): whether the game goes on."""


class Rows(NamedTuple):
    """A file's rows, once it is known what its numbers belong to: moves or afterstates."""

    values: Floats
    """(m, 9) in reading order, with NaN on taken cells, or (m, 1) for afterstates."""
    of_seating: dict[Seating, Flags]
    """(m,) for each seating that the file has rows for: those that the agent could look up."""
    learnt_seatings: list[Seating]
    """Those of them whose numbers are not all the same, or all of them if none is so."""
    is_learnt: Flags
    """(m,): whether the row holds anything but the file's commonest number."""


class ByPosition(NamedTuple):
    """A file's numbers, set out by our positions. For speed the arrays lie column by column."""

    values: Floats
    """(4520, 9), with NaN on taken cells and for moves that are left out."""
    stored_cells: NDArray[np.int8]
    """(4520, 9): the number that each cell has on the board that the file stores."""
    listed_ranks: NDArray[np.int8]
    """(4520, 9): the order in which the file lists the cells."""
    in_seat: Flags
    """(4520,): the positions of the agent's seats."""


class FilePlayer:
    """Plays a file's contents under any habits.

    The steps are `boards`, `rows`, `by_position` and `moves`. Each needs more of the habits than
    the one before it. The first three are remembered, since many sets of habits share them.
    """

    def __init__(self, contents: Contents) -> None:
        self.contents = contents
        self.boards = cache(self._boards)
        self._cached_rows, self._cached_by_position = cache(self._rows), cache(self._by_position)
        self._symmetry = 4 if set(contents.signs) & set("<>") else 0
        """Which of `SYMMETRIES` turns its boards into ours. PettingZoo's go down the columns."""

    def _boards(self, empty: str) -> Boards:
        """The boards as +1, −1 and 0, under an answer such as "empty=0"."""
        signs = [sign for sign in self.contents.signs if empty != empty_word(sign)]
        signs += [sign for sign in "XO" if sign not in signs]
        # X comes first and O last. Other signs are in alphabetical order.
        first, second = sorted(signs[:2], key=lambda sign: (sign != "X", sign == "O", sign))
        mark_of = np.zeros(256, dtype=np.int8)
        mark_of[list(b"XO")] = 1, -1  # A mover may be a letter, even if the boards have digits.
        mark_of[[ord(first), ord(second)]] = 1, -1
        marks = mark_of[self.contents.boards]
        return Boards(
            names=(_name(first), _name(second)),
            marks=marks,
            lead=marks.sum(axis=1, dtype=np.intp),
            movers=mark_of[self.contents.movers].astype(np.intp),
            is_open=np.isin(codes_of(marks), codes_of(all_views().cells), kind="table"),
        )

    def rows(self, habits: Habits) -> Rows:
        """The file's rows, under the habits up to `kind`."""
        is_after = habits.kind == "afterstates"
        return self._cached_rows(habits.empty, habits.numbering, habits.order, is_after)

    def _rows(self, empty: str, numbering: str, order: str, is_after: bool) -> Rows:
        _, marks, lead, movers, is_open = self.boards(empty)
        # `filled` is for seeing what was learnt. It has a number for every legal move.
        if is_after and self.contents.by_board is not None:
            values = self.contents.by_board
            filled = np.where(marks.any(axis=1, keepdims=True), values, np.nan)
            # A key may name the player who has moved, or the next. The one ahead has moved.
            movers = movers * -np.sign(movers @ lead)
        else:
            values = self.contents.by_move[numbering][:, ORDERS[order]]
            values = np.where((marks == 0) & is_open[:, None], values, np.nan)
            filled = np.where(np.isnan(values) & (marks == 0), 0.0, values)
        is_usable = ~np.isnan(values).all(axis=1) & (abs(lead) < 2) & (movers * lead <= 0)
        to_move = np.where(lead == 0, movers, -lead)  # 0 if it could be either.
        is_first_seat = lead != 0 if is_after else lead == 0
        of_seating, seen = {}, {}
        for seat, mark in SEATINGS:
            is_theirs = to_move == (mark if is_after else -mark)
            of_seating[seat, mark] = is_usable & (is_first_seat == (seat == "x")) & ~is_theirs
            # Open boards only, since one side's afterstates may include the other side's wins.
            seen[seat, mark] = given(filled[of_seating[seat, mark] & is_open])
        seatings = [r for r in SEATINGS if seen[r].any()] or [r for r in SEATINGS if len(seen[r])]
        learnt = [r for r in seatings if len(seen[r]) == 1 or seen[r].min() < seen[r].max()]
        is_learnt = np.any((filled != commonest(filled[is_usable])) & ~np.isnan(filled), axis=1)
        return Rows(
            values,
            {seating: of_seating[seating] for seating in seatings},
            learnt or seatings,
            is_learnt,
        )

    def seatings(self, habits: Habits) -> list[Seating]:
        """The seatings that `habits.marks` gives the agent. The later ones take priority."""
        boards = self.boards(habits.empty)
        if habits.marks not in ("x-first", "o-first"):
            return seating_words(boards.names).get(habits.marks, [])
        other = -1 if habits.marks == "x-first" else 1  # It does not move when the marks are even.
        barred = ("o", -other) if habits.kind == "afterstates" else ("x", other)
        return [
            seating
            for seating in self.rows(habits).of_seating
            if seating != barred or boards.movers.any()
        ]

    def by_position(self, habits: Habits) -> ByPosition:
        """The file's numbers by position, under the habits up to `symmetry`."""
        kind = "afterstates" if habits.kind == "afterstates" else ""
        return self._cached_by_position(habits.before("direction")._replace(kind=kind))

    def _by_position(self, habits: Habits) -> ByPosition:
        rows, marks = self.rows(habits), self.boards(habits.empty).marks
        # Where several rows or symmetries give one board, the last counts: a learnt row, unturned.
        is_symmetric = habits.symmetry == "symmetric"
        symmetries = [7, 6, 5, 4, 3, 2, 1, 0] if is_symmetric else [self._symmetry]
        result = ByPosition(
            np.full((POSITIONS, 9), np.nan, order="F"),
            np.zeros((POSITIONS, 9), dtype=np.int8, order="F"),
            np.zeros((POSITIONS, 9), dtype=np.int8, order="F"),
            np.zeros(POSITIONS, dtype=bool),
        )
        for seat, mark in self.seatings(habits):
            stored = np.flatnonzero(rows.of_seating[seat, mark])
            stored = stored[np.argsort(rows.is_learnt[stored], kind="stable")]
            positions = seat_rows(seat)
            boards, legal = all_views().cells[positions] * mark, all_views().legal[positions]
            codes, images = codes_of(boards), codes_of(marks[stored][:, SYMMETRIES[symmetries]])
            # For each board's code: the row that holds it, or −1, and how that row is turned.
            row_of, symmetry_of = np.full(3**9, -1), np.full(3**9, self._symmetry)
            row_of[images] = stored[:, None]
            if habits.kind == "afterstates":
                found = row_of[codes[:, None] + mark * legal * PLACE_VALUES]
                values = rows.values.take(found)
            else:
                if is_symmetric:  # This is for the boards that the file leaves out.
                    symmetry_of[codes] = _symmetries_to_stored(boards, marks[stored[-100:]])
                symmetry_of[images] = symmetries
                found, cells = row_of[codes, None], SYMMETRIES[symmetry_of[codes]]
                values = rows.values.take(9 * found + cells)
                result.stored_cells[positions] = own_cells = ORDERS[habits.order][cells]
                ranks = self.contents.listed_ranks.get(habits.numbering)
                listed = own_cells if ranks is None else ranks[found, own_cells]
                result.listed_ranks[positions[found[:, 0] >= 0]] = listed[found[:, 0] >= 0]
            earlier = result.values[positions]
            result.values[positions] = np.where(legal & (found >= 0), values, earlier)
            result.in_seat[positions] = True
        return result

    def moves(self, habits: Habits) -> tuple[Floats | Flags, Flags, Floats | None]:
        """The agent's (4520, 9) weights, the positions that it knows, and its own estimates.

        In a position that it does not know, it plays at random.
        """
        in_file, stored_cells, listed_ranks, in_seat = self.by_position(habits)
        legal, _ = legal_and_wins()
        if habits.kind == "weights":
            weights = np.fmax(in_file, 0.0).clip(max=MAX_VALUE)
            listed = np.any(weights, axis=1)
            return np.where(listed[:, None], weights, legal), listed, None

        values, listed = _move_values(in_file, habits)
        estimates = values.max(axis=1)
        cells = ORDERS[habits.order or "by-rows"][SYMMETRIES[self._symmetry]].astype(np.int8)
        ranks = stored_cells if habits.ties == "first-as-stored" else cells
        ranks = listed_ranks if habits.ties in LISTED_TIES else ranks
        best = after_ties(values == estimates[:, None], habits.ties, ranks)
        chooses = in_seat & listed if habits.ties in RANDOM_IF_UNLISTED else in_seat
        # A board that is left out still has a value, unless that is 0 like every unknown one.
        known = chooses | (in_seat & (estimates != 0))
        played = (best & chooses[:, None]) | (legal & ~chooses[:, None])
        return played, known, np.where(known, estimates, 0.0)


def _move_values(in_file: Floats, habits: Habits) -> tuple[Floats, Flags]:
    """Each move's value to the agent, or −∞ if it is never played. Also the positions with one."""
    (legal, wins), is_given = legal_and_wins(), ~np.isnan(in_file)
    missing = float(habits.missing.partition("=")[2] or 0)
    values = np.where(is_given, in_file.clip(-MAX_VALUE, MAX_VALUE), missing)
    for seat in {"lowest": "xo", "x-lowest": "x", "o-lowest": "o"}.get(habits.direction, ""):
        # They are the other side's values, on a scale around 0 or on one from 0 up.
        top = 0.0 if np.nanmin(in_file) < 0 else np.nanmax(in_file).clip(max=MAX_VALUE)
        np.subtract(top, values, out=values, where=is_turn_of(seat)[:, None])
    if habits.wins == "takes-wins":
        values[wins] = np.nextafter(max(1.0, values.max()), np.inf)
        is_given |= wins
    listed = np.any(is_given, axis=1)
    if habits.missing == "listed-moves":
        legal = is_given | (legal & ~listed[:, None])
    return np.where(legal, values, -np.inf), listed


def _symmetries_to_stored(boards: NDArray[np.int8], stored: NDArray[np.int8]) -> Indices:
    """For each board, which of `SYMMETRIES` the agent's code would store it under.

    Such code keeps the least of a board's eight images. To learn how it compares them, we try each
    order of the three signs, reading from either end, until every board of `stored` is the least.
    """
    for digits, places in product(permutations(range(3)), (PLACE_VALUES, PLACE_VALUES[::-1])):
        sizes = np.take(digits, stored[:, SYMMETRIES]) @ places
        if (sizes[:, 0] == sizes.min(axis=1)).all():
            break
    return (np.take(digits, boards[:, SYMMETRIES.argsort()]) @ places).argmin(axis=1)


def seating_words(names: tuple[str, str]) -> dict[str, list[Seating]]:
    """The seatings under each answer about the marks. The commonest answer is first."""
    x, o = (name.lower() for name in names)
    return {
        f"begins={x}": [("x", 1), ("o", -1)],
        f"always={x}": [("x", 1), ("o", 1)],
        f"always={o}": [("x", -1), ("o", -1)],
        f"begins={o}": [("x", -1), ("o", 1)],
        f"only-first={x}": [("x", 1)],
        f"only-second={o}": [("o", -1)],
        f"only-first={o}": [("x", -1)],
        f"only-second={x}": [("o", 1)],
    }


def empty_word(sign: str) -> str:
    """The answer which says that this sign is the empty cell."""
    return f"empty={_name(sign).lower()}"


def _name(sign: str) -> str:
    """A sign of `keys`, as the file's author would write it."""
    return {"N": "-1", "<": "plane0", ">": "plane1"}.get(sign, sign)


def given(values: Floats) -> Floats:
    """The numbers that are not NaN, in one row."""
    return values[~np.isnan(values)]


def commonest(values: Floats) -> float:
    """The number that comes most often, NaN apart. It is 0 if there is none."""
    distinct, counts = np.unique(given(values), return_counts=True)
    return distinct[counts.argmax()] if len(distinct) else 0.0


@cache
def legal_and_wins() -> tuple[Flags, Flags]:
    """(4520, 9) each, column by column: the legal moves, and those that win at once."""
    legal = np.asfortranarray(all_views().legal[:POSITIONS])
    return legal, np.asfortranarray(legal & (all_views().after[:POSITIONS] == WON))
