"""A policy that is a user's function. It is asked about a view only when that is needed."""

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from explain.sverl.arrays import Flags, Floats, Indices
from explain.sverl.refusals import number, one_of, quoted
from explain.tictactoe.policy import (
    KINDS,
    MAX_VALUE,
    OptionError,
    Policy,
    add_up,
    are_equal,
    described,
    how_read,
    normalised,
    sampling_note,
    seat_of,
)
from explain.tictactoe.rules import CELL_NAMES
from explain.tictactoe.views import POSITIONS, START, all_views, replies_to, seat_rows

Function = Callable[..., Any]

MAX_SAMPLES = 10_000
OPENING_REPEATS = 8  # Many agents leave only their first move to chance.
RECHECKED = 64  # One position in this many is asked about twice, whatever the function returns.
JITTER = 1e-5  # A network's arithmetic can vary this much from call to call.
CELLS, PAIRS = set(range(9)), {divmod(cell, 3) for cell in range(9)}
ONE_MOVE = np.eye(9)  # Row i has the weights that always play cell i.


def our_view(row: int, move: int | None) -> tuple[Any, ...]:
    """A function's argument in our own terms: +1 mine, −1 theirs, 0 empty, in reading order."""
    view = all_views().cells[row].astype(np.int64)
    if move is not None:
        view[move] = 1
    return (view,)


