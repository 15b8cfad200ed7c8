"""Two agents on one background, so that their explanations differ only where they do."""

from functools import cached_property
from typing import Any

from explain.explainer import Explainer, as_policies
from explain.results import Explanation
from explain.sverl.methods import DEFAULT_METHOD
from explain.tictactoe.agents import PolicyLike
from explain.tictactoe.mistakes import disagreements
from explain.tictactoe.settings import Settings


class Comparison:
    """Two explainers that average hidden cells under the same w. Each keeps its own tables."""

    def __init__(self, first: Explainer, second: Explainer) -> None:
        self.first, self.second = first, second

    def __repr__(self) -> str:
        return f"Comparison({self.first!r}, {self.second!r})"

    def explain(self, board: str, method: str = DEFAULT_METHOD) -> tuple[Explanation, Explanation]:
        """Both agents' explanations of one position."""
        return self.first.explain(board, method), self.second.explain(board, method)

    def disagreements(self) -> list[tuple[str, float]]:
        """(board, w(s) · ½ Σ_a |π₁(a | s) − π₂(a | s)|) wherever that is above 0, largest first."""
        return list(self._disagreements.items())

    @cached_property
    def _disagreements(self) -> dict[str, float]:
        return disagreements(self.first.environment, self.second.environment)


def compare(
    first: PolicyLike, second: PolicyLike, opponent: PolicyLike = Settings.opponent, **settings: Any
) -> Comparison:
    """Takes the settings of `Explainer`. With hidden="on-policy", both use w = (p₁ + p₂) / 2."""
    first, second, opponent = as_policies(first, second, opponent)
    return Comparison(
        Explainer(first, opponent, **settings, beside=second),
        Explainer(second, opponent, **settings, beside=first),
    )
