"""The files that open with no question, because a release of ours has fixed what they mean."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from explain.sverl.arrays import Floats
from explain.sverl.refusals import quoted
from explain.tictactoe.functions import MAX_SAMPLES
from explain.tictactoe.habits import Habits, missing_word
from explain.tictactoe.minimax import move_scores
from explain.tictactoe.policy import MAX_VALUE, look_like_chances
from explain.tictactoe.reading.questions import Reader, reached
from explain.tictactoe.views import POSITIONS, all_views, number_of

OWN = Habits("our-rows", "", "from-0", "by-rows", "weights", "x-first", "not-symmetric")
"""What versions 1 and 2 of our format mean."""


def is_version_1(reader: Reader) -> bool:
    """Whether the file lists nine weights for each board of X and O, and O never leads.

    Version 1 has no label, so this leaves out what release 2.0.0 took for something else.
    """
    contents, habits = reader.contents, reader.complete(OWN)
    boards = reader.boards(habits.empty)
    if not (contents.is_lists and set(contents.signs) <= set("XO.") and habits.kind == "weights"):
        return False
    if boards.movers.any() or (boards.lead[boards.is_open] < 0).any() or _is_turned(reader, habits):
        return False
    legal, every = reader.rows(habits).numbers, contents.by_move["from-0"]
    are_chances = look_like_chances(legal, every)
    if habits.rows and not (are_chances.all() and every.all()):  # Its rows may be in another order.
        return False
    are_counts = (np.nan_to_num(legal) == np.nan_to_num(legal).round()).all(axis=1)
    if not are_chances.all() and (not (are_chances | are_counts).all() or _are_results(reader)):
        return False
    return _marks_in_2_0(reader, habits) == "x-first"


def _is_turned(reader: Reader, habits: Habits) -> bool:
    """Whether reading order puts five numbers or more on taken cells, and another order none."""
    orders = reader.offered("order", habits)[0], "by-rows"
    best, ours = (reader.on_taken_cells(habits.empty, habits.numbering, o)[0] for o in orders)
    return best == 0 and ours >= 5


def _are_results(reader: Reader) -> bool:
    """Whether each number is its move's result in perfect play, such as 0, 1 or 2."""
    numbers = reader.layout(reader.complete(OWN)).numbers
    results = np.sign(move_scores()[:POSITIONS])[~np.isnan(numbers)]
    pairs = set(zip(results.tolist(), numbers[~np.isnan(numbers)].tolist(), strict=True))
    return len(pairs) == len({result for result, _ in pairs}) > 1


def extras_of_version_2(document: Mapping[str, Any]) -> tuple[Floats | None, int | None]:
    """The agent's own estimates, (4520,), and its number of samples, where the file has them."""
    listed, samples = document.get("own_estimates"), document.get("samples", 0)
    estimates = np.zeros(POSITIONS)
    for board, value in listed.items() if isinstance(listed, Mapping) else ():
        if not (isinstance(value, float | int) and abs(value) <= MAX_VALUE):
            raise ValueError(f"The estimate for {quoted(board)} is {quoted(value)}. Give a number.")
        estimates[number_of(board)] = value
    return estimates if listed else None, int(samples) if samples in range(
        1, MAX_SAMPLES + 1
    ) else None


def habits_in_2_0(reader: Reader, said: Habits) -> Habits:
    """The habits that release 2.0.0 took a file to have. Only a browser's store needs them."""
    habits = reader.complete(said._replace(ties="split-ties"))
    if not said.order and not _is_turned(reader, habits) if habits.order else False:
        habits = reader.complete(habits._replace(order="by-rows", kind=said.kind))
    habits = habits._replace(marks=said.marks or _marks_in_2_0(reader, habits))
    is_large = len(reader.contents.boards) >= 150
    symmetry = said.symmetry or ("symmetric" if is_large else "not-symmetric")
    habits = reader.complete(habits._replace(symmetry=symmetry, wins=said.wins, ties="split-ties"))
    numbers = reader.layout(habits).numbers
    values = numbers[~np.isnan(numbers) & (all_views().after[:POSITIONS] >= 0)]
    zeros, halves = (np.count_nonzero(abs(values - start) < 0.06) for start in (0, 0.5))
    is_half = (
        habits.kind == "afterstates" and halves > 4 * zeros and (abs(values - 0.5) <= 0.5).all()
    )
    return reader.complete(
        habits._replace(missing=said.missing or missing_word(0.5 if is_half else 0))
    )


def _marks_in_2_0(reader: Reader, habits: Habits) -> str:
    """Who moves on level boards. A table that grew in play lists the boards that it leads to."""
    boards = reader.boards(habits.empty)
    only_o_leads = boards.lead.min() < 0 and not (boards.lead[boards.is_open] > 0).any()
    is_relative = "-1" in boards.names and habits.kind != "afterstates"
    words = ["o-first", "x-first"] if only_o_leads and not is_relative else ["x-first", "o-first"]
    met = []
    for word in words:
        tried = reader.complete(
            habits._replace(marks=word, ties="first-tie", missing="listed-moves")
        )
        numbers, _, in_seat = reader.layout(tried)
        is_listed = (np.nan_to_num(numbers) != 0).any(axis=1)
        played = (reader.moves(tried)[0] > 0) & is_listed[:, None]
        met.append(np.count_nonzero(reached(played, in_seat) & is_listed))
    return words[1] if met[1] > 1.25 * met[0] + 5 else words[0]
