"""How a file is played: its contents and one set of habits give the agent's moves.

A file's two marks are +1 and −1 here. A *role* is a seat and the mark that the agent has in it:
("o", 1) is the agent as second player, with the file's first mark.

The steps are `Boards`, `Rows`, `ByPosition` and its `moves`. Each needs more of the habits than the
one before it.
"""

from itertools import permutations, product

import numpy as np
from numpy.typing import NDArray

from explain.sverl.arrays import Flags, Floats, Indices
from explain.tictactoe.habits import Habits
from explain.tictactoe.policy import MAX_VALUE
from explain.tictactoe.reading.contents import ASCII, Contents, given
from explain.tictactoe.views import (
    PLACE_VALUES,
    POSITIONS,
    SYMMETRIES,
    WON,
    all_views,
    codes_of,
    seat_rows,
)

Role = tuple[str, int]
ROLES = (("x", -1), ("x", 1), ("o", 1), ("o", -1))
"""Of two roles in one seat, the later is the one in a game that +1 began."""
ORDERS = {
    "by-rows": SYMMETRIES[0],
    "by-columns": SYMMETRIES[4],
    "keypad": SYMMETRIES[5],
    "letter-rows": SYMMETRIES[3],
}
"""The file's number for each cell in reading order."""
# For speed, these and the other (4520, 9) arrays lie column by column.
LEGAL = np.asfortranarray(all_views().legal[:POSITIONS])
WINS = np.asfortranarray(all_views().after[:POSITIONS] == WON)


class Boards:
    """A file's m boards, under an answer such as "empty=0"."""

    def __init__(self, contents: Contents, empty: str) -> None:
        signs = [sign for sign in contents.signs if empty != empty_word(sign)]
        signs += [sign for sign in "XO" if sign not in signs]
        # X comes first and O last. Other signs are in alphabetical order.
        first, second = sorted(signs[:2], key=lambda sign: (sign != "X", sign == "O", sign))
        mark_of = np.zeros(ASCII, dtype=np.int8)
        mark_of[list(b"XO")] = 1, -1  # A mover may be a letter, even if the boards have digits.
        mark_of[[ord(first), ord(second)]] = 1, -1
        self.contents = contents
        self.names = _name(first), _name(second)
        """The marks +1 and −1, as the file writes them."""
        self.marks = mark_of[contents.boards]
        """(m, 9): +1, −1, or 0 for an empty cell."""
        self.lead = self.marks.sum(axis=1, dtype=np.intp)
        """(m,): how many more marks +1 has than −1."""
        self.movers = mark_of[contents.movers].astype(np.intp)
        """(m,): the mark that the key names, or 0."""
        self.is_open = np.isin(codes_of(self.marks), codes_of(all_views().cells), kind="table")
        """(m,): whether the game goes on."""


class Rows:
    """A file's rows, once it is known what its numbers belong to: moves or afterstates."""

    def __init__(self, boards: Boards, numbering: str, order: str, is_after: bool) -> None:
        self.boards, self.is_after = boards, is_after
        self.order = ORDERS[order or "by-rows"]
        marks, lead, movers = boards.marks, boards.lead, boards.movers
        # `filled` is for seeing what was learnt. It has a number for every legal move.
        if is_after:
            self.numbers = boards.contents.by_cell[""][:, None]
            """(m, 1) for afterstates, or (m, 9) in reading order, with NaN on taken cells."""
            filled = np.where(marks.any(axis=1, keepdims=True), self.numbers, np.nan)
            # A key may name the player who has moved, or the next. The one ahead has moved.
            movers = movers * -np.sign(movers @ lead)
        else:
            every = boards.contents.by_move[numbering][:, self.order]
            self.numbers = np.where((marks == 0) & boards.is_open[:, None], every, np.nan)
            filled = np.where(np.isnan(self.numbers) & (marks == 0), 0.0, self.numbers)
        is_usable = ~np.isnan(self.numbers).all(axis=1) & (abs(lead) < 2) & (movers * lead <= 0)
        to_move = np.where(lead == 0, movers, -lead)  # 0 if it could be either.
        is_first_seat = lead != 0 if is_after else lead == 0
        of_role, seen = {}, {}
        for seat, mark in ROLES:
            is_theirs = to_move == (mark if is_after else -mark)
            of_role[seat, mark] = is_usable & (is_first_seat == (seat == "x")) & ~is_theirs
            # Open boards only, since one side's afterstates may include the other side's wins.
            seen[seat, mark] = given(filled[of_role[seat, mark] & boards.is_open])
        roles = [r for r in ROLES if seen[r].any()] or [r for r in ROLES if len(seen[r])]
        self.of_role = {role: of_role[role] for role in roles}
        """(m,) for each role that the file has numbers for: the rows that it could look up."""
        varied = [r for r in roles if len(seen[r]) == 1 or seen[r].min() < seen[r].max()]
        self.learnt_roles = set(varied or roles)
        """Those of them whose numbers are not all the same, or all of them if none is so."""
        usual = commonest(filled[is_usable])
        self.is_learnt = np.any((filled != usual) & ~np.isnan(filled), axis=1)
        """(m,): whether the row holds anything but the file's commonest number."""
        self.lists_no_win = is_after and bool(marks[~boards.is_open].all())
        """Whether these are afterstates, and none of them is a won game with a cell left empty."""

    def roles(self, word: str) -> list[Role]:
        """The agent's roles under an answer about the marks. A later one overrules an earlier."""
        if word not in ("x-first", "o-first"):
            return role_words(self.boards.names).get(word, [])
        other = -1 if word == "x-first" else 1  # It does not move on a level board.
        barred = ("o", -other) if self.is_after else ("x", other)
        return [role for role in self.of_role if role != barred or self.boards.movers.any()]


