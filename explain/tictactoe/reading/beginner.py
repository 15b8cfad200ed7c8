"""Who is to move when the marks are level? It is whoever began, which no one board shows.

A whole table often does. Each piece of evidence here is +1 or −1 for that player, or 0 for neither.
"""

from collections.abc import Generator

import numpy as np

from explain.sverl.arrays import Flags
from explain.tictactoe.reading.cells import Sheet
from explain.tictactoe.reading.moves import Fit, Moves, from_the_mover, placed, rows_of
from explain.tictactoe.rules import LINES
from explain.tictactoe.views import POSITIONS, VIEWS, WON, all_views, replies_to

FEW_ORPHANS = 20  # So many times fewer for one player than for the other.


def beginner_shown(level: Sheet, others: Sheet) -> Generator[None, None, int]:
    """The first verdict, from the surest evidence on. `others` are boards with a known mover."""
    if level.is_after and (verdict := _by_winners(level)):
        return verdict
    readings = []
    for sheet, player in (level, 1), (level, -1), (others, 1):
        yield
        readings.append(placed(from_the_mover(sheet, player)))
    first, second, known = readings
    yield
    views = all_views()
    every_win = (views.after == WON) & views.legal
    wins, blocks = every_win[:POSITIONS], every_win[rows_of(-views.cells[:POSITIONS])]
    verdict = _by_orphans(first, second)
    yield
    verdict = verdict or _by_good_moves(first, second, quiet=~np.any(wins | blocks, axis=1))
    yield
    # An agent that blocks where it could win would look like the other player.
    if verdict or level.is_after or _taste_for_wins(known, wins, blocks).correlation < 0:
        return verdict
    yield
    return _taste_for_wins(first, wins, blocks).sign


def _by_winners(level: Sheet) -> int:
    """In a board after a move, whoever has a line made that move, so the other began."""
    sums = level.marks[:, np.array(LINES)].sum(axis=2)
    first, second = (int(np.count_nonzero(sums == 3 * player)) for player in (1, -1))
    return _fewer(first, second, times=2)


def _by_orphans(first: Moves, second: Moves) -> int:
    """A table that grew in play holds no board without a move of its own that leads there."""
    views, counts = all_views(), []
    for moves in first, second:
        after = views.after[:POSITIONS][moves.given & views.legal[:POSITIONS]]
        reached = np.zeros(VIEWS, dtype=bool)
        reached[replies_to(after[after >= 0])] = True
        later = np.any(moves.given, axis=1) & (views.empties[:POSITIONS] < 7)
        counts.append(1 + int(np.count_nonzero(later & ~reached[:POSITIONS])))
    return 0 if first.is_after else _fewer(counts[0], counts[1], times=FEW_ORPHANS)


def _by_good_moves(first: Moves, second: Moves, quiet: Flags) -> int:
    """The numbers go with, or against, the mover's good moves, where neither has a win in one."""
    one, other = (moves.fit(np.flatnonzero(quiet)) for moves in (first, second))
    return Fit(abs(one.correlation) - abs(other.correlation), max(one.fluke, other.fluke)).sign


def _taste_for_wins(moves: Moves, wins: Flags, blocks: Flags) -> Fit:
    """How much better the numbers go with its own wins in one than with its blocks."""
    own, other = (moves.fit(np.flatnonzero(np.any(x, axis=1)), good=x) for x in (wins, blocks))
    return Fit(own.correlation - other.correlation, max(own.fluke, other.fluke))


def _fewer(first: int, second: int, *, times: int) -> int:
    return (first * times < second) - (second * times < first)
