"""The front door for Tic-Tac-Toe: a policy and its settings in, explanations out."""

from collections.abc import Callable, Iterator
from dataclasses import asdict
from functools import cached_property, partial
from itertools import compress
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from explain.report import verdicts, words
from explain.report.printing import printable
from explain.results import Explanation, Mistake, Table
from explain.sverl.arrays import Floats
from explain.sverl.methods import (
    DEFAULT_METHOD,
    SHAPLEY,
    SVERL_GLOBAL,
    Method,
    method_named,
    names,
)
from explain.sverl.refusals import quoted
from explain.sverl.shapley import shapley_values
from explain.sverl.sight import Sight
from explain.tictactoe import imagination, passes
from explain.tictactoe.agents import PolicyLike, as_policy
from explain.tictactoe.environment import COALITIONS, TicTacToe, faced
from explain.tictactoe.imagination import Guess
from explain.tictactoe.mistakes import Misplay, Review
from explain.tictactoe.passes import Outcomes
from explain.tictactoe.policy import Policy
from explain.tictactoe.rules import assumed, to_move
from explain.tictactoe.settings import Settings, shared_seat
from explain.tictactoe.views import POSITIONS, all_views, batch_of, batches, number_of, positions
from explain.tictactoe.worst_case import WorstCase, worst_case


