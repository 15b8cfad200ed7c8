"""The numbers of a result, in any environment: Shapley values, with labels that say what of.

There are F features and A actions. A method with one game for each action adds a last axis of
length A to `values`, `baseline`, `full` and `game`. Every array is the caller's own to change.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from explain.sverl.arrays import Floats
from explain.sverl.methods import BY_NAME
from explain.sverl.shapley import gains_by_size, pair_interactions, shapley_values


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Result:
    """The fields of one state's result. In a table, the arrays have a row for each state."""

    method: str
    settings: Any
    """The explainer's settings: `Settings` for Tic-Tac-Toe, and `MDPSettings` for an MDP."""
    feature_names: tuple[str, ...]
    action_names: tuple[str, ...]
    values: Floats
    """(F,): the Shapley value φ of each feature. baseline + Σ values = full."""
    baseline: Any
    """v(C) when no feature is seen."""
    full: Any
    """v(C) when every feature is seen."""
    met: Any
    """Whether the agent ever meets the state in its own play."""
    caveats: tuple[str, ...]
    """What else a reader should know, such as that a policy's file leaves out some states."""
    beside: tuple[str, ...] = ()
    """The names of the agents on the same background, which its words must tell this one from."""
    move: Any = None
    """The action whose game `one_game` took out, or None if it took out none."""

    @property
    def per_move(self) -> bool:
        """Whether the arrays still hold a game for each action."""
        return BY_NAME[self.method].per_move and self.move is None


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Solution(Result):
    """One cooperative game, with its Shapley values."""

    game: Floats
    """(2^F,): v(C), where bit i of the index says that feature i is seen."""
    state: Any = None
    """What each feature is: a tuple, or a board's nine marks as text. None means overall."""
    row: int | None = None
    """In an MDP, the state's row number."""
    difference_of: "tuple[Solution, Solution] | None" = None
    """If this game is one agent's less another's, the solutions of those two."""

    @classmethod
    def of(cls, game: Floats, **fields: Any) -> Self:
        """Solves a game of shape (2^F,), or (A, 2^F) if there is one for each action."""
        values, game = shapley_values(game).T, game.T
        return cls(
            game=game, values=values, baseline=game[0].copy(), full=game[-1].copy(), **fields
        )

    def one_game(self, move: int | None = None) -> Self:
        """The solution for one action. If there is only one game, it is returned as it is.

        The default is the agent's likeliest action, or in a difference the first agent's.
        """
        if not self.per_move:
            return self
        if move is None:
            move = int(_likeliest(self.difference_of[0] if self.difference_of else self))
        return replace(
            self,
            game=self.game[:, move].copy(),
            values=self.values[:, move].copy(),
            baseline=float(self.baseline[move]),
            full=float(self.full[move]),
            move=move,
        )

    def interactions(self) -> Floats:
        """(F, F): what two features add together, beyond what they add apart."""
        return pair_interactions(self.game.T).T

    def gains_by_size(self, feature: int) -> Floats:
        """(F,): what a feature adds to 0, 1, … F − 1 others, on average. Their mean is its φ."""
        return gains_by_size(self.game.T, feature).T


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Solutions(Result):
    """The Shapley values of all n states, with a row for each."""

    states: Sequence[Any]
    """Each state, written as `Solution.state` is."""
    features: Any
    """(n, F): the same as an array. A cell is +1 for the agent's mark, −1 for the other, or 0."""
    arrows: Floats | None = None
    """(n, A, 2), if two features make a grid: which way each action leads, times its chance."""

    def one_game(self) -> Self:
        """The values for each state's likeliest action. Other methods are returned as they are."""
        if not self.per_move:
            return self
        rows, moves = np.arange(len(self.full)), _likeliest(self)
        return replace(
            self,
            values=self.values[rows, :, moves],
            baseline=self.baseline[rows, moves],
            full=self.full[rows, moves],
            move=moves,
        )


def _likeliest(result: Result) -> Any:
    """The action with the highest `full`, for each state. Of equal ones, the first."""
    return result.full.round(9).argmax(axis=-1)
