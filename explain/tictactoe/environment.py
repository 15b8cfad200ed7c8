"""Tic-Tac-Toe as an `Environment`: the features are the nine cells, and the opponent is part of it.

One step is the agent's move and the opponent's reply. A batch lists the legal moves only.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

import numpy as np

from explain.sverl.arrays import Floats, Indices
from explain.tictactoe.passes import BackwardPass, action_values, play
from explain.tictactoe.policy import Policy
from explain.tictactoe.settings import Settings
from explain.tictactoe.tables import MoveSums, StateSums
from explain.tictactoe.views import (
    POSITIONS,
    START,
    VIEWS,
    Batch,
    is_symmetric,
    later_turns,
    replies_to,
    seat_rows,
)

COALITIONS = 2**9


def imaginable(policies: Sequence[Policy], settings: Settings) -> Indices:
    """The views that hidden cells are averaged over: impossible ones too, if every policy can."""
    knows_any_view = all(policy.listed is None for policy in policies)
    if settings.hidden == "uniform" and settings.seat == "either" and knows_any_view:
        return np.arange(VIEWS, dtype=np.intp)
    return seat_rows(settings.seat)


def faced(rows: Indices, settings: Settings) -> Indices:
    """The views that the opponent is asked about, when the agent is asked about `rows`."""
    replies = replies_to(rows)
    return np.append(np.intp(START), replies) if settings.plays("O") else replies


def consult(
    policy: Policy, opponent: Policy, settings: Settings, beside: Policy | None = None
) -> Iterator[float]:
    """Asks users' functions about every view that an `Explainer` of them will need.

    After each view it yields the share that is done, so that a window can draw meanwhile.
    """
    agents = [policy] if beside is None else [policy, beside]
    rows = imaginable([*agents, opponent], settings)
    questions = [*((agent, rows) for agent in agents), (opponent, faced(rows, settings))]
    jobs = [asked.learn(views) for asked, views in questions]
    # A built-in policy or a file has no steps to do, and takes none of the time.
    slow = [job for job in jobs if next(job, None) is not None]
    for finished, job in enumerate(slow):
        for share in job:
            yield (finished + share) / len(slow)


class TicTacToe:
    """A policy against an opponent. Arrays have a row for each of the 11,093 views.

    `beside` is a second agent to share w with, so that the two can be compared.
    """

    def __init__(
        self, policy: Policy, opponent: Policy, settings: Settings, beside: Policy | None = None
    ) -> None:
        agents = [policy] if beside is None else [policy, beside]
        self.settings = settings
        self.rows = seat_rows(settings.seat)
        """The positions that the agent can be asked about."""
        self.imaginable = imaginable([*agents, opponent], settings)
        tables = [agent.table(self.imaginable) for agent in agents]
        self.policy = tables[0]
        self.opponent = opponent.table(faced(self.imaginable, settings))
        plays = [play(table, self.opponent, settings) for table in tables]
        self.visits, self.opponent_meets, self.outcomes = plays[0]
        self.met = self.visits > 0

        self.even_weights = np.zeros(VIEWS)
        self.even_weights[self.imaginable] = 1.0
        on_policy = np.mean([each.visits for each in plays], axis=0)
        self.weights: Floats = self.even_weights if settings.hidden == "uniform" else on_policy
        own = policy.estimates
        self.estimates = None if own is None else np.append(own, np.zeros(VIEWS - POSITIONS))

        self.by_weight = self.rows[np.argsort(self.weights[self.rows] == 0, kind="stable")]
        """`rows`, with those that need the fallback last, so that fewer batches pay for it."""
        self._pass: BackwardPass | None = None
        self._returns = np.empty((0, COALITIONS))
        self._solved = np.zeros(POSITIONS, dtype=bool)

    @cached_property
    def q(self) -> Floats:
        """(11093, 9): Q(s, a)."""
        return action_values(self.imaginable, self.policy, self.opponent, self.settings)

    @property
    def values(self) -> Floats:
        """V(s) = Σ_a π(a | s) Q(s, a)."""
        return np.einsum("sa,sa->s", self.policy, self.q)

    def state_sums(self, x: Floats) -> StateSums:
        """A table of Σ x(s′) over the views that agree with s on C, for every s and C."""
        return StateSums(x)

    def action_sums(self, x: Floats) -> MoveSums:
        """A table of Σ x(s′, a) over the views that agree with s on C, for every s, a and C."""
        return MoveSums(x)

    def excursions(self, states: Batch) -> tuple[Floats, Floats]:
        """What each legal move earns, Q(s, a), and its chance of never leading back to s: 1."""
        return states.pick(self.q), np.ones(states.moves.shape)

    def returns(self, states: Batch, policies: Callable[[Batch], Floats]) -> Floats:
        """(n, 512): the return under each π_C. One backward pass solves all 512 side by side."""
        if not self._solved[states.rows].all():
            # One question needs only what can follow it. A second suggests that more will come.
            only_question = len(states.rows) == 1 and not self._solved.any()
            list(self.solve_returns(policies, states.rows[0] if only_question else None))
        return self._returns[states.rows]

    def solve_returns(self, policies: Callable[[Batch], Floats], row: int | None) -> Iterator[None]:
        """Solves the returns under π_C from one position, or for None from all, in short steps.

        It does one step for each item that it yields, and skips what is already solved.
        """

        def choose(batch: Batch, q: Floats) -> Floats:
            return np.einsum("nkc,nkc->nc", policies(batch), q)

        if not self._solved[self.rows if row is None else row].all():
            if self._pass is None:
                size = max(POSITIONS, len(self.imaginable))
                tables = self.policy, self.opponent, self.weights[:, None] * self.policy
                alike = all(is_symmetric(table[:size]) for table in tables)
                self._pass = BackwardPass(
                    self.opponent, self.settings, POSITIONS, COALITIONS, alike
                )
                self._returns, self._solved = self._pass.values, self._pass.solved
            for step in self._pass.steps(
                self.by_weight if row is None else later_turns(row), choose
            ):
                step()
                yield
        if self._pass is not None and self._solved[self.rows].all():
            self._pass = None  # Its working is no longer needed.
