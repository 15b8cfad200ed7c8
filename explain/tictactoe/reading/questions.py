"""Which habits a file leaves possible, and which of them change how its agent plays.

Logic may rule an answer out. Nothing here picks among those that are left, except two conventions:
cells are in reading order, and a seat plays its highest number. The file can speak against both.
"""

from collections.abc import Iterator
from functools import cache

import numpy as np

from explain.sverl.arrays import Flags, Indices
from explain.tictactoe.habits import ANSWERS, Habits, missing_word
from explain.tictactoe.policy import MAX_VALUE, add_up
from explain.tictactoe.reading.contents import FEW, Contents
from explain.tictactoe.reading.play import (
    ORDERS,
    FilePlayer,
    codes_of,
    commonest,
    given,
    is_turn_of,
    legal_and_wins,
    role_words,
    sign_name,
)
from explain.tictactoe.views import SYMMETRIES, all_views, replies_to

EVERY_BOARD = 10_000  # Games reach fewer, so such a table lists impossible boards on purpose.
OVERRULED = ("order", "direction", "missing")  # The user may give these against the conventions.


class Reader(FilePlayer):
    """Also knows the possible answers. `is_q` says that the file calls its numbers Q-values."""

    def __init__(self, contents: Contents, is_array: bool, is_q: bool) -> None:
        super().__init__(contents)
        self._is_array, self.is_q = is_array, is_q
        self._offered, self._outline = cache(self._offer), cache(self._outline_of)
        self.on_taken_cells = cache(self._count_on_taken_cells)

    def offered(self, habit: str, habits: Habits) -> list[str]:
        """The answers that the earlier habits leave possible, the commonest first."""
        return self._offered(habit, habits.before(habit))

    def complete(self, said: Habits) -> Habits:
        """`said`, with the commonest answer wherever it has none, or one that cannot be true."""
        habits = Habits()
        for habit, word in said._asdict().items():
            offered = self.offered(habit, habits)
            if not (word and self._can_be(habit, word, habits)):
                word = offered[0] if offered else ""
            habits = habits._replace(**{habit: word})
        return habits

    def _alternatives(self, habit: str, habits: Habits) -> Iterator[Habits]:
        """The complete habits that differ from these in their answer to one question."""
        for word in self.offered(habit, habits):
            if word != getattr(habits, habit):
                yield self.complete(habits._replace(**{habit: word}))

    def matters(self, habit: str, habits: Habits) -> bool:
        """Whether another answer to this question changes a move that the agent can be led to."""
        if habit == "rows":  # There is no other order that we could try.
            return bool(habits.rows)
        changed = self._alternatives(habit, habits)
        return any(self._outline(other) != self._outline(habits) for other in changed)

    def open_habits(self, said: Habits) -> dict[str, Habits]:
        """The habits that are not said and that matter, each with the answers under which it does.

        Each is tried with the commonest answers, and with any one of those changed. If that finds
        nothing, every combination is tried, so an empty result means that all of them play alike.
        """
        unsaid = [habit for habit, word in said._asdict().items() if not word]
        found: dict[str, Habits] = {}
        queue = [self.complete(said)]
        for habits in queue:
            found |= {h: habits for h in unsaid if h not in found and self.matters(h, habits)}
            if habits is queue[0] or not found:
                nearby = (other for habit in unsaid for other in self._alternatives(habit, habits))
                queue += [other for other in nearby if other not in queue]
        return {habit: found[habit] for habit in unsaid if habit in found}

    def _outline_of(self, habits: Habits) -> int:
        """A hash of the agent's chances, in all the positions that an opponent can lead it to."""
        weights = self.moves(habits)[0]
        rows = _reached(weights > 0, self.by_position(habits).in_seat)
        weights = np.ascontiguousarray(weights[rows], dtype=np.float64)
        return hash((rows.tobytes(), (weights / (weights @ np.ones((9, 1)))).tobytes()))

    def _can_be(self, habit: str, word: str, habits: Habits) -> bool:
        offered = self.offered(habit, habits)
        if word in offered or (offered and habit in OVERRULED):
            return True
        if habit == "kind":
            return word in self._possible_kinds(habits)
        if habit == "marks":
            roles = self.roles(habits._replace(marks=word))
            return bool(roles) and all(role in self.rows(habits).of_role for role in roles)
        return False

    def _offer(self, habit: str, habits: Habits) -> list[str]:
        has_values = habits.kind != "weights"
        match habit:
            case "rows" if self._is_array:
                return (
                    ["our-rows"] if self.on_taken_cells("empty=.", "from-0", "by-rows")[0] else []
                )
            case "empty":
                return self._empty_signs()
            case "numbering":
                return sorted(
                    self.contents.by_move,
                    key=lambda word: self.on_taken_cells(habits.empty, word, "by-rows"),
                )
            case "order" if habits.numbering:
                return self._orders(habits)
            case "kind":
                kinds = self._possible_kinds(habits)
                return ["q"] if self.is_q and "q" in kinds else kinds
            case "marks":
                learnt = set(self.rows(habits).learnt_roles)
                words = role_words(self.boards(habits.empty).names)
                return [word for word, roles in words.items() if learnt.issuperset(roles)]
            case "symmetry":
                return ["not-symmetric"] if self._has_two_images(habits) else [*ANSWERS[habit]]
            case "direction" if has_values and habits.marks:
                return self._directions(habits)
            case "missing" if has_values:
                return self._missing_values(habits)
            case "wins" if self._lists_no_win(habits):
                return [*ANSWERS[habit]]
            case "ties" if has_values:
                unfit = ["first-or-random"] if habits.kind == "afterstates" else []
                if habits.kind == "afterstates" or habits.symmetry != "symmetric":
                    unfit.append("first-as-stored")
                return [word for word in ANSWERS[habit] if word not in unfit]
        return []

    def _empty_signs(self) -> list[str]:
        """The empty cell is a sign that leaves the other two taking turns."""
        signs = sorted(set(self.contents.signs) - set("XO"))
        words = [f"empty={sign_name(sign).lower()}" for sign in signs if "." not in signs]
        numbers = self.contents.by_board
        numbers = next(iter(self.contents.by_move.values())) if numbers is None else numbers
        possible, faults = [], []
        for word in words or ["empty=."]:
            boards = self.boards(word)
            odd = np.flatnonzero((abs(boards.lead) > 1) & np.nan_to_num(numbers).any(axis=1))
            if len(odd) * FEW <= len(numbers) or len(numbers) >= EVERY_BOARD:
                possible.append(word)
            else:
                faults.append(self.contents.boards[odd[0]].tobytes().decode())
        if not possible:
            raise ValueError(
                f"Board {faults[0]!r} is impossible, since one player is more than one mark ahead. "
                "List boards on which the players have taken turns."
            )
        return possible

    def _count_on_taken_cells(self, empty: str, numbering: str, order: str) -> tuple[int, int]:
        """How many taken cells hold something other than their usual filler, such as 0 or −99.

        Also how many of those hold a positive number, which no penalty for such a move explains.
        """
        boards = self.boards(empty)
        numbers = self.contents.by_move[numbering][:, ORDERS[order]]
        taken = np.fmax(numbers[(boards.marks != 0) & boards.is_open[:, None]], -np.inf)
        filler = commonest(taken[:: 1 + len(taken) // 5000])
        if self.contents.by_board is not None:  # A move that is played is never a filler.
            filler = -np.inf
        return int(np.sum(taken != filler)), int(np.sum(taken > max(filler, 0)))

    def _orders(self, habits: Habits) -> list[str]:
        """Reading order, and any order that leaves fewer numbers on taken cells."""

        def counts(order: str) -> tuple[int, int]:
            return self.on_taken_cells(habits.empty, habits.numbering, order)

        if self._is_array or not counts("by-rows")[0]:
            return ["by-rows"]
        orders = [
            order for order in ORDERS if order != "letter-rows" or self.contents.has_named_cells
        ]
        better = [order for order in orders if np.less(counts(order), counts("by-rows")).any()]
        return sorted(["by-rows", *better], key=lambda order: counts(order)[0] > 0)

    def _possible_kinds(self, habits: Habits) -> list[str]:
        """Weights are never negative, and they leave the agent a legal move on every board."""
        by_board = self.contents.by_board
        if by_board is not None:  # Cells such as 0, 1 and 2 alone are more often a game's results.
            is_move = habits.numbering and self.rows(habits).of_role
            kinds = ["weights", "afterstates"] if is_move else ["afterstates"]
            return kinds if np.nanmax(by_board) > 2 else kinds[::-1]
        legal, every = self.rows(habits).numbers, self.contents.by_move[habits.numbering]
        has_move = np.any(legal > 0, axis=1)
        is_stuck = np.any(every > 0, axis=1) & ~has_move & self.boards(habits.empty).is_open
        if (legal < 0).any() or is_stuck.any() or not has_move.any():
            return ["q"]
        return ["weights", "q"] if add_up(legal, every).all() else ["q", "weights"]

    def _has_two_images(self, habits: Habits) -> bool:
        """Whether the agent has learnt about two boards that are symmetric to one another."""
        rows, marks = self.rows(habits), self.boards(habits.empty).marks
        for role in self.roles(habits):
            learnt = marks[rows.of_role[role] & rows.is_learnt][:1000]  # No role has 1,000 classes.
            if len(set(codes_of(learnt[:, SYMMETRIES]).min(axis=1).tolist())) < len(learnt):
                return True
        return False

    def _lists_no_win(self, habits: Habits) -> bool:
        """Whether these are afterstates, and none of them is a won game with a cell left empty."""
        boards = self.boards(habits.empty)
        return habits.kind == "afterstates" and bool(boards.marks[~boards.is_open].all())

    def _directions(self, habits: Habits) -> list[str]:
        """Highest alone, unless a seat's winning moves have lower numbers than its other moves.

        Afterstates with no won board cannot show this, so they too may be played lowest.
        """
        numbers = self.by_position(habits).numbers.T.clip(-MAX_VALUE, MAX_VALUE)
        seats, is_doubted = {seat for seat, _ in self.roles(habits)}, self._lists_no_win(habits)
        for seat in seats:
            is_ours, is_win = is_turn_of(seat), legal_and_wins()[1].T
            wins, others = given(numbers[is_ours & is_win]), given(numbers[is_ours & ~is_win])
            if len(wins) and len(others) and wins.mean() < others.mean() - 1e-12:
                is_doubted = True
        if not is_doubted:
            return ["highest"]
        return [*ANSWERS["direction"]] if len(seats) == 2 else ["highest", "lowest"]

    def _missing_values(self, habits: Habits) -> list[str]:
        """The usual starting values, the file's commonest number, and one above all the rest."""
        numbers, _, in_seat = self.by_position(habits)
        is_given = ~np.isnan(numbers)
        rows = in_seat if habits.kind == "afterstates" else np.any(is_given, axis=1)
        if not (legal_and_wins()[0] & ~is_given & rows[:, None]).any():
            return []
        listed = given(numbers.T).clip(-1e9, 1e9)
        usual = [0.5, 0.0] if habits.kind == "afterstates" and (listed >= 0).all() else [0.0, 0.5]
        own = [start] if (start := commonest(listed)) == round(start, 2) else []
        words = [*dict.fromkeys(map(missing_word, [*usual, *own, np.ceil(listed.max(initial=1))]))]
        has_one_move = habits.kind == "q" and is_given.sum(axis=1).max() == 1
        return ["listed-moves", *words] if has_one_move else [*words, "listed-moves"]


def _reached(played: Flags, in_seat: Flags) -> Indices:
    """The positions to which some opponent can lead an agent that plays these moves."""
    turns = [np.flatnonzero(in_seat[:10])]  # The empty board, and the nine with one mark.
    while len(rows := turns[-1]):
        after = all_views().after[rows][played[rows]]
        turns.append(replies_to(np.flatnonzero(np.bincount(after[after >= 0]))))
    return np.concatenate(turns)
