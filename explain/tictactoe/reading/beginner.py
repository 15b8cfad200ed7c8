"""Who is to move when the marks are level? It is whoever began, which no one board shows.

A whole table often does, by its finished boards, or by which of its boards can follow which.
How well it would play settles nothing, since playing badly is what we look for. It can only raise
a doubt. Players are +1 and −1 here, and 0 is neither.
"""

from collections.abc import Generator
from typing import NamedTuple

import numpy as np

from explain.sverl.arrays import Flags
from explain.tictactoe.reading.cells import Sheet
from explain.tictactoe.reading.moves import Fit, Moves, from_the_mover, placed, rows_of
from explain.tictactoe.rules import LINES
from explain.tictactoe.views import POSITIONS, VIEWS, WON, all_views, replies_to

SURE, LIKELY = 12, 3  # So many times fewer loose ends for one player than for the other.


class Beginner(NamedTuple):
    player: int
    is_sure: bool


def beginner_of(level: Sheet) -> Generator[None, None, Beginner]:
    """The first verdict, from the surest evidence on."""
    if level.is_after and (player := _by_winners(level)):
        return Beginner(player, True)
    readings, loose = [], []
    for player in 1, -1:
        yield
        readings.append(placed(from_the_mover(level, player)))
        yield
        loose.append((1, 1) if level.is_after else _loose_ends(readings[-1]))
    for times in SURE, LIKELY:
        if player := sum(_fewer(*counts, times=times) for counts in zip(*loose, strict=True)):
            return Beginner(int(np.sign(player)), times == SURE)
    yield
    return Beginner(_by_good_moves(*readings), False)


def _by_winners(level: Sheet) -> int:
    """In a board after a move, whoever has a line made that move, so the other began."""
    sums = level.marks[:, np.array(LINES)].sum(axis=2)
    first, second = (int(np.count_nonzero(sums == 3 * player)) for player in (1, -1))
    return _fewer(first, second, times=2)


def _loose_ends(moves: Moves) -> tuple[int, int]:
    """1 more than its orphans, and than its dead ends. A table that grew in play has neither.

    An orphan is a board to which no listed move leads. A dead end is a move that was tried, and
    that leads neither to a listed board nor to the end of the game.
    """
    views = all_views()
    after, legal = views.after[:POSITIONS], views.legal[:POSITIONS]
    given, later = moves.given & legal, views.empties[:POSITIONS] < 7
    listed, reached = np.zeros((2, VIEWS + 2), dtype=bool)
    listed[:POSITIONS] = np.any(given, axis=1)
    reached[replies_to(after[given & (after >= 0)])] = True
    orphans = np.count_nonzero((listed & ~reached)[:POSITIONS] & later)

    listed[VIEWS:] = True  # The game has ended.
    tried = after[_tried(moves, given) & (after >= 0)]
    goes_on = np.any(listed[after[tried]] & legal[tried], axis=1)
    return 1 + int(orphans), 1 + int(np.count_nonzero(~goes_on))


def _tried(moves: Moves, given: Flags) -> Flags:
    """The second and third moves whose number is not the commonest at that turn."""
    tried = np.zeros_like(given)
    for empties in 7, 5:
        turn = given & (all_views().empties[:POSITIONS, None] == empties)
        if len(numbers := np.sort(moves.numbers[turn])):
            repeats = np.arange(len(numbers)) - numbers.searchsorted(numbers)
            tried |= turn & (moves.numbers != numbers[repeats.argmax()])
    return tried


def _by_good_moves(first: Moves, second: Moves) -> int:
    """The numbers go with, or against, the mover's good moves, where neither has a win in one."""
    views = all_views()
    wins = np.any((views.after[:POSITIONS] == WON) & views.legal[:POSITIONS], axis=1)
    level = np.flatnonzero(views.empties[:POSITIONS] % 2)
    quiet = level[~wins[level] & ~wins[rows_of(-views.cells[level])]]
    one, other = first.fit(quiet), second.fit(quiet)
    return Fit(abs(one.correlation) - abs(other.correlation), max(one.fluke, other.fluke)).sign


def _fewer(first: int, second: int, *, times: int) -> int:
    return (first * times < second) - (second * times < first)
