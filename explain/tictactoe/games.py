"""The four cooperative games. The players are the nine cells, and v(C) is what seeing C yields."""

from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np

from explain.sverl.arrays import Floats, Indices
from explain.tictactoe.policy import Policy
from explain.tictactoe.returns import Environment
from explain.tictactoe.settings import Settings
from explain.tictactoe.sight import PartialPolicy, PartialValue, with_fallback
from explain.tictactoe.views import (
    POSITIONS,
    START,
    VIEWS,
    Batch,
    later_turns,
    replies_to,
    seat_rows,
)

COALITIONS = 512


class Games:
    """v(C) for batches of positions. Each table is built when a method first needs it."""

    def __init__(self, policy: Policy, opponent: Policy, settings: Settings) -> None:
        self.rows = seat_rows(settings.seat)
        """The positions that the agent can be asked about."""
        knows_any_view = policy.listed is None and opponent.listed is None
        uniform = settings.hidden == "uniform"
        self.imagines_impossible = uniform and knows_any_view and settings.seat == "either"
        self._imagined = np.arange(VIEWS, dtype=np.intp) if self.imagines_impossible else self.rows
        self.policy = policy.table(self._imagined)
        faced = replies_to(self._imagined)
        if settings.plays("O"):
            faced = np.append(np.intp(START), faced)  # The opponent opens.
        self.environment = Environment(opponent.table(faced), settings)
        self.visits, self.opponent_meets, self.outcomes = self.environment.play(self.policy)
        # With no weight at all, everything falls back on equal weights: that is `uniform`.
        self._weights = with_fallback(self.visits * (not uniform), self._imagined)
        self._whole_game = np.empty((0, COALITIONS))
        self._solved = np.zeros(POSITIONS, dtype=bool)

    def of(self, method: str) -> Callable[[Batch], Floats]:
        """The game that a method's name stands for."""
        return getattr(self, method.replace("-", "_"))

    def shapley(self, batch: Batch) -> Floats:
        """(n, k, 512): v(C) = π_C(a | s), one game for each legal move a."""
        return self.partial_policy.chances(batch)

    def sverl_local(self, batch: Batch) -> Floats:
        """(n, 512): v(C) = Σ_a π_C(a | s) Q(s, a). After this one move the agent sees again."""
        return self.partial_policy.expectation(batch, batch.pick(self.q)[..., None])

    def sverl_global(self, batch: Batch) -> Floats:
        """(n, 512): v(C) = the expected return when all of the agent's moves follow π_C."""
        if not self._solved[batch.rows].all():
            # One question needs only what can follow it. A second suggests that more will come.
            only_question = len(batch.rows) == 1 and not self._solved.any()
            for _ in self._solve(later_turns(batch.rows[0]) if only_question else self.rows):
                pass
        return self._whole_game[batch.rows]

    def value(self, batch: Batch) -> Floats:
        """(n, 512): v(C) = V_C(s)."""
        return self.partial_value.values(batch)

    @cached_property
    def overall(self) -> Floats:
        """(512,): Σ_s p(s) v_s(C) of the global games. φ is linear, so its φ is Σ_s p(s) φ(s)."""
        for _ in self.prepare("sverl-global"):
            pass
        met = np.flatnonzero(self.visits)
        return self.visits[met] @ self._whole_game[met]

    @cached_property
    def q(self) -> Floats:
        """(11093, 9): Q(s, a) of the fully sighted policy."""
        return self.environment.action_values(self._imagined, self.policy)

    @cached_property
    def partial_policy(self) -> PartialPolicy:
        return PartialPolicy(self._weights, self.policy)

    @cached_property
    def partial_value(self) -> PartialValue:
        return PartialValue(self._weights, np.einsum("sa,sa->s", self.policy, self.q))

    def prepare(self, method: str) -> Iterator[None]:
        """Builds the tables that a method needs, pausing after each short step."""
        for table in ("q", "partial_value" if method == "value" else "partial_policy"):
            getattr(self, table)
            yield
        if method == "sverl-global" and not self._solved[self.rows].all():
            yield from self._solve(self.rows)

    def _solve(self, rows: Indices) -> Iterator[None]:
        """One backward pass, with the 512 coalitions side by side."""
        values = np.empty((POSITIONS + 2, COALITIONS))
        yield from self.environment.back_up(rows, self.partial_policy.expectation, values)
        self._whole_game = values
        self._solved[rows] = True
