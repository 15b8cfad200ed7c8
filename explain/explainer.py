"""The explainer of Tic-Tac-Toe: it takes a policy and its settings, and gives explanations.

A `Comparison` holds two explainers whose explanations differ only where the agents do.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from typing import Any, Never

import numpy as np

from explain.base import BaseExplainer, agents_in
from explain.judging import Judge, disagreements
from explain.report import names, verdicts
from explain.results import Explanation
from explain.sverl.arrays import Floats
from explain.sverl.methods import DEFAULT_METHOD, SHAPLEY, SVERL_GLOBAL, Method
from explain.sverl.refusals import quoted
from explain.sverl.sight import Sight
from explain.tictactoe import rules, views
from explain.tictactoe.agents import PolicyLike, as_policy
from explain.tictactoe.environment import COALITIONS, Guess, TicTacToe, shared_seat
from explain.tictactoe.policy import Policy
from explain.tictactoe.settings import Settings


class Explainer(BaseExplainer, Judge):
    """Exact explanations of one policy against one opponent. Bad input raises ValueError.

    policy, opponent: anything that `as_policy` takes, such as "minimax", a file or a function.
    hidden: hidden cells are averaged as the agent meets them ("on-policy") or evenly ("uniform").
    gamma: the discount for each step, which is a move and the reply.
    loss: the reward for losing. A win is 1 and a draw 0.
    seat: "x" or "o" for an agent that always plays that side, or "either". None is "either",
        unless the policy or its opponent knows only one side.
    beside: another agent or a list of them. Hidden cells are then averaged over the games of them
        all and of the policy, each counted once, so that their values can be compared.
    """

    settings: Settings
    environment: TicTacToe

    def __init__(
        self,
        policy: PolicyLike = Settings.policy,
        opponent: PolicyLike = Settings.opponent,
        hidden: str = Settings.hidden,
        gamma: float = Settings.gamma,
        loss: float = Settings.loss,
        seat: str | None = None,
        *,
        beside: PolicyLike | Iterable[PolicyLike] | None = None,
    ) -> None:
        self.policy, self.opponent, *self.beside = _as_policies(
            policy, opponent, *agents_in(beside)
        )
        if seat is None:
            seat = shared_seat([each.seat for each in (self.policy, *self.beside)], self.opponent)
        self.settings = Settings(self.policy.name, self.opponent.name, hidden, gamma, loss, seat)
        self.environment = TicTacToe(self.policy, self.opponent, self.settings, self.beside)
        self.caveats = verdicts.about_policies(
            self.policy, self.opponent, self.beside, self.environment
        )
        """What a reader of any result should know about these policies."""
        self._sight = Sight(self.environment)
        self._has_tables: set[str] = set()

    def __repr__(self) -> str:
        return names.printable(repr(self.settings).replace("Settings", "Explainer", 1))

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle holds the arguments alone. The tables are large, and quick to make again."""
        agents: Any = {"policy": self.policy, "opponent": self.opponent, "beside": self.beside}
        return partial(Explainer, **(vars(self.settings) | agents)), ()

    # Explaining

    def explain(self, board: str, method: str = DEFAULT_METHOD) -> Explanation:
        """What seeing each cell contributes in one position, for the player to move."""
        record, row = self._method(method), self.environment.row_of(board)
        batch, labels = views.Batch(np.array([row])), self._labels(record)
        game = record.game(self._sight, batch)[0]
        if record.per_move:  # It has a row for each legal move. Give the taken cells rows of zeros.
            by_cell = np.zeros((9, COALITIONS))
            by_cell[batch.moves[0]] = game
            game = by_cell
        standard = views.all_views().boards[row]
        if board != standard and (remark := rules.assumed(board)):
            labels["caveats"] = (remark, *self.caveats)
        met = bool(self.environment.met[row])
        return Explanation.of(game, state=standard, met=met, **labels)

    def prepare(self, method: str, board: str | None = None) -> Iterator[None]:
        """Optional: does a method's one-off work, or one board's, in steps that fit between frames.

        It does one step for each item that it yields. If it is dropped, the next call goes on.
        """
        record, env = self._method(method), self.environment
        row = None if board is None else env.row_of(board)
        if record.name not in self._has_tables:
            # Asking about a position with weight builds the weighted sums.
            # Asking about one without builds the fallback's.
            for batch in map(views.Batch, (env.by_weight[:1], env.by_weight[-1:])):
                (SHAPLEY if record.needs_returns else record).game(self._sight, batch)
                yield
            self._has_tables.add(record.name)
        if record.needs_returns:
            yield from env.solve_returns(self._sight.policy, row)

    def prepare_overall(self) -> Iterator[None]:
        """Optional: does all the work of `overall` ahead, in steps that fit between frames."""
        yield from self.prepare(SVERL_GLOBAL.name)
        yield from super().prepare_overall()

    # Looking inside

    def action_values(self, board: str) -> Floats:
        """(9,): Q(s, a), with zeros on the taken cells."""
        return np.array(self.environment.q[self.environment.row_of(board)])

    def true_value(self, board: str) -> float:
        """V(s): the agent's expected return from this position, against its opponent."""
        return float(self.policy.probabilities(board) @ self.action_values(board))

    def partial_policy(self, board: str, seen: int) -> Floats:
        """(9,): π_C, the chance of each move when it sees only some cells. Bit i is for cell i."""
        return np.array(self.explain(board, SHAPLEY.name).game[_coalition(seen)])

    def imagined(self, board: str, seen: int) -> list[tuple[str, float]]:
        """(board, share) for each board that `partial_policy` averages over, likeliest first."""
        return [(guess.board, guess.share) for guess in self.guesses(board, seen, None)]

    def guesses(self, board: str, seen: int, most: int | None) -> list[Guess]:
        """The `most` likeliest boards of `imagined`, each with the policy's move chances on it."""
        return self.environment.guesses(self.environment.row_of(board), _coalition(seen), most)

    def visits(self) -> dict[str, float]:
        """p(s) for each position that the agent meets: its share of the agent's decisions."""
        visits, boards = self.environment.visits, views.all_views().boards
        return {boards[row]: float(visits[row]) for row in np.flatnonzero(visits).tolist()}

    def _games(self, method: Method, only_met: bool) -> Iterator[tuple[Any, Floats]]:
        rows = np.flatnonzero(self.environment.met) if only_met else self.environment.by_weight
        for batch in views.batches(rows, COALITIONS):
            places = (batch.rows[:, None], batch.moves) if method.per_move else batch.rows
            yield places, method.game(self._sight, batch)

    def _labels(self, method: Method, is_overall: bool = False) -> dict[str, Any]:
        return {
            "method": method.name,
            "settings": self.settings,
            "feature_names": rules.CELL_NAMES,
            "action_names": rules.CELL_NAMES,
            "caveats": self.caveats,
            "beside": tuple(agent.name for agent in self.beside),
        }

    def _table_labels(self) -> dict[str, Any]:
        cells = views.all_views().cells[self.environment.rows]
        return {"states": views.positions(self.settings.seat), "features": cells}


