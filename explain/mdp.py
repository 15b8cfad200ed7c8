"""The explainer of any small MDP: it takes tables and a policy, and gives explanations."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple, Self

import numpy as np

from explain.base import BaseExplainer, agents_in
from explain.report.figures import decimals_for, signed
from explain.report.names import counted, printable, shortened
from explain.results import Explanation
from explain.sverl.arrays import Floats, ranks
from explain.sverl.methods import DEFAULT_METHOD, RETURN, Method
from explain.sverl.refusals import HIDDEN, one_of, quoted
from explain.sverl.sight import background
from explain.sverl.tabular import agents, gymnasium, planning
from explain.sverl.tabular.agents import ByState
from explain.sverl.tabular.environment import MAX_TIME_LIMIT, TabularEnvironment
from explain.sverl.tabular.problem import Problem

MAX_SQUARES_PER_STATE = 4
"""Two features make a grid only if at least one square in this many holds a state."""
SHARED_BACKGROUND = "Hidden features are averaged over the visits of all the agents compared."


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
            observations=observations, observation_count=len(inner.P), time_limit=time_limit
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
        self,
        policy: ByState,
        hidden: str = "on-policy",
        *,
        estimates: ByState | None = None,
        beside: ByState | Iterable[ByState] | None = None,
    ) -> "MDPExplainer":
        """Exact explanations of one policy.

        policy: an action's number, or the chance of each action, for every state. It may be a
            function of the observation, a dict by observation, or an array with a row for each
            state or for each observation.
        hidden: hidden features are averaged as the agent meets them ("on-policy") or evenly
            ("uniform").
        estimates: the agent's own value of each state, in any of those forms. It is for "belief".
        beside: another policy or a list of them. Hidden features are then averaged over the visits
            of them all and of `policy`, each counted once, so that their values can be compared.
        """
        chances = agents.policy(self, "policy", policy, agents.MIN_CALLS)
        others = [
            agents.policy(self, f"beside[{place}]", other)
            for place, other in enumerate(agents_in(beside))
        ]
        own = None if estimates is None else agents.estimates(self, estimates)
        return MDPExplainer(self, chances, one_of("hidden", hidden, HIDDEN), own, others)


class MDPExplainer(BaseExplainer):
    """What `MDP.explainer` returns. Its first answer by a method solves what later ones need."""

    environment: TabularEnvironment

    def __init__(
        self, mdp: MDP, policy: Floats, hidden: str, estimates: Floats | None, beside: list[Floats]
    ) -> None:
        self.mdp, self.settings = mdp, MDPSettings(hidden, mdp.gamma)
        env = self.environment = TabularEnvironment(mdp, policy, estimates)
        self._caveats: list[str] = []
        if hidden == "on-policy" and beside:
            policies = frozenset(table.tobytes() for table in (policy, *beside))
            env.weights, self._caveats = _background(mdp, policies)
        elif hidden == "on-policy":
            env.weights, self._caveats = env.visits, _how_counted(env)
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

    def visits(self) -> dict[tuple[Any, ...], float]:
        """{features: p(s)} for the states that the agent meets: their share of its decisions."""
        visits = self.environment.visits
        shares = {state: float(visits[rows].sum()) for state, rows in self._rows_of.items()}
        return {state: share for state, share in shares.items() if share}

    def score(self) -> float:
        """The mean return of an episode, as you would measure it by playing many.

        It is from the start, with no discount, and within the time limit if there is one.
        """
        return self.environment.score

    def _games(self, method: Method, only_met: bool) -> Iterator[tuple[Any, Floats]]:
        states = np.flatnonzero(self.environment.met) if only_met else self.environment.rows
        for rows in self.environment.batches(states):
            yield rows, self.environment.game(method, rows)

    def _labels(self, method: Method, is_overall: bool = False) -> dict[str, Any]:
        mdp, caveats = self.mdp, self._caveats
        if is_overall:  # It weighs each state by the policy's own visits, whatever w is.
            caveats = caveats + _how_counted(self.environment)
        if method.unit is RETURN and mdp.time_limit and mdp.time_limit <= MAX_TIME_LIMIT:
            score = signed(self.score(), decimals_for(np.array(self.score())))
            caveats = [
                f"A whole episode scores {score} on average, with no discount and within the time "
                f"limit of {counted(mdp.time_limit, 'step')}.",
                *caveats,
            ]
        return {
            "method": method.name,
            "settings": self.settings,
            "feature_names": mdp.feature_names,
            "action_names": mdp.action_names,
            "caveats": tuple(dict.fromkeys(caveats)),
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


@lru_cache(maxsize=1)  # The explainers of several checkpoints ask for the same one in turn.
def _background(mdp: MDP, policies: frozenset[bytes]) -> tuple[Floats, list[str]]:
    """The mean of the visits of these (S, A) policies, and the caveats that go with it."""
    visits, caveats = [], [SHARED_BACKGROUND]
    for table in policies:
        policy = np.frombuffer(table).reshape(mdp.legal.shape)
        env = TabularEnvironment(mdp, policy, name="One agent")
        visits.append(env.visits)
        caveats += _how_counted(env)
    return background(visits), caveats


def _how_counted(env: TabularEnvironment) -> list[str]:
    """A caveat on how an agent's visits are counted, if its episode may never end."""
    limit = counted(env.mdp.time_limit or 0, "step")
    how = (
        f"counted up to the time limit of {limit}" if env.mdp.time_limit else "discounted by gamma"
    )
    caveat = f"{env.name} may never end its episode, so its visits are {how}."
    return [caveat] if env.may_never_end else []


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
