"""What explainers return, for boards and MDPs alike: numbers that can print and plot themselves."""

from typing import TYPE_CHECKING, Any, Self

from explain.report import display, words
from explain.report.names import printable
from explain.sverl.refusals import quoted
from explain.sverl.solution import Solution, Solutions
from explain.tictactoe.rules import legal_move

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Printed:
    """Lets a result print itself, and show itself in a notebook."""

    def __repr__(self: Any) -> str:
        return printable(display.as_text(self.one_game()))

    def _repr_html_(self: Any) -> str:
        return display.as_html(self.one_game())


class Explanation(Printed, Solution):
    """What each feature contributes in one state, or overall. `Solution` describes the arrays."""

    @property
    def board(self) -> str | None:
        """The Tic-Tac-Toe position. It is None for a policy overall, and in an MDP."""
        return self.state if isinstance(self.state, str) else None

    def for_move(self, move: int | str | None = None) -> Self:
        """One move's part of a "shapley" result, by number or name. The default is the likeliest.

        The result of any other method is returned as it is.
        """
        names = self.action_names
        if move is None or not self.per_move:
            return self.one_game()
        if self.board is not None:
            return self.one_game(legal_move(self.board, move))
        for number, name in enumerate(names):
            if move in (number, name):
                return self.one_game(number)
        raise ValueError(
            f"Unknown action {quoted(move)}. Use 0 to {len(names) - 1}, or one of {quoted(names)}."
        )

    def sentence(self) -> str:
        """What the numbers say, in plain words."""
        return printable(words.sentence(self.for_move()))

    def plot(self, ax: "Axes | None" = None, limit: float | None = None) -> "Axes":
        """Draws a coloured board, or a bar for each feature of an MDP. Needs matplotlib.

        `limit` fixes the scale at ±`limit`. Without `ax`, it opens a new figure.
        """
        from explain.report import plots

        draw = plots.board if words.is_tictactoe(self.settings) else plots.bars
        return draw(self.for_move(), ax, limit)


class Table(Printed, Solutions):
    """An `Explanation`'s numbers for every state, with a row for each."""

    @property
    def boards(self) -> tuple[str, ...]:
        """In Tic-Tac-Toe, the position of each row."""
        return tuple(self.states)

    def plot(self, limit: float | None = None) -> "list[Axes]":
        """Draws all the values in a new figure, and returns its axes. Needs matplotlib.

        Two features that make a grid get a map each. Otherwise each feature gets a row of dots,
        one for each state. `limit` fixes the scale at ±`limit`.
        """
        from explain.report import plots

        draw = plots.spread if self.arrows is None else plots.maps
        return draw(self.one_game(), limit)