class Comparison:
    """Two explainers that average over hidden cells with the same weights. `compare` makes one."""

    def __init__(self, first: Explainer, second: Explainer) -> None:
        self.first, self.second = first, second

    def __repr__(self) -> str:
        return f"Comparison({self.first!r}, {self.second!r})"

    def explain(self, board: str, method: str = DEFAULT_METHOD) -> tuple[Explanation, Explanation]:
        """Both agents' explanations of one position."""
        return self.first.explain(board, method), self.second.explain(board, method)

    def difference(self, board: str | None, method: str = DEFAULT_METHOD) -> Explanation:
        """The first agent's explanation minus the second's.

        "shapley" is subtracted move by move. With None for the board, it is the difference of their
        `overall`, whatever the method.
        """
        if board is None:
            first, second = self.first.overall(), self.second.overall()
        else:
            first, second = self.explain(board, method)
        return Explanation.of(
            (first.game - second.game).T,
            method=first.method,
            settings=first.settings,
            feature_names=first.feature_names,
            action_names=first.action_names,
            state=first.state,
            met=first.met or second.met,
            caveats=tuple(dict.fromkeys(first.caveats + second.caveats)),
            difference_of=(first, second),
        )

    def disagreements(self) -> list[tuple[str, float]]:
        """(board, weight) wherever the agents play differently, heaviest first.

        The weight is w(s) · ½ Σ_a |π₁(a | s) − π₂(a | s)|. Moves that are mirror images of each
        other on the board, such as the four corners of the empty one, count as one move.
        """
        return list(self._disagreements.items())

    @cached_property
    def _disagreements(self) -> dict[str, float]:
        return disagreements(self.first.environment, self.second.environment)


def compare(
    first: PolicyLike,
    second: PolicyLike,
    *unnamed: Never,
    opponent: PolicyLike = Settings.opponent,
    **settings: Any,
) -> Comparison:
    """Sets two agents side by side. It takes the settings of `Explainer`, by name.

    With hidden="on-policy", both weigh a position by the mean of their visits: w = (p₁ + p₂) / 2.
    """
    if unnamed:
        raise TypeError(
            "compare takes two agents, and its settings go by name, as in opponent='casual'. "
            "For more agents, use Explainer(agent, beside=[...])."
        )
    first, second, opponent = _as_policies(first, second, opponent)
    return Comparison(
        Explainer(first, opponent, **settings, beside=second),
        Explainer(second, opponent, **settings, beside=first),
    )


def _as_policies(*sources: PolicyLike) -> list[Policy]:
    """`as_policy` of each source. A function given twice becomes one policy, and is asked once."""
    # Each mention of a bound method is a new object, but they are equal.
    keys = [source if callable(source) else id(source) for source in sources]
    firsts = [keys.index(key) for key in keys]
    policies = {first: as_policy(sources[first]) for first in sorted(set(firsts))}
    return [policies[first] for first in firsts]


def _coalition(seen: int) -> int:
    """A user's number for the cells that are seen, or a ValueError if it is out of range."""
    if not isinstance(seen, int | np.integer) or not 0 <= seen < COALITIONS:
        raise ValueError(f"seen is {quoted(seen)}. Use 0 to 511, with bit i set for cell i.")
    return int(seen)
