"""A policy that is a user's function. It is asked about a view only when that is needed."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from explain.sverl.arrays import Floats, Indices
from explain.sverl.refusals import quoted
from explain.tictactoe.meaning import COULD_BE_Q, looks_of
from explain.tictactoe.policy import Policy, described, greedy, how_read, normalised, seat_of
from explain.tictactoe.progress import show_progress
from explain.tictactoe.views import POSITIONS, START, all_views

PolicyFunction = Callable[[NDArray[np.int64]], Any]
"""From a view of shape (9,), +1 mine, −1 theirs, 0 empty, to nine numbers or the move's cell."""

MAX_SAMPLES = 10_000
OPENING_REPEATS = 8  # Many agents leave only their first move to chance.
RECHECKED = 64
JITTER = 1e-5  # A network's arithmetic can vary this much from call to call.
ONE_MOVE = np.eye(9)


class FunctionPolicy(Policy):
    """`numbers` says what the function returns. With `samples` its answers are averaged."""

    def __init__(
        self, function: PolicyFunction, name: str, numbers: str | None, samples: int | None
    ) -> None:
        super().__init__(name, self._weights)
        self.samples = samples
        self._function, self._numbers = function, numbers or "weights"
        self._answers: dict[int, Floats] = {}
        self._picks, self._is_said, self._could_be_q = True, numbers is not None, False
        if self._numbers != "weights":
            self.listed, self.estimates = np.ones(POSITIONS, dtype=bool), np.zeros(POSITIONS)
        self._describe()

    def learn(self, rows: Indices) -> Iterator[float]:
        new = [row for row in rows.tolist() if row not in self._answers]
        for done, row in enumerate(new):
            answers = [self._ask(row)]
            yield done / len(new)
            for _ in range(self._repeats(row, answers[0])):
                answers.append(self._ask(row))
                yield done / len(new)
            self._answers[row] = self._agreed(answers, row)
        if new:
            self._describe()
            yield 1.0

    def _repeats(self, row: int, answer: Floats) -> int:
        """How often to ask again: for the samples, or else to notice an answer left to chance.

        One that has only ever picked single moves is checked everywhere, and any other in places.
        """
        self._picks = self._picks and np.count_nonzero(answer[all_views().legal[row]]) == 1
        if all_views().empties[row] == 1:
            return 0
        if self.samples is not None:
            return self.samples - 1
        if self._picks:
            return OPENING_REPEATS if row == START else 1
        return int(row % RECHECKED == 0)

    def _weights(self, rows: Indices) -> Floats:
        show_progress(self.learn(rows), f"Asking {self.name}")
        answers = np.array([self._answers[row] for row in rows.tolist()])
        if self.estimates is None:
            if not (self._is_said or self._could_be_q or self._picks):
                self._could_be_q = looks_of(answers, all_views().legal[rows]).could_be_q
                self._describe()
            return answers
        best, self.estimates[rows] = greedy(answers, rows)
        return best.astype(np.float64)

    def _agreed(self, answers: list[Floats], row: int) -> Floats:
        """One answer from several: their mean with `samples`, and otherwise they must agree."""
        if len(answers) == 1:
            return answers[0]
        if self.samples is None and len({answer.tobytes() for answer in answers}) == 1:
            return answers[0]
        table, rows = np.array(answers), np.full(len(answers), row, dtype=np.intp)
        if self.estimates is None:
            table = normalised(table, rows)
        else:
            greedy(table, rows)  # It refuses what is not finite.
            table = np.where(all_views().legal[row], table, 0.0)
        if self.samples is not None:
            return table.mean(axis=0)
        if np.ptp(table, axis=0).max() > JITTER * max(1.0, abs(table).max()):
            raise ValueError(
                f"The policy {self.name} answers at random: it gave different answers on "
                f"{described(row)}. Return the chance of each move, or ask for an estimate with "
                "--samples 50 (in Python, as_policy's samples=)."
            )
        return answers[0]

    def _ask(self, row: int) -> Floats:
        view = all_views().cells[row].astype(np.int64)
        if self._numbers == "afterstates":
            values = np.zeros(9)
            for cell in np.flatnonzero(view == 0):
                after = view + (np.arange(9) == cell)
                values[cell] = self._call(after, row, (1,), "one number, the board's value").item()
            return values
        if self._numbers == "q":
            return self._call(view, row, (9,), "nine numbers, a Q-value for each cell")
        wanted = "nine numbers, a weight for each cell, or the number of an empty cell, from 0 to 8"
        answer = self._call(view, row, (1, 9), wanted)
        if len(answer) == 9:
            return answer
        if answer[0] not in range(9) or not all_views().legal[row, int(answer[0])]:
            raise self._refusal(f"{answer[0]:g}", row, wanted)
        return ONE_MOVE[int(answer[0])]

    def _call(self, view: Any, row: int, sizes: tuple[int, ...], wanted: str) -> Floats:
        try:
            answer = self._function(view)
        except (Exception, SystemExit) as error:
            raise ValueError(
                f"The policy {self.name} raised {quoted(error, 200)} on {described(row)}."
            ) from error
        try:
            numbers = np.array(answer, dtype=np.float64).ravel()
            if len(numbers) in sizes and not isinstance(answer, str | bool | None):
                return numbers
        except (TypeError, ValueError, OverflowError, RuntimeError):
            pass
        raise self._refusal(" ".join(quoted(answer).split()), row, wanted)

    def _refusal(self, answer: str, row: int, wanted: str) -> ValueError:
        return ValueError(
            f"The policy {self.name} returned {answer} on {described(row)}. Return {wanted}."
        )

    def _describe(self) -> None:
        gives = {
            "weights": "its move" if self._picks else "move weights",
            "q": "Q-values (it plays the best)",
            "afterstates": "the value of the board after the move (it plays the best)",
        }[self._numbers]
        asked = np.fromiter(self._answers, dtype=np.intp)
        notes = (
            [f"results are an estimate, from {self.samples:,} samples of each"]
            if self.samples
            else []
        )
        notes += [COULD_BE_Q] * self._could_be_q
        self.reading = how_read(f"a function that gives {gives}", seat_of(asked), len(asked), notes)


def checked_samples(samples: object) -> int | None:
    """The number of samples, or a ValueError."""
    if samples is None:
        return None
    if not isinstance(samples, int | np.integer) or not 1 <= samples <= MAX_SAMPLES:
        raise ValueError(f"samples is {quoted(samples)}. Use 1 to {MAX_SAMPLES:,}, such as 50.")
    return int(samples)
