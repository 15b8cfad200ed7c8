"""What an `Explainer` returns: numbers that can also put themselves in words."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from explain.report import display, words
from explain.report.printing import printable
from explain.sverl.arrays import Flags, Floats
from explain.tictactoe.mistakes import Misplay
from explain.tictactoe.settings import Settings
from explain.tictactoe.solution import BoardSolution

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Explanation(BoardSolution):
    """One game and its solution. `explain.sverl.solution.Solution` describes the arrays."""

    def sentence(self) -> str:
        """What the numbers say, in plain words."""
        return printable(words.sentence(self.for_move()))

    def plot(self, ax: "Axes | None" = None, limit: float | None = None) -> "Axes":
        """The board, coloured from −`limit` to `limit` if it is given. Needs matplotlib."""
        from explain.report import plots

        return plots.board(self.for_move(), ax, limit)

    def __repr__(self) -> str:
        return printable(display.as_text(self.for_move()))

    def _repr_html_(self) -> str:
        return display.as_html(self.for_move())


class Mistake(Misplay):
    """The move that a policy plays in one position, and the better one."""

    def __str__(self) -> str:
        return printable(words.mistake(self))


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """An `Explanation`'s numbers for every position, one row each."""

    boards: tuple[str, ...]
    method: str
    settings: Settings
    values: Floats
    """(n, 9); for "shapley" (n, 9, 9) as [position, cell, move]."""
    baseline: Floats
    """(n,); for "shapley" (n, 9)."""
    full: Floats
    """Like `baseline`."""
    met: Flags
    """(n,): whether the agent ever meets each position in its own play."""
    caveats: tuple[str, ...]

    def __repr__(self) -> str:
        size = f"{len(self.boards):,} positions, of which the agent meets {self.met.sum():,}"
        lines = f"Table of {size}.", *self.caveats, words.setup(self.method, self.settings)
        return printable("\n".join(lines))