class ByPosition:
    """A file's numbers, set out by our positions, under the answers about marks and symmetry."""

    def __init__(self, rows: Rows, marks_word: str, is_symmetric: bool) -> None:
        self.numbers = np.full((POSITIONS, 9), np.nan, order="F")
        """(4520, 9), with NaN on taken cells and for moves that are left out."""
        self.in_seat = np.zeros(POSITIONS, dtype=bool)
        """(4520,): the positions of the agent's seats."""
        # Which of `SYMMETRIES` turns its boards into ours. PettingZoo's go down the columns.
        plain = 4 if set(rows.boards.contents.signs) & set("<>") else 0
        self._cells = rows.order[SYMMETRIES[plain]].astype(np.int8)
        """(9,): the number that each cell has in the agent's code."""
        self._stored_cells = np.zeros((POSITIONS, 9), dtype=np.int8, order="F")
        """(4520, 9): the number that each cell has on the board that the file stores."""
        # Where several rows or symmetries give one board, the last counts: a learnt row, unturned.
        symmetries = [7, 6, 5, 4, 3, 2, 1, 0] if is_symmetric else [plain]
        for seat, mark in rows.roles(marks_word):
            stored = np.flatnonzero(rows.of_role[seat, mark])
            stored = stored[np.argsort(rows.is_learnt[stored], kind="stable")]
            marks, positions = rows.boards.marks[stored], seat_rows(seat)
            boards, legal = all_views().cells[positions] * mark, all_views().legal[positions]
            codes, images = codes_of(boards), codes_of(marks[:, SYMMETRIES[symmetries]])
            # For each board's code: the row that holds it, or −1, and how that row is turned.
            row_of, symmetry_of = np.full(3**9, -1), np.full(3**9, plain)
            row_of[images] = stored[:, None]
            if rows.is_after:
                found = row_of[codes[:, None] + mark * legal * PLACE_VALUES]
                new = rows.numbers.take(found)
            else:
                if is_symmetric:  # This is for the boards that the file leaves out.
                    symmetry_of[codes] = _symmetries_to_stored(boards, marks[-100:])
                symmetry_of[images] = symmetries
                found, cells = row_of[codes, None], SYMMETRIES[symmetry_of[codes]]
                new = rows.numbers.take(9 * found + cells)
                self._stored_cells[positions] = rows.order[cells]
            self.numbers[positions] = np.where(legal & (found >= 0), new, self.numbers[positions])
            self.in_seat[positions] = True

    def moves(self, habits: Habits) -> tuple[Floats | Flags, Flags, Floats | None]:
        """The agent's (4520, 9) weights, the positions that it knows, and its own estimates.

        In a position that it does not know, it plays at random.
        """
        if habits.kind == "weights":
            weights = np.fmax(self.numbers, 0.0).clip(max=MAX_VALUE)
            listed = np.any(weights, axis=1)
            return np.where(listed[:, None], weights, LEGAL), listed, None

        values, listed = _values(self.numbers, habits)
        estimates = values.max(axis=1)
        best = values == estimates[:, None]
        if habits.ties != "split-ties":  # Of the best moves, it plays the one of lowest rank.
            by_word = {"last-tie": 8 - self._cells, "first-as-stored": self._stored_cells}
            ranks = np.where(best, by_word.get(habits.ties, self._cells), np.int8(9))
            best = ranks == ranks.min(axis=1, keepdims=True)
        is_random = habits.ties in ("split-ties", "first-or-random")  # On a board that is left out.
        chooses = self.in_seat & listed if is_random else self.in_seat
        # A board that is left out still has a value, unless that is 0 like every unknown one.
        known = chooses | (self.in_seat & (estimates != 0))
        played = (best & chooses[:, None]) | (LEGAL & ~chooses[:, None])
        return played, known, np.where(known, estimates, 0.0)


def _values(numbers: Floats, habits: Habits) -> tuple[Floats, Flags]:
    """Each move's value to the agent, or −∞ if it is never played. Also the positions with one."""
    is_given = ~np.isnan(numbers)
    missing = float(habits.missing.partition("=")[2] or 0)
    values = np.where(is_given, numbers.clip(-MAX_VALUE, MAX_VALUE), missing)
    if seat := {"lowest": "either", "x-lowest": "x", "o-lowest": "o"}.get(habits.direction):
        # They are the other side's values, on a scale around 0 or on one from 0 up.
        top = 0.0 if np.nanmin(numbers) < 0 else np.nanmax(numbers).clip(max=MAX_VALUE)
        values[seat_rows(seat)] = top - values[seat_rows(seat)]
    if habits.wins == "takes-wins":
        values[WINS] = np.nextafter(max(1.0, values.max()), np.inf)
        is_given |= WINS
    listed = np.any(is_given, axis=1)
    allowed = is_given | (LEGAL & ~listed[:, None]) if habits.missing == "listed-moves" else LEGAL
    return np.where(allowed, values, -np.inf), listed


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


def role_words(names: tuple[str, str]) -> dict[str, list[Role]]:
    """The roles under each answer about the marks. The commonest answer is first."""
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


def commonest(numbers: Floats) -> float:
    """The number that comes most often, NaN apart. It is 0 if there is none."""
    distinct, counts = np.unique(given(numbers), return_counts=True)
    return distinct[counts.argmax()] if len(distinct) else 0.0
