"""Where a policy goes wrong, and where it parts from another.

A *mistake* gives away return to this opponent. A *blunder* gives up a win or a draw that the agent
could force, and counts wherever any opponent can lead it.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explain.sverl.arrays import Flags, Floats
from explain.tictactoe import passes
from explain.tictactoe.environment import TicTacToe
from explain.tictactoe.minimax import move_scores
from explain.tictactoe.views import VIEWS, all_views

NEGLIGIBLE = 1e-12


@dataclass(frozen=True)
class Misplay:
    """What goes wrong in one position.

    Returns are the agent's against this opponent, with best play from then on.
    """

    board: str
    cost: float
    """p(s) · (V*(s) − Σ_a π(a | s) Q*(s, a))"""
    played: int
    """The move that does the most harm."""
    chance: float
    """How often the policy plays it here."""
    played_return: float
    better: int
    """The move that scores the most. After a blunder, a safe one comes first."""
    better_return: float
    blunder: bool
    """Whether `played` gives up a win or a draw that no opponent could have denied."""


class Review:
    """The mistakes and blunders of one policy, and the story behind each."""

    def __init__(self, environment: TicTacToe) -> None:
        self._environment, self._policy = environment, environment.policy

    @cached_property
    def mistakes(self) -> dict[str, float]:
        """The cost of each board that has one, costliest first."""
        return _ranked(self._costs >= NEGLIGIBLE, self._costs)

    @cached_property
    def blunders(self) -> dict[str, float]:
        """Each board with a blunder, by the share of turns against Random that make it."""
        legal, settings = all_views().legal, self._environment.settings
        chance = (self._policy * ~_safe(move_scores())).sum(axis=1)
        at_random = legal / all_views().empties[:, None]
        visits = passes.play(self._policy, at_random, settings).visits
        # Counting ways, since a chain of small chances can be too small for a float.
        reached = passes.play(np.sign(self._policy), at_random, settings).visits > 0
        return _ranked(reached & (chance > 0), visits * chance)

    def mistake(self, row: int) -> Misplay | None:
        """None where the position costs nothing."""
        if self._costs[row] < NEGLIGIBLE:
            return None
        q, safe = self._best_play[row], _safe(move_scores()[row])
        harm = self._harm[row]
        # Blunders that a safe move would beat, even against this opponent, are told first.
        needless = harm * (~safe & (q < q[safe].max() - NEGLIGIBLE))
        if needless.any():
            return self._story(row, needless, safe)
        return self._story(row, harm, all_views().legal[row])

    def blunder(self, row: int) -> Misplay | None:
        """The likeliest blunder and the best safe move. None unless it is among `blunders`."""
        if all_views().boards[row] not in self.blunders:
            return None
        safe = _safe(move_scores()[row])
        return self._story(row, self._policy[row] * ~safe, safe)

    @cached_property
    def _best_play(self) -> Floats:
        """(11093, 9): Q*(s, a), and 0 on taken cells."""
        env = self._environment
        return passes.action_values(env.rows, None, env.opponent, env.settings)

    @cached_property
    def _harm(self) -> Floats:
        """(11093, 9): π(a | s) · (V*(s) − Q*(s, a))."""
        best = np.where(all_views().legal, self._best_play, -np.inf).max(axis=1, keepdims=True)
        return self._policy * (best - self._best_play)

    @cached_property
    def _costs(self) -> Floats:
        return self._environment.visits * self._harm.sum(axis=1)

    def _story(self, row: int, blame: Floats, options: Flags) -> Misplay:
        """Sets the move with the most blame against the best of the options."""
        q, scores = self._best_play[row], move_scores()[row]
        played = int((blame / blame.max()).round(9).argmax())
        better = max(
            np.flatnonzero(options).tolist(), key=lambda a: (round(q[a], 13), np.sign(scores[a]))
        )
        return Misplay(
            board=all_views().boards[row],
            cost=float(self._costs[row]),
            played=played,
            chance=float(self._policy[row, played]),
            played_return=float(q[played]),
            better=better,
            better_return=float(q[better]),
            blunder=not _safe(scores)[played],
        )


def disagreements(first: TicTacToe, second: TicTacToe) -> dict[str, float]:
    """w(s) · ½ Σ_a |π₁(a | s) − π₂(a | s)| for two agents that share w, largest first."""
    rows, gaps = first.rows, np.zeros(VIEWS)
    gaps[rows] = abs(first.policy[rows] - second.policy[rows]).sum(axis=1) / 2
    return _ranked((gaps >= NEGLIGIBLE) & (first.weights > 0), first.weights * gaps)


def _safe(scores: Floats) -> Flags:
    """From Minimax's scores, the moves that keep the result which the player can force."""
    return (np.sign(scores) == np.sign(scores.max(axis=-1, keepdims=True))) & (scores > -np.inf)


def _ranked(chosen: Flags, sizes: Floats) -> dict[str, float]:
    """The chosen boards, largest first. Equal sizes keep the order of `positions`."""
    rows = np.flatnonzero(chosen)
    rows = rows[np.argsort(-sizes[rows].round(15), kind="stable")]
    boards = all_views().boards
    return dict(zip([boards[row] for row in rows.tolist()], sizes[rows].tolist(), strict=True))
