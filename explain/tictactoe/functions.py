"""A policy that is a user's function. It is asked about a view only when that is needed."""

import sys
import time
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from explain.sverl.arrays import Flags, Floats, Indices
from explain.tictactoe.calling import TIES, UserFunction
from explain.tictactoe.habits import ANSWERS, LISTED_TIES, Question, after_ties, question
from explain.tictactoe.policy import (
    KINDS,
    MAX_VALUE,
    OptionError,
    Policy,
    described,
    how_read,
    normalised,
    sampling_note,
    seat_of,
)
from explain.tictactoe.policy_file import AmbiguousPolicy
from explain.tictactoe.rules import CELL_NAMES
from explain.tictactoe.views import POSITIONS, START, all_views, seat_rows

OPENING_REPEATS = 8  # Many agents leave only their first move to chance.
RECHECKED = 64  # One position in this many is asked about twice, whatever the function returns.
JITTER = 1e-5  # A network's arithmetic can vary this much from call to call.
ROUNDING = 0.01  # How far from 1 the sum of a network's probabilities can be, in half precision.


class FunctionPolicy(Policy):
    """Turns a function's answers into the chances of its moves, and notices any that vary."""

    def __init__(self, function: UserFunction) -> None:
        super().__init__(function.label, self._weights, seat=function.seat)
        self.function, self.samples = function, function.samples
        self._first_answers: dict[int, Floats] = {}
        self._chances: dict[int, Floats] = {}
        self._picks_moves = function.kind in ("", "weights")
        """Whether every answer so far has been a single move."""
        self._has_varied = False
        """Whether any two answers about one view have differed, however little."""
        if function.plays_best or function.critic is not None:
            self.estimates = np.zeros(POSITIONS)
        if self.estimates is not None or type(function) is not UserFunction:
            self.listed = np.bincount(seat_rows(self.seat), minlength=POSITIONS) > 0

    def with_options(self, **options: Any) -> "FunctionPolicy":
        """The same function with more of `UserFunction`'s options. Those that are None are skipped.

        Words of `numbers` are added to its own, and must not contradict them.
        """
        given = {option: value for option, value in options.items() if value is not None}
        if "numbers" in given and self.function.numbers:
            given["numbers"] = f"{self.function.numbers},{given['numbers']}"
        return FunctionPolicy(replace(self.function, **given)) if given else self

    def learn(self, rows: Indices) -> Iterator[float]:
        """Asks the function about these rows, one call at a time, and yields the share done.

        It asks about each row once before it repeats any, so that a question to the user is early.
        """
        rows = rows if self.listed is None else rows[self.listed[rows]]
        rows = rows[np.argsort(~np.isin(rows, seat_rows(self.function.first_seat)), kind="stable")]
        new = [row for row in rows.tolist() if row not in self._chances]
        if not new:
            return
        first_part = 1 / (self.samples or 2)
        for done, row in enumerate(new, 1):
            if row not in self._first_answers:
                self._first_answers[row] = self.function.ask(row)
            yield first_part * done / len(new)
        plays = self._plays(np.array([self._first_answers[row] for row in new]), np.array(new))
        self._picks_moves &= bool(np.count_nonzero(plays[:, :9]) == len(new))
        yield from (first_part for _ in self.function.check(self._first_answers))

        for place, (row, play) in enumerate(zip(new, plays, strict=True)):
            answers = [self._first_answers[row]]
            for _ in range(self._repeats(row, place)):
                answers.append(self.function.ask(row))
                yield first_part + (1 - first_part) * place / len(new)
            if len({answer.tobytes() for answer in answers}) > 1:
                play = self._mean_play(answers, row)
            self._chances[row] = play[:9]
            if self.estimates is not None:
                self.estimates[row] = play[9]
        yield 1.0

    def _repeats(self, row: int, place: int) -> int:
        """How often to ask again: for the samples, or else to notice an answer left to chance.

        Asking twice everywhere notices one random move in a thousand, over nine times in ten.
        """
        if all_views().empties[row] == 1 and self.estimates is None:
            return 0
        if self.samples is not None:
            return self.samples - 1
        if self._picks_moves or self._has_varied:
            return OPENING_REPEATS if row == START else 1
        return 1 if place % RECHECKED == 0 else 0

    def _mean_play(self, answers: list[Floats], row: int) -> Floats:
        """(10,): the mean of `_plays` for answers that differ. Only `samples` may play apart."""
        self._has_varied = True
        plays = self._plays(np.array(answers), np.full(len(answers), row))
        if self.samples is not None:
            return plays.mean(axis=0)
        if (np.ptp(plays, axis=0) > JITTER * abs(plays[0]).clip(min=1)).any():
            raise OptionError(
                f"The policy {self.name} gave different answers on {described(row)}, so it plays "
                "at random, or by the order of the moves, or its values are noisy. Turn that off, "
                "return the chance of each move, or ask for an estimate from samples.",
                "samples",
                50,
            )
        return plays[0]

    def _plays(self, answers: Floats, rows: Indices) -> Floats:
        """(n, 10) for n answers: the chance of each move, and then the agent's own estimate.

        It raises `AmbiguousPolicy` if the answers could be played in more than one way.
        """
        function, legal = self.function, all_views().legal[rows]
        values = np.where(legal, answers[:, :9], -np.inf)
        highest = values.max(axis=1, keepdims=True)
        best = values == highest
        if questions := self._questions(answers[:, :9], legal, best):
            raise AmbiguousPolicy(f"The policy {self.name}", questions)
        weights: Floats | Flags = values
        if function.plays_best:
            _check_finite(np.where(legal, values, 0.0), rows)
            weights = after_ties(best, function.ties, function.actions)
        elif function.kind == "logits":
            weights = np.exp(values - highest.clip(-MAX_VALUE, MAX_VALUE))
        estimates = highest if function.critic is None else answers[:, 9:]
        chances = normalised(weights, rows)
        return np.hstack([chances, estimates * (self.estimates is not None)])

    def _questions(self, answers: Floats, legal: Flags, best: Flags) -> list[Question]:
        """What `numbers` has not said, and these (n, 9) answers do not show."""
        function, questions = self.function, []
        if np.isnan(answers[legal]).any():  # No answer would mend that.
            return []
        if not function.kind and (function.ties or not _are_chances(answers, legal)):
            words = ["q", "logits"] if (answers[legal] < 0).any() else ["q", "weights", "logits"]
            questions.append(question("kind", words))
        if (questions or function.plays_best) and not function.ties and best.sum() > len(best):
            questions.append(question("ties", TIES + LISTED_TIES * function.has_own_order))
        return questions

    def _weights(self, rows: Indices) -> Floats:
        """(n, 9) weights for these rows. Those that are new are asked about first."""
        _show_progress(self.learn(rows), f"Asking {self.name}")
        self.reading = self._reading()
        at_random = np.ones(9)  # In a seat that is not its own.
        return np.array([self._chances.get(row, at_random) for row in rows.tolist()])

    def _reading(self) -> str:
        """One line on how the function was read, and on how many boards."""
        function, asked = self.function, np.fromiter(self._chances, dtype=np.intp)
        gives = "its move" if self._picks_moves else KINDS[function.kind or "weights"]
        notes = function.notes()
        if function.plays_best and function.ties:
            notes.append(ANSWERS["ties"][function.ties].lower())
        if self.samples:
            notes.append(sampling_note(self.samples))
        return how_read(f"a function that gives {gives}", seat_of(asked), len(asked), notes)


