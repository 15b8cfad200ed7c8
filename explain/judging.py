"""Where a policy goes wrong, and where it plays differently from another.

A *mistake* gives away return to this opponent. A *blunder* gives up a win or a draw that the agent
could force, and counts wherever any opponent can lead it. The *worst case* is an opponent that
knows the agent's policy, and makes its return the lowest.
"""

from dataclasses import replace
from functools import cached_property

import numpy as np

from explain.report.verdicts import NEGLIGIBLE, Mistake
from explain.sverl.arrays import Flags, Floats
from explain.tictactoe import passes
from explain.tictactoe.agents import PolicyLike, as_policy
from explain.tictactoe.environment import TicTacToe, games_between, shared_seat
from explain.tictactoe.minimax import move_scores
from explain.tictactoe.policy import Policy
from explain.tictactoe.rules import CELL_NAMES
from explain.tictactoe.views import (
    DRAWN,
    POSITIONS,
    START,
    SYMMETRIES,
    VIEWS,
    WON,
    all_views,
    batches,
    seat_rows,
)

# What the worst case's pass knows of a position: the agent's return, its chance of each result,
# and the chance of the likeliest single way to lose.
RETURN, WIN, DRAW, LOSS, LINE = range(5)
TIE_DIGITS = 12
HASTE = 1 - 1e-9  # Each turn makes a line this much less likely, so the shorter wins a tie.


