"""Exact Shapley and SVERL-P explanations, for Tic-Tac-Toe and any small MDP. Needs numpy only.

>>> result = Explainer(policy="minimax").explain("....O.X.X", "sverl-local")
>>> result.values.round(2).tolist()
[0.01, 0.07, 0.01, 0.01, 0.04, 0.01, 0.28, 0.12, 0.28]
"""

from importlib import import_module
from typing import TYPE_CHECKING

from explain.explainer import Comparison, Explainer, compare
from explain.report.verdicts import Mistake
from explain.results import Explanation, Table
from explain.sverl.methods import METHODS
from explain.sverl.shapley import shapley_values
from explain.tictactoe.agents import as_policy
from explain.tictactoe.environment import Guess, consult
from explain.tictactoe.passes import Outcomes, WorstCase
from explain.tictactoe.policy import Policy
from explain.tictactoe.policy_file import AmbiguousPolicy
from explain.tictactoe.rules import CELL_NAMES, parse_board
from explain.tictactoe.settings import Settings
from explain.tictactoe.views import positions

if TYPE_CHECKING:
    from explain.mdp import MDP
    from explain.tictactoe.adapters import from_open_spiel, from_pettingzoo
    from explain.tictactoe.marks import from_marks
else:
    _ON_FIRST_USE = {
        "MDP": "mdp",
        "from_marks": "tictactoe.marks",
        "from_open_spiel": "tictactoe.adapters",
        "from_pettingzoo": "tictactoe.adapters",
    }

    def __getattr__(name: str) -> object:
        """Imports on first use what the game never needs, so that it starts sooner."""
        if name not in _ON_FIRST_USE:
            raise AttributeError(f"module 'explain' has no attribute {name!r}")
        return getattr(import_module(f"explain.{_ON_FIRST_USE[name]}"), name)


__all__ = [
    "CELL_NAMES",
    "MDP",
    "METHODS",
    "AmbiguousPolicy",
    "Comparison",
    "Explainer",
    "Explanation",
    "Guess",
    "Mistake",
    "Outcomes",
    "Policy",
    "Settings",
    "Table",
    "WorstCase",
    "as_policy",
    "compare",
    "consult",
    "from_marks",
    "from_open_spiel",
    "from_pettingzoo",
    "parse_board",
    "positions",
    "shapley_values",
]