def _are_chances(answers: Floats, legal: Flags) -> bool:
    """Whether each of (n, 9) answers adds up to 1, or is 0 on all the legal moves but one.

    The sum may be over the legal moves or over all nine cells.
    """
    answers = np.nan_to_num(answers).clip(-MAX_VALUE, MAX_VALUE)
    moves = np.where(legal, answers, 0.0)
    adds_up = (abs(np.array([moves, answers]).sum(axis=2) - 1) < ROUNDING).any(axis=0)
    return bool((moves >= 0).all() and (adds_up | (np.count_nonzero(moves, axis=1) == 1)).all())


def _check_finite(values: Floats, rows: Indices) -> None:
    """Raises ValueError unless all of (n, 9) values are finite."""
    if (faulty := ~(abs(values) < MAX_VALUE)).any():
        index, cell = np.argwhere(faulty)[0]
        raise ValueError(
            f"The policy gives {CELL_NAMES[cell]} the value {values[index, cell]:g} on "
            f"{described(rows[index])}. Give every legal move a value within ±{MAX_VALUE:g}."
        )


def _show_progress(work: Iterator[float], title: str) -> None:
    """Runs work that yields its share done. After a second, a bar appears on standard error."""
    drawn, due = "", time.monotonic() + 1.0
    try:
        for share in work:
            if time.monotonic() > due:
                bar = f"\r{title} [{'#' * int(25 * share):<25}] {int(100 * share)}%"
                if bar != drawn:
                    drawn = bar
                    print(bar, end="", file=sys.stderr, flush=True)
    finally:
        if drawn:
            print(file=sys.stderr)
