"""Tic-Tac-Toe as an `Environment`: the features are the nine cells, and the opponent is part of it.

One step is the agent's move and the opponent's reply. A batch lists the legal moves only.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from explain.sverl.arrays import Floats, Indices
from explain.sverl.sight import background
from explain.tictactoe import passes, rules, tables, views
from explain.tictactoe.policy import Policy
from explain.tictactoe.settings import Settings
from explain.tictactoe.views import POSITIONS, START, VIEWS, Batch, all_views, seat_rows

COALITIONS = 2**9


class Guess(NamedTuple):
    """One imagined board, on which the agent keeps its own mark."""

    board: str
    share: float
    """Its weight, as a share of the weight of all the imagined boards."""
    chances: Floats
    """(9,): how the policy would move on it."""


def imaginable(policies: Sequence[Policy], settings: Settings) -> Indices:
    """The rows of the views that hidden cells are averaged over.

    "uniform" includes those that no game can reach, if every policy can be asked about them.
    """
    knows_any_view = all(policy.listed is None for policy in policies)
    if settings.hidden == "uniform" and settings.seat == "either" and knows_any_view:
        return np.arange(VIEWS, dtype=np.intp)
    return seat_rows(settings.seat)


def opponent_rows(rows: Indices, settings: Settings) -> Indices:
    """The views that the opponent is asked about, when the agent is asked about `rows`."""
    replies = views.replies_to(rows)
    return np.append(np.intp(START), replies) if settings.plays("O") else replies


def shared_seat(seats: Iterable[str], opponent: Policy) -> str:
    """The seat for agents of these seats, which leaves the opponent a side that it knows."""
    sides = set(seats) - {"either"}
    if len(sides) > 1:
        raise ValueError(
            "One agent plays only X and the other only O, so they have no position in common. "
            "Compare agents of the same seat."
        )
    if opponent.seat in sides:
        raise ValueError(
            f"The agent and its opponent both play only {opponent.seat.upper()}, so they cannot "
            "play each other. Use an opponent that knows the other side."
        )
    return sides.pop() if sides else {"x": "o", "o": "x", "either": "either"}[opponent.seat]


def consult(policy: Policy, opponent: Policy, settings: Settings) -> Iterator[float]:
    """Asks users' functions about every view that an `Explainer` of them will need.

    After each view it yields the share that is done, so that a window can draw meanwhile.
    """
    rows = imaginable([policy, opponent], settings)
    jobs = policy.learn(rows), opponent.learn(opponent_rows(rows, settings))
    # A built-in policy or a file has no steps to do, and takes none of the time.
    slow = [job for job in jobs if next(job, None) is not None]
    for finished, job in enumerate(slow):
        for share in job:
            yield (finished + share) / len(slow)


def games_between(policy: Policy, opponent: Policy, settings: Settings) -> passes.Games:
    """The visits and the outcomes of all the games that two policies can play."""
    rows = seat_rows(settings.seat)
    replies = opponent.table(opponent_rows(rows, settings))
    return passes.play(policy.table(rows), replies, settings)


@lru_cache(maxsize=1)  # The explainers of several checkpoints ask for the same one in turn.
def _background(agents: frozenset[Policy], opponent: Policy, seat: str) -> Floats:
    """(11093,): the mean of these agents' visits."""
    return background(games_between(each, opponent, Settings(seat=seat)).visits for each in agents)


class TicTacToe:
    """A policy against an opponent. Arrays have a row for each of the 11,093 views.

    `beside` are the agents to share w with, so that they can all be compared.
    """

    state_sums = staticmethod(tables.state_sums)
    action_sums = staticmethod(tables.action_sums)

    def __init__(
        self, policy: Policy, opponent: Policy, settings: Settings, beside: Sequence[Policy]
    ) -> None:
        self.settings = settings
        self.rows = seat_rows(settings.seat)
        """The positions that the agent can be asked about."""
        self.imaginable = imaginable([policy, *beside, opponent], settings)
        self.policy = policy.table(self.imaginable)
        self.opponent = opponent.table(opponent_rows(self.imaginable, settings))
        games = passes.play(self.policy, self.opponent, settings)
        self.visits, self.opponent_meets, self.outcomes = games
        self.met = self.visits > 0

        self.even_weights = np.zeros(VIEWS)
        self.even_weights[self.imaginable] = 1.0
        self.weights = self.even_weights if settings.hidden == "uniform" else self.visits
        if beside and settings.hidden == "on-policy":
            self.weights = _background(frozenset([policy, *beside]), opponent, settings.seat)
        own = policy.estimates
        self.estimates = None if own is None else np.append(own, np.zeros(VIEWS - POSITIONS))

        self.by_weight = self.rows[np.argsort(self.weights[self.rows] == 0, kind="stable")]
        """`rows`, with those that need the fallback last, so that fewer batches pay for it."""
        self._solved = np.zeros(POSITIONS, dtype=bool)

    @cached_property
    def q(self) -> Floats:
        """(11093, 9): Q(s, a)."""
        return passes.action_values(self.imaginable, self.policy, self.opponent, self.settings)

    @property
    def values(self) -> Floats:
        """V(s) = Σ_a π(a | s) Q(s, a)."""
        return np.einsum("sa,sa->s", self.policy, self.q)

    def row_of(self, board: str) -> int:
        """The row of a board, or a ValueError unless it is a turn that the agent can have."""
        row = views.position_row(board)
        board = all_views().boards[row]
        if not self.settings.plays(mark := rules.to_move(board)):
            raise ValueError(
                f"Board {board!r} has {mark} to move, but the agent's seat is "
                f"{self.settings.seat!r}. Give one of its own turns, or use seat 'either'."
            )
        return row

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
            wanted = self.by_weight if row is None else views.later_turns(row)
            unsolved = wanted[~self._solved[wanted]]
            for solved in passes.backward_pass(
                unsolved, choose, self.opponent, self.settings, self._returns, self._is_symmetric
            ):
                self._solved[solved] = True
                yield

    def guesses(self, row: int, seen: int, most: int | None) -> list[Guess]:
        """The `most` likeliest boards that π_C averages over in a position. None gives all."""
        cells, bits, rows = all_views().cells, all_views().bits, self.imaginable
        rows = rows[(bits[rows] ^ bits[row]) & (seen << 9 | seen) == 0]
        weights = self.weights[rows]
        if not (weights @ self.policy[rows])[all_views().legal[row]].any():
            weights = self.even_weights[rows]  # The fallback.
        rows, shares = rows[weights > 0], weights[weights > 0] / weights.sum()
        order = np.argsort(-shares.round(15), kind="stable")[:most]
        is_x = rules.to_move(all_views().boards[row]) == "X"
        boards = views.spelt(cells[rows[order]] if is_x else -cells[rows[order]])
        return list(map(Guess, boards, shares[order].tolist(), self.policy[rows[order]]))

    @cached_property
    def _returns(self) -> Floats:
        """The return under each π_C, in the rows that are `_solved`."""
        return np.empty((POSITIONS + 2, COALITIONS))

    @cached_property
    def _is_symmetric(self) -> bool:
        """Whether both players, and the weights, treat turned and mirrored boards alike."""
        size = max(POSITIONS, len(self.imaginable))
        by_move = self.policy, self.opponent, self.weights[:, None] * self.policy
        return all(views.is_symmetric(table[:size]) for table in by_move)
