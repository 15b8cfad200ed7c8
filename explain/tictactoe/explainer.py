"""The front door: a policy and its settings in, explanations out."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from explain.sverl.arrays import Floats
from explain.sverl.refusals import one_of, quoted
from explain.sverl.shapley import shapley_values
from explain.tictactoe.agents import PolicyLike, as_policy
from explain.tictactoe.games import COALITIONS, Games
from explain.tictactoe.mistakes import Mistake, Review
from explain.tictactoe.results import Explanation, Table
from explain.tictactoe.returns import Outcomes
from explain.tictactoe.rules import to_move
from explain.tictactoe.settings import DEFAULT_METHOD, METHODS, Settings
from explain.tictactoe.views import POSITIONS, all_views, batch_of, batches, number_of, positions


class Explainer:
    """Exact explanations of one policy against one opponent. Bad input raises ValueError.

    policy, opponent: "random", "minimax", "q-learner", "q-learner@GAMES", the path of a policy
        file, or a function from a view (+1 mine, −1 theirs, 0 empty) to nine weights.
    hidden: hidden cells are averaged as the agent meets them ("on-policy") or evenly ("uniform").
    gamma: the discount for each step, which is a move and the reply.
    loss: the reward for losing. A win is 1 and a draw 0.
    seat: "x" or "o" for an agent that always plays that side.
    """

    def __init__(
        self,
        policy: PolicyLike = Settings.policy,
        opponent: PolicyLike = Settings.opponent,
        hidden: str = Settings.hidden,
        gamma: float = Settings.gamma,
        loss: float = Settings.loss,
        seat: str = Settings.seat,
    ) -> None:
        same = opponent is policy or (callable(policy) and opponent == policy)  # Bound methods.
        self.policy = as_policy(policy)
        self.opponent = self.policy if same else as_policy(opponent)
        self.settings = Settings(self.policy.name, self.opponent.name, hidden, gamma, loss, seat)
        self._games = Games(self.policy, self.opponent, self.settings)

    def __repr__(self) -> str:
        return repr(self.settings).replace("Settings", "Explainer", 1)

    def explain(self, board: str, method: str = DEFAULT_METHOD) -> Explanation:
        """What each cell contributes in one position, for the player to move."""
        method = one_of("method", method, METHODS)
        row = self._row(board)
        batch = batch_of(row)
        game = self._games.of(method)(batch)
        return self._solve(row, method, (batch.spread(game) if game.ndim == 3 else game)[0])

    def explain_all(self, method: str = DEFAULT_METHOD) -> Table:
        """`explain` for every position of the agent's seat."""
        method = one_of("method", method, METHODS)
        by_move = (9,) if method == "shapley" else ()
        table = np.zeros((POSITIONS, *by_move, 11))
        for batch in batches(self._games.rows, COALITIONS):
            game = self._games.of(method)(batch)
            solved = np.concatenate([shapley_values(game), game[..., [0, -1]]], axis=-1)
            table[batch.rows] = batch.spread(solved) if by_move else solved
        table = np.moveaxis(table[self._games.rows], -1, 1)
        boards = positions(self.settings.seat)
        return Table(boards, method, self.settings, table[:, :9], table[:, 9], table[:, 10])

    def overall(self) -> Explanation:
        """Global SVERL-P averaged over the positions that the policy meets: Σ_s p(s) φ(s)."""
        return self._solve(None, "sverl-global", self._games.overall.copy())

    def mistakes(self) -> list[tuple[str, float]]:
        """(board, cost) wherever the policy gives away return to this opponent, costliest first."""
        return list(self._review.ranking)

    def mistake(self, board: str) -> Mistake | None:
        """The move that the policy plays here and the better one, or None if it costs nothing."""
        return self._review.mistake(self._row(board))

    def outcomes(self) -> Outcomes:
        """The exact win, draw and loss rates. With seat="either" a fair coin picks who starts."""
        return self._games.outcomes

    def action_values(self, board: str) -> Floats:
        """(9,): Q(s, a), with zeros on the taken cells."""
        return np.array(self._games.q[self._row(board)])

    def partial_policy(self, board: str, seen: int) -> Floats:
        """(9,): π_C, where bit i of `seen` says that cell i is in C."""
        if not isinstance(seen, int | np.integer) or not 0 <= seen < COALITIONS:
            raise ValueError(f"seen is {quoted(seen)}. Use 0 to 511, with bit i set for cell i.")
        return np.array(self.explain(board, "shapley").game[seen])

    @cached_property
    def caveats(self) -> tuple[str, ...]:
        """What a reader of any result should know about these policies."""
        games, notes = self._games, []
        for side, listed, meets in (
            ("agent", self.policy.listed, games.visits[:POSITIONS] > 0),
            ("opponent", self.opponent.listed, games.opponent_meets[:POSITIONS]),
        ):
            if listed is not None and (missing := (meets & ~listed).sum()):
                notes.append(
                    f"The {side}'s file leaves out {missing:,} of the {meets.sum():,} positions "
                    "that it meets. It plays those at random."
                )
        if self.settings.hidden == "uniform" and not games.imagines_impossible:
            notes.append(f"Hidden cells are uniform over {len(games.rows):,} real positions only.")
        return tuple(notes)

    def prepare(self, method: str) -> Iterator[None]:
        """Optional: does a method's one-off work in short steps, to fit between frames."""
        return self._games.prepare(one_of("method", method, METHODS))

    @cached_property
    def _review(self) -> Review:
        return Review(self._games)

    def _row(self, board: str) -> int:
        row = number_of(board)
        board = all_views().boards[row]
        if not self.settings.plays(mark := to_move(board)):
            raise ValueError(
                f"Board {board!r} has {mark} to move, but the agent's seat is "
                f"{self.settings.seat!r}. Give one of its own turns, or use seat 'either'."
            )
        return row

    def _solve(self, row: int | None, method: str, game: Floats) -> Explanation:
        """`game` has its coalitions last, and a result has them first."""
        board = None if row is None else all_views().boards[row]
        met = row is None or bool(self._games.visits[row])
        values, game = shapley_values(game).T, game.T
        ends = game[0].copy(), game[-1].copy()
        return Explanation(board, method, self.settings, values, *ends, game, met, self.caveats)
