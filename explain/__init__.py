"""Exact Shapley and SVERL-P explanations of Tic-Tac-Toe policies. Needs numpy only.

>>> result = Explainer(policy="minimax").explain("....O.X.X", "sverl-local")
>>> result.values.round(2).tolist()
[0.01, 0.07, 0.01, 0.01, 0.04, 0.01, 0.28, 0.12, 0.28]
"""

from explain.sverl.shapley import shapley_values
from explain.tictactoe.agents import as_policy
from explain.tictactoe.explainer import Explainer
from explain.tictactoe.mistakes import Mistake
from explain.tictactoe.policy import Policy
from explain.tictactoe.results import Explanation, Table
from explain.tictactoe.returns import Outcomes
from explain.tictactoe.rules import CELL_NAMES, parse_board
from explain.tictactoe.settings import METHODS, Settings
from explain.tictactoe.views import positions

__all__ = [
    "CELL_NAMES",
    "METHODS",
    "Explainer",
    "Explanation",
    "Mistake",
    "Outcomes",
    "Policy",
    "Settings",
    "Table",
    "as_policy",
    "parse_board",
    "positions",
    "shapley_values",
]