class Judge:
    """The part of `Explainer` that says how well its policy plays."""

    policy: Policy
    environment: TicTacToe

    def outcomes(self, against: PolicyLike | None = None) -> passes.Outcomes:
        """The exact win, draw and loss rates, against the opponent or any other.

        With seat="either" a fair coin picks who starts, unless `against` knows only one side.
        """
        env = self.environment
        if against is None:
            return env.outcomes
        opponent = as_policy(against)
        settings = replace(env.settings, seat=shared_seat([env.settings.seat], opponent))
        return games_between(self.policy, opponent, settings).outcomes

    def worst_case(self) -> passes.WorstCase:
        """The rates against the opponent that is worst for the agent, and a game that it loses."""
        return self._worst_case

    @cached_property
    def _worst_case(self) -> passes.WorstCase:
        """Finds the opponent that makes the policy's return lowest, in one backward pass.

        Of replies that leave the same return, it takes the one most likely to win.
        """
        after, settings = all_views().after, self.environment.settings
        agent_faces, opponent_faces = np.zeros((2, POSITIONS + 2, 5))
        agent_faces[WON] = settings.loss, 0, 0, 1, 1
        opponent_faces[WON] = 1, 1, 0, 0, 0
        agent_faces[DRAWN] = opponent_faces[DRAWN] = 0, 0, 1, 0, 0
        own_move, reply = np.zeros((2, POSITIONS), dtype=np.intp)

        for batch in batches(seat_rows("either")):
            each, following = np.arange(len(batch.rows)), batch.pick(after)

            options = agent_faces[following]
            rough = options.round(TIE_DIGITS)
            worst = np.lexsort((-options[..., LINE], -rough[..., LOSS], rough[..., RETURN]))[:, 0]
            opponent_faces[batch.rows] = options[each, worst]
            reply[batch.rows] = batch.moves[each, worst]

            terms = batch.pick(self.environment.policy)[..., None] * opponent_faces[following]
            prospects = terms.sum(axis=1)
            prospects[:, RETURN] *= settings.gamma  # As the reply that leads here will see it.
            prospects[:, LINE] = HASTE * terms[..., LINE].max(axis=1)
            agent_faces[batch.rows] = prospects
            own_move[batch.rows] = batch.moves[each, terms[..., LINE].argmax(axis=1)]

        starts = {"X": agent_faces[START], "O": opponent_faces[START]}
        starts = {mark: start for mark, start in starts.items() if settings.plays(mark)}
        ends = np.sum(list(starts.values()), axis=0)[[WIN, DRAW, LOSS]]
        win, draw, loss = (ends / ends.sum()).tolist()
        side = max(starts, key=lambda mark: starts[mark][LINE])

        turns = (own_move, reply) if side == "X" else (reply, own_move)
        row, line = START, list[str]()
        while loss and row != WON:
            move = turns[len(line) % 2][row]
            line.append(CELL_NAMES[move])
            row = after[row, move]
        return passes.WorstCase(win, draw, loss, tuple(line), side)

    def mistakes(self) -> list[tuple[str, float]]:
        """(board, cost) wherever the policy gives away return to this opponent, costliest first."""
        return list(self._mistakes.items())

    def mistake(self, board: str) -> Mistake | None:
        """The move that the policy plays here and the better one, or None if it costs nothing."""
        row = self.environment.row_of(board)
        if self._costs[row] < NEGLIGIBLE:
            return None
        q, safe = self._best_play[row], _safe(move_scores()[row])
        harm = self._harm[row]
        # If a safe move scores more than a blunder even against this opponent, report that blunder.
        needless = np.where(~safe & (q < q[safe].max() - NEGLIGIBLE), harm, 0)
        if needless.any():
            return self._describe(row, needless, safe)
        return self._describe(row, harm, all_views().legal[row])

    def blunders(self) -> list[str]:
        """The boards where the agent can be led to give up a sure win or draw, likeliest first."""
        return list(self._blunders)

    def blunder(self, board: str) -> Mistake | None:
        """The likeliest blunder on a board of `blunders` and a safe move, or None on any other."""
        row = self.environment.row_of(board)
        if all_views().boards[row] not in self._blunders:
            return None
        safe = _safe(move_scores()[row])
        return self._describe(row, np.where(safe, 0, self.environment.policy[row]), safe)

    @cached_property
    def _mistakes(self) -> dict[str, float]:
        """Each board with a mistake, and its cost. Costliest first."""
        return _ranked(self._costs >= NEGLIGIBLE, self._costs)

    @cached_property
    def _blunders(self) -> dict[str, float]:
        """Each board with a blunder, and how often it is made against Random. Likeliest first."""
        policy, settings = self.environment.policy, self.environment.settings
        chance = np.where(_safe(move_scores()), 0, policy).sum(axis=1)
        at_random = all_views().legal / all_views().empties[:, None]
        visits = passes.play(policy, at_random, settings).visits
        # Count the ways to each position, since a product of chances can underflow to zero.
        reached = passes.play(np.sign(policy), at_random, settings).visits > 0
        return _ranked(reached & (chance > 0), visits * chance)

    @cached_property
    def _best_play(self) -> Floats:
        """(11093, 9): Q*(s, a), and 0 on taken cells."""
        env = self.environment
        return passes.action_values(env.rows, None, env.opponent, env.settings)

    @cached_property
    def _harm(self) -> Floats:
        """(11093, 9): π(a | s) · (V*(s) − Q*(s, a))."""
        best = np.where(all_views().legal, self._best_play, -np.inf).max(axis=1, keepdims=True)
        return self.environment.policy * (best - self._best_play)

    @cached_property
    def _costs(self) -> Floats:
        return self.environment.visits * self._harm.sum(axis=1)

    def _describe(self, row: int, blame: Floats, options: Flags) -> Mistake:
        """Compares the move that has the most `blame` with the best move among the `options`."""
        q, scores = self._best_play[row], move_scores()[row]
        played = int((blame / blame.max()).round(9).argmax())
        better = max(
            np.flatnonzero(options).tolist(), key=lambda a: (round(q[a], 13), np.sign(scores[a]))
        )
        return Mistake(
            board=all_views().boards[row],
            cost=float(self._costs[row]),
            played=played,
            chance=float(self.environment.policy[row, played]),
            played_return=float(q[played]),
            better=better,
            better_return=float(q[better]),
            blunder=not _safe(scores)[played],
        )


def disagreements(first: TicTacToe, second: TicTacToe) -> dict[str, float]:
    """w(s) · ½ Σ_a |π₁(a | s) − π₂(a | s)| for two agents that share w, largest first.

    Moves that lead to mirror images of one position count as one move.
    """
    rows, gaps = first.rows, np.zeros(VIEWS)
    # Mirror-image moves are all counted under the lowest of their cells.
    is_symmetric = all_views().images[rows] == rows[:, None]
    lowest = np.where(is_symmetric[..., None], SYMMETRIES, 9).min(axis=1)
    excess = np.zeros((len(rows), 9))
    np.add.at(excess, (np.arange(len(rows))[:, None], lowest), (first.policy - second.policy)[rows])
    gaps[rows] = abs(excess).sum(axis=1) / 2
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
