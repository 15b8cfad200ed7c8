"""What the explainer of Tic-Tac-Toe and the explainer of an MDP have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from explain.report.words import agent_name
from explain.results import Explanation, Table
from explain.sverl import methods
from explain.sverl.arrays import Floats
from explain.sverl.shapley import shapley_values


def agents_in(beside: Any) -> list[Any]:
    """What was given as `beside=`, as a list. It may be one agent, several, or None."""
    is_one = callable(beside) or isinstance(beside, str | Mapping | np.ndarray)
    if isinstance(beside, Iterable) and not is_one:
        return list(beside)
    return [] if beside is None else [beside]


class BaseExplainer(ABC):
    """Explains all states at once, or the policy overall, from the games that a subclass gives."""

    settings: Any
    environment: Any
    """An `Environment` that also has `rows` (the states to explain), `met` and `visits`."""
    _mean_game: Floats | None = None

    def explain_all(self, method: str = methods.DEFAULT_METHOD) -> Table:
        """The Shapley values of every state, with a row for each."""
        record, rows = self._method(method), self.environment.rows
        labels = self._labels(record) | self._table_labels()
        states, actions = self.environment.policy.shape
        width = len(labels["feature_names"]) + 2  # The values, then the baseline, then full.
        solved = np.zeros((states, actions, width) if record.per_move else (states, width))
        for places, game in self._games(record, only_met=False):
            solved[places] = np.concatenate([shapley_values(game), game[..., [0, -1]]], axis=-1)
        solved = np.moveaxis(solved[rows], -1, 1)
        return Table(
            values=solved[:, :-2],
            baseline=solved[:, -2],
            full=solved[:, -1],
            met=self.environment.met[rows],
            **labels,
        )

    def overall(self) -> Explanation:
        """Global SVERL-P averaged over the states that the policy meets: Σ_s p(s) φ(s)."""
        list(self.prepare_overall())
        labels = self._labels(methods.SVERL_GLOBAL, is_overall=True)
        return Explanation.of(np.array(self._mean_game), met=True, **labels)

    def prepare_overall(self) -> Iterator[None]:
        """Optional: does the work of `overall` ahead, one short step for each item that it yields.

        Shapley values are linear, so the mean of φ(s) is φ of the mean game, Σ_s p(s) v_s(C).
        """
        if self._mean_game is None:
            visits, parts = self.environment.visits, []
            for rows, game in self._games(methods.SVERL_GLOBAL, only_met=True):
                parts.append(visits[rows] @ game)
                yield
            self._mean_game = np.sum(parts, axis=0)

    def _method(self, name: str) -> methods.Method:
        """The method of that name, or a ValueError if it cannot explain this agent."""
        method = methods.method_named(name)
        if method.needs_estimate and self.environment.estimates is None:
            raise ValueError(
                f"The method {method.name!r} explains an agent's own values, and "
                f"{agent_name(self.settings)} has none. Use {', '.join(self.methods)}, or give "
                "its Q-values (in Python, estimates=)."
            )
        return method

    @abstractmethod
    def _games(self, method: methods.Method, only_met: bool) -> Iterator[tuple[Any, Floats]]:
        """The games of the states in batches, each with its index into an (S,) or (S, A) array."""

    @abstractmethod
    def _labels(self, method: methods.Method, is_overall: bool = False) -> dict[str, Any]:
        """A result's `method`, `settings`, `feature_names`, `action_names`, `caveats` and so on."""

    @abstractmethod
    def _table_labels(self) -> dict[str, Any]:
        """A table's `states` and `features`, and its `arrows` if it has any."""

    @property
    def methods(self) -> tuple[str, ...]:
        """The names of the methods that can explain this agent."""
        return methods.names(with_estimate=self.environment.estimates is not None)