class FunctionPolicy(Policy):
    """A user's function as a policy. `numbers`, `samples` and `critic` are as in `as_policy`.

    The other options give the terms of the function's own environment:
    arguments: its arguments for a row of `all_views`, or for the board after a move from there.
    actions: its number for each cell in reading order.
    """

    def __init__(
        self,
        function: Function,
        numbers: str | None,
        samples: int | None,
        critic: Function | None,
        arguments: Callable[[int, int | None], tuple[Any, ...]] = our_view,
        actions: Sequence[int] = range(9),
        seat: str = "either",
        name: str = "",
    ) -> None:
        super().__init__(name or name_of(function), self._weights, seat=seat)
        self.function, self._critic, self.samples = function, critic, checked_samples(samples)
        self._arguments, self._actions = arguments, np.array(actions)
        self._kind = one_of("numbers for a function", numbers or "weights", list(KINDS))
        self._is_greedy = self._kind in ("q", "afterstates")
        self._answers: dict[int, Floats] = {}
        self._picks = not self._is_greedy
        """Whether every answer so far has been a single move."""
        self._reached = set(range(10))
        """While it is so, the positions that an opponent can lead it to. Ten can be its first."""
        self._is_kind_given, self._could_be_q = bool(numbers), False
        if self._is_greedy or critic is not None:
            self.estimates = np.zeros(POSITIONS)
        if self.estimates is not None or arguments is not our_view:
            self.listed = np.bincount(seat_rows(self.seat), minlength=POSITIONS) > 0

    def learn(self, rows: Indices) -> Iterator[float]:
        """Asks the function about these rows, one call at a time, and yields the share done."""
        rows = rows if self.listed is None else rows[self.listed[rows]]
        new = [row for row in rows.tolist() if row not in self._answers]
        for done, row in enumerate(new, 1):
            answers = [self._ask(row)]
            for _ in range(self._repeats(row, answers[0])):
                yield done / len(new)
                answers.append(self._ask(row))
            if self._critic is not None and self.estimates is not None:
                self.estimates[row] = self._value(self._critic, row, None)
            self._answers[row] = self._agreed(answers, row)
            yield done / len(new)

    def _repeats(self, row: int, answer: Floats) -> int:
        """How often to ask again: for the samples, or else to notice an answer left to chance.

        A function that picks single moves is checked wherever an opponent can lead it.
        """
        views = all_views()
        self._picks = self._picks and np.count_nonzero(answer[views.legal[row]]) == 1
        if views.empties[row] == 1:
            return 0
        if self.samples is not None:
            return self.samples - 1
        if self._picks and row in self._reached:
            after = views.after[row, views.legal[row] & (answer != 0)]
            self._reached.update(replies_to(after[after >= 0]).tolist())
            return OPENING_REPEATS if row == START else 1
        return 1 if row % RECHECKED == 0 else 0

    def _weights(self, rows: Indices) -> Floats:
        """(n, 9) weights for these rows. Those that are new are asked about first."""
        _show_progress(self.learn(rows), f"Asking {self.name}")
        at_random = np.ones(9)  # In a seat that is not its own.
        answers = np.array([self._answers.get(row, at_random) for row in rows.tolist()])
        legal = all_views().legal[rows]
        self._describe(answers, legal)
        if self._is_greedy and self.estimates is not None and self.listed is not None:
            values = np.where(legal, _finite(answers, rows), -np.inf)
            if self._critic is None:
                self.estimates[rows] = values.max(axis=1) * self.listed[rows]
            return np.where(values == values.max(axis=1, keepdims=True), 1.0, 0.0)
        return answers

    def _agreed(self, answers: list[Floats], row: int) -> Floats:
        """One answer from several: their mean with `samples`, and otherwise they must agree."""
        if len(answers) == 1 or len({answer.tobytes() for answer in answers}) == 1:
            return answers[0]
        rows = np.full(len(answers), row, dtype=np.intp)
        table = (_finite if self._is_greedy else normalised)(np.array(answers), rows)
        if self.samples is not None:
            return table.mean(axis=0)
        if np.ptp(table, axis=0).max() > JITTER * max(1.0, abs(table).max()):
            raise OptionError(
                f"The policy {self.name} gave different answers on {described(row)}, so it plays "
                "at random or by the order of the moves. Return the chance of each move, or ask "
                "for an estimate from samples.",
                "samples",
                50,
            )
        return answers[0]

    def _ask(self, row: int) -> Floats:
        """(9,): the function's weight or value for each cell in reading order."""
        if self._kind == "afterstates":
            cells = enumerate(all_views().legal[row].tolist())
            return np.array(
                [self._value(self.function, row, at) if free else 0.0 for at, free in cells]
            )
        answer, numbers = self._call(self.function, row, None)
        if len(numbers) == 9 and self._kind == "logits":
            logits = np.where(all_views().legal[row], numbers[self._actions], -np.inf)
            return np.exp(logits - logits.max(initial=-MAX_VALUE))
        if len(numbers) == 9:
            return numbers[self._actions]
        if len(numbers) == 2 and set(numbers) <= {0, 1, 2}:
            numbers = numbers[:1] * 3 + numbers[1]  # A row and a column.
        if self._kind == "weights" and len(numbers) == 1 and numbers.item() in range(9):
            cell = self._actions.tolist().index(numbers.item())
            if all_views().legal[row, cell]:
                return ONE_MOVE[cell]
        move = ", or the number of an empty cell, from 0 to 8" if self._kind == "weights" else ""
        raise self._refusal(answer, row, f"nine numbers, one for each cell{move}")

    def _value(self, function: Function, row: int, move: int | None) -> float:
        """The one number that a function gives for a view, or for the board after a move."""
        answer, numbers = self._call(function, row, move)
        if len(numbers) != 1 or not abs(numbers.item()) < MAX_VALUE:
            raise self._refusal(answer, row, "one finite number as the board's value")
        return numbers.item()

    def _call(self, function: Function, row: int, move: int | None) -> tuple[Any, Floats]:
        """The function's answer, and the numbers in it. There are none if it is something else."""
        arguments = self._arguments(row, move)
        try:
            answer = function(*arguments)
        except (Exception, SystemExit) as error:
            raise ValueError(
                f"The policy {self.name} raised {quoted(error, 200)} on {described(row)}."
            ) from error
        try:
            # A tensor gives a list even if it has a gradient, or is on another device.
            plain = answer.tolist() if hasattr(answer, "tolist") else answer
            if isinstance(plain, dict) and (plain.keys() <= CELLS or plain.keys() <= PAIRS):
                absent = 0 if self._kind == "weights" else np.nan
                plain = [plain.get(at, plain.get(divmod(at, 3), absent)) for at in range(9)]
            if not isinstance(plain, (str, bool)) and plain is not None:
                return answer, np.array(plain, dtype=np.float64).ravel()
        except (TypeError, ValueError, OverflowError, RuntimeError):
            pass
        return answer, np.empty(0)

    def _refusal(self, answer: Any, row: int, wanted: str) -> ValueError:
        shown = " ".join(quoted(answer.tolist() if hasattr(answer, "tolist") else answer).split())
        return ValueError(
            f"The policy {self.name} returned {shown} on {described(row)}. Return {wanted}."
        )

    def _describe(self, answers: Floats, legal: Flags) -> None:
        """Brings `reading` up to date, given the latest (n, 9) answers."""
        if not (self._is_kind_given or self._could_be_q or self._picks):
            numbers = np.where(legal, answers, 0.0)
            self._could_be_q = not (add_up(numbers, answers) | are_equal(numbers)).all()
        gives = "its move" if self._picks and self._kind == "weights" else KINDS[self._kind]
        asked = np.fromiter(self._answers, dtype=np.intp)
        notes = [sampling_note(self.samples)] if self.samples else []
        if self._could_be_q:
            notes.append("they do not add up to 1, so check that they are not Q-values")
        self.reading = how_read(f"a function that gives {gives}", seat_of(asked), len(asked), notes)


def _finite(values: Floats, rows: Indices) -> Floats:
    """(n, 9) values with 0 on taken cells, or a ValueError if a legal move's is not finite."""
    values = np.where(all_views().legal[rows], values, 0.0)
    if (faulty := ~(abs(values) < MAX_VALUE)).any():
        index, cell = np.argwhere(faulty)[0]
        raise ValueError(
            f"The policy gives {CELL_NAMES[cell]} the value {values[index, cell]:g} on "
            f"{described(rows[index])}. Give every legal move a value within ±{MAX_VALUE:g}."
        )
    return values


def checked_samples(samples: object) -> int | None:
    """The number of samples, or a ValueError."""
    if samples is None:
        return None
    wanted = f"from 1 to {MAX_SAMPLES:,}, such as 50"
    return int(number("samples", samples, lambda n: 1 <= n <= MAX_SAMPLES and n % 1 == 0, wanted))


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


def name_of(function: object) -> str:
    """A function or an object as module:name."""
    name = getattr(function, "__name__", type(function).__name__)
    return f"{getattr(function, '__module__', '')}:{name}"
