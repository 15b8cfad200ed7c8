"""The explainer of any small MDP: it takes tables and a policy, and gives explanations."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from explain.base import BaseExplainer
from explain.report.names import counted, printable, shortened
from explain.results import Explanation
from explain.sverl.arrays import Floats, Indices, ranks
from explain.sverl.methods import DEFAULT_METHOD, RETURN, Method
from explain.sverl.refusals import HIDDEN, one_of, quoted
from explain.sverl.tabular import checks, gymnasium, planning
from explain.sverl.tabular.environment import TabularEnvironment
from explain.sverl.tabular.problem import Problem

MAX_SQUARES_PER_STATE = 4
"""Two features make a grid only if at least one square in this many holds a state."""


class MDPSettings(NamedTuple):
    """The `settings` of an MDP's explainer and of its results."""

    hidden: str
    gamma: float


class MDP(Problem):
    """S unfinished states, with F discrete features and A actions. Bad input raises ValueError.

    features: (S, F), numbers or text.
    transitions: (S, A, S). If a row sums to less than 1, the rest is the chance of ending.
    rewards: (S, A), the expected reward.
    start: (S,), the chance that an episode starts in each state.
    gamma: the discount for each step.
    legal: (S, A), which actions each state allows. By default, all.
    """

    @classmethod
    def from_gymnasium(
        cls,
        env: Any,
        features: Callable[[int], Any],
        gamma: float = 1.0,
        feature_names: Iterable[str] | None = None,
        action_names: Iterable[str] | None = None,
    ) -> Self:
        """The MDP of an environment that lists its model in `P`, as Taxi and FrozenLake do.

        `features` turns an observation into the state's features. Only the unfinished states that
        some play can reach are kept.
        """
        inner, time_limit = gymnasium.unwrap(env)
        observations, tables = gymnasium.read(inner, features)
        mdp = cls(**tables, gamma=gamma, feature_names=feature_names, action_names=action_names)
        return mdp.changed(
            observations=observations, _observation_count=len(inner.P), time_limit=time_limit
        )

    def __repr__(self) -> str:
        states, actions = self.legal.shape
        return printable(
            f"MDP of {counted(states, 'state')} ({', '.join(map(shortened, self.feature_names))}) "
            f"and {counted(actions, 'action')}, gamma {self.gamma:.15g}"
        )

    def optimal_policy(self) -> Floats:
        """(S, A): in each state, uniform over the optimal actions that end the episode soonest."""
        return planning.optimal_policy(self)

    def explainer(
        self, policy: ArrayLike, hidden: str = "on-policy", *, estimates: ArrayLike | None = None
    ) -> "MDPExplainer":
        """Exact explanations of one policy.

        policy: (S, A) probabilities, or (S,) action numbers.
        hidden: hidden features are averaged as the agent meets them ("on-policy") or evenly
            ("uniform").
        estimates: (S,), the agent's own value of each state, for the method "belief".

        For a Gymnasium environment, `policy` and `estimates` may have a row for every observation.
        """
        chances = checks.policy(*self._by_row("policy", policy), self.legal)
        own = None if estimates is None else checks.estimates(*self._by_row("estimates", estimates))
        return MDPExplainer(self, chances, one_of("hidden", hidden, HIDDEN), own)

    def _by_row(self, name: str, given: ArrayLike) -> tuple[Any, Indices]:
        """A user's table cut down to a row for each state, and the user's number for each row."""
        table, states = checks.as_array(name, given), len(self.observations)
        if table.shape[:1] == (self._observation_count,):
            return table[self.observations], self.observations
        if table.ndim and len(table) != states and states < self._observation_count:
            raise ValueError(
                f"{name} has shape {table.shape}. Give it a row for each of the "
                f"{self._observation_count:,} observations, or for each of the {states:,} states."
            )
        return table, np.arange(states)


