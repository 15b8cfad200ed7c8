"""The files that open with no question, because a release of ours has fixed what they mean."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from explain.sverl.arrays import Floats, Indices
from explain.sverl.refusals import quoted
from explain.tictactoe.functions import MAX_SAMPLES
from explain.tictactoe.habits import Habits
from explain.tictactoe.minimax import move_scores
from explain.tictactoe.policy import MAX_VALUE, add_up, are_equal
from explain.tictactoe.reading.play import commonest
from explain.tictactoe.reading.questions import Reader
from explain.tictactoe.rules import LINES
from explain.tictactoe.views import POSITIONS, VIEWS, all_views, number_of, replies_to

OWN = Habits("our-rows", "", "from-0", "by-rows", "weights", "x-first", "not-symmetric")
"""What versions 1 and 2 of our format mean."""


def is_version_1(reader: Reader, has_spaces: bool) -> bool:
    """Whether the file lists nine weights for each board of X and O, and O never leads.

    Version 1 has no label, so this leaves out what is more likely to be a learner's own table.
    Release 1.0.0 took no spaces for empty cells: with those, only probabilities count.
    """
    contents, habits = reader.contents, reader.complete(OWN)
    boards = reader.boards(habits.empty)
    if not (contents.is_lists and set(contents.signs) <= set("XO.") and habits.kind == "weights"):
        return False
    if boards.movers.any() or (boards.lead[boards.is_open] < 0).any() or _is_turned(reader, habits):
        return False
    legal, every = np.nan_to_num(reader.rows(habits).numbers), contents.by_move["from-0"]
    others = legal[~add_up(legal, every)]
    if habits.rows and (len(others) or not every.all()):  # Its rows may be in another order.
        return False
    fractions = others[np.any(others % 1, axis=1)]
    if len(others) and (has_spaces or len(set(fractions[fractions > 0].tolist())) > 1):
        return False
    if not are_equal(others).all() and _are_results(reader):
        return False
    return _marks_in_2_0(reader, habits) == "x-first"


def _is_turned(reader: Reader, habits: Habits) -> bool:
    """Whether reading order puts five numbers or more on taken cells, and another order none."""
    orders = reader.offered("order", habits)[0], "by-rows"
    best, ours = (reader.on_taken_cells(habits.empty, habits.numbering, o)[0] for o in orders)
    return best == 0 and ours >= 5


def _are_results(reader: Reader) -> bool:
    """Whether each number is its move's result in perfect play, such as 0, 1 or 2."""
    numbers = reader.by_position(reader.complete(OWN)).numbers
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
    is_count = samples in range(1, MAX_SAMPLES + 1)
    return estimates if listed else None, int(samples) if is_count else None


def habits_in_2_0(reader: Reader, said: Habits) -> Habits:
    """The habits that release 2.0.0 took a file to have. It guessed them, by the counts below."""
    is_large = len(reader.contents.boards) >= 150
    symmetry = said.symmetry or ("symmetric" if is_large else "not-symmetric")
    said = said._replace(symmetry=symmetry, ties="split-ties")
    if not said.kind and reader.contents.by_board is None:  # It asked about any other weights.
        said = said._replace(kind="q" if reader.is_q else "weights")
    habits = reader.complete(said._replace(marks="x-first"))
    if habits.order and not _is_turned(reader, habits):
        said = said._replace(order="by-rows")
    habits = reader.complete(said._replace(marks=said.marks or _marks_in_2_0(reader, habits)))
    numbers = reader.by_position(habits).numbers
    values = numbers[~np.isnan(numbers) & (all_views().after[:POSITIONS] >= 0)]
    zeros, halves = (np.count_nonzero(abs(values - start) < 0.06) for start in (0, 0.5))
    is_half = habits.kind == "afterstates" and halves > 4 * zeros and all(abs(values - 0.5) <= 0.5)
    missing = said.missing or ("missing=0.5" if is_half else "missing=0")
    return reader.complete(habits._replace(missing=missing))


def _marks_in_2_0(reader: Reader, habits: Habits) -> str:
    """Who moves on level boards: the mark with far fewer signs against it, or else the leader."""
    boards, is_after = reader.boards(habits.empty), habits.kind == "afterstates"
    if is_after:  # Whoever has a line on a level board has moved second.
        sums = boards.marks[boards.lead == 0][:, np.array(LINES)].sum(axis=2)
        against_x, against_o = (np.array([np.sum(sums == line)]) for line in (3, -3))
    else:
        tried = (reader.complete(habits._replace(marks=word)) for word in ("x-first", "o-first"))
        against_x, against_o = (_loose_ends(reader.by_position(each).numbers) for each in tried)
    times = 2 if is_after else 12
    if votes := np.sum(times * against_x < against_o) - np.sum(times * against_o < against_x):
        return "x-first" if votes > 0 else "o-first"
    leads = boards.lead[np.any(list(reader.rows(habits).of_role.values()), axis=0)]
    is_relative = "-1" in boards.names and not is_after
    return "o-first" if leads.min() < 0 <= -leads.max() and not is_relative else "x-first"


def _loose_ends(numbers: Floats) -> Indices:
    """Two counts for the first player's numbers, each plus 1. A table that grew in play has none.

    They are the boards that no listed move leads to, and the tried moves that lead to no board.
    """
    views = all_views()
    after, empties = views.after[:POSITIONS], views.empties[:POSITIONS]
    given = ~np.isnan(numbers) & (empties % 2 == 1)[:, None]
    listed = np.append(np.any(given, axis=1), np.arange(POSITIONS, VIEWS + 2) >= VIEWS)
    unreached = listed[:POSITIONS] & (empties < 7)
    unreached[replies_to(after[given & (after >= 0)])] = False
    turns = [given & (empties == count)[:, None] for count in (7, 5)]
    is_tried = np.any([turn & (numbers != commonest(numbers[turn])) for turn in turns], axis=0)
    tried = after[is_tried & (after >= 0)]
    goes_on = np.any(listed[after[tried]] & views.legal[tried], axis=1)
    return 1 + np.array([unreached.sum(), np.sum(~goes_on)])
