"""Calls a user's function about one view, and turns its answer into a number for each cell."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from explain.sverl.arrays import Floats, Indices
from explain.sverl.refusals import number, quoted
from explain.tictactoe.habits import LISTED_TIES, Habits, MisfitError, parse_habits
from explain.tictactoe.policy import KINDS, MAX_VALUE, OptionError, described
from explain.tictactoe.rules import CELL_NAMES
from explain.tictactoe.views import all_views, position_row

Function = Callable[..., Any]

MAX_SAMPLES = 10_000
TIES = ("first-tie", "split-ties", "last-tie")
CELLS, PAIRS = set(range(9)), {divmod(cell, 3) for cell in range(9)}
ONE_MOVE = np.eye(9)  # Row i has the weights that always play cell i.
TOP_ROW_FULL = "XOX......", "XOXO....."  # With O to move, and with X.


@dataclass
class UserFunction:
    """A user's function, with the options of `as_policy`. `critic` is its `estimates`.

    It is called with a view. Each subclass calls it in the terms of another environment.
    """

    call: Function
    numbers: str | None = None
    samples: int | None = None
    critic: Function | None = None
    name: str | None = None
    seat: str = "either"

    actions: ClassVar[Indices] = np.arange(9)
    """The function's own number for each cell in reading order."""

    def __post_init__(self) -> None:
        habits = parse_habits(self.numbers)
        self.kind, self.ties = habits.kind, habits.ties
        ties = (*TIES, *LISTED_TIES)
        if habits != Habits(kind=self.kind, ties=self.ties) or self.ties not in ("", *ties):
            raise MisfitError(
                f"numbers is {quoted(self.numbers)}. For a function, use one of "
                f"{', '.join(KINDS)}, and for its ties one of {', '.join(ties)}."
            )
        if self.kind == "logits" and self.ties:
            raise MisfitError("A softmax has no ties. If it plays its highest logit, write 'q'.")
        self.samples = checked_samples(self.samples)
        self.label = checked_name(self.name) or name_of(self.call)
        self.plays_best = self.kind in ("q", "afterstates")
        self.has_own_order = False
        """Whether it has returned a dict whose cells are not in rising order."""
        self._gives_pairs = False

    def arguments(self, row: int, move: int | None) -> tuple[Any, ...]:
        """The function's arguments for a row of `all_views`, or for the board after a move."""
        view = all_views().cells[row].astype(np.int64)
        if move is not None:
            view[move] = 1
        return (view,)

    @property
    def first_seat(self) -> str:
        """The seat whose positions it is asked about first."""
        return "either"

    def check(self, answers: Mapping[int, Floats]) -> Iterator[None]:
        """Raises `AmbiguousPolicy` if other arguments could be meant. It yields between calls.

        `answers` are those that `ask` has given so far, by row.
        """
        return iter(())

    def notes(self) -> list[str]:
        """What `Policy.reading` should say about its arguments."""
        return []

    def ask(self, row: int) -> Floats:
        """(9,): its number for each cell in reading order. A critic's value comes as a tenth."""
        if self.kind == "afterstates":
            cells = enumerate(all_views().legal[row].tolist())
            answer = np.array(
                [self._value(self.call, row, at) if free else 0 for at, free in cells]
            )
        else:
            answer = self._by_cell(row)
        if self.critic is None:
            return answer
        return np.append(answer, self._value(self.critic, row, None))

    def _by_cell(self, row: int) -> Floats:
        """(9,): the nine numbers that it returns, or the weights that always play its move."""
        answer, values = self._called(self.call, row, None)
        if len(values) == 9:
            if isinstance(answer, dict) and list(answer) != sorted(answer):
                self.has_own_order = True
                if self.ties in LISTED_TIES:
                    self._break_tie(answer, values, row)
            return values[self.actions]
        if self.kind not in ("", "weights"):
            raise MisfitError(self._refusal(answer, row, "Return nine numbers, one for each cell."))
        action = self._action_of_pair(answer, values, row) if len(values) == 2 else values
        if len(action) != 1 or action.item() not in range(9):
            remedy = (
                "Return the number of an empty cell, from 0 to 8, or nine numbers, one for each "
                "cell. For the value of a board after its move, say that numbers is afterstates."
            )
            raise ValueError(self._refusal(answer, row, remedy))
        cell = self.actions.tolist().index(action.item())
        if not all_views().legal[row, cell]:
            remedy = (
                f"But {CELL_NAMES[cell]} is taken. If it counts cells from 1, subtract 1. If that "
                "is a network's argmax, return all nine outputs, and say that they are Q-values."
            )
            raise OptionError(self._refusal(answer, row, remedy), "numbers", "q")
        return ONE_MOVE[cell]

    def _break_tie(self, answer: dict[Any, Any], values: Floats, row: int) -> None:
        """Adds the least that a float allows to the best value that is listed first, or last.

        Then a dict that comes in a new order on each call is noticed, as any other chance is.
        """
        free = self.actions[all_views().legal[row]]
        listed = [3 * key[0] + key[1] if key in PAIRS else key for key in answer]
        listed = listed if self.ties == "first-listed" else listed[::-1]
        best = max((each for each in listed if each in free), key=values.item, default=0)
        values[best] = np.nextafter(values[best], np.inf)

    def _action_of_pair(self, answer: Any, pair: Floats, row: int) -> Floats:
        """(1,): the action that a row and a column stand for. Any other pair is a ValueError."""
        if not set(pair) <= {0, 1, 2}:
            remedy = (
                "That is not a row and a column, each from 0 to 2. If it is a move and "
                "something else, such as its value, return the move alone."
            )
            raise ValueError(self._refusal(answer, row, remedy))
        if not self._gives_pairs:
            # A value and a move can pass for a row and a column, unless cells 0 to 2 are taken.
            test = position_row(TOP_ROW_FULL[all_views().empties[row] % 2])
            if row != test:
                self._by_cell(test)
                self._gives_pairs = True
        return pair[:1] * 3 + pair[1]

    def _value(self, function: Function, row: int, move: int | None) -> float:
        """The one number that a function gives for a view, or for the board after a move."""
        answer, values = self._called(function, row, move)
        if len(values) != 1 or not abs(values.item()) < MAX_VALUE:
            remedy = "Return one finite number as the board's value."
            raise ValueError(self._refusal(answer, row, remedy))
        return values.item()

    def _called(self, function: Function, row: int, move: int | None) -> tuple[Any, Floats]:
        """The function's answer, and the numbers in it. There are none if it is something else."""
        arguments = self.arguments(row, move)
        try:
            answer = function(*arguments)
        except (Exception, SystemExit) as error:
            raise ValueError(
                f"The policy {self.label} raised {quoted(error, 200)} on {described(row)}."
            ) from error
        try:
            answer = answer.to_dict() if hasattr(answer, "to_dict") else answer  # A pandas Series.
            # A tensor gives a list even if it has a gradient, or is on another device.
            answer = plain = answer.tolist() if hasattr(answer, "tolist") else answer
            if isinstance(plain, dict) and (plain.keys() <= CELLS or plain.keys() <= PAIRS):
                absent = 0 if self.kind in ("", "weights") else np.nan
                plain = [plain.get(at, plain.get(divmod(at, 3), absent)) for at in range(9)]
            if not isinstance(plain, (str, bool)) and plain is not None:
                return answer, np.array(plain, dtype=np.float64).ravel()
        except (TypeError, ValueError, OverflowError, RuntimeError):
            pass
        return answer, np.empty(0)

    def _refusal(self, answer: Any, row: int, remedy: str) -> str:
        shown = " ".join(quoted(answer).split())
        return f"The policy {self.label} returned {shown} on {described(row)}. {remedy}"


def name_of(function: object) -> str:
    """A function or an object as module:name."""
    name = getattr(function, "__name__", type(function).__name__)
    return f"{getattr(function, '__module__', '')}:{name}"


def checked_samples(samples: object) -> int | None:
    """The number of samples, or a ValueError."""
    if samples is None:
        return None
    wanted = f"from 1 to {MAX_SAMPLES:,}, such as 50"
    return int(number("samples", samples, lambda n: 1 <= n <= MAX_SAMPLES and n % 1 == 0, wanted))


def checked_name(name: object) -> str | None:
    """The name that a user gave an agent, or a ValueError."""
    if name is None or (isinstance(name, str) and name.strip()):
        return name
    raise ValueError(f"name is {quoted(name)}. Use a few letters, such as 'DQN'.")
