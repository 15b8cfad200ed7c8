"""Why a result looks odd, in the cases where a newcomer would think it wrong."""

import numpy as np

from explain.report.figures import settled, shown, signed
from explain.report.words import caveats, label
from explain.tictactoe.explainer import Explainer
from explain.tictactoe.results import Explanation
from explain.tictactoe.rules import legal_moves

STILL_KNOWS = "A blind agent still knows which moves are legal."


def notes(explainer: Explainer, result: Explanation) -> list[str]:
    """All that should be said beside a result's sentence."""
    return [*_surprise(explainer, result), *caveats(result)]


def _surprise(explainer: Explainer, result: Explanation) -> list[str]:
    settings, board = result.settings, result.board
    if np.ptp(settled(result.game)):
        if (
            settings.policy == "random"
            and result.method != "value"
            and any(map(shown, result.values))
        ):
            return [
                "Random has no plan, yet it favours a cell that it sees is empty. "
                "That helps or hurts by luck."
            ]
        return []
    if result.method == "value":
        return [
            f"{label(settings.policy)} forecasts the same whatever it sees, so Value says nothing "
            "of how it plays. SVERL-P does."
        ]
    if result.method != "shapley" and settings.loss == 0 and not result.game.any():
        remedy = "" if settings.opponent == "random" else " Try the Random opponent."
        return [f"A loss costs 0 and there is no win to be had, so nothing is at stake.{remedy}"]
    if board is None:
        return []
    moves = legal_moves(board)
    if len(moves) == 1:
        return ["Only one move is left, and even a blind agent knows which moves are legal."]
    if result.method == "shapley":
        return ["The chance of this move is the same whichever cells the agent sees."]
    scores = settled(explainer.action_values(board)[moves])
    if np.ptp(scores) == 0:
        return [f"Every move here scores {signed(scores[0])}, so seeing cannot help."]
    return ["The agent scores the same here whichever cells it sees."]