class Explainer:
    """Exact explanations of one policy against one opponent. Bad input raises ValueError.

    policy, opponent: anything that `as_policy` takes, such as "minimax", a file or a function.
    hidden: hidden cells are averaged as the agent meets them ("on-policy") or evenly ("uniform").
    gamma: the discount for each step, which is a move and the reply.
    loss: the reward for losing. A win is 1 and a draw 0.
    seat: "x" or "o" for an agent that always plays that side, or "either". None is the policy's.
    beside: a second agent whose games count equally when hidden cells are averaged. See `compare`.
    """

    def __init__(
        self,
        policy: PolicyLike = Settings.policy,
        opponent: PolicyLike = Settings.opponent,
        hidden: str = Settings.hidden,
        gamma: float = Settings.gamma,
        loss: float = Settings.loss,
        seat: str | None = None,
        *,
        beside: PolicyLike | None = None,
    ) -> None:
        self.policy, self.opponent, *others = as_policies(
            policy, opponent, *([] if beside is None else [beside])
        )
        self.beside = others[0] if others else None
        if seat is None:
            seat = shared_seat([agent.seat for agent in (self.policy, *others)])
        self.settings = Settings(self.policy.name, self.opponent.name, hidden, gamma, loss, seat)
        self.environment = TicTacToe(self.policy, self.opponent, self.settings, self.beside)
        self._sight = Sight(self.environment)
        self._has_tables: set[str] = set()
        self._review = Review(self.environment)
        self._records = WeakKeyDictionary({self.opponent: self.environment.outcomes})

    def __repr__(self) -> str:
        return printable(repr(self.settings).replace("Settings", "Explainer", 1))

    def __getstate__(self) -> dict[str, Any]:
        """A pickle holds the arguments alone. The tables are large, and quick to make again."""
        policies = {"policy": self.policy, "opponent": self.opponent, "beside": self.beside}
        return asdict(self.settings) | policies

    def __setstate__(self, arguments: dict[str, Any]) -> None:
        Explainer.__init__(self, **arguments)

    # Explaining

    @property
    def methods(self) -> tuple[str, ...]:
        """The names of the methods that can explain this agent."""
        return names(with_estimate=self.policy.estimates is not None)

    def explain(self, board: str, method: str = DEFAULT_METHOD) -> Explanation:
        """What seeing each cell contributes in one position, for the player to move."""
        record, row = self._method(method), self._row(board)
        batch = batch_of(row)
        game = record.game(self._sight, batch)
        game = batch.spread(game) if record.per_move else game
        standard = all_views().boards[row]
        remark = "" if board == standard else assumed(board)
        return Explanation.of(
            game[0],
            method=record.name,
            board=standard,
            settings=self.settings,
            met=bool(self.environment.visits[row]),
            caveats=(remark, *self.caveats) if remark else self.caveats,
        )

    def explain_all(self, method: str = DEFAULT_METHOD) -> Table:
        """`explain` for every position of the agent's seat."""
        record, rows = self._method(method), self.environment.rows
        table = np.zeros((POSITIONS, 9, 11) if record.per_move else (POSITIONS, 11))
        for batch in batches(self.environment.by_weight, COALITIONS):
            game = record.game(self._sight, batch)
            solved = np.concatenate([shapley_values(game), game[..., [0, -1]]], axis=-1)
            table[batch.rows] = batch.spread(solved) if record.per_move else solved
        table = np.moveaxis(table[rows], -1, 1)
        return Table(
            boards=positions(self.settings.seat),
            method=record.name,
            settings=self.settings,
            values=table[:, :9],
            baseline=table[:, 9],
            full=table[:, 10],
            met=self.environment.visits[rows] > 0,
            caveats=self.caveats,
        )

    def overall(self) -> Explanation:
        """Global SVERL-P averaged over the positions that the policy meets: Σ_s p(s) φ(s)."""
        return Explanation.of(
            self._mean_game.copy(),
            method=SVERL_GLOBAL.name,
            board=None,
            settings=self.settings,
            met=True,
            caveats=self.caveats,
        )

    def prepare(self, method: str, board: str | None = None) -> Iterator[None]:
        """Optional: does a method's one-off work, or one board's, in steps that fit between frames.

        It may be dropped at any step. The next call goes on from there.
        """
        record, row = self._method(method), None if board is None else self._row(board)
        return _one_by_one(self._steps(record, row))

    # Looking inside

    def action_values(self, board: str) -> Floats:
        """(9,): Q(s, a), with zeros on the taken cells."""
        return np.array(self.environment.q[self._row(board)])

    def partial_policy(self, board: str, seen: int) -> Floats:
        """(9,): π_C, where bit i of `seen` says that cell i is in C."""
        return np.array(self.explain(board, SHAPLEY.name).game[_coalition(seen)])

    def imagined(self, board: str, seen: int) -> list[tuple[str, float]]:
        """(board, share) for all that π_C averages over, likeliest first."""
        return [(guess.board, guess.share) for guess in self.guesses(board, seen, None)]

    def guesses(self, board: str, seen: int, most: int | None) -> list[Guess]:
        """The likeliest few of `imagined`, each with the policy's move chances on it."""
        row = self._row(board)
        rows, shares = imagination.imagined(self.environment, row, _coalition(seen))
        rows, shares = rows[:most], shares[:most]
        boards = imagination.spelt(rows, mine=to_move(all_views().boards[row]))
        return list(map(Guess, boards, shares.tolist(), self.environment.policy[rows]))

    def visits(self) -> dict[str, float]:
        """p(s) for each position that the agent meets: its share of the agent's decisions."""
        visits, boards = self.environment.visits, all_views().boards
        return {boards[row]: float(visits[row]) for row in np.flatnonzero(visits).tolist()}

    @cached_property
    def caveats(self) -> tuple[str, ...]:
        """What a reader of any result should know about these policies."""
        return verdicts.about_policies(self.policy, self.opponent, self.beside, self.environment)

    # Judging

    def outcomes(self, against: PolicyLike | None = None) -> Outcomes:
        """The exact win, draw and loss rates, against the opponent or any other.

        With seat="either" a fair coin picks who starts.
        """
        other = self.opponent if against is None else as_policy(against)
        if other not in self._records:
            environment, settings = self.environment, self.settings
            replies = other.table(faced(environment.rows, settings))
            self._records[other] = passes.play(environment.policy, replies, settings).outcomes
        return self._records[other]

    def worst_case(self) -> WorstCase:
        """The rates against the opponent that leaves the agent the least, and a game it loses."""
        return self._worst_case

    def mistakes(self) -> list[tuple[str, float]]:
        """(board, cost) wherever the policy gives away return to this opponent, costliest first."""
        return list(self._review.mistakes.items())

    def mistake(self, board: str) -> Mistake | None:
        """The move that the policy plays here and the better one, or None if it costs nothing."""
        return _worded(self._review.mistake(self._row(board)))

    def blunders(self) -> list[str]:
        """Where it can give up a forced win or draw, against any opponent. Likeliest first."""
        return list(self._review.blunders)

    def blunder(self, board: str) -> Mistake | None:
        """The blunder on a board of `blunders` and a safe move, or None on any other."""
        return _worded(self._review.blunder(self._row(board)))

    @cached_property
    def _worst_case(self) -> WorstCase:
        return worst_case(self.environment.policy, self.settings)

    @cached_property
    def _mean_game(self) -> Floats:
        """Σ_s p(s) v_s(C). φ is linear, so this game's φ is Σ_s p(s) φ(s)."""
        visits = self.environment.visits
        met = batches(np.flatnonzero(visits), COALITIONS)
        parts = [visits[batch.rows] @ SVERL_GLOBAL.game(self._sight, batch) for batch in met]
        return np.sum(parts, axis=0)

    def _steps(self, method: Method, row: int | None) -> Iterator[Callable[[], object]]:
        environment, sight = self.environment, self._sight
        if method.name not in self._has_tables:
            if not method.needs_returns:
                yield lambda: environment.q
            # A first question builds the weighted sums, and one with no weight the fallback's.
            ask = sight.policy if method.needs_returns else partial(method.game, sight)
            for first in environment.by_weight[[0, -1]]:
                yield partial(ask, batch_of(first))
            self._has_tables.add(method.name)
        if method.needs_returns:
            yield from environment.steps_to_returns(sight.policy, row)

    def _method(self, name: str) -> Method:
        method = method_named(name)
        if method.needs_estimate and self.policy.estimates is None:
            raise ValueError(
                f"The method {method.name!r} explains an agent's own values, and "
                f"{words.label(self.policy.name)} has none. Use {', '.join(self.methods)}, or "
                "give a table of Q-values."
            )
        return method

    def _row(self, board: str) -> int:
        row = number_of(board)
        board = all_views().boards[row]
        if not self.settings.plays(mark := to_move(board)):
            raise ValueError(
                f"Board {board!r} has {mark} to move, but the agent's seat is "
                f"{self.settings.seat!r}. Give one of its own turns, or use seat 'either'."
            )
        return row


def as_policies(*sources: PolicyLike) -> list[Policy]:
    """`as_policy` of each. A function that has two roles becomes one policy, and is asked once."""
    policies: list[Policy] = []
    for source in sources:
        # Each mention of a bound method is a new object, but they are equal.
        same = (other is source or (callable(other) and other == source) for other in sources)
        policies.append(next(compress(policies, same), None) or as_policy(source))
    return policies


def _one_by_one(steps: Iterator[Callable[[], object]]) -> Iterator[None]:
    for step in steps:
        step()
        yield


def _coalition(seen: int) -> int:
    if not isinstance(seen, int | np.integer) or not 0 <= seen < COALITIONS:
        raise ValueError(f"seen is {quoted(seen)}. Use 0 to 511, with bit i set for cell i.")
    return int(seen)


def _worded(misplay: Misplay | None) -> Mistake | None:
    return None if misplay is None else Mistake(**vars(misplay))