class MDPExplainer(BaseExplainer):
    """What `MDP.explainer` returns. Its first answer by a method solves what later ones need."""

    environment: TabularEnvironment

    def __init__(self, mdp: MDP, policy: Floats, hidden: str, estimates: Floats | None) -> None:
        self.mdp, self.settings = mdp, MDPSettings(hidden, mdp.gamma)
        self.environment = TabularEnvironment(mdp, policy, hidden, estimates)
        self._states = tuple(map(tuple, mdp.features.tolist()))
        self._rows_of: dict[tuple[Any, ...], list[int]] = {}
        for row, state in enumerate(self._states):
            self._rows_of.setdefault(state, []).append(row)

    def __repr__(self) -> str:
        return f"Explainer with hidden={self.settings.hidden!r}, for an {self.mdp!r}"

    def explain(
        self, state: Any = None, method: str = DEFAULT_METHOD, *, row: int | None = None
    ) -> Explanation:
        """What seeing each feature contributes in one state.

        Give the state as its features, or as an integer: Gymnasium's observation, or in any other
        MDP the row number. `row=` is always a row of `mdp.features`.
        """
        record, row = self._method(method), self._row(state, row)
        state, labels = self._states[row], self._labels(record)
        if (alike := len(self._rows_of[state])) > 1:
            labels["caveats"] += (
                f"{alike:,} states have these features, so seeing all of them gives an average.",
            )
        game, met = self.environment.game(record, np.array([row]))[0], self.environment.met[row]
        return Explanation.of(game, state=state, row=row, met=bool(met), **labels)

    def _games(self, method: Method, only_met: bool) -> Iterator[tuple[Any, Floats]]:
        states = np.flatnonzero(self.environment.met) if only_met else self.environment.rows
        for rows in self.environment.batches(states):
            yield rows, self.environment.game(method, rows)

    def _labels(self, method: Method, is_overall: bool = False) -> dict[str, Any]:
        mdp, caveats = self.mdp, []
        limit = f"time limit of {counted(mdp.time_limit or 0, 'step')}"
        if mdp.time_limit and method.unit is RETURN:
            caveats.append(f"Scores leave out the environment's {limit}.")
        if self.environment.may_never_end and (is_overall or self.settings.hidden == "on-policy"):
            how = f"counted up to the {limit}" if mdp.time_limit else "discounted by gamma"
            caveats.append(f"This policy may never end its episode, so its visits are {how}.")
        return {
            "method": method.name,
            "settings": self.settings,
            "feature_names": mdp.feature_names,
            "action_names": mdp.action_names,
            "caveats": tuple(caveats),
        }

    def _table_labels(self) -> dict[str, Any]:
        ways = _directions(self.mdp) if len(self._rows_of) == len(self._states) else None
        arrows = None if ways is None else self.environment.policy[..., None] * ways
        return {"states": self._states, "features": self.mdp.features.copy(), "arrows": arrows}

    def _row(self, state: Any, row: Any) -> int:
        """The row of the state that `explain` was given, in any of its three ways."""
        count, observations = len(self._states), self.mdp.observations
        if row is not None:
            if state is not None or not (_is_integer(row) and 0 <= row < count):
                raise ValueError(
                    f"row is {quoted(row)}. Give a row from 0 to {count - 1}, and no state."
                )
            return int(row)
        try:
            by_number = _is_integer(state)
            rows = (
                [observations.tolist().index(state)] if by_number else self._rows_of[tuple(state)]
            )
        except (KeyError, TypeError, ValueError):
            raise ValueError(
                f"{quoted(state)} is not one of the unfinished states that play can reach. Give "
                f"features such as {self.mdp.describe(0)}, one of mdp.observations such as "
                f"{observations[0]}, or row= from 0 to {count - 1}."
            ) from None
        if len(rows) > 1:
            raise ValueError(
                f"Rows {quoted(rows)} all have the features {self.mdp.describe(rows[0])}. "
                "Give one of those as row=."
            )
        return rows[0]


def _is_integer(value: Any) -> bool:
    """Whether it is one integer: Python's, numpy's, or an array of them that has no axes."""
    return np.ndim(value) == 0 and np.asarray(value).dtype.kind in "iu"


def _directions(mdp: MDP) -> Floats | None:
    """(A, 2): which way each action leads on the grid of two features, or None if there is no grid.

    It is the mean of the action's steps to neighbouring squares, scaled to a length of 1. So it
    is the way that the agent means to go, even on slippery ice or beside a wall.
    """
    if mdp.features.shape[1] != 2 or mdp.features.dtype.kind not in "iuf":
        return None
    places = np.column_stack([ranks(column) for column in mdp.features.T])
    if np.prod(places.max(axis=0) + 1) > MAX_SQUARES_PER_STATE * len(places):
        return None
    state, action, following, chance = mdp.nonzero
    steps, ways = places[following] - places[state], np.zeros((mdp.legal.shape[1], 2))
    is_near = abs(steps).max(axis=1, initial=0) == 1
    np.add.at(ways, action[is_near], chance[is_near, None] * steps[is_near])
    return ways.round(9) / np.maximum(np.hypot(*ways.T), 1e-9)[:, None]
