"""Which habits a file leaves possible, and which of them change how its agent plays.

Logic may rule an answer out. Nothing here picks among those that are left, except two conventions:
cells are in reading order, and a seat plays its highest number. The file can speak against both.
"""

from collections.abc import Iterator
from functools import cache, partial

import numpy as np

from explain.tictactoe.habits import ANSWERS, Habits, missing_word
from explain.tictactoe.policy import MAX_VALUE, add_up
from explain.tictactoe.reading.contents import MAX_STRAY_SHARE, NAMES, Contents, given
from explain.tictactoe.reading.play import (
    LEGAL,
    ORDERS,
    WINS,
    Boards,
    ByPosition,
    Rows,
    commonest,
    empty_word,
    role_words,
)
from explain.tictactoe.views import SYMMETRIES, all_views, codes_of, replies_to, seat_rows

EVERY_BOARD = 10_000  # Games reach fewer, so such a table lists impossible boards on purpose.


class Reader:
    """Tries habits on a file. `is_q` says that the file calls its numbers Q-values."""

    def __init__(self, contents: Contents, is_array: bool, is_q: bool) -> None:
        self.contents, self._is_array, self.is_q = contents, is_array, is_q
        # Many sets of habits share each step, so all are remembered.
        self.boards = cache(partial(Boards, contents))
        self._rows, self._by_position = cache(Rows), cache(ByPosition)
        self._cached_answers, self._cached_play_hash = cache(self._answers), cache(self._play_hash)
        self.on_taken_cells = cache(self._on_taken_cells)

    def rows(self, habits: Habits) -> Rows:
        """The file's rows, under the habits up to `kind`."""
        boards = self.boards(habits.empty)
        return self._rows(boards, habits.numbering, habits.order, habits.kind == "afterstates")

    def by_position(self, habits: Habits) -> ByPosition:
        """The file's numbers by position, under the habits up to `symmetry`."""
        return self._by_position(self.rows(habits), habits.marks, habits.symmetry == "symmetric")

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
        if habit == "marks":
            roles = self.rows(habits).roles(word)
            return bool(roles) and all(role in self.rows(habits).of_role for role in roles)
        return bool(offered) and habit in ("order", "direction", "missing")

    def _alternatives(self, habit: str, habits: Habits) -> Iterator[Habits]:
        """The complete habits that differ from these in their answer to one question."""
        others = [word for word in self.answers(habit, habits) if word != getattr(habits, habit)]
        return (self.complete(habits._replace(**{habit: word})) for word in others)

    def matters(self, habit: str, habits: Habits) -> bool:
        """Whether another answer to this question changes a move that the agent can be led to."""
        if habit == "rows":  # There is no other order that we could try.
            return bool(habits.rows)
        play = self._cached_play_hash
        return any(play(other) != play(habits) for other in self._alternatives(habit, habits))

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

    def _play_hash(self, habits: Habits) -> int:
        """A hash of the agent's chances, in all the positions that an opponent can lead it to."""
        weights = self.by_position(habits).moves(habits)[0]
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
            case "order" if self._is_array:
                return ["by-rows"]
            case "order" if habits.numbering:
                return self._orders(habits)
            case "kind":
                kinds = self._kinds(habits)
                return ["q"] if self.is_q and "q" in kinds else kinds
            case "marks":
                learnt = self.rows(habits).learnt_roles
                words = role_words(self.boards(habits.empty).names)
                return [word for word, roles in words.items() if learnt.issuperset(roles)]
            case "symmetry":
                return ["not-symmetric"] if self._has_two_images(habits) else [*ANSWERS[habit]]
            case "direction" if has_values:
                return self._directions(habits)
            case "missing" if has_values:
                return self._missing_values(habits)
            case "wins" if self.rows(habits).lists_no_win:
                return [*ANSWERS[habit]]
            case "ties" if habits.kind == "afterstates":
                return ["first-tie", "split-ties", "last-tie"]
            case "ties" if has_values:
                is_stored = habits.symmetry == "symmetric"
                return [word for word in ANSWERS[habit] if is_stored or word != "first-as-stored"]
        return []

    def _empty_signs(self) -> list[str]:
        """The signs that can be the empty cell, because they leave the other two taking turns."""
        signs, count = self.contents.signs, len(self.contents.boards)
        has_number = np.any([abs(column) > 0 for column in self.contents.by_cell.values()], axis=0)
        candidates = [] if "." in signs else sorted(set(signs) - set("XO"))
        possible = []
        for word in map(empty_word, candidates or "."):
            impossible = self.contents.boards[has_number & (abs(self.boards(word).lead) > 1)]
            if len(impossible) <= MAX_STRAY_SHARE * count or count >= EVERY_BOARD:
                possible.append(word)
        if not possible:
            raise ValueError(
                f"Board {impossible[0].tobytes().decode()!r} is impossible, "
                "since one player is more than one mark ahead. List boards on which the players "
                "have taken turns."
            )
        return possible

    def _on_taken_cells(self, empty: str, numbering: str, order: str) -> tuple[int, int]:
        """How many taken cells hold something other than their usual filler, such as 0 or −99.

        Also how many of those hold a positive number, which no penalty for such a move explains.
        """
        boards = self.boards(empty)
        numbers = self.contents.by_move[numbering][:, ORDERS[order]]
        taken = np.fmax(numbers[(boards.marks != 0) & boards.is_open[:, None]], -np.inf)
        filler = -np.inf  # That stands for a number left out. A listed move is never a filler.
        if self.contents.by_board is None:
            filler = commonest(taken[:: 1 + len(taken) // 5000])
        return int(np.sum(taken != filler)), int(np.sum(taken > max(filler, 0)))

    def _orders(self, habits: Habits) -> list[str]:
        """Reading order, and any order that leaves fewer numbers on taken cells."""
        has_names = self.contents.by_cell.keys() <= set(NAMES)
        counts = {
            order: self.on_taken_cells(habits.empty, habits.numbering, order)
            for order in ORDERS
            if has_names or order != "letter-rows"
        }
        fewer = [order for order in counts if np.less(counts[order], counts["by-rows"]).any()]
        # One that leaves none is first.
        return sorted(["by-rows", *fewer], key=lambda order: counts[order][0] > 0)

    def _kinds(self, habits: Habits) -> list[str]:
        """What the numbers can be. Weights are never negative, and always allow a legal move."""
        by_board = self.contents.by_board
        if by_board is not None:  # Cells such as 0, 1 and 2 alone are more often a game's results.
            can_be_moves = habits.numbering and self.rows(habits).of_role
            kinds = ["weights", "afterstates"] if can_be_moves else ["afterstates"]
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
        for role in rows.roles(habits.marks):
            learnt = marks[rows.of_role[role] & rows.is_learnt][:1000]  # No role has 1,000 classes.
            least_images = codes_of(learnt[:, SYMMETRIES]).min(axis=1)
            if len(set(least_images.tolist())) < len(learnt):
                return True
        return False

    def _directions(self, habits: Habits) -> list[str]:
        """Highest alone, unless a seat's winning moves have lower numbers than its other moves.

        Afterstates with no won board cannot show this, so they too may be played lowest.
        """
        numbers = self.by_position(habits).numbers.clip(-MAX_VALUE, MAX_VALUE)
        seats = {seat for seat, _ in self.rows(habits).roles(habits.marks)}
        for rows in map(seat_rows, seats):
            ours, is_win = numbers.T.take(rows, axis=1), WINS.T.take(rows, axis=1)
            wins, others = given(ours[is_win]), given(ours[~is_win])
            wins_are_lower = len(wins) and len(others) and wins.mean() < others.mean() - 1e-12
            if wins_are_lower or self.rows(habits).lists_no_win:
                return [*ANSWERS["direction"]] if len(seats) == 2 else ["highest", "lowest"]
        return ["highest"]

    def _missing_values(self, habits: Habits) -> list[str]:
        """What a move that is left out may be worth, if the file leaves any out.

        The choices are the usual starting values, the file's commonest number if it is a round
        one, and a number that is as high as any other.
        """
        table = self.by_position(habits)
        is_given = ~np.isnan(table.numbers)
        rows = table.in_seat if habits.kind == "afterstates" else np.any(is_given, axis=1)
        if not (LEGAL & ~is_given & rows[:, None]).any():
            return []
        listed = given(table.numbers.T).clip(-1e9, 1e9)
        usual = [0.5, 0.0] if habits.kind == "afterstates" and (listed >= 0).all() else [0.0, 0.5]
        own = [start] if (start := commonest(listed)) == round(start, 2) else []
        words = [*dict.fromkeys(map(missing_word, [*usual, *own, np.ceil(listed.max(initial=1))]))]
        has_one_move = habits.kind == "q" and is_given.sum(axis=1).max() == 1
        return ["listed-moves", *words] if has_one_move else [*words, "listed-moves"]
