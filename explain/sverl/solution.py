"""A game with its Shapley values: the numbers of an explanation, in any environment."""

from dataclasses import dataclass, replace
from typing import Any, Self

from explain.sverl.arrays import Floats
from explain.sverl.methods import BY_NAME
from explain.sverl.shapley import gains_by_size, pair_interactions, shapley_values


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Solution:
    """baseline + Σ values = full. A method with one game a move adds a last axis for the moves.

    Every array is the caller's own, and safe to change.
    """

    method: str
    game: Floats
    """(2^F,): v(C), where bit i of the index says that feature i is seen."""
    values: Floats
    """(F,): φ, by feature."""
    baseline: Any
    """v(no feature): a float."""
    full: Any
    """v(every feature): a float."""
    met: bool
    """Whether the agent ever meets this state in its own play."""
    caveats: tuple[str, ...] = ()
    """What a reader should know about the policy, such as the states that its file leaves out."""
    move: int | None = None
    """The move whose game `one_game` took out."""

    @classmethod
    def of(cls, game: Floats, **fields: Any) -> Self:
        """Solves a game as a method gives it for one state: (2^F,), or (A, 2^F)."""
        values, game = shapley_values(game).T, game.T
        return cls(
            game=game, values=values, baseline=game[0].copy(), full=game[-1].copy(), **fields
        )

    @property
    def per_move(self) -> bool:
        """Whether this still holds a game for each move."""
        return BY_NAME[self.method].per_move and self.move is None

    def one_game(self, move: int | None = None) -> Self:
        """One move's game, shaped like the other methods', which are returned as they are.

        The default is the move with the highest `full`, and of a tie the first.
        """
        if not self.per_move:
            return self
        move = int(self.full.round(9).argmax()) if move is None else move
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
