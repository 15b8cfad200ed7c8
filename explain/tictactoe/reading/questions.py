"""Which habits a file leaves possible, and which of them change how its agent plays.

Logic may rule an answer out. Nothing here picks among those that are left, except two conventions:
cells are in reading order, and a seat plays its highest number. The file can speak against both.
"""

from collections.abc import Iterator
from functools import cache

import numpy as np

from explain.tictactoe.habits import ANSWERS, LISTED_TIES, Habits, missing_word
from explain.tictactoe.policy import MAX_VALUE, add_up
from explain.tictactoe.reading.contents import MAX_SKIPPED_SHARE, Contents
from explain.tictactoe.reading.play import (
    ORDERS,
    FilePlayer,
    commonest,
    empty_word,
    given,
    legal_and_wins,
    seating_words,
)
from explain.tictactoe.views import SYMMETRIES, all_views, codes_of, is_turn_of, replies_to

EVERY_BOARD = 10_000  # Games reach fewer, so such a table lists impossible boards on purpose.


class Reader(FilePlayer):
    """Also knows the possible answers. `is_q` says that the file calls its numbers Q-values."""

    def __init__(self, contents: Contents, is_array: bool, is_q: bool) -> None:
        super().__init__(contents)
        self._is_array, self._is_q = is_array, is_q
        self._cached_answers, self._cached_play_hash = cache(self._answers), cache(self._play_hash)
        self.on_taken_cells = cache(self._on_taken_cells)

    def complete(self, said: Habits) -> Habits:
        """`said`, with the commonest answer wherever it has none, or one that cannot be true."""
        habits = Habits()
        for habit, word in said._asdict().items():
            if not (word and self._can_be(habit, word, habits)):
                word = next(iter(self.answers(habit, habits)), "")
            habits = habits._replace(**{habit: word})
        return habits

    def _can_be(self, habit: str, word: str, habits: Habits) -> bool:
        """Whether a user's word can be true, after the earlier `habits`. It need not be offered."""
        if word in (offered := self.answers(habit, habits)):
            return True
        if habit == "kind":
            return word in self._kinds(habits)
        if habit == "ties":
            return habits.kind == "q"
        if habit == "marks":
            seatings = self.seatings(habits._replace(marks=word))
            return bool(seatings) and all(
                seating in self.rows(habits).of_seating for seating in seatings
            )
        return bool(offered) and habit in ("order", "direction", "missing")

    def _alternatives(self, habit: str, habits: Habits) -> Iterator[Habits]:
        """The complete habits that differ from these in their answer to one question."""
        others = [word for word in self.answers(habit, habits) if word != getattr(habits, habit)]
        return (self.complete(habits._replace(**{habit: word})) for word in others)

    def open_habits(self, said: Habits) -> Iterator[tuple[str, Habits]]:
        """The habits to ask about, each with a set of answers under which it changes the play.

        A habit is tried with the commonest answers, and then with each of those changed in turn.
        If it matters only once an earlier answer is changed, that one is asked about before it.
        """
        unsaid, usual = [h for h, word in said._asdict().items() if not word], self.complete(said)
        tried = [("", usual), *((h, each) for h in unsaid for each in self._alternatives(h, usual))]
        passed: set[str] = set()
        for habit in unsaid:
            for changed, habits in tried:
                if self._matters(habit, habits):
                    if changed in passed:
                        passed.remove(changed)
                        yield changed, usual
                    yield habit, habits
                    break
            else:
                passed.add(habit)

    def _matters(self, habit: str, habits: Habits) -> bool:
        """Whether another answer to this question changes a move that the agent can be led to."""
        if habit == "rows":  # There is no other order that we could try.
            return bool(habits.rows)
        play = self._cached_play_hash
        return any(play(other) != play(habits) for other in self._alternatives(habit, habits))

    def _play_hash(self, habits: Habits) -> int:
        """A hash of the agent's chances, in all the positions that an opponent can lead it to."""
        weights = self.moves(habits)[0]
        # The first ten positions are the empty board, and the nine with one mark.
        turns = [np.flatnonzero(self.by_position(habits).in_seat[:10])]
        while len(rows := turns[-1]):
            after = all_views().after[rows][weights[rows] > 0]
            turns.append(replies_to(np.flatnonzero(np.bincount(after[after >= 0]))))
        reached = np.concatenate(turns)
        chances = np.ascontiguousarray(weights[reached], dtype=np.float64)
        return hash((reached.tobytes(), (chances / (chances @ np.ones((9, 1)))).tobytes()))

    def answers(self, habit: str, habits: Habits) -> list[str]:
        """The answers about one habit that the earlier ones leave possible, the commonest first."""
        return self._cached_answers(habit, habits.before(habit))

    def _answers(self, habit: str, habits: Habits) -> list[str]:
        has_values = habits.kind != "weights"
        match habit:
            case "rows" if (
                self._is_array and self.on_taken_cells("empty=.", "from-0", "by-rows")[0]
            ):
                return ["our-rows"]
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
                kinds = self._kinds(habits)
                return ["q"] if self._is_q and "q" in kinds else kinds
            case "marks":
                return self._marks(habits)
            case "symmetry":
                return ["not-symmetric"] if self._has_two_images(habits) else [*ANSWERS[habit]]
            case "direction" if has_values and habits.marks:
                return self._directions(habits)
            case "missing" if has_values:
                return self._missing_values(habits)
            case "wins" if self._lists_no_win(habits):
                return [*ANSWERS[habit]]
            case "ties" if habits.kind == "afterstates":
                return ["first-tie", "split-ties", "last-tie"]
            case "ties" if has_values:
                applies = dict.fromkeys(LISTED_TIES, habits.numbering in self.contents.listed_ranks)
                applies["first-as-stored"] = habits.symmetry == "symmetric"
                return [word for word in ANSWERS[habit] if applies.get(word, True)]
        return []

    def _empty_signs(self) -> list[str]:
        """The signs that can be the empty cell, because they leave the other two taking turns."""
        signs, values = self.contents.signs, self.contents.by_board
        if values is None:
            values = next(iter(self.contents.by_move.values()))
        candidates = [] if "." in signs else sorted(set(signs) - set("XO"))
        possible = []
        for word in map(empty_word, candidates or "."):
            rows = np.flatnonzero(abs(self.boards(word).lead) > 1)
            impossible = rows[np.nan_to_num(values[rows]).any(axis=1)]
            if len(impossible) <= MAX_SKIPPED_SHARE * len(values) or len(values) >= EVERY_BOARD:
                possible.append(word)
        if not possible:
            raise ValueError(
                f"Board {self.contents.boards[impossible[0]].tobytes().decode()!r} is impossible, "
                "since one player is more than one mark ahead. List boards on which the players "
                "have taken turns."
            )
        return possible

    def _on_taken_cells(self, empty: str, numbering: str, order: str) -> tuple[int, int]:
        """How many taken cells hold something other than their usual filler, such as 0 or −99.

        Also how many of those hold a positive number, which no penalty for such a move explains.
        """
        boards = self.boards(empty)
        values = self.contents.by_move[numbering][:, ORDERS[order]]
        taken = np.fmax(values[(boards.marks != 0) & boards.is_open[:, None]], -np.inf)
        filler = -np.inf  # That stands for a number left out. A listed move is never a filler.
        if self.contents.by_board is None:
            filler = commonest(taken[:: 1 + len(taken) // 5000])
        return int(np.sum(taken != filler)), int(np.sum(taken > max(filler, 0)))

    def _orders(self, habits: Habits) -> list[str]:
        """Reading order, and any order that leaves fewer numbers on taken cells."""
        on_taken, positive = self.on_taken_cells(habits.empty, habits.numbering, "by-rows")
        if self._is_array or not on_taken:
            return ["by-rows"]
        left = {"by-rows": on_taken}
        for order in ["by-columns", "keypad", "letter-rows"]:
            other, other_positive = self.on_taken_cells(habits.empty, habits.numbering, order)
            applies = order != "letter-rows" or self.contents.has_named_cells
            if applies and (other < on_taken or other_positive < positive):
                left[order] = other
        return sorted(left, key=lambda order: left[order] > 0)  # One that leaves none is first.

    def _kinds(self, habits: Habits) -> list[str]:
        """What the numbers can be. Weights are never negative, and always allow a legal move."""
        by_board = self.contents.by_board
        if by_board is not None:  # Cells such as 0, 1 and 2 alone are more often a game's results.
            can_be_moves = habits.numbering and self.rows(habits).of_seating
            kinds = ["weights", "afterstates"] if can_be_moves else ["afterstates"]
            return kinds if np.nanmax(by_board) > 2 else kinds[::-1]
        legal, every = self.rows(habits).values, self.contents.by_move[habits.numbering]
        has_move = np.any(legal > 0, axis=1)
        is_stuck = np.any(every > 0, axis=1) & ~has_move & self.boards(habits.empty).is_open
        if (legal < 0).any() or is_stuck.any() or not has_move.any():
            return ["q"]
        return ["weights", "q"] if add_up(legal, every).all() else ["q", "weights"]

    def _marks(self, habits: Habits) -> list[str]:
        """The answers about marks that give the agent no seat in which it has learnt nothing.

        Equal weights are the exception, and come last: they may be meant, to play at random.
        """
        rows, words = self.rows(habits), seating_words(self.boards(habits.empty).names)
        learnt = [word for word in words if set(words[word]) <= set(rows.learnt_seatings)]
        listed = [word for word in words if set(words[word]) <= set(rows.of_seating)]
        return [*dict.fromkeys(learnt + listed)] if habits.kind == "weights" else learnt

    def _has_two_images(self, habits: Habits) -> bool:
        """Whether the agent has learnt about two boards that are symmetric to one another."""
        rows, marks = self.rows(habits), self.boards(habits.empty).marks
        for seating in self.seatings(habits):
            learnt = marks[rows.of_seating[seating] & rows.is_learnt][
                :1000
            ]  # No role has 1,000 classes.
            least_images = codes_of(learnt[:, SYMMETRIES]).min(axis=1)
            if len(set(least_images.tolist())) < len(learnt):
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
        values = self.by_position(habits).values.T.clip(-MAX_VALUE, MAX_VALUE)
        seats = {seat for seat, _ in self.seatings(habits)}
        for seat in seats:
            is_ours, is_win = is_turn_of(seat), legal_and_wins()[1].T
            wins, others = given(values[is_ours & is_win]), given(values[is_ours & ~is_win])
            wins_are_lower = len(wins) and len(others) and wins.mean() < others.mean() - 1e-12
            if wins_are_lower or self._lists_no_win(habits):
                return [*ANSWERS["direction"]] if len(seats) == 2 else ["highest", "lowest"]
        return ["highest"]

    def _missing_values(self, habits: Habits) -> list[str]:
        """What a move that is left out may be worth, if the file leaves any out.

        The choices are the usual starting values, the file's commonest number if it is a round
        one, and a number that the agent would like as much as any other.
        """
        values, *_, in_seat = self.by_position(habits)
        is_given = ~np.isnan(values)
        rows = in_seat if habits.kind == "afterstates" else np.any(is_given, axis=1)
        if not (legal_and_wins()[0] & ~is_given & rows[:, None]).any():
            return []
        listed = given(values.T).clip(-1e9, 1e9)
        usual = [0.5, 0.0] if habits.kind == "afterstates" and (listed >= 0).all() else [0.0, 0.5]
        own = [start] if (start := commonest(listed)) == round(start, 2) else []
        ends = [np.ceil(listed.max(initial=1))]
        ends += [] if habits.direction == "highest" else [np.floor(listed.min(initial=0))]
        words = [*dict.fromkeys(map(missing_word, [*usual, *own, *ends]))]
        has_one_move = habits.kind == "q" and is_given.sum(axis=1).max() == 1
        return ["listed-moves", *words] if has_one_move else [*words, "listed-moves"]
