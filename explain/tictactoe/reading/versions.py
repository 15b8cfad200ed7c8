"""The files that open with no question, because a release of ours has fixed what they mean."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from explain.sverl.arrays import Floats
from explain.sverl.refusals import quoted
from explain.tictactoe.functions import MAX_SAMPLES
from explain.tictactoe.habits import Habits
from explain.tictactoe.minimax import move_scores
from explain.tictactoe.policy import MAX_VALUE, add_up, are_equal
from explain.tictactoe.reading.play import commonest, given
from explain.tictactoe.reading.questions import Reader
from explain.tictactoe.rules import LINES
from explain.tictactoe.views import POSITIONS, VIEWS, all_views, position_row, replies_to

OWN = Habits("our-rows", "", "from-0", "by-rows", "weights", "x-first", "not-symmetric")
"""What versions 1 and 2 of our format mean."""


def is_version_1(reader: Reader, has_spaces: bool) -> bool:
    """Whether the file lists nine weights for each board of X and O, and O never leads.

    Version 1 has no label, so this leaves out what is more likely to be a learner's own table.
    """
    contents, habits = reader.contents, reader.complete(OWN)
    boards = reader.boards(habits.empty)
    if not (contents.is_lists and set(contents.signs) <= set("XO.") and habits.kind == "weights"):
        return False
    if boards.movers.any() or (boards.lead[boards.is_open] < 0).any() or _is_turned(reader, habits):
        return False
    legal, every = np.nan_to_num(reader.rows(habits).numbers), contents.by_move["from-0"]
    if habits.rows and not every.all():  # An array whose rows may be in another order.
        return False
    others = legal[~add_up(legal, every)]  # The rows that are not probabilities.
    if len(others):
        # Release 1.0.0 refused spaces for empty cells, and a board with no weight above 0.
        is_stuck = boards.is_open & ~legal.any(axis=1)
        fractions = others[np.any(others % 1, axis=1)]
        has_several_fractions = len(set(fractions[fractions > 0].tolist())) > 1
        are_results = not are_equal(others).all() and _are_results(reader, habits)
        if has_spaces or is_stuck.any() or has_several_fractions or are_results or habits.rows:
            return False
    return _first_mover_in_2_0(reader, habits) == "x-first"


def _is_turned(reader: Reader, habits: Habits) -> bool:
    """Whether reading order puts five numbers or more on taken cells, and another order none."""
    orders = reader.answers("order", habits)[0], "by-rows"
    best, ours = (reader.on_taken_cells(habits.empty, habits.numbering, each)[0] for each in orders)
    return best == 0 and ours >= 5


def _are_results(reader: Reader, habits: Habits) -> bool:
    """Whether each number is its move's result in perfect play, such as 1, 2 or 3."""
    numbers = reader.by_position(habits).numbers
    results = np.sign(move_scores()[:POSITIONS])[~np.isnan(numbers)].tolist()
    pairs = set(zip(results, given(numbers).tolist(), strict=True))
    return len(pairs) == len(set(results)) > 1


def extras_of_version_2(document: Mapping[str, Any]) -> tuple[Floats | None, int | None]:
    """The agent's own estimates, (4520,), and its number of samples, where the file has them."""
    listed, samples = document.get("own_estimates"), document.get("samples", 0)
    estimates = np.zeros(POSITIONS)
    for board, value in listed.items() if isinstance(listed, Mapping) else ():
        if not (isinstance(value, float | int) and abs(value) <= MAX_VALUE):
            raise ValueError(f"The estimate for {quoted(board)} is {quoted(value)}. Give a number.")
        estimates[position_row(board)] = value
    is_count = samples in range(1, MAX_SAMPLES + 1)
    return estimates if listed else None, int(samples) if is_count else None


def habits_in_2_0(reader: Reader, said: Habits) -> Habits:
    """The habits that release 2.0.0 took a file to have, for the files that a browser has kept.

    That release guessed them. The thresholds here and below are its own.
    """
    is_large = len(reader.contents.boards) >= 150
    symmetry = said.symmetry or ("symmetric" if is_large else "not-symmetric")
    said = said._replace(symmetry=symmetry, ties="split-ties")
    if not said.kind and reader.contents.by_board is None:  # It asked about any other weights.
        said = said._replace(kind="q" if reader.is_q else "weights")
    habits = reader.complete(said._replace(marks="x-first"))
    if habits.order and not _is_turned(reader, habits):
        said = said._replace(order="by-rows")
    habits = reader.complete(said._replace(marks=said.marks or _first_mover_in_2_0(reader, habits)))
    values = given(reader.by_position(habits).numbers[all_views().after[:POSITIONS] >= 0])
    zeros, halves = (np.count_nonzero(abs(values - start) < 0.06) for start in (0, 0.5))
    is_half = habits.kind == "afterstates" and halves > 4 * zeros and all(abs(values - 0.5) <= 0.5)
    missing = said.missing or ("missing=0.5" if is_half else "missing=0")
    return reader.complete(habits._replace(missing=missing))


def _first_mover_in_2_0(reader: Reader, habits: Habits) -> str:
    """Which mark moves on level boards, as "x-first" or "o-first".

    Some counts speak against each mark. The mark that has far less against it moves first. If
    neither has, X does, unless only O ever leads.
    """
    boards, is_after = reader.boards(habits.empty), habits.kind == "afterstates"
    if is_after:  # Whoever has a line on a level board has moved second.
        sums = boards.marks[boards.lead == 0][:, np.array(LINES)].sum(axis=2)
        against_x, against_o, margin = np.sum(sums == 3), np.sum(sums == -3), 2
    else:  # Each count is raised by 1, so that no count of 0 is far less than a small one.
        against_x = _gaps(reader, habits._replace(marks="x-first")) + 1
        against_o, margin = _gaps(reader, habits._replace(marks="o-first")) + 1, 12
    for_x, for_o = np.sum(margin * against_x < against_o), np.sum(margin * against_o < against_x)
    if for_x != for_o:
        return "x-first" if for_x > for_o else "o-first"
    leads = boards.lead[np.any(list(reader.rows(habits).of_role.values()), axis=0)]
    only_o_leads = leads.min() < 0 and leads.max() <= 0
    is_mine_and_theirs = "-1" in boards.names and not is_after
    return "o-first" if only_o_leads and not is_mine_and_theirs else "x-first"


def _gaps(reader: Reader, habits: Habits) -> Any:
    """Two counts of gaps in the first player's table. One that grew in play has none of either.

    The first is of listed boards that no listed move leads to. The second is of early moves that
    the agent has tried, and after which no board is listed.
    """
    numbers, views = reader.by_position(reader.complete(habits)).numbers, all_views()
    after, empties = views.after[:POSITIONS], views.empties[:POSITIONS]
    has_number = ~np.isnan(numbers) & (empties % 2 == 1)[:, None]
    is_listed = np.zeros(VIEWS + 2, dtype=bool)
    is_listed[:POSITIONS], is_listed[VIEWS:] = has_number.any(axis=1), True  # A game's end counts.
    is_unreached = is_listed[:POSITIONS] & (empties < 7)
    is_unreached[replies_to(after[has_number & (after >= 0)])] = False
    turns = [has_number & (empties == count)[:, None] for count in (7, 5)]
    is_tried = np.any([turn & (numbers != commonest(numbers[turn])) for turn in turns], axis=0)
    tried = after[is_tried & (after >= 0)]
    goes_on = np.any(is_listed[after[tried]] & views.legal[tried], axis=1)
    return np.array([is_unreached.sum(), np.sum(~goes_on)])
