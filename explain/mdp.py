"""The front door for any small MDP: its tables and a policy in, explanations out."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from explain.report import features as report
from explain.report.printing import printable
from explain.sverl.arrays import Flags, Floats, Indices
from explain.sverl.methods import DEFAULT_METHOD, method_named
from explain.sverl.options import HIDDEN
from explain.sverl.refusals import one_of, quoted
from explain.sverl.shapley import shapley_values
from explain.sverl.tabular import checks, gymnasium, planning
from explain.sverl.tabular.play import Play
from explain.sverl.tabular.problem import Problem, Steps
from explain.sverl.tabular.solution import StateSolution

if TYPE_CHECKING:
    from matplotlib.axes import Axes

State = int | np.integer[Any] | Sequence[Any] | NDArray[Any]
"""A row number, or a state's features."""


class MDP(Problem):
    """S unfinished states, with F discrete features and A actions. Bad input raises ValueError.

    features: (S, F), numbers or text.
    transitions: (S, A, S). What a row lacks of 1 is the chance that the episode ends.
    rewards: (S, A), the expected reward.
    start: (S,), the chance that an episode starts in each state.
    gamma: the discount for each step.
    legal: (S, A), which actions each state allows. By default, all.
    """

    observations: Indices
    """(S,): Gymnasium's number for each state. In any other MDP, the row number."""

    def __init__(
        self,
        features: ArrayLike,
        transitions: ArrayLike | Steps,
        rewards: ArrayLike,
        start: ArrayLike,
        gamma: float = 1.0,
        legal: ArrayLike | None = None,
        feature_names: Iterable[str] | None = None,
        action_names: Iterable[str] | None = None,
    ) -> None:
        tables = features, transitions, rewards, start
        super().__init__(**vars(checks.problem(*tables, gamma, legal, feature_names, action_names)))
        self.observations = np.arange(len(self.features))
        self._observation_count = len(self.features)

    @classmethod
    def from_gymnasium(
        cls,
        env: Any,
        features: Callable[[int], Any],
        gamma: float = 1.0,
        feature_names: Iterable[str] | None = None,
        action_names: Iterable[str] | None = None,
    ) -> Self:
        """Reads `env.unwrapped.P`. `features` turns an observation into the state's features.

        Only the unfinished states that some play can reach are kept. A time limit is not part of
        the MDP.
        """
        model = gymnasium.read(env, features)
        tables = model.features, model.steps, model.rewards, model.start
        mdp = cls(*tables, gamma, model.legal, feature_names, action_names)
        mdp.observations, mdp._observation_count = model.observations, model.observation_count
        return mdp

    def __repr__(self) -> str:
        return printable(report.summary(self))

    def optimal_policy(self) -> Floats:
        """(S, A): uniform over the optimal actions of each state."""
        return planning.optimal_policy(self)

    def explainer(self, policy: ArrayLike, hidden: str = "on-policy") -> "MDPExplainer":
        """Exact explanations of one policy.

        policy: (S, A) probabilities, or (S,) action numbers. For a Gymnasium environment it may
            have a row for every observation instead.
        hidden: hidden features are averaged as the agent meets them ("on-policy") or evenly
            ("uniform").
        """
        table = checks.as_array("policy", policy)
        if table.shape[:1] == (self._observation_count,):
            table = table[self.observations]
        return MDPExplainer(self, checks.policy(self, table), one_of("hidden", hidden, HIDDEN))


class MDPExplainer:
    """What `MDP.explainer` returns. Its first answer by a method solves what later ones need."""

    def __init__(self, mdp: MDP, policy: Floats, hidden: str) -> None:
        self.mdp, self.hidden = mdp, hidden
        self._play = Play(mdp, policy, on_policy=hidden == "on-policy")
        self._rows: dict[tuple[Any, ...], list[int]] = {}
        for row, state in enumerate(mdp.features.tolist()):
            self._rows.setdefault(tuple(state), []).append(row)

    def __repr__(self) -> str:
        return f"Explainer with hidden={self.hidden!r}, for an {self.mdp!r}"

    def explain(self, state: State, method: str = DEFAULT_METHOD) -> "MDPExplanation":
        """What each feature contributes in one state, given by its features or its row number."""
        chosen, row, mdp = method_named(method), self._row(state), self.mdp
        features = tuple(mdp.features[row].tolist())
        return MDPExplanation.of(
            self._play.game(chosen, np.array([row]))[0],
            method=chosen.name,
            met=bool(self._play.met[row]),
            caveats=report.alike(len(self._rows[features])),
            state=features,
            row=row,
            feature_names=mdp.feature_names,
            action_names=mdp.action_names,
            hidden=self.hidden,
            gamma=mdp.gamma,
        )

    def explain_all(self, method: str = DEFAULT_METHOD) -> "MDPTable":
        """`explain` for every state, in the order of `mdp.features`."""
        chosen, mdp = method_named(method), self.mdp
        games = (self._play.game(chosen, batch) for batch in self._play.batches())
        solved = [np.concatenate([shapley_values(v), v[..., [0, -1]]], axis=-1) for v in games]
        table = np.moveaxis(np.concatenate(solved), -1, 1)
        return MDPTable(
            features=mdp.features.copy(),
            feature_names=mdp.feature_names,
            method=chosen.name,
            hidden=self.hidden,
            gamma=mdp.gamma,
            values=table[:, :-2],
            baseline=table[:, -2],
            full=table[:, -1],
            met=self._play.met.copy(),
        )

    def _row(self, state: State) -> int:
        states = len(self.mdp.features)
        if isinstance(state, Integral) and not isinstance(state, bool) and 0 <= int(state) < states:
            return int(state)
        try:
            rows = self._rows[tuple(state)]  # type: ignore[arg-type]
        except (KeyError, TypeError):
            raise ValueError(
                f"{quoted(state)} is not one of this MDP's unfinished states. Give a row number "
                f"from 0 to {states - 1}, or a row of mdp.features, such as {self.mdp.describe(0)}."
            ) from None
        if len(rows) > 1:
            raise ValueError(
                f"Rows {quoted(rows)} all have the features {self.mdp.describe(rows[0])}. "
                "Give one of those row numbers."
            )
        return rows[0]


class MDPExplanation(StateSolution):
    """One game and its solution. `explain.sverl.solution.Solution` describes the arrays."""

    def sentence(self) -> str:
        """What the numbers say, in plain words."""
        return printable(report.sentence(self.for_move()))

    def plot(self, ax: "Axes | None" = None, limit: float | None = None) -> "Axes":
        """A bar for each feature, from −`limit` to `limit` if it is given. Needs matplotlib."""
        from explain.report import plots

        return plots.bars(self.for_move(), ax, limit)

    def __repr__(self) -> str:
        return printable(report.as_text(self.for_move()))

    def _repr_html_(self) -> str:
        return report.as_html(self.for_move())


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class MDPTable:
    """An explanation's numbers for every state, one row each."""

    features: NDArray[Any]
    """(S, F)."""
    feature_names: tuple[str, ...]
    method: str
    hidden: str
    gamma: float
    values: Floats
    """(S, F); for "shapley" (S, F, A) as [state, feature, action]."""
    baseline: Floats
    """(S,); for "shapley" (S, A)."""
    full: Floats
    """Like `baseline`."""
    met: Flags
    """(S,): whether the agent ever meets each state in its own play."""

    def __repr__(self) -> str:
        setup = report.setup(self.method, self.hidden, self.gamma)
        return printable(f"{report.table_summary(self.feature_names, self.met)}\n{setup}")
