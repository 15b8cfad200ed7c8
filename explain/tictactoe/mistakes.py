"""Where a policy gives away return, compared with best play against the same opponent."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explain.report.figures import percent, settled, signed
from explain.tictactoe.games import Games
from explain.tictactoe.minimax import evaluation, move_scores
from explain.tictactoe.rules import CELL_NAMES, to_move
from explain.tictactoe.views import all_views

NEGLIGIBLE = 1e-12
RESULTS = ("loss", "draw", "win")


@dataclass(frozen=True)
class Mistake:
    """What goes wrong in one position. Returns are the agent's, with best play from then on."""

    board: str
    cost: float
    """p(s) · (V*(s) − Σ_a π(a | s) Q*(s, a))"""
    played: int
    """The move that does the most harm."""
    chance: float
    """How often the policy plays it here."""
    played_return: float
    better: int
    """The move that scores the most; after a blunder, the most among those that are safe."""
    better_return: float
    blunder: bool
    """Whether `played` gives up a win or a draw that no opponent could have denied."""

    def __str__(self) -> str:
        played, better = CELL_NAMES[self.played], CELL_NAMES[self.better]
        worse, best = signed(self.played_return), signed(self.better_return)
        if best == worse:
            best = f"{self.better_return - self.played_return:.1g} more"
        ends = [evaluation(self.board, move) for move in (self.played, self.better)]
        verdict = "A missed chance against this opponent"
        if self.blunder:
            ending = "lose" if ends[0] == "loss" else "only draw"
            verdict = f"A blunder: against perfect play it would {ending}"
        elif RESULTS.index(ends[1]) < RESULTS.index(ends[0]):
            verdict += f", though {better} would fare worse against perfect play"
        return (
            f"{to_move(self.board)} plays {played} ({percent(self.chance)}), which scores "
            f"{worse} at best; {better} scores {best}. {verdict}."
        )


class Review:
    """Every position's cost, and the story behind each."""

    def __init__(self, games: Games) -> None:
        self._policy = games.policy
        best_play = games.environment.action_values(games.rows, None)
        legal = all_views().legal
        self._q = np.where(legal, best_play, -np.inf)
        self._harm = games.policy * legal * (self._q.max(axis=1, keepdims=True) - best_play)
        self._costs = games.visits * self._harm.sum(axis=1)

    @cached_property
    def ranking(self) -> list[tuple[str, float]]:
        """(board, cost), costliest first. Equal costs keep the order of `positions`."""
        rows = np.flatnonzero(self._costs >= NEGLIGIBLE)
        rows = rows[np.argsort(-self._costs[rows].round(15), kind="stable")]
        return [(all_views().boards[row], float(self._costs[row])) for row in rows]

    def mistake(self, row: int) -> Mistake | None:
        """None where the position costs nothing."""
        if self._costs[row] < NEGLIGIBLE:
            return None
        harm, q = self._harm[row], self._q[row]
        outcome = np.sign(move_scores()[row])
        safe = outcome == outcome.max()
        # A gamble that beats every safe move against this opponent is no blunder.
        blunders = (harm > 0) & ~safe & (q < q[safe].max() - NEGLIGIBLE)
        suspects = np.where(blunders, harm, 0.0) if blunders.any() else harm
        played = int(settled(suspects / suspects.max()).argmax())
        options = np.flatnonzero(safe).tolist() if blunders.any() else range(9)
        better = max(options, key=lambda move: (round(q[move], 13), outcome[move]))
        return Mistake(
            board=all_views().boards[row],
            cost=float(self._costs[row]),
            played=played,
            chance=float(self._policy[row, played]),
            played_return=float(q[played]),
            better=better,
            better_return=float(q[better]),
            blunder=bool(blunders.any()),
        )
