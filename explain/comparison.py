"""Two agents on one background, so that their explanations differ only where the agents do."""

from functools import cached_property
from typing import Any

from explain.explainer import Explainer, as_policies
from explain.results import Explanation
from explain.sverl.methods import DEFAULT_METHOD
from explain.tictactoe.agents import PolicyLike
from explain.tictactoe.mistakes import disagreements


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
        """The first agent's explanation less the second's. "shapley" is subtracted move by move.

        With None for the board, it is the difference of their `overall`, whatever the method.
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
    first: PolicyLike, second: PolicyLike, opponent: PolicyLike = "minimax", **settings: Any
) -> Comparison:
    """Sets two agents side by side. It takes the settings of `Explainer`, by name.

    With hidden="on-policy", both weigh a position by the mean of their visits: w = (p₁ + p₂) / 2.
    """
    first, second, opponent = as_policies(first, second, opponent)
    return Comparison(
        Explainer(first, opponent, **settings, beside=second),
        Explainer(second, opponent, **settings, beside=first),
    )
